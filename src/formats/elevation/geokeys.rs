//! What GeoTIFF's tags and keys say about scale and direction.

use std::f64::consts::PI;

use super::crs::{GEOGRAPHIC, METRE, Placement, System, US_SURVEY_FEET, key};
use super::raster::Raster;

const PIXEL_IS_POINT: u16 = 2;
const MERCATOR: u16 = 7;
const FOOT: f64 = 0.3048;
const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// WGS 84: the radius at the equator, and the square of the eccentricity.
const EARTH: [f64; 2] = [6_378_137.0, 0.006_694_379_990_14];
/// A projection that stretches the ground by less than this share is taken as true to scale.
const TRUE_TO_SCALE: f64 = 0.05;

/// The tags as stored. Absent ones are empty.
#[derive(Default)]
pub(super) struct GeoTags {
    pub pixel_scale: Vec<f64>,
    pub tie_points: Vec<f64>,
    pub transformation: Vec<f64>,
    pub system: System,
    pub gdal_metadata: String,
}

/// The length of a degree of longitude and of latitude on Earth.
pub(super) fn metres_per_degree(latitude: f64) -> [f64; 2] {
    degree_on(EARTH, latitude)
}

fn degree_on([radius, eccentricity_squared]: [f64; 2], latitude: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let squash = 1.0 - eccentricity_squared * sin * sin;
    let normal_radius = radius / squash.sqrt();
    [normal_radius * cos, normal_radius * (1.0 - eccentricity_squared) / squash].map(|radius| radius * PI / 180.0)
}

impl GeoTags {
    /// From the two rows of the matrix that takes a column and row to an easting and northing.
    pub fn of_transform([xx, xy, x, yx, yy, y]: [f64; 6], system: System) -> Self {
        Self { transformation: vec![xx, xy, 0.0, x, yx, yy, 0.0, y], system, ..Self::default() }
    }

    /// Sets the raster's cell size, height scale and direction, as far as the tags state them.
    pub fn apply_to(&self, raster: &mut Raster) {
        let band_scale = ["scale", "offset"].map(|role| self.gdal_item(role).and_then(|text| text.parse().ok()));
        let mut to_metres = [band_scale[0].unwrap_or(1.0), band_scale[1].unwrap_or(0.0)];
        if let (Some(_), [_, _, scale], [_, _, from, _, _, to, ..]) =
            (self.system.key(key::VERTICAL_SYSTEM), &self.pixel_scale[..], &self.tie_points[..])
            && *scale != 0.0
            && band_scale == [None; 2]
        {
            to_metres = [*scale, to - from * scale];
        }
        let grid = self.grid(raster);
        if grid.is_some() || band_scale != [None; 2] {
            let unit = self.height_unit(&mut raster.warnings);
            raster.to_metres = Some(to_metres.map(|term| term * unit));
        }
        let Some(([east, north], middle)) = grid else { return };
        raster.south_first = north > 0.0;
        if east < 0.0 {
            raster.values.chunks_mut(raster.size[0]).for_each(<[f32]>::reverse);
        }
        let (step, half) = ([east.abs(), north.abs()], raster.size.map(|samples| (samples - 1) as f64 / 2.0));
        let mut system = self.system.clone();
        if system.is_angular() && middle[1].abs() * system.degrees_in_unit() > 90.0 {
            raster.warnings.push(
                "it says that it is in degrees, but lies past the pole, so metres are assumed; heightmap.cellSize changes that"
                    .into(),
            );
            system = System::local();
        }
        let unit = system.ground_unit(step[0], middle, &mut raster.warnings);
        raster.cell_size = Some([step[0] * unit[0], step[1] * unit[1]]);
        let system = if system.looks_angular(step[0], middle) { System::degrees() } else { system };
        raster.place =
            Some(Placement { origin: [middle[0] - half[0] * step[0], middle[1] + half[1] * step[1]], step, system });
    }

