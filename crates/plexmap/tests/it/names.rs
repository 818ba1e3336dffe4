//! Gene names and escaped names, from the inputs to every output and back.

use crate::scratch::Scratch;

const AWKWARD: [(&str, &str); 3] = [("ab 1", "ab%201"), ("ab,2", "ab%2C2"), ("=ab", "%3Dab")];

/// A run in `map` whose tables give `SIM001` the gene `Gene001`, and so on. The first three members of the largest
/// known complex have awkward names: two share the gene `Twin`, and the third has none.
fn mapped() -> Scratch {
    let dir = Scratch::simulated(400);
    let mut known = dir.rows("simulated/reference.gmt");
    let largest = known.iter().max_by_key(|row| row.len()).unwrap()[2..5].to_vec();
    let awkward = |name: &str| largest.iter().position(|member| member == name);
    for row in &mut known {
        row[0].insert(0, '=');
        for member in &mut row[2..] {
            *member = awkward(member).map_or(member.clone(), |at| AWKWARD[at].1.into());
        }
    }
    dir.write_rows("known.gmt", &known);
    for number in 1..=2 {
        let mut rows = dir.rows(&format!("simulated/sec_00{number}.tsv"));
        rows[0].insert(1, "Gene names".into());
        for row in &mut rows[1..] {
            let (name, gene) = match awkward(&row[0]) {
                Some(at) => (AWKWARD[at].0.into(), ["Twin", "Twin", ""][at].into()),
                None => (row[0].clone(), row[0].replace("SIM", "Gene")),
            };
            row.splice(..1, [name, gene]);
        }
        dir.write_rows(&format!("sec_{number}.tsv"), &rows);
    }
    dir.output("run --cfms sec_*.tsv --reference known.gmt --trees 20 --out map");
    dir
}

fn gene(protein: &str) -> String {
    if protein.starts_with("ab") { "Twin".into() } else { protein.replace("SIM", "Gene") }
}

#[test]
fn gene_names_have_columns_of_their_own() {
    let dir = mapped();
    assert_eq!(dir.rows("map/complexes.tsv")[0].last().unwrap(), "member_genes");
    for row in dir.records("map/complexes.tsv") {
        assert_eq!(row["member_genes"], row["members"].split(' ').map(gene).collect::<Vec<_>>().join(" "));
        assert!(row["best_match"].is_empty() || row["best_match"].starts_with("%3D"));
    }
    let pairs = dir.rows("map/pairs.tsv.gz");
    assert_eq!(pairs[0][8..], ["gene_a", "gene_b"]);
    for row in &pairs[1..] {
        assert_eq!(row[8..], [0, 1].map(|side| gene(&row[side]).replace("%3Dab", "")));
    }
    assert!(!dir.read("map/complexes.txt").contains("Gene"));
    assert!(dir.read("map/report.html").contains("\"Twin\""));
    for format in ["cx2", "graphml", "gmt"] {
        assert!(dir.output(&format!("export map --format {format} --out -")).contains("Gene"), "{format}");
    }
    let known = &pairs.iter().find(|row| row[0].starts_with("SIM")).unwrap()[0];
    let explained = dir.output(&format!("explain map {} %3Dab", gene(known)));
    assert!(explained.starts_with(&format!("{known} ({}) and =ab", gene(known))), "{explained}");
    dir.says(1, "explain map Twin %3Dab", "ab 1, ab,2");
}

#[test]
fn awkward_names_read_back_from_the_outputs() {
    let dir = mapped();
    for listed in ["ab 1\nab,2\n=ab\n", "ab%201 ab%2C2 %3Dab\n"] {
        dir.write("listed", listed);
        assert!(!dir.run(0, "score map --proteins listed --out scores").1.contains("in no input"));
        let pairs: Vec<_> = dir.pairs("scores").into_keys().collect();
        assert_eq!(pairs, [["%3Dab", "ab%201"], ["%3Dab", "ab%2C2"], ["ab%201", "ab%2C2"]]);
    }
    assert!(!dir.run(0, "features map --pairs map/pairs.tsv.gz --out features").1.contains("in no input"));

    dir.write("edges", "a\tb\tscore\nab 1\tab,2\t1\nab%201\t=ab\t1\nab%2C2\t%3Dab\t1\n");
    assert_eq!(dir.output("cluster edges --method cliques --out -"), "%3Dab\tab%201\tab%2C2\n");

    dir.output("export map --out map.gmt");
    for output in ["map/complexes.txt", "map/complexes.tsv", "map.gmt"] {
        assert!(dir.read(output).contains("ab%20"), "{output}");
        dir.output(&format!("run --cfms sec_*.tsv --reference {output} --trees 5 --out again"));
        let (sources, run) = (&dir.json("again/run.json")["sources"], dir.json("map/run.json"));
        assert_eq!(sources[1]["overlaps"][0]["proteins"], sources[1]["proteins"], "{output}");
        assert_eq!(sources[1]["columns"], run["complexes"], "{output}");
    }
}
