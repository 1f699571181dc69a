//! Where the water lies once edits have moved the ground under it.
//!
//! Erosion is never solved again. Instead `profile` measures what is left of each river's channel, and the water stays
//! in it for as long as it holds. Where it does not, `pour` lets the water find its own way, filling each hollow to its
//! lip, until it meets other water. `detour` leads a buried river round. `network` joins those ways and `pond`s to what was spared. All of it happens once
//! for a build, so every window sees the same water.

mod detour;
mod line;
mod network;
mod pond;
mod pour;
mod profile;
mod squares;
#[cfg(test)]
mod tests;

use self::line::{Line, Stretch, lost_pieces};
use self::network::Network;
use self::pond::Pond;
use self::profile::Profiles;
use super::lakes::REACH;
use super::surface::Surface;
use crate::foundation::math::{ease, fingerprint, larger, lerp, saturate, smaller};
use crate::terrain::features::{Lake, Mouth, River};
use crate::terrain::grid::buckets::Buckets;
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::ribbon::{Piece, Ribbons};
use crate::terrain::grid::shore::Basin;
use crate::terrain::hydrology::Watershed;
use crate::terrain::soundings::Soundings;
use crate::terrain::{Field, Rect};
use crate::world::{Point, ReflowKind};

/// Metres of water over ground that has no channel.
const FILM: f32 = 0.12;
/// The rise per metre of a new channel's banks.
const BANK: f32 = 0.6;

/// Metres from a plain river's surface down to the middle of its bed.
fn usual_depth(half_width: f32) -> f32 {
    smaller(0.25 + 0.16 * half_width, 4.0)
}

/// A river's depth as a share of that in its middle, some metres `outside` its edge.
fn cross_section(outside: f32, half_width: f32) -> f32 {
    let inward = saturate(-outside / larger(half_width, 0.01));
    inward * (2.0 - inward)
}

/// A stretch of river that an edit has covered.
pub(crate) struct Burial {
    pub place: [f32; 2],
    pub metres: f32,
}

/// An entry of [`Reflow::lakes`].
#[derive(Clone, Copy, PartialEq)]
enum Body {
    Lake(usize),
    Pond(usize),
}

pub(crate) struct Reflow {
    /// Whether the ground, its materials and its plants follow the water.
    pub has_beds: bool,
    channels: Ribbons,
    /// The pieces whose ground has moved, and of those the ones that have found a new way.
    disturbed: Ribbons,
    new: Ribbons,
    ponds: Vec<Pond>,
    pond_index: Buckets,
    /// The natural lakes that no longer stand at their levels.
    drained: Vec<usize>,
    bodies: Vec<Body>,
    pub rivers: Vec<River>,
    pub lakes: Vec<Lake>,
    pub burials: Vec<Burial>,
    /// A hash and a rectangle for each part that is not as nature left it.
    pub patches: Vec<(u64, Rect)>,
}

impl Reflow {
    /// `None` if no edit has touched any water, or made any.
    pub(in crate::terrain) fn solve(
        watershed: &Watershed,
        soundings: &Soundings,
        basins: &[Basin],
        kind: ReflowKind,
    ) -> Option<Self> {
        let profiles = Profiles::measure(watershed, soundings);
        if basins.is_empty() && !profiles.is_touched {
            return None;
        }
        let mut network = Network::new(watershed, soundings, profiles, kind == ReflowKind::Detours);
        basins.iter().for_each(|basin| network.fill(basin));
        let lines = network.settle();
        let Network { ponds, drained, burials, .. } = network;
        let (ponds, world): (Vec<_>, _) = (ponds.into_iter().flatten().collect(), watershed.lattice.bounds());

        let stand_in = |lake: usize| ponds.iter().position(|pond| pond.lake == Some(lake)).map(Body::Pond);
        let natural = (0..watershed.outlines.len())
            .filter_map(|lake| stand_in(lake).or((!drained.contains(&lake)).then_some(Body::Lake(lake))));
        let bodies: Vec<_> =
            natural.chain((0..ponds.len()).filter(|&it| ponds[it].lake.is_none()).map(Body::Pond)).collect();
        let describe = |body: &Body| match *body {
            Body::Lake(lake) => watershed.outlines[lake].clone(),
            Body::Pond(pond) => Lake { level: ponds[pond].level, outline: ponds[pond].outline.clone() },
        };

        let pieces: Vec<_> = lines.iter().map(|line| line.pieces(watershed)).collect();
        let only = |least: Stretch| -> Vec<Vec<Piece>> {
            let runs = pieces.iter().flat_map(|line| line.chunk_by(move |a, b| (a.1 >= least) == (b.1 >= least)));
            runs.filter(|run| run[0].1 >= least).map(|run| run.iter().map(|(piece, _)| *piece).collect()).collect()
        };
        let strips = [Stretch::Natural, Stretch::Disturbed, Stretch::New].map(only);
        let [channels, disturbed, new] =
            strips.each_ref().map(|strips| Ribbons::new(world, strips.iter().map(Vec::as_slice), 0.0));

        let has_beds = kind != ReflowKind::Surface;
        let gone = lost_pieces(watershed, &lines);
        let groups = [&strips[1], &strips[2], &gone].into_iter().enumerate().flat_map(|(sort, strips)| {
            let groups = strips.iter().flat_map(|strip| strip.chunks(8));
            groups.map(move |group| {
                (fingerprint(&(sort, group)), group.iter().map(Piece::bounds).fold(Rect::NOWHERE, Rect::union))
            })
        });
        let stills = ponds.iter().map(|pond| (pond.hash(), pond.bounds));
        let patches =
            groups.chain(stills).chain(drained.iter().map(|&lake| (lake as u64, watershed.lake_bounds[lake])));
        let mut reflow = Self {
            has_beds,
            channels,
            disturbed,
            new,
            pond_index: Buckets::new(world, ponds.iter().map(|pond| pond.bounds).collect()),
            patches: patches.map(|(hash, rect)| (fingerprint(&(hash, has_beds)), rect)).collect(),
            lakes: bodies.iter().map(describe).collect(),
            rivers: Vec::new(),
            ponds,
            drained,
            bodies,
            burials,
        };
        reflow.rivers = lines
            .iter()
            .enumerate()
            .map(|(index, line)| line.river(watershed, reflow.mouth(watershed, &lines, index)))
            .collect();
        Some(reflow)
    }

