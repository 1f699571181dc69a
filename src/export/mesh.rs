//! The `glb` format: the ground as a coloured mesh, with instanced trees and objects.

use anyhow::{Result, ensure};
use glam::Vec3;
use rayon::prelude::*;
use serde_json::json;

use super::instances::{plots, rough_count};
use super::manifest::marker_position;
use super::maps::Surface;
use super::meter::Meter;
use super::patch::{Patch, parts};
use super::single::{MOST_INSTANCES, Single, strips};
use crate::Instance;
use crate::formats::glb::{Copies, Mesh, Scene};
use crate::guard::Guard;
use crate::terrain::{Field, Monitor, Population, ScatterLayer, Window};
use crate::world::{Color, Objects};

/// Cells along the side of the squares whose instances are placed at once.
const SQUARE: usize = 2048;

/// Writes the file, and returns what the user should know about it.
pub(super) fn write(job: &Single, guard: &Guard, monitor: &Monitor) -> Result<Vec<String>> {
    let (terrain, lattice, window) = (job.terrain, job.terrain.lattice(), job.grid.window());
    let (strips, layers) = (strips(&job.grid), terrain.scatter_layers());
    let work = strips.iter().map(|strip| strip.window().len()).sum::<usize>() + window.len() * layers.len().min(1);
    let meter = Meter::new(monitor, "exporting", work as u64);

    let [columns, rows] = job.grid.size();
    let mut heights =
        Field { window: Window { x: 0, z: 0, width: columns, height: rows, level: 0 }, values: Vec::new() };
    let mut colors = Vec::new();
    let linear: Vec<_> = (0..=255).map(linear).collect();
    for strip in &strips {
        let patch = Patch::with_margin(terrain, strip.window(), &meter)?;
        heights.values.extend(patch.heights(strip));
        let surface = Surface::of(&patch, strip)?;
        colors
            .extend(surface.colors.as_chunks::<3>().0.iter().map(|color| color.map(|byte| linear[usize::from(byte)])));
    }
    let ground = Mesh { colors, ..ground(job, &heights) };
    ensure!(!ground.indices.is_empty(), "at this --resolution no triangle lies on ground");
    let mut scene = Scene::default();
    scene.add_mesh("ground", &ground, None);
    let mut notes = vec![format!("{columns} × {rows} vertices, {} triangles", ground.indices.len() / 3)];
    drop(ground);

    let count = rough_count(terrain) * window.len() as f64 / lattice.whole(0).len() as f64;
    let share = MOST_INSTANCES / count.max(MOST_INSTANCES);
    if share < 1.0 {
        notes.push(format!("trees and objects were thinned to {:.0}%; --tiles exports a part in full", share * 100.0));
    }
    for (layer, copies) in layers.iter().zip(copies(job, &heights, share, &meter)?) {
        scene.add_mesh(&layer.name, &model(layer), Some(&copies));
    }
    for marker in &terrain.document().markers {
        let position @ [x, _, z] = marker_position(terrain, marker);
        if lattice.rect(window).grow(1e-6).contains(x, z) {
            scene.add_point(&marker.name, position, json!({ "kind": marker.kind, "data": marker.data }));
        }
    }
    job.write_with(guard, |file| scene.write(file))?;
    Ok(notes)
}

fn linear(srgb: u8) -> f32 {
    let level = f32::from(srgb) / 255.0;
    if level <= 0.04045 { level / 12.92 } else { libm::powf((level + 0.055) / 1.055, 2.4) }
}

/// The ground without its colours. Cells split along alternate diagonals, and missing tiles have no triangles.
fn ground(job: &Single, heights: &Field) -> Mesh {
    let lattice = job.terrain.lattice();
    let ([xs, zs], wide) = ([0, 1].map(|axis| job.grid.metres(lattice, axis)), heights.extract(heights.window.grow(1)));
    let mut mesh = Mesh::default();
    for (row, column) in (0..zs.len()).flat_map(|row| (0..xs.len()).map(move |column| (row, column))) {
        let at = |east: i32, south: i32| wide.at(column as i32 + east, row as i32 + south);
        let [dx, dz] = [(at(1, 0) - at(-1, 0), &xs), (at(0, 1) - at(0, -1), &zs)]
            .map(|(rise, lines)| rise / (2.0 * (lines[1] - lines[0])) as f32);
        mesh.positions.push([xs[column] as f32, at(0, 0), zs[row] as f32]);
        mesh.normals.push(Vec3::new(-dx, 1.0, -dz).normalize().into());
        if row > 0
            && column > 0
            && lattice.has_ground(xs[column].midpoint(xs[column - 1]), zs[row].midpoint(zs[row - 1]))
        {
            let d = (row * xs.len() + column) as u32;
            let (a, b, c) = (d - xs.len() as u32 - 1, d - xs.len() as u32, d - 1);
            mesh.indices.extend(if (row + column) % 2 == 0 { [a, c, b, b, c, d] } else { [a, c, d, a, d, b] });
        }
    }
    mesh
}

