//! Where a grid lies on the globe. Coordinate systems come from the EPSG registry, as `proj-core` keeps it.

use proj_core::{CrsDef, Transform};

const WGS_84: u32 = 4326;

/// A coordinate system, as GeoTIFF's keys or a `.prj` file state it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct System {
    pub(super) keys: Vec<u16>,
    pub(super) doubles: Vec<f64>,
    /// The names of its parts.
    pub(super) citation: String,
    pub(super) wkt: Option<String>,
}

/// A north-up grid, in the units of its coordinate system.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    /// The easting and northing of the north-west sample.
    pub origin: [f64; 2],
    /// From one column to the next, and one row. Both are positive.
    pub step: [f64; 2],
    pub system: System,
}

pub(super) mod key {
    pub const MODEL_TYPE: u16 = 1024;
    pub const RASTER_TYPE: u16 = 1025;
    pub const GEOGRAPHIC_SYSTEM: u16 = 2048;
    pub const ANGULAR_UNITS: u16 = 2054;
    pub const EQUATOR_RADIUS: u16 = 2057;
    pub const POLAR_RADIUS: u16 = 2058;
    pub const PROJECTION: u16 = 3072;
    pub const PROJECTION_CITATION: u16 = 3073;
    pub const LINEAR_UNITS: u16 = 3076;
    pub const LINEAR_UNIT_SIZE: u16 = 3077;
    pub const PROJECTION_METHOD: u16 = 3075;
    pub const STANDARD_PARALLEL: u16 = 3078;
    pub const FALSE_NORTHING: u16 = 3083;
    pub const SCALE_AT_ORIGIN: u16 = 3092;
    pub const VERTICAL_SYSTEM: u16 = 4096;
    pub const VERTICAL_UNITS: u16 = 4099;
}

/// Values of `MODEL_TYPE`, and of any key whose meaning other keys spell out.
const PROJECTED: u16 = 1;
pub(super) const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
pub(super) const METRE: u16 = 9001;
pub(super) const US_SURVEY_FEET: u16 = 9003;
/// The tags that hold the keys' longer values.
const DOUBLES: u16 = 34736;
const TEXTS: u16 = 34737;

impl System {
    fn of_entries(entries: &[[u16; 4]]) -> Self {
        Self { keys: [&[1, 1, 0, entries.len() as u16], entries.as_flattened()].concat(), ..Self::default() }
    }

    /// Metres, nowhere on Earth.
    pub(super) fn local() -> Self {
        Self::of_entries(&[[key::RASTER_TYPE, 0, 1, 1], [key::LINEAR_UNITS, 0, 1, METRE]])
    }

    /// From the codes of the units of a map, which is in degrees if it has none, and of its heights.
    pub(super) fn of_units(map: Option<u16>, heights: Option<u16>) -> Self {
        let mut system = map.map_or_else(Self::degrees, |unit| Self::of_entries(&[[key::LINEAR_UNITS, 0, 1, unit]]));
        let entries = system.entries().copied().chain(heights.map(|unit| [key::VERTICAL_UNITS, 0, 1, unit]));
        system.keys = Self::of_entries(&entries.collect::<Vec<_>>()).keys;
        system
    }

    pub(super) fn degrees() -> Self {
        Self::of_entries(&[[key::MODEL_TYPE, 0, 1, GEOGRAPHIC], [key::GEOGRAPHIC_SYSTEM, 0, 1, WGS_84 as u16]])
    }

    /// After a header, the directory holds four numbers a key: its id, the tag with its value, a count, and the value
    /// itself or its index in that tag.
    fn entries(&self) -> impl Iterator<Item = &[u16; 4]> {
        self.keys.as_chunks().0.iter().skip(1)
    }

    pub(super) fn key(&self, id: u16) -> Option<f64> {
        match *self.entries().find(|entry| entry[0] == id)? {
            [_, 0, _, value] => Some(value.into()),
            [_, DOUBLES, _, index] => self.doubles.get(usize::from(index)).copied(),
            _ => None,
        }
    }

    pub(super) fn code(&self, id: u16) -> Option<u16> {
        self.key(id).map(|code| code as u16).filter(|&code| code != USER_DEFINED)
    }

