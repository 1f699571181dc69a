//! Lists of numbers from a file's bytes, whatever type they are stored as.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use bytemuck::pod_read_unaligned as read;
use gltf_json::accessor::ComponentType;
use gltf_json::buffer::View;
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::validation::USize64;
use gltf_json::{Accessor, Index};

use super::MAX_VERTICES;
use super::container::{Container, DAMAGED, ensure_unpacks_to};

/// Elements of `width` numbers each.
pub(super) struct Numbers<T = f32> {
    pub values: Vec<T>,
    pub width: usize,
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// The first numbers of an element, if it has so many.
    pub fn at<const N: usize>(&self, index: usize) -> Option<[f32; N]> {
        self.values.get(index * self.width..)?.get(..self.width)?.first_chunk().copied()
    }
}

pub(super) fn valid<T: Copy>(value: &Checked<T>) -> Result<T> {
    if let Valid(value) = value { Ok(*value) } else { anyhow::bail!(DAMAGED) }
}

/// What an accessor's stored numbers are multiplied by.
pub(super) fn unit(accessor: &Accessor) -> Result<f32> {
    Ok(match valid(&accessor.component_type)?.0 {
        _ if !accessor.normalized => 1.0,
        ComponentType::I8 => 1.0 / 127.0,
        ComponentType::U8 => 1.0 / 255.0,
        ComponentType::I16 => 1.0 / 32_767.0,
        ComponentType::U16 => 1.0 / 65_535.0,
        ComponentType::U32 | ComponentType::F32 => 1.0,
    })
}

fn number(kind: ComponentType, bytes: &[u8]) -> f64 {
    match kind {
        ComponentType::I8 => read::<i8>(bytes).into(),
        ComponentType::U8 => read::<u8>(bytes).into(),
        ComponentType::I16 => read::<i16>(bytes).into(),
        ComponentType::U16 => read::<u16>(bytes).into(),
        ComponentType::U32 => read::<u32>(bytes).into(),
        ComponentType::F32 => read::<f32>(bytes).into(),
    }
}

/// Reads each accessor of attributes once, however many primitives share it.
pub(super) struct Accessors<'a> {
    pub file: &'a Container<'a>,
    known: HashMap<usize, Rc<Numbers>>,
    bytes_made: usize,
}

impl<'a> Accessors<'a> {
    pub fn new(file: &'a Container) -> Self {
        Self { file, known: HashMap::new(), bytes_made: 0 }
    }

    /// Counts some numbers that are about to be made against the limit.
    pub fn spend(&mut self, numbers: usize) -> Result<()> {
        self.bytes_made += 4 * numbers;
        ensure_unpacks_to(self.bytes_made)
    }

    pub fn floats(&mut self, index: Index<Accessor>) -> Result<Rc<Numbers>> {
        if !self.known.contains_key(&index.value()) {
            let unit = unit(self.file.get(index)?)?;
            let numbers = self.read(index, |value| value as f32 * unit)?;
            self.known.insert(index.value(), numbers.into());
        }
        Ok(self.known[&index.value()].clone())
    }

    pub fn indices(&mut self, index: Index<Accessor>) -> Result<Vec<u32>> {
        let Numbers { values, width } = self.read(index, |value| value as u32)?;
        ensure!(width == 1, DAMAGED);
        Ok(values)
    }

    fn read<T: Copy + Default>(&mut self, index: Index<Accessor>, convert: impl Fn(f64) -> T) -> Result<Numbers<T>> {
        let (accessor, damaged) = (self.file.get(index)?, || format!("{DAMAGED}, at accessor {index}"));
        let (kind, width) = (valid(&accessor.component_type)?.0, valid(&accessor.type_)?.multiplicity());
        let count = accessor.count.0 as usize;
        ensure!(count <= MAX_VERTICES, "it has more than {MAX_VERTICES} vertices, which is the limit; simplify it");
        self.spend(count * width)?;
        let mut values = vec![T::default(); count * width];
        let fill = |element: &mut [T], bytes: &[u8]| {
            let numbers = bytes.chunks_exact(kind.size()).map(|bytes| convert(number(kind, bytes)));
            element.iter_mut().zip(numbers).for_each(|(value, number)| *value = number);
        };
        if let Some(view) = accessor.buffer_view {
            let stored = self.elements(view, accessor.byte_offset, count, width * kind.size()).with_context(damaged)?;
            values.chunks_mut(width).zip(stored).for_each(|(element, bytes)| fill(element, bytes));
        }
        if let Some(sparse) = &accessor.sparse {
            let (changes, index_kind) = (count.min(sparse.count.0 as usize), valid(&sparse.indices.component_type)?.0);
            let [places, changed] = [
                (sparse.indices.buffer_view, sparse.indices.byte_offset, index_kind.size()),
                (sparse.values.buffer_view, sparse.values.byte_offset, width * kind.size()),
            ]
            .map(|(view, offset, size)| self.elements(view, Some(offset), changes, size).with_context(damaged));
            for (place, bytes) in places?.zip(changed?) {
                fill(values.chunks_mut(width).nth(number(index_kind, place) as usize).with_context(damaged)?, bytes);
            }
        }
        Ok(Numbers { values, width })
    }

    /// The `size` bytes of each of `count` elements, if the view has them all.
    fn elements(
        &self,
        view: Index<View>,
        offset: Option<USize64>,
        count: usize,
        size: usize,
    ) -> Option<impl Iterator<Item = &'a [u8]> + use<'a>> {
        let stride = self.file.get(view).ok()?.byte_stride.map_or(size, |stride| stride.0);
        let bytes = self.file.view(view).ok()?.get(offset.map_or(0, |offset| offset.0 as usize)..)?;
        let end = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
        bytes.get(..end).filter(|_| stride >= size).map(|bytes| bytes.chunks(stride).map(move |it| &it[..size]))
    }
}
