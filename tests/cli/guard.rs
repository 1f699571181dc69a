//! No command replaces a file that its world reads, or one that someone has changed.

use std::fs;

use crate::sandbox::Sandbox;

const WORLD: &str = "{tileSize: 16, segments: 16, tiles: [2, 1], terrain: {}}";
const EDITED_MAP: &str = "{heightmap: {path: 'PATH'}, edits: [{type: 'mountain'}]}";

/// The contents of the files that were kept aside in a folder.
fn kept(sandbox: &Sandbox, folder: &str) -> Vec<Vec<u8>> {
    let edited = format!("{folder}/.ridgeline/edited");
    if sandbox.path(&edited).exists() { sandbox.tree(&edited).into_values().collect() } else { Vec::new() }
}

/// Changes a file in a way that leaves its length, and any signature, as they were.
fn retouch(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let mut bytes = sandbox.read(name);
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    sandbox.write(name, &bytes);
    bytes
}

fn forget_what_was_written(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.path("state")).unwrap();
}

/// Runs a command, with and without `--force`, that must leave `file` as it is.
fn is_refused(sandbox: &Sandbox, command: &str, file: &str, role: &str) {
    let before = sandbox.read(file);
    for force in ["", "--force"] {
        sandbox.says(&format!("{command} {force}"), 1, &format!("is this world's own {role}"));
        assert!(sandbox.read(file) == before, "{command} {force}");
    }
}

#[test]
fn the_files_that_a_world_reads_are_never_replaced() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.write("maps/README", "");
    sandbox.run("export world.json -o maps/h.tif");
    for path in ["maps/h.tif", r"maps\\h.tif", "maps/../maps/h.tif"] {
        sandbox.write("w.json", EDITED_MAP.replace("PATH", path));
        for command in ["export w.json", "export w.json --format glb", "export maps/h.tif", "new w.json"] {
            is_refused(&sandbox, &format!("{command} -o ./maps/h.tif"), "maps/h.tif", "heightmap");
        }
    }
    is_refused(&sandbox, "export world.json --format tiff -o world.json", "world.json", "file");
    is_refused(&sandbox, "export world.json --format f32 -o world", "world.json", "file");
    assert!(!sandbox.path("world").exists());
    sandbox.run("export world.json -o h.r16");
    is_refused(&sandbox, "export h.r16 --format exr -o h.r16.json", "h.r16.json", "description");
}

#[test]
fn a_pack_does_not_replace_or_remove_the_heightmap_that_its_world_reads() {
    let sandbox = Sandbox::new("{tileSize: 16, segments: 16, terrain: {}}");
    sandbox.run("export world.json --format unreal -o pack");
    sandbox.write("w.json", EDITED_MAP.replace("PATH", "pack/height.png"));
    let manifest = sandbox.read("pack/manifest.json");
    for tiles in ["1,1", "2,1"] {
        let command = format!("export w.json --set tiles={tiles} --format unreal -o pack");
        is_refused(&sandbox, &command, "pack/height.png", "heightmap");
        assert!(sandbox.read("pack/manifest.json") == manifest);
    }
    fs::remove_dir_all(sandbox.path("pack/.ridgeline")).unwrap();
    is_refused(&sandbox, "export w.json --format unreal -o pack", "pack/height.png", "heightmap");
}

#[cfg(feature = "viewer")]
#[test]
fn a_picture_does_not_replace_the_heightmap() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o h.png");
    sandbox.write("w.json", EDITED_MAP.replace("PATH", "h.png"));
    let before = sandbox.read("h.png");
    for world in ["w.json", "h.png"] {
        sandbox.says(&format!("render {world} -o h.png"), 1, "h.png is this world's own heightmap");
    }
    assert!(sandbox.read("h.png") == before);
}

