//! Seeded property tests and fuzzing. PROPTEST_CASES raises the number of cases.

use plexmap_io::table::{Decimal, Table};
use plexmap_io::text::Lines;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

const SEEDS: [(&str, &str); 14] = [
    (
        "cfms",
        "Protein IDs\tGene names\tIntensity F2\tIntensity F1\tReverse\nP11111;Q99999\tAAA\t1\t2.5\t\nP22222\tBBB\t3\tNA\t\nP11111-2\tAAA\t2.5\t1\t\n",
    ),
    ("cfms", "protein,replicate,fraction,value\nA,1,1,1\nA,1,2,2\nB,2,1,3\nA,2,2,4\nA,2,2,5\n"),
    ("expression", "sample;A;B\nliver;1,5;2\nlung;3;4\nskin;0;1\n"),
    (
        "apms",
        "Bait\tPrey\tSpec\tSaintScore\nA_1\tB\t0|3\t0.9\nA_2\tA\t4|3\t1\nGFP\tB\t1|1\t0\nA_1\tB\t1|1\t0.5\n",
    ),
    ("apms", "Bait,BBB,CCC\nAAA,3,0\nBBB,0,4\n"),
    ("apms", "#run bait prey count\nr1 A B 5\nr2 A C 2\nr1 A C 1\n"),
    (
        "location",
        "Entry\tSubcellular location [CC]\nP11111\tSUBCELLULAR LOCATION: Nucleus {ECO:1}. Note=x\nP22222\tSUBCELLULAR LOCATION: Cytosol.\n",
    ),
    ("pairs", "a_id\tb_id\tscore\nA\tB\t0.5\nB\tA\t0.7\nC\tA\t1\n"),
    ("reference", "# complexes\nA B C\nB\tD\nD B\n"),
    (
        "reference",
        "Complex name;organism;subunits (UniProt IDs)\none;Human;P11111,(P22222,P33333)\ntwo;Rat;P1,P2\n",
    ),
    (
        "reference",
        "#Complex ac\tIdentifiers (and stoichiometry) of molecules in complex\nCPX-1\tP11111(2)|CPX-2(1)\nCPX-2\tCPX-1(1)|P22222(0)\n",
    ),
    ("reference_pairs", "protein_a protein_b label\nA B 1\nB A 0\nA C 0\n"),
    ("identifiers", HGNC),
    ("identifiers", "From\tTo\nP11111\tA\nP22222\tA\nP11111\tB\n"),
];
const PIECES: [&str; 22] = [
    "\t", ",", ";", " ", "\"", "\n", "\r", "|", "(", ")", "#", "é", "\u{a0}", "NA", "Inf", "-", "1e99", "0",
    "2-Sep", "sp|", "\u{1f}", "",
];

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn contents(loaded: &Loaded) -> String {
    format!("{:?}", (&loaded.evidence, &loaded.reference, &loaded.identifiers))
}

/// The invariants that the types of evidence state.
fn assert_sound(loaded: &Loaded) {
    let evidence = &loaded.evidence;
    assert!(
        evidence.proteins.names().iter().all(|name| !name.is_empty() && !name.contains(char::is_control))
    );
    for table in evidence
        .cfms
        .iter()
        .chain(&evidence.expression)
        .chain(&evidence.location_profiles)
        .flat_map(|study| &study.experiments)
    {
        assert!(
            table.proteins.is_sorted_by(|a, b| a < b)
                && table.values.iter().all(|value| !value.is_infinite())
        );
        assert_eq!(table.values.len(), table.proteins.len() * table.columns.len());
    }
    for screen in &evidence.apms {
        assert!(
            screen.baits.is_sorted()
                && screen.observations.is_sorted_by(|a, b| (a.run, a.prey) < (b.run, b.prey))
        );
        assert!(screen.observations.iter().all(|seen| seen.amount.is_finite() && seen.amount >= 0.0));
        assert_eq!(screen.scores.len(), screen.observations.len() * screen.score_names.len());
    }
    assert!(
        evidence
            .pairs
            .iter()
            .flat_map(|pairs| &pairs.edges)
            .all(|edge| edge.a < edge.b && edge.score.is_finite())
    );
    assert!(loaded.reference.complexes.iter().all(|complex| complex.members.len() > 1));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_mangled_file_gives_sound_evidence_or_an_error(
        (_, text) in select(&SEEDS[..]),
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, select(&PIECES[..])), 0..6),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, length, piece) in edits {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length.saturating_sub(4).pow(2)), piece.bytes());
        }
        // Users also give a file under the wrong flag.
        for key in ["cfms", "apms", "location", "pairs", "reference", "reference_pairs", "identifiers"] {
            match Inputs::of(key, &bytes).try_load() {
                Ok(loaded) => assert_sound(&loaded),
                Err(error) => prop_assert!(error.to_string().contains(key) || error.to_string().contains("SAINT"), "{}", error),
            }
        }
        let inputs = Inputs::new();
        let path = inputs.file("any", &bytes);
        let _ = (plexmap_io::read::guess(&path), plexmap_io::read::proteins(&path));
    }

    #[test]
    fn the_order_of_rows_changes_nothing((key, text) in select(&SEEDS[..]), ranks in any::<[u8; 8]>()) {
        let mut lines: Vec<(u8, &str)> = ranks.into_iter().zip(text.lines()).collect();
        lines[1..].sort_unstable();
        let shuffled: String = lines.iter().map(|(_, line)| format!("{line}\n")).collect();
        prop_assert_eq!(contents(&Inputs::of(key, shuffled).load()), contents(&Inputs::of(key, text).load()));
    }

    #[test]
    fn written_cells_are_read_back_with_their_lines(
        cells in prop::collection::vec(["[a-z]{1,4}", "[a-z][a-z,; \"]{0,4}[a-z]", "[0-9]{1,3}"], 5..12),
        delimiter in select(&b"\t,;"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        cells.iter().for_each(|row| writer.write_record(row).unwrap());
        let mut table = Table::open(&Inputs::new().file("table", writer.into_inner().unwrap())).unwrap();
        for (line, written) in (1..).zip(&cells) {
            let row = table.next_row().unwrap().unwrap();
            prop_assert_eq!((row.line(), row.texts().collect::<Vec<_>>()), (line, written.iter().map(String::as_str).collect()));
        }
    }

    #[test]
    fn line_ends_are_unified_wherever_a_buffer_ends(padding in 65_520..65_540_usize, tail in "[a\r\n]{0,24}") {
        let text = "x".repeat(padding) + &tail;
        let (mut lines, mut read) = (Lines::open(&Inputs::new().file("text", &text)).unwrap(), Vec::new());
        while let Some((_, line)) = lines.next_line().unwrap() {
            read.push(line.to_owned());
        }
        let plain = text.replace("\r\n", "\n").replace('\r', "\n");
        prop_assert_eq!(read, plain.lines().collect::<Vec<_>>());
    }

    #[test]
    fn numbers_equal_the_standard_librarys(number in -1e12..1e12_f64) {
        for text in [format!("{number}"), format!("{number:e}")] {
            prop_assert_eq!(Decimal::Point.parse(&text), Some(number));
            prop_assert_eq!(Decimal::Comma.parse(&text.replace('.', ",")), Some(number));
        }
    }
}
