//! Tables of no known format, by their shape; and what the report says of them.

use plexmap_io::sources::{Files, Samples, Scale};

use super::*;

/// The amount of a protein in a fraction: a peak that moves with the protein.
fn peak(protein: usize, fraction: usize) -> f64 {
    let distance = fraction as f64 - (protein % 12 + 1) as f64;
    (1000.0 + 37.3 * protein as f64) * ((-distance * distance / 6.0).exp() + 0.001) * 500.0
}

/// 36 proteins, with a value for each protein and column.
fn table(headers: &[String], value: impl Fn(usize, usize) -> f64) -> String {
    let row = |protein| {
        (0..headers.len()).fold(format!("G{protein}"), |row, at| format!("{row}\t{:.3}", value(protein, at)))
    };
    (0..36).fold(format!("protein\t{}\n", headers.join("\t")), |text, protein| text + &row(protein) + "\n")
}

/// Twelve headers of each form, with `#` for the number.
fn numbered(forms: &[&str]) -> Vec<String> {
    forms.iter().flat_map(|form| (1..=12).map(|number| form.replace('#', &number.to_string()))).collect()
}

fn replicates(forms: &[&str]) -> Inputs {
    Inputs::of(
        "cfms",
        table(&numbered(forms), |protein, at| peak(protein, at % 12 + 1) * (1.0 + (at / 12) as f64 / 7.0)),
    )
}

fn names(loaded: &Loaded) -> Vec<&str> {
    loaded.evidence.cfms[0].experiments.iter().map(|experiment| &*experiment.name).collect()
}

#[test]
fn replicates_side_by_side_become_experiments() {
    for (forms, expected) in [
        (["rep1_F#", "rep2_F#"], ["cfms_rep1", "cfms_rep2"]),
        (["F#A", "F#B"], ["cfms_A", "cfms_B"]),
        (["A#", "B#"], ["cfms_1", "cfms_2"]),
        (["F#", "F#"], ["cfms_1", "cfms_2"]),
        (["Intensity WT_#", "Intensity KO_#"], ["cfms_KO", "cfms_WT"]),
    ] {
        let loaded = replicates(&forms).load();
        assert_eq!(names(&loaded), expected);
        assert!(loaded.reports[0].column_names.contains(&numbered(&forms[..1])));
    }
}

#[test]
fn rows_of_a_plate_and_reruns_stay_one_experiment() {
    let wells: Vec<String> = (0..12).map(|at| format!("{}{}", ["A", "B"][at / 6], at % 6 + 1)).collect();
    let mut reruns = numbered(&["F#"]);
    reruns[4] += "_redo";
    for headers in [wells, reruns] {
        let loaded = Inputs::of("cfms", table(&headers, |protein, at| peak(protein, at + 1))).load();
        assert_eq!(loaded.reports[0].column_names, [headers]);
        assert_eq!(loaded.reports[0].warnings, [""; 0]);
    }
}

#[test]
fn other_families_stop_with_the_pattern_that_picks_one() {
    let mut inputs = replicates(&["raw_F#", "norm_F#"]);
    assert_mentions(&inputs.error(), &["'norm_F*[0-9]' (12 columns)", "--fractions 'raw_F*[0-9]'"]);
    for (pattern, experiments) in [("raw_F*[0-9]", 1), ("*_F*", 2)] {
        inputs.sources.cfms[0].samples = Some(Samples::Pattern(pattern.into()));
        assert_eq!(inputs.load().reports[0].experiments, experiments);
    }
}

#[test]
fn means_of_replicates_and_derived_columns_are_left_out() {
    let mut headers = numbered(&["F#A", "F#B", "mean_F#"]);
    headers.extend(["A1_mass", "A2_mass", "score"].map(String::from));
    let text = table(&headers, |protein, at| peak(protein, at % 12 + 1) * [1.0, 2.0, 1.5, 9.0][at / 12]);
    let report = &Inputs::of("cfms", text).load().reports[0];
    assert_eq!(report.column_names, [numbered(&["F#A"]), numbered(&["F#B"])]);
    assert_mentions(
        &report.to_string(),
        &["means or sums of the replicates: mean_F1", "A1_mass, A2_mass, score"],
    );
}

#[test]
fn samples_are_told_by_their_values_and_never_by_a_word() {
    let value = |protein: usize, at: usize| 1.37 + (protein * (at + 3) % 17) as f64 / 3.1;
    let headers = ["length", "tumor mass", "N", "start", "total lysate", "lung", "sum"].map(String::from);
    let text = table(&headers, |protein, at| match at {
        0 => 100.0 + protein as f64,
        6 => (1..6).map(|at| value(protein, at)).sum(),
        _ => value(protein, at),
    });
    assert_eq!(Inputs::of("expression", text).load().reports[0].column_names, [&headers[1..6]]);
    let headers = [vec!["cluster".into()], numbered(&["tissue#"])].concat();
    assert_eq!(
        Inputs::of("expression", table(&headers, value)).load().reports[0].column_names,
        [&headers[1..]]
    );
    let across = ",AAA (1),BBB (2),CCC (3),DDD (4),EEE (5)\nline1,1,2,3,4,5\nline2,2,3,4,5,6\n";
    assert_eq!(Inputs::of("expression", across).load().evidence.proteins.names()[0], "AAA");
}

