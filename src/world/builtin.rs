//! The worlds that are compiled into the program.

/// The name and text of every built-in world.
pub(crate) const BUILT_IN: &[(&str, &str)] = &[
    ("alps", include_str!("../../assets/worlds/alps.json")),
    ("canyon", include_str!("../../assets/worlds/canyon.json")),
    ("island", include_str!("../../assets/worlds/island.json")),
    ("fjord", include_str!("../../assets/worlds/fjord.json")),
    ("frontier", include_str!("../../assets/worlds/frontier.json")),
    ("highlands", include_str!("../../assets/worlds/highlands.json")),
    ("playground", include_str!("../../assets/worlds/playground.json")),
    ("alpine", include_str!("../../assets/worlds/alpine.json")),
    ("plains", include_str!("../../assets/worlds/plains.json")),
    ("cordillera", include_str!("../../assets/worlds/cordillera.json")),
];

/// The world that opens when none is named.
pub(crate) const DEFAULT: &str = "alps";

/// The text of the built-in world with this name, in any letter case.
pub(crate) fn built_in(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| *text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::World;

    #[test]
    fn every_built_in_world_loads() {
        for (name, _) in BUILT_IN {
            assert_ne!(World::load(name).unwrap(), World::default(), "{name}");
        }
        assert!(built_in(DEFAULT).is_some());
    }
}
