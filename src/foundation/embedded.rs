//! The shaders, the catalogue and the biomes, as text.
//!
//! They are built into the program. With the feature `live` they are read from the checkout instead, and the window
//! takes up each change as it is saved.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::lock;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
pub(crate) const IS_LIVE: bool = cfg!(feature = "live");

static EDITION: AtomicU64 = AtomicU64::new(0);

fn in_checkout(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// A file, named from the top of the repository.
pub(crate) fn text(name: &str) -> Result<Cow<'static, str>> {
    let text = match IS_LIVE {
        true => std::fs::read_to_string(in_checkout(name)).ok().map(Cow::Owned),
        false => FILES.iter().find(|file| file.0 == name).map(|file| file.1.into()),
    };
    text.with_context(|| format!("there is no {name}"))
}

pub(crate) fn json<T: serde::de::DeserializeOwned>(name: &str) -> Result<T> {
    serde_json::from_str(&text(name)?).context(name.to_owned())
}

/// Counts the changes to the files.
pub(crate) fn edition() -> u64 {
    EDITION.load(Ordering::Relaxed)
}

fn last_change(path: &Path) -> Option<SystemTime> {
    match path.read_dir() {
        Ok(entries) => entries.flatten().filter_map(|entry| last_change(&entry.path())).max(),
        Err(_) => path.metadata().ok()?.modified().ok(),
    }
}

/// Calls `wake` after each change from now on.
pub(crate) fn watch(wake: impl Fn() + Send + 'static) {
    let look = || ["shaders", "assets"].map(|folder| last_change(&in_checkout(folder)));
    let follow = move || {
        let mut seen = look();
        loop {
            std::thread::sleep(Duration::from_millis(200));
            if std::mem::replace(&mut seen, look()) != seen {
                EDITION.fetch_add(1, Ordering::Relaxed);
                wake();
            }
        }
    };
    IS_LIVE.then(|| std::thread::spawn(follow));
}

/// A value that is parsed from the files once for each edition.
pub(crate) struct Parsed<T: 'static> {
    parse: fn() -> Result<T>,
    latest: Mutex<Option<(u64, &'static T)>>,
}

impl<T> Parsed<T> {
    pub const fn new(parse: fn() -> Result<T>) -> Self {
        Self { parse, latest: Mutex::new(None) }
    }

    /// A change that cannot be parsed is reported, and the last value stays. Old values are never freed.
    pub fn get(&self) -> &'static T {
        let (mut latest, edition) = (lock(&self.latest), edition());
        let value = match *latest {
            Some((parsed, value)) if parsed == edition => value,
            last => match ((self.parse)(), last) {
                (Ok(value), _) => Box::leak(Box::new(value)),
                (Err(error), Some((_, last))) => {
                    eprintln!("{error:#}");
                    last
                }
                (Err(error), None) => panic!("{error:#}"),
            },
        };
        *latest = Some((edition, value));
        value
    }
}
