//! Controls are kept beside a screen.

use plexmap_core::data::evidence::Controls;
use plexmap_core::interactions::score;

use super::screens::given;
use super::*;

fn controls(loaded: &Loaded) -> (u32, Vec<String>) {
    let Controls { runs, observations } = &loaded.evidence.apms[0].controls;
    let name = |prey| loaded.evidence.proteins.name(prey);
    (
        *runs,
        observations.iter().map(|seen| format!("{} {} {}", seen.run, name(seen.prey), seen.amount)).collect(),
    )
}

#[test]
fn each_layout_gives_the_same_controls_and_no_more_proteins() {
    let list = "bait\tprey\tcount\nAAA\tBBB\t9\nAAA\tCCC\t2\nIgG_2\tCCC\t4\nIgG_1\tCCC\t3\nIgG_1\tBBB\t1\nIgG_1\tDDD\t5\n";
    let saint = "Bait\tPrey\tSpec\tctrlCounts\tBFDR\nAAA\tBBB\t9\t1|0\t0\nAAA\tCCC\t2\t3|4\t0.5\n";
    let intensities = "Bait\tPrey\tIntensity\tctrlIntensity\nAAA\tBBB\t9.5\t1|.\nAAA\tCCC\t2.5\t3|4\n";
    for files in [
        &[("list.tsv", list)][..],
        &[("saint.tsv", saint)],
        &[("saint.tsv", intensities)],
        &[("matrix.tsv", "gene\tAAA\tIgG_1\tIgG_2\nBBB\t9\t1\t0\nCCC\t2\t3\t4\nDDD\t0\t5\t0\n")],
        &[
            ("AAA.tsv", "prey\tcount\nBBB\t9\nCCC\t2\n"),
            ("IgG_1.tsv", "prey\tcount\nBBB\t1\nCCC\t3\nDDD\t5\n"),
            ("IgG_2.tsv", "prey\tcount\nEEE;CCC\t4\n"),
        ],
    ] {
        let loaded = given(files).load();
        assert_eq!(
            controls(&loaded),
            (2, ["0 BBB 1", "0 CCC 3", "1 CCC 4"].map(String::from).into()),
            "{files:?}"
        );
        assert_eq!(loaded.evidence.proteins.names(), ["AAA", "BBB", "CCC"]);
        assert_eq!(loaded.reports[0].control_runs, Some(2));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn control_runs_taken_as_baits_have_few_interactions() {
    let path =
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/apms/saint_tip49/inter.dat.gz");
    let (mut lines, mut rows) = (plexmap_io::text::Lines::open(&path).unwrap(), Vec::new());
    while let Some((_, line)) = lines.next_line().unwrap() {
        let cells: Vec<String> = line.split('\t').map(String::from).collect();
        rows.extend(cells[0].parse::<u32>().ok().map(|run| (run, cells)));
    }
    let singles = (1..=9).map(|run| vec![run]);
    let pairs = (1..=9).flat_map(|a| (1..a).map(move |b| vec![a, b]));
    let (mut preys, mut passed) = (0, 0);
    for as_bait in singles.chain(pairs) {
        let row = |(run, cells): &(u32, Vec<String>)| {
            let bait = if as_bait.contains(run) { "BAIT1" } else { "IgG" };
            format!("{bait}\t{run}\t{}\t{}\n", cells[2], cells[3])
        };
        let text = format!("bait\trun\tprey\tcount\n{}", String::from_iter(rows.iter().map(row)));
        let found = score(&given(&[("null.tsv", &text)]).load().evidence.apms[0]).unwrap();
        let passing = found.iter().filter(|one| one.passes()).count();
        println!("{as_bait:?}: {passing} of {}", found.len());
        preys += found.len();
        passed += passing;
    }
    // Real controls differ by more than the test allows for, so this is weaker than what a q-value promises.
    assert!(passed * 200 <= preys, "{passed} of {preys}");
}
