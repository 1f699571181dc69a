use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use glam::{DVec2, DVec3};
use serde_json::json;

use super::*;
use crate::terrain::Lattice;
use crate::world::{SculptTool, Waypoint};
use crate::{Terrain, World};

const MEADOW: &str =
    "// mine\n{ tileSize: 100, segments: 50, tiles: [2, 2], forest: { density: 200, altitudeMin: 0 } }";

fn session(text: &str) -> Session {
    Session::new(World::parse(text).unwrap(), Path::new("built-in"), Some(text.into()))
}

fn on_disk(text: &str) -> (tempfile::TempDir, PathBuf, Session) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.json");
    fs::write(&path, text).unwrap();
    let session = Session::open(&path).unwrap();
    (folder, path, session)
}

/// A session on a file, as if opened with `--set` for each assignment.
pub(crate) fn overridden(path: &Path, assignments: &[&str]) -> Session {
    let (written, text) = World::open(path).unwrap();
    let mut world = written.clone();
    world.set_all(assignments).unwrap();
    let overrides = Overrides::between(&written, &world, assignments.iter().map(|&text| text.into()).collect());
    Session::new(world, path, text).with_overrides(overrides.unwrap())
}

fn built(session: &Session) -> Terrain {
    session.document().validate().unwrap();
    Terrain::build(session.world()).unwrap()
}

/// Uses a tool as the pointer would: a line is clicked out, and anything else dragged through the places.
fn apply(toolbox: &mut Toolbox, session: &mut Session, tool: Tool, places: &[[f64; 2]]) {
    let terrain = built(session);
    let picker = GroundPicker { terrain: &terrain, coarse: terrain.survey(), eye: DVec3::Y * 300.0 };
    toolbox.choose(session, tool);
    for (index, &place) in places.iter().enumerate() {
        if index == 0 || tool.is_line() {
            toolbox.press(session, &picker, picker.lift(place.into(), 0.0));
        } else {
            toolbox.drag(session, place.into());
        }
    }
    toolbox.release(session);
    toolbox.finish_line(session);
}

#[test]
fn the_first_river_in_a_dry_world_leaves_the_far_ground_and_the_materials() {
    let mut session = session("{ tileSize: 400, segments: 128, terrain: { heightScale: 60, frequency: 0.02 } }");
    let west = |session: &Session| built(session).bake(crate::Rect { min: [-200.0; 2], max: [0.0, 200.0] }).unwrap();
    let before = (west(&session), session.document().effective_materials());
    apply(&mut Toolbox::new(8.0), &mut session, Tool::River, &[[150.0, 0.0], [200.0, 10.0]]);
    assert_eq!(session.document().hydrology.as_ref().unwrap().courses.len(), 1);
    assert!((west(&session), session.document().effective_materials()) == before);
}

#[test]
fn every_tool_makes_a_valid_change_in_one_undo_step() {
    use SculptTool::*;
    use Tool::*;
    let others = [Mountain, Crater, Plateau, Marker, Ridge, Valley, River, Lake, Road, Trail, Region];
    let brushes = [Raise, Lower, Smooth, Flatten, Roughen].map(Sculpt);
    for tool in others.into_iter().chain(brushes).chain([Paint, Erase, Plant, Clear, Place, Remove]) {
        let (mut session, mut toolbox) = (session(MEADOW), Toolbox::new(8.0));
        session.edit(|document| document.forest.as_mut().unwrap().density_frequency = 0.0);
        let before = session.world().clone();
        apply(&mut toolbox, &mut session, tool, &[[-30.0, -20.0], [25.0, -10.0], [0.0, 40.0]]);
        let after = session.world().clone();
        assert_ne!(after, before, "{tool:?}");
        built(&session);
        session.undo();
        assert_eq!(session.world(), &before, "{tool:?}");
        session.redo();
        assert_eq!(session.world(), &after, "{tool:?}");
    }
}

