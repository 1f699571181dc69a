//! Packs a chunk's materials into the textures that shaders read.
//!
//! Each sample keeps the ids of the materials that lead there, and shading looks up their surfaces in a table. Ids
//! cannot be filtered, so what has to be smooth goes beside them: the blended colour of each [`Family`], and how much
//! of the ground it covers. The shader interlocks the families by their relief, so rock never fades into snow.

use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::foundation::math::{byte, larger, lerp};
use crate::foundation::simd::vectorized;
use crate::placement::Stretch;
use crate::terrain::{GroundSamples, Water, Window};
use crate::world::{Family, Material};

/// The layers, each RGBA. The fifth and sixth are never filtered.
///
/// | Layer | RGB | A |
/// |---|---|---|
/// | 0 | soil's sRGB | metres above water, squeezed |
/// | 1 | rock's sRGB | its cover |
/// | 2 | snow's sRGB | its cover |
/// | 3 | the normal's x and z; the current's x | the current's z |
/// | 4 | the two leading soils' ids; the second one's share | tree cover |
/// | 5 | the two leading rocks' ids; the second one's share | the leading snow's id |
/// | 6 | the nearest road or trail: see [`roads`] | the rock's cover, less the road's own |
pub(crate) const LAYERS: usize = 7;
/// The height above water that is stored halfway between the shore and infinitely dry.
pub(crate) const SHORE_SCALE: f32 = 1.5;
/// The fastest current that is stored, in metres a second.
pub(crate) const FASTEST_CURRENT: f32 = 4.0;

/// The most metres from a road's middle that are told apart.
pub(crate) const ROAD_REACH: f32 = 8.0;

/// The materials of one family, laid so far.
struct Blend<'a> {
    colors: [Vec<f32>; 3],
    cover: Vec<f32>,
    /// Each one's share of the family. Materials that differ only in colour count as the first of them.
    shares: Vec<(&'a Material, Vec<f32>)>,
}

impl<'a> Blend<'a> {
    /// Where the family is absent it keeps the look of `first`, so that filtering never blends toward black.
    fn new(first: &'a Material, count: usize) -> Self {
        let colors = first.color.0.map(|channel| vec![f32::from(channel) / 255.0; count]);
        Self { colors, cover: vec![0.0; count], shares: vec![(first, vec![1.0; count])] }
    }

    fn lay(&mut self, material: &Material, alike: &'a Material, weights: &[f32], taken: &mut [f32]) {
        if self.shares.iter().all(|(member, _)| member.id != alike.id) {
            let place = self.shares.partition_point(|(member, _)| member.id < alike.id);
            self.shares.insert(place, (alike, vec![0.0; weights.len()]));
        }
        vectorized!({
            for ((taken, cover), &weight) in taken.iter_mut().zip(&mut self.cover).zip(weights) {
                *cover = lerp(*cover, 1.0, weight);
                *taken = weight / larger(*cover, 1e-9);
            }
            let colors = self.colors.iter_mut().zip(material.color.0.map(|channel| f32::from(channel) / 255.0));
            let shares = self.shares.iter_mut().map(|(member, plane)| (plane, f32::from(member.id == alike.id)));
            for (plane, value) in colors.chain(shares) {
                plane.iter_mut().zip(&*taken).for_each(|(old, &taken)| *old = lerp(*old, value, taken));
            }
        });
    }

    /// At a sample, the two leading materials and the second one's share. They are in the order of their ids, so
    /// that the share runs smoothly from one sample to the next.
    fn leaders(&self, sample: usize) -> [u8; 3] {
        let mut top = [(0, 0.0); 2];
        for (member, shares) in &self.shares {
            let entry = (member.id.unwrap_or_default(), shares[sample]);
            if entry.1 > top[0].1 {
                top = [entry, top[0]];
            } else if entry.1 > top[1].1 {
                top[1] = entry;
            }
        }
        let [a, b] = if top[1].1 == 0.0 {
            [top[0]; 2]
        } else if top[0].0 < top[1].0 {
            top
        } else {
            [top[1], top[0]]
        };
        [a.0, b.0, byte(b.1 / (a.1 + b.1))]
    }
}

