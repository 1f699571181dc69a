//! Working on a world, with no window in sight: undo, files, and tools as changes to the document.

mod session;

pub(crate) use session::Session;