#[test]
fn a_confined_stroke_leaves_the_neighbours_as_they_were() {
    let (mut session, mut toolbox) = (session(MEADOW), Toolbox::new(20.0));
    toolbox.brush.tile = Some(0);
    apply(&mut toolbox, &mut session, Tool::Sculpt(SculptTool::Raise), &[[-40.0, -50.0], [40.0, -50.0]]);
    let terrain = built(&session);
    assert!(terrain.height_at(-20.0, -50.0) > 1.0);
    assert_eq!([0.0, 20.0].map(|x| terrain.height_at(x, -50.0)), [0.0; 2]);
    assert_eq!(edits_by_tile(session.document(), terrain.lattice()), [vec![0], vec![], vec![], vec![]]);

    session.edit(grow_world);
    assert_eq!(built(&session).height_at(-20.0, -50.0), terrain.height_at(-20.0, -50.0));
    assert_eq!(built(&session).sample_height(150.0, 150.0), None);
    session.edit(|document| set_ground(document, [15], true));
    assert_eq!(built(&session).sample_height(150.0, 150.0), Some(0.0));
}

#[test]
fn single_trees_come_and_go_even_in_a_world_with_no_forest() {
    let (mut session, mut toolbox) = (session("{}"), Toolbox::new(8.0));
    let trees = |session: &Session| built(session).trees(crate::Rect::EVERYWHERE).len();
    apply(&mut toolbox, &mut session, Tool::Place, &[[10.0, 10.0]]);
    assert_eq!(trees(&session), 1);
    apply(&mut toolbox, &mut session, Tool::Remove, &[[12.0, 9.0]]);
    assert_eq!(trees(&session), 0);
    apply(&mut toolbox, &mut session, Tool::Plant, &[[-30.0, 0.0], [30.0, 0.0]]);
    assert!(trees(&session) > 20);
}