#[cfg(feature = "viewer")]
#[test]
#[ignore = "needs a graphics adapter"]
fn a_picture_replaces_only_an_untouched_picture_without_a_copy() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o a.png");
    let (heights, render) = (sandbox.read("a.png"), "render world.json -o a.png --quality low");
    sandbox.says(&format!("{render} --size 16x9"), 0, "that version is now");
    sandbox.run(&format!("{render} --size 16x10"));
    assert!(kept(&sandbox, ".") == [heights]);
}

#[test]
fn exporting_again_leaves_no_litter_and_keeps_what_was_changed() {
    for extension in ["png", "tif", "exr", "glb", "r16", "f32"] {
        let (sandbox, name) = (Sandbox::new(WORLD), format!("a.{extension}"));
        let export = |seed: u32| sandbox.run(&format!("export world.json --seed {seed} -o {name}"));
        [1, 2, 3].into_iter().for_each(|seed| _ = export(seed));
        assert!(!sandbox.path(".ridgeline").exists(), "{name}");
        let (fresh, painted) = (sandbox.read(&name), retouch(&sandbox, &name));
        assert!(export(3).contains("was changed after it was"), "{name}");
        assert!(kept(&sandbox, ".") == [painted] && sandbox.read(&name) == fresh, "{name}");
    }
}

#[test]
fn an_export_that_is_not_on_record_is_kept_unless_it_comes_out_the_same() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o a.tif");
    let first = sandbox.read("a.tif");
    forget_what_was_written(&sandbox);
    sandbox.run("export world.json -o a.tif");
    assert!(kept(&sandbox, ".").is_empty());
    forget_what_was_written(&sandbox);
    assert!(sandbox.run("export world.json --seed 2 -o a.tif").contains("no record of writing it"));
    assert!(kept(&sandbox, ".") == [first]);
}

#[test]
fn force_replaces_a_strangers_file_but_keeps_a_changed_one_of_ours() {
    let sandbox = Sandbox::new(WORLD);
    for (command, name) in [("export world.json", "a.tif"), ("new world.json", "b.json")] {
        let before = kept(&sandbox, ".").len();
        sandbox.write(name, "a stranger's");
        sandbox.says(&format!("{command} -o {name}"), 1, "add --force");
        sandbox.run(&format!("{command} -o {name} --force"));
        sandbox.run(&format!("{command} --seed 2 -o {name} --force"));
        assert_eq!(kept(&sandbox, ".").len(), before);
        sandbox.write(name, name);
        sandbox.says(&format!("{command} -o {name}"), 1, "add --force");
        sandbox.run(&format!("{command} -o {name} --force"));
        assert!(kept(&sandbox, ".").contains(&name.into()));
    }
}

#[test]
fn edits_made_in_a_sidecar_are_kept() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o h.r16");
    sandbox.run("new h.r16.json --set edits.0.type=mountain -o h.r16.json --force");
    let edited = sandbox.read("h.r16.json");
    assert!(str::from_utf8(&edited).unwrap().contains("mountain") && kept(&sandbox, ".").is_empty());
    assert!(sandbox.run("export world.json -o h.r16").contains("h.r16.json was changed"));
    assert!(kept(&sandbox, ".") == [edited]);
}

#[test]
fn work_that_went_on_in_a_kept_copy_is_kept_too() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o a.tif");
    retouch(&sandbox, "a.tif");
    let output = sandbox.run("export world.json -o a.tif");
    sandbox.write(output.trim_end().rsplit_once("is now ").unwrap().1, "more work");
    let painted = retouch(&sandbox, "a.tif");
    sandbox.run("export world.json -o a.tif");
    let kept = kept(&sandbox, ".");
    assert!(kept.contains(&painted) && kept.contains(&"more work".into()));
}

