use glam::{DVec2, Vec2, Vec3Swizzles};

use super::*;
use crate::tests::terrain;
use crate::world::Point;

const CRAG: &str = "tileSize: 128, segments: 128, layers: [{ type: 'mountain', radius: 60, height: 50 }],
    materials: [{ texture: 'limestone' }]";

fn placed(json: &str) -> (Terrain, Placement) {
    let terrain = terrain(&format!("{{ {json} }}"));
    let placement = Placement::new(&terrain, Catalogue::of(terrain.world()).unwrap());
    (terrain, placement)
}

fn all(json: &str) -> Vec<Prop> {
    let (terrain, placement) = placed(json);
    placement.around(&terrain, terrain.bounds())
}

#[test]
fn any_rectangle_has_the_decor_of_the_whole_and_it_can_be_stood_on() {
    let ((terrain, placement), part) = (placed(CRAG), Rect { min: [10.5, -20.0], max: [40.0, 10.3] });
    let (mut whole, mut found) = (all(CRAG), placement.around(&terrain, part.grow(10.0)));
    // A piece of cliff is moved a little to its course.
    for props in [&mut whole, &mut found] {
        props.retain(|prop| part.contains(prop.position.x.into(), prop.position.z.into()));
    }
    assert!(whole.len() > 20 && whole.len() == found.len() && whole.iter().all(|prop| found.contains(prop)));
    for prop in found {
        let geometry = placement.catalogue.geometry(&placement.catalogue.models[prop.model()], prop.variant());
        let rise = prop.top_at(&geometry, prop.position.xz()).unwrap() - prop.position.y;
        assert!((0.0..1.2 * prop.height()).contains(&rise), "{rise} {prop:?}");
    }
}

#[test]
fn the_decor_seen_from_afar_is_the_largest_of_the_same() {
    let (terrain, placement) = placed(CRAG);
    let heights = terrain.heights(terrain.plot_window(terrain.bounds(), 0));
    let [mut near, far] = [0.0, 2.5].map(|least| placement.decor_on(&terrain.plot(&heights, terrain.bounds()), least));
    near.retain(|(_, prop)| 2.0 * prop.radius() > 2.5);
    assert!(far.len() > 20 && near == far);
}

#[test]
fn a_key_turns_decor_off_and_a_stroke_clears_it() {
    assert_eq!(all(&format!("{CRAG}, decor: false")), []);
    let is_under = |prop: &Prop| prop.position.xz().distance(Vec2::new(30.0, 0.0)) < 12.0;
    assert!(all(CRAG).iter().any(is_under));
    for layer in ["'decor'", "'forest'"] {
        let stroke = format!("{{ type: 'plant', layer: {layer}, density: 0, radius: 15, points: [[30, 0]] }}");
        let left = all(&format!("{CRAG}, forest: {{ count: 0 }}, edits: [{stroke}]"));
        assert!(left.len() > 100 && !left.iter().any(is_under), "{layer}");
    }
}

#[test]
fn the_walker_and_the_picture_have_the_same_unevenness() {
    let (terrain, placement) = placed("tileSize: 400, segments: 400, terrain: {}");
    let drawn = Nearfield::around(&placement, &terrain, DVec2::new(30.0, -20.0)).unevenness;
    let props = placement.around(&terrain, Rect::around(&[Point([3.3, 7.7])], 16.0));
    let felt = Unevenness::around(&placement, &terrain, &props, DVec2::new(3.3, 7.7), 64);
    let places = (0..100).map(|step| DVec2::new(-5.0, 0.0) + DVec2::new(0.17, 0.13) * f64::from(step));
    let rises: Vec<_> = places.map(|place| [drawn.at(place), felt.at(place)]).collect();
    assert!(rises.iter().all(|[a, b]| (a - b).abs() < 1e-3) && rises.iter().any(|[a, _]| a.abs() > 0.05), "{rises:?}");
}

#[test]
fn soil_is_drawn_up_a_trunk_and_snow_melts_back_from_it() {
    let rise = |texture: &str, season: &str| {
        let (terrain, placement) = placed(&format!(
            "segments: 200, decor: false, materials: [{{ texture: '{texture}' }}], view: {{ season: '{season}' }},
            climate: {{}}, forest: {{ count: 0, height: 22 }}, edits: [{{ type: 'place', position: [0, 0], scale: 1.3 }}]"
        ));
        let props = placement.around(&terrain, terrain.bounds());
        let at_foot = |props| Unevenness::around(&placement, &terrain, props, DVec2::ZERO, 16).at(DVec2::X * 0.3);
        at_foot(&props) - at_foot(&[])
    };
    let rises = [rise("grass", "summer"), rise("snow", "summer"), rise("grass", "winter")];
    assert!(rises[0] > 0.02 && rises[1] < -0.15 && rises[2] < -0.15, "{rises:?}");
}