    /// The signed step of a column and of a row, and the place of the middle, in the file's units.
    fn grid(&self, raster: &mut Raster) -> Option<([f64; 2], [f64; 2])> {
        let is_point = self.system.code(key::RASTER_TYPE) == Some(PIXEL_IS_POINT);
        let [middle_column, middle_row] = raster.size.map(|samples| (samples as f64 - f64::from(is_point)) / 2.0);
        let (step, middle) = match (&self.pixel_scale[..], &self.tie_points[..], &self.transformation[..]) {
            (&[east, south, ..], &[column, row, _, x, y, ..], _) => {
                ([east, -south], [x + (middle_column - column) * east, y - (middle_row - row) * south])
            }
            (&[east, south, ..], _, _) => ([east, -south], [0.0; 2]),
            (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => {
                if xy != 0.0 || yx != 0.0 {
                    raster
                        .warnings
                        .push("its grid is rotated, so north is not quite up; `gdalwarp` straightens it".into());
                }
                let step = [libm::hypot(xx, yx).copysign(xx), libm::hypot(xy, yy).copysign(yy)];
                (
                    step,
                    [x + xy * middle_row + xx * middle_column, y + yy * middle_row + yx * raster.size[0] as f64 / 2.0],
                )
            }
            _ => return None,
        };
        (step.iter().all(|step| step.is_normal()) && middle.iter().all(|at| at.is_finite())).then_some((step, middle))
    }

    /// The metres in one of its heights, which are negative for depths.
    fn height_unit(&self, warnings: &mut Vec<String>) -> f64 {
        let (system, name) = (&self.system, self.gdal_item("unittype").filter(|name| !name.is_empty()));
        let named = name.as_ref().and_then(|name| match name.to_ascii_lowercase().trim_end_matches('s') {
            "m" | "metre" | "meter" => Some(1.0),
            "dm" | "decimetre" | "decimeter" => Some(0.1),
            "cm" | "centimetre" | "centimeter" => Some(0.01),
            "mm" | "millimetre" | "millimeter" => Some(0.001),
            "km" | "kilometre" | "kilometer" => Some(1000.0),
            "ft" | "foot" | "feet" | "international foot" => Some(FOOT),
            "us survey foot" | "us survey feet" | "ftu" | "us-ft" | "foot_u" => Some(US_SURVEY_FOOT),
            "fathom" => Some(6.0 * FOOT),
            _ => None,
        });
        let code = system.code(key::VERTICAL_SYSTEM);
        let vertical = code.and_then(|code| proj_core::lookup_vertical_epsg(code.into()));
        let implied = vertical.as_ref().map(|it| it.linear_unit_to_meter());
        let unit = system.length_unit(key::VERTICAL_UNITS).or(named).or(implied).unwrap_or_else(|| {
            let unknown = name.or(system.code(key::VERTICAL_UNITS).map(|code| format!("EPSG:{code}")));
            if let Some(unit) = unknown {
                warnings.push(format!("its heights are in the unknown unit {unit:.40}, and are read as metres; heightmap.scale changes that"));
            } else if system.linear_unit().is_some_and(|unit| unit != 1.0) {
                warnings.push("its cells are not in metres, but its heights are assumed to be; for feet, set heightmap.scale to 0.3048".into());
            }
            1.0
        });
        if vertical.is_some_and(|it| it.name().contains("depth")) { -unit } else { unit }
    }

    /// What GDAL's metadata says of the first band, in its `<Item role="ROLE">`.
    fn gdal_item(&self, role: &str) -> Option<String> {
        let metadata = roxmltree::Document::parse(&self.gdal_metadata).ok()?;
        let mut items = metadata.descendants().filter(|item| item.attribute("role") == Some(role));
        let item = items.find(|item| item.attribute("sample").is_none_or(|band| band == "0"))?;
        Some(item.text()?.trim().into())
    }
}

impl System {
    fn is_unstated(&self) -> bool {
        self.key(key::MODEL_TYPE).is_none() && self.key(key::LINEAR_UNITS).is_none() && self.definition().is_none()
    }

    fn is_angular(&self) -> bool {
        self.code(key::MODEL_TYPE) == Some(GEOGRAPHIC) || self.definition().is_some_and(|it| it.is_geographic())
    }

    fn degrees_in_unit(&self) -> f64 {
        match self.code(key::ANGULAR_UNITS) {
            Some(9101) => 180.0 / PI,
            Some(9103) => 1.0 / 60.0,
            Some(9104) => 1.0 / 3600.0,
            Some(9105 | 9106) => 0.9,
            _ => 1.0,
        }
    }

    fn looks_angular(&self, step: f64, middle: [f64; 2]) -> bool {
        self.is_unstated() && step < 0.02 && middle[1].abs() <= 90.0
    }

