//! The entries of `materials`, and the bands used when there are none.

use super::image::GroundImages;
use super::mask::{Band, Mask, Patches};
use super::names::Texture;
use super::params::params;
use super::values::Color;

params! {
    /// A kind of ground. Later materials cover earlier ones, and the first lies under everything.
    struct Material {
        /// The value written to splat maps. Absent: the material's place in the list, from 0.
        id: Option<u8> = None;
        /// A label for lists and exported files.
        name: String = String::new();
        /// The sRGB colour.
        color: Color = Color::hex(0x6e7253);
        /// 0 is a mirror and 1 fully matt.
        roughness: f64 = 0.95, [0.0, 1.0];
        /// The close-up detail that the viewer draws.
        texture: Texture = Texture("soil".into());
        /// Images of your own, in place of that detail.
        images: Option<GroundImages> = None;
        /// Where it lies. Absent: everywhere.
        mask: Option<Mask> = None;
    }
}

fn band(id: u8, name: &str, color: u32, surface: &str, mask: Mask) -> Material {
    let roughness = if surface == "snow" { 0.72 } else { 0.95 };
    let texture = Texture(surface.into());
    let (id, color) = (Some(id), Color::hex(color));
    Material { id, name: name.into(), color, roughness, texture, images: None, mask: Some(mask) }
}

impl Material {
    /// Whether it lies only on roads or trails.
    pub fn is_road(&self) -> bool {
        self.mask.as_ref().is_some_and(|mask| mask.road || mask.trail)
    }

    /// Whether the two are shaded alike.
    pub fn differs_only_in_color(&self, other: &Self) -> bool {
        (&self.texture, &self.images, self.roughness, self.is_road())
            == (&other.texture, &other.images, other.roughness, other.is_road())
    }

    /// The surface of roads, for lists that give them none.
    pub fn road(id: u8) -> Self {
        let mask = Mask { road: true, ..Mask::default() };
        Self { roughness: 0.85, ..band(id, "road", 0x857d70, "road", mask) }
    }

    /// The tread of trails, for lists that give them none.
    pub fn trail(id: u8) -> Self {
        Self {
            name: "trail".into(),
            color: Color::hex(0x81745f),
            mask: Some(Mask { trail: true, ..Mask::default() }),
            ..Self::road(id)
        }
    }

    /// The mountain bands, from meadow to snow.
    pub fn defaults() -> Vec<Self> {
        let ragged = || Mask { ragged: 1.0, ..Mask::default() };
        let patches = |size, coverage, feather, seed| Some(Patches { size, coverage, feather, seed });
        let (above, below, between) = (Band::above, Band::below, Band::between);
        let snow = Mask { altitude: above(0.67, 0.22), slope: below(56.0, 24.0), ..ragged() };
        let dry = Mask { noise: patches(80.0, 0.36, 0.7, 1), ..ragged() };
        let damp = Mask {
            altitude: below(0.1, 0.16),
            slope: below(9.0, 12.0),
            noise: patches(50.0, 0.55, 0.8, 2),
            ..ragged()
        };
        let lush = Mask { wetness: above(0.6, 0.4), ..ragged() };
        let floor = Mask {
            altitude: between(0.25, 0.44, 0.16),
            slope: below(38.0, 16.0),
            noise: patches(60.0, 0.6, 0.6, 3),
            ..ragged()
        };
        let scree = Mask { altitude: above(0.38, 0.2), slope: above(31.0, 12.0), ..ragged() };
        let fallen = Mask { sediment: above(0.9, 0.16), ..ragged() };
        let rock = Mask { altitude: above(0.56, 0.16), ..ragged() };
        let cliff = Mask { slope: above(43.0, 10.0), ..ragged() };
        let lichen = Mask {
            altitude: between(0.52, 0.62, 0.1),
            slope: below(32.0, 14.0),
            noise: patches(14.0, 0.45, 0.4, 4),
            ..ragged()
        };
        let couloirs =
            Mask { altitude: above(0.56, 0.2), curvature: below(-0.12, 0.3), slope: below(66.0, 14.0), ..ragged() };
        let packed = Mask { noise: patches(25.0, 0.3, 0.7, 5), ..snow.clone() };
        vec![
            Material { mask: None, ..band(0, "meadow", 0x5e6b3e, "grass", ragged()) },
            band(1, "dry grass", 0x8a8550, "grass", dry),
            band(2, "damp meadow", 0x55653c, "grass", damp),
            band(3, "forest floor", 0x4a5433, "soil", floor),
            band(4, "lush grass", 0x566a39, "grass", lush),
            band(5, "rock", 0x716e68, "rock", rock),
            band(6, "scree", 0x7e786f, "gravel", scree),
            band(7, "cliff", 0x6c6862, "rock", cliff),
            band(8, "lichen", 0x6c7355, "rock", lichen),
            band(9, "fresh scree", 0x797671, "gravel", fallen),
            band(10, "old snow", 0xdde3ea, "snow", couloirs),
            band(11, "snow", 0xe9ecf0, "snow", snow),
            band(12, "packed snow", 0xccd6e2, "snow", packed),
            band(13, "shingle", 0x7d7565, "gravel", Mask { shore: below(0.25, 0.4), ..ragged() }),
            Self::road(14),
        ]
    }
}
