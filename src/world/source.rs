//! A document together with where it came from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Document;

/// The description of a world. Build a [`Terrain`](crate::Terrain) from it to get at the ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub(crate) document: Document,
    /// The folder that paths in the document are relative to.
    pub(crate) folder: PathBuf,
}

impl World {
    /// Opens a world file, an elevation file or a built-in world.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        let name = name.as_ref();
        let text = match name.to_str() {
            Some("alpine") => include_str!("../../assets/worlds/alpine.json").to_owned(),
            _ => std::fs::read_to_string(name).with_context(|| format!("cannot read {}", name.display()))?,
        };
        Ok(Self { folder: name.parent().unwrap_or(name).into(), ..Self::parse(&text)? })
    }

    /// Reads the text of a world file.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { document: serde_json::from_str(text)?, folder: PathBuf::new() })
    }
}
