"""The main costs of the default preset's features, in numpy and scipy, on random blocks of pairs.

Usage: python -m peers.features TABLES

Proteins are sorted by how often they were fractionated, so that a block can skip the experiments and rows
that it lacks. A block fits the second-level cache, and each thread works on its own.
"""

import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

from peers.tables import THREADS, Tables, timed

SIDE = 192
BLOCKS = 100
FEWEST_SHARED = 5

Part = Callable[[slice, slice], Iterator[np.ndarray]]
# The ranks of the proteins that a table has, and their rows.
Table = tuple[np.ndarray, np.ndarray]


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)


def whitened(rows: np.ndarray) -> np.ndarray:
    rows = rows - rows.mean(0)
    covariance = rows.T @ rows
    covariance += np.eye(len(covariance), dtype=np.float32) * (covariance.diagonal().mean() + 1e-6)
    return unit(linalg.solve_triangular(np.linalg.cholesky(covariance), rows.T, lower=True).T)


def spread(ranks: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """With a row of zeros for each absent protein."""
    full = np.zeros((count, *rows.shape[1:]), np.float32)
    full[ranks] = rows
    return full


def coelution(studies: list[list[Table]], count: int) -> Part:
    def prepare(ranks: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = np.nan_to_num(values)
        usable = np.count_nonzero(values, axis=1) >= 2
        ranks, values = ranks[usable], values[usable]
        roots = unit(np.sqrt(np.abs(values)))
        measures = unit(values - values.mean(1, keepdims=True)), roots, whitened(roots)
        return np.isin(np.arange(count), ranks), np.stack([spread(ranks, rows, count) for rows in measures])

    groups = [[prepare(*table) for table in study] for study in studies]
    seen = [np.stack([has for has, _ in group], 1).astype(np.float32) for group in groups]
    detections = np.hstack(seen).sum(1)

    def part(rows: slice, columns: slice) -> Iterator[np.ndarray]:
        shared = [has[rows] @ has[columns].T for has in seen]
        states = np.zeros((3, 5, SIDE, SIDE), np.float32)
        for measure, state in enumerate(states):
            total = np.zeros((SIDE, SIDE), np.float32)
            for group, together in zip(groups, shared, strict=True):
                state[0] = 0
                for has, vectors in group:
                    present = np.flatnonzero(has[rows])
                    if not len(present) or not has[columns].any():
                        continue
                    some = present if len(present) < SIDE // 2 else slice(None)
                    value = vectors[measure, rows][some] @ vectors[measure, columns].T
                    sums, strong, first, second, third = updated = state[:, some]
                    sums += value
                    np.maximum(third, np.minimum(second, value), out=third)
                    np.maximum(second, np.minimum(first, value), out=second)
                    np.maximum(first, value, out=first)
                    strong += np.square(np.square(np.maximum(value, 0, out=value), out=value), out=value)
                    if some is present:
                        state[:, present] = updated
                total += state[0]
                yield state[0] / (together + 0.5)
            state[0] = total
        everywhere = np.sum(shared, axis=0)
        yield from (everywhere, everywhere / (detections[rows, None] + detections[columns] - everywhere))
        for sums, strong, first, _, third in states:
            yield from (sums / (everywhere + 2), first, third, strong / (everywhere + 2))

    return part


def correlation(study: list[Table], count: int) -> Part:
    """Pearson over the samples that both proteins have, and the whitened cosine."""

    def prepare(ranks: np.ndarray, values: np.ndarray) -> list[np.ndarray]:
        known = ~np.isnan(values)
        centred = unit(np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True)))
        gaps = [] if known.all() else [known, centred**2]
        return [spread(ranks, rows, count) for rows in (centred, whitened(centred), *gaps)]

    tables = [prepare(*table) for table in study]

    def part(rows: slice, columns: slice) -> Iterator[np.ndarray]:
        means = np.zeros((2, SIDE, SIDE), np.float32)
        for values, white, *gaps in tables:
            pearson = values[rows] @ values[columns].T
            if gaps:
                known, squares = gaps
                n = known[rows] @ known[columns].T
                x, y = values[rows] @ known[columns].T, known[rows] @ values[columns].T
                xx = squares[rows] @ known[columns].T - x * x / n
                yy = known[rows] @ squares[columns].T - y * y / n
                pearson = np.where(n >= FEWEST_SHARED, (pearson - x * y / n) / np.sqrt(xx * yy), np.nan)
            means[0] += pearson
            means[1] += white[rows] @ white[columns].T
        yield from means / len(tables)

    return part


