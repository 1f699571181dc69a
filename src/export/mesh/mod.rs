//! The `glb` format: the ground as a coloured mesh, with the catalogue's trees and objects instanced on it.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::Vec3;
use rayon::prelude::*;
use serde_json::json;

use super::art::{Individual, Looks, TRIANGLES, add_bridges, add_water};
use super::baked::{Grid, Patch, squares};
use super::instances::{expected_count, plots};
use super::manifest::marker_position;
use super::maps::{Surface, first_alike};
use super::meter::Meter;
use super::single::{MOST_INSTANCES, Single, strips};
use crate::catalogue::{Casting, Catalogue, SizedModel, linear_level};
use crate::formats::glb::{Mesh, Place, Scene};
use crate::foundation::Monitor;
use crate::guard::Guard;
use crate::terrain::{Field, ScatterLayer, Window};
use crate::world::Material;
use crate::{Instance, Rect, Terrain};

/// With more instances than this, they get their simple meshes.
const MOST_IN_FULL_DETAIL: usize = 50_000;
/// The most that are practical as a node each. More are instanced, or else thinned.
const MOST_NODES: f64 = 20_000.0;
/// Cells along the side of the squares whose instances are placed at once.
const SQUARE: usize = 2048;

/// The instances that have one mesh, by their layer's number, their model's and their variant.
type Batches = BTreeMap<[usize; 3], (SizedModel, Vec<Place>)>;

/// Writes the file, and returns what the user should know about it.
pub(super) fn write(job: &Single, guard: &Guard, monitor: &Monitor) -> Result<Vec<String>> {
    let (scene, notes) = scene(job.terrain, &job.grid, &*Catalogue::of(job.terrain.world())?, job.instancing, monitor)?;
    job.write_with(guard, |file| scene.write(file))?;
    Ok(notes)
}

fn scene(
    terrain: &Terrain,
    grid: &Grid,
    catalogue: &Catalogue,
    instancing: Option<bool>,
    monitor: &Monitor,
) -> Result<(Scene, Vec<String>)> {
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
        let own = material.images.as_ref().map(|images| terrain.pictures().textures.get(images));
        let own = own.and_then(|own| Some((own.color?, own.metres)));
        let look = match own {
            Some((image, size)) => {
                // The image has the colour already.
                triangles.as_flattened().iter().for_each(|&corner| colors[corner as usize] = [1.0; 3]);
                looks.own_surface(
                    &mut scene,
                    &material.name,
                    image,
                    [size, material.roughness].map(|value| value as f32),
                )?
            }
            None => looks.surface(&mut scene, catalogue.surface_of(material), material.roughness as f32)?,
        };
        ground.parts.push((look, triangles));
    }
    scene.add_fixture("ground", &Mesh { colors, ..ground });
    let rect = terrain.lattice().rect(window).grow(1e-6);
    add_water(&mut scene, terrain, catalogue, rect, false);
    add_bridges(&mut scene, terrain, &mut looks, rect)?;

    let most = if instancing == Some(false) { MOST_NODES } else { MOST_INSTANCES };
    let share = most / expected_count(terrain, window).max(most);
    if share < 1.0 {
        let percent = if share < 0.01 { "under 1".into() } else { format!("{:.0}", share * 100.0) };
        notes.push(format!("trees and objects were thinned to {percent}%; --tiles exports a part in full"));
    }
    let batches = batches(terrain, grid, catalogue, &heights, share as f32, &meter)?;
    let count: usize = batches.values().map(|(_, copies)| copies.len()).sum();
    let has_instancing = instancing.unwrap_or(count as f64 > MOST_NODES);
    let triangles = TRIANGLES[if count > MOST_IN_FULL_DETAIL { 2 } else { 1 }];
    let grow = |(&[.., variant], &(sized, _)): (&[usize; 3], &(SizedModel, _))| {
        Individual { variant, ..Individual::first(sized) }.grow(catalogue)
    };
    let grown: Vec<_> = batches.par_iter().map(grow).collect();
    for (([layer, model, variant], (_, copies)), grown) in batches.into_iter().zip(grown) {
        let mesh = grown.mesh(&mut scene, &mut looks, triangles)?;
        let name = format!("{} {}", catalogue.models[model].name, variant + 1);
        let (mesh, layer) = (scene.add_mesh(&name, &mesh), &layers[layer].name);
        if has_instancing {
            scene.add_instances(layer, mesh, &copies);
        } else {
            copies.into_iter().try_for_each(|place| scene.add_node(layer, Some(mesh), place, None))?;
        }
    }
    if has_instancing && count > 0 {
        notes.push(format!("warning: its {count} trees and objects need EXT_mesh_gpu_instancing, so Godot will refuse the file and Blender will load it slowly; for those use --format scene, or for any reader --no-instancing"));
    }
    add_markers(&mut scene, terrain, &mut looks, rect)?;
    Ok((scene, notes))
}

fn add_markers(scene: &mut Scene, terrain: &Terrain, looks: &mut Looks, within: Rect) -> Result<()> {
    let mut meshes = BTreeMap::new();
    for marker in &terrain.document().markers {
        let position @ [x, _, z] = marker_position(terrain, marker);
        if !within.contains(x, z) {
            continue;
        }
        let sized = looks.catalogue.model_of_marker(marker);
        if let Some(sized) = sized.filter(|sized| !meshes.contains_key(&sized.model)) {
            let mesh = Individual::first(sized).grow(looks.catalogue).mesh(scene, looks, TRIANGLES[0])?;
            meshes.insert(sized.model, scene.add_mesh(&looks.catalogue.models[sized.model].name, &mesh));
        }
        let place = Place {
            position: position.map(|metres| metres as f32),
            turn: marker.rotation.to_radians() as f32,
            scale: marker.scale as f32,
        };
        let extras = json!({ "kind": marker.kind, "data": marker.data });
        scene.add_node(&marker.name, sized.map(|sized| meshes[&sized.model]), place, Some(&extras))?;
    }
    Ok(())
}

/// Sorts triangles by the surface at their first corners. Each surface comes as the first material that has it.
fn by_surface<'a>(
    materials: &'a [Material],
    ids: &[u8],
    triangles: Vec<[u32; 3]>,
) -> impl Iterator<Item = (&'a Material, Vec<[u32; 3]>)> + use<'a> {
    let mut first = [0; 256];
    for (material, alike) in materials.iter().zip(first_alike(materials)) {
        first[usize::from(material.id.unwrap_or_default())] = alike;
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
    let models: Vec<_> = layers.iter().map(|layer| Casting::new(catalogue, layer)).collect();
    let mut all = Batches::new();
    for square in squares(window, SQUARE).into_iter().filter(|_| !layers.is_empty()) {
        let patch = Patch::with_margin(terrain, square, meter)?;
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
                let (sized, variant) = models[layer].of(&instance);
                let (_, copies) = all.entry([layer, sized.model, variant]).or_insert((*sized, Vec::new()));
                copies.push(Place { position: [x, y + lift, z], turn: rotation, scale });
            }
        }
    }
    Ok(all)
}
