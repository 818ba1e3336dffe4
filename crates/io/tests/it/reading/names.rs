//! Identifiers, with a map and without.

use plexmap_io::folder::write_file;
use plexmap_io::{Identifiers, archive};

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
        "P11111;CON__P99999",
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
    assert_mentions(&cause("\tAAA\tBBB\nlight\t1\t2\nheavy\t1\t2\n", "AAA BBB\n"), &["transposed = true"]);
    let error = Inputs::of("cfms", "gene\tF1\tF2\nYAL001C\t1\t2\n").with("identifiers", HGNC).error();
    assert_mentions(&error, &["YAL001C", "organism"]);
}
