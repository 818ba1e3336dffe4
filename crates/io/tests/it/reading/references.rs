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

const SETS: [[&str; 3]; 6] = [
    ["ACTB", "ARPC2", "CAP1"],
    ["BRD4", "CDK9", "MED1"],
    ["COG1", "COG2", "COG3"],
    ["EED", "EZH2", "SUZ12"],
    ["LMNA", "LMNB1", "TMPO"],
    ["MRE11", "NBN", "RAD50"],
];

fn lines(line: impl Fn(usize, String) -> String) -> String {
    SETS.iter().enumerate().map(|(at, set)| line(at, set.join("\t")) + "\n").collect()
}

fn member_rows(row: impl Fn(usize, &str) -> String) -> String {
    lines(|at, _| SETS[at].map(|member| row(at, member)).join("\n"))
}

/// Evidence that has every member of [`SETS`].
fn measured() -> Inputs {
    Inputs::of("pairs", member_rows(|_, member| format!("{member}\tHUB")))
}

#[test]
fn ids_notes_and_annotations_are_no_members() {
    for text in [
        lines(|_, members| members),
        lines(|at, members| format!("CPX{at}\t{members}")),
        lines(|at, members| format!("{members}\t{}", ["curated", "from the literature"][at % 2])),
        lines(|at, members| format!("{at}\t{members}\t0.{at}5")),
        member_rows(|at, member| format!("set{at}\t{member}")),
        member_rows(|at, member| format!("{member}\tRing Number {at}")),
        "Gene_ID\tModule\n".to_owned() + &member_rows(|at, member| format!("{member}\tring {at}")),
        "complex_id\tcomplex_name\tprotein_id\n".to_owned()
            + &member_rows(|at, member| format!("{at}\tring\t{member}")),
        "acc\tGO_name\tsymbol\tsource\n".to_owned()
            + &member_rows(|at, member| format!("GO:{at}\tring {at}\t{member}\tme")),
    ] {
        for inputs in [Inputs::new(), measured()] {
            assert_eq!(
                complexes(&inputs.with("reference", &text).load()),
                SETS.map(|set| set.join(" ")),
                "{text}"
            );
        }
    }
}

#[test]
fn the_other_inputs_tell_a_column_that_looks_like_members() {
    let names = ["ARP23", "PTEFB", "COG", "PRC2", "LAMINA", "MRN"];
    let text = lines(|at, members| format!("{}\t{members}", names[at]));
    let loaded = measured().with("reference", text).load();
    assert_eq!(complexes(&loaded), SETS.map(|set| set.join(" ")));
    assert_eq!(loaded.reference.complexes[0].name, "ARP23");
}

#[test]
fn gmt_may_have_weights_or_lack_descriptions() {
    for text in [
        lines(|at, members| format!("set {at}\t{members}")),
        lines(|at, members| format!("set {at}\tD{at}\t{members}")),
        lines(|at, members| format!("set {at}\t\t{},1.0", members.replace('\t', ",1.0\t"))),
    ] {
        let mut inputs = measured();
        inputs.sources.reference = Some(inputs.file("sets.gmt", &text).into());
        assert_eq!(complexes(&inputs.load()), SETS.map(|set| set.join(" ")), "{text}");
    }
}

