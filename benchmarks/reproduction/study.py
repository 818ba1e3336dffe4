"""The runs behind the page. Each command runs once, and what it printed is kept in the work folder."""

import csv
import gzip
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from harness import note, run

Row = dict[str, str]
PAPER_EDGES = 4307
CUTS = ("top 0.02%", f"top {PAPER_EDGES:,} pairs")
RELAXATION = 0.02
TIMEOUT = 3600


def rows(lines: Iterable[str]) -> list[Row]:
    return list(csv.DictReader(lines, delimiter="\t"))


@dataclass
class Study:
    binary: Path
    python: Path
    shared: Path
    work: Path
    trees: int
    also: list[str]
    claims: list[tuple[bool, str]] = field(default_factory=list)

    def claim(self, holds: bool, text: str) -> None:
        self.claims.append((holds, text))

    def data(self, name: str) -> Path:
        return self.shared / "data" / f"{name}.gz"

    def split(self, name: str) -> Path:
        return self.shared / "benchmarks/humap1" / name

    @cached_property
    def ids(self) -> Path:
        return self.data("ids/hgnc_complete_set.txt")

    @cached_property
    def corum(self) -> Path:
        return self.data("reference/corum2012_allComplexesCore.csv")

    def path(self, *key: object, suffix: str = "") -> Path:
        return self.work / (hashlib.sha256(repr(key).encode()).hexdigest()[:16] + suffix)

    def call(self, *command: object) -> str:
        kept = self.path(command[1:], suffix=".stdout")
        if not kept.exists():
            done = run(*command, timeout=TIMEOUT)
            note(f"{done.seconds:6.1f} s  " + " ".join(Path(str(word)).name for word in command))
            kept.write_text(done.output)
        return kept.read_text()

    def plexmap(self, *args: object) -> str:
        return self.call(self.binary, *args)

    def made(self, *args: object) -> Path:
        """What a command writes to `--out`."""
        out = self.path(args)
        self.plexmap(*args, "--out", out)
        return out

    def listing(self, lines: Iterable[Iterable[str]]) -> Path:
        text = "".join("\t".join(line) + "\n" for line in lines)
        path = self.path(text, suffix=".tsv")
        path.write_text(text)
        return path

    def experiment(self, model: str) -> tuple[object, ...]:
        """`held-out`, `final`, or `humap`: hu.MAP's method on the held-out model's labels."""
        side = (
            "--reference",
            self.split("train_complexes.txt"),
            "--reference-pairs",
            self.split("train_pairs.tsv.gz"),
        )
        labels = ("--reference", self.corum) if model == "final" else side
        preset = "humap" if model == "humap" else "paper"
        return self.shared / "benchmarks/paper-era.toml", *labels, "--preset", preset

    def folder(self, model: str) -> Path:
        return self.made("run", *self.experiment(model), "--trees", self.trees)

    def record(self, model: str) -> dict[str, Any]:
        return json.loads((self.folder(model) / "run.json").read_text())

    def threshold(self, model: str, cut: str) -> float:
        if cut == CUTS[0]:
            return self.record(model)["threshold"]
        with gzip.open(self.folder(model) / "pairs.tsv.gz", "rt") as file:
            return float(next(islice(file, PAPER_EDGES, None)).split("\t")[2])

    def cliques(self, edges: Path, threshold: float, refined: bool = True) -> Path:
        refine = ("--refine", threshold - RELAXATION) if refined else ()
        return self.made("cluster", edges, "--method", "cliques", "--threshold", threshold, *refine)

    def map(self, model: str, cut: str, refined: bool = True) -> Path:
        if refined and cut == CUTS[0]:
            return self.folder(model) / "complexes.txt"
        return self.cliques(self.folder(model) / "pairs.tsv.gz", self.threshold(model, cut), refined)

    def evaluate(self, what: str, *args: object) -> dict[str, Any]:
        return json.loads(self.plexmap("evaluate", what, *args, "--ids", self.ids, "--json"))

    def validated(self, target: Path, coelution: bool = True) -> list[Row]:
        """With annotations inferred from interactions kept, as in the paper."""
        config = self.work / "validation.toml"
        text = (self.shared / "benchmarks/validation.toml").read_text()
        if not coelution:
            text = text.replace("\ncoelution", "\n# coelution")
        config.write_text(text.replace('"../', f'"{self.shared}/') + 'excluded_evidence = ["IEA", "ND"]\n')
        return rows(self.made("validate", target, config).read_text().splitlines())

    @cached_property
    def final_complexes(self) -> list[Row]:
        return self.validated(self.folder("final"))