#[test]
fn handles_move_resize_and_add_points() {
    let mut session = session(r#"{layers: [{type: "crater", floorRadius: 10}, {type: "ridge"}]}"#);
    let mut drag = |index, grip, from: [f64; 2], to: [f64; 2]| {
        let (mut toolbox, item) = (Toolbox::new(1.0), Item { list: List::Layers, index });
        toolbox.grab(&mut session, item, grip, from.into(), &Lattice::new(&Default::default()));
        toolbox.drag(&mut session, DVec2::splat(77.0));
        toolbox.drag(&mut session, to.into());
        item.get(session.document()).unwrap()
    };
    assert_eq!(drag(0, Grip::Size, [20.0, 0.0], [0.0, 8.0])["floorRadius"], 4.0);
    assert_eq!(drag(0, Grip::Whole, [1.0, 1.0], [6.0, 3.0])["center"], json!([5.0, 2.0]));
    assert_eq!(
        drag(1, Grip::After(0), [0.0, 0.0], [0.0, 9.0])["points"],
        json!([[-40.0, 0.0], [0.0, 9.0], [40.0, 0.0]])
    );
}

#[test]
fn rays_meet_the_nearest_ground_and_pass_through_holes() {
    let terrain = crate::tests::terrain(r#"{tileSize: 100, grid: ["gg."], layers: [{type: "mountain"}]}"#);
    let picker = GroundPicker { terrain: &terrain, coarse: terrain.survey(), eye: DVec3::new(-400.0, 20.0, 0.0) };
    let toward = |x: f64| picker.pick((DVec3::X * x - picker.eye).normalize());
    assert!(toward(-100.0).unwrap().distance(DVec3::X * -100.0) < 0.1);
    assert!((-40.0..0.0).contains(&toward(45.0).unwrap().x));
    let above = GroundPicker { eye: DVec3::new(100.0, 50.0, 0.0), ..picker };
    assert_eq!((above.pick(DVec3::NEG_Y), above.pick(DVec3::Y)), (None, None));
}

#[test]
fn every_list_takes_new_entries_and_reorders() {
    let mut session = session("{}");
    for list in List::ALL {
        let first = list.len(session.document());
        session.edit(|document| {
            for name in ["a", "b"] {
                list.add(document, json!({ "type": "mountain", "name": name })).unwrap();
            }
            Item { list, index: first + 1 }.move_to(document, first);
        });
        assert!(Item { list, index: first }.label(session.document()).starts_with('b'), "{list:?}");
    }
    session.document().validate().unwrap();
}

#[test]
fn references_follow_renames_and_removals_and_nonsense_is_refused() {
    let mut session = session(
        r#"{objects: [{name: "a"}], markers: [{name: "inn", position: [3, 4]}], roads: [{waypoints: ["inn", [9, 9]]}],
            edits: [{type: "place", layer: "a"}, {type: "paint", material: 5}]}"#,
    );
    session.edit(|document| (document.objects[0].name, document.markers[0].name) = ("b".into(), "pub".into()));
    assert_eq!(Item { list: List::Edits, index: 0 }.get(session.document()).unwrap()["layer"], "b");
    assert_eq!(session.document().roads[0].waypoints[0], Waypoint::Marker("pub".into()));
    for (list, index) in [(List::Objects, 0), (List::Markers, 0), (List::Materials, 5)] {
        session.edit(|document| Item { list, index }.remove(document));
    }
    assert!(session.document().edits.is_empty() && session.take_refusal().is_none());
    session.edit(|document| document.altitude_range = Some([5.0, 1.0]));
    assert!(session.take_refusal().unwrap().starts_with("altitudeRange"));
    session.document().validate().unwrap();
}

#[test]
fn play_is_not_unsaved_work_but_editing_is() {
    let mut session = session("{}");
    session.edit(|document| document.seed = 2);
    assert_eq!(session.title(), "built-in");
    session.set_editing(true);
    session.edit(|document| document.seed = 3);
    assert_eq!(session.title(), "*built-in");
    session.undo();
    assert!(!session.has_unsaved_work());
}

#[test]
fn the_file_is_followed_unless_it_is_broken_or_work_would_be_lost() {
    let (_folder, path, mut session) = on_disk("{seed: 1, tiles: [1, 1]}");
    let write = |session: &mut Session, text| {
        fs::write(&path, text).unwrap();
        session.check_disk();
        session.document().seed
    };
    assert_eq!(write(&mut session, "{version: 1, seed: 2}"), 2);
    assert_eq!(write(&mut session, "{version: 1, sede: 3}"), 2);
    assert!(matches!(session.problem(), Some(FileProblem::Broken(error)) if error.contains("seed")));
    session.edit(|document| document.seed = 4);
    assert_eq!(write(&mut session, "{version: 1, seed: 5}"), 4);
    session.take_theirs();
    assert_eq!((session.document().seed, session.has_unsaved_work()), (5, false));
    session.undo();
    assert_eq!((session.document().seed, session.has_unsaved_work()), (4, true));
}

#[test]
fn of_two_windows_saving_one_world_at_once_only_one_gets_through_unasked() {
    let (folder, path, _) = on_disk(MEADOW);
    for round in 0..20 {
        let mut sessions = [1, 2].map(|_| Session::open(&path).unwrap());
        let (path, state) = (&path, folder.path());
        let outcomes = std::thread::scope(|scope| {
            let saves = sessions.iter_mut().zip([100, 200]).map(|(session, seed)| {
                session.edit(|document| document.seed = seed + round);
                scope.spawn(move || session.save(path, false, state).unwrap())
            });
            saves.collect::<Vec<_>>().into_iter().map(|save| save.join().unwrap()).collect::<Vec<_>>()
        });
        let winner = outcomes.iter().position(|&outcome| outcome == Saved::Done).unwrap();
        assert_eq!(outcomes[1 - winner], Saved::WouldOverwrite);
        assert_eq!(World::load(path).unwrap().document, *sessions[winner].document());
        assert!(sessions[1 - winner].has_unsaved_work());
    }
    assert!(fs::read_to_string(&path).unwrap().starts_with("// mine"));
}

#[test]
fn a_failed_save_says_why_and_loses_nothing() {
    let (folder, path, mut session) = on_disk(MEADOW);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    session.edit(|document| document.seed = 9);
    for (target, reason) in [(path.clone(), "read-only"), (folder.path().join("gone/world.json"), "no folder")] {
        assert!(format!("{:#}", session.save(&target, false, folder.path()).unwrap_err()).contains(reason));
    }
    assert!(session.has_unsaved_work() && session.file() == Some(&path));
    assert_eq!(fs::read_to_string(&path).unwrap(), MEADOW);
}

const TUNED: &str = r#"{
  "seed": 3, "tileSize": 64, "segments": 32, "terrain": {},
  "layers": [{ "type": "mountain" }, { "type": "crater" }],
  // hand-tuned forest
  "forest": { "density": 333 }
}"#;

