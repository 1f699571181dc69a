//! Links: one line that names a place, such as `ridgeline:alps/seed=7/view.mist=0.6/stand=120,1830,-400,35,-4`.
//!
//! After the world come changes as `--set` takes them, and the camera. A link comes from a stranger, so it can change
//! only a built-in world, or the light and weather of one that the user has opened.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::fault::excerpt;
use super::{BUILT_IN, MAX_LENGTH};
use crate::formats::photo;

const SCHEME: &str = "ridgeline:";
/// Stands in place of a world's name in a link that holds only the view.
const ONLY_VIEW: &str = "view";
const LONGEST: usize = 8000;
/// What is left needs no quotes in a shell.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b',').remove(b'-').remove(b'=');
/// The keys of `view` that are the light and the weather.
pub(super) const SKY_KEYS: [&str; 8] =
    ["sunAzimuth", "sunElevation", "mist", "haze", "clouds", "wind", "rain", "season"];

/// A camera. Its angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sight {
    pub eye: [f64; 3],
    pub yaw: f64,
    pub pitch: f64,
    pub fov: f64,
    pub roll: f64,
    pub on_foot: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    /// The name of a built-in world. Absent: it holds only the view.
    pub land: Option<&'static str>,
    /// Each is `KEY=VALUE`.
    pub changes: Vec<String>,
    pub sight: Option<Sight>,
}

impl Sight {
    pub const FIELDS_OF_VIEW: std::ops::RangeInclusive<f64> = 1.0..=150.0;

    pub const USUAL_FOV: f64 = 50.0;

    fn parse(numbers: &str, on_foot: bool) -> Option<Self> {
        let mut numbers: Vec<f64> = numbers.split(',').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        numbers.extend([Self::USUAL_FOV, 0.0].get(numbers.len().checked_sub(5)?..)?);
        let [x, y, z, yaw, pitch, fov, roll] = numbers.try_into().ok()?;
        let limits = [(x, MAX_LENGTH), (y, MAX_LENGTH), (z, MAX_LENGTH), (yaw, 360.0), (pitch, 90.0), (roll, 180.0)];
        let is_sound = limits.iter().all(|(value, most)| value.abs() <= *most) && Self::FIELDS_OF_VIEW.contains(&fov);
        is_sound.then_some(Self { eye: [x, y, z], yaw, pitch, fov, roll, on_foot })
    }
}

impl fmt::Display for Sight {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { eye: [x, y, z], yaw, pitch, fov, roll, on_foot } = *self;
        let count = if roll == 0.0 { 5 + usize::from(fov != Self::USUAL_FOV) } else { 7 };
        let numbers = [x, y, z, yaw, pitch, fov, roll].map(|it| ((it * 100.0).round() / 100.0 + 0.0).to_string());
        write!(out, "{}={}", if on_foot { "stand" } else { "fly" }, numbers[..count].join(","))
    }
}

pub(super) fn land_named(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().map(|(known, _)| *known).find(|known| known.eq_ignore_ascii_case(name))
}

impl Link {
    /// Whether some text is meant as one.
    pub fn is_meant(text: &str) -> bool {
        text.trim_start().get(..SCHEME.len()).is_some_and(|start| start.eq_ignore_ascii_case(SCHEME))
    }

    /// The link that a WORLD is, or that it holds if it is a picture of ours.
    pub fn named_by(world: &Path) -> Result<Option<Self>> {
        let text = world.to_str().filter(|text| Self::is_meant(text)).map(String::from);
        let text = text.or_else(|| photo::source_of(world).filter(|text| Self::is_meant(text)));
        text.map(|text| Self::parse(&text)).transpose()
    }

    pub fn parse(text: &str) -> Result<Self> {
        ensure!(text.len() <= LONGEST, "a link has at most {LONGEST} characters");
        ensure!(Self::is_meant(text), "a link begins with {SCHEME}");
        // Mail and chat break long lines, and end sentences.
        let text: String = text.split_whitespace().collect();
        let mut parts = text[SCHEME.len()..].trim_end_matches('.').split('/').filter(|part| !part.is_empty());
        let name = parts.next().unwrap_or_default();
        let mut link = Self { land: land_named(name), changes: Vec::new(), sight: None };
        ensure!(link.land.is_some() || name == ONLY_VIEW, "the link's \"{}\" is no built-in world", excerpt(name));
        for part in parts {
            let part = percent_decode_str(part).decode_utf8().context("the link is damaged")?;
            let damaged = || anyhow!("the link is damaged or cut short, at \"{}\"", excerpt(&part));
            let (key, value) = part.split_once('=').with_context(damaged)?;
            if ["fly", "stand"].contains(&key) {
                link.sight = Some(Sight::parse(value, key == "stand").with_context(damaged)?);
            } else {
                let is_sky = key.strip_prefix("view.").is_some_and(|key| SKY_KEYS.contains(&key));
                ensure!(is_sky || link.land.is_some(), "a link to a view cannot change \"{}\"", excerpt(key));
                link.changes.push(part.into());
            }
        }
        Ok(link)
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{SCHEME}{}", self.land.unwrap_or(ONLY_VIEW))?;
        self.changes.iter().try_for_each(|change| write!(out, "/{}", utf8_percent_encode(change, ESCAPED)))?;
        self.sight.iter().try_for_each(|sight| write!(out, "/{sight}"))
    }
}
