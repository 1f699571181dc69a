//! Reading glTF: a file's default scene, flattened into triangles by material.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine2, Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Semantic, buffer};

use super::bitmap::{self, Texture};

pub(crate) const MAX_TRIANGLES: usize = 2_000_000;
pub(crate) const MAX_IMAGES: usize = 96;
const MAX_NODES: usize = 100_000;
/// The farthest that a vertex may be from the origin, in metres.
const MAX_REACH: f32 = 1e6;
/// Required extensions that are read, or that change only how a surface shines.
const TOLERATED: [&str; 4] = ["KHR_texture_transform", "KHR_materials_", "KHR_lights_", "EXT_lights_"];

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear. It has the material's own colour in it.
    pub color: Vec3,
}

/// A material, less its plain colour.
#[derive(Clone)]
pub(crate) struct Skin {
    pub name: String,
    pub color: Option<Arc<Texture>>,
    pub normal: Option<Arc<Texture>>,
    pub metal_and_roughness: Option<Arc<Texture>>,
    pub roughness: f32,
    pub metallic: f32,
    /// The alpha below which it has holes.
    pub cutoff: Option<f32>,
    /// Less than 1 for glass.
    pub opacity: f32,
    /// The linear light that it gives out, and an image that multiplies that.
    pub glow: [f32; 3],
    pub glow_image: Option<Arc<Texture>>,
}

impl Skin {
    pub fn glows(&self) -> bool {
        self.glow != [0.0; 3]
    }

    /// A hash of all but its name.
    pub fn look(&self) -> u64 {
        let images = [&self.color, &self.normal, &self.metal_and_roughness, &self.glow_image];
        let numbers = (self.roughness, self.metallic, self.cutoff, self.opacity, self.glow);
        crate::foundation::math::fingerprint(&(images.map(|it| it.as_ref().map(|it| it.hash)), numbers))
    }
}

/// The triangles of one material.
pub(crate) struct Part {
    pub skin: Skin,
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
}

/// The names of the other files that a model is made of. None if it cannot be read.
pub(crate) fn companions(path: &Path) -> Vec<String> {
    let gltf = std::fs::read(path).ok().and_then(|bytes| parse(&bytes).ok());
    let Some(root) = gltf.map(|gltf| gltf.document.into_json()) else { return Vec::new() };
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    uris.flatten().filter_map(|uri| file_name(uri)).collect()
}

/// `None` for a URI with a scheme.
fn file_name(uri: &str) -> Option<String> {
    (!uri.contains(':')).then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"))
}

fn parse(bytes: &[u8]) -> Result<Gltf> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let is_binary = bytes.starts_with(b"glTF");
    ensure!(is_binary || bytes.trim_ascii_start().starts_with(b"{"), "it is not glTF; export it as a .glb file");
    let stated = bytes.get(8..12).and_then(|length| length.try_into().ok()).map_or(0, u32::from_le_bytes);
    ensure!(!is_binary || (20..=bytes.len()).contains(&(stated as usize)), "it is damaged or cut short");
    Gltf::from_slice_without_validation(bytes).context("it is damaged or cut short")
}

pub(crate) fn open(path: &Path) -> Result<Vec<Part>> {
    decode(&std::fs::read(path)?, crate::foundation::atomic::folder_of(path))
}