fn stroke(session: &mut Session) {
    apply(&mut Toolbox::new(8.0), session, Tool::Sculpt(SculptTool::Raise), &[[0.0, 0.0]]);
}

#[test]
fn overrides_last_for_the_run_and_stay_out_of_the_file() {
    let (folder, path, mut plain) = on_disk(TUNED);
    let assignments = ["forest=null", "seed=9", "terrain.warp=2", "layers.0.height=3", "edits.0={type:'crater'}"];
    let mut session = overridden(&path, &assignments);
    for _ in 0..2 {
        for session in [&mut session, &mut plain] {
            stroke(session);
            session.edit(|document| document.terrain.as_mut().unwrap().octaves += 1);
        }
        assert_eq!(session.save(&path, false, folder.path()).unwrap(), Saved::Done);
        assert_eq!(World::load(&path).unwrap().document, *plain.document());
        assert!(!session.has_unsaved_work() && session.document().seed == 9 && session.document().forest.is_none());
    }
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("// hand-tuned forest"));

    fs::write(&path, text.replace("\"tileSize\": 64", "\"tileSize\": 80")).unwrap();
    session.check_disk();
    assert_eq!((session.document().tile_size, session.document().seed), (Some(80.0), 9));

    // A key that the user sets is theirs, and another file gets all that is shown.
    session.edit(|document| document.seed = 5);
    assert_eq!(session.save(&path, false, folder.path()).unwrap(), Saved::Done);
    let saved = World::load(&path).unwrap().document;
    assert!(saved.seed == 5 && saved.forest.is_some());
    let copy = folder.path().join("copy.json");
    assert_eq!(session.save(&copy, false, folder.path()).unwrap(), Saved::Done);
    assert_eq!(World::load(&copy).unwrap().document, *session.document());
}

#[test]
fn work_that_builds_on_an_override_is_not_saved_unasked() {
    type Work = fn(&mut crate::world::Document);
    let cases: [(&str, Work); 4] = [
        ("forest=null", |document| document.forest = Some(Default::default())),
        ("layers.1.depth=1", |document| _ = document.layers.remove(0)),
        ("objects.0={name:'a'}", |document| _ = List::Edits.add(document, json!({ "type": "place", "layer": "a" }))),
        ("tiles=3,3", |document| _ = List::Edits.add(document, json!({ "type": "crater", "tile": 0 }))),
    ];
    for (assignment, work) in cases {
        let (folder, path, _) = on_disk(TUNED);
        let mut session = overridden(&path, &[assignment]);
        session.edit(work);
        assert_eq!(session.save(&path, true, folder.path()).unwrap(), Saved::NeedsOverrides, "{assignment}");
        assert_eq!(fs::read_to_string(&path).unwrap(), TUNED);
    }
}

#[test]
fn recovered_work_still_leaves_the_overrides_out() {
    let (folder, path, _) = on_disk(TUNED);
    let mut session = overridden(&path, &["forest=null"]);
    stroke(&mut session);
    Autosave::new(folder.path(), Duration::ZERO).follow(&session);
    let mut recovered = None;
    wait_until(|| {
        recovered = AbandonedWork::all(folder.path()).first().map(|work| work.recover().unwrap());
        recovered.is_some()
    });
    assert_eq!(recovered.unwrap().save(&path, false, folder.path()).unwrap(), Saved::Done);
    let saved = World::load(&path).unwrap().document;
    assert!(saved.forest.is_some() && saved.edits.len() == 1);
}

