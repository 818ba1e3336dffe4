//! `interactions.tsv`, and what controls leave alone.

use crate::scratch::Scratch;
use crate::simulated::{RUN, number};

#[test]
fn a_screen_with_controls_gives_interactions_and_the_same_pairs() {
    let dir = Scratch::simulated(400);
    let screen = dir.read("simulated/pulldowns.tsv");
    let screen = screen + "x\tSIM001\t=odd one\t900\nx\tSIM001\tSIM002\t9\n";
    let controls: String =
        (1..=4).map(|run| format!("c{run}\tIgG\tSIM002\t30\nc{run}\tIgG\tKERATIN\t7\n")).collect();
    dir.write("simulated/pulldowns.tsv", &(screen.clone() + &controls));
    dir.output(&format!("{RUN} --out map"));
    let (rows, pairs) = (dir.records("map/interactions.tsv"), dir.rows("map/pairs.tsv.gz"));
    assert_eq!(dir.rows("map/interactions.tsv")[0][..4], ["bait", "prey", "enrichment", "q_value"]);
    let find = |prey: &str| rows.iter().find(|row| row["bait"] == "SIM001" && row["prey"] == prey).unwrap();
    assert!(number(&find("%3Dodd%20one")["enrichment"]) > 5.0);
    assert!(number(&find("SIM002")["enrichment"]) < 0.0 && number(&find("SIM002")["q_value"]) > 0.5);

    // These inputs come from the store.
    dir.output(&format!("{RUN} --seed 5 --out map"));
    assert!(dir.records("map/interactions.tsv") == rows);

    dir.write("simulated/pulldowns.tsv", &screen);
    dir.output(&format!("{RUN} --out map"));
    assert!(!dir.path("map/interactions.tsv").exists());
    assert!(dir.rows("map/pairs.tsv.gz") == pairs);
}
