//! An export run again equals a fresh one, whatever has changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::select;

use super::{Export, Format, HeightRange, Options, Summary};
use crate::foundation::Monitor;
use crate::guard::OWN_FOLDER;
use crate::{Terrain, World};

const FOLDERS: [Format; 5] = [Format::Lod, Format::Scene, Format::Unity, Format::Unreal, Format::Godot];

/// Something of every kind, on tiles wide enough that a small change spares some.
const WORLD: &str = "{
    version: 1, tileSize: 96, segments: 24, grid: ['ggg', 'gg.'], altitudeRange: [0, 40],
    terrain: {heightScale: 30, frequency: 0.005, octaves: 3, talusPasses: 1},
    layers: [{type: 'mountain', center: [-100, -50], radius: 20, height: 6}],
    edits: [{type: 'crater', center: [100, -50], radius: 15, depth: 3}],
    materials: [{name: 'grass'}, {id: 7, name: 'rock', color: '#777777', mask: {slope: {min: 10, feather: 5}}}],
    forest: {density: 60, altitudeMin: 0, altitudeMax: 2}, objects: [{name: 'stones', spacing: 15}],
    markers: [{name: 'inn', position: [-110, 60]}],
}";

/// Each is one or more `--set`s, with semicolons between.
const CHANGES: &[&str] = &[
    "seed=2",
    "decor=false",
    "tileSize=80",
    "segments=20",
    "grid=['ggg','ggg']",
    "grid=['g.g','gg.']",
    "grid=['gg','gg','gg']",
    "grid=['g']",
    "grid=null;tiles=4,2",
    "terrain.gain=0.3",
    "heightmap={path:'a.f32',cellSize:40}",
    "heightmap={path:'b.f32',cellSize:40}",
    "heightmap={path:'b.f32',cellSize:40,scale:2}",
    "altitudeRange=null",
    "layers.0.height=50",
    "layers.0.center=-60,-10",
    "layers.0.enabled=false",
    "layers.1={type:'flatten',center:[-100,-50],mask:{circle:{center:[90,-60],radius:20}}}",
    "layers.1={type:'scatter',count:4,landform:{type:'crater',radius:8},mask:{height:{min:8}}}",
    "layers.1={type:'talus',angle:5,passes:3}",
    "hydrology={resolution:64}",
    "hydrology={resolution:64,seaLevel:4,courses:[{points:[[-120,-70],[40,60]]}]}",
    "hydrology={resolution:64,courses:[{points:[[60,-90],[110,-40],[60,0]]}]};reflow=detours",
    "hydrology={resolution:64};sketch={peaks:[{position:[0,0],height:90}]}",
    "wayside=exported",
    "edits.1={type:'lake',points:[[-20,-20],[30,-20],[0,30]]}",
    "edits.0.depth=40",
    "edits.0.tile=2",
    "edits.0=null",
    "edits.1={type:'sculpt',tool:'smooth',points:[[-46,-3],[-40,0]]}",
    "edits.1={type:'paint',material:7,points:[[40,40]]}",
    "edits.1={type:'plant',density:0,radius:20,points:[[0,-20]]}",
    "edits.1={type:'place',layer:'stones',position:[-48,0]}",
    "edits.1={type:'remove',position:[-90,40],radius:30}",
    "roads.0={waypoints:['inn',[110,-60]],maxGrade:0.5}",
    "roads.0={waypoints:['inn',[110,-60]],maxGrade:0.5};markers.0.position=-110,-70",
    "roads.0={waypoints:['inn',[110,-60]],maxGrade:0.5,name:'lane',enabled:false}",
    "roads.0={kind:'trail',waypoints:[{find:'spawn'},[110,-60]]};view.spawn=-110,-70",
    "roads.0={kind:'trail',waypoints:[{find:'spawn'},[110,-60]]};view.spawn=-110,60",
    "climate={treeLine:8,snowLine:20}",
    "climate={treeLine:8,snowLine:20};materials.1.mask={warmth:{max:0.5}}",
    "climate={treeLine:30,snowLine:60};biomes.0={name:'desert'}",
    "materials.1.color=#aa5533",
    "materials.1.name=cliff;materials.1.roughness=0.2",
    "materials.1.id=9",
    "materials.1.mask={curvature:{min:0.01}}",
    "materials.2={mask:{altitude:{min:0.3}}};materials.3={mask:{noise:{}}};materials.4={mask:{height:{max:3}}}",
    "materials.1=null",
    "forest.density=null;forest.count=200",
    "forest.height=9;forest.sink=1",
    "forest.mask={circle:{radius:70}}",
    "forest=null",
    "objects.0.name=Pebbles",
    "objects.0.kind=bush;objects.0.size=3",
    "objects.0.spacing=9",
    "objects.0.enabled=false",
    "objects.1={name:'posts',mask:{circle:{center:[-100,50],radius:20}}}",
    "markers.0.data={beds:4}",
    "markers.1={cell:[0,0]}",
    "skip=['edits','scatter']",
    "skip=['materials']",
    "view.mist=1",
];

