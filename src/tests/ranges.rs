//! Every number in the schema, at each end of its range and just past it.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::terrain::{Window, every_sample};
use crate::world::{Kind, Rule};
use crate::{Rect, Terrain, World};

/// A value for a rule with one number in it at or past an end, and whether that is still within the range.
type Case = (Value, bool);

/// The least that a rule accepts.
fn plainest(rule: &Rule) -> Value {
    match &rule.kind {
        Kind::Number { min, max, .. } => 1f64.clamp(*min, *max).into(),
        Kind::List { item, min, .. } => vec![plainest(item); *min].into(),
        Kind::Either(forms) => plainest(&forms[0]),
        _ => json!({}),
    }
}

fn cases(rule: &Rule) -> Vec<Case> {
    match &rule.kind {
        Kind::Number { min, max, whole } => {
            let step = |end: f64| (end.abs() * 1e-9).max(if *whole { 1.0 } else { 1e-9 });
            [(*min, true), (*max, true), (min - step(*min), false), (max + step(*max), false)]
                .map(|(n, ok)| (n.into(), ok))
                .into()
        }
        Kind::List { item, min, .. } => {
            let mut all = Vec::new();
            for (value, is_within) in cases(item) {
                // Pairs must often rise, so the number goes first, last, and everywhere.
                let others = || vec![plainest(item); min.saturating_sub(1)];
                let mut lists =
                    vec![[vec![value.clone()], others()].concat(), [others(), vec![value.clone()]].concat()];
                lists.push(vec![value; (*min).max(1)]);
                lists.dedup();
                all.extend(lists.into_iter().map(|list| (list.into(), is_within)));
            }
            all
        }
        Kind::Block(keys) => keys
            .iter()
            .flat_map(|(key, rule)| cases(rule).into_iter().map(move |(value, ok)| (json!({ *key: value }), ok)))
            .collect(),
        Kind::Tagged(variants) => {
            let mut all = Vec::new();
            for (index, (name, variant)) in variants.iter().enumerate() {
                // Every type has the same mask, so once is enough.
                for (mut value, is_within) in
                    cases(variant).into_iter().filter(|case| index == 0 || case.0.get("mask").is_none())
                {
                    value["type"] = (*name).into();
                    if variant.child("points").is_some() && value.get("points").is_none() {
                        value["points"] = json!([[-9, 3], [20, 11]]);
                    }
                    all.push((value, is_within));
                }
            }
            all
        }
        Kind::Either(forms) => forms.iter().flat_map(cases).collect(),
        _ => Vec::new(),
    }
}

fn assert_finite(terrain: &Terrain, case: &Value) {
    let lattice = terrain.lattice();
    let middle = lattice.cells.map(|cells| cells / 2);
    let window = Window::between(middle, middle.map(|line| line + 1), 0).grow(8).intersect(lattice.whole(0));
    let heights = terrain.heights(window.grow(1));
    let (_, colors) = terrain.ids_and_colors(&terrain.measure(&heights, &every_sample(window)));
    assert!(heights.values.iter().chain(colors.iter().flatten()).all(|value| value.is_finite()), "{case}");
    let bounds = Rect { min: [-0.5; 2], max: [0.5; 2] };
    let heights = terrain.heights(terrain.plot_window(bounds, 0));
    let plot = terrain.plot(&heights, bounds);
    for instance in
        terrain.scatter_layers().iter().flat_map(|layer| plot.instances(layer, &plot.mask(layer), f64::INFINITY))
    {
        assert!(instance.position.iter().chain([&instance.scale]).all(|value| value.is_finite()), "{case}");
    }
}

#[test]
fn every_parameter_gives_finite_ground_within_its_range_and_is_refused_past_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.r16"), (0..32).collect::<Vec<u8>>()).unwrap();
    let check = |(case, is_within): &Case| {
        let mut world =
            json!({ "version": 1, "tileSize": 100, "segments": 16, "terrain": {}, "forest": { "count": 50 } });
        let (key, value) = case.as_object().unwrap().iter().next().unwrap();
        world[key] = value.clone();
        match key.as_str() {
            "heightmap" => world[key]["path"] = "a.r16".into(),
            // Counting the trees of the finest grid bakes all of it.
            "segments" => world["forest"] = json!({ "density": 50 }),
            "materials" => world[key].as_array_mut().unwrap().insert(0, json!({ "id": 7 })),
            _ => {}
        }
        let loaded = World::from_text(&world.to_string(), &folder.path().join("world.json"));
        match loaded.and_then(|world| Ok(Terrain::build(&world)?)) {
            Ok(terrain) => {
                assert!(is_within, "{case} was accepted");
                assert_finite(&terrain, case);
                true
            }
            Err(error) => {
                let message = format!("{error:#}");
                assert!(message.contains(key.as_str()), "{case}: {message}");
                assert!(*is_within != message.contains("out of range") || key == "version", "{case}: {message}");
                false
            }
        }
    };
    let cases = cases(Rule::root());
    let built = cases.par_iter().filter(|case| check(case)).count();
    assert!(built * 3 > cases.len(), "only {built} of {} cases were built", cases.len());
}
