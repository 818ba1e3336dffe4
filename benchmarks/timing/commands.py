"""Commands on a small and a large input, to show how their cost grows. A row gives a section of Markdown."""

import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness import Done, table

from timing.session import Figures, Session

TIMEOUT = 120
PREYS_A_RUN = 2500


def written(path: Path, rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in rows)
    return path


def commands(done: dict[str, Done]) -> str:
    rows = [(name, f"{one.seconds:.2f}", round(one.megabytes)) for name, one in done.items()]
    return table(("Command", "Seconds", "Peak MB"), rows)


def runs(done: dict[str, Figures]) -> str:
    def row(name: str, run: Figures) -> tuple[object, ...]:
        costs = (
            f"{seconds / run['pairs_scored'] * 1e9:.0f}" for seconds in (run["wall"], run["seconds"]["score"])
        )
        return (
            name,
            run["pairs_scored"],
            run["features"],
            f"{run['wall']:.1f}",
            *costs,
            round(run["megabytes"]),
        )

    header = "Run", "Pairs", "Features", "Seconds", "ns a pair", "Of which scoring", "Peak MB"
    return table(header, (row(*item) for item in done.items()))


def mapped(s: Session, name: str, *args: object, timeout: float = TIMEOUT) -> Figures:
    return s.map(name, *args, *(("--trees", 10) if s.quick else ()), timeout=timeout)


def fractionations(s: Session) -> str:
    many = 12 if s.quick else 200
    folder = s.simulation(300 if s.quick else 4000, many)
    tables, done = sorted([*folder.glob("sec_*"), *folder.glob("iex_*")]), {}
    for count in (1, many):
        inputs = "--cfms", *tables[:count], "--reference", folder / "reference.gmt"
        done[f"{count} simulated"] = mapped(s, f"cfms-{count}", *inputs)
    if not s.quick:
        real = (s.shared / "data/cfms/heusel2019").glob("*")
        reference = "--reference", s.shared / "data/reference/corum4.1_humanComplexes.txt.gz"
        names = "--ids", s.shared / "data/ids/hgnc_complete_set.txt.gz"
        done["Heusel 2019, CORUM 4.1"] = mapped(s, "heusel", "--cfms", *real, *reference, *names)
    return runs(done)


def unfiltered(s: Session) -> str:
    """Two thirds of each run's rows are of background preys, which are seen in 80% of the runs."""
    proteins, baits, preys = (400, 50, 150) if s.quick else (8000, 2000, PREYS_A_RUN)
    rng, names = random.Random(1), [f"P{at}" for at in range(proteins)]
    sticky = rng.sample(names, preys * 5 // 6)
    rare = sorted(set(names) - set(sticky))
    complexes = [names[at : at + 5] for at in range(0, proteins, 5)]

    def rows() -> Iterator[tuple[object, ...]]:
        yield "run", "bait", "prey", "count"
        for bait in rng.sample(range(proteins), baits):
            seen = rng.sample(sticky, preys * 2 // 3) + rng.sample(rare, preys - preys * 2 // 3)
            counts = dict(zip(seen, rng.choices((1, 1, 1, 2, 2, 3, 5, 9), k=preys), strict=True))
            counts |= {member: rng.randint(2, 40) for member in complexes[bait // 5]}
            yield from ((f"run{bait}", names[bait], prey, count) for prey, count in counts.items())

    inputs = "--apms", written(s.work / "unfiltered.tsv", rows())
    run = mapped(s, "unfiltered", *inputs, "--reference", written(s.work / "known.txt", complexes[::4]))
    return runs({f"{run['sources'][0]['rows']:,} rows, {baits:,} baits": run})


def chain(s: Session) -> str:
    done = {}
    for nodes in (20, 200) if s.quick else (2000, 20_000):
        edges = written(s.work / "chain.tsv", ((f"P{at}", f"P{at + 1}", 0.9) for at in range(nodes - 1)))
        for method in ("cliques", "clusterone", "mcl", "two-stage"):
            args = "cluster", edges, "--method", method, "--out", s.work / "clusters.txt"
            done[f"{method}, {nodes:,} nodes"] = s.plexmap(*args, timeout=TIMEOUT)
    return commands(done)


def evaluate(s: Session) -> str:
    """Members are drawn from runs of 40 proteins, so that predictions overlap and match."""
    rng, done = random.Random(1), {}

    def complexes(name: str, count: int) -> Path:
        starts = (rng.randrange(10_000) for _ in range(count))
        sets = (rng.sample(range(at, at + 40), min(40, int(2 * rng.paretovariate(1.2)))) for at in starts)
        return written(s.work / name, ([f"P{member}" for member in members] for members in sets))

    gold = complexes("gold.txt", 3000)
    for count in (100, 1000) if s.quick else (10_000, 100_000):
        args = "evaluate", "complexes", complexes("predicted.txt", count), gold
        done[f"{count:,} complexes against 3,000"] = s.plexmap(*args, timeout=TIMEOUT)
    return commands(done)


def folder(s: Session) -> str:
    """The commands that read a finished run of the human map."""
    run = s.map("default")["folder"]
    with (run / "complexes.txt").open() as file:
        pair = file.readline().split()[:2]
    calls: dict[str, tuple[object, ...]] = {
        "explain": ("explain", run, *pair),
        "score, the test proteins": (
            "score",
            run,
            "--proteins",
            s.test_proteins(),
            "--out",
            s.work / "s.tsv",
        ),
        "report": ("report", run),
    }
    for form in ("cx2", "graphml", "gmt", "xlsx"):
        calls[f"export, {form}"] = "export", run, "--out", s.work / f"map.{form}"
    calls["run again, reusing the scores"] = "run", *s.inputs().runs["default"], "--out", run
    return commands({name: s.plexmap(*args, timeout=TIMEOUT) for name, args in calls.items()})


def scale(s: Session) -> str:
    done = {}
    for count in (300, 600) if s.quick else (16_000, 50_000):
        config = s.simulation(count) / "config.toml"
        done[f"{count:,} simulated proteins"] = mapped(s, f"scale-{count}", config, timeout=3 * TIMEOUT)
    small, large = (
        [seconds / run["pairs_scored"] for seconds in (run["wall"], run["seconds"]["score"])]
        for run in done.values()
    )
    return (
        f"{runs(done)}\n\nA pair of the larger run costs {large[0] / small[0]:.2f} times as much in all, and "
        f"{large[1] / small[1]:.2f} times in scoring."
    )


ROWS: dict[str, Callable[[Session], str]] = {
    "chain": chain,
    "evaluate": evaluate,
    "fractionations": fractionations,
    "unfiltered": unfiltered,
    "folder": folder,
    "scale": scale,
}
