"""What others published: the paper's tables, read from its text, and the lists of complexes in its Table 1."""

import csv
import gzip
import re
from functools import cache
from itertools import dropwhile, takewhile
from pathlib import Path

from harness import Failed, table

from reproduction.study import Study

# Names in the paper's tables that are no gene's symbol.
MISPRINTS = {"CT8": "CCT8", "NU214": "NUP214", "UQCRQ2": "UQCRC2"}


def paper_table(s: Study, number: int) -> list[list[str]]:
    lines = (s.shared / "paper.txt").read_text().partition(f"\nTable {number}:\n")[2].splitlines()
    body = takewhile(lambda line: "\t" in line, dropwhile(lambda line: "\t" not in line, lines))
    if not (rows := [line.split("\t") for line in body][1:]):
        raise Failed(f"paper.txt has no Table {number}")
    return rows


def records(path: Path, delimiter: str) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="latin-1") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@cache
def symbols(hgnc: Path) -> dict[str, str]:
    """Today's symbol for each symbol, previous symbol and Entrez identifier."""
    genes, columns = records(hgnc, "\t"), ("prev_symbol", "entrez_id", "symbol")
    return {name: gene["symbol"] for column in columns for gene in genes for name in gene[column].split("|")}


def members(s: Study, printed: str) -> frozenset[str]:
    return frozenset(symbols(s.ids).get(name) or MISPRINTS[name] for name in printed.split(", "))


def corum_2012(s: Study) -> list[tuple[str, frozenset[str]]]:
    """The names and members of its human complexes."""
    human, known = (row for row in records(s.corum, ";") if row["organism"] == "Human"), symbols(s.ids)
    genes = ((row["Complex name"], re.findall(r"\d+", row["subunits (Entrez IDs)"])) for row in human)
    return [(name, frozenset(known[gene] for gene in listed if gene in known)) for name, listed in genes]


def table_1(s: Study) -> str:
    with gzip.open(s.data("humap/humap1/clusters.txt"), "rt") as file:
        sources = (
            [row["subunits (UniProt IDs)"] for row in records(s.corum, ";")],
            [
                row["subunits(UniProt IDs)"]
                for row in records(s.data("reference/corum3.0_coreComplexes.txt"), "\t")
            ],
            list(file),
        )
    rows, same = [], True
    for (name, *printed), lines in zip(paper_table(s, 1), sources, strict=True):
        sets = [re.findall(r"[\w-]+", line) for line in lines]
        proteins, places = len(set().union(*sets)), sum(map(len, sets))
        here = f"{proteins:,}", f"{len(sets):,}", f"{places / len(sets):.2f}", f"{places / proteins:.2f}"
        printed = [value.replace(" ", "") for value in printed]
        rows.append((name, *(f"{theirs} / {ours}" for theirs, ours in zip(printed, here, strict=True))))
        same &= printed[1] == here[1]
    s.claim(same, "Table 1's numbers of complexes.")
    header = "Paper / here", "Proteins", "Complexes", "Proteins a complex", "Complexes a protein"
    return f"""## Table 1: the lists of complexes

{table(header, rows)}

These count every organism, and identifiers as the files have them: UniProt for CORUM and Entrez for hu.MAP. The paper
does not say which identifiers it counted. Its CORUM rows do not add up: complexes times proteins a complex should
equal proteins times complexes a protein."""
