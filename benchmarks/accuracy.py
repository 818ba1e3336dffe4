#!/usr/bin/env python3
"""Prints the tables of docs/accuracy.md. Only the yardstick and the last checks read a test side."""

import argparse
import csv
import gzip
import itertools
import json
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import SHARED, TARGET, absolute, build, install_peers, run, table

SPLITS = SHARED / "benchmarks"
CORUM = SHARED / "data/reference/corum4.1_humanComplexes.txt.gz"
HGNC = SHARED / "data/ids/hgnc_complete_set.txt.gz"
HUMAP2 = SHARED / "data/humap/humap2/humap2_complexes_20200809.txt.gz"
ROWS = [
    ("paper-era", "humap1", "ap"),
    ("current", "humap1", "ap"),
    ("current", "humap2", "ap_unseen_proteins"),
]
ASSEMBLIES = [
    "Ribosome, cytoplasmic",
    "28S ribosomal subunit, mitochondrial",
    "39S ribosomal subunit, mitochondrial",
    "PA700-20S-PA28 complex",
    "Mediator complex",
    "Respiratory chain complex I (holoenzyme), mitochondrial",
]
HOUR = 3600

Row = dict[str, str]


def rows_of(path: Path) -> list[Row]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def sets_of(path: Path) -> list[frozenset[str]]:
    return [frozenset(line.split()) for line in path.read_text().splitlines()]


@dataclass(frozen=True)
class Study:
    plexmap: Path
    python: Path
    work: Path
    trees: int

    def map(self, name: str, *arguments: object) -> Path:
        run(self.plexmap, "run", *arguments, "--out", self.work / name, timeout=HOUR)
        return self.work / name

    def trained_on(self, inputs: str, split: str, preset: str = "default", seed: int = 1) -> Path:
        return self.map(
            f"{inputs}-{split}-{preset}-{seed}",
            SPLITS / f"{inputs}.toml",
            *("--reference", SPLITS / split / "train_complexes.txt"),
            *("--reference-pairs", SPLITS / split / "train_pairs.tsv.gz"),
            *("--seed", seed, *self.preset(preset)),
        )

    def preset(self, name: str) -> list[object]:
        return ["--preset", name, *([] if name == "default" else ["--trees", self.trees])]

    def yardstick(self, *arguments: object) -> dict[str, float]:
        return dict(run(self.python, SHARED / "tools/yardstick.py", *arguments, timeout=HOUR).json())

    def held_out(self, folder: Path, split: str, view: str) -> list[float]:
        side, scores, found = SPLITS / split, folder.with_suffix(".tsv"), folder / "complexes.txt"
        run(
            self.plexmap,
            "score",
            folder,
            "--proteins",
            side / "test_proteins.txt",
            "--out",
            scores,
            timeout=HOUR,
        )
        pairs = self.yardstick("pairs", scores, side / "test_positives.txt", side / "train_positives.txt")
        test = self.yardstick("complexes", found, side / "test_complexes.txt", side / "train_complexes.txt")
        swapped = (side / "train_complexes.txt", "--train", side / "test_complexes.txt")
        train = run(self.plexmap, "evaluate", "complexes", found, *swapped, "--json", timeout=HOUR).json()
        return [pairs[view], test["matching_f"], test["member_f"], train["matching_f"]]


def spread(values: tuple[float, ...]) -> str:
    ends = f" ({min(values):.3f}-{max(values):.3f})" if len(values) > 1 else ""
    return f"{statistics.mean(values):.3f}{ends}"


def scores(study: Study, presets: list[tuple[str, str, str, str]], seeds: list[int]) -> str:
    rows = []
    for inputs, split, view, preset in presets:
        runs = [study.held_out(study.trained_on(inputs, split, preset, seed), split, view) for seed in seeds]
        rows.append([f"{inputs}, {split}", preset, *map(spread, zip(*runs, strict=True))])
    header = [
        "Inputs, split",
        "Preset",
        "Average precision",
        "Matching F",
        "Member F",
        "Matching F, training side",
    ]
    return table(header, rows)


def default(study: Study) -> str:
    return scores(study, [(*row, "default") for row in ROWS], [1, 2, 3])


def baselines(study: Study) -> str:
    return scores(study, [(*ROWS[0], "paper"), (*ROWS[0], "humap")], [1])


def trust(study: Study) -> str:
    """The stated precisions and tiers, against complexes that training never saw."""
    rows = []
    for inputs, split, view in ROWS:
        folder, side = study.trained_on(inputs, split), SPLITS / split
        test, train = (set(sets_of(side / f"{name}_positives.txt")) for name in ("test", "train"))
        proteins = set().union(*test) - (set() if view == "ap" else set().union(*train))
        pairs = [
            (float(row["precision"]), pair in test)
            for row in rows_of(folder / "pairs.tsv.gz")
            if (pair := frozenset((row["protein_a"], row["protein_b"]))) <= proteins and pair not in train
        ]
        cuts = [[hit for precision, hit in pairs if precision >= least] for least in (0.5, 0.8)]
        cells = [
            f"{statistics.mean(hits):.2f} of {len(hits)}" if hits else ""
            for hits in cuts + tier_hits(study, folder, side)
        ]
        rows.append([f"{inputs}, {split}", *cells])
    return table(
        ["Inputs, split", "Pairs cut at 0.5", "at 0.8", "Hit rate, tier 1", "tier 2", "tier 3"], rows
    )


