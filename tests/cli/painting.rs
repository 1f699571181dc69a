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
    let command = said.split_once("run: ridgeline ").expect(&said).1.replace("WORLD", "world.json");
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

    sandbox.write("world.json", WORLD.replace("{ tileSize", "{ seed: 5, tileSize"));
    sandbox.says("import world.json out/splat/tile_0.png", 1, "changed too much");
    sandbox.run("import world.json out/splat/tile_0.png --force");
    sandbox.run(EXPORT);
    assert_eq!(sandbox.grey_png("out/splat/tile_0.png"), sandbox.grey_png("before/splat/tile_0.png"));
}
