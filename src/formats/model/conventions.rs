//! What Godot, Unreal, Unity and the tools that feed them mean by a node's name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Node;

/// Unreal's prefixes for colliders, and Godot's suffixes for those and for what is neither seen nor felt.
const COLLIDER_PREFIXES: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];
const COLLIDER_WORDS: [&str; 4] = ["colonly", "convcolonly", "collision", "collider"];
const IGNORED_WORDS: [&str; 3] = ["noimp", "navmesh", "occonly"];

/// What a piece is for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Duty {
    /// It is seen in these levels of detail, of which 0 is the finest.
    Drawn(Range<u8>),
    Collider,
}

impl Duty {
    pub const ALWAYS_DRAWN: Self = Self::Drawn(0..u8::MAX);

    pub fn is_drawn_at(&self, level: u8) -> bool {
        matches!(self, Self::Drawn(levels) if levels.contains(&level))
    }
}

/// Less the number that Blender gives a copy.
fn without_copy_number(name: &str) -> &str {
    let is_number = |digits: &str| digits.len() == 3 && digits.bytes().all(|digit| digit.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, ending)| is_number(ending)).map_or(name, |(stem, _)| stem)
}

/// What stands before the last `LOD` with a number in a name, and that number.
fn level_in(name: &str) -> Option<(&str, u8)> {
    let start = name.to_ascii_lowercase().rfind("lod")?;
    let digits = name[start + 3..].trim_start_matches(['_', '-', ' ']).split(|it: char| !it.is_ascii_digit()).next()?;
    let is_word = name[start..].starts_with('L') || !name[..start].ends_with(char::is_alphabetic);
    Some((name[..start].trim_end_matches(['_', '-', '.', ' ']), digits.parse().ok().filter(|_| is_word)?))
}

/// A name less its level of detail.
pub(crate) fn plain_name(name: &str) -> &str {
    level_in(name).map_or(name, |(stem, _)| stem)
}

/// What each node is for, as its own name says or else that of a node above it. `None` for one that is left out.
pub(super) fn duties(nodes: &[Node]) -> Vec<Option<Duty>> {
    let mut levels = BTreeMap::<_, BTreeSet<_>>::new();
    for (stem, level) in nodes.iter().filter_map(|node| level_in(&node.name)) {
        levels.entry(stem).or_default().insert(level);
    }
    let mut duties: Vec<Option<Duty>> = Vec::new();
    for Node { name, parent, .. } in nodes {
        let plain = without_copy_number(name).to_ascii_lowercase();
        let ending = plain.rsplit(['-', '_', '$', ' ']).next().unwrap_or_default();
        let inherited = parent.map_or(Some(Duty::ALWAYS_DRAWN), |parent| duties[parent].clone());
        duties.push(if inherited.is_none() || IGNORED_WORDS.contains(&ending) {
            None
        } else if COLLIDER_WORDS.contains(&ending) || COLLIDER_PREFIXES.iter().any(|it| plain.starts_with(it)) {
            Some(Duty::Collider)
        } else if let Some((stem, level)) = level_in(name).filter(|_| inherited != Some(Duty::Collider)) {
            // Levels may count from 1, or have gaps, and the last stays for good.
            let (rank, count) = (levels[stem].range(..level).count(), levels[stem].len());
            Some(Duty::Drawn(rank as u8..if rank + 1 < count { rank as u8 + 1 } else { u8::MAX }))
        } else {
            inherited
        });
    }
    duties
}