/// Exports `WORLD` with changes to one folder again and again.
struct Workshop {
    home: tempfile::TempDir,
    original: World,
}

impl Workshop {
    fn new(text: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        for (name, rise) in [("a.f32", 0.3), ("b.f32", 0.5)] {
            let heights: Vec<_> = (0..81u8).flat_map(|index| (f32::from(index % 13) * rise).to_le_bytes()).collect();
            fs::write(home.path().join(name), heights).unwrap();
        }
        Self { original: World::from_text(text, &home.path().join("world.json")).unwrap(), home }
    }

    /// `None` if the changes do not go together.
    fn terrain(&self, changes: &str) -> Option<Terrain> {
        let mut world = self.original.clone();
        world.set_all(&changes.split(';').filter(|change| !change.is_empty()).collect::<Vec<_>>()).ok()?;
        Terrain::build(&world).ok()
    }

    fn export<'a>(&self, terrain: &'a Terrain, options: &Options, folder: &str) -> Export<'a> {
        Export::new(terrain, options, &self.home.path().join(folder)).unwrap()
    }

    fn run(&self, terrain: &Terrain, options: &Options, folder: &str) -> Summary {
        let export = self.export(terrain, options, folder);
        export.run(&export.guard(Path::new("")), &Monitor::default()).unwrap()
    }

    /// Every file and folder but the records.
    fn tree(&self, folder: &str) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let root = self.home.path().join(folder);
        let (mut found, mut waiting) = (BTreeMap::new(), vec![root.clone()]);
        while let Some(path) = waiting.pop() {
            let inside = fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path());
            waiting.extend(inside.filter(|path| !path.ends_with(OWN_FOLDER)));
            found.insert(path.strip_prefix(&root).unwrap().into(), fs::read(&path).ok());
        }
        found
    }

    /// Exports over what is there, and checks the result against a fresh export.
    fn export_again(&self, terrain: &Terrain, options: &Options, case: &str) -> Summary {
        let summary = self.run(terrain, options, "again");
        self.run(terrain, options, "fresh");
        let (again, fresh) = (self.tree("again"), self.tree("fresh"));
        let stale = again.keys().chain(fresh.keys()).find(|path| again.get(*path) != fresh.get(*path));
        assert_eq!((stale, &summary.notes[..]), (None, &[][..]), "{case} with {options:?}");
        assert!(self.export(terrain, options, "again").awaiting().is_empty(), "{case} with {options:?}");
        fs::remove_dir_all(self.home.path().join("fresh")).unwrap();
        summary
    }
}

fn usual(format: Format) -> Options {
    Options { format, ..Options::default() }
}

#[test]
fn every_top_level_key_is_among_the_changes() {
    let document = serde_json::to_value(World::default().document).unwrap();
    for key in document.as_object().unwrap().keys().filter(|key| *key != "version") {
        let mut changes = CHANGES.iter().flat_map(|change| change.split(';'));
        assert!(changes.any(|change| change.split(['.', '=']).next() == Some(key)), "{key}");
    }
}