    /// The radii at the equator and the poles, if they are not Earth's.
    pub(super) fn other_planet(&self) -> Option<[f64; 2]> {
        let named = || Some(self.parsed()?.datum().ellipsoid()).map(|it| [it.semi_major_axis(), it.b()]);
        let keyed = self.key(key::EQUATOR_RADIUS).map(|radius| [radius, self.key(key::POLAR_RADIUS).unwrap_or(radius)]);
        keyed.or_else(named).filter(|[radius, _]| *radius > 0.0 && !(6.35e6..6.4e6).contains(radius))
    }

    fn parsed(&self) -> Option<CrsDef> {
        let cited = self.citation.split_once("ESRI PE String = ").map(|(_, rest)| rest.trim_end_matches(['|', '\0']));
        proj_wkt::parse_crs(self.wkt.as_deref().or(cited)?.trim_start_matches('\u{feff}')).ok()
    }

    pub(super) fn definition(&self) -> Option<CrsDef> {
        let is_angular = self.code(key::MODEL_TYPE) == Some(GEOGRAPHIC);
        let code = self.code(if is_angular { key::GEOGRAPHIC_SYSTEM } else { key::PROJECTION });
        code.and_then(|code| proj_core::lookup_epsg(code.into())).or_else(|| self.parsed()?.horizontal_crs())
    }

    /// The latitude and longitude of an easting and northing on Earth, in degrees.
    pub(super) fn on_globe(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        let definition = self.definition().filter(|_| self.other_planet().is_none())?;
        let base = definition.base_geographic_crs_epsg().and_then(proj_core::lookup_epsg);
        // A few hundred metres between datums do not matter here, and not every shift is at hand.
        let globe = base.or_else(|| Some(proj_core::lookup_epsg(WGS_84)?.with_datum(definition.datum().clone())))?;
        let (longitude, latitude) = if definition.is_geographic() {
            (x, y)
        } else {
            Transform::from_crs_defs(&definition, &globe).ok()?.convert((x, y)).ok()?
        };
        (latitude.abs() <= 90.0 && longitude.is_finite()).then_some([latitude, longitude])
    }

    /// Whether coordinates in the two can be compared.
    pub(super) fn matches(&self, other: &Self) -> bool {
        match (self.definition(), other.definition()) {
            (Some(a), Some(b)) => a.is_geographic() && b.is_geographic() || a.semantically_equivalent(&b),
            (a, b) => a.is_some() == b.is_some() && self.doubles == other.doubles,
        }
    }

    /// As the keys of a file whose pixels are areas, and whose heights are plain metres.
    pub(super) fn for_export(&self) -> Self {
        let Some(wkt) = &self.wkt else {
            let is_kept = |entry: &&[u16; 4]| entry[0] != key::RASTER_TYPE && entry[0] < key::VERTICAL_SYSTEM;
            let keys = Self::of_entries(&self.entries().filter(is_kept).copied().collect::<Vec<_>>()).keys;
            return Self { keys, ..self.clone() };
        };
        let definition = self.definition();
        match definition.as_ref().and_then(|it| Some((it.is_geographic(), u16::try_from(it.epsg()).ok()?))) {
            Some((true, _)) if self.other_planet().is_none() => Self::degrees(),
            Some((false, code)) if code > 0 => {
                Self::of_entries(&[[key::MODEL_TYPE, 0, 1, PROJECTED], [key::PROJECTION, 0, 1, code]])
            }
            _ => {
                let citation: String =
                    format!("ESRI PE String = {}|", wkt.trim()).chars().filter(char::is_ascii).take(60_000).collect();
                let entries = [
                    [key::MODEL_TYPE, 0, 1, USER_DEFINED],
                    [key::PROJECTION_CITATION, TEXTS, citation.len() as u16, 0],
                ];
                Self { citation, ..Self::of_entries(&entries) }
            }
        }
    }
}

impl Placement {
    /// The easting and northing of a column and row, which need not be whole.
    pub fn at(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [self.origin[0] + column * self.step[0], self.origin[1] - row * self.step[1]]
    }

    /// Its latitude and longitude, if those are known.
    pub fn on_globe(&self, sample: [f64; 2]) -> Option<[f64; 2]> {
        self.system.on_globe(self.at(sample))
    }
}
