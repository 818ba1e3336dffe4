//! The layouts of profiles.

use plexmap_io::sources::{Column, Samples};

use super::*;

const MAXQUANT: &str = "\
Protein IDs\tMajority protein IDs\tGene names\tFraction 1\tFraction 2\tScore\tIntensity\tIntensity F10\tIntensity F2\t\
iBAQ\tiBAQ peptides\tiBAQ F10\tiBAQ F2\tMS/MS count F10\tMS/MS count F2\tReverse\tPotential contaminant\tid
P11111;Q99999\tP11111\tAAA\t1\t1\t90\t30\t10\t20\t3\t7\t1\t2\t5\t6\t\t\t0
REV__P22222\tREV__P22222\t\t1\t1\t2\t3\t1\t2\t3\t7\t1\t2\t1\t1\t+\t\t1
P33333\tP33333\tCCC\t1\t1\t80\t3\t1\t2\t3\t7\t1\t2\t1\t1\t\t+\t2
";

#[test]
fn maxquant_gives_one_block_in_fraction_order() {
    let mut inputs = Inputs::of("cfms", MAXQUANT);
    for (quantity, row, counts) in [
        (None, "P11111 20 10", false),
        (Some("ibaq"), "P11111 2 1", false),
        (Some("counts"), "P11111 6 5", true),
    ] {
        inputs.sources.quantity = quantity.map(String::from);
        let loaded = inputs.load();
        let (table, report) = (&loaded.evidence.cfms[0].experiments[0], &loaded.reports[0]);
        assert_eq!((fractions(&loaded), table.counts), (vec![row.to_owned()], counts));
        assert_eq!(table.columns, ["F2", "F10"]);
        assert_eq!((dropped(report, "decoy"), dropped(report, "contaminant")), (1, 1));
    }
    inputs.sources.quantity = Some("LFQ".into());
    assert_mentions(&inputs.error(), &["no such quantity", "\"iBAQ\""]);
}

#[test]
fn other_tools_layouts_give_just_their_fractions() {
    for text in [
        "#ProtID\tTotalCount\tA01\tA02\tA03\nP11111\t6.00\t1.00\t2.00\t3.00\n",
        "\tx_01a\tx_02a\tx_03a\nP11111\t1.0\t2.0\t3.0\n",
        "GN\tID\t1\t2\t3\nAAA\tP11111\t1\t2\t3\n",
        "Protein.Group\tProtein.Ids\tProtein.Names\tGenes\tN.Sequences\tD:\\x\\r_10.d\tD:\\x\\r_1.d\tD:\\x\\r_2.d\nP11111\tP11111\tA_HUMAN\tAAA\t9\t3\t1\t2\n",
        "Protein\tProtein ID\tProtein Probability\tCombined Spectral Count\ta_1 Spectral Count\ta_2 Spectral Count\ta_1 Intensity\ta_2 Intensity\t\
         a_3 Intensity\ta_1 MaxLFQ Intensity\ta_2 MaxLFQ Intensity\nsp|P11111|A_HUMAN\tP11111\t1\t9\t4\t5\t1\t2\t3\t7\t8\n",
        "Accession,Description,MW [kDa],calc. pI,F1,F2,F3,Sum\nP11111,\"a, b\",50.1,6.5,1,2,3,6\n",
        "protein,fraction,intensity\nP11111,10,3\nP11111,2,2\nP11111,1,1\n",
        "Run\tProtein.Group\tPG.MaxLFQ\tRT\nf1\tP11111\t1\t5\nf1\tP11111\t1\t6\nf2\tP11111\t2\t5\nf3\tP11111\t3\t5\n",
        "fraction\tP11111\nF10\t3\nF1\t1\nF2\t2\n",
        "protein\t0422_F3\t0409_F2\t0430_F1\nP11111\t3\t2\t1\n",
        "protein\t0409_P2A01\t0410_P1B01\t0411_P1A12\nP11111\t3\t2\t1\n",
    ] {
        assert_eq!(fractions(&Inputs::of("cfms", text).load()), ["P11111 1 2 3"], "{text}");
    }
}

#[test]
fn stacked_replicates_become_experiments() {
    for text in [
        "Protein,Replicate,1,2\nA,2,3,4\nA,1,1,2\n",
        "protein,replicate,fraction,value\nA,1,1,1\nA,1,2,2\nA,2,1,3\nA,2,2,4\n",
    ] {
        let loaded = Inputs::of("cfms", text).load();
        let tables: Vec<_> =
            loaded.evidence.cfms[0].experiments.iter().map(|table| rows(&loaded, table)).collect();
        assert_eq!(tables, [["A 1 2"], ["A 3 4"]], "{text}");
    }
}

#[test]
fn a_proteins_fullest_row_is_kept_and_odd_values_are_missing() {
    let loaded = Inputs::of(
        "cfms",
        "id\tF1\tF2\nA\t9\t0\nA\t1\t2\nA\t1\t2\nB\tInf\t1\nC\tNA\t\nD\t0\t0\nE\t1e60\t2\n",
    )
    .load();
    assert_eq!(fractions(&loaded), ["A 1 2", "B NaN 1", "E NaN 2"]);
    let report = &loaded.reports[0];
    assert_eq!(
        (report.rows, report.matched, report.merged, dropped(report, "missing or zero")),
        (7, 5, 2, 2)
    );
}

#[test]
fn counts_may_hold_a_few_split_spectra_but_intensities_are_no_counts() {
    let counts = |header: &str, values: &str| {
        let rows: String = (0..20).map(|row| format!("P{row}\t{values}\n")).collect();
        Inputs::of("cfms", format!("id\t{header}\nQ\t1.5\t0\n{rows}")).load().evidence.cfms[0].experiments[0]
            .counts
    };
    assert!(counts("F1\tF2", "3\t12"));
    assert!(!counts("F1\tF2", "3000\t120000"));
    assert!(!counts("Intensity F1\tIntensity F2", "3\t12"));
}

#[test]
fn settings_win_over_what_the_header_suggests() {
    let mut inputs = Inputs::of("expression", "gene\tother\tBR:a\tBR:b\tc\nA\tZ\t0\t2\t9\nB\tY\tx\t3\t9\n");
    let source = &mut inputs.sources.expression[0];
    (source.id, source.samples) = (Some(Column::Position(2)), Some(Samples::Pattern("*:*".into())));
    source.missing = vec!["0".into(), "x".into()];
    let loaded = inputs.load();
    assert_eq!(rows(&loaded, &loaded.evidence.expression[0].experiments[0]), ["Y NaN 3", "Z NaN 2"]);
    inputs.sources.expression[0].id = Some(Column::Name("symbol".into()));
    assert_mentions(&inputs.error(), &["no column \"symbol\"", "\"gene\", \"other\""]);
}
