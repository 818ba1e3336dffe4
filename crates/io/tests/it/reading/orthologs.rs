//! References that are carried over from another organism.

use plexmap_io::summary::OrthologReport;

use super::*;

const MGI: &str = "\
AAA\t1\tAaa\tMGI:1\t\t
BBB\t2\tBbb\tMGI:2\tMP:0005367, MP:0005369\t
CCC\t3\tCcc1\tMGI:3\t\t
CCC\t3\tCcc2\tMGI:4\t\t
CCC\t3\tCcc3\tMGI:5\t\t
DDD1\t4\tDdd\tMGI:6\t\t
DDD2\t5\tDdd\tMGI:6\t\t
";
const HUMAN: &str = "AAA BBB ZZZ\nAAA CCC\nBBB DDD1 DDD2\nCCC ZZZ\nDDD1 DDD2\n";
const MOUSE: [&str; 3] = ["Aaa Bbb", "Aaa Ccc2 Ccc3", "Bbb Ddd"];
const MEASURED: &str = "Aaa Bbb Ccc2 Ccc3 Ddd";

fn study(proteins: &str, reference: &str, orthologs: &str) -> Inputs {
    let rows: String = proteins.split(' ').map(|name| format!("{name}\t1\t2\t3\n")).collect();
    let inputs = Inputs::of("cfms", format!("protein\tF1\tF2\tF3\n{rows}"));
    inputs.with("reference", reference).with("orthologs", orthologs)
}

fn pairs(header: &str, row: fn(&str, &str) -> String) -> String {
    let cells = MGI.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    cells.fold(header.to_owned(), |text, cells| text + &row(cells[0], cells[2]) + "\n")
}

#[test]
fn every_layout_gives_the_same_complexes() {
    let groups = ["Aaa AAA", "Bbb BBB", "Ccc1 Ccc2 Ccc3 CCC", "Ddd DDD1 DDD2"].iter().zip(1..);
    let members = groups.flat_map(|(group, number)| {
        group.split(' ').map(move |name| {
            let organism = if name.contains(char::is_lowercase) { "M.musculus" } else { "H.sapiens" };
            format!("{number}\t90\t{organism}\t1.000\t{name}\t100%\n")
        })
    });
    for table in [
        MGI.to_owned(),
        pairs("", |human, mouse| format!("{human}\t{mouse}")),
        pairs("mouse,human\n", |human, mouse| format!("{mouse},{human}")),
        pairs(
            "Gene stable ID\tGene name\tHuman gene name\tHuman homology type\nG0\tNone1\t\t\n",
            |human, mouse| format!("G{mouse}\t{mouse}\t{human}\tortholog_one2one"),
        ),
        members.collect(),
        "OrtoID\tScore\tOrtoA\tOrtoB\n1\t9\tAAA 1.000\tAaa 1.000\n2\t9\tBBB 1.000\tBbb 1.000\n\
         3\t9\tCCC 1.000\tCcc1 1.000 Ccc2 0.5 Ccc3 0.4\n4\t9\tDDD1 1.000 DDD2 0.3\tDdd 1.000\n"
            .into(),
    ] {
        assert_eq!(complexes(&study(MEASURED, HUMAN, &table).load()), MOUSE, "{table}");
    }
}

#[test]
fn the_report_says_what_became_of_each_protein() {
    let loaded = study(MEASURED, HUMAN, MGI).load();
    let report = &loaded.reports[1];
    assert_eq!(
        report.orthologs,
        Some(OrthologReport { carried: 5, one_to_many: 1, many_to_one: 2, lost: 1 })
    );
    assert_eq!(dropped(report, "fewer than two members"), 2);
    assert_mentions(&report.to_string(), &["CCC as Ccc2 + Ccc3", "DDD1 + DDD2 as Ddd", "no ortholog (ZZZ)"]);
    assert_mentions(&report.size(), &["1 one-to-many", "2 many-to-one"]);
}

#[test]
fn one_table_serves_both_directions() {
    let loaded = study("AAA BBB DDD2", "Aaa Bbb\nCcc1 Ddd\n", MGI).load();
    assert_eq!(complexes(&loaded), ["AAA BBB", "CCC DDD2"]);
}

#[test]
fn a_family_of_orthologs_is_left_out() {
    let table = "A\ta\nB\tb\nH\th1\nH\th2\nH\th3\nH\th4\nH\th5\n";
    let loaded = study("a b h1 h2 h3 h4 h5", "A B H\n", table).load();
    assert_eq!(complexes(&loaded), ["a b"]);
    assert_eq!(dropped(&loaded.reports[1], "family"), 1);
}

