//! Screens in the formats of MiST and FragPipe, their controls, and screens of many files.

use plexmap_core::data::evidence::Quantity;

use super::*;

/// The first source's runs, control runs and baits.
fn design(loaded: &Loaded) -> [usize; 3] {
    let report = &loaded.reports[0];
    [report.runs, report.control_runs, report.baits].map(Option::unwrap)
}

pub fn given(files: &[(&str, &str)]) -> Inputs {
    let mut inputs = Inputs::new();
    let paths: Vec<PathBuf> = files.iter().map(|(name, text)| inputs.file(name, text)).collect();
    inputs.sources.apms = ApmsSource::each(&paths).unwrap();
    inputs
}

const SCREEN: [&str; 3] = ["0 AAA AAA 7", "0 AAA BBB 3", "1 AAA BBB 5"];
const DATA: &str = "id\tms_rank\tms_uniprot_ac\tms_num_unique_peptide\tms_best_disc_score\n\
                    r1\t1\tAAA\t7\t2.5\nr1\t2\tBBB\t3\t1.5\nr2\t1\tBBB\t5\t1.5\nr3\t1\tCCC\t2\t1.5\n";
const KEYS: &str = "r1\tAAA\nr2\tAAA\nr3\tGFP\n";

#[test]
fn each_format_gives_the_same_screen() {
    let merged = "BAIT\tid\tms_uniprot_ac\tms_num_unique_peptide\tms_spectral_counts\n\
                  AAA\tr1\tAAA\t1\t7\nAAA\tr1\tBBB\t1\t3\nAAA\tr2\tBBB\t1\t5\nGFP\tr3\tCCC\t1\t2\n";
    let matrix = "#\t#\t#\tExps\tr1\tr2\tr3\n#\t#\t#\tBaits\tAAA\tAAA\tGFP\n\
                  Preys\tPepAtlas\tLength\tPreyType/BaitCov\tAAA\tAAA\tGFP\n\
                  AAA\t1\t300\tN\t7\t0\t0\nBBB\t1\t200\tN\t3\t5\t0\nCCC\t1\t100\tN\t0\t0\t2\n";
    let reprint = |labels: &str| {
        format!(
            "PROTID\tPROTLEN\tAAA_1_SPC\tAAA_2_SPC\tX_1_SPC\n{labels}\nAAA\t300\t7\t0\t0\nBBB\t200\t3\t5\t0\nCCC\t9\t0\t0\t2\n"
        )
    };
    for files in [
        &[("peptides.txt", DATA), ("runs.txt", KEYS)][..],
        &[("merged.txt", merged)],
        &[("matrix.txt", matrix)],
        &[("reprint.tsv", &reprint("na\tna\tAAA_1\tAAA_2\tCONTROL"))],
        &[("reprint.tsv", &reprint("PROTID\tPROTLEN\tAAA\tAAA\tC"))],
        &[
            ("AAA_1.tsv", "prey\tcount\nAAA\t7\nBBB\t3\n"),
            ("AAA_2.tsv", "prey\tcount\nBBB\t5\n"),
            ("IgG.tsv", "prey\tcount\nCCC\t2\n"),
        ],
    ] {
        let loaded = given(files).load();
        assert_eq!(
            (observations(&loaded), design(&loaded)),
            (SCREEN.map(String::from).into(), [2, 1, 1]),
            "{files:?}"
        );
        let screen = &loaded.evidence.apms[0];
        assert_eq!((screen.quantity, screen.score_names.len()), (Quantity::Counts, 0), "{files:?}");
        assert_eq!(loaded.evidence.proteins.names(), ["AAA", "BBB"], "{files:?}");
    }
}

