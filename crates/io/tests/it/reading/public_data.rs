//! Real files of each kind, with no settings.

use plexmap_io::sources::Files;

use super::*;

#[test]
#[ignore = "needs ../shared"]
fn real_files_are_read_by_their_headers() {
    let data = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let file = |name: &str| Files::from(data.join(name));
    let profiles = |name: &&str| ProfileSource { file: file(name), ..ProfileSource::default() };
    let sources = Sources {
        identifiers: Some(data.join("ids/hgnc_complete_set.txt.gz")),
        reference: Some(data.join("reference/corum2012_allComplexesCore.csv.gz").into()),
        apms: ["apms/saint_tip49/*", "apms/bioid/hippo*", "apms/bioid/youn*"]
            .map(|name| ApmsSource { file: file(name), ..ApmsSource::default() })
            .into(),
        cfms: [
            "samples/maxquant*",
            "cfms/wan2015/Hs_HCW_1.*",
            "cfms/kirkwood2013/rep1*",
            "samples/pcprophet*",
        ]
        .iter()
        .map(profiles)
        .collect(),
        expression: [
            "expression/nci60_protein_swath*",
            "expression/lapek*",
            "expression/tissue_protein_kim*",
        ]
        .iter()
        .map(profiles)
        .collect(),
        ..Sources::default()
    };
    let loaded = plexmap_io::load(&sources).unwrap();
    loaded.check_overlap().unwrap();
    let columns: Vec<usize> = loaded.reports.iter().map(|report| report.columns).collect();
    assert_eq!(columns[..10], [35, 48, 119, 107, 108, 40, 64, 60, 41, 30]);
    assert_eq!(dropped(&loaded.reports[10], "another organism"), 2083 - 1343);
    assert_eq!(
        loaded.evidence.cfms.iter().map(|study| study.experiments[0].counts).collect::<Vec<_>>(),
        [false, true, false, false]
    );
}
