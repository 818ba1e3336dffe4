//! Identifiers, with a map and without.

use plexmap_io::folder::write_file;
use plexmap_io::{Identifiers, archive, escape};
use proptest::prelude::*;

use super::*;

fn map(text: &str) -> Identifiers {
    Identifiers::read(Some(&Inputs::new().file("ids", text))).unwrap()
}

#[test]
fn hgnc_resolves_names_of_every_kind() {
    let inputs = Inputs::of("pairs", "AAA\tBBB\t1\n").with("identifiers", HGNC);
    let path = inputs.folder.path().join("stored");
    write_file(&path, &[], |out| archive::write(out, &inputs.load())).unwrap();
    let hgnc = archive::read::<Loaded>(&path).unwrap().identifiers;
    for name in [
        "AAA",
        "aaa",
        "OLDA",
        "ONLYA",
        "56169",
        "56169.0",
        "P11111-2",
        "sp|P11111|A_HUMAN",
        "ENSG00000000001.7",
        "Q99999;P11111;P22222",
        "P11111;CON__P99999",
    ] {
        assert_eq!(hgnc.resolve(name).as_deref(), Some("AAA"), "{name}");
    }
    assert_eq!(hgnc.resolve("C1ORF4").as_deref(), Some("C1orf4"));
    for name in [
        "SHARED",
        "RNA5",
        "NA",
        "mitochondrial",
        "REV__P11111",
        "CON__P99999;P11111",
        "P11111;CON__P11111-1",
        "P11111;P22222;CON__P11111v2",
        "contam_sp|P11111|A",
        "2-Sep",
        "Mar-01",
        "2,004",
        "",
    ] {
        assert_eq!(hgnc.resolve(name), None, "{name}");
    }
    assert_eq!(hgnc.aliases("CCC"), ["43710", "ENSG00000000003", "HGNC:3", "P33333", "Q33333", "SEPT2"]);
}

#[test]
fn other_organisms_use_a_uniprot_export_or_two_columns() {
    let uniprot = map("Entry\tEntry Name\tGene Names\nP11111\tABC1_YEAST\tABC1 YAL001C\nP22222\tX_YEAST\t\n");
    assert_eq!(
        ["P11111", "YAL001C", "X_YEAST"].map(|name| uniprot.resolve(name).unwrap()),
        ["ABC1", "ABC1", "P22222"]
    );
    for text in [
        "P11111\tabc-1\n",
        "abc-1,P11111\n",
        "From\tTo\nP11111\tabc-1\n",
        "symbol\taccession\nabc-1\tP11111\n",
    ] {
        assert_eq!(map(text).resolve("P11111").as_deref(), Some("abc-1"), "{text}");
    }
}

#[test]
fn without_a_map_names_stay_as_written() {
    let text = "id\tF1\tF2\nNA\tNA\t1\nAC3.10\t1\t2\nAC3.1\t1\t3\n56169.0\t1\t4\nP12345-2\t1\t5\nsep-1\t1\t6\nPIP1;2\t1\t7\n";
    let loaded = Inputs::of("cfms", text).with("reference", "56169 P12345 NA\n").load();
    assert_eq!(
        fractions(&loaded),
        ["56169 1 4", "AC3.1 1 3", "AC3.10 1 2", "NA NaN 1", "P12345 1 5", "PIP1;2 1 7", "sep-1 1 6"]
    );
    assert_eq!(complexes(&loaded), ["56169 NA P12345"]);
}

#[test]
fn dates_are_reported_and_never_merged() {
    let text = "gene\tF1\tF2\nAAA\t1\t2\nBBB\t1\t2\nC1orf4\t1\t2\n2-Sep\t9\t9\nMar-01\t9\t9\n43710\t9\t9\n02/09/2019\t9\t9\n";
    let loaded = Inputs::of("cfms", text).with("identifiers", HGNC).load();
    assert_eq!(fractions(&loaded), ["AAA 1 2", "BBB 1 2", "C1orf4 1 2"]);
    assert_mentions(&loaded.reports[0].warnings[0], &["2-Sep", "Mar-01", "43710", "02/09/2019"]);
}

#[test]
fn overlap_chooses_the_columns_and_the_member_of_a_group() {
    let corum = "ComplexName\tsubunits(UniProt IDs)\tsubunits(Gene name)\none\tP11111;P22222\tA;B\n";
    let groups = "Protein IDs\tGene names\tF1\tF2\nQ99999;P11111\tA\t1\t2\nP22222\tB\t3\t4\n";
    let inputs = Inputs::of("reference", corum).with("cfms", groups);
    assert_eq!(fractions(&inputs.load()), ["P11111 1 2", "P22222 3 4"]);
    let loaded = inputs.with("pairs", "A\tB\t1\n").load();
    assert_eq!(
        (fractions(&loaded), complexes(&loaded)),
        (vec!["A 1 2".into(), "B 3 4".into()], vec!["A B".into()])
    );
    assert!(loaded.check_overlap().is_ok());
}