#[cfg(unix)]
#[test]
fn a_linked_world_watches_and_guards_the_file_beside_the_real_one() {
    let (folder, real, _) = on_disk(r#"{ "heightmap": { "path": "maps\\h.f32" } }"#);
    let [heights, link, disguised] = ["maps/h.f32", "a/b/w.json", "a/h.json"].map(|name| folder.path().join(name));
    [&heights, &link].iter().for_each(|file| fs::create_dir_all(file.parent().unwrap()).unwrap());
    fs::write(&heights, [0; 16]).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    std::os::unix::fs::symlink(&heights, &disguised).unwrap();

    let mut session = Session::open(&link).unwrap();
    assert!(!session.check_assets());
    fs::write(&heights, [0; 36]).unwrap();
    assert!(session.check_assets() && !session.check_assets());
    assert!(format!("{:#}", session.save(&disguised, true, folder.path()).unwrap_err()).contains("heightmap"));
    assert_eq!(fs::read(&heights).unwrap(), [0; 36]);

    session.edit(|document| document.seed = 2);
    assert_eq!(session.save(&link, false, folder.path()).unwrap(), Saved::Done);
    assert!(link.is_symlink() && World::load(&real).unwrap().document == *session.document());
}

#[test]
fn a_marker_in_a_tile_of_an_elevation_file_keeps_its_place() {
    let (folder, _, mut session) = on_disk(
        r#"{ heightmap: { path: "h.f32", size: [6001, 3], cellSize: 1 },
            markers: [{ name: "inn", cell: [0, 0] }], roads: [{ waypoints: ["inn", [9, 0]] }] }"#,
    );
    fs::write(folder.path().join("h.f32"), [0; 6001 * 3 * 4]).unwrap();
    let (terrain, marker) = (built(&session), Item { list: List::Markers, index: 0 });
    session.set_lattice(terrain.lattice());
    assert_eq!(Figure::of(marker, session.document(), terrain.lattice()).unwrap().anchor(), DVec2::new(-952.0, 0.0));
    session.edit(|document| marker.remove(document));
    assert_eq!(session.document().roads[0].waypoints[0], Waypoint::At(crate::world::Point([-952.0, 0.0])));
}

#[test]
fn paint_follows_a_material_to_its_new_id() {
    let mut session = session(r#"{ materials: [{}, { id: 4 }], edits: [{ type: "paint", material: 4 }] }"#);
    session.edit(|document| document.materials[1].id = Some(9));
    assert_eq!(json!(session.document().edits[0])["material"], 9);
}

#[test]
fn only_abandoned_work_is_offered_and_only_to_one_window() {
    let (folder, path, mut session) = on_disk(MEADOW);
    let state = folder.path();
    session.edit(|document| document.seed = 9);
    let mut autosave = Autosave::new(state, Duration::ZERO);
    autosave.follow(&session);
    wait_until(|| autosaves(state) == 1);
    assert!(AbandonedWork::all(state).is_empty());
    drop(autosave);

    fs::write(&path, "{version: 1, seed: 3}").unwrap();
    // A process that another test is starting holds copies of this one's locks for a moment.
    let mut abandoned = Vec::new();
    wait_until(|| {
        abandoned = AbandonedWork::all(state);
        !abandoned.is_empty()
    });
    assert!(AbandonedWork::all(state).is_empty());
    let mut recovered = abandoned[0].recover().unwrap();
    assert!(
        recovered.document() == session.document() && matches!(recovered.problem(), Some(FileProblem::Conflict(..)))
    );
    let mut autosave = abandoned.remove(0).resume(Duration::ZERO);
    recovered.keep_mine();
    assert_eq!(recovered.save(&path, false, state).unwrap(), Saved::Done);
    autosave.follow(&recovered);
    drop(autosave);
    assert_eq!(autosaves(state), 0);
}

fn autosaves(state: &Path) -> usize {
    let entries = fs::read_dir(state.join("autosave")).into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "json")).count()
}

