"""Each stage and each whole run, beside the peers. A row gives a section of Markdown."""

import gzip
from collections.abc import Callable
from pathlib import Path

from harness import table

from timing.session import PAPER_TREES, Figures, Session

# A peer that is this much less precise than both plexmap and the best peer is not at equal accuracy.
TOLERANCE = 0.01
# One fit on all rows, and five folds that each keep the pairs of four fifths of the proteins.
FITS = 1 + 5 * 0.8**2
# LightGBM's default.
USUAL_LEAVES = 31
BOOSTERS = {"lightgbm": "LightGBM", "lightgbm-goss": "LightGBM, GOSS", "xgboost": "XGBoost"}
# Each with the trees that it is timed on.
FORESTS = {"sklearn": ("scikit-learn", 20), "ydf-forest": ("YDF", 20), "ranger": ("ranger", 6)}


def times(slower: float, faster: float) -> str:
    return f"{slower / faster:.1f}×"


def memory(figures: Figures) -> int:
    return round(figures["megabytes"])


def ours(figures: Figures) -> str:
    return f"plexmap, {figures['kernel']}"


def fastest_as_accurate(peers: dict[str, Figures], ap: float) -> tuple[str, Figures]:
    least = min(ap, max(peer["ap"] for peer in peers.values())) - TOLERANCE
    return min((item for item in peers.items() if item[1]["ap"] >= least), key=lambda item: item[1]["fit"])


def feature_seconds(s: Session, figures: Figures) -> float:
    return figures["prepare"] + figures["per_pair"] * s.map("default")["pairs_scored"]


def features(s: Session) -> str:
    run, peer = s.map("default"), s.peer("features", s.tables("default")["folder"])
    every = 1 if s.quick else 6
    own = [s.stage("features", run["folder"], every if k else 1, kernel=k) for k in s.kernels()]
    rows = [
        (
            "numpy and scipy" if side is peer else ours(side),
            side["pairs"],
            f"{side['prepare']:.1f}",
            f"{side['per_pair'] * 1e9:.0f}",
            f"{feature_seconds(s, side):.1f}",
            None if side is peer else times(feature_seconds(s, peer), feature_seconds(s, side)),
            memory(side),
        )
        for side in (peer, *own)
    ]
    header = "", "Pairs timed", "Preparing, s", "ns a pair", "All pairs, s", "Faster by", "Peak MB"
    return (
        f"{table(header, rows)}\n\nThe {run['pairs_scored']:,} pairs of the default run. plexmap computes and "
        f"bins {run['features']} features. numpy computes {peer['features']} and stores none. It leaves out the "
        "screens' own scores, CompPASS, the matrix model's tail, the two-step walk, single proteins' traits, "
        "the marking of most absent values and of copied profiles, and binning."
    )


def boosters(s: Session) -> dict[str, Figures]:
    return {name: s.fit(peer, "default", s.tables("default")["trees"]) for peer, name in BOOSTERS.items()}


def boosting_fit(s: Session) -> str:
    about, peers = s.tables("default"), boosters(s)
    own = [s.fit("plexmap", "default", about["trees"], kernel) for kernel in s.kernels()]
    best_name, best = fastest_as_accurate(peers, own[0]["ap"])
    rows: list[tuple[object, ...]] = []
    for name, fit in [*peers.items(), *((ours(fit), fit) for fit in own)]:
        ratios = (
            times(peer["fit"], fit["fit"]) if fit in own else None for peer in (peers["LightGBM"], best)
        )
        rows.append((name, f"{fit['fit']:.2f}", *ratios, f"{fit['ap']:.4f}", memory(fit)))
    header = "", "Seconds", "Faster than LightGBM", "Than the fastest as accurate", "Test ap", "Peak MB"
    return (
        f"{table(header, rows)}\n\n{about['trees']} trees of {about['boosting']['leaves']} leaves on "
        f"{about['rows']:,} weighted rows of {about['features']} features, binning included. With GOSS, LightGBM "
        "grows each tree on as many rows as plexmap does, and draws features once a tree. The fastest peer "
        f"within {TOLERANCE} of plexmap's or the best peer's ap is {best_name}. plexmap's ap less LightGBM's "
        f"is {own[0]['ap'] - peers['LightGBM']['ap']:+.4f}."
    )


def scorers(s: Session) -> dict[str, Figures]:
    ydf = s.fit("ydf-boosting", "default", s.tables("default")["trees"])
    return {"YDF": ydf} | {name: boosters(s)[name] for name in ("XGBoost", "LightGBM")}


