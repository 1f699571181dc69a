//! What GeoTIFF's tags and keys say about scale and direction.

use std::f64::consts::PI;

use super::raster::Raster;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const ANGULAR_UNITS: u16 = 2054;
const PROJECTION: u16 = 3072;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const GEOGRAPHIC: f64 = 2.0;
const PIXEL_IS_POINT: f64 = 2.0;
const METRE: u16 = 9001;
const FOOT: f64 = 0.3048;
const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// WGS 84.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// A key directory that says only that pixels are areas, measured in metres, nowhere on Earth.
pub(super) const LOCAL_METRES: &[u16] = &[1, 1, 0, 2, RASTER_TYPE, 0, 1, 1, LINEAR_UNITS, 0, 1, METRE];

/// The tags as stored. Absent ones are empty.
#[derive(Default)]
pub(super) struct GeoTags {
    pub pixel_scale: Vec<f64>,
    pub tie_points: Vec<f64>,
    pub transformation: Vec<f64>,
    pub keys: Vec<u16>,
    pub doubles: Vec<f64>,
    /// The names of its coordinate systems.
    pub citation: String,
    pub gdal_metadata: String,
}

/// The length of a degree of longitude and of latitude.
pub(super) fn metres_per_degree(latitude: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let normal_radius = EQUATOR_RADIUS / squash.sqrt();
    [normal_radius * cos, normal_radius * (1.0 - ECCENTRICITY_SQUARED) / squash].map(|radius| radius * PI / 180.0)
}

impl GeoTags {
    /// Sets the raster's cell size, height scale and direction, as far as the tags state them.
    pub fn apply_to(&self, raster: &mut Raster) {
        let band_scale = ["scale", "offset"].map(|role| self.gdal_item(role).and_then(|text| text.parse().ok()));
        let mut to_metres = [band_scale[0].unwrap_or(1.0), band_scale[1].unwrap_or(0.0)];
        if let (Some(_), [_, _, scale], [_, _, from, _, _, to, ..]) =
            (self.key(VERTICAL_SYSTEM), &self.pixel_scale[..], &self.tie_points[..])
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
        let unit = self.ground_unit(east.abs(), middle, &mut raster.warnings);
        raster.cell_size = Some([east.abs() * unit[0], north.abs() * unit[1]]);
    }

    /// The signed step of a column and of a row, and the northing or latitude of the middle, in the file's units.
    fn grid(&self, raster: &mut Raster) -> Option<([f64; 2], f64)> {
        let middle_row = (raster.size[1] as f64 - f64::from(self.key(RASTER_TYPE) == Some(PIXEL_IS_POINT))) / 2.0;
        let (step, middle) = match (&self.pixel_scale[..], &self.tie_points[..], &self.transformation[..]) {
            (&[east, south, ..], &[_, row, _, _, north, ..], _) => ([east, -south], north - (middle_row - row) * south),
            (&[east, south, ..], _, _) => ([east, -south], 0.0),
            (_, _, &[xx, xy, _, _, yx, yy, _, north, ..]) => {
                if xy != 0.0 || yx != 0.0 {
                    raster
                        .warnings
                        .push("its grid is rotated, so north is not quite up; `gdalwarp` straightens it".into());
                }
                let step = [libm::hypot(xx, yx).copysign(xx), libm::hypot(xy, yy).copysign(yy)];
                (step, north + yy * middle_row + yx * raster.size[0] as f64 / 2.0)
            }
            _ => return None,
        };
        (step.iter().all(|step| step.is_normal()) && middle.is_finite()).then_some((step, middle))
    }

