//! Walks a file's nodes, and puts each mesh where its node, its instances or its joints have it at rest.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result, ensure};
use glam::{Mat4, Quat, Vec3};
use gltf_json::{Index, Material};

use super::accessors::Accessors;
use super::container::{Container, DAMAGED, extension, index_in};
use super::conventions::{Duty, duties};
use super::material::Mapping;
use super::primitive::{Shape, stated_triangles};
use super::{MAX_TRIANGLES, Node, Piece};

const MAX_NODES: usize = 100_000;
const MAX_PIECES: usize = 200_000;
const INSTANCE_KEYS: [&str; 3] = ["TRANSLATION", "ROTATION", "SCALE"];

/// A node, with its place in the scene.
struct Visit<'a> {
    source: &'a gltf_json::Node,
    number: usize,
    parent: Option<usize>,
    place: Mat4,
}

fn placed(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Mat4 {
    let rotation = rotation.and_then(|it| glam::Vec4::from(it).try_normalize()).map_or(Quat::IDENTITY, Quat::from_vec4);
    Mat4::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from),
        rotation,
        translation.unwrap_or_default().into(),
    )
}

/// Each node from some roots down, before those under it.
fn walk<'a>(file: &'a Container, roots: &[Index<gltf_json::Node>]) -> Result<Vec<Visit<'a>>> {
    let (mut waiting, mut visits): (Vec<_>, Vec<Visit>) = (roots.iter().rev().map(|&it| (it, None)).collect(), vec![]);
    while let Some((index, parent)) = waiting.pop() {
        ensure!(visits.len() + waiting.len() < MAX_NODES, "it has more than {MAX_NODES} nodes, or they form a loop");
        let source = file.get(index)?;
        let parts = || placed(source.translation, source.rotation.map(|it| it.0), source.scale);
        let own = source.matrix.as_ref().map_or_else(parts, Mat4::from_cols_array);
        waiting.extend(source.children.iter().flatten().rev().map(|&child| (child, Some(visits.len()))));
        let place = parent.map_or(own, |parent: usize| visits[parent].place * own);
        visits.push(Visit { source, number: index.value(), parent, place });
    }
    Ok(visits)
}

fn nodes_of(visits: &[Visit]) -> Vec<Node> {
    let node = |(index, visit): (usize, &Visit)| {
        let name = visit.source.name.iter().flat_map(|name| name.chars().take(256)).collect();
        Node { name, parent: visit.parent, end: index + 1 }
    };
    let mut nodes: Vec<_> = visits.iter().enumerate().map(node).collect();
    for index in (0..nodes.len()).rev() {
        if let Some(parent) = nodes[index].parent {
            nodes[parent].end = nodes[parent].end.max(nodes[index].end);
        }
    }
    nodes
}

impl Visit<'_> {
    fn instance_lists(&self) -> [Option<Index<gltf_json::Accessor>>; 3] {
        let keys = extension(&self.source.extensions, "EXT_mesh_gpu_instancing");
        INSTANCE_KEYS.map(|key| index_in(&keys["attributes"][key]))
    }

    fn copies(&self, file: &Container) -> Result<usize> {
        self.instance_lists().into_iter().flatten().next().map_or(Ok(1), |list| Ok(file.get(list)?.count.0 as usize))
    }

    fn places(&self, accessors: &mut Accessors) -> Result<Vec<Mat4>> {
        let [moves, turns, sizes] = self.instance_lists().map(|list| list.map(|it| accessors.floats(it)).transpose());
        let (moves, turns, sizes) = (moves?, turns?, sizes?);
        let own = |copy: usize| {
            let [translation, scale] = [&moves, &sizes].map(|list| list.as_ref()?.at(copy));
            self.place * placed(translation, turns.as_ref().and_then(|turns| turns.at(copy)), scale)
        };
        Ok((0..self.copies(accessors.file)?).map(own).collect())
    }
}

/// Refuses a scene that is too large by its description, before any of it is unpacked.
fn check_size(file: &Container, visits: &[Visit]) -> Result<()> {
    let (mut triangles, mut pieces) = (0_usize, 0);
    for (visit, mesh) in visits.iter().filter_map(|visit| Some((visit, visit.source.mesh?))) {
        let copies = visit.copies(file)?;
        for primitive in &file.get(mesh)?.primitives {
            triangles = triangles.saturating_add(stated_triangles(file, primitive)?.saturating_mul(copies));
            pieces += 1;
        }
        ensure!(
            triangles <= MAX_TRIANGLES,
            "it has more than {MAX_TRIANGLES} triangles, which is the limit; simplify it"
        );
        ensure!(pieces <= MAX_PIECES, "it has more than {MAX_PIECES} primitives, which is the limit; join them");
    }
    Ok(())
}