/// Soil, rock and snow, and the rock's cover without any roads. `flat` replaces the materials with plain colours.
fn blends<'a>(
    catalogue: &Catalogue,
    samples: &GroundSamples,
    terrain: &'a Terrain,
    flat: Option<Vec<[u8; 3]>>,
) -> ([Blend<'a>; 3], Vec<f32>) {
    let (materials, family) = (terrain.materials(), |material: &Material| catalogue.surface_of(material).family);
    let mut blends = [Family::Soil, Family::Rock, Family::Snow].map(|wanted| {
        Blend::new(materials.iter().find(|material| family(material) == wanted).unwrap_or(&materials[0]), samples.len())
    });
    if let Some(colors) = flat {
        blends[0].colors =
            [0, 1, 2].map(|channel| colors.iter().map(|color| f32::from(color[channel]) / 255.0).collect());
        return (blends, vec![0.0; samples.len()]);
    }
    let (mut taken, mut roadless) = (vec![0.0; samples.len()], None);
    terrain.lay_materials(samples, |material, weights| {
        if material.is_road() {
            roadless.get_or_insert_with(|| blends[Family::Rock as usize].cover.clone());
        }
        let alike = materials.iter().find(|other| other.differs_only_in_color(material)).expect("it is in the list");
        let (own, above) = blends[family(material) as usize..].split_first_mut().expect("each family has a blend");
        own.lay(material, alike, weights, &mut taken);
        vectorized!({
            for blend in above.iter_mut() {
                blend.cover.iter_mut().zip(weights).for_each(|(cover, weight)| *cover *= 1.0 - weight);
            }
        });
    });
    let roadless = roadless.unwrap_or_else(|| blends[Family::Rock as usize].cover.clone());
    (blends, roadless)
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

/// All the layers, one after another.
#[derive(Default)]
pub(crate) struct Texels(pub Vec<u32>);

/// Planes from 0 to 1, for [`ROAD_REACH`] metres either way: the offset from the nearest road or trail; the least that
/// the distance can be, which tells a road's middle from where the sign flips between two roads; and half its width.
///
/// A signed distance filters exactly, so shaders can draw ruts and verges that are far finer than the samples.
fn roads(terrain: &Terrain, window: Window) -> [Vec<f32>; 3] {
    /// The most that filtering overstates an unsigned distance by, in cells.
    const BLUR: f32 = 0.75;
    let (lattice, spacing) = (terrain.lattice(), terrain.lattice().spacing(window.level) as f32);
    let is_fine = spacing <= ROAD_REACH / 2.0;
    let mut stretches =
        if is_fine { Stretch::near(terrain, lattice.rect(window), ROAD_REACH.into()) } else { Vec::new() };
    stretches.retain(|stretch| stretch.half_width < ROAD_REACH - spacing);
    let [xs, zs] = lattice.axes(window);
    let nearest = Stretch::nearest(&stretches, &xs, &zs, ROAD_REACH);
    let plane = |metres: &dyn Fn(f32, f32) -> f32| {
        nearest.iter().map(|&(offset, half)| (0.5 + 0.5 * metres(offset, half) / ROAD_REACH).clamp(0.0, 1.0)).collect()
    };
    [plane(&|offset, _| offset), plane(&|offset, _| offset.abs() - BLUR * spacing), plane(&|_, half| half)]
}

pub(crate) fn bake(
    terrain: &Terrain,
    catalogue: &Catalogue,
    window: Window,
    samples: &GroundSamples,
    canopy: &[f32],
    flat: Option<Vec<[u8; 3]>>,
) -> Texels {
    let (count, [dx, dz]) = (samples.len(), &samples.gradient);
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
    let ([soil, rock, snow], roadless) = &blends(catalogue, samples, terrain, flat);
    let mut out = Vec::with_capacity(count * LAYERS);
    for (Blend { colors: [r, g, b], .. }, alpha) in [(soil, &shore), (rock, &rock.cover), (snow, &snow.cover)] {
        pack(&mut out, [r, g, b, alpha]);
    }
    pack(&mut out, [&normal(dx), &normal(dz), &east, &south]);
    let texel = |[a, b, share]: [u8; 3], alpha| u32::from_ne_bytes([a, b, share, alpha]);
    let leader = |[a, b, share]: [u8; 3]| if share > 127 { b } else { a };
    out.extend((0..count).map(|i| texel(soil.leaders(i), byte(canopy[i]))));
    out.extend((0..count).map(|i| texel(rock.leaders(i), leader(snow.leaders(i)))));
    let [offset, least, half_width] = &roads(terrain, window);
    pack(&mut out, [offset, least, half_width, roadless]);
    Texels(out)
}
