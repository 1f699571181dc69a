//! The hummocks, ledges and drifts that the ground near the eye is drawn with: the plain twin of
//! `ground/sculpting.wgsl`, less ruts and the season's fresh snow, which feet sink into.

use glam::{DVec2, Vec2, Vec2Swizzles};

use super::texels::Texel;
use super::{Contents, Scene};
use crate::catalogue::{PATTERN_SIZE, Tiling};
use crate::foundation::math::{lerp, smoothstep};

/// The finest relief, in metres.
pub(crate) const SCULPTED_DETAIL: f32 = 0.3;
/// Metres from the lowest of each family's pattern to its highest, and that snow stands above the ground.
pub(crate) const HUMMOCKS: f32 = 0.62;
pub(crate) const LEDGES: f32 = 0.9;
pub(crate) const DRIFT_HEIGHT: f32 = 0.9;
pub(crate) const SNOW_DEPTH: f32 = 0.3;
/// Metres from a way's edge within which the ground is trodden.
pub(crate) const VERGE: f32 = 1.1;

impl Contents {
    /// The metres by which the ground at a place is drawn above its height.
    pub fn sculpted(&self, scene: &Scene, at: DVec2) -> f32 {
        if !scene.quality.budget().sculpted || scene.presentation.overlay.is_some() {
            return 0.0;
        }
        let (lattice, window) = (scene.terrain.lattice(), self.ground.window);
        let cell = DVec2::new(lattice.index(0, at.x, window.level), lattice.index(1, at.y, window.level))
            - DVec2::new(window.x.into(), window.z.into());
        let rise = |corner: Vec2| {
            let [column, row] = [(corner.x as usize).min(window.width - 1), (corner.y as usize).min(window.height - 1)];
            rise(scene, &self.texels.at(row * window.width + column), at.as_vec2())
        };
        bilinear(cell.as_vec2(), rise)
    }
}

fn bilinear(at: Vec2, value: impl Fn(Vec2) -> f32) -> f32 {
    let (corner, t) = (at.floor(), at - at.floor());
    let row = |start: Vec2| lerp(value(start), value(start + Vec2::X), t.x);
    lerp(row(corner), row(corner + Vec2::Y), t.y)
}

fn rise(scene: &Scene, ground: &Texel, at: Vec2) -> f32 {
    let [soil, rock, snow] = [ground.soil, ground.rock, ground.snow].map(|id| scene.surface(id));
    let height = |tiling: Option<&Tiling>| tiling.map_or(0.0, |tiling| pattern_height(scene, tiling, at));
    let hummocks = HUMMOCKS * height(soil.and_then(|soil| soil.coarse.as_ref()));
    let ledges = rock.map_or(0.0, |rock| height(rock.coarse.as_ref()) * if rock.loose { HUMMOCKS } else { LEDGES });
    let drifts = SNOW_DEPTH + DRIFT_HEIGHT * height(snow.and_then(|snow| snow.crags.as_ref()));
    let bare = lerp(hummocks, ledges, smoothstep(0.2, 0.8, ground.rock_cover));
    let untrodden = smoothstep(0.1, 0.8, ground.shore) * smoothstep(-0.1, VERGE, ground.off_way);
    lerp(bare, drifts, smoothstep(0.42, 0.8, ground.snow_cover)) * untrodden
}

/// From a half below to a half above.
fn pattern_height(scene: &Scene, tiling: &Tiling, at: Vec2) -> f32 {
    let mips = scene.catalogue.patterns[scene.catalogue.pattern(&tiling.pattern)].mips();
    let image = &mips[(SCULPTED_DETAIL * PATTERN_SIZE as f32 / tiling.metres).log2().round() as usize];
    let phase = (at.yx() / Vec2::new(83.0, 67.0) + at / Vec2::new(211.0, -173.0)).fract_gl() - 0.5;
    let (shift, side) = (0.05 * phase * (16.0 * phase.abs() - 8.0), image.width as f32);
    let texel = |corner: Vec2| {
        let wrapped = corner.rem_euclid(Vec2::splat(side)).as_usizevec2();
        f32::from(image.texels[wrapped.y * image.width + wrapped.x][3]) / 255.0
    };
    (bilinear((at / tiling.metres + shift) * side - 0.5, texel) - 0.5) * tiling.strength.min(1.0)
}