def tier_hits(study: Study, folder: Path, side: Path) -> list[list[bool]]:
    """Judged as the yardstick judges; a test complex is hit once, by the best-ranked match."""
    sides = (side / "test_complexes.txt", "--train", side / "train_complexes.txt")
    judged = run(
        study.plexmap, "evaluate", "complexes", folder / "complexes.txt", *sides, "--json", timeout=HOUR
    )
    both = list(zip(rows_of(folder / "complexes.tsv"), judged.json()["hits"], strict=True))
    return [[hit for row, hit in both if row["tier"] == tier and hit is not None] for tier in "123"]


def best(members: frozenset[str], among: list[frozenset[str]]) -> float:
    return max(len(members & other) ** 2 / (len(members) * len(other)) for other in among)


def corum(study: Study) -> str:
    """Large assemblies, and GO enrichment of what lies wholly outside the reference."""
    folder = study.map("corum", SPLITS / "current.toml", "--reference", CORUM)
    validated = {}
    for name, source in (("plexmap", folder / "complexes.txt"), ("hu.MAP 2.0", HUMAP2)):
        out = study.work / f"{name}.tsv"
        run(study.plexmap, "validate", source, SPLITS / "validation.toml", "--out", out, timeout=HOUR)
        validated[name] = rows_of(out)
    symbols = {gene["entrez_id"]: gene["symbol"] for gene in rows_of(HGNC) if gene["entrez_id"]}
    reference = {
        (
            row["ComplexName"],
            frozenset(symbols[i] for i in row["subunits(Entrez IDs)"].split(";") if i in symbols),
        )
        for row in rows_of(CORUM)
    }
    known, found = set().union(*(members for _, members in reference)), sets_of(folder / "complexes.txt")
    tiers = {row["members"]: row["tier"] for row in rows_of(folder / "complexes.tsv")}
    groups = {f"tier {t}": [row for row in validated["plexmap"] if tiers[row["members"]] == t] for t in "123"}
    enriched = []
    for name, rows in (validated | groups).items():
        novel = [row for row in rows if int(row["size"]) > 2 and known.isdisjoint(row["members"].split())]
        hits = sum(float(row["go_empirical_p"] or 1) <= 0.05 for row in novel)
        enriched.append([name, len(novel), f"{hits / max(len(novel), 1):.2f}"])
    whole = [
        (name, len(members), f"{best(members, found):.2f}")
        for name, members in reference
        if name in ASSEMBLIES
    ]
    return "\n\n".join(
        [
            table(["Assembly", "Members", "Best overlap"], sorted(whole)),
            table(["Map", "Complexes", "Enriched"], enriched),
        ]
    )


def stability(study: Study) -> str:
    """The share of seed 1's trusted complexes of three or more that another map has too."""
    config, fewer = SPLITS / "current.toml", study.work / "fewer.toml"
    first = study.map("corum", config, "--reference", CORUM)
    fewer.write_text(without_a_tenth(first))
    others = {
        "seed 2": study.map("corum-2", config, "--reference", CORUM, "--seed", 2),
        "seed 2, a tenth of the fractionations dropped": study.map(
            "corum-fewer", fewer, "--reference", CORUM, "--seed", 2
        ),
    }
    own, rows = trusted(first), []
    for name, folder in others.items():
        shares = [
            statistics.mean(best(members, among) >= 0.8 for members in own)
            for among in (sets_of(folder / "complexes.txt"), trusted(folder))
        ]
        rows.append([name, len(own), *(f"{share:.2f}" for share in shares)])
    return table(["Other map", "Complexes", "Found again", "in tier 1 or 2"], rows)


def trusted(folder: Path) -> list[frozenset[str]]:
    rows = rows_of(folder / "complexes.tsv")
    return [frozenset(row["members"].split()) for row in rows if row["tier"] != "3" and int(row["size"]) > 2]


def without_a_tenth(folder: Path) -> str:
    """A run's config as TOML, less every tenth file of fractions."""
    record = json.loads((folder / "run.json").read_text())
    config, numbers = record["config"], itertools.count(1)
    files = {source["name"]: source["files"] for source in record["sources"]}
    for study in config["cfms"]:
        study["file"] = [file for file in files[study["name"]] if next(numbers) % 10]
    lines = [f"identifiers = {json.dumps(config['identifiers'])}"]
    for kind in ("apms", "cfms", "expression", "location", "location_profiles", "pairs"):
        for source in (source for source in config[kind] if source["file"]):
            lines += [f"[[{kind}]]", *(f"{key} = {json.dumps(value)}" for key, value in source.items())]
    return "\n".join(lines)


def main() -> None:
    parts = {part.__name__: part for part in (default, trust, corum, stability, baselines)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} [default: all]")
    parser.add_argument("--plexmap", type=absolute, help="a binary [default: build one]")
    parser.add_argument(
        "--python", type=absolute, help="a Python with numpy and scipy [default: install one]"
    )
    parser.add_argument("--work", type=absolute, default=TARGET / "accuracy", help="where the runs are kept")
    parser.add_argument("--trees", type=int, default=100, help="of the forests")
    args = parser.parse_args()
    if unknown := set(args.parts) - parts.keys():
        sys.exit(f"no such part: {', '.join(sorted(unknown))}")
    study = Study(args.plexmap or build() / "plexmap", args.python or install_peers(), args.work, args.trees)
    for name in args.parts or parts:
        print(parts[name](study), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
