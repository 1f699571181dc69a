//! What lies under the pointer.

use egui::{Label, Ui};
use glam::DVec3;

use crate::Terrain;
use crate::app::workspace::Workspace;
use crate::terrain::Window;

pub(super) fn show(ui: &mut Ui, workspace: &Workspace, hover: Option<DVec3>) {
    let text = hover.zip(workspace.scene()).map(|(at, scene)| describe(&scene.terrain, at));
    ui.add(Label::new(text.unwrap_or_else(|| "Point at the ground to measure it".into())).truncate());
}

fn describe(terrain: &Terrain, DVec3 { x, z, .. }: DVec3) -> String {
    let lattice = terrain.lattice();
    let sample =
        [(0, x), (1, z)].map(|(axis, at)| (lattice.index(axis, at, 0).round() as i32).clamp(0, lattice.cells[axis]));
    let window = Window::between(sample, sample.map(|line| line + 1), 0);
    let samples = terrain.samples(window);
    let id = terrain.ids_and_colors(&samples).0[0];
    let name =
        terrain.materials().iter().find(|material| material.id == Some(id)).map_or("", |material| &material.name);
    let water = samples.water.as_ref().map(|water| match water.shore[0] {
        shore if shore < 0.0 => format!(" · flow {:.2} · water {:.1} m deep", water.flow[0], -shore),
        _ => format!(" · flow {:.2}", water.flow[0]),
    });
    let side = |degrees: f64, sides: [char; 2]| format!("{:.5}° {}", degrees.abs(), sides[usize::from(degrees < 0.0)]);
    let globe = terrain
        .on_globe(x, z)
        .map(|[north, east]| format!(" · {} {}", side(north, ['N', 'S']), side(east, ['E', 'W'])));
    let globe = globe.unwrap_or_default();
    format!(
        "x {x:.1}, z {z:.1}{globe} · height {:.2} m · slope {:.0}° · tile {} · material {id} {name}{}",
        terrain.height_at(x, z),
        samples.slope()[0],
        lattice.tile_at(x, z),
        water.unwrap_or_default()
    )
}
