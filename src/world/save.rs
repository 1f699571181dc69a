//! Saving a world.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result};
use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;
use serde_json::Value;

use super::parse::{check_limits, parse, syntax};
use super::print::Style;
use super::rule::Rule;
use super::splice::patch;
use super::three_js::is_three_js;
use super::{AssetPath, AssetStore, Document, World};
use crate::foundation::atomic;

impl World {
    /// Writes the world to `path` and returns the text written. A failure leaves the old file whole.
    ///
    /// `previous_text` is the text that the world was loaded from or last saved as, whose comments and layout are
    /// kept. The paths in it are rewritten to be relative to the new file.
    pub(crate) fn save(&self, path: impl AsRef<Path>, previous_text: Option<&str>) -> Result<String> {
        let path = path.as_ref();
        let text = self.text_for(path, previous_text)?;
        atomic::write(path, text.as_bytes())?;
        Ok(text)
    }

    /// What `save` would write.
    pub(crate) fn text_for(&self, path: &Path, previous_text: Option<&str>) -> Result<String> {
        // Saving to a link writes the real file, whose paths start from its own folder, unless they were found to
        // start from the link's.
        let is_beside = real_folder(&self.folder) == real_folder(atomic::folder_of(path));
        let file = path.canonicalize().ok().filter(|_| !is_beside).unwrap_or_else(|| path.into());
        let text = self.moved_to(atomic::folder_of(&file)).to_text(previous_text);
        text.with_context(|| format!("cannot save {}", path.display()))
    }

    /// The text of the world's file: `previous_text` with only the changes made, or else every key that does not have
    /// its default.
    pub(crate) fn to_text(&self, previous_text: Option<&str>) -> Result<String> {
        let previous_text = previous_text.unwrap_or_default().trim_start_matches('\u{feff}');
        if let Some(text) = patched(previous_text, &self.document) {
            return Ok(text);
        }
        self.document.validate()?;
        let mut value = serde_json::to_value(&self.document)?;
        Rule::root().prune(&mut value);
        if let Value::Object(keys) = &mut value {
            keys.shift_insert(0, "version".into(), self.document.version.into());
        }
        let text = format!("{}{}\n", comments(previous_text), Style::STANDARD.block(&value, ""));
        // A file past the limits on size could never be opened again.
        check_limits(&text, "the world")?;
        Ok(text)
    }

    /// The same world with its paths relative to another folder, as it is after saving there.
    pub(crate) fn moved_to(&self, folder: &Path) -> Self {
        let mut document = self.document.clone();
        if let Some((from, to)) = real_folder(&self.folder).zip(real_folder(folder)).filter(|(from, to)| from != to) {
            document.visit_files(|_, _, asset| {
                if Path::new(&asset.0).is_relative() {
                    *asset = AssetPath::of(&AssetStore { folder: &from, ..self.assets() }.resolve(asset), &to);
                }
            });
        }
        Self { document, folder: folder.into() }
    }
}

/// `None` when the old text cannot be carried forward: it is broken, or holds bare three.js parameters.
fn patched(text: &str, document: &Document) -> Option<String> {
    let old = parse(text, "").ok()?;
    if old == *document {
        return Some(text.into());
    }
    let tree = syntax(text, "").ok()?;
    if is_three_js(tree.as_object()?.properties.iter().map(|property| property.name.as_str())) {
        return None;
    }
    // Strokes are mostly added at the end, and those before need no more than to be seen as equal.
    let same = old.edits.iter().zip(&document.edits).take_while(|(old, new)| old == new).count();
    let value = |document: &Document| {
        let mut value =
            serde_json::to_value(Document { edits: document.edits[same..].into(), ..document.clone() }).ok()?;
        value["edits"].as_array_mut()?.splice(..0, vec![Value::Null; same]);
        Some(value)
    };
    let text = patch(text, &tree, &value(&old)?, &value(document)?);
    // Nothing is written that does not read back as this very document.
    (parse(&text, "").ok()? == *document).then_some(text)
}

/// Every comment of `text`, a line each.
fn comments(text: &str) -> String {
    let mut scanner = Scanner::new(text, &Default::default());
    let comment = |token| match token {
        Token::CommentLine(words) => Some(format!("//{}\n", words.trim_end())),
        Token::CommentBlock(words) => Some(format!("/*{words}*/\n")),
        _ => None,
    };
    std::iter::from_fn(|| scanner.scan().ok().flatten()).filter_map(comment).collect()
}

impl AssetPath {
    /// The name that a world in `folder` has for a file.
    pub fn of(file: &Path, folder: &Path) -> Self {
        let home = real_folder(atomic::folder_of(file));
        let file = home.zip(file.file_name()).map_or(file.into(), |(home, name)| home.join(name));
        Self(relative(&file, &real_folder(folder).unwrap_or(folder.into())))
    }
}

fn real_folder(folder: &Path) -> Option<PathBuf> {
    folder.join(".").canonicalize().ok()
}

/// The way from `folder` to `file`, with forward slashes so that it works on every system.
fn relative(file: &Path, folder: &Path) -> String {
    // There is no way from one of Windows' drives to another.
    let is_on_one_drive = file.components().next() == folder.components().next();
    match pathdiff::diff_paths(file, folder).filter(|_| is_on_one_drive) {
        Some(way) => way.to_string_lossy().replace(MAIN_SEPARATOR, "/"),
        None => file.to_string_lossy().into(),
    }
}