#[test]
fn a_column_under_which_the_proteins_repeat_stacks_experiments() {
    let (mut wide, mut long) =
        ("protein\tline\trep\tF1\tF2\n".to_owned(), "protein\tfraction\tvalue\tline\trep\n".to_owned());
    for (line, protein) in
        ["wt", "ko"].into_iter().flat_map(|line| (0..9).map(move |protein| (line, protein)))
    {
        wide += &format!("G{protein}\t{line}\t1\t1\t2\n");
        long += &format!("G{protein}\t1\t1\t{line}\t1\nG{protein}\t2\t2\t{line}\t1\n");
    }
    for text in [wide, long] {
        let loaded = Inputs::of("cfms", text).load();
        let design: Vec<_> = (loaded.evidence.cfms[0].experiments.iter())
            .map(|one| (one.condition.as_deref(), one.batch.as_deref(), one.proteins.len()))
            .collect();
        assert_eq!(design, [(Some("ko"), Some("1"), 9), (Some("wt"), Some("1"), 9)]);
        assert_mentions(&loaded.reports[0].to_string(), &["condition ko, batch 1"]);
    }
}

#[test]
fn sheets_are_replicates_or_need_a_choice() {
    let workbook = |sheets: &[(&str, &str)]| {
        let mut book = rust_xlsxwriter::Workbook::new();
        for (name, text) in sheets {
            let rows = text.lines().map(|line| line.split(','));
            book.add_worksheet().set_name(*name).unwrap().write_row_matrix(0, 0, rows).unwrap();
        }
        Inputs::of("cfms", book.save_to_buffer().unwrap())
    };
    let (proteins, peptides) = ("protein,F1,F2\nA,1,2\nB,2,1", "Sequence,protein,F1,F2\nAK,A,7,7\nCK,A,8,8");
    let loaded = workbook(&[("legend", "words"), ("rep1", proteins), ("rep2", proteins)]).load();
    assert_eq!(names(&loaded), ["cfms_rep1", "cfms_rep2"]);
    assert_eq!(
        fractions(&workbook(&[("Table 1", peptides), ("Table 2", proteins)]).load()),
        ["A 1 2", "B 2 1"]
    );
    let mut inputs = workbook(&[("raw", proteins), ("scaled", proteins)]);
    assert_mentions(&inputs.error(), &["several sheets", "--sheet 'raw'"]);
    inputs.sources.cfms[0].sheet = Some("*".into());
    assert_eq!(names(&inputs.load()), ["cfms_raw", "cfms_scaled"]);
}

#[test]
fn logarithms_become_amounts_and_their_zeros_are_gaps() {
    let text =
        table(&numbered(&["F#"]), |protein, at| if at == 1 { 0.0 } else { peak(protein, at + 1).log2() });
    let first = |study: &plexmap_core::data::evidence::Study| {
        <[f32; 2]>::try_from(&study.experiments[0].values[..2]).unwrap()
    };
    let mut inputs = Inputs::of("cfms", &text).with("expression", &text);
    let loaded = inputs.load();
    let ([amount, gap], [log, other_gap]) =
        (first(&loaded.evidence.cfms[0]), first(&loaded.evidence.expression[0]));
    assert!((amount / 500_500.0 - 1.0).abs() < 1e-3 && log == 18.933 && gap.is_nan() && other_gap.is_nan());
    assert_eq!(loaded.reports[0].experiment_reports[0].scale, "log");
    inputs.sources.cfms[0].scale = Some(Scale::Linear);
    assert_eq!(first(&inputs.load().evidence.cfms[0]), [18.933, 0.0]);
}

#[test]
fn a_wrong_order_and_a_short_row_are_warned_of() {
    let order = [1, 10, 11, 12, 2, 3, 4, 5, 6, 7, 8, 9];
    let text = table(&numbered(&["F#"]), |protein, at| peak(protein, order[at])) + "G99\t5\n";
    let warnings = Inputs::of("cfms", text).load().reports[0].warnings.join("\n");
    assert_mentions(&warnings, &["do not resemble each other at F1 | F2", "line 38: the row ends early"]);
}

#[test]
fn files_are_named_by_their_folders_and_must_share_proteins() {
    let mut inputs = Inputs::of("cfms", "");
    let mut files = Vec::new();
    for (folder, rows) in [("rep1", "A\t1\t2\nB\t1\t2"), ("rep2", "A\t1\t2"), ("rep3", "Q00001\t1\t2")] {
        std::fs::create_dir_all(inputs.folder.path().join(folder).join("txt")).unwrap();
        files.push(inputs.file(&format!("{folder}/txt/groups.txt"), format!("protein\tF1\tF2\n{rows}\n")));
    }
    inputs.sources.cfms[0].file = Files(files[..2].to_vec());
    let loaded = inputs.load();
    loaded.check_overlap().unwrap();
    assert_eq!(names(&loaded), ["rep1", "rep2"]);
    assert_mentions(&loaded.reports[0].to_string(), &["1 of 2 proteins"]);
    inputs.sources.cfms[0].file = Files(files);
    assert_mentions(&inputs.load().check_overlap().unwrap_err().to_string(), &["rep3", "Q00001", "--ids"]);
}

#[test]
fn a_header_of_several_rows_is_refused() {
    let text = "condition,a,a,b,b\nfraction,1,2,1,2\naccession,,,,\nA,1,2,3,4\n";
    assert_mentions(&Inputs::of("cfms", text).error(), &["header takes 3 rows"]);
}
