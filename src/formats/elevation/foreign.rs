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

/// Adds to an error the command that makes the file readable, if one does.
pub(super) fn with_conversion(error: anyhow::Error, path: &Path) -> anyhow::Error {
    let Some(Foreign(why)) = error.downcast_ref() else { return error };
    let file = crate::foundation::user::shell_word(path);
    anyhow!("{why}; convert it with `gdal_translate -ot Float32 -co COMPRESS=DEFLATE {file} converted.tif`")
}