#[test]
fn a_file_changed_after_an_interruption_is_kept_on_resuming() {
    const NODE: &str = "out/height/tile_0/lod0/x0_z0.png";
    for is_from_version_1 in [false, true] {
        let (sandbox, export) = (Sandbox::new(WORLD), "export world.json --format lod --node-samples 9 -o out");
        // A file in the way stops the first tile after its heights are written, as Ctrl-C might.
        sandbox.write("out/splat/tile_0.png", "in the way");
        sandbox.says(&format!("{export} --threads 1"), 1, "is in the way");
        fs::remove_file(sandbox.path("out/splat/tile_0.png")).unwrap();
        if is_from_version_1 {
            let claim = |path: &String| {
                let path = format!("height/{path}");
                format!("\n{:016x} {path}\n", xxhash_rust::xxh3::xxh3_64(path.as_bytes()))
            };
            let claims: String = sandbox.tree("out/height").keys().map(claim).collect();
            sandbox.write("out/.ridgeline/lod/piece_0.log", claims);
        }
        let (fresh, edited) = (sandbox.read(NODE), retouch(&sandbox, NODE));
        // What the stopped run wrote is known to be ours, even where the world has changed since.
        sandbox.run(&format!("{export} --seed {}", if is_from_version_1 { 1 } else { 2 }));
        assert!(kept(&sandbox, "out") == [edited]);
        sandbox.run(export);
        assert!(sandbox.read(NODE) == fresh);
    }
}

#[test]
fn a_manifest_that_is_not_on_record_is_kept_if_it_differs() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json --format unity -o pack");
    fs::remove_dir_all(sandbox.path("pack/.ridgeline")).unwrap();
    let mut edited = [retouch(&sandbox, "pack/manifest.json"), retouch(&sandbox, "pack/README.txt")];
    sandbox.run("export world.json --format unity -o pack");
    let mut kept = kept(&sandbox, "pack");
    kept.sort();
    edited.sort();
    assert!(kept == edited);
}

#[test]
fn another_hard_link_to_the_heightmap_may_be_replaced() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o h.tif");
    fs::hard_link(sandbox.path("h.tif"), sandbox.path("twin.tif")).unwrap();
    sandbox.write("w.json", EDITED_MAP.replace("PATH", "h.tif"));
    let before = sandbox.read("h.tif");
    is_refused(&sandbox, "export w.json -o h.tif", "h.tif", "heightmap");
    sandbox.run("export w.json -o twin.tif");
    assert!(sandbox.read("h.tif") == before && sandbox.read("twin.tif") != before);
}

#[cfg(unix)]
#[test]
fn links_lead_to_the_real_files() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.write("real/w.json", EDITED_MAP.replace("PATH", "h.tif"));
    sandbox.write("link/README", "");
    sandbox.run("export world.json -o real/h.tif");
    sandbox.run("export world.json -o real/h.r16");
    for (name, link) in [("w.json", "w.json"), ("h.r16", "other.r16"), ("h.tif", "other.tif")] {
        std::os::unix::fs::symlink(format!("../real/{name}"), sandbox.path(&format!("link/{link}"))).unwrap();
    }
    let sample = |world: &str| sandbox.run(&format!("sample {world} --at 3,2"));
    assert_eq!(sample("link/w.json"), sample("real/w.json"));
    assert_eq!(sample("link/other.r16"), sample("real/h.r16"));
    is_refused(&sandbox, "export link/w.json -o link/other.tif", "real/h.tif", "heightmap");
    is_refused(&sandbox, "export link/w.json --format exr -o real/w.json", "real/w.json", "file");

    sandbox.run("new link/w.json --seed 5 -o link/w.json --force");
    let saved = String::from_utf8(sandbox.read("real/w.json")).unwrap();
    assert!(saved.contains("'h.tif'") && saved.contains("\"seed\": 5"), "{saved}");

    // A shared world that is linked in beside each heightmap.
    fs::rename(sandbox.path("real/h.tif"), sandbox.path("link/h.tif")).unwrap();
    sandbox.run("new link/w.json --seed 6 -o link/w.json --force");
    assert!(str::from_utf8(&sandbox.read("real/w.json")).unwrap().contains("'h.tif'"));
    sample("link/w.json");
}
