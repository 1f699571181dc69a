//! Things built of timber, in metres.

use glam::{Vec2, Vec3};

use crate::catalogue::color::linear;
use crate::catalogue::land::Land;
use crate::catalogue::mesh::{Mesh, Part, Substance, Vertex, plain_skin};
use crate::catalogue::plane::{Fractal, Plane, SKIN_SIDE};
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;
use crate::foundation::math::smoothstep;

const PLANK: f32 = 0.36;
const POST_SPACING: f32 = 2.2;
/// A bridge narrower than this many metres is built of lighter timbers, down to those of a footbridge.
const FULL_WIDTH: f32 = 3.5;
const LIGHTEST: f32 = 0.4;
/// However long the bridge, it has no more planks or posts than this.
const MOST_PIECES: f32 = 200.0;

/// The metres over which boards repeat, along and across their grain.
const BOARD: Vec2 = Vec2::new(4.0, 0.6);

/// Weathered wood, with streaks and checks along its grain. It is grey, for vertices to colour.
pub(super) fn boards() -> Skin {
    let noise = |seed, cells| Plane::fractal(SKIN_SIDE, seed, Fractal { cells, octaves: 4, gain: 0.7 }).0;
    let (grain, checks) = (noise(21, [3, 24]), noise(22, [5, 30]));
    Plane::skin("boards", |_, index| {
        let crack = smoothstep(1.3, 1.9, checks[index]);
        (0.0004 * grain[index] - 0.002 * crack, Vec3::splat((0.5 + 0.1 * grain[index]) * (1.0 - 0.6 * crack)))
    })
}

/// A box around `centre`, given its three half edges. Any grain runs along the first.
pub(super) fn block(part: &mut Part, dice: &mut Dice, centre: Vec3, edges: [Vec3; 3], brightness: f32) {
    let (color, cut) = (Vec3::splat(brightness * dice.between(0.75, 1.25)), dice.direction().truncate());
    let [along, wide, deep] = edges.map(Vec3::normalize_or_zero);
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let corner = |(u, v): (f32, f32)| {
            let offset = edges[axis] * sign + edges[(axis + 1) % 3] * u + edges[(axis + 2) % 3] * v;
            let uv = cut + Vec2::new(offset.dot(along), offset.dot(wide + deep)) / BOARD;
            Vertex { uv, color, ..Vertex::new(centre + offset, edges[axis] * sign) }
        };
        part.add_rows(2, [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(corner));
    }
}

/// A round timber with sawn ends.
pub(super) fn log(part: &mut Part, [from, to]: [Vec3; 2], radius: f32, color: Vec3, dice: &mut Dice) {
    const SIDES: u8 = 8;
    let (along, cut) = ((to - from).normalize(), dice.direction().truncate());
    let (up, aside) = along.any_orthonormal_pair();
    let ring = |(middle, width, cap): (Vec3, f32, f32)| {
        (0..=SIDES).map(move |side| {
            let turn = std::f32::consts::TAU * f32::from(side) / f32::from(SIDES);
            let out = up * turn.cos() + aside * turn.sin();
            let (uv, normal) =
                (cut + Vec2::new(middle.dot(along), turn * radius) / BOARD, if cap == 0.0 { out } else { along * cap });
            Vertex { uv, color: color * (1.0 + 0.8 * cap.abs()), ..Vertex::new(middle + out * width, normal) }
        })
    };
    for rings in [
        [(from, 0.0, -1.0), (from, radius, -1.0)],
        [(from, radius, 0.0), (to, radius, 0.0)],
        [(to, radius, 1.0), (to, 0.0, 1.0)],
    ] {
        part.add_rows(u32::from(SIDES) + 1, rings.into_iter().flat_map(ring));
    }
}

/// A board on a post, which stands for any kind of object that has no model.
pub(super) fn post(dice: &mut Dice) -> Part {
    let mut part = Part::new(Substance::Wood);
    block(&mut part, dice, Vec3::Y * 1.0, [Vec3::Y * 1.2, Vec3::X * 0.1, Vec3::Z * 0.1], 1.4);
    block(&mut part, dice, Vec3::Y * 2.15, [Vec3::X * 0.5, Vec3::Y * 0.35, Vec3::Z * 0.12], 2.4);
    part
}

/// A bridge from the origin to `span`: its timbers, and the walls that its ends rest on.
pub(crate) fn bridge(land: &Land, span: Vec3, width: f32) -> Mesh {
    let colored = |(mut part, color): (Part, Vec3)| {
        part.vertices.iter_mut().for_each(|vertex| vertex.color *= color);
        part.wind_outward();
        part
    };
    let parts = [(timbers(span, width), 4.0 * linear(land.timber)), (abutments(span, width), linear(land.wall_color))];
    Mesh(parts.map(colored).into())
}