#[test]
fn sources_that_share_nothing_stop_with_the_likely_cause() {
    let cause = |cfms: &str, reference: &str| {
        Inputs::of("cfms", cfms).with("reference", reference).load().check_overlap().unwrap_err().to_string()
    };
    let symbols = "gene\tF1\tF2\nAAA\t1\t2\nBBB\t1\t2\n";
    assert_mentions(&cause(symbols, "P11111 P22222\n"), &["UniProt and symbol", "--ids", "P11111", "AAA"]);
    assert_mentions(&cause(symbols, "Aaa Bbb\n"), &["letter case"]);
    let turned = Inputs::of("cfms", "\tAAA\tBBB\nlight\t1\t2\nheavy\t1\t2\n").error();
    assert_mentions(&turned, &["transposed = true"]);
    let error = Inputs::of("cfms", "gene\tF1\tF2\nYAL001C\t1\t2\n").with("identifiers", HGNC).error();
    assert_mentions(&error, &["YAL001C", "organism"]);
}

#[test]
fn gene_models_stand_for_their_locus_and_other_numbered_names_stay() {
    let resolve = |name| Identifiers::default().resolve(name).unwrap();
    for (model, locus) in [
        ("AT1G01010.2", "AT1G01010"),
        ("ATCG00490.1", "ATCG00490"),
        ("LOC_Os01g01010.1", "LOC_Os01g01010"),
        ("Solyc01g005000.2.1", "Solyc01g005000"),
        ("Glyma.01G000100.1.p", "Glyma.01G000100"),
        ("Cre01.g000050.t1.2", "Cre01.g000050"),
        ("Zm00001d027230_P001", "Zm00001d027230"),
        ("NP_000537.3", "NP_000537"),
    ] {
        assert_eq!(resolve(model), locus);
    }
    for name in ["AC012345.1", "Y57G11C.10", "Nav1.5", "CG12345.1", "Glyma.01G000100"] {
        assert_eq!(resolve(name), name);
    }
}

#[test]
fn a_comma_inside_a_name_makes_no_group() {
    let resolve = |name| Identifiers::default().resolve(name).unwrap();
    for name in ["ARG5,6", "1,4-beta-xylanase", "Actin, cytoplasmic 1", "Tubulin, gamma"] {
        assert_eq!(resolve(name), name);
    }
    for (group, first) in
        [("AAA,BBB", "AAA"), ("P11111, P22222", "P11111"), ("7157,22", "7157"), ("PIP1;2;PIP1;3", "PIP1;2")]
    {
        assert_eq!(resolve(group), first);
    }
}

#[test]
fn escaped_names_are_the_names_that_they_stand_for() {
    let loaded = Inputs::of("cfms", "protein\tF1\tF2\nab,1\t1\t2\nab 2\t1\t3\n=c\t1\t4\n5%41\t1\t5\n")
        .with("reference", "ab%2C1 ab%202 %3Dc 5%41\n")
        .load();
    assert_eq!(loaded.evidence.proteins.names(), ["5%41", "=c", "ab 2", "ab,1"]);
    assert_eq!(complexes(&loaded), ["5%41 =c ab 2 ab,1"]);
    assert_eq!(
        ["a b", "a%20b", "A;B", "sp|P11111|A B", "-x", "HLA-A"].map(escape::listed),
        ["a%20b", "a%20b", "A;B", "sp|P11111|A%20B", "%2Dx", "HLA-A"]
    );
}

proptest! {
    #[test]
    fn any_name_is_escaped_to_one_word_and_read_back(name in "([-=+@#%,;\" \u{a0}\u{2003}éa]|%2|%25|%20|%C2|%A0|%3D|0|C){1,8}") {
        let escaped = escape::name(&name);
        prop_assert!(!escaped.contains(char::is_whitespace) && !escaped.starts_with(['=', '+', '-', '@']));
        prop_assert_eq!(escape::read(&escaped), &*name);
    }
}

#[test]
fn a_withdrawn_symbol_stands_for_its_successor() {
    let hgnc = map("HGNC ID\tApproved symbol\tApproved name\tStatus\tAlias symbols\n\
        HGNC:1\tAAA\tfirst\tApproved\tA1, merlin, big one\nHGNC:2\tBBB\tsecond\tApproved\t\n\
        HGNC:3\tOLD\tsymbol withdrawn, see AAA\tSymbol Withdrawn\t\n\
        HGNC:4\tSPLIT\tsymbol withdrawn, see AAA and BBB\tSymbol Withdrawn\t\n\
        HGNC:5\tGONE\tentry withdrawn\tEntry Withdrawn\t\n\
        HGNC:6\tOLDER~withdrawn\tsymbol withdrawn, see BBB\tSymbol Withdrawn\t\n");
    let found =
        ["OLD", "merlin", "SPLIT", "GONE", "OLDER"].map(|name| hgnc.resolve(name).unwrap_or_default());
    assert_eq!(found, ["AAA", "AAA", "", "", "BBB"]);
}

