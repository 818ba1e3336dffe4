//! The layouts of references, and the readers of loose files.

use plexmap_io::read;

use super::*;

#[test]
fn each_layout_gives_the_same_complexes() {
    for text in [
        "AAA\tBBB\tCCC\nBBB C1orf4\nAAA\n",
        "AAA,BBB,CCC\nBBB,C1orf4,\n",
        "one\tAAA,BBB,CCC\ntwo\tBBB,C1orf4\n",
        "one\thttps://example.org/1\tAAA\tBBB\tCCC\ntwo\tna\tBBB\tC1orf4\n",
        "complex,protein\none,AAA\ntwo,BBB\none,BBB\none,CCC\ntwo,C1orf4\n",
        "id\tmembers\tscore\n1\tAAA;BBB;CCC\t0.9\n2\tBBB;C1orf4\t0.8\n",
        "HuMAP2_ID,Confidence,Uniprot_ACCs,genenames\nH0,1,P11111 P22222 P33333,AAA BBB CCC\nH1,2,P22222 P44444,BBB C1orf4\n",
        "Complex id;Complex name;organism;subunits (UniProt IDs);\n1;one;Human;P11111,P22222,(Q99999,P33333)\n\
         2;two;Human;P22222,P44444\n3;three;Mouse;P11111,P44444\n",
        "ComplexID\tOrganism\tsubunits(Entrez IDs)\tComplexName\n1\tHuman\t56169;2;43710;None\tone\n2\tHuman\t2;4\ttwo\n3\tHuman\t4;2\tagain\n",
        "complex_id\tcomplex_name\torganism\tcomment_complex\tsubunits_uniprot_id\n1\tone\tHuman\t\"two\nlines\"\tP11111;P22222-2;P33333\n\
         2\ttwo\tHuman\t\tP22222;P44444\n",
        "#Complex ac\tRecommended name\tIdentifiers (and stoichiometry) of molecules in complex\n\
         CPX-1\tone\tP11111-PRO_0000000001(2)|CPX-3(1)|CHEBI:29105(0)|[P33333,Q99999](1)\nCPX-2\ttwo\tP22222(0)|P44444(0)\nCPX-3\tdimer\tP22222(2)\n",
    ] {
        let loaded = Inputs::of("reference", text).with("identifiers", HGNC).load();
        assert_eq!(complexes(&loaded), ["AAA BBB CCC", "BBB C1orf4"], "{text}");
    }
}

#[test]
fn the_organism_can_be_set() {
    let mut inputs = Inputs::of(
        "reference",
        "ComplexName\tOrganism\tsubunits(Gene name)\none\tHuman\tA;B\ntwo\tMouse\tC;D\n",
    );
    for (organism, expected) in
        [("Mus musculus", &["C D"][..]), ("10090", &["C D"]), ("all", &["A B", "C D"])]
    {
        inputs.sources.organism = Some(organism.into());
        assert_eq!(complexes(&inputs.load()), expected);
    }
    inputs.sources.organism = Some("yeast".into());
    assert_mentions(&inputs.error(), &["\"yeast\"", "Human, Mouse"]);
}

#[test]
fn labelled_pairs_are_distinct_and_positive_wins() {
    let loaded =
        Inputs::of("reference_pairs", "protein_a protein_b label\nB A 0\nA B 1\nA A 1\nC A FALSE\n").load();
    let pairs: Vec<_> = loaded
        .reference
        .pairs
        .unwrap()
        .iter()
        .map(|pair| (pair.a.index(), pair.b.index(), pair.positive))
        .collect();
    assert_eq!(pairs, [(0, 1, true), (0, 2, false)]);
    assert_mentions(
        &Inputs::of("reference_pairs", "A\tB\t1\nA\tC\t0.5\n").error(),
        &["line 2", "label", "0.5"],
    );
    assert_mentions(&Inputs::of("reference_pairs", "A\tB\n").error(), &["no column of labels"]);
}

#[test]
fn edges_are_read_with_or_without_a_header_and_keep_their_order() {
    let inputs = Inputs::new();
    for text in [
        "b\ta\t0.5\na\tc\t1\n",
        "b a\t0.5\na c\t1\n",
        "b,a,0.5\na,c,1\n",
        "x y value\nb a 0.5\na c 1\n",
        "protein_a\tprotein_b\trank\tscore\nb\ta\t1\t0.5\nc\tb\t2\tNA\na\tc\t3\t1\n",
        "Exported by\tme\nGene1\tGene2\tScore\nb\ta\t0.5\na\tc\t1\n",
    ] {
        let list = read::edges(&inputs.file("edges", text)).unwrap();
        assert_eq!(
            (list.names.join(""), list.edges),
            ("bac".into(), vec![(0, 1, 0.5), (1, 2, 1.0)]),
            "{text}"
        );
    }
    for (text, rows) in
        [("protein_a\tprotein_b\nA\tB\nA\tB\n", 2), ("gene1 gene2\ngene1 gene2\n", 2), ("A\tB\n", 1), ("", 0)]
    {
        assert_eq!(read::pairs(&inputs.file("pairs", text)).unwrap().edges.len(), rows, "{text}");
    }
}

#[test]
fn lists_of_proteins_and_of_complexes_keep_names_as_written() {
    let inputs = Inputs::new();
    for text in ["B\nNA\nB\n", "B, NA\n", "gene\tnote\nB\tfirst one\nNA\tsecond\n"] {
        assert_eq!(read::proteins(&inputs.file("proteins", text)).unwrap(), ["B", "NA"], "{text}");
    }
    let corum = inputs
        .file("corum", "ComplexName\tsubunits(UniProt IDs)\tsubunits(Gene name)\none\tP22222;P11111\tB;A\n");
    assert_eq!(read::complexes(&corum, None, |_| false).unwrap()[0].members, ["P22222", "P11111"]);
    assert_eq!(read::complexes(&corum, None, |name| name == "A").unwrap()[0].members, ["B", "A"]);
}
