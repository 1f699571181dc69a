//! One primitive's triangles, from its accessors or from Draco, and then in the place that a node gives them.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};
use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use serde_json::Value;

use super::accessors::{Accessors, Numbers, unit, valid};
use super::container::{Container, DAMAGED, extension, index_in};
use super::material::Mapping;
use super::{Corner, MAX_UNPACKED, MAX_VERTICES};

/// The farthest that a vertex may be from the origin, in metres.
const MAX_REACH: f32 = 1e6;
/// A primitive with no normals is faceted, unless it has more triangles than this, as a scan does.
const MOST_FACETS: usize = 100_000;

/// How many triangles a primitive says that it has.
pub(super) fn stated_triangles(file: &Container, primitive: &Primitive) -> Result<usize> {
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(0) };
    let listed = file.get(primitive.indices.unwrap_or(positions))?.count.0 as usize;
    Ok(match valid(&primitive.mode)? {
        Mode::Triangles => listed / 3,
        Mode::TriangleStrip | Mode::TriangleFan => listed.saturating_sub(2),
        _ => 0,
    })
}

/// A primitive in its mesh's own space.
pub(super) struct Shape {
    corners: Vec<Corner>,
    triangles: Vec<[u32; 3]>,
    /// For each set of joints, the four that move each corner, and their weights.
    influences: Vec<Vec<[(usize, f32); 4]>>,
}

/// Where a primitive's attributes come from.
struct Attributes<'a, 'f> {
    accessors: &'a mut Accessors<'f>,
    primitive: &'a Primitive,
    /// The decoded mesh, and the id in it of each attribute.
    draco: Option<(draco_core::Mesh, Value)>,
}

impl<'a, 'f> Attributes<'a, 'f> {
    fn new(accessors: &'a mut Accessors<'f>, primitive: &'a Primitive) -> Result<Self> {
        let mut keys = extension(&primitive.extensions, "KHR_draco_mesh_compression");
        let Some(view) = index_in(&keys["bufferView"]) else { return Ok(Self { accessors, primitive, draco: None }) };
        // Its description has been held to the limits, so a stream that is far larger is lying.
        let most = 2 * stated_triangles(accessors.file, primitive)? as u64 + 64;
        let limits = DecodeLimits::default()
            .with_max_faces(most)
            .with_max_points((3 * most).min(MAX_VERTICES as u64))
            .with_max_decoded_bytes((1024 * most).min(MAX_UNPACKED as u64));
        let mut stream = DecoderBuffer::new(accessors.file.view(view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut stream, &mut mesh).context("its Draco data is damaged")?;
        Ok(Self { accessors, primitive, draco: Some((mesh, keys["attributes"].take())) })
    }

    fn get(&mut self, semantic: Semantic) -> Result<Option<Rc<Numbers>>> {
        let name = semantic.to_string();
        let Some(&index) = self.primitive.attributes.get(&Valid(semantic)) else { return Ok(None) };
        let Some((mesh, id)) = self.draco.as_ref().and_then(|(mesh, ids)| Some((mesh, ids[&name].as_u64()?))) else {
            return self.accessors.floats(index).map(Some);
        };
        let accessor = self.accessors.file.get(index)?;
        let (width, unit) = (valid(&accessor.type_)?.multiplicity(), unit(accessor)?);
        self.accessors.spend(mesh.num_points() * width)?;
        let mut values = mesh.attribute_by_unique_id(id as u32).context(DAMAGED)?.read_f32s(mesh.num_points(), width);
        values.iter_mut().for_each(|value| *value *= unit);
        Ok(Some(Numbers { values, width }.into()))
    }

    fn triangles(&mut self, vertices: usize) -> Result<Vec<[u32; 3]>> {
        if let Some((mesh, _)) = &self.draco {
            return Ok(mesh.faces().iter().map(|face| face.map(|point| point.0)).collect());
        }
        let all = || Ok((0..vertices as u32).collect());
        let order = self.primitive.indices.map_or_else(all, |indices| self.accessors.indices(indices))?;
        let runs = order.windows(3);
        Ok(match valid(&self.primitive.mode)? {
            Mode::TriangleStrip => {
                runs.enumerate().map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect()
            }
            Mode::TriangleFan => runs.map(|run| [order[0], run[1], run[2]]).collect(),
            _ => order.as_chunks().0.into(),
        })
    }
}

/// The vertices that some triangles need, which are renumbered to match. Primitives may share one long list.
fn used_vertices(triangles: &mut [[u32; 3]], vertices: usize) -> Vec<usize> {
    let indices = triangles.as_flattened_mut();
    let mut used = Vec::new();
    if vertices > indices.len() {
        used.extend(indices.iter().map(|&index| index as usize));
        used.sort_unstable();
        used.dedup();
    } else {
        let mut is_used = vec![false; vertices];
        indices.iter().for_each(|&index| is_used[index as usize] = true);
        used.extend((0..vertices).filter(|&vertex| is_used[vertex]));
    }
    if used.len() < vertices {
        indices.iter_mut().for_each(|index| *index = used.partition_point(|&other| other < *index as usize) as u32);
    }
    used
}

impl Shape {
    /// `morphs` are the weights of its targets at rest.
    pub fn read(accessors: &mut Accessors, primitive: &Primitive, mapping: &Mapping, morphs: &[f32]) -> Result<Self> {
        let mut source = Attributes::new(accessors, primitive)?;
        let positions = source.get(Semantic::Positions)?.filter(|it| it.width == 3).context(DAMAGED)?;
        let mut triangles = source.triangles(positions.len())?;
        let is_whole = triangles.as_flattened().iter().all(|&index| (index as usize) < positions.len());
        ensure!(is_whole, "it is damaged: a triangle has no vertex");
        let used = used_vertices(&mut triangles, positions.len());

        let [normals, uvs, colors] =
            [Semantic::Normals, Semantic::TexCoords(mapping.uv_set), Semantic::Colors(0)].map(|it| source.get(it));
        let (normals, uvs, colors) = (normals?, uvs?, colors?);
        let vector = |list: Option<&Numbers>, index: usize| list?.at(index).map(Vec3::from);
        let corner = |&index: &usize| {
            let uv = uvs.as_ref().and_then(|uvs| uvs.at(index)).map_or(Vec2::ZERO, Vec2::from);
            let color = vector(colors.as_deref(), index).unwrap_or(Vec3::ONE) * mapping.tint;
            Corner {
                position: vector(Some(&positions), index).unwrap_or_default(),
                normal: vector(normals.as_deref(), index).unwrap_or_default(),
                uv: Some(mapping.transform.transform_point2(uv)).filter(|uv| uv.is_finite()).unwrap_or_default(),
                color: color.max(Vec3::ZERO).min(Vec3::ONE),
            }
        };
        let mut corners: Vec<_> = used.iter().map(corner).collect();
        for (target, &weight) in primitive.targets.iter().flatten().zip(morphs).filter(|(_, weight)| **weight != 0.0) {
            source.accessors.spend(used.len())?;
            let [moves, turns] = [target.positions, target.normals].map(|it| it.map(|it| source.accessors.floats(it)));
            let (moves, turns) = (moves.transpose()?, turns.transpose()?);
            for (corner, &index) in corners.iter_mut().zip(&used) {
                corner.position += weight * vector(moves.as_deref(), index).unwrap_or_default();
                corner.normal += weight * vector(turns.as_deref(), index).unwrap_or_default();
            }
        }
        let mut influences = Vec::new();
        for set in 0..2 {
            if let Some((joints, weights)) = source.get(Semantic::Joints(set))?.zip(source.get(Semantic::Weights(set))?)
            {
                let four = |&index: &usize| {
                    let [joints, weights] = [&joints, &weights].map(|it| it.at::<4>(index).unwrap_or_default());
                    std::array::from_fn(|which| (joints[which] as usize, weights[which]))
                };
                influences.push(used.iter().map(four).collect());
            }
        }
        Ok(Self { corners, triangles, influences })
    }

