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
    add("models", json!({ "name": "lapis", "color": "#1020e0", "surface": "rock", "tallness": 1, "shape": block }));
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
fn only_what_a_world_uses_is_baked() {
    let catalogue = Catalogue::built_in();
    let world = World::parse(r#"{ "materials": [{ "texture": "snow" }], "objects": [{ "kind": "bush" }] }"#).unwrap();
    let models = catalogue.models_of(&world.document);
    assert_eq!(models, [catalogue.model_named("bush")].into());
    let patterns = catalogue.patterns_of(&world.document, &models);
    assert_eq!(
        ["drifts", "turf", "litter"].map(|name| patterns.contains(&catalogue.pattern(name))),
        [true, false, false]
    );
}

#[test]
fn each_level_of_every_model_has_more_error_and_no_more_clusters_for_each_individual() {
    let catalogue = Catalogue::built_in();
    for model in &catalogue.models {
        let levels = &catalogue.geometry(model, 0).levels;
        let is_coarser =
            levels.is_sorted_by(|a, b| a.error < b.error && a.count * b.individuals >= b.count * a.individuals);
        assert!(is_coarser, "{}", model.name);
        assert!(levels.last().unwrap().count <= 24, "{}: {}", model.name, levels.last().unwrap().count);
    }
}

#[test]
fn grass_covers_as_much_at_every_level() {
    let catalogue = Catalogue::built_in();
    let source =
        InSeason::new(&catalogue, &catalogue.models[catalogue.model_named("grass")], crate::world::Season::Summer);
    let all = bake::levels(&bake::Source::mesh(&source, 0), true);
    let area =
        |level: &bake::Level| level.mesh.0.iter().map(|part| part.area()).sum::<f32>() / level.individuals as f32;
    assert!(all.len() > 3 && all.iter().all(|level| (area(level) / area(&all[0]) - 1.0).abs() < 0.2));
}

#[test]
fn an_entry_that_names_nothing_is_refused() {
    let mut data = built_in_data().unwrap();
    data["surfaces"][0]["fine"]["pattern"] = "plaid".into();
    assert_eq!(Catalogue::from_data(data).err().unwrap().to_string(), r#"there is no pattern "plaid""#);
}
