"""One run of the benchmark: its inputs, and the measurements that several rows share."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from harness import Done, note, run

T = TypeVar("T")
Figures = dict[str, Any]
PAPER_TREES = 100
TIMEOUT = 300
# Other work on a shared host slows a short run by up to a half, so these are timed thrice.
REPEATED_RUNS = ("default", "corum")


@dataclass(frozen=True)
class Inputs:
    # The arguments of `plexmap run`, by the name of the run.
    runs: dict[str, tuple[object, ...]]
    test_positives: Path
    train_positives: Path


def human(shared: Path) -> Inputs:
    folder = shared / "benchmarks"
    split, current = folder / "humap1", folder / "current.toml"
    labels = "--reference", split / "train_complexes.txt", "--reference-pairs", split / "train_pairs.tsv.gz"
    runs: dict[str, tuple[object, ...]] = {
        "default": (current, *labels),
        "paper": (folder / "paper-era.toml", *labels, "--preset", "paper", "--trees", PAPER_TREES),
        "corum": (current, "--reference", shared / "data/reference/corum4.1_humanComplexes.txt.gz"),
    }
    return Inputs(runs, split / "test_positives.txt", split / "train_positives.txt")


def simulated(folder: Path) -> Inputs:
    config = folder / "config.toml"
    runs: dict[str, tuple[object, ...]] = {
        "default": (config, "--trees", 30),
        "paper": (config, "--preset", "paper", "--trees", PAPER_TREES),
        "corum": (config, "--trees", 30),
    }
    return Inputs(runs, folder / "planted_hidden.txt", folder / "planted_known.txt")


@dataclass
class Session:
    binaries: Path
    python: Path
    shared: Path
    work: Path
    threads: int
    quick: bool
    known: dict[tuple[object, ...], Any] = field(default_factory=dict)

    def once(self, key: tuple[object, ...], measure: Callable[[], T]) -> T:
        if key not in self.known:
            self.known[key] = measure()
        return self.known[key]

    def median(self, measure: Callable[[], Figures], figure: str, repeated: bool) -> Figures:
        """Of three measurements if `repeated`, the middle one by `figure`."""
        found = [measure() for _ in range(3 if repeated and not self.quick else 1)]
        return sorted(found, key=lambda figures: figures.get(figure, 0))[len(found) // 2]

    def call(self, *command: object, kernel: str = "", timeout: float = TIMEOUT) -> Done:
        pools = ("RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
        env = dict.fromkeys(pools, str(self.threads)) | {"PLEXMAP_KERNEL": kernel}
        return run(*command, timeout=timeout, env=env)

    def plexmap(self, *args: object, kernel: str = "", timeout: float = TIMEOUT) -> Done:
        return self.call(
            self.binaries / "plexmap", *args, "--threads", self.threads, kernel=kernel, timeout=timeout
        )

    def figures(self, *command: object, kernel: str = "") -> Figures:
        """What a program prints, and its peak memory. The same command is not run again."""

        def measure() -> Figures:
            done = self.call(*command, kernel=kernel)
            words = " ".join(word.name if isinstance(word, Path) else str(word) for word in command)
            note(f"{done.seconds:6.1f} s  {words}: {done.output.strip()[:150]}")
            return done.json() | {"megabytes": done.megabytes}

        repeated = "features" in command or "peers.features" in command
        return self.once((*command, kernel), lambda: self.median(measure, "per_pair", repeated))

    def stage(self, *args: object, kernel: str = "") -> Figures:
        return self.figures(self.binaries / "examples/bench_stages", *args, kernel=kernel)

    def peer(self, module: str, *args: object) -> Figures:
        return self.figures(self.python, "-m", f"peers.{module}", *args)

    def simulation(self, proteins: int, fractionations: int = 6) -> Path:
        out = self.work / f"simulated-{proteins}-{fractionations}"
        sizes = "--proteins", proteins, "--fractionations", fractionations
        self.once((out,), lambda: self.plexmap("demo", "--no-run", *sizes, "--out", out))
        return out / "simulated"

    def inputs(self) -> Inputs:
        return simulated(self.simulation(600)) if self.quick else human(self.shared)

    def map(self, name: str, *args: object, kernel: str = "", timeout: float = TIMEOUT) -> Figures:
        """A whole run into a new folder: its `run.json`, with `wall`, `megabytes` and `folder`."""
        folder = self.work / f"map-{name}{kernel}"

        def measure() -> Figures:
            shutil.rmtree(folder, ignore_errors=True)
            arguments = args or self.inputs().runs[name]
            done = self.plexmap("run", *arguments, "--out", folder, kernel=kernel, timeout=timeout)
            note(f"{done.seconds:6.1f} s  plexmap run, {name} {kernel}: {done.megabytes:.0f} MB")
            record = json.loads((folder / "run.json").read_text())
            return record | {"wall": done.seconds, "megabytes": done.megabytes, "folder": folder}

        return self.once((folder,), lambda: self.median(measure, "wall", name in REPEATED_RUNS))

    def test_proteins(self) -> Path:
        path = self.work / "test_proteins.txt"
        path.write_text("\n".join(sorted(set(self.inputs().test_positives.read_text().split()))) + "\n")
        return path

    def tables(self, name: str) -> Figures:
        """What was exported from a run, with the `folder` that holds it."""
        folder = self.work / f"tables-{name}"
        folder.mkdir(exist_ok=True)
        about = self.stage("export", self.map(name)["folder"], self.test_proteins(), folder)
        (folder / "about.json").write_text(json.dumps(about))
        return about | {"folder": folder}

    def kernels(self) -> list[str]:
        """The fastest, which is the default and so has no name here, and then this processor's others."""
        return ["", *self.tables("default")["kernels"][1:]]

    def fit(self, learner: str, name: str, trees: int, kernel: str = "", tested: bool = True) -> Figures:
        """A learner fitted on the rows of a run, and if `tested` its `ap` on the test side."""
        tables, inputs = self.tables(name), self.inputs()
        scores = self.work / f"{learner}-{name}-{trees}{kernel}.f32"
        wanted = [scores] if tested else []
        if learner == "plexmap":
            fitted = self.stage(
                "fit", self.map(name)["folder"], tables["folder"], trees, scores, kernel=kernel
            )
        elif learner == "ranger":
            fitted = self.figures(
                "Rscript", "peers/ranger.R", tables["folder"], tables["features"], trees, *wanted
            )
        else:
            fitted = self.peer("learners", learner, tables["folder"], trees, *wanted)
        if not tested:
            return fitted
        labels = self.test_proteins(), inputs.test_positives, inputs.train_positives
        return fitted | {"ap": self.peer("precision", scores, *labels)["ap"]}