    /// Metres on the ground in one of its units at a place, to the east and to the north. `step` is a cell's width.
    pub(super) fn ground_unit(&self, step: f64, middle: [f64; 2], warnings: &mut Vec<String>) -> [f64; 2] {
        let looks_angular = self.looks_angular(step, middle);
        if self.is_unstated() {
            let unit = if looks_angular { "degrees" } else { "metres" };
            warnings.push(format!(
                "it states no unit for its cells, so {unit} are assumed; heightmap.cellSize changes that"
            ));
        }
        if looks_angular || self.is_angular() {
            let degrees = self.degrees_in_unit();
            let globe = self.other_planet().map_or(EARTH, |[wide, tall]| [wide, 1.0 - (tall / wide) * (tall / wide)]);
            return degree_on(globe, (middle[1] * degrees).clamp(-89.9, 89.9)).map(|metres| metres * degrees);
        }
        if let Some(shrink) = self.mercator_scale(middle[1]) {
            warnings.push(format!("Mercator stretches the ground, so its cells were scaled by {shrink:.3}; heightmap.cellSize changes that"));
            return [shrink; 2];
        }
        let unit = self.linear_unit().unwrap_or_else(|| {
            let unknown = self.code(key::LINEAR_UNITS).or(self.code(key::PROJECTION));
            let warning = |code| {
                format!(
                    "EPSG:{code} is unknown, so its cells are assumed to be metres; heightmap.cellSize changes that"
                )
            };
            warnings.extend(unknown.map(warning));
            1.0
        });
        match self.scale_at(middle, unit).filter(|scale| scale.iter().any(|it| (it - 1.0).abs() > TRUE_TO_SCALE)) {
            Some([east, north]) => {
                warnings.push(format!("its projection stretches the ground, so its cells were scaled by {east} and {north}; heightmap.cellSize changes that"));
                [east * unit, north * unit]
            }
            None => [unit; 2],
        }
    }

    /// If it is a Mercator projection, the metres on the ground in one of its units at a northing.
    fn mercator_scale(&self, northing: f64) -> Option<f64> {
        if matches!(self.code(key::PROJECTION), Some(3857 | 3785 | 3395)) || self.citation.contains("Web_Mercator") {
            return Some(1.0 / libm::cosh(northing / EARTH[0]));
        }
        let is_spelled_out = self.code(key::PROJECTION_METHOD) == Some(MERCATOR) && self.definition().is_none();
        let parallel = self.key(key::STANDARD_PARALLEL).unwrap_or(0.0).to_radians();
        let at_equator = self.key(key::SCALE_AT_ORIGIN).unwrap_or(1.0) * libm::cos(parallel);
        let unit = self.linear_unit().unwrap_or(1.0) / at_equator;
        let from_equator = (northing - self.key(key::FALSE_NORTHING).unwrap_or(0.0)) * unit;
        let radius = self.key(key::EQUATOR_RADIUS).unwrap_or(EARTH[0]);
        Some(unit / libm::cosh(from_equator / radius)).filter(|scale| is_spelled_out && scale.is_normal())
    }

    /// The metres on the ground in one on the map, along each axis. Rounded, so that it is the same on every machine.
    fn scale_at(&self, [x, y]: [f64; 2], unit: f64) -> Option<[f64; 2]> {
        const RUN: f64 = 10.0;
        let [latitude, longitude] = self.on_globe([x, y])?;
        let along = |there: [f64; 2]| {
            let ([north, east], degree) = (self.on_globe(there)?, metres_per_degree(latitude));
            let turn = (east - longitude + 180.0).rem_euclid(360.0) - 180.0;
            Some((libm::hypot(turn * degree[0], (north - latitude) * degree[1]) / (RUN * unit) * 1e3).round() / 1e3)
        };
        Some([along([x + RUN, y])?, along([x, y + RUN])?]).filter(|scale| scale.iter().all(|it| it.is_normal()))
    }

    /// The metres in a unit of its map.
    fn linear_unit(&self) -> Option<f64> {
        let projection = self.citation.split(['+', '|']).next().unwrap_or_default();
        let named = [("(ftUS)", US_SURVEY_FOOT), ("(ft)", FOOT)].into_iter().find(|unit| projection.contains(unit.0));
        let registered = || Some(self.definition()?.as_projected()?.linear_unit_to_meter());
        self.length_unit(key::LINEAR_UNITS)
            .or(self.key(key::LINEAR_UNIT_SIZE))
            .or(named.map(|unit| unit.1))
            .or_else(registered)
    }

    fn length_unit(&self, key: u16) -> Option<f64> {
        match self.code(key)? {
            METRE => Some(1.0),
            9002 => Some(FOOT),
            US_SURVEY_FEET => Some(US_SURVEY_FOOT),
            9036 => Some(1000.0),
            _ => None,
        }
    }
}
