"""The complexes that the paper names: Tables 2 and 3, and Figure 5."""

from collections.abc import Iterable
from itertools import combinations, product
from statistics import mean

from harness import table

from reproduction.published import MISPRINTS, corum_2012, members, paper_table
from reproduction.study import CUTS, Row, Study, rows

Members = frozenset[str]
FOUND = 0.5
MOST_NAMED = 20


def overlap(a: Members, b: Members) -> float:
    return len(a & b) ** 2 / (len(a) * len(b))


def nearest(s: Study, wanted: Members) -> tuple[float, Row]:
    scored = ((overlap(wanted, frozenset(row["members"].split())), row) for row in s.final_complexes)
    return max(scored, key=lambda item: item[0])


def narrow_map(s: Study) -> list[Members]:
    return [frozenset(line.split()) for line in s.map("final", CUTS[1]).read_text().splitlines()]


def pair_scores(s: Study, proteins: Iterable[str]) -> dict[Members, float]:
    scored = s.made(
        "score", s.folder("final"), "--proteins", s.listing([name] for name in sorted(set(proteins)))
    )
    found = rows(scored.read_text().splitlines())
    return {frozenset((row["protein_a"], row["protein_b"])): float(row["score"]) for row in found}


def pairs(proteins: Members) -> list[Members]:
    return [frozenset(pair) for pair in combinations(proteins, 2)]


def number(cell: str) -> str:
    return f"{float(cell):.3f}" if cell else "-"


def top_term(row: Row) -> str:
    return f"{row['go_terms'].partition(' (GO:')[0]} ({float(row['go_p']):.0e})" if row["go_terms"] else "-"


def table_2(s: Study) -> str:
    printed, known, narrow = paper_table(s, 2), corum_2012(s), narrow_map(s)
    scores, lines = pair_scores(s, (name for row in printed for name in members(s, row[1]))), []
    for name, listed, score, terms in printed:
        wanted = members(s, listed)
        best, row = nearest(s, wanted)
        found = frozenset(row["members"].split())
        taught = sum(any(pair <= complex_ for _, complex_ in known) for pair in pairs(wanted))
        s.claim(best > FOUND, f"Table 2: {name} is in the map. Its best overlap score is {best:.2f}.")
        changes = [f"+{m}" for m in sorted(found - wanted)] + [f"−{m}" for m in sorted(wanted - found)]
        lines.append(
            (
                name,
                f"{len(wanted)} members, {score}",
                f"{min(scores[pair] for pair in pairs(wanted)):.2f}",
                f"{taught} of {len(pairs(wanted))}",
                f"{best:.2f} / {max(overlap(wanted, other) for other in narrow):.2f}",
                f"{len(changes)} changes" if len(changes) > MOST_NAMED else " ".join(changes) or "the same",
                f"{terms[: terms.index('E-')].rpartition(' (')[0]} / {top_term(row)}",
            )
        )
    later = s.data("reference/corum3.0_coreComplexes.txt")
    foreseen = rows(s.plexmap("compare", s.folder("final"), s.corum, later).splitlines())
    new = [row for row in foreseen if row["kind"] == "complex"]
    header = (
        "Complex",
        "Paper's score",
        "Its weakest pair here",
        "Pairs trained on",
        "Best ω",
        "Best match",
        "Top GO term",
    )
    return f"""## Table 2 and Figure 5A: complexes that CORUM 3.0 added

Each of the paper's sets, and the final map's complex that overlaps it best. ω is the overlap score, at the {CUTS[0]} /
the {CUTS[1]}; a set counts as found above {FOUND}. The best match is from the first cut, and the GO terms are the paper's /
that match's.

{table(header, lines)}

A pair that was trained on is no prediction. CORUM 2012 also has CCT for mouse and cow, and ILK-LIMS1-PARVA for mouse
as the PIP complex; those are not trained on here. In all, `plexmap compare` finds {len(new)} complexes of CORUM 3.0's core
that the map foresaw, {sum(row["new_pairs"] != "0" for row in new)} of them with a pair that was not trained on, and new members of {len(foreseen) - len(new)} revised ones."""


