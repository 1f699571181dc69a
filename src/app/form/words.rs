//! The words and units by which forms name the keys of the world file.

use crate::foundation::capital;
use crate::world::Rule;

/// The keys whose own names would not tell a designer what they do.
const NAMES: [(&str, &str); 37] = [
    ("altitudeMax", "Highest trees"),
    ("altitudeMin", "Lowest trees"),
    ("altitudeRange", "Height range"),
    ("amplitude", "Height of bumps"),
    ("base", "Stands at"),
    ("blend", "Combine by"),
    ("cell", "Middle of tile"),
    ("center", "Centre"),
    ("color", "Colour"),
    ("data", "Notes for the game"),
    ("densityFrequency", "Clearings"),
    ("enabled", "Switched on"),
    ("eroded", "Worn by water"),
    ("falloff", "Soft edge"),
    ("fbm", "Rolling"),
    ("feather", "Fades over"),
    ("followEdits", "Follows edits"),
    ("gain", "Fine detail"),
    ("lacunarity", "Detail spacing"),
    ("lookAt", "Looks at"),
    ("mask", "Only in places"),
    ("max", "At most"),
    ("maxEarthwork", "Deepest cutting"),
    ("maxGrade", "Steepest grade"),
    ("maxScale", "Largest"),
    ("min", "At least"),
    ("minScale", "Smallest"),
    ("minSlope", "Steepest ground"),
    ("node", "Part of model"),
    ("octaves", "Layers of detail"),
    ("resurface", "Snow by height"),
    ("pad", "Level ground"),
    ("reflow", "Water after edits"),
    ("relax", "Ease if stuck"),
    ("segments", "Cells per tile"),
    ("tile", "Only in tile"),
    ("wayside", "Signs and huts"),
];

/// The keys of an entry that are rarely needed, or are better changed on the ground.
const RARE: [&str; 19] = [
    "base",
    "blend",
    "cell",
    "center",
    "data",
    "enabled",
    "followEdits",
    "id",
    "maxEarthwork",
    "node",
    "resurface",
    "points",
    "position",
    "relax",
    "seed",
    "strength",
    "tile",
    "waypoints",
    "mask",
];

pub(super) fn is_rare(key: &str) -> bool {
    RARE.contains(&key)
}

/// `heightScale` as "Height scale", unless it has a plainer name.
pub(in crate::app) fn label(key: &str) -> String {
    let spaced = |letter: char| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase());
    match NAMES.iter().find(|(known, _)| *known == key) {
        Some((_, name)) => (*name).into(),
        None => capital(&key.chars().flat_map(spaced).collect::<String>()),
    }
}

/// Help from the schema, with each key that it quotes as code named as the forms name it.
pub(in crate::app) fn plain(help: &str) -> String {
    let named = |code: &str| format!("“{}”", label(code.rsplit('.').next().unwrap_or(code)));
    help.split('`').enumerate().map(|(index, part)| if index % 2 == 1 { named(part) } else { part.into() }).collect()
}

/// What follows a number. The help of every key that has a unit states it in its first sentence.
pub(super) fn unit(rule: &Rule) -> &'static str {
    let sentence = rule.help.split(". ").next().unwrap_or_default();
    let states = |first: &str, later: &str| sentence.starts_with(first) || sentence.contains(later);
    match () {
        () if states("Metres", "in metres") => " m",
        () if states("Degrees", "in degrees") => "°",
        () => "",
    }
}
