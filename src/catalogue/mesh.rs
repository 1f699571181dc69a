//! A thing at full detail, as it was grown or as the user's file has it. Lengths are metres from its foot.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::formats::model::{Sampler, Skin};

/// What a part is made of, which decides how it is simplified and shaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Substance {
    /// Any surface from a file that is not foliage. It is seen from both sides.
    Painted,
    /// Closed, and wrapped in its skin.
    Wood,
    /// Closed, and with no skin: it takes the look of one of the ground's surfaces.
    Stone,
    /// Separate cards, each with a picture of many leaves.
    Cards,
    /// Separate leaves, petals or blades, each modelled in its own shape.
    Leaves,
}

impl Substance {
    pub const ALL: [Self; 5] = [Self::Painted, Self::Wood, Self::Stone, Self::Cards, Self::Leaves];

    pub fn is_closed(self) -> bool {
        matches!(self, Self::Wood | Self::Stone)
    }

    pub fn is_foliage(self) -> bool {
        matches!(self, Self::Cards | Self::Leaves)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear. It multiplies the skin's, and may be as much as [`Self::BRIGHTEST`].
    pub color: Vec3,
    /// The share of the sky that the rest of the model leaves open.
    pub open_sky: f32,
    /// From 0 to 1: how much the wind shakes it.
    pub flutter: f32,
    /// In foliage, the point that it moves away from when its leaf grows to stand for others.
    pub pivot: Vec3,
}

impl Vertex {
    pub const BRIGHTEST: f32 = 2.0;

    pub fn new(position: Vec3, normal: Vec3) -> Self {
        let normal = normal.normalize_or(Vec3::Y);
        Self { position, normal, uv: Vec2::ZERO, color: Vec3::ONE, open_sky: 1.0, flutter: 0.0, pivot: position }
    }
}

/// The triangles that wear one skin.
#[derive(Clone)]
pub(crate) struct Part {
    pub substance: Substance,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Part {
    pub fn new(substance: Substance) -> Self {
        Self { substance, vertices: Vec::new(), indices: Vec::new() }
    }

    /// Gives the vertex's number.
    pub fn add(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    /// Adds some vertices, and joins them as rows of `columns`.
    pub fn add_rows(&mut self, columns: u32, vertices: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        for a in (first..self.vertices.len() as u32 - columns).filter(|a| (a - first) % columns != columns - 1) {
            self.indices.extend([a, a + 1, a + columns, a + columns, a + 1, a + columns + 1]);
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.indices.extend(other.indices.iter().map(|index| index + self.vertices.len() as u32));
        self.vertices.extend(&other.vertices);
    }

    pub fn triangles(&self) -> impl Iterator<Item = [&Vertex; 3]> {
        self.indices.as_chunks().0.iter().map(|corners| corners.map(|index| &self.vertices[index as usize]))
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles().map(|corners| corners.map(|corner| corner.position))
    }

    /// With just some of its triangles, and only the vertices that they use.
    pub fn with_indices(&self, mut indices: Vec<u32>) -> Self {
        let (mut part, mut numbers) = (Self::new(self.substance), vec![None; self.vertices.len()]);
        for index in &mut indices {
            *index = *numbers[*index as usize].get_or_insert_with(|| part.add(self.vertices[*index as usize]));
        }
        Self { indices, ..part }
    }

    /// Gives each vertex the mean normal of its triangles, by their areas.
    pub fn smooth_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for (indices, [a, b, c]) in self.indices.chunks(3).zip(self.triangles()) {
            indices
                .iter()
                .for_each(|&index| sums[index as usize] += (b.position - a.position).cross(c.position - a.position));
        }
        self.vertices.iter_mut().zip(sums).for_each(|(vertex, sum)| vertex.normal = sum.normalize_or(vertex.normal));
    }

    /// Winds each triangle anticlockwise, as seen from where its normals point.
    pub fn wind_outward(&mut self) {
        for corners in self.indices.as_chunks_mut::<3>().0 {
            let [a, b, c] = corners.map(|index| self.vertices[index as usize]);
            if (b.position - a.position).cross(c.position - a.position).dot(a.normal + b.normal + c.normal) < 0.0 {
                corners.swap(1, 2);
            }
        }
    }
}

/// Each part wears the skin at the same place in its model's list.
#[derive(Clone)]
pub(crate) struct Mesh(pub Vec<Part>);

impl Mesh {
    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.0.iter().flat_map(|part| &part.vertices)
    }

    pub fn triangles(&self) -> usize {
        self.0.iter().map(|part| part.indices.len() / 3).sum()
    }

    /// Its radius and its height.
    pub fn size(&self) -> Vec2 {
        Self::size_of(self.vertices().map(|vertex| vertex.position))
    }

    pub(super) fn size_of(positions: impl Iterator<Item = Vec3>) -> Vec2 {
        let size = positions.map(|it| Vec2::new(it.xz().length(), it.y)).fold(Vec2::ZERO, Vec2::max);
        size.max(Vec2::splat(0.01 * size.max_element()))
    }

    /// The least and the greatest of each coordinate.
    pub fn bounds(&self) -> [Vec3; 2] {
        [Vec3::min, Vec3::max]
            .map(|pick| self.vertices().map(|vertex| vertex.position).reduce(pick).unwrap_or_default())
    }
}

/// A skin with no pictures.
pub(crate) fn plain_skin(name: &str) -> Skin {
    let (color, normal, metal_and_roughness, cutoff, glow, glow_image) = Default::default();
    Skin {
        name: name.into(),
        tint: Vec3::ONE,
        sampler: Sampler::USUAL,
        is_blended: false,
        color,
        normal,
        metal_and_roughness,
        roughness: 0.9,
        metallic: 0.0,
        cutoff,
        opacity: 1.0,
        glow,
        glow_image,
    }
}
