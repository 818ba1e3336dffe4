"""The pair model: Figure 2, the two ways of making folds, and the ablations."""

import gzip
import json
import random
from itertools import combinations
from pathlib import Path
from typing import Any

from harness import table

from reproduction.study import Row, Study, rows

SVM_POSITIVES, SVM_NEGATIVES = 2000, 10_000
ONE_NEGATIVE_IN = 5
ABLATION_TREES = 10
VIEWS = {
    "supported": "2A: share a purification, or co-elute at r ≥ 0.5",
    "together": "share a purification or a fractionation",
    "all": "2B: all pairs",
}


def test_scores(s: Study, model: str) -> Path:
    return s.made("score", s.folder(model), "--proteins", s.split("test_proteins.txt"))


def compared(s: Study) -> dict[str, Any]:
    rng = random.Random(1)
    with gzip.open(s.split("train_pairs.tsv.gz"), "rt") as file:
        labelled = list(map(str.split, file))
    train = [
        row
        for label, count in (("1", SVM_POSITIVES), ("0", SVM_NEGATIVES))
        for row in rng.sample([row for row in labelled if row[2] == label], count)
    ]
    positives, taught = (
        {frozenset(line.split()) for line in s.split(f"{side}_positives.txt").read_text().splitlines()}
        for side in ("test", "train")
    )
    test = []
    for pair in combinations(s.split("test_proteins.txt").read_text().split(), 2):
        if frozenset(pair) in positives:
            test.append([*pair, "0"])
        elif frozenset(pair) not in taught and rng.randrange(ONE_NEGATIVE_IN) == 0:
            test.append([*pair, str(ONE_NEGATIVE_IN)])
    files: list[object] = []
    for side in (train, test):
        features = s.made("features", s.folder("humap"), "--pairs", s.listing(row[:2] for row in side))
        files += [features, s.listing(row[2:] for row in side)]
    scores = (f"{model}={test_scores(s, model)}" for model in ("held-out", "humap"))
    return json.loads(s.call(s.python, "-m", "peers.svm", *files, *scores))


def figure_2(s: Study) -> str:
    found, gold = compared(s), (s.split("test_positives.txt"), "--train", s.split("train_positives.txt"))
    views, (cost, gamma) = found["views"], found["chosen"]
    ours, theirs = (
        s.evaluate("pairs", test_scores(s, model), *gold)["ap"] for model in ("held-out", "humap")
    )
    gain = {name: view["held-out"] / view["humap"] for name, view in views.items()}
    lines = [
        (VIEWS[name], view["pairs"], view["positives"], f"{view['held-out']:.3f}", f"{view['humap']:.3f}")
        + (f"{gain[name]:.2f}", f"{view['svm']:.3f}", f"{view['forest']:.3f}")
        for name, view in views.items()
    ]
    s.claim(
        ours > theirs, f"Over all pairs the paper's features beat hu.MAP's: {ours:.2f} against {theirs:.2f}."
    )
    s.claim(
        ours > 1.7 * theirs,
        f"The paper's features nearly double hu.MAP's average precision. The ratio is {ours / theirs:.2f}.",
    )
    s.claim(
        gain["all"] > 1.1 * gain["supported"],
        "The gain comes from pairs without MS evidence, so it is clearly larger in Figure 2B than in 2A. "
        f"The ratios are {gain['all']:.2f} and {gain['supported']:.2f}.",
    )
    header = (
        "Test pairs",
        "Pairs",
        "Positive",
        "`paper`",
        "`humap`",
        "Ratio",
        "SVM",
        "Forest on the SVM's rows",
    )
    return f"""## Figure 2: pairs

The paper finds its method and hu.MAP's "comparable" on pairs with MS evidence (2A), and an area under the
precision-recall curve of 0.23 against 0.12 on all pairs (2B), a ratio of 1.92. Here is the held-out average precision
of both presets, on every test positive and one negative in {ONE_NEGATIVE_IN}, weighted. On every negative, 2B is {ours:.3f}
against {theirs:.3f}.

{table(header, lines)}

Compare ratios, not levels: the paper's lists of pairs include mouse, cow and other genes with no human data, which
are dropped here. The pairs of its 2A are those of hu.MAP's matrix, which is not at hand; the first row imitates
hu.MAP's rule. The `humap` preset can score the pairs of the second row, which hold
{views["together"]["positives"] / views["all"]["positives"]:.0%} of the positives. The paper puts its gain in 2B down to the pairs that hu.MAP cannot score.

The SVM is hu.MAP's classifier, in scikit-learn: an RBF kernel on the `humap` preset's features, with absent values as
0. It learns from a sample of only {found["rows"]:,} pairs, so the forest beside it is scikit-learn's on the same sample.
Cross-validation inside the sample chose C = {cost:g} and γ = {gamma:g} from hu.MAP's grid."""


