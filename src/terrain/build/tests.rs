//! A build that reuses another is the same as a fresh one, and says truly where the two differ.

use proptest::prelude::*;

use super::*;
use crate::foundation::Monitor;
use crate::terrain::{Rect, every_sample};

/// Changes to every kind of key. `X` and `Z` stand for a random place.
const CHANGES: &[&str] = &[
    "seed=5",
    "terrain.gain=0.4",
    "altitudeRange=-10,90",
    "altitudeRange=null",
    "layers.0={type:'mountain',center:[X,Z],radius:45,height:14}",
    "layers.0={type:'mountain',center:[X,Z],radius:3,height:3}",
    "layers.1={type:'plateau',center:[X,Z],radius:50,height:4}",
    "layers.1={type:'talus',angle:5,passes:4,mask:{circle:{center:[X,Z],radius:60}}}",
    "layers.1={type:'scatter',count:9,mask:{altitude:{max:0.6},slope:{max:20}},landform:{type:'plateau',radius:9}}",
    "layers.0={type:'paint',material:1,radius:9,points:[[X,Z]]}",
    "hydrology={resolution:64}",
    "hydrology.riverDensity=6",
    "hydrology.courses=[{points:[[X,Z],[0,0]]}]",
    "hydrology=null",
    "edits.0={type:'crater',center:[X,Z],floorRadius:6}",
    "edits.1={type:'sculpt',tool:'smooth',radius:30,points:[[X,Z]]}",
    "edits.1={type:'plant',density:0,radius:12,points:[[X,Z]]}",
    "edits.0={type:'place',position:[X,Z]}",
    "roads=[{waypoints:[[-150,0],'inn'],maxGrade:0.3}]",
    "roads=[{kind:'trail',waypoints:[{find:'spawn'},{find:'summit'}],relax:true}]",
    "view.spawn=X,Z",
    "markers.0.position=X,Z",
    "materials=[{},{mask:{curvature:{min:0,feather:0.1}}}]",
    "forest={count:900}",
    "forest.mask={curvature:{max:0}}",
    "objects=[{spacing:12}]",
    "skip=['layers']",
    "skip=[]",
];

const START: &str = "{ tileSize: 80, segments: 40, tiles: [4, 4], altitudeRange: [-10, 70], forest: { density: 90 },
    terrain: { frequency: 0.003, heightScale: 60, octaves: 2, talusPasses: 0 }, markers: [{ name: 'inn', position: [150, 9] }],
    layers: [{ type: 'noise', wavelength: 200, octaves: 1 }, { type: 'crater' }], edits: [{ type: 'plateau' }, { type: 'crater' }] }";

/// All that an export takes from a rectangle.
fn contents(terrain: &Terrain, rect: Rect) -> impl PartialEq + std::fmt::Debug {
    let window = terrain.lattice().covering(rect, 0);
    let heights = terrain.heights(window.grow(1).union(terrain.plot_window(rect, 0)));
    let (samples, plot) = (terrain.measure(&heights, &every_sample(window)), terrain.plot(&heights, rect));
    let instances = terrain.scatter.iter().flat_map(|layer| plot.instances(layer, &plot.mask(layer), f64::INFINITY));
    (samples.heights.clone(), terrain.ids_and_colors(&samples), instances.collect::<Vec<_>>())
}

/// Builds `world` on `old`, and checks it tile by tile. Returns it, and how many tiles kept their stamp.
fn rebuild(old: &Terrain, world: &World) -> (Terrain, usize) {
    let new = Terrain::build_with(world, &Build { previous: Some(old), ..Build::default() }).unwrap();
    let fresh = Terrain::build_with(world, &Build { fresh: true, ..Build::default() }).unwrap();
    let (changed, mut kept) = (new.differences(old), 0);
    for tile in 0..new.lattice().ground.len() as u32 {
        let rect = new.lattice().rect(new.lattice().tile_window(tile));
        let expected = contents(&fresh, rect);
        assert!(contents(&new, rect) == expected && new.stamp(rect) == fresh.stamp(rect), "reuse spoils tile {tile}");
        let is_untouched = changed.as_ref().is_some_and(|rects| !rects.iter().any(|at| at.grow(6.0).touches(rect)));
        if new.stamp(rect) == old.stamp(rect) || is_untouched {
            assert!(contents(old, rect) == expected, "tile {tile} is stale");
        }
        kept += usize::from(new.stamp(rect) == old.stamp(rect));
    }
    (new, kept)
}