#[test]
fn mists_keys_are_found_beside_its_data_or_asked_for() {
    let inputs = given(&[("my_data.txt", DATA)]);
    assert_mentions(&inputs.error(), &["my_data.txt", "keys file"]);
    let keys = inputs.file("my_keys.txt", "r1\tAAA\nr2\tAAA\n");
    let loaded = inputs.load();
    assert_eq!(
        (observations(&loaded), dropped(&loaded.reports[0], "keys")),
        (SCREEN.map(String::from).into(), 1)
    );
    assert!(inputs.sources.files().unwrap().contains(&keys));
    let with_other = given(&[("a.txt", DATA), ("b.txt", KEYS), ("c.txt", "A\tB\nB\tA\n")]);
    assert_eq!(with_other.sources.apms.iter().map(|source| source.file.0.len()).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn mists_output_is_one_run_of_scores() {
    let text = "Bait\tPrey\tAbundance\tReproducibility\tSpecificity\tMIST\tIp\n\
                A\tB\t0.01\t1\t1\t0.5\tr1\nA\tC\t0\t1\t1\t0.25\tr1,r2\n";
    let loaded = Inputs::of("apms", text).load();
    assert_eq!(observations(&loaded), ["0 A B 1", "0 A C 1"]);
    assert_eq!(loaded.evidence.apms[0].scores, [0.5, 0.25]);
}

#[test]
fn a_label_may_hold_a_controls_word() {
    let labels = ["AAA_vs_IgG", "BBB dominant-negative", "GFP_vs_beads", "HeLa_control", "CCC_mock"];
    let rows: String = labels.map(|label| format!("{label}\tAAA\n{label}\tBBB\n{label}\tCCC\n")).concat();
    let mut inputs = Inputs::of("apms", format!("bait\tprey\n{rows}"));
    let loaded = inputs.load();
    assert_eq!((design(&loaded), loaded.evidence.proteins.len()), ([2, 3, 2], 3));
    assert_mentions(&loaded.reports[0].warnings.concat(), &["controls: CCC_mock. ", "--bait"]);
    inputs.sources.apms[0].baits.insert("CCC".into(), vec!["CCC_mock".into()]);
    let loaded = inputs.load();
    assert_eq!((design(&loaded), loaded.reports[0].warnings.len()), ([3, 2, 3], 0));
}

#[test]
fn columns_are_assigned_in_the_screens_that_have_them() {
    let matrix = "gene\tS1\tS2\tT1\nAAA\t7\t0\t0\nBBB\t3\t5\t1\n";
    let assigned = |baits: &str, control: &str| {
        let mut inputs = given(&[("a.tsv", matrix), ("b.tsv", "bait\tprey\nAAA\tBBB\nBBB\tAAA\n")]);
        ApmsSource::assign(&mut inputs.sources.apms, &[("AAA".into(), baits.into())], &[control.into()])?;
        inputs.try_load()
    };
    let loaded = assigned("S*", "T1").unwrap();
    assert_eq!((observations(&loaded), design(&loaded)), (SCREEN.map(String::from).into(), [2, 1, 1]));
    assert_mentions(&assigned("S*", "T2").err().unwrap().to_string(), &["\"T2\"", "names no bait"]);
    assert_mentions(&assigned("S*", "S2").err().unwrap().to_string(), &["\"S2\"", "a bait and the controls"]);
}

#[test]
fn a_key_that_matches_nothing_is_an_error() {
    let mut inputs = Inputs::of("apms", "gene\tAAA_1\tAAA_2\nBBB\t3\t5\n");
    inputs.sources.apms[0].controls = vec!["beads".into()];
    assert_mentions(&inputs.error(), &["\"beads\"", "AAA_1, AAA_2"]);
    inputs.sources.apms[0].controls.clear();
    inputs.sources.apms[0].scores = Some(vec![]);
    assert_mentions(&inputs.error(), &["`scores`", "matrix"]);
}

#[test]
fn only_files_of_one_bait_are_joined() {
    let inputs = given(&[
        ("a.tsv", "bait\tprey\tcount\nA\tB\t2\n"),
        ("b.tsv", "bait\tprey\tcount\nA\tB\t2\nB\tA\t3\n"),
        ("c.tsv", "bait\tprey\tcount\nB_1\tA\t2\nB_2\tA\t3\nIgG\tA\t3\n"),
        ("d.tsv", "bait\tprey\tscore\nA\tB\t0.5\n"),
    ]);
    assert_eq!(inputs.sources.apms.iter().map(|source| source.file.0.len()).collect::<Vec<_>>(), [2, 1, 1]);
    assert_eq!(design(&inputs.load()), [3, 1, 2]);
}

#[test]
fn a_point_that_may_group_thousands_is_an_error() {
    let list = |count: &str| format!("bait\tprey\tcount\nA\tB\t27\nA\tC\t{count}\n");
    let mut inputs = Inputs::of("apms", list("1.250"));
    assert_mentions(&inputs.error(), &["line 3", "\"1.250\"", "thousands"]);
    inputs.sources.apms[0].counts = Some(true);
    assert_eq!(observations(&inputs.load())[1], "0 A C 1.25");
    assert_eq!(observations(&Inputs::of("apms", list("1.25")).load())[1], "0 A C 1.25");
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_cases_of_screens_pairs_and_references_are_read() {
    let cases = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/cases");
    let file = |name: &str| plexmap_io::sources::Files::from(cases.join(name));
    let screen = |names: &[&str]| {
        let files: Vec<PathBuf> = names.iter().map(|name| cases.join("apms").join(name)).collect();
        plexmap_io::load(&Sources { apms: ApmsSource::each(&files).unwrap(), ..Sources::default() })
    };
    for (names, expected) in [
        (&["mist_data.txt", "mist_keys.txt"][..], [6, 0, 3]),
        (&["mist_merged.txt"], [6, 0, 3]),
        (&["mist_matrix.txt"], [4, 0, 2]),
        (&["mist_scores.txt"], [1, 0, 1]),
        (&["reprint.spc.tsv"], [4, 2, 2]),
        (&["control_like_baits.tsv"], [3, 3, 3]),
    ] {
        assert_eq!(design(&screen(names).unwrap()), expected, "{names:?}");
    }
    assert!(screen(&["thousands_points.tsv"]).is_err());
    for (name, pairs) in [("biogrid.tab3.txt", 30), ("intact.mitab.txt", 35), ("two_scores.csv", 5)] {
        let pairs_source = PairSource { file: file(&format!("apms/{name}")), ..PairSource::default() };
        let loaded = plexmap_io::load(&Sources { pairs: vec![pairs_source], ..Sources::default() }).unwrap();
        assert_eq!(loaded.evidence.pairs[0].edges.len(), pairs, "{name}");
    }
    assert_eq!(plexmap_io::read::edges(&cases.join("apms/row_numbers.csv")).unwrap().names.len(), 47);
    for (name, expected) in [
        ("hypotheses.tsv", (6, 3)),
        ("gene_module.tsv", (12, 3)),
        ("go_complexes.tsv", (12, 3)),
        ("corum_pretty.json", (60, 15)),
        ("enrichr.gmt", (60, 15)),
        ("no_description.gmt", (49, 12)),
        ("with_id.txt", (103, 24)),
        ("with_note.txt", (103, 24)),
        ("by_column.txt", (103, 24)),
    ] {
        let reference = Some(file(&format!("references/{name}")));
        let report =
            plexmap_io::load(&Sources { reference, ..Sources::default() }).unwrap().reports.remove(0);
        assert_eq!((report.proteins, report.columns), expected, "{name}");
    }
}
