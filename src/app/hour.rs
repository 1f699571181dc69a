//! The hour that the window shows a world at.

use std::borrow::Cow;

use crate::foundation::math::{hash, unit};
use crate::world::{Climate, Document, View, sun_path};

/// The degrees of the sun's height between which it models the land best.
const FLATTERING: [f64; 2] = [7.0, 34.0];
const JUST_UP: f64 = 2.5;

pub(super) fn latitude_of(document: &Document) -> f64 {
    document.effective_climate().map_or(Climate::default().latitude, |climate| climate.latitude)
}

pub(super) fn sun_at(document: &Document, hour: f64) -> [f64; 2] {
    sun_path::sun_at(latitude_of(document), document.view.season, hour)
}

/// The hour in the morning at which the sun is just up. It is as far from setting at 24 less that.
pub(super) fn dawn(document: &Document) -> f64 {
    let mut hours = (1..720).map(|minute| f64::from(minute) / 60.0);
    hours.find(|&hour| sun_at(document, hour)[1] > JUST_UP).unwrap_or(12.0)
}

/// The world's own view. If that leaves the sun at its default, each seed has a morning or an evening of its own.
pub(super) fn shown_view(document: &Document) -> Cow<'_, View> {
    let (view, usual) = (&document.view, View::default());
    if [view.sun_azimuth, view.sun_elevation] != [usual.sun_azimuth, usual.sun_elevation] {
        return Cow::Borrowed(view);
    }
    let suns = (0..96).map(|quarter| sun_at(document, f64::from(quarter) / 4.0));
    let good: Vec<_> = suns.filter(|sun| (FLATTERING[0]..FLATTERING[1]).contains(&sun[1])).collect();
    match good.get((unit(hash(document.seed32(), 1, 51)) * good.len() as f32) as usize) {
        Some(&[sun_azimuth, sun_elevation]) => Cow::Owned(View { sun_azimuth, sun_elevation, ..view.clone() }),
        None => Cow::Borrowed(view),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_have_mornings_and_evenings_unless_the_world_sets_its_sun() {
        let sun = |seed, view: View| {
            let document = Document { seed, view, ..Document::default() };
            [shown_view(&document).sun_azimuth, shown_view(&document).sun_elevation]
        };
        let suns: Vec<_> = (1..40).map(|seed| sun(seed, View::default())).collect();
        assert!(suns.iter().all(|sun| (7.0..34.0).contains(&sun[1])));
        assert!((10..30).contains(&suns.iter().filter(|sun| sun[0] < 180.0).count()));
        assert_eq!(sun(5, View { sun_elevation: 60.0, ..View::default() }), [239.0, 60.0]);
    }
}
