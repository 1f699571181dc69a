//! A tile's ground as a quadtree, each node with its heights and its maps.
//!
//! A level has every second sample of the one below, and always the tile's last. Heights and material ids are the
//! world's own at those samples. Colours and normals are filtered, so that distant ground keeps its look.

use std::f32::consts::PI;

use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;

use crate::export::baked::{Grid, Patch};
use crate::export::store::Unit;
use crate::formats::image::{Pixel, encode_png};
use crate::foundation::math::{byte, rounded};
use crate::terrain::{GroundSamples, Population};

pub(super) const NODE_CELLS: usize = 256;

/// sRGB, the share of the sky that crowns hide, the normal, and the material's id.
type Texel = [u8; 8];

struct Level {
    size: [usize; 2],
    texels: Vec<Texel>,
}

fn canopy(patch: &Patch, samples: &GroundSamples) -> Vec<u8> {
    let forest = patch.terrain.scatter_layers().iter().find_map(|layer| match &layer.population {
        Population::Forest(forest) => Some((layer, PI * (forest.radius * forest.radius * layer.density) as f32)),
        Population::Objects(_) => None,
    });
    let Some((layer, crowns)) = forest else { return vec![0; samples.len()] };
    patch
        .terrain
        .scatter_mask(layer, samples)
        .into_iter()
        .map(|share| byte(share * crowns / (0.5 + share * crowns)))
        .collect()
}

impl Level {
    fn finest(patch: &Patch) -> Result<Self> {
        let size = [patch.window.width, patch.window.height];
        let mut images = patch.images(&Grid::corners(patch.window, size), |samples| {
            let ((ids, colors), canopy, [dx, dz]) =
                (patch.terrain.ids_and_colors(samples), canopy(patch, samples), &samples.gradient);
            let texel = |i: usize| {
                let [x, y, z] = (Vec3::new(-dx[i], 1.0, -dz[i]).normalize() * 127.5 + 127.5).to_array().map(rounded);
                [rounded(colors[0][i]), rounded(colors[1][i]), rounded(colors[2][i]), canopy[i], x, y, z, ids[i]]
            };
            vec![(0..samples.len()).map(texel).collect::<Vec<Texel>>().into_flattened()]
        })?;
        Ok(Self { size, texels: images.swap_remove(0).as_chunks().0.into() })
    }

    fn halved(&self) -> Self {
        let size = self.size.map(|samples| samples / 2 + 1);
        let around = |axis: usize, line: usize| {
            let middle = (2 * line).min(self.size[axis] - 1);
            [middle.saturating_sub(1), middle, middle, (middle + 1).min(self.size[axis] - 1)]
        };
        let texel = |index: usize| {
            let (columns, rows, mut sums) = (around(0, index % size[0]), around(1, index / size[0]), [8u16; 8]);
            for texel in rows.iter().flat_map(|row| columns.map(|column| &self.texels[row * self.size[0] + column])) {
                sums.iter_mut().zip(texel).for_each(|(sum, &value)| *sum += u16::from(value));
            }
            let mut mean = sums.map(|sum| (sum / 16) as u8);
            mean[7] = self.texels[rows[1] * self.size[0] + columns[1]][7];
            mean
        };
        Self { size, texels: (0..size[0] * size[1]).into_par_iter().map(texel).collect() }
    }

    /// Writes one node, and returns its lowest and highest ground.
    fn write(&self, patch: &Patch, level: usize, node: [usize; 2], stem: &str, out: &Unit) -> Result<[f32; 2]> {
        let tile = patch.window;
        let lines =
            [0, 1].map(|axis| node[axis] * NODE_CELLS..((node[axis] + 1) * NODE_CELLS + 1).min(self.size[axis]));
        let sample = |axis: usize, line: usize| (tile.first()[axis] + (line << level) as i32).min(tile.end()[axis] - 1);
        let grid = Grid([0, 1].map(|axis| lines[axis].clone().map(|line| sample(axis, line).into()).collect()));
        out.write(
            &format!("{stem}.f32"),
            &patch.heights(&grid).into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
        )?;
        for (name, pixel, channels) in
            [("color", Pixel::Rgba8, 0..4), ("normal", Pixel::Rgb8, 4..7), ("material", Pixel::Grey8, 7..8)]
        {
            let rows = lines[1].clone().map(|row| &self.texels[row * self.size[0]..][lines[0].clone()]);
            let mut pixels = Vec::with_capacity(grid.len() * channels.len());
            rows.flatten().for_each(|texel| pixels.extend_from_slice(&texel[channels.clone()]));
            out.write(&format!("{stem}_{name}.png"), &encode_png(grid.size(), pixel, &pixels)?)?;
        }
        Ok(patch.range(grid.window()))
    }
}

/// Returns the lowest and highest ground of each node: by level from the finest, then by row and by column.
pub(super) fn write(patch: &Patch, folder: &str, out: &Unit) -> Result<Vec<Vec<Vec<[f32; 2]>>>> {
    let (mut maps, mut levels) = (Level::finest(patch)?, Vec::new());
    loop {
        let ([columns, rows], level) = (maps.size.map(|samples| (samples - 1).div_ceil(NODE_CELLS)), levels.len());
        let node = |x: usize, z: usize| {
            patch.meter.check()?;
            maps.write(patch, level, [x, z], &format!("{folder}/lod{level}/x{x}_z{z}"), out)
        };
        levels.push(
            (0..rows).into_par_iter().map(|z| (0..columns).map(|x| node(x, z)).collect()).collect::<Result<_>>()?,
        );
        if columns * rows == 1 {
            return Ok(levels);
        }
        maps = maps.halved();
    }
}
