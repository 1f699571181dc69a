//! The numbers that every shader can read in a frame.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::daylight::Daylight;
use super::device::gpu_struct::gpu_struct;
use super::land::LandLook;
use super::shot::Shot;
use super::weather::Weather;
use crate::explore::{Overlay, Scene};
use crate::foundation::math::halton;
use crate::stream::{self, Limits};

/// The overlays that shaders know of, numbered from 1.
pub(super) const OVERLAYS: [&str; 5] = ["COLORS", "CONTOURS", "TILES", "LOD", "WIREFRAME"];
/// The share by which lightning brightens the whole picture.
const FLASH: f32 = 0.3;

gpu_struct! {
    /// "Relative" positions are world positions less the eye's, which keeps them precise far from the origin.
    struct Frame {
        clip_from_relative: Mat4,
        /// Where the last frame, unjittered, saw a position relative to this frame's eye.
        last_clip_from_relative: Mat4,
        /// For the near shadow map and then each cascade: its box, its layer, and the metres across a texel. The layer
        /// is negative for one that is not there.
        shadow_from_relative: [Mat4; 4],
        shadow_layers: Vec4,
        shadow_texels: Vec4,
        land: LandLook,
        weather: Weather,
        eye: [f32; 3],
        /// Seconds that wind and water have moved for.
        time: f32,
        /// Scaled to reach the picture's edge, as is `up`.
        right: [f32; 3],
        /// The metres that a pixel covers, per metre of distance.
        footprint: f32,
        up: [f32; 3],
        prop_footprint: f32,
        forward: [f32; 3],
        noise_phase: f32,
        light_direction: [f32; 3],
        /// The weight of earlier frames in this one.
        history: f32,
        /// The direct light on low ground, on high ground, on cumulus and on cirrus.
        low_light: [f32; 3],
        night: f32,
        high_light: [f32; 3],
        /// How bright the hour should look beside full day.
        key: f32,
        cloud_light: [f32; 3],
        /// Counts frames, for work that is shared among them.
        turn: u32,
        cirrus_light: [f32; 3],
        /// The height that the nearfield's ground is measured from.
        nearfield_level: f32,
        /// The mean radiance of the sky, with its clouds.
        sky_light: [f32; 3],
        /// Of any light but the sun's and the sky's.
        lamp_light: f32,
        sun_heading: [f32; 2],
        /// Pixels drawn, and pixels shown.
        size: [f32; 2],
        target_size: [f32; 2],
        /// The reciprocals of those, of the lengths of `right` and `up`, and of `world_size`.
        per_size: Vec2,
        per_target_size: Vec2,
        per_spread: Vec2,
        per_world_size: Vec2,
        jitter: [f32; 2],
        /// Metres from the corner of the eye's cell to the eye.
        eye_offset: [f32; 2],
        world_size: [f32; 2],
        /// From metres to the relief's texture coordinates.
        relief_scale: [f32; 2],
        relief_offset: [f32; 2],
        /// The same for the country's relief, if there is one.
        country_scale: [f32; 2],
        country_offset: [f32; 2],
        /// The nearfield's north-west corner, and the way to its densities' texture coordinates, from relative metres.
        nearfield_corner: Vec2,
        density_scale: Vec2,
        density_offset: Vec2,
        last_time: f32,
        /// Metres that the eye is under water. Negative above it.
        eye_depth: f32,
        relief_middle: f32,
        relief_half: f32,
        relief_spacing: f32,
        spacing: f32,
        tile_size: f32,
        atlas_side: f32,
        /// How much larger than a small mountain's this world's crags and strata are.
        boldness: f32,
        wind: f32,
        wall_foot: f32,
        contour_step: f32,
        /// The rows of the relief's texture that are the world's, and the metres between the country's samples.
        relief_rows: f32,
        country_spacing: f32,
        overlay: u32,
        tree_height: f32,
        /// The weight of earlier frames in what does not move, while the camera rests.
        resting_history: f32,
        /// The share of the way to this view's exposure that the eye goes in this frame.
        adaptation: f32,
        /// What a photographer multiplies that by.
        exposure: f32,
        /// The lens's radius and its focus, so that changing either starts the picture afresh.
        aperture: f32,
        focus: f32,
        padding: f32,
    }
}

impl Frame {
    /// For a point of a lens. The ground is laid out from the cell of its `middle`, which the point may lie outside.
    pub fn in_cell_of(self, middle: &Self) -> Self {
        let eye_offset =
            [(0, 0), (1, 2)].map(|(axis, own)| middle.eye_offset[axis] + (self.eye[own] - middle.eye[own]));
        Self { eye_offset, ..self }
    }

