//! Loading, changing and saving whole documents.

use std::fs;
use std::sync::Arc;

use proptest::prelude::*;

use super::text::decode;
use super::*;

fn refusal(text: &str) -> String {
    format!("{:#}", World::parse(text).unwrap_err())
}

#[test]
fn untidy_files_load_like_clean_ones() {
    let clean = r#"{"segments": 512, "layers": [{"type": "noise", "kind": "ridged", "name": "Côte – 1"}]}"#;
    let untidy = "// hills\r\n{ $schema: 'x', segments: 512.0, /* one */ layers: [{type: 'NOISE', kind: 'Ridged', name: 'Côte – 1'},],}";
    let untidy = untidy.replace("$schema", "\"$schema\"");
    let wide = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{untidy}").encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{untidy}").into_bytes();
    for bytes in [marked, wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(World::parse(&decode(&bytes).unwrap()).unwrap(), World::parse(clean).unwrap());
    }
}

#[test]
fn text_in_any_common_encoding_is_read_and_saved_unharmed() {
    use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.json");
    // In Shift-JIS, the second byte of 表 is a backslash.
    for (encoding, comment, name) in [
        (SHIFT_JIS, "山の上にある宿", "宿の表"),
        (GBK, "这是山上的客栈", "龙门客栈"),
        (EUC_KR, "산 위에 있는 여관", "여관"),
        (WINDOWS_1252, "l’auberge près du col – 5 €", "Côte dorée"),
        (WINDOWS_1252, "", "Höhe"),
        (UTF_8, "", "é"),
    ] {
        let text =
            |seed: u32| format!("// {comment}\n{{ version: 1, seed: {seed}, markers: [{{ name: \"{name}\" }}] }}");
        let wide = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{}", text(2)).encode_utf16().flat_map(bytes).collect();
        for bytes in [encoding.encode(&text(2)).0.into_owned(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            fs::write(&path, bytes).unwrap();
            let (mut world, old_text) = World::open(&path).unwrap();
            assert_eq!(world.document.markers[0].name, name, "{}", encoding.name());
            world.set("seed=3").unwrap();
            world.save(&path, old_text.as_deref()).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), text(3));
        }
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_the_remedy() {
    for (bytes, cause) in [
        (&b"{\0}\0"[..], "UTF-16 with no byte order mark"),
        (b"\xff\xfe\0\0{\0\0\0}\0\0\0", "UTF-32"),
        (b"\xff\xfe{\0}", "line 1 is not valid UTF-16LE"),
        (b"\xef\xbb\xbf{\n// \xe9\n}", "line 2 is not valid UTF-8"),
    ] {
        let message = decode(bytes).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("as UTF-8"), "{message}");
    }
}

#[test]
fn errors_name_the_place_the_key_and_the_remedy() {
    let cases = [
        (
            "{\n  \"terrain\": { \"erosion\": 25 } }",
            "world:2:27: terrain.erosion: 25 is out of range; expected a number from 0 to 20",
        ),
        ("{terrain: {erosoin: 1}}", "world:1:12: terrain.erosoin: unknown key; did you mean \"erosion\"?"),
        ("{version: 1, heightScale: 5}", "did you mean \"terrain.heightScale\"?"),
        ("{version: 1, size: 5}", "did you mean \"tileSize\"?"),
        ("{size: 5, hieghtScale: 5}", "hieghtScale: unknown key; did you mean \"heightScale\"?"),
        ("{layers: [{type: 'montain'}]}", "layers[0].type: \"montain\" is unknown; did you mean \"mountain\"?"),
        ("{layers: [{type: 'crater', height: 3}]}", "layers[0].height: unknown key for the type crater"),
        ("{layers: [{radius: 3}]}", "layers[0]: needs a \"type\""),
        ("{novelty: 1, version: 2}", "version: this world is format version 2"),
        ("{segments: 1.5}", "expected a whole number from 1 to 16384, found 1.5"),
        ("{seed: 1, seed: 2}", "world:1:11: seed: this key is given twice"),
        ("{tileSize: 1e999}", "not a finite number"),
        ("{tiles: [1 000, 2]}", "world:1:11: expected comma"),
        ("{tiles: [257, 1]}", "tiles[0]: 257 is out of range"),
        ("{tiles: [200, 1], segments: 16384}", "the limit is 1048576"),
        ("{grid: [['g', 'x']]}", "world:1:15: grid[0][1]: \"x\" is not a grid cell"),
        ("{grid: ['..']}", "no tile is ground"),
        ("{grid: ['g'], tiles: [1, 1]}", "not both"),
        ("{materials: [{id: 1}, {}]}", "materials[1].id: materials[0] already has the id 1"),
        ("{materials: [{mask: {slope: {min: 5, max: 2}}}]}", "materials[0].mask.slope.min: 5 is more than max"),
        ("{objects: [{}, {}]}", "objects[1].name: \"rock\" is taken"),
        ("{edits: [{type: 'paint', material: 99}]}", "no material has the id 99"),
        ("{edits: [{type: 'plant', layer: 'forrest'}]}", "did you mean \"forest\"?"),
        ("{edits: [{type: 'plant', strength: 0.5}]}", "edits[0].strength: this type does not use it"),
        ("{edits: [{type: 'mountain', tile: 1}]}", "there is no tile 1"),
        ("{markers: [{cell: [0, 1]}]}", "outside the world"),
        ("", "the file is empty"),
    ];
    for (text, expected) in cases {
        assert!(refusal(text).contains(expected), "{text}: {}", refusal(text));
    }
    let nested = |depth| format!("{{markers: [{{data: {}{}}}]}}", "[".repeat(depth), "]".repeat(depth));
    assert!(refusal(&nested(100)).contains("nested deeper"));
    assert!(refusal(&nested(100_000)).contains("nesting depth"));
}