/// Each layer's instances, thinned to `share`, and moved up or down to stand on the mesh where that is coarser.
fn copies(job: &Single, mesh: &Field, share: f64, meter: &Meter) -> Result<Vec<Copies>> {
    let (terrain, lattice, window) = (job.terrain, job.terrain.lattice(), job.grid.window());
    let (layers, rect, size) = (terrain.scatter_layers(), lattice.rect(window), job.grid.size());
    let mut all = vec![Copies::default(); layers.len()];
    let bands = parts(window.height - 1, SQUARE).into_iter().filter(|_| !layers.is_empty());
    for (rows, columns) in
        bands.flat_map(|rows| parts(window.width - 1, SQUARE).into_iter().map(move |columns| (rows.clone(), columns)))
    {
        let (x, z) = (window.x + columns.start as i32, window.z + rows.start as i32);
        let patch = Patch::with_margin(
            terrain,
            Window { x, z, width: columns.len() + 1, height: rows.len() + 1, level: 0 },
            meter,
        )?;
        let fill = |bounds| {
            let plot = terrain.plot(&patch.field, bounds);
            let most = |layer: &ScatterLayer| if share < 1.0 { layer.density * share } else { f64::INFINITY };
            layers.iter().map(|layer| plot.instances(layer, &plot.mask(layer), most(layer))).collect::<Vec<_>>()
        };
        let filled: Vec<_> = plots(terrain, patch.window).into_par_iter().map(fill).collect();
        for (layer, instances) in filled.into_iter().flat_map(|plot| plot.into_iter().enumerate()) {
            for Instance { position: [x, y, z], rotation_radians: rotation, scale, .. } in instances {
                let index = |axis: usize, at: f32| {
                    (f64::from(at) - rect.min[axis]) / rect.size()[axis] * (size[axis] - 1) as f64
                };
                let lift = mesh.bilinear(index(0, x), index(1, z)) - patch.field.sample(lattice, x.into(), z.into());
                let (sin, cos) = libm::sincosf(rotation / 2.0);
                all[layer].translations.push([x, y + lift, z]);
                all[layer].rotations.push([0.0, sin, 0.0, cos]);
                all[layer].scales.push([scale; 3]);
            }
        }
    }
    Ok(all)
}

/// A simple stand-in for a layer's tree or object, at scale 1.
fn model(layer: &ScatterLayer) -> Mesh {
    const BARK: Color = Color::hex(0x4a3a2a);
    const NEEDLES: Color = Color::hex(0x2f4a2c);
    // Rings from the foot up, as [radius, height].
    let tree = |radius: f64, height: f64, crown| {
        let rings = [[0.12, 0.0], [0.12, 0.2], [1.0, 0.2], [0.45, 0.55], [0.65, 0.55], [0.0, 1.0]];
        lathe(&rings.map(|[r, h]| [r * radius, h * height]), |band| if band == 0 { BARK } else { crown })
    };
    match &layer.population {
        Population::Forest(forest) => tree(forest.radius, forest.height, NEEDLES),
        Population::Objects(Objects { kind, size, color, .. }) => {
            let (rings, usual) = match kind.to_lowercase().as_str() {
                "tree" => return tree(size / 2.0, size * 1.5, color.unwrap_or(NEEDLES)),
                "rock" => ([[0.4, -0.1], [0.5, 0.2], [0.3, 0.5], [0.0, 0.6]], Color::hex(0x716e68)),
                "bush" => ([[0.2, 0.0], [0.5, 0.3], [0.35, 0.65], [0.0, 0.75]], Color::hex(0x46602f)),
                _ => ([[0.1, 0.0], [0.1, 1.4], [0.07, 1.48], [0.0, 1.5]], BARK),
            };
            lathe(&rings.map(|ring| ring.map(|share| share * size)), |_| color.unwrap_or(usual))
        }
    }
}

/// A flat-shaded solid of revolution.
fn lathe(rings: &[[f64; 2]], color: impl Fn(usize) -> Color) -> Mesh {
    const SIDES: u32 = 6;
    let mut mesh = Mesh::default();
    for ((band, pair), side) in rings.windows(2).enumerate().flat_map(|band| (0..SIDES).map(move |side| (band, side))) {
        let corner = |ring: usize, step: u32| {
            let ([radius, height], (sin, cos)) =
                (pair[ring], libm::sincos(std::f64::consts::TAU * f64::from(side + step) / f64::from(SIDES)));
            Vec3::new((radius * sin) as f32, height as f32, (radius * cos) as f32)
        };
        for [a, b, c] in [[corner(0, 0), corner(0, 1), corner(1, 0)], [corner(0, 1), corner(1, 1), corner(1, 0)]] {
            // At a tip, one of the two triangles has no area.
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            mesh.indices.extend((0..3).map(|corner| mesh.positions.len() as u32 + corner));
            mesh.positions.extend([a, b, c].map(<[f32; 3]>::from));
            mesh.normals.extend([normal.to_array(); 3]);
            mesh.colors.extend([color(band).0.map(linear); 3]);
        }
    }
    mesh
}
