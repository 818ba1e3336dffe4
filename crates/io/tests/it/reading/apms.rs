//! The layouts of AP-MS and BioID results.

use plexmap_core::data::evidence::Quantity;

use super::*;

#[test]
fn lists_are_read_by_their_headers() {
    let (presence, counts) = (Quantity::Presence, Quantity::Counts);
    for (text, expected, quantity, scores) in [
        (
            "GeneA\tGeneB\tSymbolA\tSymbolB\tpW\tpInt\n56169\t2\tAAA\tBBB\t0.1\t0.9\n",
            &["0 AAA BBB 1"][..],
            presence,
            1,
        ),
        ("Gene A\tGene B\tp(Wrong)\tp(Interaction)\n56169\t2\t0.1\t0.9\n", &["0 AAA BBB 1"], presence, 1),
        (
            "Bait GeneID\tBait Symbol\tPrey GeneID\tPrey Symbol\n56169\tAAA\t2\tBBB\n",
            &["0 AAA BBB 1"],
            presence,
            0,
        ),
        (
            "CompPASS_ID\tbait_symbol\tsymbol\tgene_id\tave_apsm\tnwdscore\n7\tAAA\tBBB\t2\t2.5\t1.1\n",
            &["0 AAA BBB 2.5"],
            counts,
            1,
        ),
        ("prey.IDs\tbait.IDs\tenrichment\nQ99999;P22222-2\tP11111\t2.5\n", &["0 AAA BBB 1"], presence, 1),
        ("target_gene_name,interactor_gene_name,pval\nAAA,BBB,5.5\n", &["0 AAA BBB 1"], presence, 1),
        (
            "Bait\tPrey\tPreyGene\tSpec\tSaintScore\nBirA_AAA_HeLa\t4\tBBB\t0|3\t0.9\n",
            &["0 AAA BBB 3"],
            counts,
            1,
        ),
        (
            "Experiment.ID\tReplicate\tBait\tPrey\tSpectral.Count\n1\tB\tAAA\tBBB\t2\n1\tA\tAAA\tBBB\t0\n",
            &["0 AAA BBB 2"],
            counts,
            0,
        ),
        ("bait,prey,intensity\nGFP-AAA,BBB,12\n", &["0 AAA BBB 12"], Quantity::Intensities, 0),
        ("AAA BBB 0.5\n", &["0 AAA BBB 1"], presence, 1),
        ("Bait,BBB,CCC\nAAA,3,0\nBBB,0,4\n", &["0 AAA BBB 3", "1 BBB CCC 4"], counts, 0),
        (
            "gene,AAA_1,AAA_2,IgG_1\nBBB,3.5,4.5,1\n",
            &["0 AAA BBB 3.5", "1 AAA BBB 4.5"],
            Quantity::Intensities,
            0,
        ),
    ] {
        let loaded = Inputs::of("apms", text).with("identifiers", HGNC).load();
        let screen = &loaded.evidence.apms[0];
        assert_eq!(observations(&loaded), expected, "{text}");
        assert_eq!((screen.quantity, screen.score_names.len()), (quantity, scores), "{text}");
    }
}

#[test]
fn controls_are_no_baits_but_genes_named_like_them_are() {
    let controls = ["GFP", "GFP_2", "BirA-only", "HeLa_control", "Ctrl1", "IgG", "empty vector"];
    let genes = ["CNTRL", "NES", "REP15", "TAP1", "WT1", "tag-53"];
    let rows: String = controls.iter().chain(&genes).map(|bait| format!("{bait}\tX\n")).collect();
    let loaded = Inputs::of("apms", format!("bait\tprey\n{rows}")).load();
    let baits: Vec<&str> =
        loaded.evidence.apms[0].baits.iter().map(|&bait| loaded.evidence.proteins.name(bait)).collect();
    assert_eq!((&baits[..], dropped(&loaded.reports[0], "control")), (&genes[..], controls.len() as u64));
}

#[test]
fn saints_bait_file_names_the_controls() {
    let mut inputs = Inputs::new();
    let inter = inputs.file("inter.dat", "a1\tA\tB\t5\nc1\tC\tB\t2\n");
    let others = [inputs.file("bait.dat", "a1\tA\tT\nc1\tC\tC\n"), inputs.file("prey.dat", "B\t300\tB\n")];
    for files in [vec![inter.clone()], [&others[..], &[inter]].concat()] {
        inputs.sources.apms = ApmsSource::each(&files).unwrap();
        assert_eq!(observations(&inputs.load()), ["0 A B 5"]);
        assert!(inputs.sources.files().unwrap().contains(&others[0]));
    }
}

#[test]
fn repeats_merge_a_self_row_stays_and_an_unknown_bait_is_named() {
    let text = "bait\tprey\tcount\tscore\nAAA\tAAA\t9\tInf\nAAA\tBBB\t2\t0.5\nAAA\tP22222\t3\t0.25\nXYZ\tBBB\t1\t1\n";
    let loaded = Inputs::of("apms", text).with("identifiers", HGNC).load();
    assert_eq!(observations(&loaded), ["0 AAA AAA 9", "0 AAA BBB 3"]);
    assert_eq!(format!("{:?}", loaded.evidence.apms[0].scores), "[NaN, 0.5]");
    assert_eq!(
        (loaded.reports[0].merged, &loaded.reports[0].warnings[0][..]),
        (1, "baits that match no protein: XYZ")
    );
}

#[test]
fn a_table_without_baits_says_which_columns_it_has() {
    let error = Inputs::of("apms", "one\ttwo\tthree\tfour\tfive\nA\tB\tC\tD\tE\n").error();
    assert_mentions(&error, &["`bait` and `prey`", "\"one\", \"two\""]);
}

