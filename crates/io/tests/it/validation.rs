use std::io::Write;

use plexmap_core::data::protein::{Protein, Proteins};
use plexmap_io::validation::{gaf, obo, string};
use tempfile::NamedTempFile;

fn file(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

fn find(name: &str) -> Option<Protein> {
    Proteins::from_iter(["A", "B", "C", "D"]).find(name)
}

const OBO: &str = "format-version: 1.2

[Term]
id: GO:1
name: whole

[Term]
id: GO:2
name: part
alt_id: GO:20
relationship: part_of GO:1 ! whole
relationship: regulates GO:4 ! other

[Term]
id: GO:3
name: kind\\, of part
is_a: GO:2 ! part

[Term]
id: GO:4
name: other

[Term]
id: GO:5
is_obsolete: true

[Typedef]
id: part_of
is_a: GO:1
";

#[test]
fn terms_imply_what_they_are_a_kind_or_a_part_of() {
    let ontology = obo::read(file(&OBO.replace('\n', "\r\n")).path()).unwrap().ontology;
    assert_eq!((ontology.terms.len(), ontology.terms[2].name.as_str()), (4, "kind, of part"));
    assert_eq!((ontology.lineage(&[2]), ontology.lineage(&[3])), (vec![2, 1, 0], vec![3]));
    assert!(obo::read(file("A\tB\n").path()).err().unwrap().to_string().contains("no [Term]"));
}

#[test]
fn annotations_leave_out_negations_excluded_codes_and_unknown_terms() {
    let row = |[id, symbol, qualifier, term, code, synonyms]: [&str; 6]| {
        format!("DB\t{id}\t{symbol}\t{qualifier}\t{term}\tREF\t{code}\t\tC\t\"5' name\t{synonyms}\tprotein\n")
    };
    let rows = [
        ["A", "D", "", "GO:20", "IDA", ""],
        ["P2", "B", "part_of", "GO:3", "IMP", ""],
        ["P2", "B", "NOT|enables", "GO:4", "IDA", ""],
        ["P2", "B", "", "GO:4", "IEA", ""],
        ["P2", "B", "", "GO:5", "IDA", ""],
        ["P3", "y", "", "GO:1", "IDA", "z|C"],
        ["P4", "w", "", "GO:4", "IDA", "A"],
    ];
    let obo = obo::read(file(OBO).path()).unwrap();
    let read = |text: &str| gaf::read(file(text).path(), &obo, &["IEA".into()], find);
    let expected = gaf::Annotations {
        pairs: Protein::first(4).zip([1, 2, 0, 1]).collect(),
        rows: 7,
        excluded: 2,
        unknown_terms: 1,
    };
    assert_eq!(read(&format!("!gaf-version: 2.2\n{}", rows.map(row).concat())).unwrap(), expected);
    assert!(read("!\nA\tGO:1\n").unwrap_err().to_string().contains("line 2: expected a GO term"));
}

#[test]
fn every_layout_of_string_gives_the_same_scores() {
    let own = "protein1 protein2 fusion experimental combined_score\n9606.E1 9606.E2 0 900 950\n\
               9606.E2 9606.E1 0 900 950\n9606.E3 9606.E9 0 0 400\n";
    let info = "#string_protein_id\tpreferred_name\n9606.E1\tA\t1\n9606.E2\tB\t1\n9606.E3\tC\t1\n";
    let aliases = "9606.E1\tA\tx\n9606.E1\tD\tx\n9606.E1\tA\ty\n9606.E2\tB\tx\n9606.E3\tC\tx\n";
    let uniprot =
        "9606\tA|X_HUMAN\t9606.E1\t100\n9606\tB|Y_HUMAN\t9606.E2\t100\n9606\tC|Z_HUMAN\t9606.E3\t100\n";
    let web = "#node1\tnode2\texperimentally_determined_interaction\nA\tB\t0.9\nC\tZ\t0\n";
    let yeast = "protein1 protein2 experiments\n4932.A 4932.B 900\n4932.C 4932.Z 0\n";
    for (links, names) in
        [(own, Some(info)), (own, Some(aliases)), (own, Some(uniprot)), (web, None), (yeast, None)]
    {
        let links =
            string::read(file(links).path(), names.map(file).as_ref().map(|f| f.path()), 4, find).unwrap();
        let [a, b, c, d] = [0, 1, 2, 3].map(Protein::new);
        let means = [links.mean(&[a, b, d]), links.mean(&[a, c]), links.mean(&[a, d])];
        assert_eq!(means, [Some(0.9), Some(0.0), None]);
    }
}

#[test]
fn string_without_a_sound_experimental_channel_is_refused() {
    let error = |text| string::read(file(text).path(), None, 4, find).err().unwrap().to_string();
    assert!(error("protein1 protein2 combined_score\nA B 900\n").contains("protein.links.detailed"));
    assert!(error("a\tb\texperimental\nA\tB\t-3\n").contains("line 2"));
}
