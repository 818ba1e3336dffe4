//! The tables of known programs, by their own rules.

use super::*;

/// `|` stands for a tab.
fn cfms(text: &str) -> Inputs {
    Inputs::of("cfms", text.replace('|', "\t"))
}

#[test]
fn each_format_gives_its_quantity_in_order_without_the_rows_that_it_disowns() {
    for text in [
        "PG.ProteinGroups|PG.Qvalue|[1] s_1.raw.PG.Cscore|[1] s_1.raw.PG.Quantity|[2] s_10.raw.PG.Quantity|\
         [3] s_2.raw.PG.Quantity|[1] s_1.raw.PG.IBAQ|[2] s_10.raw.PG.IBAQ\nP11111|0|9|2|8|4|1;2|3;4\nP22222|0.2|9|1|1|1|1;2|3;4\n",
        "R.Condition|R.FileName|R.Replicate|PG.ProteinGroups|PG.Quantity|EG.Qvalue|EG.IsDecoy\n\
         a|s_1|1|P11111|2|0|False\na|s_2|2|P11111|4|0|False\na|s_3|3|P11111|8|0|False\n\
         a|s_1|1|P22222|8|0|True\na|s_1|1|P33333|8|0.3|False\n",
        "Run|Protein.Group|Protein.Ids|PG.MaxLFQ|PG.Quantity|Q.Value|PG.Q.Value\nf1|P11111|P11111|7|2|0|0\n\
         f1|P11111|P11111;P44444|7|2|0|0\nf2|P11111|P44444|7|4|0|0\nf3|P11111|P11111|7|8|0|0\nf3|P22222|P22222|7|8|0|0.2\n",
        "Master|Accession|Exp. q-value: Combined|Abundances (Scaled): F1: 126, Sample|Abundances (Scaled): F1: 127N, Sample|\
         Abundance: F1: 126, Sample|Abundance: F1: 127C, Sample|Abundance: F1: 127N, Sample\n\
         Master Protein|P11111|0|5|5|2|8|4\nNone|P22222|0|5|5|2|8|4\nMaster Protein|P33333|0.04|5|5|2|8|4\n",
        "RUN|Protein|LogIntensities|originalRUN|GROUP\n1|P11111|1|s_1|g\n2|P11111|3|s_10|g\n3|P11111|2|s_2|g\n",
        "ProteinName|PeptideSequence|Run|Intensity\nP11111|AK|1|1\nP11111|CK|1|1\nP11111|AK|2|4\nP11111|AK|3|8\n",
        "Index|NumberPSM|Gene|ReferenceIntensity|F1|F2|F3\nP11111|40|AAA|18.5|1|2|3\n",
        "MTD|mzTab-version|1.0.0\nMTD|study_variable[1]-description|fraction 3\nMTD|study_variable[2]-description|fraction 1\n\
         MTD|study_variable[3]-description|fraction 2\n\nPRH|accession|protein_abundance_study_variable[1]|\
         protein_abundance_stdev_study_variable[1]|protein_abundance_study_variable[2]|protein_abundance_study_variable[3]|\
         opt_global_cv_PRIDE:0000303_decoy_hit\nPRT|P11111|8|1|2|4|0\nPRT|P22222|8|1|2|4|1\n\nPSH|sequence|a|b|c|d|e|f\nPSM|AK|1|1|1|1|1|1\n",
        "s1|s2|s3|s4|Protein IDs\n#!{Type}E|E|E|N|T\n#!{C:Group}a|a|a||\n2|4|8|5|P11111\n",
        "s1|s2|s3|N: s4|C: Reverse|T: Protein IDs\n2|4|8|5||P11111\n2|4|8|5|+|P22222\n",
        "Protein.Group|Protein.Names|N.Sequences|D:\\s_F13_S1-B1_1_7.d|D:\\s_F11_S1-A11_1_9.d|D:\\s_F12_S1-A12_1_8.d\nP11111|A|9|8|2|4\n",
    ] {
        assert_eq!(fractions(&cfms(text).load()), ["P11111 2 4 8"], "{text}");
    }
}