#[test]
fn bare_three_js_parameters_are_one_tile_of_terrain() {
    let world = World::parse("{ seed: 7, size: 900, segments: 512, heightScale: 150 }").unwrap();
    assert_eq!(world, World::parse("{seed: 7, tileSize: 900, segments: 512, terrain: {heightScale: 150}}").unwrap());
    assert!(World::parse("{seed: 7}").unwrap().document.terrain.is_some());
    assert!(World::parse("{version: 1, seed: 7}").unwrap().document.terrain.is_none());
}

#[test]
fn set_reaches_every_kind_of_key() {
    let mut world = World::default();
    let changes =
        ["terrain.erosion=1.2", "tiles=3,2", "layers.0.type=Crater", "layers[0].center.1=-5", "layers.0.name=12"];
    changes.iter().for_each(|change| world.set(change).unwrap());
    let expected = "{tiles: [3, 2], terrain: {erosion: 1.2}, layers: [{type: 'crater', center: [0, -5], name: '12'}]}";
    assert_eq!(world, World::parse(expected).unwrap());
    for (change, message) in
        [("terrain.erosoin=1", "did you mean"), ("layers.5.depth=1", "0 to 1"), ("seed", "KEY=VALUE")]
    {
        assert!(world.set(change).unwrap_err().to_string().contains(message), "{change}");
    }
    assert_eq!(world, World::parse(expected).unwrap());
    world.set_all(&["terrain=null", "layers.0=null", "tiles=null"]).unwrap();
    assert_eq!(world, World::default());
}

#[test]
fn validate_refuses_what_a_file_could_not_hold() {
    let document = Document { terrain: Some(Fractal { gain: f64::NAN, ..Fractal::default() }), ..Document::default() };
    assert!(document.validate().unwrap_err().to_string().starts_with("terrain.gain"));
}

#[test]
fn fresh_text_has_only_what_differs_and_a_line_for_each_stroke() {
    let world =
        World::parse("{seed: 1, terrain: {}, edits: [{type: 'sculpt', radius: 10, points: [[1, 2.5], [3, 4]]}]}");
    let expected = r#"{
  "version": 1,
  "terrain": {},
  "edits": [
    { "type": "sculpt", "points": [[1, 2.5], [3, 4]] }
  ]
}
"#;
    assert_eq!(world.unwrap().to_text(None).unwrap(), expected);
}

const HAND_WRITTEN: &str = "// #1 My valley
{ // #2
    version: 1,
    tileSize: 300.0, // #3 metres
    /* #4 */ terrain: { gain: 0.5 /* #5 */, warp: 1 },
    layers: [
        // #6 The big one
        { type: 'Mountain', height: 30 }, // #7
        { type: 'crater', center: [1, 2] } // #8
        // #9 more to come
    ],
}
";

#[test]
fn saving_changes_only_what_changed() {
    let mut world = World::parse(HAND_WRITTEN).unwrap();
    assert_eq!(world.to_text(Some(HAND_WRITTEN)).unwrap(), HAND_WRITTEN);
    world.set_all(&["tileSize=400", "layers.0.radius=9", "layers.2.type=talus", "forest.count=5"]).unwrap();
    world.document.layers.swap(0, 1);
    let expected = r#"// #1 My valley
{ // #2
    version: 1,
    tileSize: 400, // #3 metres
    /* #4 */ terrain: { gain: 0.5 /* #5 */, warp: 1 },
    layers: [
        { type: 'crater', center: [1, 2] }, // #8
        // #6 The big one
        { type: 'Mountain', height: 30, "radius": 9 }, // #7
        { "type": "talus" }
        // #9 more to come
    ],
    "forest": { "count": 5 },
}
"#;
    assert_eq!(world.to_text(Some(HAND_WRITTEN)).unwrap(), expected);
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(world.to_text(Some(&windows(HAND_WRITTEN))).unwrap(), windows(expected));
}

