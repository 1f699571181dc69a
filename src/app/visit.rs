//! A world, a seed and a place, as they are kept between runs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::pilot::Place;
use crate::World;
use crate::editor::Session;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Visit {
    /// The name of a built-in world, or the whole path of a file.
    pub world: PathBuf,
    pub seed: i64,
    pub place: Option<Place>,
    /// What the panel had made of a built-in world, which has no file to keep that.
    text: Option<String>,
}

impl Visit {
    pub fn of(session: &Session, place: Option<Place>) -> Self {
        let is_play = !session.origin().is_absolute() && !session.is_hand_edited() && session.overrides().is_empty();
        let text = is_play.then(|| session.world().to_text(None).ok()).flatten();
        Self { world: session.origin().into(), seed: session.document().seed, place, text }
    }

    /// To a built-in world as it comes.
    pub fn first(world: &str, seed: i64) -> Self {
        Self { world: world.into(), seed, place: None, text: None }
    }

    pub fn is_of(&self, session: &Session, seed: i64) -> bool {
        self.world == session.origin() && self.seed == seed
    }

    /// Changes a session on its world to the ground that was visited. Work done there by hand is kept.
    pub fn restore(&self, session: &mut Session) {
        let world = self.text.as_ref().filter(|_| !session.is_hand_edited()).and_then(|text| World::parse(text).ok());
        session.edit(|document| {
            world.into_iter().for_each(|world| *document = world.document);
            document.seed = self.seed;
        });
        session.commit();
    }

    /// A name for its picture's file.
    pub fn picture_name(&self) -> String {
        format!("{:016x}-{}.png", xxhash_rust::xxh3::xxh3_64(self.world.as_os_str().as_encoded_bytes()), self.seed)
    }
}