#[test]
fn without_a_map_a_bait_named_by_symbol_finds_its_accession_among_the_preys() {
    let text = "Protein IDs\tGene names\tLFQ intensity AAA_1\tLFQ intensity GFP_1\nP11111\tAAA\t9\t1\nP22222\tBBB\t5\t1\n";
    let loaded = Inputs::of("apms", text).with("reference", "P11111 P22222\n").load();
    assert_eq!(observations(&loaded), ["0 P11111 P11111 9", "0 P11111 P22222 5"]);
}

#[test]
fn a_matrixs_preys_may_be_named_like_columns() {
    let loaded = Inputs::of("apms", "Bait,ID1,ID2,IDS\nA,0.5,0,0\nB,0,0.25,0\n").load();
    assert_eq!(observations(&loaded), ["0 A ID1 0.5", "1 B ID2 0.25"]);
}

#[test]
fn repeats_keep_the_lowest_error_rate_and_the_highest_of_other_scores() {
    let text = "bait\tprey\tscore\tBFDR\tpval\nA\tB\t0.5\t0.25\t0.5\nA\tB\t0.75\t0.5\t7\nA\tB\t0.25\tNA\t1\n";
    let loaded = Inputs::of("apms", text).load();
    assert_eq!(loaded.evidence.apms[0].scores, [0.75, 0.25, 7.0]);
    let notes = loaded.reports[0].notes.iter().filter(|note| note.contains("error rates"));
    assert_eq!(notes.map(|note| note.contains("BFDR")).collect::<Vec<_>>(), [true]);
}

/// One screen in each layout. `header` names the amounts in the lists.
fn layouts(amounts: [[f32; 5]; 6], header: &str) -> Vec<String> {
    // LATS1 is nobody's prey, SAV1 has an empty run, and YAP1 is seen only in the control.
    let runs = [("LATS1", 1), ("LATS1", 2), ("SAV1", 1), ("SAV1", 2), ("GFP-YAP1", 1), ("IgG", 1)];
    let preys = ["LATS1", "MOB1A", "SAV1", "STK3", "YAP1"];
    let cells = |values: Vec<f32>| values.iter().map(|value| format!("\t{value}")).collect::<String>();
    let mut all = Vec::new();
    for mark in ["_", "_rep"] {
        let labels = runs.map(|(bait, run)| format!("{bait}{mark}{run}"));
        let by_prey = |(at, prey)| format!("{prey}{}\n", cells(amounts.iter().map(|run| run[at]).collect()));
        all.push(format!(
            "gene\t{}\n{}",
            labels.join("\t"),
            String::from_iter((0..).zip(preys).map(by_prey))
        ));
        let by_bait =
            labels.iter().zip(amounts).map(|(label, run)| format!("{label}{}\n", cells(run.into())));
        all.push(format!("Bait\t{}\n{}", preys.join("\t"), String::from_iter(by_bait)));
    }
    all.push(all[0].replace("_1", "").replace("_2", ""));
    for least in [0.0, 0.001] {
        let (mut with_runs, mut with_labels) =
            (format!("bait\trun\tprey\t{header}\n"), format!("bait\tprey\t{header}\n"));
        for ((bait, run), amounts) in runs.iter().zip(amounts) {
            for (prey, amount) in preys.iter().zip(amounts).filter(|&(_, amount)| amount >= least) {
                with_runs += &format!("{bait}\t{run}\t{prey}\t{amount}\n");
                with_labels += &format!("{bait}_{run}\t{prey}\t{amount}\n");
            }
        }
        all.extend([with_runs, with_labels]);
    }
    all
}

#[test]
fn a_screen_is_the_same_as_a_matrix_and_as_a_list() {
    let counts =
        [[0, 5, 0, 2, 0], [0, 7, 1, 0, 0], [0, 0, 9, 3, 0], [0; 5], [0, 0, 0, 4, 0], [0, 1, 0, 1, 2]]
            .map(|run| run.map(|count: u8| f32::from(count)));
    let scaled = |scale: fn(f32) -> f32| counts.map(|run| run.map(scale));
    let mut odd_control = counts;
    odd_control[5] = [0.0, 0.5, 0.5, 0.5, 0.5];
    for (amounts, header, set, quantity) in [
        (counts, "count", None, Quantity::Counts),
        (odd_control, "count", None, Quantity::Counts),
        (scaled(|count| count * 1e6), "intensity", None, Quantity::Intensities),
        (scaled(|count| count.min(1.0)), "count", None, Quantity::Presence),
        (scaled(|count| count / 4.0), "count", Some(true), Quantity::Counts),
        (counts, "intensity", Some(false), Quantity::Intensities),
    ] {
        let read = |text: &String| {
            let mut inputs = Inputs::of("apms", text);
            inputs.sources.apms[0].counts = set;
            let evidence = inputs.load().evidence;
            assert_eq!((evidence.apms[0].quantity, evidence.apms[0].baits.len()), (quantity, 4), "{text}");
            format!("{:?} {:?}", evidence.proteins.names(), evidence.apms)
        };
        let texts = [layouts(amounts, header), layouts(amounts, "value")].concat();
        texts.iter().for_each(|text| assert_eq!(read(text), read(&texts[0]), "{text}"));
    }
}

#[test]
fn a_number_that_tells_proteins_apart_is_no_replicates() {
    let loaded = Inputs::of("apms", "bait\tprey\norf_1\torf_3\norf_2\torf_3\n").load();
    assert_eq!(observations(&loaded), ["0 orf_1 orf_3 1", "1 orf_2 orf_3 1"]);
}
