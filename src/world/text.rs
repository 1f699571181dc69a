//! Reading a text file in whichever encoding an editor saved it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The largest world file, in bytes.
pub(super) const MAX_FILE_BYTES: usize = 64 << 20;

pub(super) fn check_size(bytes: usize) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, "larger than the limit of {} MiB for a world file", MAX_FILE_BYTES >> 20);
    Ok(())
}

/// The text of a world file, decoded and without a byte order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let read = || {
        ensure!(!path.is_dir(), "it is a folder");
        let file = File::open(path)?;
        check_size(file.metadata()?.len().try_into()?)?;
        // A pipe has no length to check beforehand.
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len())?;
        decode(&bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrides the guess.
    let (text, encoding, is_malformed) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    ensure!(
        !text.contains('\0'),
        "it is neither text nor named like an elevation file; if it is UTF-32, or UTF-16 with no byte order mark, \
         save it as UTF-8"
    );
    let line = || text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
    ensure!(!is_malformed, "line {} is not valid {}; mend it, and save the file as UTF-8", line(), encoding.name());
    Ok(text.into_owned())
}
