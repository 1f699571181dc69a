//! The tools, and the entry that each adds to a document.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::figure::{point, tidy};
use super::list::List;
use crate::world::{FOREST, MAX_HEIGHT, SculptTool};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tool {
    #[default]
    Select,
    Mountain,
    Crater,
    Plateau,
    Marker,
    Ridge,
    Valley,
    River,
    Lake,
    Road,
    Trail,
    Region,
    Sculpt(SculptTool),
    Erode,
    Paint,
    Erase,
    Plant,
    Clear,
    Place,
    Remove,
}

/// The settings that the tools share.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Brush {
    /// In metres. Also sizes new landforms and lines.
    pub radius: f64,
    /// From 0 to 1.
    pub strength: f64,
    pub falloff: f64,
    /// The share of a layer's full density that planting gives.
    pub density: f64,
    pub material: u8,
    /// The forest or the objects that are planted, cleared, placed and removed.
    pub layer: String,
    /// Confines new edits to this tile.
    pub tile: Option<u32>,
    /// Whether water wears new landforms.
    pub eroded: bool,
    /// The share of the ground that the Material brush covers.
    pub opacity: f64,
    /// What "Add one" adds. Absent: what grows there, and any turn.
    pub species: Option<String>,
    pub turn: Option<f64>,
    pub scale: f64,
}

impl Brush {
    pub const RADII: std::ops::RangeInclusive<f64> = 0.25..=5000.0;

    pub fn new(radius: f64) -> Self {
        let radius = radius.clamp(*Self::RADII.start(), *Self::RADII.end());
        let layer = FOREST.into();
        Self {
            radius,
            strength: 0.5,
            falloff: 0.8,
            density: 1.0,
            material: 0,
            layer,
            tile: None,
            eroded: false,
            opacity: 1.0,
            species: None,
            turn: None,
            scale: 1.0,
        }
    }
}

impl Tool {
    /// Whether it lays a stroke while dragged.
    pub fn is_brush(self) -> bool {
        matches!(self, Self::Sculpt(_) | Self::Erode | Self::Paint | Self::Erase | Self::Plant | Self::Clear)
    }