def boosting_scoring(s: Session) -> str:
    peers, about = scorers(s), s.tables("default")
    best = min(peer["per_pair"] for peer in peers.values())
    rows: list[tuple[object, ...]] = [
        (name, f"{peer['per_pair'] * 1e9:.0f}", None, None, None, f"{peer['ap']:.4f}")
        for name, peer in peers.items()
    ]
    for kernel in s.kernels():
        own = s.stage("score", s.map("default")["folder"], about["folder"], kernel=kernel)
        costs = own["per_pair"], own["per_binned_pair"]
        cells = [cell for cost in costs for cell in (f"{cost * 1e9:.0f}", times(best, cost))]
        rows.append((ours(own), *cells, f"{s.fit('plexmap', 'default', about['trees'], kernel)['ap']:.4f}"))
    header = "", "ns a pair, from floats", "Faster by", "ns a pair, from bins", "Faster by", "Test ap"
    return (
        f"{table(header, rows)}\n\nThe models above, on pairs of evenly spaced proteins. plexmap picks out those "
        "that reach the run's floor. A run scores from bins, which it makes along with the features. YDF's "
        "time is its engine's, without Python, and its model is fitted on a sample of the rows."
    )


def forests(s: Session, peers: tuple[str, ...] = tuple(FORESTS)) -> dict[str, Figures]:
    """Seconds at full size, on the line through a tiny and a small forest, so fixed costs count once."""
    found = {}
    for peer in peers:
        (name, trees), few = FORESTS[peer], s.threads
        trees = max(trees, 3 * few)
        tiny, small = s.fit(peer, "paper", few, tested=False), s.fit(peer, "paper", trees)
        growth = (PAPER_TREES - trees) / (trees - few)
        scaled = {
            k: small[k] + max(small[k] - tiny[k], 0) * growth for k in ("fit", "per_pair") if k in small
        }
        found[name] = small | scaled | {"trees": trees}
    return found


def forest_fit(s: Session) -> str:
    about, peers, own = s.tables("paper"), forests(s), s.fit("plexmap", "paper", PAPER_TREES)
    like = {name: s.fit("plexmap", "paper", peer["trees"])["ap"] for name, peer in peers.items()}
    rows: list[tuple[object, ...]] = [
        (name, peer["trees"], f"{peer['fit']:.1f}", times(peer["fit"], own["fit"]))
        + (f"{peer['ap']:.4f}", f"{like[name]:.4f}", memory(peer))
        for name, peer in peers.items()
    ]
    rows.append((ours(own), PAPER_TREES, f"{own['fit']:.1f}", None, f"{own['ap']:.4f}", None, memory(own)))
    header = "", "Trees timed", f"{PAPER_TREES} trees, s", "plexmap faster by", "Test ap"
    return (
        f"{table((*header, 'plexmap, as many trees', 'Peak MB'), rows)}\n\nFully grown trees on "
        f"{about['rows']:,} rows of {about['features']} features, binning included. The peers' seconds are "
        "extrapolated from two small forests, and ap and memory are those of the trees timed. plexmap's ap less "
        f"scikit-learn's is {like['scikit-learn'] - peers['scikit-learn']['ap']:+.4f}."
    )


def whole(run: Figures, about: Figures, stacks: dict[str, tuple[float, float, float]]) -> str:
    """A stack of peers is its seconds of features, of fitting and of scoring."""
    more, rows = about["labelled"] / about["rows"], []
    for name, parts in stacks.items():
        totals = sum(parts), sum(parts) + parts[1] * (more - 1)
        cells = [cell for total in totals for cell in (round(total), times(total, run["wall"]))]
        rows.append((name, *map(round, parts), *cells))
    header = "Peers", "Features, s", "Fits, s", "Scoring, s", "Total, s", "plexmap faster by"
    stages = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in run["seconds"].items())
    return (
        f"plexmap takes {run['wall']:.1f} s and {memory(run):,} MB for {run['pairs_scored']:,} pairs, from "
        f"reading to outputs ({stages}).\n\n{table((*header, 'On all labels, s', 'Faster by'), rows)}\n\n"
        f"The peers train on plexmap's {about['rows']:,} rows. The last two columns estimate, linearly, their "
        f"training on all {about['labelled']:,} labelled pairs. They pay nothing for reading, clustering or writing."
    )