    /// The same, as the `number`th frame has it. See [`super::Lens::point`] for `lean`.
    pub fn jittered(&self, shot: &Shot, number: u32, lean: Vec3) -> Self {
        // The fewer pixels are drawn, the more frames it takes to cover those shown.
        let turn = number % if shot.scale < 1.0 { 216 } else { 16 } + 1;
        let jitter = (Vec2::new(halton(turn, 2), halton(turn, 3)) * 2.0 - 1.0) / Vec2::from(self.size);
        let shear = Vec2::from([self.right, self.up].map(Vec3::from).map(|way| lean.dot(way) / way.length_squared()));
        Self {
            clip_from_relative: shot.camera.clip_from_relative(self.size.map(|side| side as u32), jitter + shear),
            forward: (Vec3::from(self.forward) - lean).into(),
            exposure: shot.lens.exposure.exp2() * (1.0 + FLASH * shot.flash().map_or(0.0, |it| it.brightness())),
            turn: number,
            jitter: jitter.into(),
            noise_phase: (number % 64) as f32 * 0.618_034 % 1.0,
            ..*self
        }
    }

    /// Everything but the jitter, and what the passes themselves decide.
    pub fn new(scene: &Scene, shot: &Shot, light: &Daylight, size: [u32; 2]) -> Self {
        let (lattice, relief, camera, view) = (scene.terrain.lattice(), &scene.relief, &shot.camera, shot.view);
        let (eye, pixels) = (camera.eye.as_vec3(), Vec2::new(size[0] as f32, size[1] as f32));
        let ([right, up, forward], spread) = (camera.axes(), camera.spread(size));
        let cell = stream::eye_cell(lattice, eye.as_dvec3());
        let world_size = Vec2::from(lattice.bounds().size().map(|v| v as f32));
        let window = relief.heights.window;
        let (texels, relief_spacing) =
            (UVec2::from(relief.texture_size()).as_vec2(), lattice.spacing(window.level) as f32);
        let (country, top) =
            relief.country.as_ref().map_or((window, 0), |country| (country.heights.window, window.height));
        let country_spacing = lattice.spacing(country.level) as f32;
        let country_corner = Vec2::new(-country.x as f32, (top as i32 - country.z) as f32);
        let rise = relief.range[1] - relief.range[0];
        let weather = Weather::new(scene, shot, light);
        let overlay = match scene.presentation.overlay {
            None => 0,
            Some(Overlay::Contours) => 2,
            Some(Overlay::Tiles) => 3,
            Some(Overlay::Lod) => 4,
            Some(Overlay::Wireframe) => 5,
            Some(_) => 1,
        };
        Self {
            land: LandLook::of(scene),
            weather,
            eye: eye.into(),
            time: (shot.time % 3600.0) as f32,
            right: (right * spread.x).into(),
            up: (up * spread.y).into(),
            forward: forward.into(),
            footprint: 1.0 / camera.focal(size),
            prop_footprint: 1.0 / (camera.focal(size) * Limits::of(scene.quality).prop_reach),
            light_direction: light.direction.into(),
            low_light: light.direct[0].into(),
            high_light: light.direct[1].into(),
            cloud_light: light.direct[2].into(),
            cirrus_light: light.direct[3].into(),
            sky_light: light.sky.lerp(weather.glow, weather.share).into(),
            lamp_light: light.key.powf(-1.5),
            night: light.night,
            key: light.key,
            sun_heading: light.sun_heading.into(),
            tree_height: scene.terrain.document().forest.as_ref().map_or(1.0, |forest| forest.height as f32),
            size: pixels.into(),
            per_size: pixels.recip(),
            per_spread: spread.recip(),
            per_world_size: world_size.recip(),
            eye_offset: [
                f64::from(eye.x) - lattice.line(0, cell.x as i64),
                f64::from(eye.z) - lattice.line(1, cell.y as i64),
            ]
            .map(|v| v as f32),
            world_size: world_size.into(),
            relief_scale: (1.0 / (texels * relief_spacing)).into(),
            relief_offset: ((world_size / 2.0 / relief_spacing + 0.5) / texels).into(),
            country_scale: (1.0 / (texels * country_spacing)).into(),
            country_offset: ((world_size / 2.0 / country_spacing + 0.5 + country_corner) / texels).into(),
            relief_middle: relief.range[0] + rise / 2.0,
            relief_half: rise / 2.0,
            relief_spacing,
            relief_rows: window.height as f32,
            country_spacing,
            shadow_layers: Vec4::NEG_ONE,
            spacing: lattice.spacing(0) as f32,
            tile_size: lattice.tile_size as f32,
            boldness: (rise / 130.0).clamp(1.0, 30.0).powf(0.7),
            wind: view.wind as f32,
            wall_foot: scene.wall_foot(),
            contour_step: crate::explore::round_up(rise / 70.0),
            overlay,
            aperture: shot.lens.aperture,
            focus: shot.lens.focus,
            eye_depth: scene
                .terrain
                .water_at(camera.eye.x, camera.eye.z)
                .filter(|_| lattice.bounds().contains(camera.eye.x, camera.eye.z))
                .map_or(-1.0, |water| water.surface - eye.y),
            ..Self::default()
        }
    }
}
