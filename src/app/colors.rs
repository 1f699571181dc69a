//! The colours that mean something in the GUI.

use egui::Color32;

pub(super) const ERROR: Color32 = Color32::from_rgb(255, 140, 120);
pub(super) const WARNING: Color32 = Color32::from_rgb(255, 205, 110);
pub(super) const ROAD: Color32 = Color32::from_rgb(250, 240, 205);
pub(super) const TRAIL: Color32 = Color32::from_rgb(225, 40, 45);
pub(super) const SELECTED: Color32 = Color32::from_rgb(255, 196, 64);
pub(super) const SELECTED_TILE: Color32 = Color32::from_rgb(110, 220, 255);
pub(super) const AWAITING_EXPORT: Color32 = Color32::from_rgb(240, 120, 230);