#[test]
fn labelled_pairs_are_carried_too() {
    let labels = "protein_a protein_b label\nAAA CCC 1\nAAA BBB 0\nDDD1 DDD2 1\nAAA ZZZ 1\n";
    let loaded = study(MEASURED, HUMAN, MGI).with("reference_pairs", labels).load();
    let name = |protein| loaded.evidence.proteins.name(protein);
    let pairs = loaded.reference.pairs.iter().flatten();
    let pairs: Vec<_> = pairs.map(|pair| (name(pair.a), name(pair.b), pair.positive)).collect();
    assert_eq!(pairs, [("Aaa", "Bbb", false), ("Aaa", "Ccc2", true), ("Aaa", "Ccc3", true)]);
}

#[test]
fn accessions_need_an_identifier_map() {
    let map = "P11111\tAaa\nP22222\tBbb\nP33333\tCcc2\nP44444\tCcc3\nP55555\tDdd\n";
    let inputs = || study("P11111 P22222 P33333 P44444 P55555", HUMAN, MGI);
    assert_mentions(&inputs().error(), &["orthologs.txt", "(UniProt)", "(symbol)", "missing", "--ids"]);
    assert_eq!(complexes(&inputs().with("identifiers", map).load()), MOUSE);

    let inputs = || study(MEASURED, "Q11111 Q22222\n", MGI);
    assert_mentions(&inputs().error(), &["no protein of the reference", "Q22222"]);
    let both = format!("{map}Q11111\tAAA\nQ22222\tBBB\n");
    assert_eq!(complexes(&inputs().with("identifiers", both).load()), ["Aaa Bbb"]);
}

#[test]
fn a_reference_of_the_datas_own_organism_is_refused() {
    assert_mentions(&study("AAA BBB CCC", HUMAN, MGI).error(), &["same side", "leave out --orthologs"]);
    // The map would find the human symbols too, in another letter case.
    let inputs = study("P11111 P22222", "Aaa Bbb\n", MGI).with("identifiers", "P11111\tAaa\nP22222\tBbb\n");
    assert_mentions(&inputs.error(), &["same side"]);
}

#[test]
fn faulty_tables_are_refused() {
    for (table, words) in [
        ("a\tb\tc\nAAA\tAaa\tx\n", "no table of orthologs"),
        ("Gene name\tHuman gene name\tRat gene name\nAaa\tAAA\tAaa\n", "more than two organisms"),
        ("Gene name\tHuman gene name\n", "no orthologs"),
        ("1\t9\tx\t1.000\tAAA\n1\t9\ty\t1.000\tAaa\n1\t9\tz\t1.000\taaa\n", "line 3"),
    ] {
        assert_mentions(&study(MEASURED, HUMAN, table).error(), &["orthologs.txt", words]);
    }
    assert_mentions(&Inputs::of("orthologs", MGI).error(), &["no reference"]);
}

#[test]
fn the_table_is_an_input_like_any_other() {
    let mut sources = Sources { orthologs: Some("orthologs.txt".into()), ..Sources::default() };
    let inputs = Inputs::new();
    let file = inputs.file("orthologs.txt", MGI);
    sources.rebase(inputs.folder.path());
    assert_mentions(&plexmap_io::read::guess(&file).unwrap_err().to_string(), &["--orthologs"]);
    assert_eq!(sources.files().unwrap(), [file]);
}

#[test]
#[ignore = "needs ../shared"]
fn human_complexes_reach_a_mouse_study() {
    let data = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let mut sources = Sources {
        reference: Some(data.join("reference/corum4.1_humanComplexes.txt.gz").into()),
        orthologs: Some(data.join("orthologs/HMD_HumanPhenotype.rpt.gz")),
        cfms: vec![ProfileSource { file: data.join("samples/MES_SEC_Cntl_*").into(), ..Default::default() }],
        ..Sources::default()
    };
    assert_mentions(&plexmap_io::load(&sources).err().unwrap().to_string(), &["(UniProt)", "--ids"]);
    sources.identifiers = Some(data.join("ids/uniprot_mouse_2018.csv.gz"));
    let loaded = plexmap_io::load(&sources).unwrap();
    loaded.check_overlap().unwrap();
    assert!(complexes(&loaded).iter().any(|members| members.starts_with("Psma1 Psma2 Psma3")));
    assert!(loaded.measured_complexes().len() > 2500);
}
