//! The engines' axes and units, and a world's features and markers in them.

use serde_json::{Value, json};

use super::json::merged;
use crate::Terrain;

pub(super) const CENTIMETRES: f64 = 100.0;

#[derive(Clone, Copy)]
pub(super) enum Axes {
    /// Left-handed, with Z to the north.
    Unity,
    /// Left-handed, with Z up and Y to the south, in centimetres.
    Unreal,
    /// Ours, moved east and south by so much.
    Shifted([f64; 2]),
}

impl Axes {
    pub fn point(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Unity => [x, y, -z],
            Self::Unreal => [x, z, y].map(|metres| metres * CENTIMETRES),
            Self::Shifted([east, south]) => [x + east, y, z + south],
        }
    }

    /// Of a turn that is so many degrees anticlockwise, seen from above.
    pub fn yaw(self, degrees: f64) -> f64 {
        if matches!(self, Self::Shifted(_)) { degrees } else { -degrees }.rem_euclid(360.0)
    }

    fn length(self, metres: impl Into<f64>) -> f64 {
        (metres.into() * 1000.0).round() / 1000.0 * if matches!(self, Self::Unreal) { CENTIMETRES } else { 1.0 }
    }

    /// Each is an object, since Unity reads no list of lists.
    fn points(self, points: impl IntoIterator<Item = [f32; 3]>) -> Value {
        let named = |[x, y, z]: [f64; 3]| json!({ "x": x, "y": y, "z": z });
        points
            .into_iter()
            .map(|point| named(self.point(point.map(f64::from)).map(|at| (at * 1000.0).round() / 1000.0 + 0.0)))
            .collect()
    }

    /// The name and contents of the file of features and markers.
    pub fn places(self, terrain: &Terrain, manifest: &Value) -> (&'static str, Value) {
        let features = terrain.features();
        let marker = |marker: &Value| {
            let position =
                self.points([[0, 1, 2].map(|axis| marker["position"][axis].as_f64().unwrap_or_default() as f32)]);
            let yaw = self.yaw(marker["rotation"].as_f64().unwrap_or_default()) + 0.0;
            merged([
                marker.clone(),
                json!({ "position": position[0], "rotation": yaw, "dataText": marker["data"].to_string() }),
            ])
        };
        let rivers = features.rivers.iter().map(|river| {
            let widths: Vec<_> = river.widths.iter().map(|&width| self.length(width)).collect();
            json!({ "name": river.name, "points": self.points(river.points.iter().copied()), "widths": widths })
        });
        let lakes = features.lakes.iter().map(|lake| {
            json!({ "level": self.length(lake.level), "outline": self.points(lake.outline.iter().map(|&[x, z]| [x, lake.level, z])) })
        });
        let roads = features.roads.iter().map(|road| {
            json!({ "name": road.name, "kind": road.kind, "width": self.length(road.width), "points": self.points(road.points.iter().copied()) })
        });
        let bridges = features.bridges.iter().map(|bridge| json!({ "kind": bridge.kind, "width": self.length(bridge.width), "ends": self.points(bridge.ends) }));
        let places = json!({
            "seaLevel": features.sea_level.map(|level| self.length(level)),
            "markers": manifest["markers"].as_array().into_iter().flatten().map(marker).collect::<Value>(),
            "rivers": rivers.collect::<Value>(),
            "lakes": lakes.collect::<Value>(),
            "roads": roads.collect::<Value>(),
            "bridges": bridges.collect::<Value>(),
        });
        ("places.json", places)
    }
}
