//! `import`: what is painted on an export comes back, and nothing else does.

use crate::sandbox::Sandbox;

const WORLD: &str = "// Mine.
{ tileSize: 64, segments: 64, tiles: [2, 2], terrain: {heightScale: 30}, altitudeRange: [0, 40], forest: {density: 500, altitudeMin: 0} }";
const EXPORT: &str = "export world.json --format lod --node-samples 33 --range -50,100 -o out";

fn exported() -> Sandbox {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run(EXPORT);
    sandbox.run(&EXPORT.replace("out", "before"));
    sandbox
}

fn blot(x: u32, y: u32) -> bool {
    (x as i32 - 14).pow(2) + (y as i32 - 19).pow(2) < 50
}

/// The levels of an image, whether it was saved in grey or in colour.
fn levels(sandbox: &Sandbox, name: &str) -> Vec<u16> {
    image::open(sandbox.path(name)).unwrap().into_rgb16().pixels().map(|pixel| pixel[0]).collect()
}

#[test]
fn the_next_export_holds_exactly_what_was_painted() {
    type Brush = fn(u32, u16) -> u16;
    let brushes: [(&str, Brush); 3] = [
        ("splat/tile_1.png", |x, _| 10 + x as u16 % 3),
        ("instances/tile_1/forest.png", |x, _| 9 * x as u16),
        ("height/tile_1/lod0/x1_z0.png", |x, level| level + 20 * x as u16),
    ];
    for (name, brush) in brushes {
        let (sandbox, file) = (exported(), format!("out/{name}"));
        sandbox.paint(&file, |x, y, level| if blot(x, y) { brush(x, level) } else { level });
        let painted = levels(&sandbox, &file);
        // A second time changes nothing more.
        (0..2).for_each(|_| assert!(sandbox.run(&format!("import world.json {file}")).contains("brought back")));
        let said = sandbox.run(EXPORT);
        assert!(said.contains("1 built, 3 up to date") && !said.contains("was changed"), "{name}: {said}");
        assert!(levels(&sandbox, &file) == painted, "{name}");
        let text = String::from_utf8(sandbox.read("world.json")).unwrap();
        assert!(text.starts_with("// Mine.") && text.matches("world-painted/").count() == 1, "{text}");
        let strays = sandbox.differences("before", "out");
        assert!(strays.iter().all(|name| name.contains("tile_1") || name.ends_with(".json")), "{strays:?}");
    }
}

#[test]
fn an_export_says_how_to_bring_a_painted_file_back_and_later_work_stays() {
    let sandbox = exported();
    sandbox.paint("out/splat/tile_0.png", |x, y, level| if blot(x, y) { 11 } else { level });
    sandbox.run(
        "new world.json --set edits.0={type:'paint',material:13,radius:4,points:[[-10,-10]]} -o world.json --force",
    );
    let said = sandbox.run(EXPORT);
    let command =
        said.split_once("run: ridgeline ").expect(&said).1.replace("WORLD", "world.json").replace(['\'', '"'], "");
    sandbox.run(&command);
    sandbox.run(EXPORT);
    let ids = sandbox.grey_png("out/splat/tile_0.png").1;
    assert_eq!([ids[19 * 64 + 14], ids[54 * 64 + 54]], [11, 13]);
}

#[test]
fn a_folder_is_searched_and_what_cannot_be_meant_is_refused() {
    let sandbox = exported();
    assert!(sandbox.run("import world.json out").contains("Nothing there"));
    sandbox.paint("out/splat/tile_2.png", |x, y, level| if blot(x, y) { 77 } else { level });
    sandbox.says("import world.json out", 1, "grey level 77");
    sandbox.grey_image("out/splat/tile_2.png", 32, |_, _| 0);
    sandbox.says("import world.json out", 1, "now has 32×32");
    sandbox.grey_image("out/height/tile_0/lod0/x0_z0.png", 33, |_, _| 0);
    sandbox.says("import world.json out/height", 1, "8 bits");
    sandbox.says("import world.json out/diffuse/tile_0.png", 1, "is not a splat map");
    sandbox.says("import playground out/splat/tile_0.png", 1, "save it first");
    assert_eq!(sandbox.read("world.json"), WORLD.as_bytes());
}

const SPLAT: &str = "out/splat/tile_0.png";
const NODE: &str = "out/height/tile_0/lod0/x0_z0.png";

fn blotted(sandbox: &Sandbox, file: &str) -> String {
    sandbox.paint(file, |x, y, level| if blot(x, y) { 13 } else { level });
    assert_ne!(sandbox.read(file), sandbox.read(&file.replace("out", "before")));
    let (painted, before) = (levels(sandbox, file), levels(sandbox, &file.replace("out", "before")));
    format!("brought back {} painted pixels", painted.iter().zip(before).filter(|(a, b)| **a != *b).count())
}

fn change(sandbox: &Sandbox, assignment: &str) {
    sandbox.run(&format!("new world.json --set {assignment} -o world.json --force"));
}

