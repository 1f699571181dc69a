//! A model from the user's glTF file: stood on its foot, and simplified into levels of detail.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use meshopt::SimplifyOptions;

use super::dice::Dice;
use super::mesh::{Detail, Mesh, Paint, Vertex};
use crate::formats::model::{self, Corner, Part, Skin};

/// The most triangles at each level of detail.
const TRIANGLES: [usize; 3] = [20_000, 4_000, 700];
/// How far each level may stray from the shape before it has to, over the model's size.
const TOLERANCE: [f32; 3] = [0.01, 0.03, 0.08];
/// A part with holes that is in at least this many pieces is foliage.
const LEAST_LEAVES: usize = 24;
/// The most that leaves grow to make up for those left out.
const MOST_GROWTH: f32 = 2.5;
/// An origin within this share of the height from the bottom is taken as the ground that it was modelled on.
const FOUNDATION: f32 = 0.25;

pub(crate) struct Imported {
    parts: Vec<Part>,
    /// Its radius and its height, in the file's metres.
    pub size: Vec2,
    /// Of its plan, over its radius.
    pub half_width: f32,
    pub hash: u64,
}

impl Imported {
    pub fn open(path: &Path, hash: u64) -> Result<Self> {
        Self::new(model::open(path)?, hash)
    }

    pub fn new(mut parts: Vec<Part>, hash: u64) -> Result<Self> {
        let used = |parts: &[Part]| -> Vec<Vec3> {
            parts
                .iter()
                .flat_map(|part| part.indices.iter().map(|&index| part.corners[index as usize].position))
                .collect()
        };
        let positions = used(&parts);
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| positions.iter().copied().reduce(pick).unwrap_or_default());
        let (middle, extent) = (low.midpoint(high), high - low);
        ensure!(extent.max_element() > 1e-4, "it has no size");
        let is_on_axis = middle.xz().abs().cmple(extent.xz() / 2.0).all();
        let is_on_ground = (0.0..=FOUNDATION * extent.y).contains(&-low.y);
        let foot = if is_on_axis { Vec3::ZERO } else { middle }.with_y(if is_on_ground { 0.0 } else { low.y });
        parts.iter_mut().flat_map(|part| &mut part.corners).for_each(|corner| corner.position -= foot);
        let radius = positions.iter().map(|&position| (position - foot).xz().length()).fold(0.0, f32::max);
        let size = Vec2::new(radius, high.y - foot.y).max(Vec2::splat(0.01 * extent.max_element()));
        Ok(Self { parts, size, half_width: (extent.x + extent.z) / 4.0 / size.x, hash })
    }

    pub fn skins(&self) -> impl Iterator<Item = &Skin> {
        self.parts.iter().map(|part| &part.skin)
    }

    /// Whether it is a plant, which sways and lets light through.
    pub fn is_foliage(&self) -> bool {
        let triangles = |only_cut: bool| {
            self.parts
                .iter()
                .filter(|part| !only_cut || part.skin.cutoff.is_some())
                .map(|part| part.indices.len())
                .sum::<usize>()
        };
        4 * triangles(true) > triangles(false)
    }

    /// One unit in height and in radius.
    pub(super) fn mesh(&self, detail: Detail) -> Mesh {
        let (mut mesh, total) =
            (Mesh::new(detail), self.parts.iter().map(|part| part.indices.len() / 3).sum::<usize>());
        let (share, is_foliage) = (TRIANGLES[detail as usize] as f32 / total as f32, self.is_foliage());
        for (skin, part) in self.parts.iter().enumerate() {
            let mut corners = part.corners.clone();
            let thinned =
                (share < 1.0 && part.skin.cutoff.is_some()).then(|| thinned(&mut corners, &part.indices, share));
            let indices = thinned.flatten().unwrap_or_else(|| self.simplified(part, share, detail));
            let mut numbers = vec![None; corners.len()];
            for index in indices.into_iter().map(|index| index as usize) {
                let Corner { position, normal, uv, color } = corners[index];
                let number = *numbers[index].get_or_insert_with(|| {
                    let sway = if is_foliage && part.skin.cutoff.is_some() {
                        position.xz().length() / self.size.x
                    } else {
                        0.0
                    };
                    let (position, paint) = (position / self.size.xyx(), Some(Paint { skin, color }));
                    mesh.vertices.push(Vertex { position, normal, card: None, paint, uv, brightness: 1.0, sway });
                    mesh.vertices.len() as u32 - 1
                });
                mesh.indices.push(number);
            }
        }
        Mesh { built_size: self.size, ..mesh }
    }

    fn simplified(&self, part: &Part, share: f32, detail: Detail) -> Vec<u32> {
        const LEAST_TRIANGLES: usize = 12;
        let target = 3 * ((share * (part.indices.len() / 3) as f32) as usize).max(LEAST_TRIANGLES);
        if target >= part.indices.len() {
            return part.indices.clone();
        }
        let positions: Vec<[f32; 3]> = part.corners.iter().map(|corner| corner.position.into()).collect();
        let error = TOLERANCE[detail as usize] * self.size.max_element();
        let options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::Prune;
        let careful = meshopt::simplify_decoder(&part.indices, &positions, target, error, options, None);
        if careful.len() <= target * 3 / 2 {
            careful
        } else {
            meshopt::simplify_sloppy_decoder(&part.indices, &positions, target, 1.0, None)
        }
    }
}

/// Keeps a share of some leaves whole, and grows them to cover what the others did. `None` if they are not leaves.
fn thinned(corners: &mut [Corner], indices: &[u32], share: f32) -> Option<Vec<u32>> {
    fn root(groups: &mut [u32], mut member: u32) -> usize {
        while groups[member as usize] != member {
            groups[member as usize] = groups[groups[member as usize] as usize];
            member = groups[member as usize];
        }
        member as usize
    }
    let mut groups: Vec<u32> = (0..corners.len() as u32).collect();
    for &[a, b, c] in indices.as_chunks().0 {
        for other in [b, c] {
            let [a, other] = [a, other].map(|member| root(&mut groups, member));
            groups[other] = a as u32;
        }
    }
    let leaves: Vec<usize> = (0..corners.len() as u32).map(|member| root(&mut groups, member)).collect();
    let mut sums = vec![glam::Vec4::ZERO; corners.len()];
    corners.iter().zip(&leaves).for_each(|(corner, &leaf)| sums[leaf] += corner.position.extend(1.0));
    if (sums.iter().filter(|sum| sum.w > 0.0).count() as f32) < (LEAST_LEAVES as f32).max(2.0 / share) {
        return None;
    }
    let growth = share.sqrt().recip().min(MOST_GROWTH);
    for (corner, &leaf) in corners.iter_mut().zip(&leaves) {
        corner.position = (sums[leaf].truncate() / sums[leaf].w).lerp(corner.position, growth);
    }
    let is_kept = |triangle: &&[u32; 3]| Dice(leaves[triangle[0] as usize] as u32).between(0.0, 1.0) < share;
    Some(indices.as_chunks().0.iter().filter(is_kept).flatten().copied().collect())
}