    /// Where one of `lines` ends, among the rivers and lakes that there now are.
    fn mouth(&self, watershed: &Watershed, lines: &[Line], index: usize) -> Mouth {
        let end = lines[index].nodes[lines[index].nodes.len() - 1].station;
        let ponds = self.pond_index.touching(Rect::around(&[Point([end[0].into(), end[1].into()])], 0.0));
        let pond = ponds.into_iter().find(|&pond| self.ponds[pond].drowns(&watershed.lattice, end));
        let listed = |body: Body| self.bodies.iter().position(|&other| other == body);
        match (pond, lines[index].mouth) {
            (Some(pond), _) => listed(Body::Pond(pond)).map(Mouth::Lake),
            (None, Mouth::Lake(lake)) => {
                let stand_in = self.ponds.iter().position(|pond| pond.lake == Some(lake));
                listed(stand_in.map_or(Body::Lake(lake), Body::Pond)).map(Mouth::Lake)
            }
            (None, Mouth::River(river)) => {
                let parts =
                    lines.partition_point(|line| line.river < river)..lines.partition_point(|line| line.river <= river);
                let is_whole = parts.len() == 1;
                let gap = |&part: &usize| match is_whole {
                    true => 0.0,
                    false => lines[part].nodes.iter().map(|node| distance(node.station, end)).fold(f32::MAX, f32::min),
                };
                parts.filter(|&part| part != index).min_by(|a, b| gap(a).total_cmp(&gap(b))).map(Mouth::River)
            }
            (None, mouth) => Some(mouth),
        }
        .unwrap_or(Mouth::Ground)
    }

    /// Like [`Watershed::surface`].
    pub fn surface(&self, watershed: &Watershed, xs: &[f32], zs: &[f32], heights: &[f32], blur: f32) -> Surface {
        let mut lakes = watershed.lakes_near(xs, zs);
        let rect = Rect::of_lines(xs, zs);
        for &lake in self.drained.iter().filter(|&&lake| watershed.lake_bounds[lake].touches(rect)) {
            let Some([distances, levels]) = &mut lakes else { break };
            let own = distances.iter_mut().zip(levels).filter(|(_, level)| **level == watershed.outlines[lake].level);
            own.for_each(|(distance, _)| *distance = REACH);
        }
        let mut still = watershed.still_shore(heights, lakes.as_ref());
        for pond in self.pond_index.touching(rect.grow(blur.into())) {
            self.ponds[pond].flood(&watershed.lattice, xs, zs, heights, &mut still);
        }
        let rivers = self.channels.nearby(xs, zs, blur);
        let mut surface = Surface::with_rivers(still.clone(), rivers.as_ref(), heights);
        if let Some((river, disturbed)) = rivers.zip(self.disturbed.nearby(xs, zs, blur)) {
            // Whatever has become of its banks, a river's surface comes down to the ground at its edge.
            for i in (0..heights.len()).filter(|&i| disturbed.nearness[i] > 0.0) {
                let (half, outside) = (river.half_width[i], river.outside[i]);
                let deepest =
                    2.0 * usual_depth(half) * cross_section(outside, half) - smaller(0.1 * larger(outside, 0.0), 0.3);
                let draped = smaller(larger(surface.shore[i], -deepest), still[i]);
                surface.shore[i] = lerp(surface.shore[i], draped, ease(4.0 * disturbed.nearness[i] - 3.0));
            }
        }
        if let Some(river) = self.new.nearby(xs, zs, blur) {
            for i in (0..heights.len()).filter(|&i| river.outside[i] < 0.0) {
                surface.shore[i] =
                    smaller(surface.shore[i], -FILM * cross_section(river.outside[i], river.half_width[i]));
            }
        }
        surface
    }

    /// Cuts the channels of the rivers that have found new ways.
    pub fn carve(&self, watershed: &Watershed, field: &mut Field) {
        let ([xs, zs], blur) = (watershed.lattice.axes(field.window), watershed.lattice.blur(field.window.level));
        let Some(river) = self.has_beds.then(|| self.new.nearby(&xs, &zs, blur)).flatten() else { return };
        for (i, height) in field.values.iter_mut().enumerate().filter(|(i, _)| river.nearness[*i] > 0.0) {
            let (half, outside) = (river.half_width[i], river.outside[i]);
            let channel =
                river.height[i] - FILM - usual_depth(half) * cross_section(outside, half) + BANK * larger(outside, 0.0);
            *height = lerp(*height, smaller(*height, channel), ease(2.0 * river.nearness[i]));
        }
    }

    /// Like [`Watershed::lake_cover`], for one of `lakes`.
    pub fn lake_cover(&self, watershed: &Watershed, index: usize) -> Vec<Rect> {
        match self.bodies[index] {
            Body::Lake(lake) => watershed.lake_cover(lake),
            Body::Pond(pond) => self.ponds[pond].cover(&watershed.lattice),
        }
    }
}
