//! Reading a text file in whichever encoding an editor saved it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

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
        decode(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn decode(bytes: Vec<u8>) -> Result<String> {
    // Without a mark, wide encodings show in the zero bytes of the first character, which is always ASCII.
    let text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] | [0, 0, ..] => bail!("it is UTF-32 or not text; save it as UTF-8"),
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).or_else(|failure| {
            let (bytes, valid) = (failure.as_bytes(), failure.utf8_error().valid_up_to());
            ensure!(!bytes.contains(&0), "it is not text, and its extension is not that of an elevation file");
            let line = bytes[..valid].iter().filter(|&&byte| byte == b'\n').count() + 1;
            ensure!(bytes[..valid].is_ascii(), "line {line} is not valid UTF-8; save the file as UTF-8");
            Ok(bytes.iter().map(|&byte| windows_1252(byte)).collect())
        })?,
    };
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok();
    text.filter(|_| odd.is_empty()).context("it starts like UTF-16 but is not; save it as UTF-8")
}

/// What Windows editors call ANSI in western Europe and the Americas.
fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(byte.into())
}
