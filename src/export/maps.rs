//! Images of what the ground is made of: material ids, colours and weights, and the water and road masks.

use anyhow::Result;
use rayon::prelude::*;

use super::baked::{Grid, Patch};
use super::store::Unit;
use crate::Terrain;
use crate::formats::image::{Pixel, encode_png};
use crate::foundation::math::{byte, rounded, saturate};
use crate::terrain::{GroundSamples, Water};
use crate::world::{Hydrology, Material, RoadKind};

/// The most bytes of weight maps held at once.
const WEIGHT_BYTES: usize = 1 << 27;

/// The names of the masks that this world has.
pub(super) fn mask_names(terrain: &Terrain) -> Vec<&'static str> {
    let document = terrain.document();
    let water = ["water", "flow", "wetness", "sediment"].into_iter().filter(|_| document.hydrology.is_some());
    let present = |params: &Hydrology| {
        [
            ("strata", params.geology.is_some()),
            ("snow", document.climate.is_some()),
            ("ice", params.glaciers.is_some()),
            ("sand", params.dunes.is_some()),
        ]
    };
    let fields = document.hydrology.iter().flat_map(present).filter_map(|(name, has)| has.then_some(name));
    let roads = [(RoadKind::Road, "road"), (RoadKind::Trail, "trail")].into_iter();
    water.chain(fields).chain(roads.filter(|&(kind, _)| document.has_roads_of(kind)).map(|(_, name)| name)).collect()
}

fn mask(samples: &GroundSamples, name: &str) -> Vec<u8> {
    let bytes = |values: &[f32]| values.iter().map(|&value| byte(value)).collect();
    let cover = if name == "trail" { &samples.trail } else { &samples.road };
    match (name, &samples.water, cover) {
        ("water", Some(Water { shore, .. }), _) => {
            shore.iter().map(|&above| if above < 0.0 { 255 } else { 0 }).collect()
        }
        ("flow", Some(water), _) => bytes(&water.flow),
        ("wetness", Some(water), _) => bytes(&water.wetness),
        ("sediment", Some(water), _) => bytes(&water.sediment),
        ("strata", Some(Water { strata: Some(values), .. }), _)
        | ("snow", Some(Water { snow: Some(values), .. }), _)
        | ("sand", Some(Water { sand: Some(values), .. }), _)
        | ("ice", Some(Water { ice: Some(values), .. }), _) => bytes(values),
        ("road" | "trail", _, Some(cover)) => bytes(cover),
        _ => vec![0; samples.len()],
    }
}

/// The ground on a grid.
pub(super) struct Surface {
    /// A material id for each texel.
    pub ids: Vec<u8>,
    /// Three sRGB bytes for each texel.
    pub colors: Vec<u8>,
    size: [usize; 2],
    masks: Vec<(&'static str, Vec<u8>)>,
}

impl Surface {
    pub fn of(patch: &Patch, grid: &Grid) -> Result<Self> {
        let names = mask_names(patch.terrain);
        let mut images = patch.images(grid, |samples| {
            let (ids, [red, green, blue]) = patch.terrain.ids_and_colors(samples);
            let colors = red.iter().zip(&green).zip(&blue).map(|((&r, &g), &b)| [r, g, b].map(rounded));
            [ids, colors.collect::<Vec<_>>().into_flattened()]
                .into_iter()
                .chain(names.iter().map(|name| mask(samples, name)))
                .collect()
        })?;
        let masks = names.into_iter().zip(images.split_off(2)).collect();
        let (colors, ids) = (images.swap_remove(1), images.swap_remove(0));
        Ok(Self { ids, colors, size: grid.size(), masks })
    }

    /// Writes each mask to the path that `path` gives for its name.
    pub fn write_masks(&self, out: &Unit, path: impl Fn(&str) -> String + Sync) -> Result<()> {
        self.masks
            .par_iter()
            .try_for_each(|(name, mask)| out.write(&path(name), &encode_png(self.size, Pixel::Grey8, mask)?))
    }

    /// The colours as a PNG, halved until they are at most `most` texels wide.
    pub fn color_png(&self, most: usize) -> Result<Vec<u8>> {
        let (mut colors, mut size) = (std::borrow::Cow::from(&self.colors), self.size);
        while size[0] > most && size.iter().all(|side| side % 2 == 0) {
            colors = halved(&colors, size[0]).into();
            size = size.map(|side| side / 2);
        }
        encode_png(size, Pixel::Rgb8, &colors)
    }
}

fn halved(colors: &[u8], width: usize) -> Vec<u8> {
    let mut half = Vec::with_capacity(colors.len() / 12);
    for rows in colors.chunks_exact(width * 6) {
        let (north, south) = rows.split_at(width * 3);
        let mean = |(north, south): (&[u8; 6], &[u8; 6])| {
            let sum =
                |at: usize| [north[at], north[at + 3], south[at], south[at + 3]].map(u16::from).iter().sum::<u16>();
            [0, 1, 2].map(|channel| ((sum(channel) + 2) / 4) as u8)
        };
        half.extend(north.as_chunks().0.iter().zip(south.as_chunks().0).map(mean));
    }
    half.into_flattened()
}

/// For each material, the place in the list of the first that has the same texture and images.
pub(super) fn first_alike(materials: &[Material]) -> Vec<usize> {
    let first = |own: &Material| {
        materials.iter().position(|other| (&other.texture, &other.images) == (&own.texture, &own.images))
    };
    materials.iter().map(|material| first(material).expect("each is like itself")).collect()
}

/// How much of each material shows at each sample, in the order of the list. They add up to exactly 255.
fn weights(terrain: &Terrain, samples: &GroundSamples) -> Vec<Vec<u8>> {
    let materials = terrain.materials();
    let mut coats = Vec::new();
    terrain.lay_materials(samples, |material, opacity| {
        coats.extend(
            materials.iter().position(|listed| listed.id == material.id).map(|place| (place, opacity.to_vec())),
        );
    });
    // From the top down, each coat takes its share of what still shows. The bottom one is opaque, and takes the rest.
    let mut weights = vec![vec![0; samples.len()]; materials.len()];
    let mut showing = vec![1.0; samples.len()];
    for (place, opacity) in coats.into_iter().rev() {
        for ((weight, showing), opacity) in weights[place].iter_mut().zip(&mut showing).zip(opacity) {
            let left = *showing * (1.0 - saturate(opacity));
            *weight += byte(*showing) - byte(left);
            *showing = left;
        }
    }
    weights
}

/// Gives `write` the weight maps of each `group` materials in turn, with the place in the list of the first.
pub(super) fn for_each_weight_group(
    patch: &Patch,
    grid: &Grid,
    group: usize,
    write: impl Fn(usize, &[Vec<u8>]) -> Result<()> + Sync,
) -> Result<()> {
    let at_once = (WEIGHT_BYTES / grid.len()).max(1).next_multiple_of(group);
    for first in (0..patch.terrain.materials().len()).step_by(at_once) {
        let maps = patch
            .images(grid, |samples| weights(patch.terrain, samples).into_iter().skip(first).take(at_once).collect())?;
        maps.par_chunks(group).enumerate().try_for_each(|(index, maps)| write(first + index * group, maps))?;
    }
    Ok(())
}

/// About how much disk the colour map and masks of a surface with this many texels take.
pub(super) fn rough_bytes(terrain: &Terrain, texels: usize) -> f64 {
    texels as f64 * (0.4 + 0.2 * mask_names(terrain).len() as f64)
}