#[test]
fn each_change_and_its_undoing_give_the_bytes_of_a_fresh_export() {
    for format in FOLDERS {
        let (workshop, options) = (Workshop::new(WORLD), usual(format));
        let original = workshop.terrain("").unwrap();
        workshop.run(&original, &options, "again");
        let (first, mut kept) = (workshop.tree("again"), 0);
        for change in CHANGES {
            kept += workshop.export_again(&workshop.terrain(change).expect(change), &options, change).kept;
            workshop.run(&original, &options, "again");
            assert!(workshop.tree("again") == first, "undoing {change} in {format:?}");
        }
        assert!(kept > 0, "{format:?} never reused a piece");
    }
}

fn any_options(format: Format) -> impl Strategy<Value = Options> {
    let ranges = vec![None, None, Some(HeightRange::World), Some(HeightRange::Fixed([-500.0, 500.0]))];
    let choices = (select(ranges), select(vec![None, None, Some(16)]), select(vec![None, None, Some(13)]));
    choices.prop_map(move |(range, splat_size, node_samples)| Options {
        range: range.filter(|_| !matches!(format, Format::Godot | Format::Scene)),
        splat_size: splat_size.filter(|_| matches!(format, Format::Lod | Format::Unity)),
        node_samples: node_samples.filter(|_| format == Format::Lod),
        ..usual(format)
    })
}

/// A change, new options now and then, and whether to export only the first tile.
type Step = (&'static str, Option<Options>, bool);

fn any_steps() -> impl Strategy<Value = (Options, Vec<Step>)> {
    select(&FOLDERS[..]).prop_flat_map(|format| {
        let step = (select(CHANGES), prop::option::weighted(0.2, any_options(format)), prop::bool::weighted(0.2));
        (any_options(format), prop::collection::vec(step, 6))
    })
}

proptest! {
    #![proptest_config(crate::tests::seeded(24))]

    #[test]
    fn changes_that_pile_up_give_the_bytes_of_a_fresh_export((mut options, steps) in any_steps()) {
        let (workshop, mut changes) = (Workshop::new(WORLD), String::new());
        for (change, new_options, is_partial) in steps {
            let Some(terrain) = workshop.terrain(&format!("{changes};{change}")) else { continue };
            (changes, options) = (format!("{changes};{change}"), new_options.unwrap_or(options));
            if is_partial {
                workshop.run(&terrain, &Options { tiles: Some(vec![0]), ..options.clone() }, "again");
            } else {
                workshop.export_again(&terrain, &options, &changes);
            }
        }
    }
}

fn follows(world: &str, change: &str) {
    let workshop = Workshop::new(world);
    let options = Options { splat_size: Some(16), ..usual(Format::Lod) };
    workshop.run(&workshop.terrain("").unwrap(), &options, "again");
    assert!(workshop.export_again(&workshop.terrain(change).unwrap(), &options, change).built > 1);
}

#[test]
fn tiles_that_a_rerouted_road_has_left_are_rebuilt() {
    follows(
        "{seed: 3, tileSize: 128, segments: 64, tiles: [5, 5], roads: [{waypoints: [[-300, 0], [300, 0]]}],
          terrain: {frequency: 0.003, heightScale: 60, talusPasses: 0}}",
        "layers.0={type:'mountain',center:[0,0],radius:55,height:14}",
    );
}

#[test]
fn a_hill_between_the_skeletons_samples_reaches_its_neighbours() {
    follows(
        "{tileSize: 512, segments: 256, tiles: [4, 4], altitudeRange: [0, 200], hydrology: {resolution: 64},
          terrain: {frequency: 0.001, heightScale: 200, octaves: 3, talusPasses: 0}}",
        "layers.0={type:'mountain',center:[160,288],radius:10,height:3}",
    );
}

#[test]
fn tiles_await_when_the_worlds_range_has_moved() {
    let (workshop, options) = (Workshop::new(WORLD), usual(Format::Unity));
    workshop.run(&workshop.terrain("").unwrap(), &options, "again");
    let deeper = workshop.terrain("edits.0.depth=90").unwrap();
    workshop.run(&deeper, &Options { tiles: Some(vec![2]), ..options.clone() }, "again");
    assert_eq!(workshop.export(&deeper, &options, "again").awaiting(), [0, 1, 3, 4]);
}