#[test]
fn a_quantity_a_pattern_or_a_sheet_that_matches_nothing_is_an_error() {
    let table = || cfms("protein|F1|F2\nA|1|2\n");
    let mut inputs = table();
    inputs.sources.quantity = Some("iBAQ".into());
    assert_mentions(&inputs.error(), &["quantity", "iBAQ"]);
    // One table that has it is enough.
    inputs.with("expression", "protein\tiBAQ a\tiBAQ b\nA\t1\t2\n").load();
    let mut inputs = table();
    inputs.sources.cfms[0].quantity = Some("iBAQ".into());
    assert_mentions(&inputs.error(), &["cfms.txt", "no such quantity"]);
    let mut inputs = table();
    inputs.sources.cfms[0].samples = Some(plexmap_io::sources::Samples::Pattern("G*".into()));
    assert_mentions(&inputs.error(), &["matches \"G*\""]);
    let mut inputs = table();
    inputs.sources.cfms[0].sheet = Some("one".into());
    assert_mentions(&inputs.error(), &["no workbook"]);
}

#[test]
fn a_parquet_report_reads_as_its_text_does() {
    use parquet::data_type::{ByteArray, ByteArrayType, FloatType};
    let schema =
        "message report { required binary Run; required binary Protein.Group; optional float PG.MaxLFQ; }";
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut file =
        parquet::file::writer::SerializedFileWriter::new(Vec::new(), schema.into(), Default::default())
            .unwrap();
    for (protein, levels, values) in [("P11111", [1, 0, 1], [2.5, 8.0]), ("P22222", [0, 1, 1], [1.0, 3.0])] {
        let mut group = file.next_row_group().unwrap();
        for texts in [["f1", "f2", "f3"], [protein; 3]] {
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<ByteArrayType>().write_batch(&texts.map(ByteArray::from), None, None).unwrap();
            column.close().unwrap();
        }
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<FloatType>().write_batch(&values, Some(&levels), None).unwrap();
        column.close().unwrap();
        group.close().unwrap();
    }
    let bytes = file.into_inner().unwrap();
    for bytes in [&bytes, &gzip(&bytes)] {
        assert_eq!(fractions(&Inputs::of("cfms", bytes).load()), ["P11111 2.5 NaN 8", "P22222 NaN 1 3"]);
    }
    assert_mentions(&Inputs::of("cfms", &bytes[..bytes.len() - 9]).error(), &["Parquet file cannot be read"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_cases_have_their_proteins_columns_and_experiments() {
    let cases = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/cases/profiles");
    let read = |name: &str, key: &str| {
        let loaded = Inputs::of(key, std::fs::read(cases.join(name)).unwrap()).load();
        loaded.reports[0].clone()
    };
    for (name, columns, experiments) in [
        ("sn_counts.tsv", 12, 1),
        ("sn_ibaq.tsv", 6, 1),
        ("pd_lfq.txt", 12, 1),
        ("result.mzTab", 12, 1),
        ("msstats_protein.csv", 12, 1),
        ("perseus.txt", 12, 1),
        ("apparent_mass.tsv", 16, 2),
        ("averages.tsv", 18, 3),
        ("reps.xlsx", 144, 3),
        ("side_by_side.tsv.gz", 144, 3),
        ("silac_label.tsv", 16, 2),
    ] {
        let report = read(name, "cfms");
        assert_eq!((report.columns, report.experiments), (columns, experiments), "{name}");
    }
    for (name, samples) in [
        ("tmti_ratio_protein.tsv", 10),
        ("mq_names.txt", 8),
        ("sample_names.csv", 10),
        ("cluster_column.csv", 10),
    ] {
        assert_eq!(read(name, "expression").columns, samples, "{name}");
    }
    for (name, key, proteins) in
        [("diann_report.tsv", "cfms", 40), ("depmap.csv", "expression", 60), ("supplement.xlsx", "cfms", 24)]
    {
        assert_eq!(read(name, key).proteins, proteins, "{name}");
    }
    assert_eq!(read("long_cell_lines.tsv.gz", "cfms").experiments, 3);
}