#[test]
fn only_the_paint_comes_back_however_the_world_and_its_images_have_changed() {
    let sandbox = Sandbox::new(
        &WORLD.replace("tiles:", "edits: [{type: 'stamp', path: 'hill.png', center: [-30, -30]}], tiles:"),
    );
    sandbox.grey_image("hill.png", 16, |x, y| (x * y) as u8);
    [EXPORT.into(), EXPORT.replace("out", "before")].iter().for_each(|export| _ = sandbox.run(export));
    let said = blotted(&sandbox, SPLAT);
    sandbox.grey_image("hill.png", 16, |x, _| 9 * x as u8);
    change(&sandbox, "seed=5");
    (1..20).for_each(|dab| change(&sandbox, &format!("edits.{dab}={{type:'sculpt',amount:3,points:[[-{dab},-30]]}}")));
    assert!(sandbox.run("import world.json out").contains(&said));
}

#[test]
fn a_folder_without_recipes_gives_its_paint_back_or_says_why_not() {
    let forget = |sandbox: &Sandbox| std::fs::remove_dir_all(sandbox.path("out/.ridgeline/lod/recipes")).unwrap();
    let sandbox = exported();
    forget(&sandbox);
    let said = blotted(&sandbox, SPLAT);
    change(&sandbox, "seed=5");
    sandbox.says("import world.json out", 1, "no record of the world that was exported");
    change(&sandbox, "seed=1");
    assert!(sandbox.run("import world.json out").contains(&said));

    // An export that finds it up to date gives it a recipe.
    let sandbox = exported();
    forget(&sandbox);
    assert!(sandbox.run(EXPORT).contains("0 built"));
    let said = blotted(&sandbox, SPLAT);
    change(&sandbox, "seed=5");
    assert!(sandbox.run("import world.json out").contains(&said));

    let sandbox = exported();
    forget(&sandbox);
    change(&sandbox, "seed=5");
    blotted(&sandbox, SPLAT);
    let painted = levels(&sandbox, SPLAT);
    sandbox.run("import world.json out --force");
    sandbox.run(EXPORT);
    assert_eq!(levels(&sandbox, SPLAT), painted);
}

#[test]
fn rounding_to_fifteen_bits_is_not_paint() {
    let sandbox = exported();
    sandbox.paint(NODE, |x, y, level| if x < 5 && y < 4 { (level & !1) + 2000 } else { level & !1 });
    assert!(sandbox.run("import world.json out").contains("brought back 20 painted pixels"));
}

#[test]
fn paint_that_could_not_show_is_refused_and_kept() {
    let sandbox = exported();
    blotted(&sandbox, SPLAT);
    for stage in ["edits", "materials"] {
        change(&sandbox, &format!("skip=['{stage}']"));
        sandbox.says("import world.json out", 1, &format!("`skip` lists {stage}"));
    }
    assert!(sandbox.run(EXPORT).contains("ridgeline import WORLD"));

    let flat = Sandbox::new("{ tileSize: 32, segments: 32 }");
    flat.run("export world.json --format lod -o out");
    flat.paint(NODE, |x, _, _| 900 * x as u16);
    flat.says("import world.json out", 1, "--range headroom");
    assert!(flat.run("export world.json --format lod -o out").contains("was changed"));
    assert!(flat.run("import world.json out").contains("stays: its tile was flat"));
}

#[test]
fn a_painting_that_was_set_aside_comes_back_once_and_other_changes_are_explained() {
    let sandbox = exported();
    let said = blotted(&sandbox, SPLAT);
    sandbox.run(EXPORT);
    sandbox.paint("out/diffuse/tile_0.png", |_, _, _| 0);
    let notes = sandbox.run("import world.json out");
    assert!(notes.contains(&said) && notes.contains("diffuse/tile_0.png: it has changed, but only"), "{notes}");
    change(&sandbox, "edits=[]");
    assert!(!sandbox.run("import world.json out").contains("brought back"));
}

#[test]
fn imports_at_once_all_arrive() {
    let sandbox = exported();
    let files = ["out/splat/tile_0.png", "out/splat/tile_1.png", "before/splat/tile_2.png", "before/splat/tile_3.png"];
    files.iter().for_each(|file| sandbox.paint(file, |_, _, _| 13));
    let imports = files.map(|file| {
        sandbox.command(&format!("import world.json {file}")).stdout(std::process::Stdio::null()).spawn().unwrap()
    });
    assert!(imports.map(|mut import| import.wait().unwrap().success()) == [true; 4]);
    assert_eq!(String::from_utf8(sandbox.read("world.json")).unwrap().matches("world-painted/").count(), 4);
}

#[test]
fn a_folder_keeps_the_recipes_of_only_the_runs_whose_files_it_has() {
    let sandbox = exported();
    (2..6).for_each(|seed| _ = sandbox.run(&format!("{EXPORT} --seed {seed}")));
    assert_eq!(sandbox.path("out/.ridgeline/lod/recipes").read_dir().unwrap().count(), 2);
}
