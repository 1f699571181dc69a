//! Edit mode and files, through the real window. These need an adapter and an X server, and are run by `scripts/test`.

use crate::desktop::{Desktop, wait_for};
use crate::sandbox::Sandbox;

/// Flat, with a sample every 2 m, and seen from above at 2 pixels to the metre.
const WORLD: &str = r#"// A meadow.
{
  "tileSize": 110, "segments": 55, "tiles": [2, 2],
  "forest": { "density": 150, "altitudeMin": 0, "densityFrequency": 0 },
  "view": { "bookmarks": [{ "camera": [-80, 268, 5.6], "lookAt": [-80, 0, 0] }] }
}"#;
const SIZE: [usize; 2] = [800, 500];
const DAMP_MEADOW: u16 = 2;

fn on_screen([x, z]: [i32; 2]) -> String {
    format!("mousemove {} {}", 560 + 2 * x, 250 + 2 * z)
}

/// Waits for the panel to answer an action, so that the next one finds it laid out.
fn panel_after(desktop: &Desktop, what: &str, action: impl Fn()) {
    let panel = || desktop.settled([0, 0], [300, 470]);
    let before = panel();
    action();
    wait_for(what, || (desktop.pixels([0, 0], [300, 470]) != before).then_some(()));
    panel();
}

fn press(desktop: &Desktop, what: &str, [x, y]: [usize; 2]) {
    desktop.xdotool(&format!("mousemove {x} {y}"));
    panel_after(desktop, what, || _ = desktop.xdotool("click 1"));
}

fn keys(desktop: &Desktop, keys: &str) {
    panel_after(desktop, keys, || _ = desktop.xdotool(&format!("key {keys}")));
}

fn drag(desktop: &Desktop, from: [i32; 2], to: [i32; 2]) {
    desktop.xdotool(&format!("{} mousedown 1 {} mouseup 1", on_screen(from), on_screen(to)));
}

fn wait_for_title(desktop: &Desktop, start: &str) {
    wait_for(start, || desktop.title().starts_with(start).then_some(()));
}

/// Whether some autosave holds `text`.
fn autosaved(sandbox: &Sandbox, text: &str) -> bool {
    let files = std::fs::read_dir(sandbox.path("state/autosave")).into_iter().flatten().flatten();
    let mut whole = files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "json"));
    whole.any(|path| std::fs::read_to_string(path).is_ok_and(|saved| saved.contains(text)))
}

#[test]
#[ignore = "needs an adapter, Xvfb and xdotool"]
fn what_is_shaped_in_the_window_survives_a_kill_and_reaches_the_export() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json --format lod -o before");
    let desktop = Desktop::launch(&sandbox, "world.json", SIZE);
    keys(&desktop, "F2");
    press(&desktop, "the Tiles tab", [202, 40]);
    press(&desktop, "tile 0", [60, 120]);
    press(&desktop, "confining edits", [16, 426]);
    press(&desktop, "the Tools tab", [30, 40]);
    keys(&desktop, "l");
    desktop.xdotool(&format!("{} click 1 {} click 1", on_screen([-80, -60]), on_screen([-2, -60])));
    keys(&desktop, "Return b");
    press(&desktop, "freeing edits", [16, 429]);
    drag(&desktop, [-30, 40], [30, 40]);
    keys(&desktop, "m");
    press(&desktop, "the damp meadow's swatch", [195, 440]);
    drag(&desktop, [40, -70], [80, -70]);
    keys(&desktop, "n n");
    drag(&desktop, [30, -20], [90, -20]);
    // Two strokes are undone, and the first of them redone.
    drag(&desktop, [30, 80], [90, 80]);
    desktop.xdotool("key ctrl+z ctrl+z ctrl+shift+z");
    wait_for_title(&desktop, "*world.json");
    desktop.xdotool("key ctrl+s");
    wait_for_title(&desktop, "world.json");
    assert!(sandbox.read("world.json").starts_with(b"// A meadow."));

    // This one is never saved.
    desktop.xdotool(&format!("key g {} click 1", on_screen([-70, 70])));
    wait_for("the autosave", || autosaved(&sandbox, "mountain").then_some(()));
    drop(desktop);

    let desktop = Desktop::launch(&sandbox, "world.json", SIZE);
    desktop.xdotool("key Return");
    wait_for_title(&desktop, "*world.json");
    keys(&desktop, "F2");
    press(&desktop, "the Export tab", [280, 40]);
    desktop.click([34, 280]);
    wait_for("the export", || sandbox.path("world-lod/manifest.json").exists().then_some(()));
    keys(&desktop, "ctrl+q");
    desktop.xdotool("key Return");
    let mut program = desktop.program;
    assert!(wait_for("saving and quitting", || program.0.try_wait().unwrap()).success());
    assert!(!autosaved(&sandbox, ""));

    sandbox.run("export world.json --format lod -o after");
    assert_eq!(sandbox.differences("world-lod", "after"), [""; 0]);
    sandbox.run("export world.json -o heights.f32");
    let heights = sandbox.floats("heights.f32");
    let height = |x: i32, z: i32| heights[((z + 110) / 2 * 111 + (x + 110) / 2) as usize];
    assert!(height(-40, -60) > 5.0 && height(-6, -60) > 1.0, "the ridge");
    assert_eq!([height(0, -60), height(4, -60)], [0.0; 2], "the ridge stays on its tile");
    assert!([-10, 0, 10].iter().all(|&x| height(x, 40) > 1.0), "the stroke crosses the border");
    assert!(height(-70, 70) > 5.0, "the recovered mountain");
    let material = |folder: &str| {
        let (side, ids) = sandbox.grey_png(&format!("{folder}/splat/tile_1.png"));
        ids[side * 40 / 110 * side + side * 60 / 110]
    };
    assert!(material("before") != DAMP_MEADOW && material("world-lod") == DAMP_MEADOW);
    let trees = |folder: &str, tile: u32, z: f32| {
        let records = sandbox.floats(&format!("{folder}/instances/tile_{tile}/forest.bin"));
        records.chunks(5).filter(|tree| (35.0..85.0).contains(&tree[0]) && (tree[2] - z).abs() < 9.0).count()
    };
    assert!(trees("before", 1, -20.0) > 3 && trees("world-lod", 1, -20.0) == 0, "the clearing that was redone");
    assert!(trees("world-lod", 3, 80.0) > 3, "the clearing that was undone");
}

