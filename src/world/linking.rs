//! Makes the link to a place.

use std::path::Path;

use serde_json::Value;

use super::link::{SKY_KEYS, land_named};
use super::{Document, Link, Rule, Sight, View, World, built_in};

fn assignment(path: &str, value: &Value) -> String {
    let is_word = |text: &&str| text.chars().all(char::is_alphabetic) && !["", "null", "true", "false"].contains(text);
    format!("{path}={}", value.as_str().filter(is_word).map_or_else(|| value.to_string(), String::from))
}

/// Adds the assignments that turn `old` into `new`.
fn differences(path: &str, rule: Option<&Rule>, [old, new]: [&Value; 2], found: &mut Vec<String>) {
    let mut within = |step: &str, pair: [&Value; 2]| {
        let path = if path.is_empty() { step.into() } else { format!("{path}.{step}") };
        differences(&path, rule.and_then(|rule| rule.resolve(new).child(step)), pair, found);
    };
    match (old, new) {
        _ if old == new => {}
        (Value::Object(_), Value::Object(keys)) if old["type"] == new["type"] => {
            keys.iter().for_each(|(key, value)| within(key, [&old[key], value]));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).for_each(|index| within(&index.to_string(), [&old[index], &new[index]]));
        }
        _ => {
            let mut value = new.clone();
            rule.inspect(|rule| rule.prune(&mut value));
            found.push(assignment(path, &value));
        }
    }
}

impl Link {
    /// To a place in `document`, which was opened as `origin` and is seen in `view`.
    pub fn to(origin: &Path, document: &Document, view: &View, sight: Sight) -> Self {
        let (mut view, usual) = (view.clone(), View::default());
        // With the sun at its default, the window would pick an hour of its own.
        if [view.sun_azimuth, view.sun_elevation] == [usual.sun_azimuth, usual.sun_elevation] {
            view.sun_azimuth = 239.001;
        }
        let whole = || {
            let named = origin.to_str().and_then(land_named).filter(|_| !origin.is_file());
            let land = named.or_else(|| Self::named_by(origin).ok()??.land)?;
            let (old, mut changes) = (World::parse(built_in(land)?).ok()?.document, Vec::new());
            let view = View { bookmarks: old.view.bookmarks.clone(), ..view.clone() };
            let new = Document { view, ..document.clone() };
            let values = [serde_json::to_value(old).ok()?, serde_json::to_value(&new).ok()?];
            differences("", Some(Rule::root()), values.each_ref(), &mut changes);
            let link = Self { land: Some(land), changes, sight: Some(sight) };
            (World::of_link(&Self::parse(&link.to_string()).ok()?).ok()?.document == new).then_some(link)
        };
        whole().unwrap_or_else(|| {
            let keys = serde_json::to_value(&view).unwrap_or_default();
            let changes = SKY_KEYS.map(|key| assignment(&format!("view.{key}"), &keys[key])).into();
            Self { land: None, changes, sight: Some(sight) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIGHT: Sight =
        Sight { eye: [1.5, 900.0, -20.25], yaw: 35.0, pitch: -4.0, fov: 50.0, roll: 0.0, on_foot: true };

    #[test]
    fn a_link_holds_what_differs_from_its_built_in_world() {
        let mut world = World::load("alps").unwrap();
        world.set_all(&["seed=7", "view.season=autumn", "view.sunElevation=8.5"]).unwrap();
        let text = Link::to("alps".as_ref(), &world.document, &world.document.view, SIGHT).to_string();
        assert_eq!(text, "ridgeline:alps/seed=7/view.sunElevation=8.5/view.season=autumn/stand=1.5,900,-20.25,35,-4");
        assert_eq!(World::load(&text).unwrap(), world);
        let mailed = format!(" {}\r\n{}.", &text[..30], &text[30..]);
        assert_eq!(Link::parse(&mailed).unwrap().sight, Some(SIGHT));
    }

    #[test]
    fn a_link_in_a_world_of_ones_own_holds_only_the_view_and_says_so() {
        let (own, sight) = (Document::default(), Sight { fov: 12.0, roll: -3.0, ..SIGHT });
        let link = Link::parse(&Link::to("/home/a/secret.json".as_ref(), &own, &own.view, sight).to_string()).unwrap();
        assert!(link.land.is_none() && link.sight == Some(sight) && !link.to_string().contains("secret"));
        assert!(World::of_link(&link).unwrap_err().to_string().contains("has to go with it"));
    }

    #[test]
    fn a_strangers_link_is_refused_for_its_cause() {
        for (text, cause) in [
            ("ridgeline:playground/objects.0.model=a.glb", "cannot name a file"),
            ("ridgeline:plains/terrain=null/heightmap.path=%2Fetc%2Fpasswd", "cannot name a file"),
            ("ridgeline:alps/view.bookmarks.0.name=a", "bookmarks"),
            ("ridgeline:..%2Fmine.json", "no built-in world"),
            ("ridgeline:view/seed=3", "cannot change \"seed\""),
            ("ridgeline:alps/segments=99999999", "segments"),
            ("ridgeline:alps/fly=1,2,NaN,0,0", "damaged"),
            ("ridgeline:alps/fly=1,2", "cut short"),
            (&format!("ridgeline:alps{}", "/seed=1".repeat(2000)), "at most 8000"),
        ] {
            let error = format!("{:#}", Link::parse(text).and_then(|link| World::of_link(&link)).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
