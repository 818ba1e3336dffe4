"""Average precision of scores of every pair of the test proteins, as `plexmap evaluate pairs` defines it.

Usage: python -m peers.precision SCORES TEST_PROTEINS TEST_POSITIVES TRAIN_POSITIVES
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score


def together(proteins: list[str], path: Path) -> np.ndarray:
    """For each pair, in the order of `itertools.combinations`, whether a line of the file has both."""
    number = {name: at for at, name in enumerate(proteins)}
    joined = np.zeros((len(proteins), len(proteins)), bool)
    for line in path.read_text().splitlines():
        members = np.array([number[name] for name in line.split() if name in number], int)
        joined[np.ix_(members, members)] = True
    return joined[np.triu_indices(len(proteins), 1)]


def main(scores: Path, proteins: Path, test: Path, train: Path) -> None:
    names = proteins.read_text().split()
    positive = together(names, test)
    counted = positive | ~together(names, train)
    ap = average_precision_score(positive[counted], np.fromfile(scores, np.float32)[counted])
    print(json.dumps({"ap": ap}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
