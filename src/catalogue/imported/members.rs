//! Which of a file's nodes make up each of its models.

use std::ops::Range;

use anyhow::{Result, bail};
use glam::{Vec3, Vec3Swizzles};

use crate::formats::model::{ModelFile, Piece, plain_name};
use crate::world::{WHOLE_FILE, closest};

/// More things than this side by side are a scene, and not a set to choose from.
const MOST_MEMBERS: usize = 48;
/// The share of the smaller one's plan by which two members of a set may overlap, as the fronds of ferns do.
const MOST_OVERLAP: f32 = 0.25;

pub(super) fn bounds_of<'a>(pieces: impl Iterator<Item = &'a Piece>) -> [Vec3; 2] {
    let join = |[low, high]: [Vec3; 2], [other_low, other_high]: [Vec3; 2]| [low.min(other_low), high.max(other_high)];
    pieces.map(|piece| piece.bounds).reduce(join).unwrap_or_default()
}

/// The pieces of some nodes that are seen at full detail.
fn finest<'a>(file: &'a ModelFile, nodes: &Range<usize>) -> impl Iterator<Item = &'a Piece> + use<'a> {
    let [first, end] = [nodes.start, nodes.end].map(|node| file.pieces.partition_point(|piece| piece.node < node));
    file.pieces[first..end].iter().filter(|piece| piece.duty.is_drawn_at(0))
}

/// The pieces of the model that some nodes are. Its colliders and coarser levels are those that lie where it does.
pub(super) fn pieces_of(file: &ModelFile, nodes: &Range<usize>) -> Vec<usize> {
    let [low, high] = bounds_of(finest(file, nodes));
    let slack = 0.1 * (high - low).max_element();
    let belongs = |Piece { node, duty, bounds, .. }: &Piece| {
        let middle = bounds[0].midpoint(bounds[1]);
        if duty.is_drawn_at(0) { nodes.contains(node) } else { middle.clamp(low - slack, high + slack) == middle }
    };
    (0..file.pieces.len()).filter(|&piece| belongs(&file.pieces[piece])).collect()
}

/// The first nodes under some that part them into several things to see, each with all that is under it.
fn branches(file: &ModelFile, mut within: Range<usize>) -> Vec<Range<usize>> {
    loop {
        let subtree = |node: usize| (node < within.end).then(|| node..file.nodes[node].end);
        let siblings = std::iter::successors(subtree(within.start), |last| subtree(last.end));
        let seen: Vec<_> = siblings.filter(|nodes| finest(file, nodes).next().is_some()).collect();
        match &seen[..] {
            [only] if finest(file, &(only.start..only.start + 1)).next().is_none() => within = only.start + 1..only.end,
            _ => return seen,
        }
    }
}

/// Whether things stand clear of each other on one floor, and none is a mere fitting of another.
fn are_side_by_side(boxes: &[[Vec3; 2]]) -> bool {
    let largest = boxes.iter().map(|[low, high]| (high - low).max_element()).fold(0.0, f32::max);
    let are_apart = |[low, high]: &[Vec3; 2], [other_low, other_high]: &[Vec3; 2]| {
        let shared = high.min(*other_high) - low.max(*other_low);
        let smaller = (high - low).xz().element_product().min((other_high - other_low).xz().element_product());
        let is_clear = shared.xz().min_element() < -0.01 * largest;
        let do_tips_cross =
            shared.xz().min_element() > 0.02 * largest && shared.xz().element_product() < MOST_OVERLAP * smaller;
        shared.y > 0.0 && (is_clear || do_tips_cross)
    };
    (2..=MOST_MEMBERS).contains(&boxes.len())
        && boxes.iter().enumerate().all(|(index, one)| boxes[..index].iter().all(|other| are_apart(one, other)))
}

/// The nodes of each model that a `node` key picks.
pub(super) fn chosen(file: &ModelFile, node: Option<&str>, is_scattered: bool) -> Result<Vec<Range<usize>>> {
    let whole = 0..file.nodes.len();
    let picked = match node {
        Some(WHOLE_FILE) => return Ok(vec![whole]),
        Some(name) => named(file, name)?,
        None => whole,
    };
    let members = if is_scattered { branches(file, picked.clone()) } else { Vec::new() };
    let boxes: Vec<_> = members.iter().map(|nodes| bounds_of(finest(file, nodes))).collect();
    Ok(if are_side_by_side(&boxes) { members } else { vec![picked] })
}

fn named(file: &ModelFile, name: &str) -> Result<Range<usize>> {
    let subtrees = file.nodes.iter().enumerate().map(|(index, node)| (&*node.name, index..node.end));
    let seen: Vec<_> =
        subtrees.filter(|(own, nodes)| !own.is_empty() && finest(file, nodes).next().is_some()).collect();
    if let Some((_, nodes)) = seen.iter().find(|(own, _)| [*own, plain_name(own)].contains(&name)) {
        return Ok(nodes.clone());
    }
    let names = || seen.iter().map(|(own, _)| plain_name(own));
    match closest(name, names()) {
        Some(near) => bail!("it has no node {name:?} to draw; did you mean {near:?}?"),
        None => bail!("it has no node {name:?} to draw; it has {:?}", names().take(20).collect::<Vec<_>>()),
    }
}
