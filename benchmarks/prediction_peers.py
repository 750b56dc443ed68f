"""What people use today to predict a column, tuned by cross-validation on the training rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold
from table_peers import is_number

SEED = 1
FOLDS = 5
COPIES = 4
MOST_HIDDEN = 0.4
PENALTIES = np.logspace(-2, 3, 11)
LEAVES = (4, 8, 16)
MOST_TREES = 500


class Inputs:
    """Standardised numbers, one-hot labels, and a flag for each column's being empty.

    A gap takes its linear regression on the row's other cells.
    """

    def __init__(self, train: pd.DataFrame) -> None:
        self.train = train
        cells = pd.DataFrame(self.encode(train))
        self.means = cells.mean().to_numpy()
        covariance = cells.fillna(cells.mean()).cov().to_numpy()
        # One-hot groups make the covariance singular.
        self.precision = np.linalg.inv(covariance + 1e-3 * np.eye(len(covariance)))

    def encode(self, table: pd.DataFrame) -> np.ndarray:
        blocks = []
        for name, known in self.train.items():
            cells = table[name]
            block = (
                [(cells - known.mean()) / (known.std() or 1)]
                if is_number(known)
                else [cells == label for label in known.dropna().unique()]
            )
            blocks.append(np.where(cells.isna(), np.nan, np.array(block, dtype=float)))
        return np.concatenate(blocks).T

    def of(self, table: pd.DataFrame) -> np.ndarray:
        rows = self.encode(table) - self.means
        for row in rows:
            gap = np.isnan(row)
            row[gap] = 0
            row[gap] = -np.linalg.solve(self.precision[np.ix_(gap, gap)], self.precision[gap] @ row)
        return np.hstack([rows, table[self.train.columns].isna()])


class Examples(NamedTuple):
    """`folds` lists rows to learn from and rows to score. A row's copies share its fold."""

    rows: np.ndarray
    wanted: np.ndarray
    folds: list[tuple[np.ndarray, np.ndarray]]


def examples(inputs: Inputs, train: pd.DataFrame, wanted: np.ndarray, copies: int) -> Examples:
    """The rows, and so many copies of each with cells hidden at random, as dbm makes for itself."""
    random = np.random.default_rng(SEED)
    gapped = [
        train.mask(random.random(train.shape) < MOST_HIDDEN * random.random((len(train), 1)))
        for _ in range(copies)
    ]
    rows = inputs.of(pd.concat([train, *gapped]))
    originals = np.tile(np.arange(len(train)), 1 + copies)
    folds = GroupKFold(FOLDS, shuffle=True, random_state=SEED).split(rows, groups=originals)
    return Examples(rows, wanted[originals], list(folds))


def linear(given: Examples) -> BaseEstimator:
    """Logistic or ridge regression, under the best penalty."""
    model, grid, scoring = (
        (LogisticRegression(solver="newton-cholesky"), {"C": 1 / PENALTIES}, "neg_log_loss")
        if given.wanted.dtype == bool
        else (Ridge(), {"alpha": PENALTIES}, "neg_mean_squared_error")
    )
    search = GridSearchCV(model, grid, scoring=scoring, cv=given.folds)
    return search.fit(given.rows, given.wanted).best_estimator_


def boosted_trees(given: Examples) -> BaseEstimator:
    """With the best size and number of trees."""
    labels = given.wanted.dtype == bool
    kind = HistGradientBoostingClassifier if labels else HistGradientBoostingRegressor

    def trees(leaves: int, count: int) -> BaseEstimator:
        return kind(
            learning_rate=0.05,
            max_iter=count,
            max_leaf_nodes=leaves,
            max_features=0.5,
            early_stopping=True,  # Only to record the held-out scores: the patience is endless.
            n_iter_no_change=MOST_TREES,
            random_state=SEED,
        )

    def scores(leaves: int, learn: np.ndarray, held: np.ndarray) -> np.ndarray:
        """The held-out rows' score after each tree."""
        model = trees(leaves, MOST_TREES).fit(
            given.rows[learn], given.wanted[learn], X_val=given.rows[held], y_val=given.wanted[held]
        )
        return np.asarray(model.validation_score_[1:])

    totals = np.array([sum(scores(leaves, *fold) for fold in given.folds) for leaves in LEAVES])
    size, last = np.unravel_index(totals.argmax(), totals.shape)
    best = trees(LEAVES[size], int(last) + 1).set_params(early_stopping=False)
    return best.fit(given.rows, given.wanted)


def predict(model: BaseEstimator, rows: np.ndarray) -> np.ndarray:
    """The probability of true, or the number."""
    said = model.predict_proba(rows)[:, 1] if is_classifier(model) else model.predict(rows)
    return np.asarray(said)
