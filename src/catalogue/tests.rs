use serde_json::{Value, json};

use super::*;
use crate::terrain::Site;
use crate::world::Texture;
use crate::{Terrain, World};

/// The catalogue with three more entries, and a world that uses them: a magenta species, a blue rock, and a surface
/// that turns its grey material red.
pub(crate) fn extended() -> (Arc<Catalogue>, Terrain) {
    let mut data = built_in_data().unwrap();
    let mut add = |list: &str, entry: Value| data[list].as_array_mut().unwrap().push(entry);
    let spire = json!({
        "type": "plant", "height": 20,
        "crown": { "radius": 5, "base": [0.1, 0.2], "widest": 0.1, "fullness": 1.2, "lumps": 0.2 },
        "wood": { "radius": [0.3, 0.01], "bark": { "color": "#574c42" } },
        "branches": [{ "set": { "spacing": 0.15, "angle": [95, 60] }, "course": { "length": 0.3 } }],
        "foliage": { "on": 1, "set": { "spacing": 0.2 }, "roll": 1, "of": { "leaf": { "size": [0.9, 0.5] } } },
    });
    add("models", json!({ "name": "redwood", "species": 0, "color": "#c010c0", "tallness": 3, "shape": spire }));
    let block = json!({
        "type": "blocks", "count": 1, "size": [1, 1], "tallness": [1, 1],
        "skew": 0.2, "tumble": 0.2, "chips": 9, "chipReach": [0.7, 0.9],
    });
    add("models", json!({ "name": "lapis", "color": "#1020e0", "surface": "rock", "tallness": 1, "shape": block }));
    let (fine, red) = (json!({ "swatch": "sand" }), json!([2, 0.1, 0.1]));
    add(
        "surfaces",
        json!({ "name": "lava", "description": "", "family": "rock", "fine": fine, "bumps": [0, 0], "fresh": red, "stained": red }),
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
    let swatches = catalogue.swatches_of(&world.document, &models);
    assert_eq!(
        ["drifts", "turf", "needles"].map(|name| swatches.contains(&catalogue.swatch_number(name))),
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
    let all = bake::levels(&bake::Source::mesh(&source, 0), &source.skins(), true);
    let area =
        |level: &bake::Level| level.mesh.0.iter().map(|part| part.area()).sum::<f32>() / level.individuals as f32;
    assert!(all.len() > 3 && all.iter().all(|level| (area(level) / area(&all[0]) - 1.0).abs() < 0.2));
}

fn grown(name: &str, variant: usize, season: Season) -> Mesh {
    let catalogue = Catalogue::built_in();
    InSeason::new(&catalogue, &catalogue.models[catalogue.model_named(name)], season).mesh(variant)
}

#[test]
fn a_site_shapes_a_tree() {
    let catalogue = Catalogue::built_in();
    let spruce = &catalogue.models[catalogue.model_named("spruce")];
    let crown = |site| Mesh(vec![grown("spruce", spruce.variant_for(site, 0), Season::Summer).0.remove(1)]);
    let [open, stand, tree_line] = [Site::Open, Site::Stand, Site::TreeLine].map(crown);
    assert!(stand.bounds()[0].y > open.bounds()[0].y + 2.0 && stand.size().x < open.size().x);
    let leeward =
        |crown: &Mesh| crown.vertices().map(|it| it.position.x).sum::<f32>() / crown.vertices().count() as f32;
    assert!(leeward(&tree_line) > leeward(&open).abs() + 0.3);
}

#[test]
fn the_heart_of_a_crown_is_darker_than_its_top() {
    let cards = grown("oak", 0, Season::Summer).0.remove(1);
    let mut open: Vec<_> = cards.vertices.iter().map(|vertex| vertex.open_sky).collect();
    open.sort_by(f32::total_cmp);
    assert!(open[open.len() / 20] < 0.35 && open[open.len() * 19 / 20] > 0.8);
}

#[test]
fn winter_leaves_a_broadleaf_its_twigs_and_a_conifer_its_needles() {
    let catalogue = Catalogue::built_in();
    let kept = |name| {
        let source = |season| InSeason::new(&catalogue, &catalogue.models[catalogue.model_named(name)], season);
        let [summer, winter] =
            [Season::Summer, Season::Winter].map(|season| bake::Source::shoot(&source(season)).unwrap().0[2].area());
        winter / summer
    };
    assert!((0.005..0.2).contains(&kept("oak")) && kept("spruce") == 1.0);
    let wood = [Season::Summer, Season::Winter].map(|season| grown("oak", 0, season).0[0].vertices.len());
    assert_eq!(wood[0], wood[1]);
}

#[test]
fn every_variant_of_every_model_is_finite_in_every_season() {
    let catalogue = Catalogue::built_in();
    for (model, season) in catalogue.models.iter().flat_map(|model| [(model, Season::Spring), (model, Season::Winter)])
    {
        for mesh in (0..model.variants()).map(|variant| InSeason::new(&catalogue, model, season).mesh(variant)) {
            let is_sound =
                |it: &Vertex| (it.position + it.normal + it.color + it.pivot + it.open_sky + it.flutter).is_finite();
            assert!(mesh.triangles() > 0 && mesh.vertices().all(is_sound), "{}", model.name);
        }
    }
}

#[test]
fn an_entry_that_names_nothing_is_refused() {
    let mut data = built_in_data().unwrap();
    data["surfaces"][0]["fine"]["swatch"] = "plaid".into();
    assert_eq!(Catalogue::from_data(data).err().unwrap().to_string(), r#"there is no swatch "plaid""#);
}

#[test]
fn the_manuals_species_grows_into_a_tree() {
    let manual = include_str!("../../docs/plants.md");
    let entry = manual.split("```").nth(1).unwrap().strip_prefix("json").unwrap();
    let mut data = built_in_data().unwrap();
    data["models"].as_array_mut().unwrap().push(serde_json::from_str(entry).unwrap());
    let catalogue = Catalogue::from_data(data).unwrap();
    let geometry = catalogue.geometry(&catalogue.models[catalogue.model_named("fir")], 0);
    assert!((25.0..28.0).contains(&geometry.measures.size.y) && geometry.shoot.is_some() && geometry.levels.len() > 3);
}

#[test]
fn the_manuals_swatch_grows() {
    let entry = include_str!("../../docs/ground.md").split("```").nth(1).unwrap().strip_prefix("json").unwrap();
    let mut data = built_in_data().unwrap();
    data["swatches"].as_array_mut().unwrap().push(serde_json::from_str(entry).unwrap());
    let catalogue = Catalogue::from_data(data).unwrap();
    let averages = catalogue.maps(catalogue.swatch("shells"), bake::Grade::Coarse).averages;
    assert!(averages.depth > 0.02 && averages.color.z > linear(crate::world::Color([0xb3, 0x9a, 0x74])).z);
}