pub(crate) fn bridge_skins() -> Vec<Skin> {
    vec![boards(), plain_skin("abutments")]
}

fn timbers(span: Vec3, width: f32) -> Part {
    let (mut part, dice) = (Part::new(Substance::Wood), &mut Dice(span.x.to_bits()));
    let across = span.cross(Vec3::Y).normalize_or(Vec3::X);
    let pieces = |length: f32| (span.length() / length).clamp(1.0, MOST_PIECES).ceil() as u32;
    let (heft, ahead) = ((width / FULL_WIDTH).clamp(LIGHTEST, 1.0), Vec3::Y.cross(across));
    let (planks, posts) = (pieces(PLANK * heft), pieces(POST_SPACING));
    for plank in 0..planks {
        let laid = across * dice.between(-0.04, 0.04) + Vec3::Y * dice.between(-0.012, 0.0);
        let edges = [across * (width / 2.0 + 0.08), span * 0.46 / planks as f32, Vec3::Y * 0.04];
        block(&mut part, dice, span * (plank as f32 + 0.5) / planks as f32 + laid, edges, 0.6);
    }
    for side in [-1.0, 1.0].map(|sign| across * sign * (width / 2.0 - 0.1 * heft)) {
        for (height, half_depth, half_width) in
            [(-0.05 - 0.3 * heft, 0.3, 0.16), (0.55, 0.07, 0.04), (1.05, 0.06, 0.11)]
        {
            let edges = [span / 2.0, Vec3::Y * half_depth * heft, across * half_width * heft];
            block(&mut part, dice, span / 2.0 + side + Vec3::Y * height, edges, 0.5);
        }
        for post in 0..=posts {
            // Every third post goes down to the river's bed as a pile.
            let is_pile = post % 3 == 0 && (2..posts.saturating_sub(1)).contains(&post);
            let (foot, girth) = if is_pile { (-9.0, 0.15 * heft) } else { (-0.6 * heft, 0.1 * heft) };
            let place = span * post as f32 / posts as f32 + side;
            let edges = [Vec3::Y * (1.04 - foot) / 2.0, ahead * girth, across * girth];
            block(&mut part, dice, place + Vec3::Y * (foot + 1.04) / 2.0, edges, 0.42);
            if post < posts {
                let brace = (span / posts as f32 + Vec3::Y * [0.95, -0.95][post as usize % 2]) / 2.0;
                let edges = [brace, brace.cross(across).normalize_or_zero() * 0.05 * heft, across * 0.03 * heft];
                block(&mut part, dice, place + span / posts as f32 / 2.0 + Vec3::Y * 0.52, edges, 0.45);
            }
        }
    }
    part
}

/// Dry stone walls, which widen downward into the banks.
fn abutments(span: Vec3, width: f32) -> Part {
    const COURSES: u32 = 8;
    let (mut part, dice) = (Part::new(Substance::Stone), &mut Dice(span.z.to_bits()));
    let across = span.cross(Vec3::Y).normalize_or(Vec3::X);
    let (stone, ahead) = (0.55 * (width / FULL_WIDTH).clamp(0.6, 1.0), Vec3::Y.cross(across));
    let length = (0.2 * span.length()).min(3.0 * stone);
    for (end, inward) in [(Vec3::ZERO, ahead), (span, -ahead)] {
        for course in 0..COURSES {
            let (depth, batter) = (stone * 0.7 * (course as f32 + 0.5), stone * 0.12 * course as f32);
            let (wide, long) = (width + 2.0 * (stone * 0.6 + batter), length + batter);
            let stones = (wide / (1.5 * stone)).clamp(1.0, 12.0) as u32 + course % 2;
            for (number, row) in (0..stones).flat_map(|number| [0.0, 1.0, 2.0].map(|row| (number, row))) {
                let aside = wide * ((number as f32 + 0.5) / stones as f32 - 0.5);
                let middle = end + across * aside + inward * long * (row - 0.5) / 2.0 - Vec3::Y * (0.1 + depth);
                let edges = [across * wide / stones as f32 / 2.0, Vec3::Y * stone * 0.35, ahead * long / 4.0];
                let rough = edges.map(|edge| edge * 0.95 + dice.direction() * 0.035 * stone);
                let middle = middle + dice.direction().with_y(0.0) * 0.08 * stone;
                block(&mut part, dice, middle, rough, 1.0);
            }
        }
    }
    part
}
