//! The small files that a folder keeps about itself: lines that show whether they are whole, and locks.

use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::meter::Meter;

/// No record or log of ours comes near this size.
const MAX_STATE_BYTES: u64 = 1 << 27;

/// A line that shows whether it is whole.
pub(super) fn sealed(text: &str) -> String {
    format!("\n{:016x} {text}\n", xxh3_64(text.as_bytes()))
}

/// The whole lines of a state file. A damaged file only ever makes us own less and rebuild more.
pub(super) fn unsealed(file: impl Read) -> Vec<String> {
    let mut bytes = Vec::new();
    _ = file.take(MAX_STATE_BYTES).read_to_end(&mut bytes);
    let open = |line: &[u8]| {
        let (hash, text) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
        (u64::from_str_radix(hash, 16) == Ok(xxh3_64(text.as_bytes()))).then(|| text.to_owned())
    };
    bytes.split(|&byte| byte == b'\n').filter_map(open).collect()
}

pub(super) fn open_for_locking(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Whether the lock was free. A file system without locks counts as free.
pub(super) fn try_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

pub(super) fn wait_for_lock(file: &File, meter: &Meter) -> Result<()> {
    while !try_lock(file) {
        meter.check()?;
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}
