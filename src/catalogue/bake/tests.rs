use glam::{Vec3, Vec4};

use super::impostor::direction;
use super::*;
use crate::catalogue::{Catalogue, InSeason, Substance, srgb_byte};
use crate::world::Season;

/// Views of the impostor: four from the side, and two from above it. The bake fits its levels to none of them.
const SEEN_FROM: [(usize, usize); 6] = [(0, 2), (5, 0), (7, 4), (1, 7), (2, 2), (5, 3)];

/// The share of the views that is covered, and its mean colour in sRGB.
fn look(samples: impl Iterator<Item = Vec4>) -> (f32, Vec3) {
    let (count, sum) = samples.fold((0.0, Vec4::ZERO), |(count, sum), it| (count + 1.0, sum + it.with_w(1.0) * it.w));
    (sum.w / count, (sum.truncate() / sum.w).map(|level| srgb_byte(level).into()))
}

#[test]
fn a_tree_keeps_its_coverage_and_its_colour_at_each_change_of_level() {
    let (catalogue, mut faults) = (Catalogue::built_in(), Vec::new());
    for model in catalogue.models.iter().filter(|model| model.species.is_some()) {
        let source = InSeason::new(&catalogue, model, Season::Summer);
        let baker = Baker::new(&source, true);
        let individual = baker.individual(0);
        let geometry = individual.geometry().unwrap();
        if geometry.measures.size.y < 3.0
            || individual.levels()[0].mesh.0[1..].iter().all(|part| part.indices.is_empty())
        {
            continue;
        }
        let of_mesh = |level: &Level| {
            let view = |(column, row)| {
                raster::draw(&level.mesh, baker.skins(), geometry.measures.hull.view(direction(column, row), 200), 200)
            };
            look(
                SEEN_FROM.into_iter().flat_map(view).map(|sample| sample.map_or(Vec4::ZERO, |it| it.color.extend(1.0))),
            )
        };
        let picture = &individual.impostor(&geometry, Grade::Fine).unwrap().1.color[0];
        let side = picture.width / VIEWS;
        let texel = |(column, row): (usize, usize), index: usize| {
            let texel = picture.texels[(row * side + index / side) * picture.width + column * side + index % side];
            let texel = Vec4::from(texel.map(f32::from)) / 255.0;
            (texel * texel).with_w(picture::drawn_share(texel.w))
        };
        let impostor =
            look(SEEN_FROM.into_iter().flat_map(|view| (0..side * side).map(move |index| texel(view, index))));
        let meshes = &individual.levels()[..geometry.levels_before(Grade::Fine.impostor_error(&geometry))];
        let looks: Vec<_> = meshes.iter().map(of_mesh).chain([impostor]).collect();
        for (number, [finer, coarser]) in looks.array_windows().enumerate() {
            let (coverage, color) = (coarser.0 / finer.0 - 1.0, (coarser.1 - finer.1).abs().max_element());
            if coverage.abs() >= 0.05 || color >= 4.0 {
                faults.push(format!(
                    "{}, after level {number} of {}: {coverage:.3} and {color}",
                    model.name,
                    meshes.len()
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_shoot_lies_within_its_card_whose_corners_keep_their_order() {
    let catalogue = Catalogue::built_in();
    let source = InSeason::new(&catalogue, &catalogue.models[catalogue.model_named("bush")], Season::Summer);
    let [low, high] = Source::shoot(&source).unwrap().bounds();
    assert!(low.truncate().min_element() >= 0.0 && high.truncate().max_element() <= 1.0);
    assert!((high - low).truncate().min_element() > 0.9 && low.z.abs().max(high.z) < SHOOT_EXTENT);
    for level in levels(&source.mesh(0), &source.skins(), false) {
        let cards = level.mesh.0.iter().find(|part| part.substance == Substance::Cards).unwrap();
        let places = |quad: [u32; 4]| quad.map(|corner| cards.vertices[corner as usize].uv.to_array());
        let quads = clusters::quads(cards);
        assert!(
            !quads.is_empty()
                && quads.into_iter().all(|quad| places(quad) == [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
        );
    }
}
