//! The images of a `lod` folder that can be painted and brought back.

pub(super) struct Canvas {
    pub tile: u32,
    pub subject: Subject,
}

pub(super) enum Subject {
    Splat,
    /// Of the layer with this file stem.
    Density(String),
    Heights(Node),
}

/// A node of a tile's quadtree.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub level: u32,
    pub x: usize,
    pub z: usize,
}

impl Canvas {
    /// By its path within the folder.
    pub fn named(path: &str) -> Option<Self> {
        let number = |name: &str, prefix: &str| name.strip_prefix(prefix)?.parse::<u32>().ok();
        let (tile, subject) = match path.strip_suffix(".png")?.split('/').collect::<Vec<_>>()[..] {
            ["splat", tile] => (tile, Subject::Splat),
            ["instances", tile, stem] => (tile, Subject::Density(stem.into())),
            ["height", tile, level, node] => {
                let (level, (x, z)) = (number(level, "lod")?, node.split_once('_')?);
                (tile, Subject::Heights(Node { level, x: number(x, "x")? as usize, z: number(z, "z")? as usize }))
            }
            _ => return None,
        };
        Some(Self { tile: number(tile, "tile_")?, subject })
    }
}
