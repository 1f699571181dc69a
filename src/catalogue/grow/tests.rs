use glam::Vec3;

use crate::catalogue::bake::{BRIGHTEST_TEXEL, Grade};
use crate::catalogue::mesh::{Part, Vertex};
use crate::catalogue::{Catalogue, InSeason};
use crate::world::Season;

#[test]
fn every_swatch_repeats_with_no_seam_and_leaves_a_material_its_mean_colour() {
    let catalogue = Catalogue::built_in();
    for swatch in catalogue.swatches.iter() {
        let maps = catalogue.maps(swatch, Grade::Coarse);
        let (side, texels) = (maps.color[0].width, &maps.color[0].texels);
        for [along, across] in [[1, side], [side, 1]] {
            let height = |line: usize, at: usize| texels[line % side * across + at * along][3];
            let step =
                |line: usize| (0..side).map(|at| u32::from(height(line, at).abs_diff(height(line + 1, at)))).sum();
            let most: u32 = (0..side - 1).map(step).max().unwrap();
            assert!(step(side - 1) <= most * 5 / 4, "{}", swatch.name);
        }
        let tints = maps.color.last().unwrap().texels[0].map(|level| f32::from(level) / 255.0 * BRIGHTEST_TEXEL);
        assert!(tints[..3].iter().all(|tint| (tint - 1.0).abs() < 0.07), "{}: {tints:?}", swatch.name);
    }
}

#[test]
fn what_is_underfoot_has_texels_of_three_millimetres_or_less() {
    let catalogue = Catalogue::built_in();
    for tiling in catalogue.surfaces.iter().map(|surface| &surface.fine) {
        assert!(catalogue.swatch(&tiling.swatch).metres * tiling.scale / 1024.0 < 0.003, "{}", tiling.swatch);
    }
}

#[test]
fn a_sward_shows_its_blades_from_aslant_and_needles_hide_the_earth() {
    let catalogue = Catalogue::built_in();
    let [sward, sand, needles] =
        ["sward", "sand", "needles"].map(|name| catalogue.maps(catalogue.swatch(name), Grade::Medium));
    assert!(sward.averages.aslant[1] > 1.25 && (sand.averages.aslant[1] - 1.0).abs() < 0.05);
    assert!(sward.shape.last().unwrap().texels[0][3] > 100 && sand.shape.last().unwrap().texels[0][3] == 0);
    assert!(needles.averages.color.x > 0.055, "{}", needles.averages.color);
}

fn stone(name: &str) -> Part {
    let catalogue = Catalogue::built_in();
    InSeason::new(&catalogue, &catalogue.models[catalogue.model_named(name)], Season::Summer).mesh(0).0.remove(0)
}

/// Of each triangle: its middle, and its normal times twice its area.
fn facets(part: &Part) -> impl Iterator<Item = (Vec3, Vec3)> {
    let corners = part.triangles().map(|corners| corners.map(|corner| corner.position));
    corners.map(|[a, b, c]| ((a + b + c) / 3.0, (b - a).cross(c - a)))
}

#[test]
fn bedrock_is_closed_and_a_scarp_overhangs_more_than_a_granite_buttress() {
    let overhang = |name: &str| {
        let (part, mut areas) = (stone(name), [0.0; 2]);
        assert!(facets(&part).map(|(_, area)| area).sum::<Vec3>().length() < 0.1, "{name}");
        for (_, area) in facets(&part).filter(|(middle, _)| middle.z > 0.2 && middle.y > 0.0) {
            areas[usize::from(area.normalize_or_zero().y < -0.5)] += area.length();
        }
        areas[1] / areas[0]
    };
    let [scarp, buttress] = ["scarp", "buttress"].map(overhang);
    assert!(scarp > 0.03 && scarp > buttress, "{scarp} {buttress}");
}

#[test]
fn scree_has_sharp_edges_and_a_rivers_stones_have_none() {
    let sharpness = |name: &str| {
        let part = stone(name);
        let turns = |[a, b, c]: &[&Vertex; 3]| a.normal.dot(b.normal).min(a.normal.dot(c.normal)) < 0.6;
        part.triangles().filter(turns).count() as f32 * 3.0 / part.indices.len() as f32
    };
    let [scree, cobbles] = ["talus", "cobbles"].map(sharpness);
    assert!(scree > 2.0 * cobbles, "{scree} {cobbles}");
}
