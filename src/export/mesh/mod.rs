//! The `glb` format: the ground as a coloured mesh, with the catalogue's trees and objects instanced on it.

mod looks;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::Vec3;
use rayon::prelude::*;
use serde_json::json;

use self::looks::Looks;
use super::baked::{Grid, Patch, parts};
use super::instances::{expected_count, plots};
use super::manifest::marker_position;
use super::maps::Surface;
use super::meter::Meter;
use super::single::{MOST_INSTANCES, Single, strips};
use crate::catalogue::{Catalogue, Detail, LayerModels, SizedModel, linear_level};
use crate::formats::glb::{Copies, Mesh, Scene};
use crate::guard::Guard;
use crate::terrain::{Field, Monitor, ScatterLayer, Window};
use crate::world::Material;
use crate::{Instance, Terrain};

/// With more instances than this, they get their simple meshes.
const MOST_IN_FULL_DETAIL: usize = 50_000;
/// Cells along the side of the squares whose instances are placed at once.
const SQUARE: usize = 2048;

/// The instances that have one mesh, by their layer's number, their model's and their variant.
type Batches = BTreeMap<[usize; 3], (SizedModel, Copies)>;

/// Writes the file, and returns what the user should know about it.
pub(super) fn write(job: &Single, guard: &Guard, monitor: &Monitor) -> Result<Vec<String>> {
    let (scene, notes) = scene(job.terrain, &job.grid, &Catalogue::built_in(), monitor)?;
    job.write_with(guard, |file| scene.write(file))?;
    Ok(notes)
}

fn scene(terrain: &Terrain, grid: &Grid, catalogue: &Catalogue, monitor: &Monitor) -> Result<(Scene, Vec<String>)> {
    let (window, strips, layers) = (grid.window(), strips(grid), terrain.scatter_layers());
    let work = strips.iter().map(|strip| strip.window().len()).sum::<usize>() + window.len() * layers.len().min(1);
    let meter = Meter::new(monitor, "exporting", work as u64);

    let [columns, rows] = grid.size();
    let mut heights =
        Field { window: Window { x: 0, z: 0, width: columns, height: rows, level: 0 }, values: Vec::new() };
    let (mut colors, mut ids) = (Vec::new(), Vec::new());
    let linear: Vec<_> = (0..=255).map(linear_level).collect();
    for strip in &strips {
        let patch = Patch::with_margin(terrain, strip.window(), &meter)?;
        heights.values.extend(patch.heights(strip));
        let surface = Surface::of(&patch, strip)?;
        colors
            .extend(surface.colors.as_chunks::<3>().0.iter().map(|color| color.map(|byte| linear[usize::from(byte)])));
        ids.extend(surface.ids);
    }
    let (mut scene, mut looks) = (Scene::default(), Looks::new(catalogue));
    let (mut ground, triangles) = ground(terrain, grid, &heights);
    ensure!(!triangles.is_empty(), "at this --resolution no triangle lies on ground");
    let mut notes = vec![format!("{columns} × {rows} vertices, {} triangles", triangles.len())];
    for (material, triangles) in by_surface(terrain.materials(), &ids, triangles) {
        let look = looks.surface(&mut scene, catalogue.surface_of(material), material.roughness as f32)?;
        ground.parts.push((look, triangles));
    }
    scene.add_mesh("ground", "ground", &Mesh { colors, ..ground }, None);

    let share = MOST_INSTANCES / expected_count(terrain, window).max(MOST_INSTANCES);
    if share < 1.0 {
        let percent = if share < 0.01 { "under 1".into() } else { format!("{:.0}", share * 100.0) };
        notes.push(format!("trees and objects were thinned to {percent}%; --tiles exports a part in full"));
    }
    let batches = batches(terrain, grid, catalogue, &heights, share as f32, &meter)?;
    let count: usize = batches.values().map(|(_, copies)| copies.translations.len()).sum();
    let detail = if count > MOST_IN_FULL_DETAIL { Detail::Simple } else { Detail::Full };
    for ([layer, model, variant], (sized, copies)) in batches {
        let mesh = looks.model(&mut scene, &sized, variant, detail)?;
        let name = format!("{} {}", catalogue.models[model].name, variant + 1);
        scene.add_mesh(&layers[layer].name, &name, &mesh, Some(&copies));
    }
    for marker in &terrain.document().markers {
        let position @ [x, _, z] = marker_position(terrain, marker);
        if terrain.lattice().rect(window).grow(1e-6).contains(x, z) {
            let extras = json!({ "kind": marker.kind, "data": marker.data });
            scene.add_point(&marker.name, position.map(|metres| metres as f32), &extras)?;
        }
    }
    Ok((scene, notes))
}