    /// Where its `joints` put a corner, unless none of them moves it.
    fn skinned(&self, corner: usize, joints: &[Mat4]) -> Option<Mat4> {
        let pulls = self.influences.iter().flat_map(|set| set[corner]);
        let sum: Mat4 = pulls.filter_map(|(joint, weight)| Some(*joints.get(joint)? * weight)).sum();
        (sum.w_axis.w > 0.0).then(|| sum / sum.w_axis.w)
    }

    /// Adds it to some corners and their indices. It goes where its `joints` are, or else to `place`.
    pub fn add_to(
        &self,
        corners: &mut Vec<Corner>,
        indices: &mut Vec<u32>,
        place: Mat4,
        joints: &[Mat4],
    ) -> Result<()> {
        let turn_of = |place: Mat4| Mat3::from_mat4(place).inverse().transpose();
        let (first, usual) = (corners.len(), (place, turn_of(place)));
        corners.extend(self.corners.iter().enumerate().map(|(index, corner)| {
            let (place, turn) = self.skinned(index, joints).map_or(usual, |place| (place, turn_of(place)));
            let position = (place * corner.position.extend(1.0)).truncate();
            Corner { position, normal: (turn * corner.normal).normalize_or_zero(), ..*corner }
        }));
        let is_near = |corner: &Corner| corner.position.abs().cmple(Vec3::splat(MAX_REACH)).all();
        ensure!(corners[first..].iter().all(is_near), "it has a vertex more than {MAX_REACH} m from its origin");

        let is_mirrored = self.skinned(0, joints).unwrap_or(place).determinant() < 0.0;
        let lacking: Vec<bool> = corners[first..].iter().map(|corner| corner.normal == Vec3::ZERO).collect();
        for &[a, b, c] in &self.triangles {
            let order = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let mut triangle = order.map(|index| first as u32 + index);
            if order.iter().any(|&index| lacking[index as usize]) {
                let own = triangle.map(|index| corners[index as usize]);
                let area = (own[1].position - own[0].position).cross(own[2].position - own[0].position);
                if self.triangles.len() > MOST_FACETS {
                    triangle.iter().for_each(|&index| corners[index as usize].normal += area);
                } else {
                    triangle = [0, 1, 2].map(|corner| corners.len() as u32 + corner);
                    corners.extend(own.map(|corner| Corner { normal: area, ..corner }));
                }
            }
            indices.extend(triangle);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }
}
