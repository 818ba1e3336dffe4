"""The tables that the example `bench_stages` exports, and a stopwatch."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

T = TypeVar("T")
THREADS = int(os.environ["OMP_NUM_THREADS"])


class Tables:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.about = json.loads((self.folder / "about.json").read_text())

    def floats(self, name: str) -> np.ndarray:
        return np.fromfile(self.folder / f"{name}.f32", np.float32)

    def indices(self, name: str) -> np.ndarray:
        return np.fromfile(self.folder / f"{name}.u32", np.uint32)

    def rows(self, name: str) -> np.ndarray:
        return self.floats(name).reshape(-1, self.about["features"])


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def fastest(work: Callable[[], object]) -> float:
    return min(timed(work)[1] for _ in range(3))