def incidence(rows: np.ndarray, columns: np.ndarray, count: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (count, count)).sign()


def overlap(vectors: sparse.csr_array, count: int) -> Part:
    """How many entries two sparse rows share, and their correlation."""
    sizes = vectors.sum(1)
    means = sizes / np.float32(max(1, len(np.unique(vectors.indices))))
    scales = 1 / np.sqrt(sizes * (1 - means))
    strips = {at: vectors[at : at + SIDE] for at in range(0, count, SIDE)}
    turned = {at: strip.T.tocsr() for at, strip in strips.items()}

    def part(rows: slice, columns: slice) -> Iterator[np.ndarray]:
        shared = (strips[rows.start] @ turned[columns.start]).toarray()
        yield from (
            shared,
            (shared - sizes[rows, None] * means[columns]) * scales[rows, None] * scales[columns],
        )

    return part


def location(ranks: np.ndarray, compartments: np.ndarray, count: int) -> Part:
    members = np.zeros((count, compartments.max() + 1), np.float32)
    members[ranks, compartments] = 1
    sizes = members.sum(1)

    def part(rows: slice, columns: slice) -> Iterator[np.ndarray]:
        shared = members[rows] @ members[columns].T
        union = sizes[rows, None] + sizes[columns] - shared
        yield from (shared, shared == union, shared / union)
        yield shared == np.minimum(sizes[rows, None], sizes[columns])

    return part


def prepare(tables: Tables) -> list[Part]:
    about = tables.about["evidence"]
    count = about["proteins"] + SIDE

    def names(kind: str) -> list[list[str]]:
        return [[f"{kind}-{group}-{at}" for at in range(size)] for group, size in enumerate(about[kind])]

    # Proteins that are not scored come last.
    times = np.zeros(count, int)
    times[tables.indices("scored")] = 1000
    for name in (name for study in names("cfms") for name in study):
        times[tables.indices(name)] += 1
    rank = np.argsort(np.argsort(-times, kind="stable"))

    def profiles(name: str) -> Table:
        proteins = tables.indices(name)
        return rank[proteins], tables.floats(name).reshape(len(proteins), -1)

    parts = [coelution([list(map(profiles, study)) for study in names("cfms")], count)]
    for study in names("expression") + names("location_profiles"):
        parts.append(correlation(list(map(profiles, study)), count))
    screens = [rank[tables.indices(f"apms-{at}")].reshape(-1, 2).T for at in range(about["apms"])]
    for preys, baits in screens:
        parts += [overlap(incidence(*sides, count), count) for sides in ((preys, baits), (baits, preys))]
    ends = np.hstack(screens)
    parts.append(overlap(incidence(ends.ravel(), ends[::-1].ravel(), count), count))
    for at in range(about["locations"]):
        proteins, compartments = tables.indices(f"locations-{at}").reshape(-1, 2).T
        parts.append(location(rank[proteins], compartments, count))
    return parts


def main(folder: str) -> None:
    tables = Tables(folder)
    with np.errstate(all="ignore"):
        parts, seconds = timed(lambda: prepare(tables))
    strips = [slice(at, at + SIDE) for at in range(0, len(tables.indices("scored")), SIDE)]
    blocks = [(rows, columns) for at, rows in enumerate(strips) for columns in strips[: at + 1]]
    chosen = [blocks[at] for at in np.random.default_rng(1).permutation(len(blocks))[:BLOCKS]]

    def fill(block: tuple[slice, slice]) -> int:
        with np.errstate(all="ignore"):
            return sum(1 for part in parts for _ in part(*block))

    with threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool:
        counts, filling = timed(lambda: list(pool.map(fill, chosen)))
    pairs = len(chosen) * SIDE**2
    print(
        json.dumps({"prepare": seconds, "per_pair": filling / pairs, "pairs": pairs, "features": counts[0]})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
