//! What is wrong in a document, and where.

use std::fmt;

/// One step down into a document.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum PathSegment {
    Key(String),
    Index(usize),
}

impl From<&str> for PathSegment {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for PathSegment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A refusal. It is made where the trouble is found, and gathers its path on the way out.
#[derive(Debug)]
pub(super) struct Fault {
    pub path: Vec<PathSegment>,
    pub message: String,
    /// Whether the last key is at fault, and not its value.
    pub blames_key: bool,
}

/// The outcome of checking part of a document.
pub(super) type Checked<T = ()> = Result<T, Fault>;

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: Vec::new(), message: message.into(), blames_key: false }
    }

    pub fn of_key(key: &str, message: impl Into<String>) -> Self {
        Self { path: vec![key.into()], message: message.into(), blames_key: true }
    }
}

/// Refuses `key` with `message` unless `holds`.
pub(super) fn require(holds: bool, key: &str, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Fault::new(message())).under(key) }
}

/// Adds a step to the front of a fault's path.
pub(super) trait Under {
    fn under(self, step: impl Into<PathSegment>) -> Self;
}

impl<T> Under for Checked<T> {
    fn under(self, step: impl Into<PathSegment>) -> Self {
        self.map_err(|mut fault| {
            fault.path.insert(0, step.into());
            fault
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (depth, step) in self.path.iter().enumerate() {
            match step {
                PathSegment::Key(key) => write!(out, "{}{}", if depth == 0 { "" } else { "." }, excerpt(key))?,
                PathSegment::Index(index) => write!(out, "[{index}]")?,
            }
        }
        write!(out, "{}{}", if self.path.is_empty() { "" } else { ": " }, self.message)
    }
}

impl std::error::Error for Fault {}

/// The user's text made fit for a message: short, and free of control characters.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 48;
    let shown = text.chars().take(LONGEST).map(|letter| if letter.is_control() { '\u{fffd}' } else { letter });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

/// The known name that `written` is most likely a slip for.
pub(crate) fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |name: &str| name.chars().take(64).filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let written = fold(written);
    let score = |name: &'a str| {
        let folded = fold(name);
        let contained =
            written.len().min(folded.len()) >= 4 && (folded.contains(&written) || written.contains(&folded));
        (strsim::normalized_damerau_levenshtein(&written, &folded).max(if contained { 0.6 } else { 0.0 }), name)
    };
    let best = known.into_iter().map(score).reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(score, _)| *score >= 0.6).map(|(_, name)| name)
}