def default_run(s: Session, kernel: str = "") -> str:
    if kernel not in s.kernels():
        return f"This processor has no {kernel} kernel besides its fastest."
    run, about, fits = s.map("default", kernel=kernel), s.tables("default"), boosters(s)
    scorer, scoring = min(scorers(s).items(), key=lambda item: item[1]["per_pair"])
    numpy, leaves = feature_seconds(s, s.peer("features", about["folder"])), about["boosting"]["leaves"]
    best, _ = fastest_as_accurate(fits, s.fit("plexmap", "default", about["trees"])["ap"])
    models = {f"{name}; {scorer}; {leaves} leaves": (fits[name], scoring) for name in ("LightGBM", best)}
    if leaves != USUAL_LEAVES:
        models[f"LightGBM; YDF; {USUAL_LEAVES} leaves"] = (
            s.fit(f"lightgbm:{USUAL_LEAVES}", "default", about["trees"]),
            s.fit(f"ydf-boosting:{USUAL_LEAVES}", "default", about["trees"], tested=False),
        )
    stacks = {}
    for name, (fit, score) in models.items():
        parts = numpy, FITS * fit["fit"], score["per_pair"] * run["pairs_scored"]
        stacks[f"numpy; {name} (ap {fit['ap']:.3f})"] = parts
    limited = " They keep all of the processor's instructions." if kernel else ""
    return (
        f"{whole(run, about, stacks)} Their fits are one on all rows and five on 64% of them. plexmap's trees "
        f"have {leaves} leaves.{limited}"
    )


def paper_run(s: Session) -> str:
    run = s.map("paper")
    peers = forests(s, ("sklearn", "ydf-forest")).items()
    stacks = {name: (0.0, peer["fit"], peer["per_pair"] * run["pairs_scored"]) for name, peer in peers}
    return (
        f"{whole(run, s.tables('paper'), stacks)} They fit one forest of {PAPER_TREES} trees, and no folds."
    )


def corum(s: Session) -> str:
    runs = {"hu.MAP 1.0's training side": s.map("default"), "CORUM 4.1": s.map("corum")}
    base = s.map("default")["wall"]
    rows = [(name, f"{r['wall']:.1f}", f"{r['wall'] / base:.2f}", memory(r)) for name, r in runs.items()]
    return table(("Reference", "Seconds", "Ratio", "Peak MB"), rows)


def network(s: Session, source: str, least: float) -> tuple[Path, int]:
    """A plain list of the edges that score at least `least`, and their number."""
    path = s.map("default")["folder"] / "pairs.tsv.gz" if s.quick else s.shared / "data" / source
    edges, count = s.work / "edges.tsv", 0
    with gzip.open(path, "rt") as file, edges.open("w") as out:
        for a, b, score, *_ in map(str.split, file):
            if score[0].isdigit() and float(score) >= least and a != b:
                out.write(f"{a}\t{b}\t{score}\n")
                count += 1
    return edges, count


def cliques(s: Session) -> str:
    edges, count = network(s, "humap/humap1/pairsWprob.txt.gz", 0.2)
    peer, own = s.peer("cliques", edges), s.stage("cliques", edges)
    rows = [
        ("igraph", peer["cliques"], f"{peer['seconds']:.3f}", None, memory(peer)),
        (
            "plexmap",
            own["cliques"],
            f"{own['seconds']:.3f}",
            times(peer["seconds"], own["seconds"]),
            memory(own),
        ),
    ]
    return (
        f"{table(('', 'Cliques', 'Seconds', 'Faster by', 'Peak MB'), rows)}\n\nhu.MAP 1.0's {count:,} pairs that "
        "score 0.2 or more, in memory; the best of three. plexmap also scores and ranks the cliques. igraph has "
        "one thread."
    )


def mcl(s: Session) -> str:
    edges, count = network(s, "apms/bioplex3_HCT116_undirected.tsv.gz", 0.2)
    outs = s.work / "mcl.txt", s.work / "plexmap-mcl.txt"
    peer = s.call("mcl", edges, "--abc", "-te", s.threads, "-o", outs[0])
    own = s.plexmap("cluster", edges, "--method", "mcl", "--out", outs[1])
    theirs, mine = ({frozenset(c.split()) for c in out.read_text().splitlines() if "\t" in c} for out in outs)
    rows = [
        ("mcl", len(theirs), f"{peer.seconds:.2f}", None, round(peer.megabytes)),
        ("plexmap", len(mine), f"{own.seconds:.2f}", times(peer.seconds, own.seconds), round(own.megabytes)),
    ]
    return (
        f"{table(('', 'Clusters', 'Seconds', 'Faster by', 'Peak MB'), rows)}\n\nWhole commands on the {count:,} "
        f"pairs of BioPlex 3.0's HCT116 network, at inflation 2. {len(theirs & mine):,} clusters are identical."
    )


ROWS: dict[str, Callable[[Session], str]] = {
    "features": features,
    "boosting-fit": boosting_fit,
    "boosting-scoring": boosting_scoring,
    "default-run": default_run,
    "forest-fit": forest_fit,
    "paper-run": paper_run,
    "corum-run": corum,
    "cliques": cliques,
    "mcl": mcl,
    "avx2-run": lambda s: default_run(s, "avx2"),
    "portable-run": lambda s: default_run(s, "portable"),
}
