//! Levels of detail, each with the metres by which it may differ from its source.

use glam::{Quat, Vec2, Vec3};

use super::heavy::lightened;
use super::likeness::Likeness;
use super::simplifier::simplified;
use super::thinning::thinned;
use crate::catalogue::mesh::{Mesh, Part, Vertex};
use crate::formats::model::Skin;
use crate::foundation::dice::{Dice, sunflower};

/// A finer source is never drawn whole.
const MOST_TRIANGLES: usize = 120_000;
/// The first error that is tried and the last, as shares of the model's size.
const ERRORS: [f32; 2] = [1.0 / 4096.0, 1.0 / 6.0];
/// Each error that is tried is this many times the last.
const ERROR_STEP: f32 = 1.5;
/// A level has at most this share of the triangles of the one before.
const SAVING: f32 = 0.6;
/// No level with fewer triangles than this would be quicker to draw.
const LEAST_TRIANGLES: usize = 64;
/// Individuals are gathered into a colony while that has fewer triangles and metres of radius than these.
const COLONY_TRIANGLES: usize = 200;
const COLONY_RADIUS: f32 = 1.1;

#[derive(Clone)]
pub(crate) struct Level {
    pub mesh: Mesh,
    pub error: f32,
    /// How many individuals it stands for. Only cover has more than one.
    pub individuals: u32,
}

/// `finer` is a level of the same source with less error, which is quicker to simplify.
fn reduced(source: &Mesh, finer: &Mesh, error: f32) -> Mesh {
    let part = |(source, finer): (&Part, &Part)| match source.substance.is_foliage() {
        true => thinned(source, error, simplified),
        false => simplified(finer, error),
    };
    Mesh(source.0.iter().zip(&finer.0).map(part).collect())
}

/// Copies of a mesh, spread about as thickly as they would grow.
fn colony(source: &Mesh, individuals: u32) -> Mesh {
    let (radius, dice) = (colony_radius(source, individuals), &mut Dice(individuals));
    let mut colony = Mesh(source.0.iter().map(|part| Part::new(part.substance)).collect());
    for Vec2 { x, y: z } in sunflower(individuals as usize).map(|offset| offset * radius) {
        let (turn, size) = (Quat::from_rotation_y(dice.between(0.0, 7.0)), dice.between(0.75, 1.25));
        let moved = |position: Vec3| turn * position * size + Vec3::new(x, 0.0, z);
        for (all, own) in colony.0.iter_mut().zip(&source.0) {
            all.indices.extend(own.indices.iter().map(|index| index + all.vertices.len() as u32));
            all.vertices.extend(own.vertices.iter().map(|vertex| Vertex {
                position: moved(vertex.position),
                pivot: moved(vertex.pivot),
                normal: turn * vertex.normal,
                ..*vertex
            }));
        }
    }
    colony
}

fn colony_radius(source: &Mesh, individuals: u32) -> f32 {
    0.55 * source.size().x * (individuals as f32).sqrt()
}

/// From the finest. With `gathers`, far levels are colonies, so that a meadow needs few instances.
pub(crate) fn levels(source: &Mesh, skins: &[Skin], gathers: bool) -> Vec<Level> {
    let lighter = lightened(source);
    let (source, least_error) = lighter.as_ref().map_or((source, 0.0), |(mesh, error)| (mesh, *error));
    let size = (source.size() * Vec2::new(2.0, 1.0)).max_element();
    let mut levels = vec![Level { mesh: source.clone(), error: 0.0, individuals: 1 }];
    let (mut whole, mut individuals) = (source.clone(), 1);
    let has_crown = !gathers && source.0.iter().any(|part| part.substance.is_foliage() && !part.indices.is_empty());
    let likeness = has_crown.then(|| Likeness::of(source, skins));
    let errors = std::iter::successors(Some(ERRORS[0] * size), |error| Some(error * ERROR_STEP));
    for error in errors.skip_while(|&error| error < least_error).take_while(|&error| error < ERRORS[1] * size) {
        let last = &levels[levels.len() - 1];
        let each = last.mesh.triangles() as f32 / last.individuals as f32;
        let mut mesh = reduced(&whole, &last.mesh, error);
        if mesh.triangles() == 0 || !gathers && last.mesh.triangles() <= LEAST_TRIANGLES {
            break;
        } else if mesh.triangles() as f32 / individuals as f32 > SAVING * each {
            continue;
        }
        while gathers
            && 4 * mesh.triangles() < COLONY_TRIANGLES
            && colony_radius(source, 4 * individuals) < COLONY_RADIUS
        {
            individuals *= 4;
            whole = colony(source, individuals);
            mesh = reduced(&whole, &whole, error);
        }
        if let Some(likeness) = &likeness {
            likeness.restore(&mut mesh, source, skins);
        }
        levels.push(Level { mesh, error, individuals });
    }
    let drawn = levels.iter().position(|level| level.mesh.triangles() <= MOST_TRIANGLES);
    levels.split_off(drawn.unwrap_or(levels.len() - 1))
}

