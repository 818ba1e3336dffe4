use serde_json::Value;

use crate::scratch::Scratch;

#[track_caller]
fn assert_scores(scratch: &Scratch, arguments: &str, tolerance: f64, expected: &[(&str, f64)]) {
    let found: Value =
        serde_json::from_str(&scratch.output(&format!("evaluate {arguments} --json"))).unwrap();
    for (key, value) in expected {
        assert!((found[key].as_f64().unwrap() - value).abs() <= tolerance, "{key} is {}", found[key]);
    }
}

#[test]
fn complexes_are_scored_under_the_yardsticks_names() {
    let scratch = Scratch::with(&[
        ("gold", "a b c d\ne f g\nh i\n"),
        ("map", "a\tb\tc\ne\tf\tg\th\nd\ti\tx\nq\n"),
        ("none", ""),
    ]);
    let expected =
        [("complexes", 3.0), ("judged", 3.0), ("f_weighted", 0.433333), ("matching_f", 0.5), ("exact", 0.0)];
    assert_scores(&scratch, "complexes map gold", 1e-6, &expected);
    assert_scores(&scratch, "complexes map gold --train map", 1e-6, &[("judged", 0.0), ("mmr", 0.0)]);
    assert_scores(&scratch, "complexes none gold", 0.0, &[("f_weighted", 0.0), ("accuracy", 0.0)]);
    scratch.says(0, "evaluate complexes map gold", "dropped 1 of 4 complexes");
    scratch.says(1, "evaluate complexes map none", "no complex");
    scratch.write("other", "1 2 3\n");
    scratch.says(0, "evaluate complexes other gold", "--ids");
}

#[test]
fn gold_pairs_may_be_pairs_complexes_or_labels() {
    let scratch = Scratch::with(&[
        (
            "scores",
            "protein_a\tprotein_b\tscore\na\tb\t0.9999999999\nc\tx\t0.9999999998\nx\ty\t0.5\nq\ta\t1\n",
        ),
        ("pairs", "a b\na c\nb c\nx y\n"),
        ("complexes", "a b c\nx y\n"),
        ("labels", "protein_a\tprotein_b\tlabel\na\tb\t1\na\tc\t1\nb\tc\t1\nx\ty\t1\na\tx\t0\n"),
        ("train", "c x\n"),
    ]);
    for gold in ["pairs", "complexes", "labels"] {
        let ap = (1.0 + 2.0 / 3.0 + 2.0 * 0.4) / 4.0;
        assert_scores(
            &scratch,
            &format!("pairs scores {gold}"),
            1e-9,
            &[("pairs", 10.0), ("positives", 4.0), ("ap", ap)],
        );
    }
    assert_scores(
        &scratch,
        "pairs scores pairs --train train",
        1e-9,
        &[("ap", (2.0 + 2.0 * 4.0 / 9.0) / 4.0)],
    );
}

#[test]
fn a_split_is_seeded_and_its_sides_share_no_positive() {
    let reference: String = (0..40).map(|i| format!("p{i} p{} p{} q{i}\n", i + 1, i + 2)).collect();
    let scratch = Scratch::with(&[("reference", &reference), ("one", "a b c\n")]);
    for (out, seed) in [("a", 1), ("b", 1), ("c", 2)] {
        scratch.output(&format!("split reference --out {out} --seed {seed}"));
    }
    let test = scratch.read("a/test_positives.txt");
    assert!(test == scratch.read("b/test_positives.txt") && test != scratch.read("c/test_positives.txt"));
    assert_scores(&scratch, "pairs a/test_pairs.tsv.gz a/test_positives.txt", 0.0, &[("ap", 1.0)]);
    assert_scores(&scratch, "complexes a/train_positives.txt a/test_positives.txt", 0.0, &[("exact", 0.0)]);
    scratch.says(1, "split one --out d", "too few");
}

#[test]
fn compare_lists_what_the_later_release_confirms() {
    let scratch = Scratch::with(&[
        ("map", "a b c x\nm n o p\n"),
        ("old", "a b c d\n"),
        ("new.gmt", "Grown\t-\ta\tb\tc\td\tx\nFresh\t-\tm\tn\to\n"),
    ]);
    let table = scratch.output("compare map old new.gmt");
    let rows = [
        "complex\tFresh\t\tC2\t0.75\tm n o\t3\tm n o p\tm n o",
        "member\tGrown\tcomplex 1\tC1\t0.8\tx\t3\ta b c x\ta b c d x",
    ];
    assert_eq!(table.lines().skip(1).collect::<Vec<_>>(), rows);
}

#[test]
#[ignore = "needs ../shared"]
fn humap_scores_what_the_yardstick_gives() {
    let scratch = Scratch::with(&[]);
    let (humap, split) = ("shared/data/humap/humap1", "shared/benchmarks/humap1");
    let ids = "--ids shared/data/ids/hgnc_complete_set.txt.gz";
    let complexes = format!("complexes {humap}/clusters.txt.gz {split}/test_complexes.txt {ids}");
    // The yardstick keeps genes of one accession apart, and drops antibody genes: it judges 316, for an F of 0.1282.
    assert_scores(&scratch, &complexes, 1e-4, &[("judged", 317.0), ("mmr", 0.1417), ("matching_f", 0.1280)]);
    assert_scores(&scratch, &complexes, 0.01, &[("f_weighted", 0.30), ("precision_weighted", 0.716)]);
    let pairs = format!(
        "pairs {humap}/pairsWprob.txt.gz {split}/test_positives.txt --train {split}/train_positives.txt {ids}"
    );
    let views =
        [("pairs", 665_422.0), ("ap", 0.317), ("ap_unseen_proteins", 0.3306), ("ap_small_complexes", 0.1635)];
    assert_scores(&scratch, &pairs, 1e-4, &views);
}