def figure_5(s: Study) -> str:
    apc = dict(corum_2012(s))["Anaphase-promoting complex"]
    added = (
        ("RSU1", "ILK-LIMS1-PARVA", frozenset(("ILK", "LIMS1", "PARVA")), "0.899"),
        ("ANAPC16", "the APC", apc, "0.995"),
        ("CDC26", "the APC", apc, "0.990"),
    )
    scores = pair_scores(s, (name for protein, _, others, _ in added for name in (protein, *others)))
    links = [pair for protein, _, others, _ in added for pair in product([protein], sorted(others))]
    string = {
        frozenset(row["members"].split()): row["string_score"]
        for row in s.validated(s.listing(links), coelution=False)
    }
    maps, lines = ([frozenset(row["members"].split()) for row in s.final_complexes], narrow_map(s)), []
    for protein, name, others, printed in added:
        own = [frozenset((protein, other)) for other in others]
        most = [max((len(others & found) for found in map_ if protein in found), default=0) for map_ in maps]
        text = f"Figure 5: {protein} joins {name}. It shares a complex with {most[0]} of its {len(others)} members."
        s.claim(2 * most[0] > len(others), text)
        support = [float(string[pair]) for pair in own if string.get(pair)]
        lines.append(
            (
                f"{protein}, to {name}",
                f"{min(scores[pair] for pair in own):.2f} to {max(scores[pair] for pair in own):.2f}",
                f"{most[0]} / {most[1]} of {len(others)}",
                f"{printed} / {f'{mean(support):.3f}' if support else '-'}",
            )
        )
    header = "Added member", "Its pair scores", "Most members with it, at each cut", "STRING, paper / here"
    return f"""## Figure 5A and 5B: added members

The APC is CORUM 2012's human anaphase-promoting complex. A protein joins if it shares a complex with over half of the
members. STRING's scores here are of direct evidence only. Figure 5C's two complexes, AP-2 and NatA, are in Table 3.

{table(header, lines)}"""


def table_3(s: Study) -> str:
    printed, narrow, lines, found, held = paper_table(s, 3), narrow_map(s), [], 0, 0
    sets = [members(s, row[0]) for row in printed]
    scores = pair_scores(s, (name for wanted in sets for name in wanted))
    checked = {frozenset(row["members"].split()): row for row in s.validated(s.listing(map(sorted, sets)))}
    for wanted, (listed, score, _, string, coelution) in zip(sets, printed, strict=True):
        best, row = nearest(s, wanted)
        whole = any(wanted <= set(other["members"].split()) for other in s.final_complexes)
        found, held = found + (best > FOUND), held + whole
        lines.append(
            (
                listed,
                f"{score} / {min(scores[pair] for pair in pairs(wanted)):.2f}",
                f"{string} / {number(checked[wanted]['string_score'])}",
                f"{coelution} / {number(checked[wanted]['min_coelution'])}",
                f"{best:.2f} / {max(overlap(wanted, other) for other in narrow):.2f}",
                "yes" if whole else "no",
                top_term(row) if best > FOUND else None,
            )
        )
    s.claim(
        2 * found > len(sets),
        f"Most of Table 3's {len(sets)} candidates are in the map. {found} have a match of ω > {FOUND}.",
    )
    header = (
        "Candidate",
        "Weakest pair",
        "STRING",
        "Co-elution",
        "Best ω",
        "Inside one complex",
        "Match's top GO term",
    )
    misprints = ", ".join(f"{printed} as {meant}" for printed, meant in MISPRINTS.items())
    return f"""## Table 3 and Figure 5C: the 25 candidates

The first three figures are the paper's / ours for the very same set, and ω is at the two cuts. At the {CUTS[0]}, {found}
candidates have a match of ω > {FOUND}, and {held} lie wholly inside one complex. Many are overlapping parts of the same few
assemblies, so a map that has an assembly whole matches its parts poorly. Co-elution comes from another experiment than
the paper's. Old symbols are updated, and misprints in both tables are read: {misprints}.

{table(header, lines)}"""