    /// Metres in one of the file's units, to the east and to the north.
    fn ground_unit(&self, step: f64, middle: f64, warnings: &mut Vec<String>) -> [f64; 2] {
        let is_unstated = self.key(MODEL_TYPE).is_none() && self.key(LINEAR_UNITS).is_none();
        let looks_angular = is_unstated && step < 0.02 && middle.abs() <= 90.0;
        if is_unstated {
            let unit = if looks_angular { "degrees" } else { "metres" };
            warnings.push(format!(
                "it states no unit for its cells, so {unit} are assumed; heightmap.cellSize changes that"
            ));
        }
        if looks_angular || self.key(MODEL_TYPE) == Some(GEOGRAPHIC) {
            let degrees = match self.key(ANGULAR_UNITS).map(|code| code as u16) {
                Some(9101) => 180.0 / PI,
                Some(9103) => 1.0 / 60.0,
                Some(9104) => 1.0 / 3600.0,
                Some(9105 | 9106) => 0.9,
                _ => 1.0,
            };
            return metres_per_degree((middle * degrees).clamp(-89.9, 89.9)).map(|metres| metres * degrees);
        }
        if matches!(self.key(PROJECTION).map(|code| code as u16), Some(3857 | 3785 | 3395))
            || self.citation.contains("Web_Mercator")
        {
            let shrink = 1.0 / libm::cosh(middle / EQUATOR_RADIUS);
            warnings.push(format!("Mercator stretches the ground, so its cells were scaled by {shrink:.3}; heightmap.cellSize changes that"));
            return [shrink; 2];
        }
        // GeoTIFF 1.1 leaves the unit to the projection's number, and then only its name tells of feet.
        let projection = self.citation.split(['+', '|']).next().unwrap_or_default();
        let named = [("(ftUS)", US_SURVEY_FOOT), ("(ft)", FOOT)].into_iter().find(|unit| projection.contains(unit.0));
        [self.length_unit(LINEAR_UNITS).or(self.key(LINEAR_UNIT_SIZE)).or(named.map(|unit| unit.1)).unwrap_or(1.0); 2]
    }

    fn height_unit(&self, warnings: &mut Vec<String>) -> f64 {
        let named = self.gdal_item("unittype").and_then(|name| match name.to_ascii_lowercase().as_str() {
            "m" | "metre" | "meter" | "metres" | "meters" => Some(1.0),
            "ft" | "foot" | "feet" => Some(FOOT),
            "us survey foot" | "ftus" | "us-ft" => Some(US_SURVEY_FOOT),
            _ => None,
        });
        // NAVD88 in feet, which American lidar uses, implies its unit.
        let implied = matches!(self.key(VERTICAL_SYSTEM).map(|code| code as u16), Some(6360 | 8228)).then_some(FOOT);
        self.length_unit(VERTICAL_UNITS).or(named).or(implied).unwrap_or_else(|| {
            if self.length_unit(LINEAR_UNITS).is_some_and(|unit| unit != 1.0) {
                warnings.push("its cells are not in metres, but its heights are assumed to be; for feet, set heightmap.scale to 0.3048".into());
            }
            1.0
        })
    }

    fn length_unit(&self, key: u16) -> Option<f64> {
        match self.key(key)? as u16 {
            METRE => Some(1.0),
            9002 => Some(FOOT),
            9003 => Some(US_SURVEY_FOOT),
            9036 => Some(1000.0),
            _ => None,
        }
    }

    /// After a header, the directory holds four numbers a key: its id, the tag with its value, a count, and the value
    /// itself or its index in that tag.
    fn key(&self, id: u16) -> Option<f64> {
        match *self.keys.as_chunks().0.iter().skip(1).find(|entry| entry[0] == id)? {
            [_, 0, _, value] => Some(value.into()),
            [_, 34736, _, index] => self.doubles.get(usize::from(index)).copied(),
            _ => None,
        }
    }

    /// What GDAL's metadata says of the first band, in its `<Item role="ROLE">`.
    fn gdal_item(&self, role: &str) -> Option<String> {
        let metadata = roxmltree::Document::parse(&self.gdal_metadata).ok()?;
        let mut items = metadata.descendants().filter(|item| item.attribute("role") == Some(role));
        let item = items.find(|item| item.attribute("sample").is_none_or(|band| band == "0"))?;
        Some(item.text()?.trim().into())
    }
}
