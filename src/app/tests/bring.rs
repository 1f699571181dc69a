//! Files from elsewhere, brought in and then moved by their handles; and new worlds.

use serde_json::json;

use super::panels::{MEADOW, Panels, within_time};
use crate::formats::model::tests::Sample;

fn with_files() -> Panels {
    let panels = Panels::editing(MEADOW, "Tools");
    std::fs::write(panels.path("house.glb"), include_bytes!("../../../tests/data/house.glb")).unwrap();
    image::GrayImage::from_pixel(8, 4, [255].into()).save(panels.path("white.png")).unwrap();
    panels
}

fn offer(panels: &mut Panels, file: &str) {
    ["File", "Bring in…"].into_iter().for_each(|label| panels.click(label));
    panels.retype(&panels.path(file).to_string_lossy());
    panels.wait_until(|panels| !panels.says("Reading it"));
}

fn bring(panels: &mut Panels, file: &str, purpose: &str) {
    offer(panels, file);
    panels.click(purpose);
    panels.wait_until(|panels| !panels.harness.state().0.edit.is_asking());
    panels.settle();
}

#[test]
fn a_file_is_brought_in_for_each_purpose_and_undone() {
    within_time(|| {
        let mut panels = with_files();
        let purposes = [
            ("house.glb", "A building", "markers[2].model"),
            ("house.glb", "Scattered objects", "objects[1].model"),
            ("house.glb", "pine", "forest.models[0].path"),
            ("white.png", "A height stamp", "edits[0].path"),
            ("white.png", "A wood", "edits[0].image.path"),
            ("white.png", "The mask of rock", "materials[5].mask.image.path"),
            ("white.png", "Colour", "materials[5].images.color"),
            ("white.png", "Normal map", "materials[5].images.normal"),
            ("white.png", "Roughness map", "materials[5].images.roughness"),
        ];
        for (file, purpose, key) in purposes {
            if key.starts_with("materials") {
                let materials = format!("Materials {}", panels.document().effective_materials().len());
                ["Lists", &materials, "rock"].into_iter().for_each(|label| panels.click(label));
            }
            panels.changes(purpose, |panels| {
                bring(panels, file, purpose);
                let assets = panels.document().assets();
                assert_eq!((assets.len(), &*assets[0].key, &*assets[0].name.0), (1, key, file));
            });
        }
    });
}

#[test]
fn a_model_in_centimetres_is_shown_scaled_and_given_a_pad() {
    within_time(|| {
        let mut panels = with_files();
        std::fs::write(panels.path("hut.glb"), Sample::new(json!([{ "mesh": 0, "scale": [400, 300, 400] }])).bytes())
            .unwrap();
        offer(&mut panels, "hut.glb");
        assert!(panels.says("4.00 × 4.00 m and 3.00 m high") && panels.says("centimetres"));
        panels.control("Scale").set_value_accesskit(0.02);
        panels.wait_until(|panels| panels.says("6.00 m high"));
        panels.click("A building");
        panels.wait_until(|panels| panels.document().markers.len() == 3);
        let marker = &panels.document().markers[2];
        assert!(marker.scale == 0.02 && marker.pad.unwrap() * marker.scale > 5.6);
    });
}

#[test]
fn a_splat_map_and_a_set_of_textures_each_come_in_one_step() {
    within_time(|| {
        let mut panels = with_files();
        let quarters =
            image::RgbaImage::from_fn(4, 1, |x, _| [0, 1, 2, 3].map(|channel| 255 * u8::from(channel == x)).into());
        for name in [
            "splat.png",
            "mud_diff.png",
            "mud_nor_dx.png",
            "mud_nor_gl.png",
            "mud_arm.png",
            "mud_disp.png",
            "clay_rough.png",
        ] {
            quarters.save(panels.path(name)).unwrap();
        }
        let before = panels.document().effective_materials().len();
        panels.changes("a set", |panels| {
            bring(panels, "mud_disp.png", "A new material");
            let names: Vec<_> = panels.document().assets().into_iter().map(|asset| asset.name.0).collect();
            assert_eq!(names, ["mud_diff.png", "mud_nor_gl.png", "mud_arm.png"]);
        });
        panels.changes("a splat map", |panels| {
            bring(panels, "splat.png", "A splat map");
            let masks = json!(panels.document().materials[before..]).as_array().unwrap().clone();
            assert_eq!(
                masks.iter().map(|it| it["mask"]["image"]["channel"].clone()).collect::<Vec<_>>(),
                ["r", "g", "b", "a"]
            );
        });
    });
}

