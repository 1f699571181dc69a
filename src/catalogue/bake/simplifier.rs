//! Takes triangles out of a solid, through meshoptimizer.

use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::catalogue::mesh::{Part, Vertex};

/// What a change of normal and of colour count for, beside one of position.
const ATTRIBUTE_WEIGHTS: [f32; 8] = [0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 0.5, 0.5];

/// A part's vertices, as the library reads them.
pub(super) struct Simplifier {
    positions: Vec<[f32; 3]>,
    attributes: Vec<[f32; 8]>,
    locks: Vec<bool>,
}

impl Simplifier {
    pub fn of(Part { vertices, .. }: &Part) -> Self {
        let attributes = |Vertex { normal, color, uv, .. }: &Vertex| {
            [normal.x, normal.y, normal.z, color.x, color.y, color.z, uv.x, uv.y]
        };
        Self {
            positions: vertices.iter().map(|vertex| vertex.position.into()).collect(),
            attributes: vertices.iter().map(attributes).collect(),
            locks: vec![false; vertices.len()],
        }
    }

    /// Goes on until only so many triangles are left, or the error would be more. Gives their indices and their error.
    pub fn run(&self, indices: &[u32], triangles: usize, error: f32, options: SimplifyOptions) -> (Vec<u32>, f32) {
        let positions = VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<[f32; 3]>(), 0);
        let mut reached = 0.0;
        let left = meshopt::simplify_with_attributes_and_locks(
            indices,
            &positions.expect("they are whole vertices"),
            self.attributes.as_flattened(),
            &ATTRIBUTE_WEIGHTS,
            size_of_val(&ATTRIBUTE_WEIGHTS),
            &self.locks,
            3 * triangles,
            error,
            options | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::ErrorClamped,
            Some(&mut reached),
        );
        (left, reached)
    }
}

pub(in crate::catalogue) fn simplified(part: &Part, error: f32) -> Part {
    if part.indices.is_empty() {
        return part.clone();
    }
    part.with_indices(Simplifier::of(part).run(&part.indices, 0, error, SimplifyOptions::Prune).0)
}