#[test]
fn a_cliff_stands_in_courses_along_the_beds_and_faces_outward() {
    let (terrain, placement) = placed(
        "tileSize: 400, segments: 400, layers: [{ type: 'plateau', radius: 130, height: 110, top: 0.6 }],
        materials: [{ texture: 'sandstone' }]",
    );
    let heights = terrain.heights(terrain.plot_window(terrain.bounds(), 0));
    let mut pieces = placement.decor_on(&terrain.plot(&heights, terrain.bounds()), 12.0);
    pieces.retain(|(_, prop)| prop.model() == placement.catalogue.model_named("scarp"));
    assert!(pieces.len() > 40, "{}", pieces.len());
    for (_, prop) in &pieces {
        let (at, thickness) = (prop.position.xz(), 1.6 * prop.height());
        let courses = (prop.position.y - placement.bed_height(&terrain, at)) / thickness;
        let outward = (prop.rotation() * glam::Vec3::Z).xz();
        assert!((courses - courses.round()).abs() < 0.15 && outward.dot(at.normalize()) > 0.3, "{courses} {prop:?}");
    }
    let (_, prop) = pieces[0];
    let beside = Rect::around(&[Point((prop.position.xz() + 0.6 * prop.radius()).as_dvec2().into())], 0.5);
    assert!(placement.reaching(&terrain, beside).contains(&prop));
}

#[test]
fn grass_gives_way_to_litter_under_the_trees_that_stand_there() {
    let tree = |x| format!("{{ type: 'place', position: [{x}, 0], scale: 1.3 }}");
    let trees = [-1, 0, 1].map(tree).join(", ");
    let (terrain, placement) =
        placed(&format!("segments: 200, forest: {{ count: 0, height: 22, radius: 4 }}, edits: [{trees}]"));
    let nearfield = Nearfield::around(&placement, &terrain, DVec2::ZERO);
    let thickest = |model: &str, x: f64| {
        let at = terrain.lattice().covering(Rect::around(&[Point([x, 0.0])], 0.0), nearfield.window.level);
        let sample =
            (at.z - nearfield.window.z) as usize * nearfield.window.width + (at.x - nearfield.window.x) as usize;
        let own = placement
            .cover
            .iter()
            .zip(nearfield.densities.chunks(nearfield.window.len()))
            .filter(|(rule, _)| rule.given.model == model);
        own.map(|(_, density)| density[sample]).max().unwrap()
    };
    assert!(thickest("grass", 0.0) < 30 && thickest("grass", 40.0) > 200);
    assert!(thickest("litter", 0.0) > 200 && thickest("litter", 40.0) == 0);
}

#[test]
fn every_rule_names_things_that_exist() {
    let catalogue = Catalogue::built_in();
    for biome in crate::world::Biome::names() {
        let world = crate::World::parse(&format!("{{ biomes: [{{ name: '{biome}' }}] }}")).unwrap();
        let rules = world.document.placement_rules();
        for (rule, is_cover) in rules.decor.iter().map(|it| (it, false)).chain(rules.cover.iter().map(|it| (it, true)))
        {
            assert_eq!(catalogue.models[catalogue.model_named(&rule.model)].is_cover, is_cover, "{}", rule.model);
            rule.with.iter().for_each(|name| _ = catalogue.model_named(name));
            rule.on.keys().for_each(|name| _ = catalogue.surface(name));
        }
    }
}

#[test]
fn trails_have_signposts_where_they_begin_and_part_a_cairn_on_top_and_a_hut() {
    let wayside = |keys: &str| {
        let terrain = crate::tests::terrain(&format!(
            "{{ tileSize: 3000, segments: 750, layers: [{{ type: 'mountain', center: [1200, 0], radius: 200, height: 30 }}], {keys}
            roads: [{{ kind: 'trail', waypoints: [[-1400, 0], [1200, 0]] }},
                {{ kind: 'trail', waypoints: [[-1400, 0], [-1000, 0], [-900, 500]] }}] }}"
        ));
        let placement = Placement::new(&terrain, Catalogue::built_in());
        let named = |(_, prop): (usize, Prop)| (placement.catalogue.models[prop.model()].name.clone(), prop.position);
        placement.wayside.within(&terrain, terrain.bounds()).map(named).collect::<Vec<_>>()
    };
    let found = wayside("");
    assert_eq!(found.iter().map(|(name, _)| &**name).collect::<Vec<_>>(), ["signpost", "cairn", "hut", "signpost"]);
    for (index, x) in [(0, -1400.0), (1, 1200.0), (3, -1000.0)] {
        assert!((found[index].1.x - x).abs() < 40.0, "{found:?}");
    }
    assert!(wayside("wayside: 'none',").is_empty() && wayside("decor: false,").is_empty());
}