/// `folder` has its companions.
pub(crate) fn decode(bytes: &[u8], folder: &Path) -> Result<Vec<Part>> {
    let Gltf { document, mut blob } = parse(bytes)?;
    let mut root = document.into_json();
    let is_tolerated = |name: &String| TOLERATED.iter().any(|known| name.starts_with(known));
    if let Some(name) = std::mem::take(&mut root.extensions_required).into_iter().find(|name| !is_tolerated(name)) {
        bail!("it needs the extension {name}; export it again without compression");
    }
    // The library trusts these while it checks the rest.
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|it| it.attributes.values());
    ensure!(attributes.all(|accessor| accessor.value() < root.accessors.len()), "it is damaged: a mesh has no data");
    let is_found =
        |image: &gltf_json::Image| image.buffer_view.map_or(image.uri.is_some(), |_| image.mime_type.is_some());
    ensure!(root.images.iter().all(is_found), "it is damaged: an image has no data");
    let document = Document::from_json(root).context("it is damaged")?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        buffer::Source::Bin => blob.take().context("it is damaged: its data is missing"),
        buffer::Source::Uri(uri) => fetch(uri, folder),
    };
    let buffers = document.buffers().map(buffer).collect::<Result<_>>()?;
    let mut reader =
        Reader { folder, buffers, images: HashMap::new(), parts: BTreeMap::new(), triangles: 0, vertices: 0 };
    let scene = document.default_scene().or(document.scenes().next()).context("it has no scene")?;
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut visits = 0;
    while let Some((node, parent)) = waiting.pop() {
        visits += 1;
        ensure!(visits + waiting.len() <= MAX_NODES, "it has more than {MAX_NODES} nodes, or they form a loop");
        let place = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        node.mesh().iter().flat_map(gltf::Mesh::primitives).try_for_each(|primitive| reader.add(&primitive, place))?;
        waiting.extend(node.children().map(|child| (child, place)));
    }
    ensure!(reader.triangles > 0, "it has no triangles");
    Ok(reader.parts.into_values().collect())
}

fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some(name) = file_name(uri) {
        return std::fs::read(folder.join(&name)).with_context(|| format!("it needs {name}"));
    }
    ensure!(uri.starts_with("data:"), "it refers to a file by a URL; export it as one .glb file");
    Ok(buffer::Data::from_source(buffer::Source::Uri(uri), Some(folder)).context("it is damaged")?.0)
}

struct Reader<'a> {
    folder: &'a Path,
    buffers: Vec<Vec<u8>>,
    images: HashMap<usize, Arc<Texture>>,
    parts: BTreeMap<Option<usize>, Part>,
    triangles: usize,
    vertices: usize,
}

/// The texture that colours a material, and the colour that multiplies it.
fn base_color<'a>(material: &gltf::Material<'a>) -> (Option<gltf::texture::Info<'a>>, Vec4) {
    let usual = material.pbr_metallic_roughness();
    match material.pbr_specular_glossiness().filter(|_| usual.base_color_texture().is_none()) {
        Some(older) => (older.diffuse_texture(), older.diffuse_factor().into()),
        None => (usual.base_color_texture(), usual.base_color_factor().into()),
    }
}

