//! The record of the single files that this user's commands wrote. It lives in the user's state folder, so that a
//! file needs no record beside it, and holds hashes but no names.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::digest::Digest;
use crate::foundation::atomic;
use crate::foundation::user::state_folder;

/// Past this size, which is over 20,000 writes, the older half is forgotten.
const MOST_BYTES: u64 = 1 << 20;

/// A file with a line for each write: a key, and the digest of what was written.
pub(super) struct Ledger(PathBuf);

impl Ledger {
    pub fn of_user() -> Self {
        let folder = if cfg!(test) { std::env::temp_dir().join("ridgeline-tests") } else { state_folder() };
        Self(folder.join("written.log"))
    }

    pub fn key(command: &str, real_path: &Path) -> u64 {
        xxh3_64_with_seed(real_path.as_os_str().as_encoded_bytes(), xxh3_64(command.as_bytes()))
    }

    /// Every version on record, since a writer that was killed or overtaken leaves an earlier one in place.
    pub fn written(&self, key: u64) -> Vec<Digest> {
        let (lines, start) = (fs::read(&self.0).unwrap_or_default(), format!("{key:016x} "));
        let digest = |line: &[u8]| serde_json::from_slice(line.strip_prefix(start.as_bytes())?).ok();
        lines.split(|&byte| byte == b'\n').filter_map(digest).collect()
    }

    pub fn record(&self, key: u64, contents: Digest) -> Result<()> {
        if self.0.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
            let lines = fs::read(&self.0)?;
            atomic::write(&self.0, &lines[lines.len().saturating_sub(MOST_BYTES as usize / 2)..])?;
        }
        fs::create_dir_all(atomic::folder_of(&self.0))?;
        // One write, so that lines from several processes do not mingle. The newline comes first, to end a torn line.
        let line = format!("\n{key:016x} {}", serde_json::to_string(&contents)?);
        Ok(File::options().append(true).create(true).open(&self.0)?.write_all(line.as_bytes())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_outlasts_damage_and_forgets_only_the_oldest() {
        let folder = tempfile::tempdir().unwrap();
        let (ledger, [a, b]) =
            (Ledger(folder.path().join("state/written.log")), [b"a", b"b"].map(|text| Digest::of(text)));
        let damage = || {
            let mut file = File::options().append(true).open(&ledger.0).unwrap();
            file.write_all(&[b"\n".into(), vec![0xff; MOST_BYTES as usize * 3 / 4]].concat()).unwrap();
        };
        ledger.record(1, a).unwrap();
        damage();
        ledger.record(1, b).unwrap();
        assert_eq!((ledger.written(1), ledger.written(2)), (vec![a, b], vec![]));
        damage();
        ledger.record(2, a).unwrap();
        assert_eq!((ledger.written(1), ledger.written(2)), (vec![], vec![a]));
        assert!(ledger.0.metadata().unwrap().len() < MOST_BYTES);
    }
}
