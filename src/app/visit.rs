//! A world, a seed and a place, as they are kept between runs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::pilot::Place;
use crate::World;
use crate::editor::Session;
use crate::world::Bookmark;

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

/// Within these metres and radians, two cameras are at one place.
const SAME_PLACE: (f64, f32) = (2.0, 0.15);

/// What the panel has made of a built-in world. Bookmarks are kept apart, since they outlast any one visit.
fn text_of(session: &Session) -> Option<String> {
    let is_play = !session.origin().is_absolute() && !session.is_hand_edited() && session.overrides().is_empty();
    let mut world = is_play.then(|| session.world().clone())?;
    world.document.view.bookmarks.clear();
    world.to_text(None).ok()
}

impl Visit {
    pub fn of(session: &Session, place: Option<Place>) -> Self {
        let text = text_of(session);
        Self { world: session.origin().into(), seed: session.document().seed, place, text }
    }

    /// To a built-in world as it comes.
    pub fn first(world: &str, seed: i64) -> Self {
        Self { world: world.into(), seed, place: None, text: None }
    }

    pub fn is_of(&self, session: &Session, seed: i64) -> bool {
        self.world == session.origin() && self.seed == seed
    }

    /// Whether it is of the session's world as that stands, and of a place there.
    pub fn is_at(&self, session: &Session, place: Option<Place>) -> bool {
        let is_near = |(own, other): (Place, Place)| {
            let [own, other] = [own.camera(), other.camera()];
            own.eye.distance(other.eye) < SAME_PLACE.0 && own.axes()[2].angle_between(other.axes()[2]) < SAME_PLACE.1
        };
        self.is_of(session, session.document().seed)
            && self.place.zip(place).map_or(self.place == place, is_near)
            && self.world_for(session).is_none_or(|world| world.document == *session.document())
    }

    /// The world that was visited, with the session's bookmarks before any of its own. `None` if the session's stands.
    fn world_for(&self, session: &Session) -> Option<World> {
        let mut world = World::parse(self.text.as_ref().filter(|_| !session.is_hand_edited())?).ok()?;
        let (known, own) = (&session.document().view.bookmarks, &mut world.document.view.bookmarks);
        let new =
            own.iter().filter(|it| !known.contains(it)).map(|it| Bookmark { seed: Some(self.seed), ..it.clone() });
        *own = known.iter().cloned().chain(new.filter(|it| !known.contains(it))).collect();
        Some(world)
    }

    /// Changes a session on its world to the ground that was visited. Work done there by hand is kept.
    pub fn restore(&self, session: &mut Session) {
        let world = self.world_for(session);
        session.edit(|document| {
            world.into_iter().for_each(|world| *document = world.document);
            document.seed = self.seed;
        });
        session.commit();
    }
}
