#!/usr/bin/env python3
"""Synthesises and fills tables of numbers and labels, beside CART, forests and chance."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd
import table_peers as peers
import table_scores as scores

Figures = dict[str, float]


def read(path: Path) -> pd.DataFrame:
    """Only an empty cell is a gap."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def dbm(options: argparse.Namespace, seed: int, *arguments: str | Path) -> None:
    flags = ["--seed", str(seed), "--backend", options.backend, "--quiet"]
    subprocess.run([options.dbm, *arguments, *flags], stdout=subprocess.PIPE, check=True)


def run_dbm(
    options: argparse.Namespace, name: str, count: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame, float]:
    """Our samples, our filled rows, and the seconds that training took."""
    with tempfile.TemporaryDirectory() as scratch:
        run, made, filled = (Path(scratch) / file for file in ("run", "made.csv", "filled.csv"))
        train, gaps = (options.data / f"{name}-{part}.csv" for part in ("train", "test-gaps"))
        start = time.perf_counter()
        dbm(options, seed, "train", train, "--layers", "100,20", "--out", run)
        seconds = time.perf_counter() - start
        dbm(options, seed, "sample", run, "-n", str(count), "--gaps", "--out", made)
        dbm(options, seed, "impute", run, gaps, "--out", filled)
        return read(made), read(filled), seconds


def trial(options: argparse.Namespace, name: str, seed: int) -> dict[str, Figures]:
    train, test, gaps = (
        read(options.data / f"{name}-{part}.csv") for part in ("train", "test", "test-gaps")
    )
    made, filled, seconds = run_dbm(options, name, len(test), seed)
    samples = {
        "dbm": made,
        "cart": peers.cart(train, len(test), seed),
        "independent": peers.independent(train, len(test), seed),
    }
    figures = {
        method: {
            "auc": scores.detector_auc(test, rows, seed),
            "ks": scores.mean_ks(test, rows),
            "nearer_to_training": scores.nearer_to_training(train, test, rows),
        }
        for method, rows in samples.items()
    }
    figures["dbm"] |= {"fill_error": scores.fill_error(test, gaps, filled), "seconds": seconds}
    figures["forests"] = {
        "fill_error": scores.fill_error(test, gaps, peers.forests(train, gaps, seed))
    }
    return figures


def common_arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", type=Path, help="the folder with NAME-train.csv, -test.csv and -test-gaps.csv"
    )
    parser.add_argument("--dbm", default=Path(__file__).resolve().parents[1] / "dbm")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    return parser


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--tables", nargs="+", default=["adult", "abalone"])
    options = parser.parse_args()
    for name in options.tables:
        for seed in options.seeds:
            figures = trial(options, name, seed)
            print(json.dumps({"table": name, "seed": seed, **figures}), flush=True)


if __name__ == "__main__":
    main()
