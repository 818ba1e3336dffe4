"""Each export, read back with its usual client, holds the run's own tables."""

import csv
import gzip
import subprocess
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import awkward_map
import networkx
import openpyxl
import pytest
from ndex2.cx2 import RawCX2NetworkFactory

Complexes = dict[str, list[str]]
Scores = dict[frozenset[str], float]


def names(escaped: list[str]) -> list[str]:
    return [unquote(name) for name in escaped]


@pytest.fixture(scope="module")
def run(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("map")
    awkward_map.make(folder)
    return folder


@pytest.fixture(scope="module")
def complexes(run: Path) -> Complexes:
    lines = (run / "complexes.txt").read_text().splitlines()
    found = {f"C{number}": names(line.split("\t")) for number, line in enumerate(lines, 1)}
    assert set(awkward_map.PROTEINS) <= {name for members in found.values() for name in members}
    return found


@pytest.fixture(scope="module")
def scores(run: Path, complexes: Complexes) -> Scores:
    inside = {frozenset(pair) for members in complexes.values() for pair in combinations(members, 2)}
    with gzip.open(run / "pairs.tsv.gz", "rt") as table:
        rows = csv.DictReader(table, delimiter="\t")
        kept = {frozenset(names([row["protein_a"], row["protein_b"]])): float(row["score"]) for row in rows}
    return {pair: score for pair, score in kept.items() if pair in inside}


def export(run: Path, name: str, *options: str) -> Path:
    subprocess.run(["plexmap", "export", str(run), "--out", str(run / name), *options], check=True)
    return run / name


def grouped(memberships: Iterable[tuple[str, str]]) -> Complexes:
    found: Complexes = {}
    for complex_id, name in sorted(memberships):
        found.setdefault(complex_id, []).append(name)
    return found


def test_cx2(run: Path, complexes: Complexes, scores: Scores) -> None:
    network = RawCX2NetworkFactory().get_cx2network(str(export(run, "map.cx2")))
    nodes = {at: node["v"] for at, node in network.get_nodes().items()}
    assert grouped((one, node["name"]) for node in nodes.values() for one in node["complexes"]) == complexes
    edges = network.get_edges().values()
    found = {frozenset(nodes[edge[end]]["name"] for end in "st"): edge["v"]["score"] for edge in edges}
    assert found == pytest.approx(scores, abs=1e-4)


def test_graphml(run: Path, complexes: Complexes, scores: Scores) -> None:
    graph = networkx.read_graphml(export(run, "map.graphml"))
    nodes = graph.nodes.values()
    assert grouped((one, node["name"]) for node in nodes for one in node["complexes"].split()) == complexes
    found = {frozenset(graph.nodes[end]["name"] for end in ends): s for *ends, s in graph.edges.data("score")}
    assert found == pytest.approx(scores, abs=1e-4)


def test_gmt(run: Path, complexes: Complexes) -> None:
    lines = [line.split("\t") for line in export(run, "map.gmt").read_text().splitlines()]
    assert {cells[0]: names(cells[2:]) for cells in lines} == complexes
    assert any(awkward_map.COMPLEX in cells[1] for cells in lines)


def test_xlsx(run: Path, complexes: Complexes, scores: Scores) -> None:
    workbook = openpyxl.load_workbook(export(run, "map.xlsx"))
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n"}
    header, *rows = workbook["Complexes"].values
    table = [dict(zip(header, row, strict=True)) for row in rows]
    assert {row["id"]: names(row["members"].split()) for row in table} == complexes
    assert all(row["size"] == len(complexes[row["id"]]) for row in table)
    assert awkward_map.COMPLEX in {row["best_match"] for row in table}
    assert grouped(row[:2] for row in list(workbook["Members"].values)[1:]) == complexes
    found = {frozenset(row[:2]): row[2] for row in list(workbook["Pairs"].values)[1:]}
    assert found == pytest.approx(scores, abs=1e-4)


def test_some_complexes_can_be_chosen(run: Path, complexes: Complexes) -> None:
    def ids(*options: str) -> list[str]:
        return [line.split("\t")[0] for line in export(run, "some.gmt", *options).read_text().splitlines()]

    assert ids("--top", "2") == ["C1", "C2"]
    graph = networkx.read_graphml(export(run, "one.graphml", "--complex", "C3"))
    assert sorted(name for _, name in graph.nodes.data("name")) == complexes["C3"]
    with (run / "complexes.tsv").open() as table:
        best = [row["id"] for row in csv.DictReader(table, delimiter="\t") if row["tier"] == "1"]
    assert ids("--tier", "1") == best


def test_figures_are_well_formed_and_keep_names_as_text(run: Path) -> None:
    texts = {
        path.stem: "".join(ElementTree.parse(path).getroot().itertext()) for path in run.glob("figures/*")
    }
    assert {"sizes", "precision_recall", "importance", "go", "string", "coelution"} <= texts.keys()
    assert awkward_map.SOURCE in texts["overlap"]


def test_gene_names_stand_beside_identifiers(run: Path) -> None:
    network = RawCX2NetworkFactory().get_cx2network(str(export(run / "genes", "map.cx2")))
    graph = networkx.read_graphml(export(run / "genes", "map.graphml"))
    nodes = [*(node["v"] for node in network.get_nodes().values()), *graph.nodes.values()]
    found = [(node["name"], node[key]) for node in nodes for key in ("gene", "label")]
    workbook = openpyxl.load_workbook(export(run / "genes", "map.xlsx"))
    for sheet, name, gene in [("Complexes", 2, -1), ("Members", 1, -1), ("Pairs", 0, -2), ("Pairs", 1, -1)]:
        found += [(row[name], row[gene]) for row in list(workbook[sheet].values)[1:]]
    assert found
    assert all(gene == name.replace("SIM", "Gene") for name, gene in found)
