"""The maps: Figures 3 and 4, and the support of complexes by class."""

import gzip
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import table

from reproduction.study import CUTS, PAPER_EDGES, RELAXATION, Row, Study, rows

SIZES = {"2": (2, 2), "3": (3, 3), "4–5": (4, 5), "6–10": (6, 10), "11–20": (11, 20), "over 20": (21, 10**6)}
KINDS = ("identical", "subset", "novel")


def humap(s: Study) -> Path:
    return s.data("humap/humap1/clusters.txt")


def counts(scores: dict[str, Any], low: int = 2, high: int = 10**6) -> list[int]:
    return [sum(row[kind] for row in scores["by_size"] if low <= row["size"] <= high) for kind in KINDS]


def cut_sizes(s: Study) -> str:
    with gzip.open(s.folder("final") / "pairs.tsv.gz", "rt") as file:
        pairs = [(float(row["score"]), row["training_label"] == "1") for row in rows(file)]
    lines = []
    for cut in CUTS:
        t = s.threshold("final", cut)
        taught = [label for score, label in pairs if score >= t]
        relaxed = sum(t - RELAXATION <= score < t for score, _ in pairs)
        lines.append((cut, f"{t:.3f}", len(taught), f"{sum(taught) / len(taught):.0%}", relaxed))
    return table(("Cut", "t", "Pairs, with ties", "Training positives", "Further pairs from t'"), lines)


def figure_3(s: Study) -> str:
    maps = {
        f"Algorithm {1 + refined}, {cut}": s.evaluate("complexes", s.map("final", cut, refined), s.corum)
        for cut in CUTS
        for refined in (False, True)
    } | {"hu.MAP 1.0": s.evaluate("complexes", humap(s), s.corum)}
    lines: list[tuple[object, ...]] = [
        ("Paper: Algorithm 1", 1340, None, None),
        ("Paper: Algorithm 2", 1182, "1.8%", "21.6%"),
        ("Paper: hu.MAP 1.0", 3095, "0.7%", "3.0%"),
    ]
    inside = {}
    for name, scores in maps.items():
        identical, subset, _ = found = counts(scores, 3)
        inside[name] = (identical + subset) / sum(found)
        lines.append(
            (name, sum(found), *(f"{n / sum(found):.1%}" for n in found[:2]), sum(counts(scores, 2, 2)))
        )
    first, second = (maps[f"Algorithm {step}, {CUTS[1]}"]["complexes"] for step in (1, 2))
    ours, theirs = inside[f"Algorithm 2, {CUTS[1]}"], inside["hu.MAP 1.0"]
    s.claim(
        second < first, f"Algorithm 2 merges cliques. Here {first:,} become {second:,} at the paper's cut."
    )
    s.claim(
        ours > theirs,
        f"More of the map lies inside CORUM complexes than of hu.MAP: {ours:.0%} and {theirs:.0%}.",
    )
    by_size = [
        (size, *(" / ".join(f"{n:,}" for n in counts(scores, *span)) for scores in maps.values()))
        for size, span in SIZES.items()
    ]
    header = "Map", "Complexes of 3 or more", "Identical", "Strict subset", "Dimers besides"
    return f"""## Figure 3: complexes against CORUM 2012

The final model's maps, against the complexes that it was trained on, so this is no test of it. The paper's t is 0.87.
As there, t' is 0.02 less. Fully grown trees remember their training pairs, which crowd the top of the ranking, and
Algorithm 2 can act only through the pairs between t' and t:

{cut_sizes(s)}

The paper does not say whether it counts dimers. Its 3,095 of hu.MAP's 4,659 complexes suggests not, so they are set apart.

{table(header, (line + (None,) * (len(header) - len(line)) for line in lines))}

Identical / strict subset / novel, by size:

{table(("Size", *maps), by_size)}

The number of maximal cliques depends on a few missing edges in the largest assemblies, so it is not expected to match."""