fn wait_until(mut done: impl FnMut() -> bool) {
    let mut tries = (0..60_000).inspect(|_| std::thread::sleep(Duration::from_millis(1)));
    assert!(tries.any(|_| done()), "waited a minute in vain");
}

/// Runs the calling test again in a process that counts up the seed and hands each session to `keep`, for ever. Kills
/// that 100 times, each a little after it is `ready`, and lets `check` look at what is left.
fn kill_repeatedly(
    mut keep: impl FnMut(&mut Session, &Path),
    ready: impl Fn(&Path) -> bool,
    mut check: impl FnMut(&Path),
) {
    const VICTIM: &str = "RIDGELINE_TEST_VICTIM";
    if let Some(folder) = std::env::var_os(VICTIM).map(PathBuf::from) {
        let mut session = Session::open(&folder.join("world.json")).unwrap();
        loop {
            session.edit(|document| document.seed += 1);
            keep(&mut session, &folder);
            fs::write(folder.join("running"), "").unwrap();
        }
    }
    let layers = r#"{"type": "mountain"},"#.repeat(100);
    let (folder, _, _) = on_disk(&format!("// mine\n{{seed: 1, layers: [{layers}]}}"));
    for round in 0..100 {
        _ = fs::remove_file(folder.path().join("running"));
        let mut victim = Command::new(std::env::current_exe().unwrap());
        victim.args(["--exact", std::thread::current().name().unwrap()]).env(VICTIM, folder.path());
        let mut victim = victim.stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| ready(folder.path()));
        std::thread::sleep(Duration::from_micros(u64::from(crate::foundation::math::mix(round) % 12_000)));
        victim.kill().unwrap();
        victim.wait().unwrap();
        check(folder.path());
    }
}

#[test]
fn a_killed_save_leaves_a_whole_file() {
    let mut last = 1;
    kill_repeatedly(
        |session, folder| assert_eq!(session.save(&folder.join("world.json"), false, folder).unwrap(), Saved::Done),
        |folder| folder.join("running").exists(),
        |folder| {
            let (world, text) = World::open(&folder.join("world.json")).unwrap();
            assert!(world.document.seed > last && world.document.layers.len() == 100);
            assert!(text.unwrap().starts_with("// mine"));
            last = world.document.seed;
        },
    );
}

#[test]
fn a_killed_autosave_can_be_recovered() {
    let mut autosave = None;
    kill_repeatedly(
        |session, folder| {
            autosave.get_or_insert_with(|| Autosave::new(folder, Duration::ZERO)).follow(session);
            std::thread::sleep(Duration::from_micros(200));
        },
        |folder| autosaves(folder) == 1,
        |folder| {
            let [work] = AbandonedWork::all(folder).try_into().ok().unwrap();
            let session = work.recover().unwrap();
            assert!(session.has_unsaved_work() && session.document().seed > 1);
            assert_eq!(session.document().layers.len(), 100);
            work.discard();
        },
    );
}

#[test]
fn searches_that_begin_at_one_place_stay_apart_when_their_road_is_reshaped() {
    let world = r#"{ roads: [{ kind: "trail", waypoints: [{ find: "spawn" }, { find: "summit" }] }] }"#;
    let (mut document, item) = (session(world).document().clone(), Item { list: List::Roads, index: 0 });
    let (lattice, before) = (crate::terrain::Lattice::new(&document), document.roads[0].waypoints.clone());
    let figure = Figure::of(item, &document, &lattice).unwrap();
    figure.dragged(Grip::After(0), DVec2::ZERO, DVec2::new(5.0, 6.0)).store(item, &mut document, &lattice);
    let after = &document.roads[0].waypoints;
    assert_eq!((after.len(), &after[0], &after[2]), (3, &before[0], &before[1]));
}
