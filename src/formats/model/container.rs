//! A glTF file's description, and the bytes that it refers to.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, pod_collect_to_vec};
use gltf::Gltf;
use gltf_json::buffer::View;
use gltf_json::root::Get;
use gltf_json::{Index, Root};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::MAX_UNPACKED;

pub(super) const DAMAGED: &str = "it is damaged or cut short";
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// How the names begin of the other required extensions that are read, or that change only how a surface shines.
const KNOWN: [&str; 11] = [
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_node_visibility",
    "KHR_animation_pointer",
    "KHR_materials_",
    "KHR_lights_",
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
];

pub(super) struct Container<'a> {
    pub root: Root,
    folder: &'a Path,
    buffers: Vec<Vec<u8>>,
    /// The views that were compressed, by their numbers.
    unpacked: BTreeMap<usize, Vec<u8>>,
}

/// What an object's `extensions` has under a name, or null.
pub(super) fn extension(extensions: &impl Serialize, name: &str) -> Value {
    serde_json::to_value(extensions).ok().and_then(|mut all| all.get_mut(name).map(Value::take)).unwrap_or_default()
}

/// The index that a value of an extension holds.
pub(super) fn index_in<T>(value: &Value) -> Option<Index<T>> {
    Index::deserialize(value).ok()
}

/// The names of the other files that a model is made of. None if it cannot be read.
pub(crate) fn companions(path: &Path) -> Vec<String> {
    let Some((root, _)) = std::fs::read(path).ok().and_then(|bytes| parse(&bytes).ok()) else { return Vec::new() };
    let buffers = root.buffers.iter().filter(|buffer| !is_fallback(buffer)).map(|buffer| &buffer.uri);
    buffers.chain(root.images.iter().map(|image| &image.uri)).flatten().filter_map(|uri| file_name(uri)).collect()
}

/// Whether a buffer is only for readers that cannot unpack.
fn is_fallback(buffer: &gltf_json::Buffer) -> bool {
    MESHOPT.iter().any(|name| extension(&buffer.extensions, name)["fallback"] == true)
}

/// `None` for a URI with a scheme.
fn file_name(uri: &str) -> Option<String> {
    (!uri.contains(':')).then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"))
}

fn parse(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>)> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    crate::formats::refuse_pointer(bytes)?;
    let is_binary = bytes.starts_with(b"glTF");
    ensure!(is_binary || bytes.trim_ascii_start().starts_with(b"{"), "it is not glTF; export it as a .glb file");
    let stated = bytes.get(8..12).and_then(|length| length.try_into().ok()).map_or(0, u32::from_le_bytes);
    ensure!(!is_binary || (20..=bytes.len()).contains(&(stated as usize)), DAMAGED);
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).context(DAMAGED)?;
    Ok((document.into_json(), blob))
}

pub(super) fn ensure_unpacks_to(bytes: usize) -> Result<()> {
    ensure!(bytes <= MAX_UNPACKED, "it unpacks to more than {} MiB, which is the limit", MAX_UNPACKED >> 20);
    Ok(())
}