def figure_4(s: Study) -> str:
    gold, train = s.split("test_complexes.txt"), s.split("train_complexes.txt")
    scores = s.data("humap/humap1/pairsWprob.txt")
    own = "--method", "cliques", "--top-pairs", PAPER_EDGES
    maps = {
        "hu.MAP 1.0": ("0.31, size 4.0", humap(s)),
        "hu.MAP's scores, t = 0.87": ("0.33, size 7.6", s.cliques(scores, 0.87)),
        f"hu.MAP's scores, {CUTS[1]}, Algorithm 1": ("", s.made("cluster", scores, *own)),
        "`humap` preset, held out": ("", s.folder("humap") / "complexes.txt"),
    }
    for cut in CUTS:
        maps[f"final, {cut}"] = "0.37 to 0.48, size 15.9 to 24.9", s.map("final", cut)
        maps[f"held out, {cut}"] = "", s.map("held-out", cut)
    found = {name: s.evaluate("complexes", path, gold, "--train", train) for name, (_, path) in maps.items()}
    lines = [
        (name, maps[name][0], f"{one['f_weighted']:.3f}", f"{one['mean_size']:.1f}", one["complexes"])
        + (f"{one['matching_f']:.3f}",)
        for name, one in found.items()
    ]
    f = {name: one["f_weighted"] for name, one in found.items()}
    base, recut = f["hu.MAP 1.0"], f["hu.MAP's scores, t = 0.87"]
    s.claim(abs(base - 0.31) < 0.02, f"hu.MAP's F-weighted of 0.31. It is {base:.2f} here.")
    s.claim(
        recut > base,
        f"hu.MAP's own scores do better through Algorithms 1 and 2. They give {recut:.2f}, against {base:.2f}.",
    )
    for model, words in (("final", "trained on both sides as in the paper"), ("held out", "held out")):
        both = [f[f"{model}, {cut}"] for cut in CUTS]
        values = " and ".join(f"{value:.2f} at the {cut}" for value, cut in zip(both, CUTS, strict=True))
        s.claim(max(both) > base, f"The map's F-weighted beats hu.MAP's, {words}. It is {values}.")
    header = "Map", "Paper", "F-weighted", "Mean size", "Complexes", "Matching F"
    return f"""## Figure 4: F-weighted

Every map is scored against hu.MAP 1.0's test complexes. The paper names no gold standard, but this one gives hu.MAP
about the paper's figure. The paper's final model was trained on the test side too, and hu.MAP's was not, so
only the held-out rows compare fairly with hu.MAP. F-weighted does not punish near-copies; matching F does
(see [evaluation](evaluation.md#evaluate-complexes)).

{table(header, lines)}

A narrow cut leaves out the test complexes that score under it; the grid below shows
how much the cut matters. hu.MAP's scores are at hand only for pairs inside its complexes, so their top 0.02% cannot be found; the paper's t and
its number of pairs stand in for it.

{grid(s, gold)}"""


def grid(s: Study, gold: Path) -> str:
    sweeps = [
        rows(s.plexmap("sweep", s.folder(m), "--gold", gold).splitlines()) for m in ("final", "held-out")
    ]

    def span(points: list[Row], key: str, digits: int) -> str | None:
        values = sorted(float(point[key]) for point in points)
        ends = dict.fromkeys(f"{value:.{digits}f}" for value in values[:1] + values[-1:])
        return " to ".join(ends) or "too many cliques"

    lines = []
    for percent in dict.fromkeys(point["top_percent"] for sweep in sweeps for point in sweep):
        sides = [[point for point in sweep if point["top_percent"] == percent] for sweep in sweeps]
        cells = [
            span(points, *column) for points in sides for column in (("f_weighted", 2), ("mean_size", 1))
        ]
        lines.append((f"{percent}%", *cells))
    header = "Top pairs", "Final: F-weighted", "Mean size", "Held out: F-weighted", "Mean size"
    return (
        f"The paper's grid of t, with the range over t' (`plexmap sweep --gold`):\n\n{table(header, lines)}"
    )


def support(s: Study) -> str:
    tests: dict[str, tuple[Callable[[float], bool], tuple[str, ...]]] = {
        "go_empirical_p": (lambda p: p <= 0.05, ("97%", "98%", "77%")),
        "string_score": (lambda score: score > 0.9, ("86%", "33%", "26%")),
        "min_coelution": (lambda r: r > 0.6, ("10%", "3%", "28%")),
    }
    lines = []
    for at, (name, printed) in enumerate((("full", 394), ("half", 755), ("less", 191))):
        found = [row for row in s.final_complexes if row["overlap_class"] == name and int(row["size"]) > 2]
        cells = []
        for column, (passes, shares) in tests.items():
            passed = [passes(float(row[column])) for row in found if row[column]]
            cells.append(f"{shares[at]} / {f'{sum(passed) / len(passed):.0%}' if passed else 'none'}")
        lines.append((name, f"{printed} / {len(found):,}", *cells))
    header = "Overlap with CORUM", "Complexes", "GO p ≤ 0.05", "STRING > 0.9", "Co-elution > 0.6"
    return f"""## Support by class

Paper / here, for the final map's complexes of three or more at the {CUTS[0]}. STRING is version 10.5's direct
experimental evidence, with none transferred from other species, which may be why its scores run lower. Scott 2017 stands in for the paper's CaCo-2 fractionation. The paper's text names the `half`
class twice for co-elution; its 12 of 43 is read here as `less`.

{table(header, lines)}"""
