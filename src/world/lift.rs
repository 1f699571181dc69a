//! A short cut for loading worlds with thousands of brush strokes.
//!
//! Their points are nearly all of such a file, and cost ten times as much to take through the syntax tree and the
//! rules as to read directly. So they are lifted out of the text first, and put back once the rest has been checked.

use std::sync::Arc;

use super::rule::{Kind, Rule};
use super::{Document, MAX_LENGTH, Point, Shape};

/// The points of some entries of `edits`, each with that entry's index.
pub(super) struct Lifted(Vec<(usize, Vec<Point>)>);

/// `text` with a stand-in for each `"points"` of `edits` that is plain JSON.
pub(super) fn lift(text: &str) -> (String, Lifted) {
    let (mut rest, mut lifted) = (String::new(), Vec::new());
    let (mut at, mut copied, mut depth, mut entry) = (0, 0, 0, 0);
    let (mut word, mut in_edits) = (&b""[..], false);
    let bytes = text.as_bytes();
    while let Some(&byte) = bytes.get(at) {
        let token = &bytes[at..at + token_length(&bytes[at..])];
        at += token.len();
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            b',' if depth == 2 => entry += 1,
            b':' if depth == 1 => (in_edits, entry) = (word == b"\"edits\"", 0),
            b':' if depth == 3 && in_edits && word == b"\"points\"" => {
                let mut stream = serde_json::Deserializer::from_slice(&bytes[at..]).into_iter();
                if let Some(Ok(points)) = stream.next() {
                    lifted.push((entry, points));
                    rest.extend([&text[copied..at], "[[0,0]]"]);
                    at += stream.byte_offset();
                    copied = at;
                }
            }
            b'"' | b'\'' => word = token,
            _ if byte.is_ascii_alphanumeric() => word = token,
            _ => {}
        }
    }
    rest.push_str(&text[copied..]);
    (rest, Lifted(lifted))
}

/// The length of the string or comment that `bytes` start with, or else 1.
fn token_length(bytes: &[u8]) -> usize {
    let end = match *bytes {
        [b'/', b'/', ..] => bytes.iter().position(|&byte| byte == b'\n'),
        [b'/', b'*', ..] => bytes[2..].windows(2).position(|pair| pair == b"*/").map(|at| at + 4),
        [quote @ (b'"' | b'\''), ..] => {
            let mut escaped = true;
            let closes = |&byte: &u8| {
                let closes = !escaped && byte == quote;
                escaped = !escaped && byte == b'\\';
                closes
            };
            bytes.iter().position(closes).map(|at| at + 1)
        }
        _ => Some(1),
    };
    end.unwrap_or(bytes.len())
}

impl Lifted {
    /// Puts the points back. `None` if any break the rules; reading the whole text will then say where.
    pub fn restore(self, mut document: Document) -> Option<Document> {
        let types = Rule::root().child("edits")?.child("")?;
        for (entry, points) in self.0 {
            let (name, place) = match &mut Arc::get_mut(document.edits.get_mut(entry)?)?.shape {
                Shape::Sculpt(stroke) => ("sculpt", &mut stroke.points),
                Shape::Paint(stroke) => ("paint", &mut stroke.points),
                Shape::Plant(stroke) => ("plant", &mut stroke.points),
                Shape::Ridge(ridge) => ("ridge", &mut ridge.points),
                _ => return None,
            };
            let Kind::List { min, max, .. } = types.child(name)?.child("points")?.kind else { return None };
            let are_near = points.iter().flat_map(|point| point.0).all(|metres| metres.abs() <= MAX_LENGTH);
            *place = Some(points).filter(|points| are_near && (min..=max).contains(&points.len()))?;
        }
        Some(document)
    }
}
