//! Folders that earlier versions stored still open. `tests/format-1` holds two that 0.1.0 made of the demo's
//! simulation, with the scores that it gave.

use std::fs;
use std::path::Path;

use crate::scratch::Scratch;
use crate::simulated::number;

#[test]
fn models_of_format_1_give_the_scores_that_they_gave() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1");
    for preset in ["default", "paper"] {
        let dir = Scratch::with(&[]);
        fs::create_dir_all(dir.path("old/plexmap-store")).unwrap();
        for file in fs::read_dir(stored.join(preset).join("plexmap-store")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), dir.path("old/plexmap-store").join(file.file_name())).unwrap();
        }
        fs::copy(stored.join("proteins.txt"), dir.path("proteins")).unwrap();
        fs::copy(stored.join(preset).join("scores.tsv"), dir.path("then")).unwrap();
        fs::copy(stored.join(preset).join("complexes.tsv"), dir.path("old/complexes.tsv")).unwrap();
        dir.output("score old --proteins proteins --out now");
        let (then, now) = (dir.pairs("then"), dir.pairs("now"));
        assert!(then.len() == 15 && then.keys().eq(now.keys()));
        for (then, now) in then.values().zip(now.values()) {
            assert!((number(&then[0]) - number(&now[0])).abs() < 1e-6, "{preset}: {then:?}, {now:?}");
        }
        dir.output("report old");
        assert!(dir.read("old/report.html").contains("SIM002"));
    }
}
