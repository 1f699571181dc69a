//! Packs a chunk's materials into the textures that the terrain shader reads.
//!
//! However many materials a world has, each sample keeps three coats: soft ground, stone over it, and snow over
//! both. The shader interlocks the coats by their close-up relief, so their colours never have to cross-fade.

use crate::Terrain;
use crate::terrain::kernels::math::{byte, larger, lerp};
use crate::terrain::kernels::simd::vectorized;
use crate::terrain::{GroundSamples, Water};
use crate::world::{Material, Texture};

/// The layers, each RGBA:
///
/// | Layer | RGB | A |
/// |---|---|---|
/// | 0 | soft ground's sRGB | how much of it is turf |
/// | 1 | stone's sRGB | its cover |
/// | 2 | snow's sRGB | its cover |
/// | 3 | the normal's x and z; how much of the stone is loose | roughness |
/// | 4 | metres above water, squeezed; the current's x and z | tree cover |
pub(crate) const LAYERS: usize = 5;
/// The height above water that is stored halfway between the shore and infinitely dry.
pub(crate) const SHORE_SCALE: f32 = 1.5;
/// The fastest current that is stored, in metres a second.
pub(crate) const FASTEST_CURRENT: f32 = 4.0;

/// One coat: red, green, blue and a fourth property, then its cover.
struct Coat {
    planes: [Vec<f32>; 4],
    cover: Vec<f32>,
}

fn coat_of(material: &Material) -> usize {
    match material.texture {
        Texture::Grass | Texture::Soil => 0,
        Texture::Rock | Texture::Gravel => 1,
        Texture::Snow => 2,
    }
}

fn properties(material: &Material) -> [f32; 4] {
    let [r, g, b] = material.color.0.map(|channel| f32::from(channel) / 255.0);
    [r, g, b, matches!(material.texture, Texture::Grass | Texture::Gravel).into()]
}

fn pack(out: &mut Vec<u32>, [r, g, b, a]: [&[f32]; 4]) {
    let start = out.len();
    out.resize(start + r.len(), 0);
    vectorized!({
        for ((texel, (&r, &g)), (&b, &a)) in out[start..].iter_mut().zip(r.iter().zip(g)).zip(b.iter().zip(a)) {
            *texel = u32::from_ne_bytes([byte(r), byte(g), byte(b), byte(a)]);
        }
    });
}

/// All the layers, one after another. `flat` replaces the materials with plain colours.
pub(crate) fn bake(terrain: &Terrain, samples: &GroundSamples, canopy: &[f32], flat: Option<Vec<[u8; 3]>>) -> Vec<u32> {
    let count = samples.len();
    // Where a coat is absent it keeps a plausible colour, so that filtering never blends toward black.
    let mut coats = [0, 1, 2].map(|coat| {
        let first = terrain.materials().iter().find(|material| coat_of(material) == coat);
        Coat { planes: first.map_or([0.5; 4], properties).map(|value| vec![value; count]), cover: vec![0.0; count] }
    });
    let mut roughness = vec![1.0; count];
    if let Some(colors) = flat {
        coats[0].planes = [0, 1, 2, 3].map(|channel| {
            colors.iter().map(|color| color.get(channel).map_or(0.0, |&v| f32::from(v) / 255.0)).collect()
        });
    } else {
        let mut shares = vec![0.0; count];
        terrain.lay_materials(samples, |material, weights| {
            let (index, values) = (coat_of(material), properties(material));
            vectorized!({
                for ((share, cover), &weight) in shares.iter_mut().zip(&mut coats[index].cover).zip(weights) {
                    *cover = lerp(*cover, 1.0, weight);
                    *share = weight / larger(*cover, 1e-9);
                }
                for (plane, value) in coats[index].planes.iter_mut().zip(values) {
                    plane.iter_mut().zip(&shares).for_each(|(old, &share)| *old = lerp(*old, value, share));
                }
                for above in &mut coats[index + 1..] {
                    above.cover.iter_mut().zip(weights).for_each(|(cover, weight)| *cover *= 1.0 - weight);
                }
                roughness
                    .iter_mut()
                    .zip(weights)
                    .for_each(|(old, &weight)| *old = lerp(*old, material.roughness as f32, weight));
            });
        });
    }

    let [dx, dz] = &samples.gradient;
    let normal = |along: &[f32]| -> Vec<f32> {
        along.iter().zip(dx.iter().zip(dz)).map(|(d, (x, z))| 0.5 - 0.5 * d / (1.0 + x * x + z * z).sqrt()).collect()
    };
    let squeeze = |shore: f32| 0.5 + 0.5 * shore / (shore.abs() + SHORE_SCALE);
    let [shore, east, south] = match &samples.water {
        Some(water) => {
            let current = |axis: usize| {
                water.current.iter().map(|current| (128.0 + 127.0 * current[axis] / FASTEST_CURRENT) / 255.0).collect()
            };
            [water.shore.iter().copied().map(squeeze).collect(), current(0), current(1)]
        }
        None => [squeeze(Water::DRY), 0.5, 0.5].map(|value| vec![value; count]),
    };
    let mut out = Vec::with_capacity(count * LAYERS);
    let [soft, stone, snow] = &coats;
    for (Coat { planes: [r, g, b, _], .. }, alpha) in
        [(soft, &soft.planes[3]), (stone, &stone.cover), (snow, &snow.cover)]
    {
        pack(&mut out, [r, g, b, alpha]);
    }
    pack(&mut out, [&normal(dx), &normal(dz), &stone.planes[3], &roughness]);
    pack(&mut out, [&shore, &east, &south, canopy]);
    out
}
