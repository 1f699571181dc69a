//! Files that are valid, but have to be converted before they can be read.

use std::path::Path;

use anyhow::anyhow;

/// Why a valid file has to be converted before it can be read.
#[derive(Debug)]
pub(super) struct Foreign(pub String);

impl std::fmt::Display for Foreign {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

/// The same, for a kind of file that may hold several grids.
#[derive(Debug)]
pub(super) struct Variables(pub &'static str);

impl std::fmt::Display for Variables {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "it is {}", self.0)
    }
}

/// Adds to an error the command that makes the file readable, if one does.
pub(super) fn with_conversion(error: anyhow::Error, path: &Path) -> anyhow::Error {
    let keys = format!("-ot Float32 -co COMPRESS=DEFLATE {} converted.tif", crate::foundation::user::shell_word(path));
    if error.is::<Foreign>() {
        anyhow!("{error}; convert it with `gdal_translate {keys}`")
    } else if error.is::<Variables>() {
        anyhow!("{error}; convert it with `gdal_translate -sds {keys}`, which writes a file for each grid in it")
    } else {
        error
    }
}