#[test]
#[ignore = "needs an adapter, Xvfb and xdotool"]
fn the_window_follows_its_file_and_opens_another() {
    let sandbox = Sandbox::new(WORLD);
    let desktop = Desktop::launch(&sandbox, "world.json", SIZE);
    let top = || desktop.pixels([320, 10], [200, 60]);
    desktop.settled([320, 10], [200, 60]);
    let before = top();
    sandbox.write("world.json", WORLD.replace("tileSize", "tileSise"));
    wait_for("the error", || (top() != before).then_some(()));
    assert!(desktop.title().starts_with("world.json, seed 1 "));
    sandbox.write("world.json", WORLD.replace("\"tileSize\"", "\"seed\": 7, \"tileSize\""));
    wait_for_title(&desktop, "world.json, seed 7 ");

    sandbox.write("other.json", "{ version: 1, seed: 9 }");
    let bright = desktop.settled([0, 0], [300, 470]);
    desktop.xdotool("key ctrl+o");
    wait_for("the dialog", || (desktop.pixels([0, 0], [300, 470]) != bright).then_some(()));
    // The cursor blinks, so only the panel's top can settle.
    desktop.settled([0, 0], [160, 100]);
    desktop.xdotool("type other.json");
    desktop.xdotool("key Return");
    wait_for_title(&desktop, "other.json, seed 9 ");
    desktop.quit();
}

#[test]
#[ignore = "needs an adapter, Xvfb and xdotool"]
fn a_marker_is_placed_and_saved_without_the_overrides_or_a_new_seed() {
    let sandbox = Sandbox::new(WORLD);
    let desktop = Desktop::launch(&sandbox, "world.json --set forest=null --seed 9", SIZE);
    keys(&desktop, "F2");
    keys(&desktop, "r g g g g");
    desktop.xdotool(&format!("{} click 1", on_screen([0, 0])));
    wait_for_title(&desktop, "*world.json, seed 9 ");
    desktop.xdotool("key ctrl+s");
    wait_for_title(&desktop, "world.json, seed 9 ");
    desktop.quit();
    let saved = String::from_utf8(sandbox.read("world.json")).unwrap();
    assert!(saved.contains("marker 1") && saved.contains(r#""density": 150"#) && !saved.contains("seed"), "{saved}");
}

#[test]
#[ignore = "needs an adapter"]
fn render_takes_stages_and_overlays_and_bench_edit_gives_its_figures() {
    let sandbox = Sandbox::new(WORLD);
    let picture = |flags: &str| {
        sandbox.run(&format!("render world.json -o a.png --size 96x64 --quality low {flags}"));
        sandbox.read("a.png")
    };
    let hill = "--set edits.0={type:'mountain',center:[-80,0]}";
    assert_eq!(picture(&format!("--stage layers {hill}")), picture("--stage layers"));
    assert_ne!(picture(&format!("--stage edits {hill}")), picture("--stage edits"));
    assert_ne!(picture("--overlay density"), picture("--overlay mask:snow"));
    sandbox.says("render world.json -o a.png --overlay slop", 2, "height, contours, slope");
    let figures: serde_json::Value = serde_json::from_str(&sandbox.run("bench edit world.json --strokes 20")).unwrap();
    assert!(figures["withStrokes"]["dabMs"].as_f64().unwrap() > 0.0, "{figures}");
}