impl Reader<'_> {
    fn bytes_of(&self, view: &buffer::View) -> Option<&[u8]> {
        self.buffers[view.buffer().index()].get(view.offset()..)?.get(..view.length())
    }

    /// Whether an accessor has a type that suits its use, and lies within its buffer.
    fn is_sound(&self, accessor: &Accessor, types: &[DataType], shapes: &[Dimensions]) -> bool {
        let fits = |view: buffer::View, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let end = || (count.checked_sub(1)?.checked_mul(stride)?).checked_add(size)?.checked_add(offset);
            stride >= size && end().zip(self.bytes_of(&view)).is_some_and(|(end, bytes)| end <= bytes.len())
        };
        let sparse = accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && fits(values.view(), values.offset(), sparse.count(), accessor.size())
        });
        let dense =
            accessor.view().is_some_and(|view| fits(view, accessor.offset(), accessor.count(), accessor.size()));
        types.contains(&accessor.data_type()) && shapes.contains(&accessor.dimensions()) && dense && sparse
    }

    fn check(&self, primitive: &gltf::Primitive, uv_set: u32) -> Result<()> {
        use DataType::{F32, U8, U16, U32};
        use Dimensions::{Scalar, Vec2, Vec3, Vec4};
        let rules: [(_, &[_], &[_]); 5] = [
            (primitive.get(&Semantic::Positions), &[F32], &[Vec3]),
            (primitive.get(&Semantic::Normals), &[F32], &[Vec3]),
            (primitive.get(&Semantic::TexCoords(uv_set)), &[F32, U8, U16], &[Vec2]),
            (primitive.get(&Semantic::Colors(0)), &[F32, U8, U16], &[Vec3, Vec4]),
            (primitive.indices(), &[U8, U16, U32], &[Scalar]),
        ];
        for (accessor, types, shapes) in rules {
            let Some(accessor) = accessor else { continue };
            ensure!(
                self.is_sound(&accessor, types, shapes),
                "it is damaged or cut short, at accessor {}",
                accessor.index()
            );
        }
        Ok(())
    }

    fn add(&mut self, primitive: &gltf::Primitive, place: Mat4) -> Result<()> {
        let (mode, material) = (primitive.mode(), primitive.material());
        let Some(count) = primitive.get(&Semantic::Positions).map(|positions| positions.count()) else { return Ok(()) };
        if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        let (texture, factor) = base_color(&material);
        let transform = texture.as_ref().and_then(gltf::texture::Info::texture_transform);
        let uv_set = transform.as_ref().and_then(|it| it.tex_coord()).or(texture.map(|it| it.tex_coord())).unwrap_or(0);
        self.check(primitive, uv_set)?;
        let listed = primitive.indices().map_or(count, |indices| indices.count());
        self.triangles += if mode == Mode::Triangles { listed / 3 } else { listed.saturating_sub(2) };
        self.vertices += count;
        let is_within = self.triangles <= MAX_TRIANGLES && self.vertices <= 3 * MAX_TRIANGLES;
        ensure!(is_within, "it has more than {MAX_TRIANGLES} triangles, which is the limit; simplify it");

        let reader = primitive.reader(|buffer| Some(&self.buffers[buffer.index()]));
        let placed = |position: [f32; 3]| Corner {
            position: place.transform_point3(position.into()),
            normal: Vec3::ZERO,
            uv: Vec2::ZERO,
            color: factor.truncate(),
        };
        let mut corners: Vec<_> = reader.read_positions().context("it is damaged")?.map(placed).collect();
        let is_near = |corner: &Corner| corner.position.abs().cmple(Vec3::splat(MAX_REACH)).all();
        ensure!(corners.iter().all(is_near), "it has a vertex more than {MAX_REACH} m from its origin");
        let turn = Mat3::from_mat4(place).inverse().transpose();
        for (corner, normal) in corners.iter_mut().zip(reader.read_normals().into_iter().flatten()) {
            corner.normal = (turn * Vec3::from(normal)).normalize_or_zero();
        }
        let mapping = transform.map_or(Affine2::IDENTITY, |it| {
            Affine2::from_scale_angle_translation(it.scale().into(), -it.rotation(), it.offset().into())
        });
        for (corner, uv) in
            corners.iter_mut().zip(reader.read_tex_coords(uv_set).into_iter().flat_map(|it| it.into_f32()))
        {
            corner.uv = Some(mapping.transform_point2(uv.into())).filter(|uv| uv.is_finite()).unwrap_or_default();
        }
        for (corner, color) in
            corners.iter_mut().zip(reader.read_colors(0).into_iter().flat_map(|it| it.into_rgb_f32()))
        {
            corner.color *= Vec3::from(color);
        }
        let order: Vec<u32> =
            reader.read_indices().map_or_else(|| (0..count as u32).collect(), |it| it.into_u32().collect());
        ensure!(order.iter().all(|&index| (index as usize) < corners.len()), "it is damaged: a triangle has no vertex");
        let triangles = triangles(&order, mode, place.determinant() < 0.0);

        let skin = self.skin(&material)?;
        let part =
            self.parts.entry(material.index()).or_insert(Part { skin, corners: Vec::new(), indices: Vec::new() });
        part.append(&corners, &triangles);
        Ok(())
    }

    fn skin(&mut self, material: &gltf::Material) -> Result<Skin> {
        let (surface, color) = (material.pbr_metallic_roughness(), base_color(material).0);
        let cutoff = match material.alpha_mode() {
            AlphaMode::Opaque => None,
            AlphaMode::Mask => Some(material.alpha_cutoff().unwrap_or(0.5).clamp(0.01, 0.99)),
            AlphaMode::Blend => Some(0.4),
        };
        let color = self.image(color.map(|info| info.texture()))?;
        let has_holes =
            |cutoff: &f32| color.iter().flat_map(|it| it.pixels.pixels()).any(|it| f32::from(it[3]) < 255.0 * cutoff);
        let is_known = self.parts.contains_key(&material.index());
        Ok(Skin {
            name: material.name().unwrap_or("material").into(),
            cutoff: cutoff.filter(|cutoff| is_known || has_holes(cutoff)),
            opacity: if material.alpha_mode() == AlphaMode::Blend {
                base_color(material).1.w.clamp(0.0, 1.0)
            } else {
                1.0
            },
            glow: material.emissive_factor().map(|level| level.clamp(0.0, 1.0)),
            glow_image: self.image(material.emissive_texture().map(|info| info.texture()))?,
            color,
            normal: self.image(material.normal_texture().map(|info| info.texture()))?,
            metal_and_roughness: self.image(surface.metallic_roughness_texture().map(|info| info.texture()))?,
            roughness: surface.roughness_factor().clamp(0.0, 1.0),
            metallic: material
                .index()
                .filter(|_| material.pbr_specular_glossiness().is_none())
                .map_or(0.0, |_| surface.metallic_factor().clamp(0.0, 1.0)),
        })
    }

    fn image(&mut self, texture: Option<gltf::Texture>) -> Result<Option<Arc<Texture>>> {
        let Some(image) = texture.map(|texture| texture.source()) else { return Ok(None) };
        if !self.images.contains_key(&image.index()) {
            ensure!(self.images.len() < MAX_IMAGES, "it has more than {MAX_IMAGES} images, which is the limit");
            let bytes = match image.source() {
                gltf::image::Source::View { view, .. } => self.bytes_of(&view).context("it is cut short")?.to_vec(),
                gltf::image::Source::Uri { uri, .. } => fetch(uri, self.folder)?,
            };
            let decoded = bitmap::decode(&bytes).with_context(|| format!("its image {}", image.index()))?;
            self.images.insert(image.index(), Arc::new(Texture::new(decoded, xxhash_rust::xxh3::xxh3_64(&bytes))));
        }
        Ok(self.images.get(&image.index()).cloned())
    }
}