#[test]
fn a_stamp_and_a_building_are_turned_and_sized_by_their_handles() {
    within_time(|| {
        let mut panels = with_files();
        let drag = |panels: &mut Panels, places: [[f64; 2]; 2]| {
            panels.drag(&places.map(|place| panels.on_screen(place)));
            panels.settle();
        };
        bring(&mut panels, "white.png", "A height stamp");
        let stamp = json!(panels.document().edits[0]);
        let [x, z, half] =
            [&stamp["center"][0], &stamp["center"][1], &stamp["size"][1]].map(|value| value.as_f64().unwrap());
        drag(&mut panels, [[x, z - 0.75 * half], [x + 40.0, z]]);
        assert_eq!(json!(panels.document().edits[0])["rotation"], -90.0);
        panels.click("Remove");
        panels.settle();

        bring(&mut panels, "house.glb", "A building");
        let [x, z] = panels.document().markers[2].position.unwrap().0;
        drag(&mut panels, [[x + 8.0, z], [x + 24.0, z]]);
        drag(&mut panels, [[x, z - 30.0], [x - 30.0, z]]);
        let marker = &panels.document().markers[2];
        assert_eq!([marker.scale.round(), marker.rotation], [3.0, 90.0]);
    });
}

#[test]
fn a_damaged_file_is_refused_in_the_dialog_and_an_image_can_be_opened_instead() {
    within_time(|| {
        let mut panels = with_files();
        std::fs::write(panels.path("bad.glb"), "glTF").unwrap();
        offer(&mut panels, "bad.glb");
        panels.wait_until(|panels| panels.says("damaged"));
        panels.click("Cancel");
        assert!(panels.document().assets().is_empty());
        offer(&mut panels, "white.png");
        panels.click("Open it as a world");
        assert!(panels.document().heightmap.is_some());
    });
}

#[test]
fn painted_files_come_back_from_the_export_tab() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Export");
        panels.click("Export");
        panels.wait_until(|panels| panels.says("Exported"));
        image::GrayImage::from_pixel(16, 16, [11].into()).save(panels.path("world-lod/splat/tile_3.png")).unwrap();
        panels.changes("bringing back", |panels| {
            panels.click("Bring back painted files");
            panels.wait_until(|panels| !panels.document().edits.is_empty());
            assert_eq!(panels.document().edits[0].options.name, "painted splat/tile_3.png");
        });

        // Undone, it is still the user's. Once it is saved, an export need keep no copy.
        panels.click("Bring back painted files");
        panels.wait_until(|panels| !panels.document().edits.is_empty());
        panels.shortcut(egui::Modifiers::COMMAND, egui::Key::S);
        panels.settle();
        panels.click("Export");
        panels.wait_until(|panels| panels.workspace().notice().is_some_and(|(text, _)| text.starts_with("Exported")));
        assert!(!panels.path("world-lod/.ridgeline/edited").exists());
    });
}

#[test]
fn a_new_world_starts_from_flat_ground_or_from_a_land() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW);
        for (start, has_water) in [("Flat ground", false), ("From canyon", true)] {
            ["File", "New", start].into_iter().for_each(|label| panels.click(label));
            assert_eq!(panels.document().hydrology.is_some(), has_water);
            if !has_water {
                panels.settle();
                assert_eq!(panels.workspace().warnings, [""; 0]);
            }
            assert!(panels.harness.state().0.edit.active && panels.workspace().session.file().is_none());
        }
    });
}
