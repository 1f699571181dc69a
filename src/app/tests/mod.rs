//! The panels with no window and no GPU, worked by their labels as a user would.

mod bring;
mod buildings;
mod files;
mod forms;
mod guide;
mod hike;
mod panels;
mod reveal;
mod sharing;
mod sketch;
mod skies;
mod tabs;
mod tools;
mod viewer;