#[test]
fn three_js_parameters_become_a_world_file_with_their_comments() {
    let text = "{ size: 900 } // found on Tuesday";
    let mut world = World::parse(text).unwrap();
    world.document.layers.push(Arc::new(Shape::Talus(Talus::default()).into()));
    let saved = world.to_text(Some(text)).unwrap();
    assert!(saved.starts_with("// found on Tuesday\n"));
    assert_eq!(World::parse(&saved).unwrap(), world);
}

#[test]
fn save_as_keeps_the_elevation_file_in_reach() {
    let root = tempfile::tempdir().unwrap();
    let [from, to] = ["dém", "worlds"].map(|name| root.path().join(name));
    [&from, &to].iter().for_each(|folder| fs::create_dir(folder).unwrap());
    fs::write(from.join("valley.TIF"), "").unwrap();
    World::load(from.join("valley.TIF")).unwrap().save(to.join("a.json"), None).unwrap();
    assert_eq!(
        World::load(to.join("a.json")).unwrap().document.heightmap.unwrap().path.all()[0].0,
        "../dém/valley.TIF"
    );
}

#[test]
fn save_as_follows_a_path_written_on_windows() {
    let root = tempfile::tempdir().unwrap();
    ["maps", "worlds"].iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
    let world = World::from_text(r"{heightmap: {path: 'maps\\h.tif'}}", &root.path().join("a.json")).unwrap();
    assert_eq!(
        world.moved_to(&root.path().join("worlds")).document.heightmap.unwrap().path.all()[0].0,
        "../maps/h.tif"
    );
}

const CHANGES: &[&str] = &[
    "tileSize=null",
    "tileSize=7",
    "seed=3",
    "terrain.gain=0.1",
    "terrain.warp=null",
    "layers.0=null",
    "layers.1=null",
    "layers.0.type=plateau",
    "layers.1.center=5,1",
    "layers.2.type=ridge",
    "layers.0.mask.slope.min=3",
    "grid=['gg','.g']",
    "layers.2.points.2=[4,4]",
    "grid.1=g.",
    "markers.0.data={a:[1.0,'//']}",
    "view.bookmarks.0.name=x",
    "view.mist=1",
    "edits.0.type=paint",
    "edits.1={type:'sculpt',points:[[1,2]]}",
    "edits.0=null",
];

proptest! {
    #![proptest_config(crate::tests::seeded(100))]

    #[test]
    fn any_series_of_saves_keeps_every_comment(saves in prop::collection::vec(prop::sample::subsequence(CHANGES, 1..4), 1..6)) {
        let mut text = HAND_WRITTEN.to_owned();
        let mut world = World::parse(&text).unwrap();
        for changes in saves {
            // Some changes do not apply to what earlier ones left.
            changes.iter().for_each(|change| _ = world.set(change));
            text = world.to_text(Some(&text)).unwrap();
            prop_assert_eq!(&World::parse(&text).unwrap(), &world);
            prop_assert!(text.contains("{ // #2") && (1..=9).all(|n| text.contains(&format!("#{n}"))), "{}", text);
        }
    }
}

const REFERENCE: &str = "docs/world-file.md";

fn reference() -> String {
    fs::read_to_string(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(REFERENCE)).unwrap()
}

#[test]
fn every_example_in_the_reference_loads() {
    let page = reference();
    let examples: Vec<_> = page.split("```jsonc").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() > 20);
    for example in examples {
        World::parse(example).unwrap_or_else(|error| panic!("{error}: {example}"));
    }
}

#[test]
fn the_reference_has_every_key_with_its_help() {
    fn visit(rule: &Rule, page: &str) {
        match &rule.kind {
            Kind::Block(keys) => {
                for (key, rule) in keys {
                    let has_row = |line: &str| line.starts_with(&format!("| `{key}` |")) && line.contains(rule.help);
                    assert!(
                        page.lines().any(has_row),
                        "{REFERENCE} is out of date for `{key}`; run scripts/world-docs"
                    );
                    // These have pages of their own.
                    if !["hydrology", "sketch", "roads", "climate", "biomes"].contains(key) {
                        visit(rule, page);
                    }
                }
            }
            Kind::Tagged(variants) => variants.iter().for_each(|(_, variant)| visit(variant, page)),
            Kind::List { item, .. } => visit(item, page),
            _ => {}
        }
    }
    visit(Rule::root(), &reference());
}
