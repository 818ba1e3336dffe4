//! Locations and ready-made pair scores.

use super::*;

#[test]
fn each_layout_of_locations_gives_the_same_sets() {
    for text in [
        "AAA\tNucleus\nAAA\tcytosol\nBBB\tNucleus\n",
        "gene,compartment\nAAA,Nucleus;Cytosol\nBBB,nucleus\nCCC,\n",
        "Gene\tGene name\tReliability\tEnhanced\tSupported\tApproved\tUncertain\nENSG00000000001\tAAA\tEnhanced\tNucleus\t\tCytosol\tVesicles\n\
         ENSG00000000002\tBBB\tApproved\t\t\tNucleus\t\nENSG00000000003\tCCC\tUncertain\t\t\t\tNucleus\n",
        "Gene\tReliability\tMain location\tAdditional location\nAAA\tApproved\tNucleus\tCytosol\nBBB\tApproved\tNucleus\t\nCCC\tUncertain\tNucleus\t\n",
        "Entry\tGene Names\tSubcellular location [CC]\nP11111\tAAA A1\tSUBCELLULAR LOCATION: [Isoform 2]: Nucleus {ECO:1|PubMed:1, ECO:2}; \
         Peripheral protein. Note=Not in Golgi. Nor lysosome.; SUBCELLULAR LOCATION: Isoform 3: Cytosol.\nQ99999\tBBB B1\tSUBCELLULAR LOCATION: Nucleus.\n",
    ] {
        let loaded = Inputs::of("location", text).with("identifiers", HGNC).load();
        let locations = &loaded.evidence.locations[0];
        assert_eq!(locations.compartments, ["cytosol", "nucleus"], "{text}");
        assert_eq!(locations.sets, [(Protein::new(0), vec![0, 1]), (Protein::new(1), vec![1])], "{text}");
    }
}

#[test]
fn a_table_of_numbers_is_a_location_profile() {
    let loaded = Inputs::of("location", "gene\tlight\tmiddle\theavy\nA\t0.1\t0.2\t0.7\n").load();
    assert_eq!(rows(&loaded, &loaded.evidence.location_profiles[0].experiments[0]), ["A 0.1 0.2 0.7"]);
}

#[test]
fn a_repeated_pair_keeps_its_highest_score() {
    let loaded =
        Inputs::of("pairs", "Gene1\tGene2\tScore\nB\tA\t0.5\nA\tB\t0.75\nA\tA\t1\nA\tC\tInf\nA\t\t1\n")
            .load();
    assert_eq!(
        loaded.evidence.pairs[0].edges,
        [plexmap_core::data::protein::Edge::new(Protein::new(0), Protein::new(1), 0.75)]
    );
    assert_eq!((loaded.reports[0].merged, dropped(&loaded.reports[0], "")), (1, 3));
}

#[test]
fn a_repeated_pair_keeps_its_lowest_error_rate() {
    for (header, other, kept, error_rates) in
        [("pvalue", 0.5, 0.25, true), ("pvalue", 9.0, 9.0, false), ("score", 0.5, 0.5, false)]
    {
        let text = format!("protein_a\tprotein_b\t{header}\nA\tB\t{other}\nB\tA\t0.25\n");
        let loaded = Inputs::of("pairs", text).load();
        let pairs = &loaded.evidence.pairs[0];
        assert_eq!((pairs.edges.len(), pairs.edges[0].score, pairs.error_rates), (1, kept, error_rates));
        assert_eq!(loaded.reports[0].notes.iter().any(|note| note.contains("error rates")), error_rates);
    }
}

#[test]
fn error_rates_and_other_scores_are_not_one_source() {
    let mut inputs = Inputs::of("pairs", "protein_a\tprotein_b\tfdr\nA\tB\t0.5\n");
    let other = inputs.file("scores.tsv", "protein_a\tprotein_b\tscore\nA\tB\t0.5\n");
    inputs.sources.pairs[0].file.0.push(other);
    assert_mentions(&inputs.error(), &["scores.tsv", "only one holds error rates"]);
}
