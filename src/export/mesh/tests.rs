use std::collections::BTreeSet;

use super::*;
use crate::tests::terrain;

/// The file, as an independent reader sees it, and the notes.
fn exported(terrain: &Terrain, catalogue: &Catalogue) -> (gltf::Gltf, Vec<String>) {
    let grid = Grid::corners(terrain.lattice().whole(0), [33, 33]);
    let (scene, notes) = scene(terrain, &grid, catalogue, Some(true), &Monitor::default()).unwrap();
    let mut bytes = Vec::new();
    scene.write(&mut bytes).unwrap();
    // This reader does not know the extension that the file requires.
    (gltf::Gltf::from_slice_without_validation(&bytes).unwrap(), notes)
}

/// Each instanced mesh's name and number of copies.
fn copies(file: &gltf::Gltf) -> BTreeMap<String, usize> {
    let counted = |node: gltf::Node| {
        let accessor = node.extension_value("EXT_mesh_gpu_instancing")?["attributes"]["TRANSLATION"].as_u64()?;
        Some((node.mesh()?.name()?.to_owned(), file.accessors().nth(accessor as usize)?.count()))
    };
    file.nodes().filter_map(counted).collect()
}

#[test]
fn a_new_species_rock_and_surface_appear_in_a_glb() {
    let (catalogue, terrain) = crate::catalogue::tests::extended();
    let (file, _) = exported(&terrain, &catalogue);
    let materials: BTreeSet<_> = file.materials().filter_map(|material| material.name()).collect();
    assert!(materials.is_superset(&["redwood leaf", "redwood bark", "lapis", "lava"].into()), "{materials:?}");
    let rock = file.meshes().find(|mesh| mesh.name().unwrap().starts_with("lapis")).unwrap();
    let primitive = rock.primitives().next().unwrap();
    let mut colors = primitive.reader(|_| file.blob.as_deref()).read_colors(0).unwrap().into_rgb_f32();
    assert!(colors.all(|[red, _, blue]| blue > 10.0 * red));
}

#[test]
fn a_glb_has_the_models_that_the_window_draws() {
    let json = r#"{ "tileSize": 200, "segments": 64, "decor": false, "terrain": {}, "forest": { "count": 900, "altitudeMax": 2 },
        "objects": [{ "kind": "boulder" }, { "kind": "Bushes" }] }"#;
    let (terrain, catalogue) = (terrain(json), Catalogue::built_in());
    let mut drawn = BTreeMap::new();
    for prop in crate::placement::Placement::new(&terrain, catalogue.clone()).around(&terrain, terrain.bounds()) {
        let (model, variant) = (&catalogue.models[prop.model()], prop.variant());
        *drawn.entry(format!("{} {}", model.name, variant + 1)).or_default() += 1;
    }
    assert!(["spruce 3", "broadleaf 4", "rock 3", "bush 1"].iter().all(|&name| drawn.contains_key(name)), "{drawn:?}");
    assert_eq!(copies(&exported(&terrain, &catalogue).0), drawn);
}

#[test]
fn a_dense_world_is_thinned_to_the_limit_and_its_size_is_foreseen() {
    let json = r#"{ "tileSize": 300, "segments": 32, "objects": [{ "spacing": 0.2 }],
        "forest": { "density": 100000, "altitudeMin": 0, "densityFrequency": 0 } }"#;
    let terrain = terrain(json);
    let (file, notes) = exported(&terrain, &Catalogue::built_in());
    let count: usize = copies(&file).values().sum();
    assert!((count as f64 / MOST_INSTANCES - 1.0).abs() < 0.02 && notes[1].contains("thinned"), "{count} {notes:?}");
    let foreseen = crate::export::single::glb_bytes(&terrain, terrain.lattice().whole(0), 33 * 33);
    let share = foreseen / file.blob.unwrap().len() as f64;
    assert!((share - 1.0).abs() < 0.05, "{share}");
}
