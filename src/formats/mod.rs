//! Reading and writing single image, elevation and mesh files.

pub(crate) mod bitmap;
pub(crate) mod elevation;
pub(crate) mod glb;
pub(crate) mod image;
pub(crate) mod model;
pub(crate) mod photo;
#[cfg(feature = "viewer")]
pub(crate) mod video;

/// Fails on the start of the few lines that Git LFS leaves in place of a file.
fn refuse_pointer(head: &[u8]) -> anyhow::Result<()> {
    anyhow::ensure!(!head.starts_with(b"version https://git-lfs"), "it is a Git LFS pointer; run `git lfs pull`");
    Ok(())
}