/// What takes a vertex from its mesh to the scene, for each joint of a skin. `places` are those of all nodes.
fn joints(accessors: &mut Accessors, skin: &gltf_json::Skin, places: &HashMap<usize, Mat4>) -> Result<Vec<Mat4>> {
    accessors.spend(16 * skin.joints.len())?;
    let binds = skin.inverse_bind_matrices.map(|binds| accessors.floats(binds)).transpose()?;
    let joint = |(number, node): (usize, &Index<_>)| {
        let bind =
            binds.as_ref().and_then(|binds| binds.at(number)).as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        Ok(*places.get(&node.value()).context(DAMAGED)? * bind)
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// The nodes that are under no other.
fn roots(file: &Container) -> Vec<Index<gltf_json::Node>> {
    let children = file.root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::HashSet<_> = children.collect();
    (0..file.root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect()
}

/// What each node is for. If its names would leave nothing to see, they mean nothing.
fn duties_of(visits: &[Visit], nodes: &[Node]) -> Vec<Option<Duty>> {
    let mut duties = duties(nodes);
    let is_seen = |(duty, visit): (&Option<Duty>, &Visit)| {
        visit.source.mesh.is_some() && duty.as_ref().is_some_and(|duty| duty.is_drawn_at(0))
    };
    if !duties.iter().zip(visits).any(is_seen) {
        duties.fill(Some(Duty::ALWAYS_DRAWN));
    }
    let mut index = 0;
    while let Some(visit) = visits.get(index) {
        let is_hidden = extension(&visit.source.extensions, "KHR_node_visibility")["visible"] == false;
        let end = if is_hidden { nodes[index].end } else { index };
        duties[index..end].fill(None);
        index = end.max(index + 1);
    }
    duties
}

/// The default scene's nodes and pieces, and the material that each of their skins is to be made from.
pub(super) type Flattened = (Vec<Node>, Vec<Piece>, Vec<Option<Index<Material>>>);

pub(super) fn flattened(file: &Container) -> Result<Flattened> {
    let roots = roots(file);
    let scene = file.root.scenes.get(file.root.scene.map_or(0, |scene| scene.value()));
    let visits = walk(file, scene.map_or(&roots, |scene| &scene.nodes))?;
    check_size(file, &visits)?;
    // A joint need not be in the scene.
    let every_node = if file.root.skins.is_empty() { Vec::new() } else { walk(file, &roots)? };
    let places = every_node.iter().map(|visit| (visit.number, visit.place)).collect();

    let (nodes, accessors) = (nodes_of(&visits), &mut Accessors::new(file));
    let (mut pieces, mut materials, mut mappings) = (Vec::new(), Vec::new(), HashMap::new());
    for (node, (visit, duty)) in visits.iter().zip(duties_of(&visits, &nodes)).enumerate() {
        let Some((mesh, duty)) = visit.source.mesh.map(|mesh| file.get(mesh)).transpose()?.zip(duty) else { continue };
        let skin = visit.source.skin.map(|skin| joints(accessors, file.get(skin)?, &places)).transpose()?;
        let morphs = visit.source.weights.as_ref().or(mesh.weights.as_ref()).map_or(&[][..], Vec::as_slice);
        for primitive in &mesh.primitives {
            if stated_triangles(file, primitive)? == 0 {
                continue;
            }
            if let Entry::Vacant(slot) = mappings.entry(primitive.material) {
                slot.insert((materials.len(), Mapping::of(file, primitive.material)?));
                materials.push(primitive.material);
            }
            let (number, mapping) = &mappings[&primitive.material];
            let (shape, mut corners, mut indices) =
                (Shape::read(accessors, primitive, mapping, morphs)?, vec![], vec![]);
            for place in visit.places(accessors)?.into_iter().filter(|_| !shape.is_empty()) {
                shape.add_to(&mut corners, &mut indices, place, skin.as_deref().unwrap_or_default())?;
            }
            let bound = |pick| corners.iter().map(|corner| corner.position).reduce(pick);
            if let [Some(low), Some(high)] = [Vec3::min, Vec3::max].map(bound) {
                pieces.push(Piece { node, skin: *number, duty: duty.clone(), corners, indices, bounds: [low, high] });
            }
        }
    }
    ensure!(pieces.iter().any(|piece| piece.duty.is_drawn_at(0)), "it has no triangles");
    Ok((nodes, pieces, materials))
}
