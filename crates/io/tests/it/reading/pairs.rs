//! Lists of pairs: those of databases, and those whose columns must be told apart.

use plexmap_io::read;

use super::*;

/// Each pair as `a b score`.
fn pairs(loaded: &Loaded) -> Vec<String> {
    let name = |protein| loaded.evidence.proteins.name(protein);
    let edges = loaded.evidence.pairs[0].edges.iter();
    edges.map(|edge| format!("{} {} {}", name(edge.a), name(edge.b), edge.score)).collect()
}

#[test]
fn biogrid_gives_the_physical_pairs_of_one_organism() {
    let text = "#BioGRID Interaction ID\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\t\
                Experimental System Type\tOrganism ID Interactor A\tOrganism ID Interactor B\tScore\n\
                1\tA\tB\tphysical\t9606\t9606\t-\n2\tA\tC\tgenetic\t9606\t9606\t3.5\n\
                3\tB\tC\tphysical\t9606\t9606\t0.5\n4\tA\tD\tphysical\t10090\t10090\t-\n";
    let mut inputs = Inputs::of("pairs", text);
    let loaded = inputs.load();
    assert_eq!(pairs(&loaded), ["A B 1", "B C 1"]);
    assert_eq!(["genetic", "organism"].map(|reason| dropped(&loaded.reports[0], reason)), [1, 1]);
    inputs.sources.organism = Some("mouse".into());
    assert_eq!(pairs(&inputs.load()), ["A D 1"]);
    for key in ["apms", "reference"] {
        assert_mentions(&Inputs::of(key, text).error(), &["BioGRID", "--pairs"]);
    }
}

#[test]
fn mitab_loses_its_negative_and_genetic_pairs_and_its_small_molecules() {
    let row = |b: &str, kind: &str, negative: bool| {
        format!(
            "uniprotkb:P11111\t{b}\t-\t-\tuniprotkb:AAA(gene name)\t-\tpsi-mi:\"MI:0007\"(coip)\t-\t-\ttaxid:9606(human)\t\
             taxid:9606(human)\tpsi-mi:{kind}\t-\t-\tauthor score:9|intact-miscore:0.5{}\t{negative}\n",
            "\t-".repeat(20)
        )
    };
    let physical = "\"MI:0915\"(physical association)";
    let text = [
        row("entrez gene/locuslink:2", physical, false),
        row("uniprotkb:P33333", physical, true),
        row("uniprotkb:P44444", "\"MI:0208\"(genetic interaction)", false),
        row("chebi:\"CHEBI:15422\"", physical, false),
    ];
    let inputs = Inputs::of("pairs", text.concat()).with("identifiers", HGNC);
    let loaded = inputs.load();
    assert_eq!(pairs(&loaded), ["AAA BBB 0.5"]);
    assert_eq!(
        ["negative", "genetic", "no protein"].map(|reason| dropped(&loaded.reports[0], reason)),
        [1; 3]
    );
    assert_eq!(read::edges(&inputs.sources.pairs[0].file.0[0]).unwrap().names, ["AAA", "2"]);
}

#[test]
fn of_several_columns_the_score_of_the_pair_is_taken_or_asked_for() {
    let list = |header: &str| Inputs::of("pairs", format!("gene_a,gene_b,{header}\nA,B,1,2,0.5\n"));
    for header in ["score_a,score_b,link", "pubmed_id,peptides,link_score"] {
        assert_eq!(pairs(&list(header).load()), ["A B 0.5"], "{header}");
    }
    assert_mentions(&list("pearson,apex,jaccard").error(), &["pearson, apex, jaccard", "`score`"]);
}

#[test]
fn row_numbers_are_no_proteins() {
    let text = "7,A,B,0.5\n2,A,C,0.25\n3,B,C,1\n";
    assert_eq!(pairs(&Inputs::of("pairs", text).load()), ["A B 0.5", "A C 0.25", "B C 1"]);
    assert_eq!(Inputs::of("apms", text).load().evidence.apms[0].scores, [0.5, 0.25, 1.0]);
    assert_eq!(pairs(&Inputs::of("pairs", "1,7,0.5\n2,8,1\n3,9,1\n").load())[0], "1 7 0.5");
    let matrix = Inputs::of("apms", ",A,B\nC,3,0\nD,0,2\nE,0,0\n").load();
    assert_eq!(observations(&matrix), ["0 A C 3", "1 B D 2"]);
}

#[test]
fn genes_named_like_a_header_are_a_pair() {
    let inputs = Inputs::new();
    for (text, rows) in [
        ("ID1\tID2\nA\tB\n", 2),
        ("ID1\tID2\t0.5\nA\tB\t1\n", 2),
        ("A\tB\nC\tD\nID1\tID2\nA\tD\n", 4),
        ("ID1\tID2\tscore\nA\tB\t1\n", 1),
        ("ID1\tID2\nP11111\tP22222\n", 1),
        ("id1\tid2\nA\tB\n", 1),
    ] {
        assert_eq!(read::edges(&inputs.file("pairs", text)).unwrap().edges.len(), rows, "{text}");
    }
}