/// Each anticlockwise, seen from outside.
fn triangles(order: &[u32], mode: Mode, is_mirrored: bool) -> Vec<[u32; 3]> {
    let runs = order.windows(3);
    let triangles: Vec<_> = match mode {
        Mode::TriangleStrip => {
            runs.enumerate().map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|run| [order[0], run[1], run[2]]).collect(),
        _ => order.as_chunks().0.into(),
    };
    triangles.into_iter().map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect()
}

impl Part {
    /// A triangle that lacks normals gets corners of its own, which face as it does.
    fn append(&mut self, corners: &[Corner], triangles: &[[u32; 3]]) {
        let first = self.corners.len() as u32;
        self.corners.extend(
            corners.iter().map(|corner| Corner { color: corner.color.max(Vec3::ZERO).min(Vec3::ONE), ..*corner }),
        );
        for triangle in triangles.iter().map(|triangle| triangle.map(|index| first + index)) {
            let own = triangle.map(|index| self.corners[index as usize]);
            if own.iter().all(|corner| corner.normal != Vec3::ZERO) {
                self.indices.extend(triangle);
            } else {
                let [a, b, c] = own.map(|corner| corner.position);
                let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
                self.indices.extend((self.corners.len() as u32..).take(3));
                self.corners.extend(own.map(|corner| Corner { normal, ..corner }));
            }
        }
    }
}
