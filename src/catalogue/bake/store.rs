//! Keeps what has been baked, by a hash of its inputs: in memory while anything uses it, and on disk.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use anyhow::Result;
use bytemuck::Pod;

use crate::catalogue::image::Image;
use crate::foundation::disk_cache::DiskCache;
use crate::foundation::lock;
use crate::foundation::math::fingerprint;

const MOST_BYTES: u64 = 2 << 30;

static IN_USE: Mutex<BTreeMap<u64, Weak<dyn Any + Send + Sync>>> = Mutex::new(BTreeMap::new());

/// Lists of plain data, one after another. Each is compressed alone, so that it can be unpacked straight into its place.
#[derive(Default)]
pub(super) struct Writer(Vec<u8>, zstd::bulk::Compressor<'static>);
pub(super) struct Reader<'a>(&'a [u8], zstd::bulk::Decompressor<'static>);

impl Writer {
    pub fn list<T: Pod>(&mut self, items: &[T]) {
        _ = self.1.set_compression_level(1);
        // What cannot be packed is a miss when it is read.
        let packed = self.1.compress(bytemuck::cast_slice(items)).unwrap_or_default();
        self.0.extend([items.len(), packed.len()].map(usize::to_le_bytes).as_flattened());
        self.0.extend(packed);
    }
}

impl Reader<'_> {
    fn length(&mut self) -> Option<usize> {
        Some(usize::from_le_bytes(self.0.split_off(..size_of::<usize>())?.try_into().ok()?))
    }

    pub fn list<T: Pod>(&mut self) -> Option<Vec<T>> {
        let (mut items, packed) = (bytemuck::zeroed_vec::<T>(self.length()?), self.length()?);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut items);
        (self.1.decompress_to_buffer(self.0.split_off(..packed)?, bytes).ok()? == bytes.len()).then_some(items)
    }

    pub fn square(&mut self) -> Option<Image> {
        self.list().map(|texels| Image { width: texels.len().isqrt(), height: texels.len().isqrt(), texels })
    }

    pub fn one<T: Pod>(&mut self) -> Option<T> {
        self.list()?.pop()
    }
}

pub(super) trait Stored: Sized + Send + Sync + 'static {
    fn write(&self, out: &mut Writer);

    fn read(from: &mut Reader) -> Option<Self>;
}

fn disk() -> Option<DiskCache> {
    DiskCache::of_user("art", MOST_BYTES)
}

/// A hash of some inputs, and of the code that bakes them.
#[derive(Clone, Copy)]
pub(super) struct Key(u64);

impl Key {
    pub fn new(inputs: &impl serde::Serialize) -> Self {
        Self(fingerprint(&(env!("RIDGELINE_ART_CODE"), inputs)))
    }

    pub fn hash(self) -> u64 {
        self.0
    }

    fn share<T: Stored>(self, value: T) -> Arc<T> {
        let (value, mut in_use) = (Arc::new(value), lock(&IN_USE));
        in_use.retain(|_, value| value.strong_count() > 0);
        in_use.insert(self.0, Arc::<T>::downgrade(&value));
        value
    }

    fn find<T: Stored>(self) -> Option<Arc<T>> {
        let in_use = lock(&IN_USE).get(&self.0).and_then(|value| value.upgrade()?.downcast().ok());
        in_use
            .or_else(|| T::read(&mut Reader(&disk()?.read(self.0)?, Default::default())).map(|value| self.share(value)))
    }

    /// What is stored; or else, if it `may_bake`, what that gives.
    pub fn find_or_maybe<T: Stored>(self, may_bake: bool, bake: impl FnOnce() -> T) -> Option<Arc<T>> {
        self.find().or_else(|| {
            let (value, mut out) = (may_bake.then(bake)?, Writer::default());
            if let Some(disk) = disk() {
                value.write(&mut out);
                disk.write(self.0, out.0);
            }
            Some(self.share(value))
        })
    }
}

/// A file that is made from art, such as a model for an export.
pub(crate) fn kept_file(inputs: &impl serde::Serialize, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let (key, disk) = (Key::new(inputs).0, disk());
    match disk.as_ref().and_then(|disk| disk.read(key)) {
        Some(bytes) => Ok(bytes),
        None => make().inspect(|bytes| disk.iter().for_each(|disk| disk.write(key, bytes.clone()))),
    }
}