/// How many tiles keep their stamp through one change.
fn tiles_kept(text: &str, change: &str) -> usize {
    let mut world = World::parse(text).unwrap();
    let old = Terrain::build(&world).unwrap();
    world.set(change).unwrap();
    rebuild(&old, &world).1
}

proptest! {
    #![proptest_config(crate::tests::seeded(6))]

    #[test]
    fn no_change_of_any_key_leaves_a_tile_stale(
        changes in Just(CHANGES.to_vec()).prop_shuffle(),
        places in prop::collection::vec((-150..150, -150..150), CHANGES.len()),
    ) {
        let mut world = World::parse(START).unwrap();
        let mut terrain = Terrain::build(&world).unwrap();
        for (change, (x, z)) in std::iter::zip::<Vec<&str>, Vec<(i32, i32)>>(changes, places) {
            world.set(&change.replace('X', &x.to_string()).replace('Z', &z.to_string())).unwrap();
            terrain = rebuild(&terrain, &world).0;
        }
    }
}

#[test]
fn a_local_change_keeps_the_other_tiles() {
    assert_eq!(tiles_kept(START, "edits.2={type:'mountain',center:[-120,-120],radius:9}"), 15);
    assert_eq!(tiles_kept(START, "layers.2={type:'mountain',center:[-120,-120],radius:9}"), 15);
    assert_eq!(tiles_kept(START, "markers.0.position=3,4"), 16);
    assert_eq!(tiles_kept(START, "view.mist=1"), 16);
}

#[test]
fn a_hill_that_turns_a_road_reaches_the_tiles_that_the_road_left() {
    let world = "{ tileSize: 100, segments: 50, tiles: [5, 3], altitudeRange: [0, 50], roads: [{ waypoints: [[-240, 0], [240, 0]] }] }";
    assert_eq!(tiles_kept(world, "layers.0={type:'mountain',center:[0,-58],radius:45,height:30}"), 0);
}

#[test]
fn a_hill_between_the_skeletons_samples_reaches_its_neighbours() {
    let world = "{ tileSize: 256, segments: 128, tiles: [4, 4], altitudeRange: [0, 99], hydrology: { resolution: 64 },
        terrain: { frequency: 0.002, heightScale: 99, octaves: 3, talusPasses: 0 } }";
    assert_eq!(tiles_kept(world, "layers.0={type:'mountain',center:[16,16],radius:6,height:3}"), 0);
}

#[test]
fn a_changed_elevation_file_is_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let write = |height: f32| std::fs::write(folder.path().join("a.f32"), [height.to_le_bytes(); 81].as_flattened());
    let world =
        World::from_text("{ heightmap: { path: 'a.f32', cellSize: 9 } }", &folder.path().join("w.json")).unwrap();
    write(3.0).unwrap();
    let old = Terrain::build(&world).unwrap();
    assert_eq!(rebuild(&old, &world).1, 1);
    write(8.0).unwrap();
    let (new, kept) = rebuild(&old, &world);
    assert_eq!((new.height_at(0.0, 0.0), kept), (8.0, 0));
}

#[test]
fn a_build_of_hours_stops_when_cancelled_in_any_stage() {
    let slide = "{ type: 'talus', angle: 1, passes: 100 },".repeat(20_000);
    let slow = [
        ("layers", format!("layers: [{slide}]")),
        (
            "layers",
            "layers: [{ type: 'scatter', count: 100000, landform: { type: 'plateau', radius: 900, roughness: 1 } }]"
                .into(),
        ),
        ("edits", format!("edits: [{slide} {{ type: 'plateau' }}]")),
    ];
    for (stage, keys) in slow {
        let world = World::parse(&format!("{{ tileSize: 1000, segments: 1000, terrain: {{}}, {keys} }}")).unwrap();
        let build = Build { monitor: Monitor::cancelling_within(stage, 3).into(), ..Build::default() };
        assert_eq!(Terrain::build_with(&world, &build).unwrap_err().to_string(), "cancelled");
        assert_eq!(build.monitor.progress().0, stage);
    }
}