def folds(s: Study) -> str:
    trees = s.record("held-out")["config"]["method"]["fold_trees"]
    # Only the folds are wanted, so the run gets a token final model and hardly any pairs to score.
    some = s.listing([name] for name in s.split("test_proteins.txt").read_text().split()[:20])
    few = "--trees", 1, "--fold-trees", trees, "--proteins", some, "--threshold", 1
    folders = s.folder("held-out"), s.made("run", *s.experiment("held-out"), "--split", "pairs", *few)
    by_protein, by_pair = (json.loads((folder / "metrics.json").read_text())["pairs"] for folder in folders)
    lines = [
        (name, f"{figures['average_precision']:.3f}", f"{figures['prevalence']:.4f}")
        for name, figures in (
            ("5, over groups of proteins", by_protein),
            ("10, over pairs (the paper)", by_pair),
        )
    ]
    return f"""## Folds of pairs against folds of proteins

The paper cross-validates over random pairs, so a tested pair's proteins, and mostly its complex, were trained on.
On the training side, with {trees} trees a fold, that gives {by_pair["average_precision"] / by_protein["average_precision"]:.2f} times the average precision of plexmap's default folds. Its
models also see 90% of the pairs, against about 64%.

{table(("Folds", "Average precision", "Prevalence"), lines)}"""


def trials(s: Study, by: str) -> list[Row]:
    args = *s.experiment("held-out"), "--by", by, "--fold-trees", ABLATION_TREES
    return rows(s.plexmap("ablate", *args).splitlines())


def families(s: Study) -> str:
    title = "## Features and pair models"
    if "features" not in s.also:
        return f"{title}\n\nThe paper's Figures S2 to S4 were not run for this page; `--also features` adds them."
    found = trials(s, "pair-model")
    models, sets = (list(dict.fromkeys(row[key] for row in found)) for key in ("pairs", "evidence"))
    ap = {(row["evidence"], row["pairs"]): float(row["average_precision"]) for row in found}
    prevalence = {row["pairs"]: f"{float(row['prevalence']):.3f}" for row in found}
    lines = [(family, *(f"{ap[family, model]:.3f}" for model in models)) for family in sets]
    gains = [ap["all features", model] - ap["all MS features", model] for model in models]
    listed = ", ".join(f"{gain:+.3f} ({model})" for gain, model in zip(gains, models, strict=True))
    s.claim(min(gains) > 0, f"Co-expression and co-localisation help in every pair model: {listed}.")
    return f"""{title}

The paper's Figures S2 to S4 add features to one source at a time. Co-expression and co-localisation gain it 0.01 to
0.19 among bait-prey pairs, 0.02 to 0.17 with prey-prey pairs, and 0.04 to 0.26 among all pairs. Here all sources are
taken together, with folds over proteins and only {ABLATION_TREES} trees a fold, which lowers every average precision.

{table(("Features", *models), [*lines, ("prevalence", *prevalence.values())])}"""


def trees(s: Study) -> str:
    if "trees" not in s.also:
        return "The paper's sweep over 100 to 500 trees was not run for this page; `--also trees` adds it."
    found = ((row["trees"], row["average_precision"]) for row in trials(s, "trees"))
    return f"The paper's sweep, with all features:\n\n{table(('Trees', 'Average precision'), found)}"
