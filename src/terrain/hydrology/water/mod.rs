//! Rivers, lakes and the sea, as nature has them and as edits move them.

pub(super) mod lakes;
pub(super) mod reflow;
pub(super) mod rivers;
pub(super) mod surface;
