//! What is built beside a trail, in metres. Each faces along +z.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::blocks::Blocks;
use super::timber::{block, log};
use crate::catalogue::mesh::{Mesh, Part, Substance};
use crate::foundation::dice::Dice;

/// Half a hut's width and depth, the height of its floor and its eaves, and its roof's rise over run.
const HALF: [f32; 2] = [2.2, 1.9];
const FLOOR: f32 = 0.3;
const EAVES: f32 = 2.5;
const PITCH: f32 = 0.62;
const LOG: f32 = 0.2;
/// Half the width of its door and its windows, and the heights between which they are open.
const DOOR: (f32, [f32; 2]) = (0.52, [0.0, 2.4]);
const WINDOW: (f32, [f32; 2]) = (0.35, [1.35, 1.95]);
/// Linear, for the grey of `timber::boards`.
const TARRED: Vec3 = Vec3::new(0.2, 0.115, 0.065);
const WEATHERED: Vec3 = Vec3::new(0.36, 0.32, 0.27);
const WAYMARK: Vec3 = Vec3::new(1.5, 0.95, 0.06);

fn board(part: &mut Part, dice: &mut Dice, centre: Vec3, edges: [Vec3; 3], color: Vec3) {
    let first = part.vertices.len();
    block(part, dice, centre, edges, 1.0);
    part.vertices[first..].iter_mut().for_each(|vertex| vertex.color *= color);
}

/// A post with three painted fingers.
pub(super) fn signpost(dice: &mut Dice) -> Part {
    let mut part = Part::new(Substance::Wood);
    board(&mut part, dice, Vec3::Y * 0.9, [Vec3::Y * 1.35, Vec3::X * 0.05, Vec3::Z * 0.05], WEATHERED);
    for (height, turn) in [(2.08, 0.35), (1.9, -0.35), (1.72, TAU / 2.0)] {
        let way = Quat::from_rotation_y(turn) * Vec3::Z;
        let (root, thick) = (Vec3::Y * height + way.cross(Vec3::Y) * 0.06, way.cross(Vec3::Y) * 0.012);
        board(&mut part, dice, root + way * 0.3, [way * 0.37, Vec3::Y * 0.07, thick], WAYMARK);
        let point = [(way + Vec3::Y) * 0.035, (way - Vec3::Y) * 0.035, thick * 0.95];
        board(&mut part, dice, root + way * 0.67, point, WAYMARK);
    }
    part
}

/// Flat stones in rings that narrow to one on top. The lowest are in the ground.
pub(super) fn cairn(stone: &Blocks, dice: &mut Dice) -> Part {
    const COURSES: u8 = 11;
    let mut part = Part::new(Substance::Stone);
    for course in 0..COURSES {
        let left = 1.0 - f32::from(course) / f32::from(COURSES - 1);
        let count = (1.0 + 11.0 * left) as u8;
        for number in 0..count {
            let turn = Quat::from_rotation_y(
                TAU * (f32::from(number) + dice.between(0.0, 0.5)) / f32::from(count) + f32::from(course),
            );
            let middle = turn * Vec3::X * 0.6 * left + Vec3::Y * (0.15 * f32::from(course) - 0.3);
            let mut stone = stone.grow(dice);
            stone.vertices.iter_mut().for_each(|vertex| vertex.position += middle);
            part.append(&stone);
        }
    }
    part
}

/// One wall of logs, `half` to each side of `middle` along `way`, which narrows into a gable if it has one.
fn wall(part: &mut Part, dice: &mut Dice, (middle, way, half): (Vec3, Vec3, f32), (gap, open): (f32, [f32; 2])) {
    let is_gable = way == Vec3::X;
    let top = EAVES + if is_gable { PITCH * half - LOG } else { 0.0 };
    for height in
        (0..).map(|course: u8| FLOOR + LOG * (f32::from(course) + 0.5 * f32::from(is_gable))).take_while(|&it| it < top)
    {
        let reach = if height > EAVES - LOG && is_gable {
            half - (height + LOG - EAVES) / PITCH + 0.25
        } else {
            half + dice.between(0.22, 0.32)
        };
        let spans: &[_] = if (open[0]..open[1]).contains(&height) && gap > 0.0 {
            &[[-reach, -gap], [gap, reach]]
        } else {
            &[[-reach, reach]]
        };
        for ends in spans {
            let ends = ends.map(|along| middle + way * along + Vec3::Y * height);
            log(part, ends, 0.58 * LOG, TARRED * dice.between(0.7, 1.4), dice);
        }
    }
    let frame = [Vec3::Y * (open[1] - open[0].max(FLOOR) + LOG) / 2.0, way * 0.04, way.cross(Vec3::Y) * 0.7 * LOG];
    for side in [-gap, gap].into_iter().filter(|_| gap > 0.0) {
        board(part, dice, middle + way * side + Vec3::Y * open[0].max(FLOOR).midpoint(open[1]), frame, WEATHERED);
    }
}

