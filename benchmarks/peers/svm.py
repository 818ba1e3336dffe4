"""hu.MAP's classifier (Drew et al. 2017), and the average precision of it and others on views of the test pairs.

Usage: python -m peers.svm TRAIN_FEATURES TRAIN_LABELS TEST_FEATURES TEST_WEIGHTS NAME=SCORES...

Features are as `plexmap features` writes them. A test pair's weight is 0 for a positive, and for a negative the
number that it stands for.
"""

import json
import sys

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

COSTS = (2**-8, 2**-7, 2, 32, 128)
GAMMAS = (2**-6, 2**-5, 2**-4, 2**-3, 2**-1)
TUNING_ROWS = 3000
# hu.MAP's condition on a pair from a fractionation.
CO_ELUTING = 0.5


def read(path: str) -> tuple[list[str], list[tuple[str, str]], np.ndarray]:
    with open(path) as file:
        names, pairs, values = next(file).split()[2:], [], []
        for a, b, *cells in (line.rstrip("\n").split("\t") for line in file):
            pairs.append((a, b))
            values.append(np.array([cell or "nan" for cell in cells], np.float32))
    return names, pairs, np.array(values)


def tuned(values: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    step, trials = max(1, len(labels) // TUNING_ROWS), []
    for gamma in GAMMAS:
        kernel = rbf_kernel(values[::step], gamma=gamma)
        for cost in COSTS:
            svm = SVC(C=cost, kernel="precomputed")
            ap = cross_val_score(svm, kernel, labels[::step], cv=3, scoring="average_precision").mean()
            trials.append((ap, cost, gamma))
    return max(trials)[1:]


def classify(
    train: np.ndarray, labels: np.ndarray, test: np.ndarray
) -> tuple[dict[str, np.ndarray], list[float]]:
    scaler = MinMaxScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    cost, gamma = tuned(train, labels)
    svm = SVC(C=cost, gamma=gamma, cache_size=1000).fit(train, labels)
    # The ranking of `predict_proba`, by matrix products, which are many times faster.
    vectors = svm.support_vectors_.astype(np.float32)
    margins = [rbf_kernel(part, vectors, gamma) @ svm.dual_coef_[0] for part in np.array_split(test, 100)]
    forest = RandomForestClassifier(100, n_jobs=-1, random_state=1).fit(train, labels)
    return {"svm": np.concatenate(margins), "forest": forest.predict_proba(test)[:, 1]}, [cost, gamma]


def main(train_file: str, labels_file: str, test_file: str, weights_file: str, *scored: str) -> None:
    (_, _, train), (names, pairs, test) = read(train_file), read(test_file)
    labels, weights = np.loadtxt(labels_file), np.loadtxt(weights_file)

    def having(values: np.ndarray, *measures: str) -> np.ndarray:
        return values[:, [name.rpartition(":")[2] in measures for name in names]]

    def linked(values: np.ndarray, *more: str) -> np.ndarray:
        return np.isfinite(having(values, "bait_prey", "shared_purifications", *more)).any(1)

    usable, together = linked(train, "cross_correlation"), linked(test, "cross_correlation")
    scores, chosen = classify(np.nan_to_num(train[usable]), labels[usable], np.nan_to_num(test))
    scores = {name: np.where(together, values, values.min() - 1) for name, values in scores.items()}
    for name, _, path in (word.partition("=") for word in scored):
        with open(path) as file:
            found = {frozenset(pair): score for *pair, score in map(str.split, file)}
        scores[name] = np.array([float(found[frozenset(pair)]) for pair in pairs])
    positive, weights = weights == 0, np.maximum(weights, 1)
    supported = linked(test) | (having(test, "pearson") >= CO_ELUTING).any(1)
    views = {}
    for view, kept in (("supported", supported), ("together", together), ("all", weights > 0)):
        views[view] = {
            name: average_precision_score(positive[kept], values[kept], sample_weight=weights[kept])
            for name, values in scores.items()
        } | {"pairs": int(weights[kept].sum()), "positives": int(positive[kept].sum())}
    print(json.dumps({"views": views, "rows": int(usable.sum()), "chosen": chosen}))


if __name__ == "__main__":
    main(*sys.argv[1:])
