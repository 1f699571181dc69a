use super::*;
use crate::tests::terrain;
use crate::{Terrain, World};

fn of_kind(all: &[NamedPlace], kind: Kind) -> Vec<DVec3> {
    all.iter().filter(|place| place.kind == kind).map(|place| place.position.into()).collect()
}

const TWO_PEAKS: &str = "tileSize: 2000, segments: 2000, layers: [
    { type: 'ridge', points: [[-401, 3], [401, 3]], width: 600, height: 150 },
    { type: 'mountain', center: [-401, 3], radius: 300, height: 90, sharpness: 1 },
    { type: 'mountain', center: [401, 3], radius: 300, height: 120, sharpness: 1 }]";

#[test]
fn prominence_is_measured_to_the_pass_toward_higher_ground() {
    let found = prominence::peaks(&[0.0, 5.0, 2.0, 9.0, 1.0, 3.0, 0.0], 7);
    let pairs: Vec<_> = found.iter().map(|peak| (peak.top, peak.pass)).collect();
    assert_eq!(pairs, [(1, Some(2)), (5, Some(4)), (3, None)]);
}

#[test]
fn two_peaks_are_found_to_the_metre_with_a_pass_between_them_and_a_marker_after() {
    let all = places(&terrain(&format!("{{ {TWO_PEAKS}, markers: [{{ name: 'Inn', position: [0, 900] }}, {{}}] }}")));
    let (summits, passes) = (of_kind(&all, Kind::Summit), of_kind(&all, Kind::Pass));
    assert!(summits.len() == 2 && summits[0].distance(DVec3::new(401.0, 270.0, 3.0)) < 1.5, "{summits:?}");
    assert!(passes.len() == 1 && passes[0].x.abs() < 150.0 && (passes[0].y - 150.0).abs() < 2.0, "{passes:?}");
    assert_eq!(all.last(), Some(&NamedPlace { name: "Inn".into(), kind: Kind::Marker, position: [0.0, 0.0, 900.0] }));
    assert!(places(&terrain("{}")).is_empty());
}

#[test]
fn names_go_by_the_seed_and_outlast_an_edit_elsewhere() {
    let names = |keys: &str| {
        let all = places(&terrain(&format!("{{ {TWO_PEAKS}, {keys} }}")));
        all.into_iter().take(2).map(|place| place.name).collect::<Vec<_>>()
    };
    assert_eq!(names(""), names("edits: [{ type: 'crater', center: [0, 700] }]"));
    assert_ne!(names(""), names("seed: 2"));
}

#[test]
fn each_land_has_its_own_kinds_of_place_and_no_name_twice() {
    for (land, kinds) in [
        ("alps", &[Kind::Pass, Kind::Lake, Kind::Waterfall, Kind::Glacier, Kind::Viewpoint][..]),
        ("canyon", &[Kind::Summit, Kind::Gorge]),
        ("island", &[Kind::Summit, Kind::Beach]),
    ] {
        let all = places(&Terrain::build(&World::load(land).unwrap()).unwrap());
        assert!(kinds.iter().all(|&kind| !of_kind(&all, kind).is_empty()), "{land}: {all:?}");
        assert_eq!(std::collections::BTreeSet::from_iter(all.iter().map(|it| &it.name)).len(), all.len());
    }
}
