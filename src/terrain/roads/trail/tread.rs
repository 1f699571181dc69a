//! Turns a trail's route into a line that feet might have made, lying close on the ground.

use super::close_up::CloseUp;
use crate::foundation::math::{hash, larger, lerp, smoothstep, unit};
use crate::terrain::grid::curve::{self, distance};
use crate::terrain::roads::align::{Surveyor, fair, open_bends, shift_smoothly, untangled};
use crate::terrain::roads::attempts::Run;
use crate::terrain::roads::earthworks;
use crate::terrain::roads::laid::Laid;
use crate::terrain::roads::stops::Obstacle;
use crate::world::{RoadKind, Standard};

/// Metres that the tread is worn below the ground.
const WEAR: f32 = 0.06;
/// The radius of a hairpin, in steps of the line, and the steps that it takes to go round one.
const HAIRPIN: f32 = 1.5;
const HAIRPIN_STEPS: usize = 5;
/// The waves in which a trail wanders on the level: their length and their reach to either side, in steps.
const WANDER: [(usize, f32); 2] = [(22, 1.5), (7, 0.35)];
/// The most water that a trail crosses at once, in cells of the close-up.
const LONGEST_CROSSING: f32 = 25.0;

/// `line` has evenly spaced points.
pub(super) fn fit(close_up: &CloseUp, standard: &Standard, earlier: &Laid, line: &[[f32; 2]]) -> Result<Run, Obstacle> {
    let (ground, step, cell, bench) = (close_up.ground, close_up.step(), close_up.cell(), close_up.bench);
    let mut line = curve::respace(&untangled(&arriving_once(line, cell), &[]), step);
    for _ in 0..2 {
        (0..3).for_each(|_| open_bends(&mut line, step, HAIRPIN * step, &[2, 3, 4, 5, 6, 8]));
        fair(&mut line, 2);
        line = curve::respace(&line, step);
    }
    let strip = close_up.strip(&line, 4.0 * step);
    let heights = &|x, z| strip.height_at(x, z) - WEAR;
    let mut surveyor = Surveyor { ground, heights, kind: RoadKind::Trail, standard: *standard, cell, bench, earlier };
    wander(&surveyor, &mut line, step);
    surveyor.hug(&mut line);
    // On a cliff, hugging draws the legs of a zigzag together until their treads would share samples.
    for _ in 0..4 {
        surveyor.part_legs(&mut line, HAIRPIN_STEPS);
        fair(&mut line, 1);
        line = curve::respace(&line, step);
    }
    let line = surveyor.inside_world(curve::respace(&line, step));
    let mut alignment = surveyor.level(line.clone());

    let touching = alignment.decks.chunk_by(|a, b| a.end > b.start);
    let longest = touching.map(|decks| decks[decks.len() - 1].end - decks[0].start).max().unwrap_or(0);
    if longest as f32 * step > LONGEST_CROSSING * cell {
        return Err(Obstacle::Water);
    }
    // A steeper limit changes only the pitches that needed it, so the route can stay.
    while f64::from(surveyor.earthwork(&alignment)) > surveyor.standard.max_earthwork {
        if !standard.may_relax {
            return Err(Obstacle::Steep(surveyor.earthwork(&alignment)));
        }
        surveyor.standard = surveyor.standard.eased();
        alignment = surveyor.level(line.clone());
    }
    let mut run = earthworks::construct(&surveyor, alignment);
    // A tread narrower than the grid would show as a row of dots.
    let least = 0.55 * ground.lattice().spacing(0) as f32;
    for [x, z, _, half] in run.bed.iter_mut().flat_map(|piece| &mut piece.ends) {
        *half = larger(*half * lerp(0.85, 1.15, unit(hash(0, (*x / step) as i32, (*z / step) as i32))), least);
    }
    Ok(run)
}

/// The line as far as it first comes within `reach` of its end. On a spire, a route would circle to gain the last metres.
fn arriving_once(line: &[[f32; 2]], reach: f32) -> Vec<[f32; 2]> {
    let end = line[line.len() - 1];
    let on_the_way = line[1..].iter().copied().take_while(|&point| distance(point, end) > reach);
    [line[0]].into_iter().chain(on_the_way).chain([end]).collect()
}

/// Swings the line from side to side where the ground is level enough to leave it the choice. Its ends stay.
fn wander(surveyor: &Surveyor, line: &mut [[f32; 2]], step: f32) {
    let (seed, last) = (hash(0, line[0][0] as i32, line[0][1] as i32), line.len() - 1);
    let wave = |index: usize, (length, reach): (usize, f32)| {
        let [from, to] = [0, 1].map(|next| 2.0 * unit(hash(seed, (index / length + next) as i32, length as i32)) - 1.0);
        reach * lerp(from, to, smoothstep(0.0, length as f32, (index % length) as f32))
    };
    let shift = |index: usize| {
        let ([x, z], [east, south]) = (line[index], curve::tangent(line, index));
        let [left, right] = [-step, step].map(|side| surveyor.ground_at(x - south * side, z + east * side));
        let freedom = smoothstep(0.5, 0.1, (right - left).abs() / (2.0 * step))
            * smoothstep(0.0, 10.0 * step, distance(line[index], line[0]).min(distance(line[index], line[last])));
        let aside = step * freedom * WANDER.into_iter().map(|wander| wave(index, wander)).sum::<f32>();
        [-south * aside, east * aside]
    };
    let shifts = (0..line.len()).map(shift).collect();
    shift_smoothly(line, shifts, 6);
}
