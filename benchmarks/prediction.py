#!/usr/bin/env python3
"""Predicts a column of each table, beside a linear model and boosted trees."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import prediction_peers as peers
from sklearn.metrics import r2_score, roc_auc_score
from table_peers import is_number
from tables import Figures, common_arguments, dbm, read

PARTS = ("test", "test-gaps")


def outcomes(column: pd.Series, train: pd.Series) -> np.ndarray:
    """A number as it is. Of two labels, whether it is the later one in sorted order."""
    return np.asarray(column if is_number(train) else column == train.max())


def score(truth: np.ndarray, said: np.ndarray) -> float:
    return float((roc_auc_score if truth.dtype == bool else r2_score)(truth, said))


def run_dbm(
    options: argparse.Namespace, name: str, target: pd.Series, seed: int
) -> dict[str, np.ndarray]:
    """For each test file, our numbers or our probabilities of the later label."""
    flags = [] if is_number(target) else ["--probabilities"]
    column = "prediction" if is_number(target) else f"p({target.max()})"
    said = {}
    with tempfile.TemporaryDirectory() as scratch:
        run, train = Path(scratch) / "run", options.data / f"{name}-train.csv"
        settings = ["--layers", "100,20", "--target", str(target.name)]
        dbm(options, seed, "train", train, *settings, "--out", run)
        for part in PARTS:
            rows, out = options.data / f"{name}-{part}.csv", Path(scratch) / f"{part}.csv"
            dbm(options, seed, "predict", run, rows, *flags, "--out", out)
            said[part] = read(out)[column].to_numpy()
    return said


def compare(options: argparse.Namespace, name: str, column: str) -> None:
    """Both test files hold the same rows, so the truth comes from the one without added gaps."""
    train = read(options.data / f"{name}-train.csv")
    tests = {part: read(options.data / f"{name}-{part}.csv") for part in PARTS}
    target = train.pop(column)
    if target.isna().any() or not (is_number(target) or target.nunique() == 2):
        raise SystemExit(f"{column} must be a number or one of two labels, in every row.")
    truth = outcomes(tests["test"][column], target)

    def report(said: dict[str, np.ndarray], **method: str | int) -> None:
        figures: Figures = {part: score(truth, said[part]) for part in PARTS}
        measure = "r2" if is_number(target) else "auc"
        print(json.dumps({"table": name, **method, measure: figures}), flush=True)

    for seed in options.seeds:
        report(run_dbm(options, name, target, seed), method="dbm", seed=seed)
    inputs = peers.Inputs(train)
    given = {part: inputs.of(rows) for part, rows in tests.items()}
    for copies in (0, peers.COPIES):
        examples = peers.examples(inputs, train, outcomes(target, target), copies)
        for fit in (peers.linear, peers.boosted_trees):
            model = fit(examples)
            said = {part: peers.predict(model, rows) for part, rows in given.items()}
            report(said, method=fit.__name__, gapped_copies=copies)


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument(
        "--tables", nargs="+", default=["adult:income", "abalone:rings"], metavar="NAME:COLUMN"
    )
    options = parser.parse_args()
    for table in options.tables:
        name, _, column = table.partition(":")
        compare(options, name, column)


if __name__ == "__main__":
    main()