/// Puts the levels that a model's author made in place of ours, each where ours is down to as few triangles.
pub(crate) fn with_given(mut levels: Vec<Level>, given: Vec<Mesh>) -> Vec<Level> {
    let (mut first_free, size) = (1, levels[0].mesh.size().max_element());
    for mut mesh in given {
        let place = first_free + levels[first_free..].partition_point(|it| it.mesh.triangles() > mesh.triangles());
        let last = &levels[place - 1];
        if (1..last.mesh.triangles()).contains(&mesh.triangles()) {
            // A part is shaded alike at every level.
            mesh.0.iter_mut().zip(&last.mesh.0).for_each(|(part, finer)| part.substance = finer.substance);
            let error = levels.get(place).map_or((ERROR_STEP * last.error).max(size / 16.0), |level| level.error);
            levels.splice(place..levels.len().min(place + 1), [Level { mesh, error, individuals: 1 }]);
            first_free = place + 1;
        }
    }
    levels
}

/// The finest of some levels that has at most this many triangles, cut down further if none has.
pub(crate) fn within(levels: &[Level], triangles: usize) -> Mesh {
    if let Some(level) = levels.iter().find(|level| level.mesh.triangles() <= triangles) {
        return level.mesh.clone();
    }
    let coarsest = &levels[levels.len() - 1].mesh;
    let cut = |part: &Part| {
        let positions: Vec<[f32; 3]> = part.vertices.iter().map(|vertex| vertex.position.into()).collect();
        let share = part.indices.len() / 3 * triangles / coarsest.triangles();
        part.with_indices(meshopt::simplify_sloppy_decoder(&part.indices, &positions, 3 * share, f32::MAX, None))
    };
    Mesh(coarsest.0.iter().map(|part| if part.indices.is_empty() { part.clone() } else { cut(part) }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::mesh::Substance;

    /// A wavy square in the plane of X and Y, with `cells` along each side.
    fn panel(corner: Vec2, side: f32, cells: u32) -> Part {
        let (mut part, columns) = (Part::new(Substance::Painted), cells + 1);
        let vertex = |index: u32| {
            let at = corner + Vec2::new((index % columns) as f32, (index / columns) as f32) * side / cells as f32;
            Vertex::new(at.extend(0.2 * (3.0 * at.x).sin() * (2.0 * at.y).sin()), Vec3::Z)
        };
        part.add_rows(columns, (0..columns * columns).map(vertex));
        part
    }

    #[test]
    fn a_pane_of_a_wall_stays_until_the_error_is_a_good_part_of_it() {
        let all = levels(&Mesh(vec![panel(Vec2::ZERO, 12.0, 80), panel(Vec2::ONE, 0.8, 1)]), &[], false);
        assert!(all.len() > 4);
        assert!(all.iter().all(|level| level.error > 0.3 || level.mesh.0[1].indices.len() == 6));
    }

    #[test]
    fn a_model_of_many_parts_is_cut_to_any_limit() {
        let parts = (0..96).map(|number| panel(Vec2::X * number as f32 * 0.1, 6.0, 12));
        let all = levels(&Mesh(parts.collect()), &[], false);
        assert!([20_000, 4000, 700].iter().all(|&most| (1..=most).contains(&within(&all, most).triangles())));
    }
}