    /// Whether it is pressed for the middle and dragged for the size.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Mountain | Self::Crater | Self::Plateau)
    }

    /// Whether it is drawn a click to a point.
    pub fn is_line(self) -> bool {
        self.is_outline() || self.is_way() || matches!(self, Self::Ridge | Self::Valley | Self::River)
    }

    /// Whether that line closes on itself.
    pub fn is_outline(self) -> bool {
        matches!(self, Self::Lake | Self::Region)
    }

    pub fn is_way(self) -> bool {
        matches!(self, Self::Road | Self::Trail)
    }

    pub fn can_be_eroded(self) -> bool {
        self.is_landform() && self != Self::Region
    }

    pub fn is_landform(self) -> bool {
        self.is_round() || matches!(self, Self::Ridge | Self::Valley | Self::Region)
    }

    /// Whether the brush's radius sizes what it adds.
    pub fn has_radius(self) -> bool {
        self.is_brush() || self.is_landform() && self != Self::Region
    }

    pub fn has_falloff(self) -> bool {
        matches!(self, Self::Sculpt(_) | Self::Paint)
    }

    pub fn is_scatter(self) -> bool {
        matches!(self, Self::Plant | Self::Clear | Self::Place | Self::Remove)
    }

    /// Whether what it adds can be kept to one tile.
    pub fn can_be_confined(self) -> bool {
        self.is_brush() || self.is_landform()
    }

    pub fn least_points(self) -> usize {
        if self.is_outline() { 3 } else { 2 }
    }

    /// The list that the tool adds to, and its new entry through some places on the ground.
    pub(super) fn entry(self, brush: &Brush, places: &[DVec3]) -> Option<(List, Value)> {
        let points: Vec<_> = places.iter().map(|place| point(place.xz())).collect();
        let (first, radius, layer) = (*points.first()?, tidy(brush.radius), &brush.layer);
        let height = |share: f64| tidy((radius * share).min(MAX_HEIGHT));
        let span = || {
            let corner = |pick: fn(DVec2, DVec2) -> DVec2| places.iter().map(|place| place.xz()).reduce(pick);
            Some((corner(DVec2::max)? - corner(DVec2::min)?).min_element().clamp(1.0, MAX_HEIGHT))
        };
        let plant = |density| json!({ "type": "plant", "layer": layer, "density": density, "radius": radius, "points": points });
        let mut entry = match self {
            Self::Select => return None,
            Self::Marker => return Some((List::Markers, json!({ "position": first }))),
            Self::River => return Some((List::Rivers, json!({ "points": points }))),
            Self::Road => return Some((List::Roads, json!({ "waypoints": points, "followEdits": true }))),
            Self::Trail => return Some((List::Roads, json!({ "kind": "trail", "waypoints": points, "relax": true }))),
            Self::Mountain => {
                json!({ "type": "mountain", "center": first, "radius": radius, "height": height(0.6), "roughness": 0.4 })
            }
            Self::Crater => {
                json!({ "type": "crater", "center": first, "radius": radius, "depth": height(0.3), "rimHeight": height(0.08) })
            }
            Self::Plateau => {
                json!({ "type": "plateau", "center": first, "radius": radius, "height": height(0.3), "roughness": 0.3 })
            }
            Self::Ridge => {
                json!({ "type": "ridge", "points": points, "width": radius * 2.0, "height": height(0.6), "roughness": 0.3 })
            }
            Self::Valley => {
                json!({ "type": "valley", "points": points, "width": radius * 2.0, "depth": height(0.4), "roughness": 0.3 })
            }
            Self::Lake => json!({ "type": "lake", "points": points, "depth": tidy((0.04 * span()?).clamp(1.5, 40.0)) }),
            Self::Region => {
                let span = span()?;
                let mask = json!({ "polygon": points, "feather": tidy(span / 5.0) });
                json!({ "type": "noise", "kind": "ridged", "amplitude": tidy(span / 16.0), "wavelength": tidy(span / 4.0), "mask": mask })
            }
            Self::Sculpt(tool) => {
                let amount = match tool {
                    SculptTool::Smooth | SculptTool::Flatten => brush.strength * 0.6,
                    SculptTool::Raise | SculptTool::Lower | SculptTool::Roughen => brush.strength * radius * 0.1,
                };
                let level =
                    if tool == SculptTool::Flatten { tidy(places[0].y.clamp(-MAX_HEIGHT, MAX_HEIGHT)) } else { 0.0 };
                let (amount, falloff) = ((amount * 1000.0).round() / 1000.0, tidy(brush.falloff));
                json!({ "type": "sculpt", "tool": tool, "radius": radius, "amount": amount, "falloff": falloff, "height": level, "points": points })
            }
            Self::Erode => {
                json!({ "type": "erode", "gullies": tidy(2.0 * brush.strength), "radius": radius, "points": points })
            }
            Self::Paint => {
                let (strength, falloff) = (tidy(brush.opacity), tidy(brush.falloff));
                json!({ "type": "paint", "material": brush.material, "radius": radius, "strength": strength, "falloff": falloff, "points": points })
            }
            Self::Erase => json!({ "type": "paint", "radius": radius, "points": points }),
            Self::Plant => plant(tidy(brush.density)),
            Self::Clear => plant(0.0),
            Self::Place => {
                // Any turn will do, as long as neighbours differ.
                let rotation = brush.turn.unwrap_or((first.0[0] + 2.0 * first.0[1]) * 100.0).round().rem_euclid(360.0);
                let species = brush.species.as_ref().filter(|_| layer == FOREST);
                json!({ "type": "place", "layer": layer, "position": first, "rotation": rotation, "scale": tidy(brush.scale), "species": species })
            }
            Self::Remove => json!({ "type": "remove", "layer": layer, "position": first }),
        };
        entry["tile"] = brush.tile.filter(|_| self.can_be_confined()).into();
        entry["eroded"] = (brush.eroded && self.can_be_eroded()).into();
        entry["resurface"] = matches!(self, Self::Mountain | Self::Plateau | Self::Ridge).into();
        Some((List::Edits, entry))
    }
}