#[test]
fn hgnc_keeps_every_gene_of_a_protein() {
    let hgnc = map("hgnc_id\tsymbol\tlocus_group\tlocus_type\tuniprot_ids\n\
        HGNC:1\tIG1\tother\timmunoglobulin gene\t\nHGNC:2\tERV1\tother\tendogenous retrovirus\tP11111\n\
        HGNC:3\tFRA1\tother\tfragile site\t\nHGNC:4\tPS1\tpseudogene\tpseudogene\tP22222\n\
        HGNC:5\tA\tprotein-coding gene\tgene with protein product\tP33333\nHGNC:6\tA-B\tother\treadthrough\tP33333\n");
    assert_eq!(
        ["IG1", "ERV1", "FRA1", "PS1"].map(|name| hgnc.resolve(name).is_some()),
        [true, true, false, false]
    );
    assert_eq!(hgnc.resolve("P33333").as_deref(), Some("A"));
}

#[test]
fn genes_of_one_accession_are_one_protein() {
    let hgnc = "hgnc_id\tsymbol\tentrez_id\tuniprot_ids\nHGNC:1\tH10\t1\tP11111\nHGNC:2\tH9\t2\tP11111\nHGNC:3\tB\t3\tP22222\n";
    for ids in [hgnc, "From\tTo\nP11111\tH9\nP11111\tH10\nP22222\tB\n"] {
        let loaded = Inputs::of("pairs", "P11111\tP22222\t1\n")
            .with("reference", "H9 B\n")
            .with("identifiers", ids)
            .load();
        assert_eq!(loaded.evidence.proteins.names(), ["B", "H10"]);
        assert_mentions(&loaded.reports[1].notes.join("\n"), &["one accession", "H9 as H10"]);
        assert!(loaded.identifiers.aliases("H10").contains(&"H9"));
    }
    assert_eq!(map(hgnc).resolve("2").as_deref(), Some("H10"));
}

#[test]
fn gene_names_are_kept_beside_identifiers_and_stored() {
    let first = "Protein IDs\tGene names\tF1\tF2\nP11111\tA\t1\t2\nP22222;Q22222\tC;B\t1\t2\n\
        P33333;Q33333\tD;E\t1\t2\nP44444\t\t1\t2\nP55555\t2-Sep\t1\t2\nP66666\tA\t1\t2\n";
    let inputs = Inputs::of("cfms", first)
        .with("expression", "Accession\tGene Symbol\ts1\ts2\nP33333\tE\t1\t2\nP11111\tA\t1\t2\n")
        .with("reference", "P11111 P22222 P33333 P44444\n");
    let path = inputs.folder.path().join("stored");
    write_file(&path, &[], |out| archive::write(out, &inputs.load())).unwrap();
    let Loaded { evidence, genes, .. } = archive::read::<Loaded>(&path).unwrap();
    let labels: Vec<String> = evidence.proteins.all().map(|protein| genes.label(protein)).collect();
    assert_eq!(labels, ["A", "B;C", "E", "", "", "A"]);
    assert_eq!(["A", "c", "D"].map(|gene| genes.proteins(gene).len()), [2, 1, 0]);
    assert!(Inputs::of("cfms", first).with("reference", "A B E\n").load().genes.is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_cases_of_names_read_as_they_should() {
    let shared = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let load = |files: &[(&str, &str)]| {
        let read = |name: &str| std::fs::read(shared.join("cases/names").join(name)).unwrap();
        files.iter().fold(Inputs::new(), |inputs, (key, name)| inputs.with(key, read(name))).load()
    };
    let hgnc = ("identifiers", "../../data/ids/hgnc_complete_set.txt.gz");
    let in_common = |loaded: Loaded| loaded.reports[0].overlaps[0].proteins;
    assert_eq!(
        in_common(load(&[("cfms", "gene_models.tsv"), ("reference", "gene_models_reference.txt")])),
        24
    );
    assert_eq!(in_common(load(&[("cfms", "histone.tsv"), ("reference", "histone_reference.txt"), hgnc])), 4);
    assert_eq!(
        load(&[("cfms", "commas_and_spaces.tsv")]).evidence.proteins.names(),
        ["zq 3", "zq,1", "zq,2"]
    );
    assert_eq!(load(&[("cfms", "contaminant_group.tsv")]).reports[0].proteins, 3);
    let old = load(&[("pairs", "pairs_old.tsv"), ("identifiers", "hgnc_custom.txt")]);
    assert_eq!(old.evidence.proteins.names(), ["GEN0", "GEN1", "GEN2", "GEN3"]);
    assert_eq!(load(&[("pairs", "ig.tsv"), hgnc]).evidence.pairs[0].edges.len(), 3);
}
