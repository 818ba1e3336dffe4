#!/usr/bin/env python3
"""Writes docs/paper.md: the tables and figures of Lugo-Martinez et al. 2019 beside plexmap's values."""

import argparse
import hashlib
import sys

from harness import HERE, SHARED, TARGET, Failed, absolute, build, install_peers
from reproduction import complexes, examples, pairs, published
from reproduction.study import Study


def introduction(s: Study) -> str:
    return f"""# The paper, reproduced

The tables and figures of Lugo-Martinez et al. 2019, beside what `--preset paper` gives. This page is written by
`{command(s)}`, with forests of {s.trees} trees and seed 1. The spread over seeds is not measured.

The inputs, `paper-era.toml`, are the nearest public match to the paper's, and differ from them in three ways:

- The paper took its MS features from hu.MAP's matrix, which rests on unfiltered purifications. Here they are computed
  from the filtered lists of BioPlex 2.0 and Hein 2015, and from Wan 2015's human fractionations.
- The paper scored 21,533,203 pairs of 6,543 proteins. Here there are {s.record("final")["pairs_scored"]:,} pairs of
  {s.record("final")["proteins"]:,}, so the top 0.02%, which was 4,307 pairs there, is a deeper cut here. Both cuts are shown.
- The forest trains on a sample of the negatives and its votes are corrected for that, so the scores here are on
  another scale than the paper's.

The *held-out* model learns from the training side of hu.MAP 1.0's split of CORUM (Drew et al. 2017). The *final*
model, like the paper's, learns from both sides: the human complexes of CORUM 2012's core set, the paper's "2.0"."""


def command(s: Study) -> str:
    return f"benchmarks/paper.py --trees {s.trees}" + (f" --also {' '.join(s.also)}" if s.also else "")


def verdicts(s: Study) -> str:
    parts = ["## In short", "Each item is a claim of the paper, and then the figure here."]
    for holds, title in ((True, "Reproduces"), (False, "Does not reproduce")):
        claims = [f"- {claim}" for held, claim in s.claims if held == holds]
        parts += [f"{title}:", "\n".join(claims) or "- None of the claims that are checked."]
    return "\n\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=100, help="in each forest [default: 100]")
    parser.add_argument("--also", nargs="*", choices=["features", "trees"], default=[], help="slow extras")
    parser.add_argument("--work", type=absolute, default=TARGET / "paper", help="keeps the runs for reruns")
    parser.add_argument("--plexmap", type=absolute, help="a binary to use [default: build one]")
    parser.add_argument("--python", type=absolute, help="a Python that has requirements.txt installed")
    parser.add_argument(
        "--shared", type=absolute, default=SHARED, help="holds paper.txt, data/ and benchmarks/"
    )
    parser.add_argument("--out", type=absolute, default=HERE.parent / "docs/paper.md")
    args = parser.parse_args()
    if not (args.shared / "paper.txt").exists():
        parser.error(f"{args.shared} has no paper.txt: give --shared")
    binary = args.plexmap or build() / "plexmap"
    # Nothing that another build made is reused.
    work = args.work / f"{hashlib.sha256(binary.read_bytes()).hexdigest()[:12]}-{args.trees}"
    work.mkdir(parents=True, exist_ok=True)
    s = Study(binary, args.python or install_peers(), args.shared, work, args.trees, args.also)
    sections = [
        section(s)
        for section in (
            published.table_1,
            pairs.figure_2,
            pairs.folds,
            pairs.families,
            pairs.trees,
            complexes.figure_3,
            complexes.figure_4,
            complexes.support,
            examples.table_2,
            examples.figure_5,
            examples.table_3,
        )
    ]
    args.out.write_text("\n\n".join([introduction(s), verdicts(s), *sections]) + "\n")


if __name__ == "__main__":
    try:
        main()
    except Failed as failure:
        sys.exit(str(failure))