/// Shingles in overlapping rows, on boards that keep the light out.
fn roof(part: &mut Part, dice: &mut Dice) {
    const ROWS: u8 = 9;
    const SHINGLES: u8 = 20;
    let (ridge, depth) = (Vec3::Y * (EAVES + PITCH * HALF[0] + 0.1), HALF[1] + 0.55);
    for side in [-1.0, 1.0] {
        let fall = Vec3::new(side, -PITCH, 0.0) * (HALF[0] + 0.55);
        let out = Vec3::new(side * PITCH, 1.0, 0.0).normalize();
        board(part, dice, ridge + fall / 2.0, [fall / 2.0, Vec3::Z * (depth - 0.03), out * 0.04], TARRED);
        for (row, number) in
            (0..ROWS).flat_map(|row| (0..SHINGLES).map(move |number| (f32::from(row), f32::from(number))))
        {
            let along = depth * (2.0 * (number + 0.35 + 0.3 * (row % 2.0)) / f32::from(SHINGLES) - 1.0);
            let middle =
                ridge + fall * (row + dice.between(0.5, 0.65)) / f32::from(ROWS) + Vec3::Z * along + out * 0.065;
            let edges = [
                fall * 0.62 / f32::from(ROWS) + out * 0.018,
                Vec3::Z * depth * 0.96 / f32::from(SHINGLES),
                out * 0.012,
            ];
            board(part, dice, middle, edges, WEATHERED * 0.8);
        }
    }
}

/// A log hut of one room on a dry stone footing, with its door open.
pub(super) fn hut(stone_color: Vec3, dice: &mut Dice) -> Mesh {
    let (mut wood, mut stone, [wide, deep]) = (Part::new(Substance::Wood), Part::new(Substance::Stone), HALF);
    wall(&mut wood, dice, (Vec3::Z * deep, Vec3::X, wide), DOOR);
    wall(&mut wood, dice, (Vec3::Z * -deep, Vec3::X, wide), (0.0, [0.0; 2]));
    [-wide, wide].into_iter().for_each(|side| wall(&mut wood, dice, (Vec3::X * side, Vec3::Z, deep), WINDOW));
    roof(&mut wood, dice);
    board(&mut wood, dice, Vec3::Y * (FLOOR - 0.2), [Vec3::Z * deep, Vec3::X * wide, Vec3::Y * 0.2], WEATHERED);
    // A bench outside, and a bunk within.
    for (middle, half) in [(Vec3::new(1.35, 0.65, deep + 0.3), 0.16), (Vec3::new(0.0, 0.8, 0.5 - deep), 0.4)] {
        board(&mut wood, dice, middle, [Vec3::X * 4.0 * half, Vec3::Z * half, Vec3::Y * 0.03], WEATHERED);
    }
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
        .map(|[x, z]| Vec3::new(x * wide, 0.0, z * deep));
    for (course, [from, to]) in (0..6_u8).flat_map(|course| corners.array_windows().map(move |&ends| (course, ends))) {
        let count = 7 + course % 2;
        for number in 0..=count {
            let middle =
                from.lerp(to, f32::from(number) / f32::from(count)) + Vec3::Y * (0.1 - 0.28 * f32::from(course));
            let edges =
                [(to - from) / f32::from(2 * count), Vec3::Y * 0.14, (to - from).normalize().cross(Vec3::Y) * 0.2];
            let edges = edges.map(|edge| edge * 0.97 + dice.direction() * 0.02);
            board(&mut stone, dice, middle, edges, stone_color);
        }
    }
    for step in (0..4_u8).map(f32::from) {
        let middle = Vec3::new(0.0, -0.5 - 0.3 * step, deep + 0.4 + 0.35 * step);
        board(&mut stone, dice, middle, [Vec3::X * 0.6, Vec3::Y * 0.55, Vec3::Z * 0.22], stone_color);
    }
    [&mut wood, &mut stone].into_iter().for_each(Part::wind_outward);
    Mesh(vec![wood, stone])
}
