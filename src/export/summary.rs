//! What an export reports.

/// The room that an export needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// About how many bytes are still to be written.
    pub needed: u64,
    /// The bytes free on the disk, if it says.
    pub free: Option<u64>,
}

/// What an export did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// Pieces that were baked. A single file is one piece.
    pub built: usize,
    /// Pieces that were already up to date.
    pub kept: usize,
    /// The files of the pieces that were baked, and their size.
    pub files: usize,
    pub bytes: u64,
    /// What the user should know: numbers to type in, and warnings.
    pub notes: Vec<String>,
}