#[test]
fn complexes_may_stand_in_columns_or_in_corums_json() {
    let subunits = |names: &str| {
        let subunit = |name| format!(r#"{{"swissprot": {{"uniprot_id": null, "gene_name": "{name}"}}}}"#);
        let list = names.chars().map(subunit).collect::<Vec<_>>().join(",");
        format!(r#"{{"complex_name": "{names}", "organism": "Human", "subunits": [{list}]}}"#)
    };
    for text in
        ["Our complexes\nA,C\nB,D\n,E\n".to_owned(), format!("[\n{},\n{}]", subunits("AB"), subunits("CDE"))]
    {
        assert_eq!(complexes(&Inputs::of("reference", &text).load()), ["A B", "C D E"], "{text}");
    }
}

#[test]
fn other_kinds_of_file_are_refused() {
    for (text, word) in [
        (
            "!gaf-version: 2.2\nDB\tP11111\tAAA\tpart_of\tGO:1\tPMID:1\tIDA\t\tC\tname\t\tprotein\ttaxon:1\n",
            "GAF",
        ),
        ("protein\tF1\tF2\tF3\nA\t5\t7\t9\nB\t2\t4\t8\n", "profiles"),
        ("A\t0\t0.5\t9\nB\t2\t4\t0\n", "profiles"),
        ("protein\tfraction\tintensity\nA\t1\t5\nA\t2\t7\nB\t1\t2\nB\t2\t4\n", "profiles"),
        ("{\"nodes\": []}\n", "JSON"),
    ] {
        assert_mentions(&Inputs::of("reference", text).error(), &[word]);
    }
    let entrez = "0 71 52\n63 0 34\n15 86 0\n27 98\n49 11 72\n33 54 25\n56 17 88\n";
    assert_eq!(Inputs::of("reference", entrez).load().reference.complexes.len(), 7);
}

#[test]
fn predicted_complexes_are_not_known_ones() {
    let text = "#Complex ac\tIdentifiers (and stoichiometry) of molecules in complex\tEvidence Code\n\
                CPX-1\tA(1)|B(1)\tECO:0000353(physical)\nCPX-2\tA(0)|C(0)\tECO:0008004(machine learning)\n";
    let loaded = Inputs::of("reference", text).load();
    assert_eq!((complexes(&loaded), dropped(&loaded.reports[0], "predicted")), (vec!["A B".into()], 1));
}

#[test]
fn a_maps_own_files_read_back() {
    use plexmap_core::data::protein::{Edge, Proteins};
    use plexmap_core::map::{Complex, Pair};
    use plexmap_io::write::complexes::{Row, id, write_list, write_table};
    use plexmap_io::write::export::Export;

    let proteins: Proteins = ["A", "B", "C", "D", "E", "PIP1;2"].into_iter().collect();
    let map = [0..2, 1..6].map(|range| Complex {
        members: range.map(Protein::new).collect(),
        score: 0.5,
        tier: None,
        tier_hit_rate: None,
        support: vec![],
        inside: None,
        by_source: Vec::new(),
        apparent_kda: None,
        subunit_kda: None,
        no_ms_evidence: false,
        copied_profile: false,
    });
    let row = |at: usize| {
        let members = map[at].members.iter().map(|&member| proteins.name(member).to_owned()).collect();
        Row { id: id(at), members, ..Row::default() }
    };
    let rows = [row(0), row(1)];
    let edges =
        (1..6).flat_map(|a| (a + 1..6).map(move |b| Edge::new(Protein::new(a), Protein::new(b), 0.5)));
    let pairs: Vec<Pair> = edges
        .map(|edge| Pair {
            edge,
            probability: 0.5,
            precision: 0.5,
            label: None,
            support: Default::default(),
            copied_profile: false,
        })
        .collect();
    let genes = plexmap_io::GeneNames::default();
    let export = Export::new(&proteins, &genes, map.iter().zip(&rows).collect(), &pairs);
    for ending in ["txt", "tsv", "gmt", "xlsx"] {
        let (mut inputs, mut bytes) = (Inputs::new(), Vec::new());
        let written = match ending {
            "txt" => write_list(&mut bytes, map.iter().map(|complex| &complex.members), &proteins),
            "tsv" => write_table(&mut bytes, rows.iter(), true, false),
            "gmt" => export.gmt(&mut bytes),
            _ => export.xlsx(&mut bytes),
        };
        written.unwrap();
        inputs.sources.reference = Some(inputs.file(&format!("complexes.{ending}"), bytes).into());
        assert_eq!(complexes(&inputs.load()), ["A B", "B C D E PIP1;2"], "{ending}");
    }
}
