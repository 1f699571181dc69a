//! `ridgeline bench`: one file for each part that it times.

#[cfg(feature = "viewer")]
mod art;
mod bake;
#[cfg(feature = "viewer")]
mod edit;
mod erosion;
#[cfg(feature = "viewer")]
mod frame;
mod median;
#[cfg(feature = "viewer")]
mod stream;
#[cfg(feature = "viewer")]
mod tour;

use anyhow::Result;
use clap::Subcommand;

/// Time a part of the program
#[derive(Subcommand)]
pub(super) enum Bench {
    Bake(bake::Bake),
    #[cfg(feature = "viewer")]
    Frame(frame::Frame),
    #[cfg(feature = "viewer")]
    Stream(stream::Stream),
    #[cfg(feature = "viewer")]
    Edit(edit::Edit),
    #[cfg(feature = "viewer")]
    Tour(tour::Tour),
    #[cfg(feature = "viewer")]
    Art(art::Art),
    Erosion(erosion::Erosion),
}

impl Bench {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Bake(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Frame(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Stream(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Edit(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Tour(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Art(command) => command.run(),
            Self::Erosion(command) => command.run(),
        }
    }
}