/// Sorts triangles by the surface at their first corners. Each surface comes as the first material that has it.
fn by_surface<'a>(
    materials: &'a [Material],
    ids: &[u8],
    triangles: Vec<[u32; 3]>,
) -> impl Iterator<Item = (&'a Material, Vec<[u32; 3]>)> + use<'a> {
    let mut first = [0; 256];
    for material in materials {
        let alike = materials.iter().position(|other| other.texture == material.texture);
        first[usize::from(material.id.unwrap_or_default())] = alike.unwrap_or_default();
    }
    let mut sorted = vec![Vec::new(); materials.len()];
    for triangle in triangles {
        sorted[first[usize::from(ids[triangle[0] as usize])]].push(triangle);
    }
    materials.iter().zip(sorted).filter(|(_, triangles)| !triangles.is_empty())
}

/// The ground's bare vertices, and its triangles. Cells split along alternate diagonals, and missing tiles have none.
fn ground(terrain: &Terrain, grid: &Grid, heights: &Field) -> (Mesh, Vec<[u32; 3]>) {
    let lattice = terrain.lattice();
    let ([xs, zs], wide) = ([0, 1].map(|axis| grid.metres(lattice, axis)), heights.extract(heights.window.grow(1)));
    let (mut mesh, mut triangles) = (Mesh::default(), Vec::new());
    for (row, column) in (0..zs.len()).flat_map(|row| (0..xs.len()).map(move |column| (row, column))) {
        let at = |east: i32, south: i32| wide.at(column as i32 + east, row as i32 + south);
        let [dx, dz] = [(at(1, 0) - at(-1, 0), &xs), (at(0, 1) - at(0, -1), &zs)]
            .map(|(rise, lines)| rise / (2.0 * (lines[1] - lines[0])) as f32);
        mesh.positions.push([xs[column] as f32, at(0, 0), zs[row] as f32]);
        mesh.normals.push(Vec3::new(-dx, 1.0, -dz).normalize().into());
        mesh.uvs.push([xs[column] as f32, zs[row] as f32]);
        if row > 0
            && column > 0
            && lattice.has_ground(xs[column].midpoint(xs[column - 1]), zs[row].midpoint(zs[row - 1]))
        {
            let d = (row * xs.len() + column) as u32;
            let (a, b, c) = (d - xs.len() as u32 - 1, d - xs.len() as u32, d - 1);
            triangles.extend(if (row + column) % 2 == 0 { [[a, c, b], [b, c, d]] } else { [[a, c, d], [a, d, b]] });
        }
    }
    (mesh, triangles)
}

/// The instances, thinned to `share`, and moved up or down to stand on the mesh where that is coarser.
fn batches(
    terrain: &Terrain,
    grid: &Grid,
    catalogue: &Catalogue,
    mesh: &Field,
    share: f32,
    meter: &Meter,
) -> Result<Batches> {
    let (lattice, window) = (terrain.lattice(), grid.window());
    let (layers, rect, size) = (terrain.scatter_layers(), lattice.rect(window), grid.size());
    let models: Vec<_> = layers.iter().map(|layer| LayerModels::new(catalogue, layer)).collect();
    let mut all = Batches::new();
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
            let thinned = |layer: &ScatterLayer| {
                let mut mask = plot.mask(layer);
                mask.values.iter_mut().for_each(|cover| *cover *= share);
                plot.instances(layer, &mask, f64::INFINITY)
            };
            layers.iter().map(thinned).collect::<Vec<_>>()
        };
        let filled: Vec<_> = plots(terrain, patch.window).into_par_iter().map(fill).collect();
        for (layer, instances) in filled.into_iter().flat_map(|plot| plot.into_iter().enumerate()) {
            for instance @ Instance { position: [x, y, z], rotation_radians: rotation, scale, .. } in instances {
                let index = |axis: usize, at: f32| {
                    (f64::from(at) - rect.min[axis]) / rect.size()[axis] * (size[axis] - 1) as f64
                };
                let lift = mesh.bilinear(index(0, x), index(1, z)) - patch.field.sample(lattice, x.into(), z.into());
                let (sin, cos) = libm::sincosf(rotation / 2.0);
                let (sized, variant) = models[layer].of(&instance);
                let (_, copies) = all.entry([layer, sized.model, variant]).or_insert((*sized, Copies::default()));
                copies.translations.push([x, y + lift, z]);
                copies.rotations.push([0.0, sin, 0.0, cos]);
                copies.scales.push([scale; 3]);
            }
        }
    }
    Ok(all)
}
