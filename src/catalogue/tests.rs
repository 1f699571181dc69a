use serde_json::{Value, json};

use super::*;
use crate::world::Texture;
use crate::{Terrain, World};

/// The catalogue with three more entries, and a world that uses them: a magenta species, a blue rock, and a surface
/// that turns its grey material red.
pub(crate) fn extended() -> (Arc<Catalogue>, Terrain) {
    let mut data = built_in_data().unwrap();
    let mut add = |list: &str, entry: Value| data[list].as_array_mut().unwrap().push(entry);
    let spire = json!({
        "type": "conifer", "height": 20, "trunkRadius": 0.3, "boughs": 90, "boughLength": 5,
        "crownBase": [0.1, 0.2], "taper": [0.6, 0.7], "droop": [0.1, 0.2],
    });
    add("models", json!({ "name": "redwood", "species": 0, "color": "#c010c0", "tallness": 3, "shape": spire }));
    let block = json!({
        "type": "blocks", "count": 1, "size": [1, 1], "tallness": [1, 1],
        "skew": 0.2, "tumble": 0.2, "chips": 9, "chipReach": [0.7, 0.9],
    });
    add("models", json!({ "name": "lapis", "color": "#1020e0", "grain": "stones", "tallness": 1, "shape": block }));
    let (fine, red) = (json!({ "pattern": "drifts", "metres": 3, "strength": 1 }), json!([2, 0.1, 0.1]));
    add(
        "surfaces",
        json!({ "name": "lava", "description": "", "family": "rock", "fine": fine, "fresh": red, "stained": red }),
    );

    let json = r##"{
        "tileSize": 64, "segments": 64, "materials": [{ "color": "#808080" }],
        "forest": { "count": 40, "altitudeMin": 0, "altitudeMax": 2, "densityFrequency": 0, "height": 9, "radius": 3 },
        "objects": [{ "kind": "lapis", "spacing": 12, "size": 4 }]
    }"##;
    let mut world = World::parse(json).unwrap();
    world.document.materials[0].texture = Texture("lava".into());
    (Arc::new(Catalogue::from_data(data).unwrap()), Terrain::build(&world).unwrap())
}

#[test]
fn a_world_file_can_name_every_surface_and_no_other() {
    let with = |name: &str| World::parse(&json!({ "materials": [{ "texture": name }] }).to_string());
    for surface in Catalogue::built_in().surfaces.iter() {
        assert_eq!(with(&surface.name).unwrap().document.materials[0].texture.0, surface.name);
    }
    assert!(with("lava").unwrap_err().to_string().contains("gravel"));
}

#[test]
fn every_name_for_a_kind_finds_its_model() {
    let catalogue = Catalogue::built_in();
    let kinds = ["rock", "Boulder", "stones", "bushes", "tree", "pines", "lamp", ""];
    let names = kinds.map(|kind| &*catalogue.models[catalogue.model_of_kind(kind)].name);
    assert_eq!(names, ["rock", "rock", "rock", "bush", "broadleaf", "pine", "post", "post"]);
    let forest = &ScatterLayer::all(&World::parse("{ forest: {} }").unwrap().document)[0];
    assert_eq!(catalogue.species_names(forest), ["spruce", "pine", "broadleaf"]);
}

#[test]
fn only_what_a_world_uses_is_generated() {
    let catalogue = Catalogue::from_data(built_in_data().unwrap()).unwrap();
    let world = World::parse(r#"{ "materials": [{ "texture": "snow" }], "objects": [{ "kind": "bush" }] }"#).unwrap();
    catalogue.generate(&catalogue.inventory(&world.document));
    let models = catalogue.models.iter().filter(|model| model.is_generated());
    assert_eq!(models.map(|model| &*model.name).collect::<Vec<_>>(), ["bush"]);
    let is_generated = |name| catalogue.patterns[catalogue.pattern(name)].is_generated();
    assert_eq!(["drifts", "turf", "litter"].map(is_generated), [true, false, false]);
}

#[test]
fn every_model_fills_its_unit_size_and_simplifies() {
    for model in &Catalogue::built_in().models {
        for variant in 0..VARIANTS {
            let [fine, full, simple] = Detail::ALL.map(|detail| model.mesh(variant, detail));
            assert!([1, simple.indices.len(), full.indices.len(), fine.indices.len()].is_sorted(), "{}", model.name);
            let top = full.vertices.iter().map(|vertex| vertex.position.y).fold(0.0, f32::max);
            assert!(top == 1.0 && full.vertices.iter().all(|vertex| vertex.normal.is_normalized()), "{}", model.name);
        }
    }
}

#[test]
fn an_entry_that_names_nothing_is_refused() {
    let mut data = built_in_data().unwrap();
    data["surfaces"][0]["fine"]["pattern"] = "plaid".into();
    assert_eq!(Catalogue::from_data(data).err().unwrap().to_string(), r#"there is no pattern "plaid""#);
}
