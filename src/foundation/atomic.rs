//! Writing a file so that its name only ever holds the old contents or all of the new.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".ridgeline-";
const DRAFT_SUFFIX: &str = ".part";

/// Replaces the file at `path` with what `fill` writes. On any failure the old file is left as it was.
pub(crate) fn write_with<T>(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    write_checked(path, fill, |_, _| Ok(()))
}

/// Like `write_with`, and gives `check` the last word. It is shown the finished draft, and where that is to go.
pub(crate) fn write_checked<T>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
    check: impl FnOnce(&File, &Path) -> Result<()>,
) -> Result<T> {
    let write = || {
        // Renaming over a symbolic link would replace the link instead of the file that it points to.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = folder_of(&target);
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old {
            ensure!(old.is_file(), "it is {}", if old.is_dir() { "a folder" } else { "not an ordinary file" });
            ensure!(!old.permissions().readonly(), "the file is read-only");
        }
        sweep(folder);
        let mut draft = draft_in(folder)?;
        if let Some(old) = old {
            // Some file systems have no permissions to set, and the contents matter more.
            _ = draft.as_file().set_permissions(old.permissions());
        }
        let mut writer = BufWriter::with_capacity(1 << 18, draft.as_file());
        let result = fill(&mut writer)?;
        writer.flush()?;
        drop(writer);
        draft.as_file().sync_all()?;
        check(draft.as_file(), &target)?;
        rename(draft.path(), &target)?;
        draft.disable_cleanup(true);
        sync_names(folder);
        Ok(result)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Like [`fs::rename`], which on Windows fails while a virus scanner or a sync client has either file open.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    /// Access denied, a sharing violation and a lock violation.
    const BUSY: [i32; 3] = [5, 32, 33];
    let is_busy = |error: &io::Error| cfg!(windows) && error.raw_os_error().is_some_and(|code| BUSY.contains(&code));
    // Five seconds in all.
    for pause in (0..9).map(|doublings| Duration::from_millis(10 << doublings)) {
        match fs::rename(from, to) {
            Err(error) if is_busy(&error) => std::thread::sleep(pause),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Removes the drafts of writers that were killed. An empty one may be too new to be locked yet.
fn sweep(folder: &Path) {
    let is_draft = |name: &str| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Replaces the file at `path` with `contents`.
pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(contents)?))
}

/// Puts new files in a folder, and returns once they are all safely on the disk.
pub(crate) fn write_all(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    sweep(folder);
    files.par_iter().try_for_each(|(name, contents)| {
        let write = || {
            let mut draft = draft_in(folder)?;
            draft.write_all(contents)?;
            draft.as_file().sync_all()?;
            rename(draft.path(), &folder.join(name)).map(|()| draft.disable_cleanup(true))
        };
        write().with_context(|| format!("cannot write {}", folder.join(name).display()))
    })?;
    sync_names(folder);
    Ok(())
}

fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // The lock tells `sweep` that this draft is alive.
    _ = draft.as_file().lock();
    Ok(draft)
}

/// Makes new names durable where folders can be synced, which Windows' cannot.
fn sync_names(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Keeps two programs from both finding a world unchanged and then both writing it. A save matters more than this
/// guard, so it goes ahead where there is no lock to be had, or its holder is stuck.
pub(crate) fn wait_for_turn(state: &Path) -> Option<File> {
    fs::create_dir_all(state).ok()?;
    let lock = File::create(state.join("saving.lock")).ok()?;
    for _ in 0..1000 {
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            _ => break,
        }
    }
    Some(lock)
}

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.json");
        write(&path, b"old").unwrap();
        let failure = write_with(&path, |file| -> Result<()> {
            file.write_all(b"half of the new")?;
            anyhow::bail!("disk full")
        });
        assert!(format!("{:#}", failure.unwrap_err()).ends_with("world.json: disk full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(windows)]
    #[test]
    fn a_write_waits_for_a_program_that_holds_the_file() {
        use std::os::windows::fs::OpenOptionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.json");
        write(&path, b"old").unwrap();
        let held = File::options().read(true).share_mode(1).open(&path).unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(300));
            drop(held);
        });
        write(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        write(&link, b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
