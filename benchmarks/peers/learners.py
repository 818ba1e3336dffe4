"""Fits one peer on exported rows, times its scoring, and writes its scores of the test pairs.

Usage: python -m peers.learners PEER[:LEAVES] TABLES TREES [SCORES]

Boosting takes plexmap's settings, and its number of leaves unless another is given.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from peers.tables import THREADS, Tables, timed

TIMED_PAIRS = 100_000
# YDF's boosting is wanted for its scoring, whose cost depends on the size of the trees and not on the rows.
YDF_BOOSTING_ROWS = 15_000


@dataclass
class Fitted:
    score: Callable[[np.ndarray], np.ndarray]
    # Seconds a pair inside the engine, where the peer can tell them from the cost of its Python interface.
    engine: Callable[[np.ndarray], float] | None = None


@dataclass
class Rows:
    values: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    about: dict[str, Any]


def lightgbm(rows: Rows, trees: int, sampled: bool) -> Fitted:
    import lightgbm

    like = rows.about["boosting"]
    settings = {
        "objective": "binary",
        "num_leaves": like["leaves"],
        "learning_rate": like["learning_rate"],
        "lambda_l2": like["l2"],
        "min_sum_hessian_in_leaf": like["min_hessian"],
        "min_data_in_leaf": 1,
        "max_bin": rows.about["bins"] - 1,
        "num_threads": THREADS,
        "verbosity": -1,
    }
    if sampled:
        # LightGBM's own short cuts: as many rows a tree as plexmap draws, and features drawn once a tree.
        half = min(like["rows_per_tree"] / len(rows.labels), 1) / 2
        settings |= {"data_sample_strategy": "goss", "top_rate": half, "other_rate": half}
    settings["feature_fraction" if sampled else "feature_fraction_bynode"] = like["feature_share"]
    model = lightgbm.train(settings, lightgbm.Dataset(rows.values, rows.labels, weight=rows.weights), trees)
    return Fitted(lambda values: np.asarray(model.predict(values, raw_score=True, num_threads=THREADS)))


def xgboost(rows: Rows, trees: int) -> Fitted:
    import xgboost

    like, bins = rows.about["boosting"], rows.about["bins"] - 1
    settings = {
        "objective": "binary:logistic",
        "grow_policy": "lossguide",
        "max_depth": 0,
        "max_leaves": like["leaves"],
        "eta": like["learning_rate"],
        "lambda": like["l2"],
        "min_child_weight": like["min_hessian"],
        "colsample_bynode": like["feature_share"],
        "max_bin": bins,
        "nthread": THREADS,
    }
    data = xgboost.QuantileDMatrix(
        rows.values, rows.labels, weight=rows.weights, max_bin=bins, nthread=THREADS
    )
    model = xgboost.train(settings, data, trees)
    return Fitted(lambda values: model.inplace_predict(values, predict_type="margin"))


def ydf(rows: Rows, trees: int, boosting: bool) -> Fitted:
    import ydf

    def columns(values: np.ndarray) -> dict[str, np.ndarray]:
        return {f"f{at}": values[:, at] for at in range(values.shape[1])}

    def engine(values: np.ndarray) -> float:
        results = (model.benchmark(columns(values), 0.3, 0.05, batch, THREADS) for batch in (100, 500))
        return min(result.duration_per_example for result in results)

    ydf.verbose(0)
    step = max(1, len(rows.labels) // YDF_BOOSTING_ROWS) if boosting else 1
    data = columns(rows.values[::step]) | {"label": rows.labels[::step].astype(np.int32)}
    settings: dict[str, Any] = {
        "label": "label",
        "num_trees": trees,
        "num_threads": THREADS,
        "max_depth": -1,
        "min_examples": 1,
        # Bins make the fit faster, but rule out one of the scoring engines.
        "discretize_numerical_columns": not boosting,
        "num_discretized_numerical_bins": rows.about["bins"],
    }
    model: Any
    if boosting:
        like = rows.about["boosting"]
        model = ydf.GradientBoostedTreesLearner(
            **settings,
            weights="weight",
            growing_strategy="BEST_FIRST_GLOBAL",
            max_num_nodes=like["leaves"],
            shrinkage=like["learning_rate"],
            l2_regularization=like["l2"],
            num_candidate_attributes_ratio=like["feature_share"],
            validation_ratio=0.0,
            early_stopping="NONE",
        ).train(data | {"weight": rows.weights[::step] * step})
    else:
        learner = ydf.RandomForestLearner(**settings, winner_take_all=False, compute_oob_performances=False)
        model = learner.train(data)
    return Fitted(lambda values: model.predict(columns(values), num_threads=THREADS), engine)


def sklearn(rows: Rows, trees: int) -> Fitted:
    from sklearn.ensemble import RandomForestClassifier

    model = RandomForestClassifier(trees, n_jobs=THREADS, random_state=1).fit(rows.values, rows.labels)
    return Fitted(lambda values: model.predict_proba(values)[:, 1])


# Each with its module, which is imported before the clock starts, and whether it has a rule for NaN that is
# as fast and accurate as putting absent values below all others.
PEERS: dict[str, tuple[Callable[[Rows, int], Fitted], str, bool]] = {
    "lightgbm": (partial(lightgbm, sampled=False), "lightgbm", True),
    "lightgbm-goss": (partial(lightgbm, sampled=True), "lightgbm", True),
    "xgboost": (xgboost, "xgboost", True),
    "ydf-boosting": (partial(ydf, boosting=True), "ydf", False),
    "ydf-forest": (partial(ydf, boosting=False), "ydf", False),
    "sklearn": (sklearn, "sklearn.ensemble", False),
}


def main(peer: str, folder: str, trees: str, scores: str | None = None) -> None:
    peer, _, leaves = peer.partition(":")
    tables, (fit, module, takes_nan) = Tables(folder), PEERS[peer]
    if leaves:
        tables.about["boosting"]["leaves"] = int(leaves)
    __import__(module)
    train = tables.rows("train")
    lowest = np.fmin.reduce(train, initial=0) - 1

    def filled(values: np.ndarray) -> np.ndarray:
        if not takes_nan:
            np.copyto(values, lowest, where=np.isnan(values))
        return values

    rows = Rows(filled(train), tables.floats("labels"), tables.floats("weights"), tables.about)
    model, seconds = timed(lambda: fit(rows, int(trees)))
    sample = tables.rows("sample")
    sample = filled(sample[:: max(1, len(sample) // TIMED_PAIRS)].copy())
    model.score(sample[:1000])
    per_pair = timed(lambda: model.score(sample))[1] / len(sample)
    figures = {"fit": seconds, "per_pair": min(per_pair, model.engine(sample)) if model.engine else per_pair}
    if scores:
        model.score(filled(tables.rows("test"))).astype(np.float32).tofile(scores)
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