impl<'a> Container<'a> {
    pub fn new(bytes: Vec<u8>, folder: &'a Path) -> Result<Self> {
        let (root, mut blob) = parse(&bytes)?;
        drop(bytes);
        let is_known = |name: &&String| KNOWN.iter().chain(&MESHOPT).any(|known| name.starts_with(known));
        if let Some(name) = root.extensions_required.iter().find(|name| !is_known(name)) {
            bail!("it needs the extension {name:.60}, which is not supported; export it again without that");
        }
        let mut packed = Vec::new();
        for (number, view) in root.buffer_views.iter().enumerate() {
            let keys = MESHOPT.iter().map(|name| extension(&view.extensions, name)).find(|keys| !keys.is_null());
            packed.extend(keys.map(Packed::deserialize).transpose().context(DAMAGED)?.map(|view| (number, view)));
        }
        let sizes = packed.iter().map(|(_, view)| view.count.saturating_mul(view.byte_stride));
        let mut total = sizes.fold(0, usize::saturating_add);
        ensure_unpacks_to(total)?;

        let mut file = Self { root, folder, buffers: Vec::new(), unpacked: BTreeMap::new() };
        for buffer in &file.root.buffers {
            let bytes = match &buffer.uri {
                _ if is_fallback(buffer) => Vec::new(),
                Some(uri) => file.fetch(uri)?,
                None => blob.take().unwrap_or_default(),
            };
            total += bytes.len();
            ensure_unpacks_to(total)?;
            file.buffers.push(bytes);
        }
        for (number, view) in packed {
            let bytes = file.slice(view.buffer, view.byte_offset, view.byte_length).and_then(|it| view.unpack(it));
            file.unpacked.insert(number, bytes.context("its meshopt data is damaged")?);
        }
        Ok(file)
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).context("it is damaged: it refers to a part that it lacks")
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Option<&[u8]> {
        self.buffers.get(buffer)?.get(offset..)?.get(..length)
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let View { buffer, byte_offset, byte_length, .. } = self.get(index)?;
        let plain = || self.slice(buffer.value(), byte_offset.map_or(0, |it| it.0 as usize), byte_length.0 as usize);
        self.unpacked.get(&index.value()).map(Vec::as_slice).or_else(plain).context(DAMAGED)
    }

    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(name) = file_name(uri) {
            return std::fs::read(self.folder.join(&name)).with_context(|| format!("it needs {name}"));
        }
        ensure!(uri.starts_with("data:"), "it refers to a file by a URL; export it as one .glb file");
        Ok(gltf::buffer::Data::from_source(gltf::buffer::Source::Uri(uri), Some(self.folder)).context(DAMAGED)?.0)
    }

    /// See [`crate::formats::glb::Scene::of_model`].
    pub fn own_plant(&self) -> Option<bool> {
        let is_ours = self.root.asset.generator.as_deref() == Some(crate::formats::elevation::SIGNATURE);
        is_ours.then(|| extension(&self.root.asset.extras, "isPlant").as_bool())?
    }
}

/// A view that meshopt has compressed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Packed {
    fn unpack(&self, packed: &[u8]) -> Option<Vec<u8>> {
        fn bytes<T: Pod>(items: meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
            Some(pod_collect_to_vec(&items.ok()?))
        }
        let Self { count, byte_stride: stride, .. } = *self;
        // The library takes the stride from a type.
        macro_rules! vertices {
            ($($words:literal)*) => {
                match stride / 4 {
                    $($words => bytes(meshopt::decode_vertex_buffer::<[u32; $words]>(packed, count)),)*
                    _ => None,
                }
            };
        }
        match (&*self.mode, stride) {
            ("TRIANGLES", 2) if count % 3 == 0 => bytes(meshopt::decode_index_buffer::<u16>(packed, count)),
            ("TRIANGLES", 4) if count % 3 == 0 => bytes(meshopt::decode_index_buffer::<u32>(packed, count)),
            ("INDICES", 2) => bytes(meshopt::decode_index_sequence::<u16>(packed, count)),
            ("INDICES", 4) => bytes(meshopt::decode_index_sequence::<u32>(packed, count)),
            ("ATTRIBUTES", _) if stride % 4 == 0 => self.unfiltered(vertices!(
                1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            )?),
            _ => None,
        }
    }

    fn unfiltered(&self, bytes: Vec<u8>) -> Option<Vec<u8>> {
        fn through<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
            let mut items = pod_collect_to_vec(bytes);
            filter(&mut items);
            pod_collect_to_vec(&items)
        }
        Some(match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride) {
            ("NONE", _) => bytes,
            ("OCTAHEDRAL", 4) => through(&bytes, meshopt::decode_filter_oct::<i8>),
            ("OCTAHEDRAL", 8) => through(&bytes, meshopt::decode_filter_oct::<i16>),
            ("QUATERNION", 8) => through(&bytes, meshopt::decode_filter_quat),
            ("EXPONENTIAL", _) => through(&bytes, meshopt::decode_filter_exp::<1>),
            ("COLOR", 4) => through(&bytes, meshopt::decode_filter_color::<u8>),
            ("COLOR", 8) => through(&bytes, meshopt::decode_filter_color::<u16>),
            _ => return None,
        })
    }
}
