//! Checked views of a glTF accessor's elements, read only where they are needed.

use super::buffers::Buffers;
use super::document::{Document, SparsePart, element};
use crate::io::binary::{first_bytes, floats};
use crate::io::context::{Parsed, malformed, unsupported};

const FLOAT: u32 = 5126;

/// Elements of `size` bytes that start `stride` apart, all within `bytes`.
#[derive(Clone, Copy)]
struct Strided<'a> {
    bytes: &'a [u8],
    size: usize,
    stride: usize,
}

impl<'a> Strided<'a> {
    fn get(self, index: u32) -> &'a [u8] {
        &self.bytes[index as usize * self.stride..][..self.size]
    }
}

/// The elements of one accessor.
pub(super) struct Elements<'a> {
    pub count: u32,
    /// None if the elements are zero, but for the sparse ones.
    dense: Option<Strided<'a>>,
    /// The count, the rising indices and the values of the elements that differ from `dense`.
    sparse: Option<(u32, Strided<'a>, Strided<'a>)>,
}

impl Elements<'_> {
    fn get(&self, index: u32) -> &[u8] {
        if let Some((count, indices, values)) = self.sparse {
            let (mut low, mut high) = (0, count);
            while low < high {
                let middle = low.midpoint(high);
                match unsigned(indices.get(middle)).cmp(&index) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Equal => return values.get(middle),
                    std::cmp::Ordering::Greater => high = middle,
                }
            }
        }
        self.dense.map_or(&[0; 16], |dense| dense.get(index))
    }

    /// An element of [`Accessors::vectors`] with the same `N`.
    pub fn vector<const N: usize>(&self, index: u32) -> [f64; N] {
        floats(self.get(index))
    }

    /// An element of [`Accessors::indices`].
    pub fn index(&self, index: u32) -> u32 {
        unsigned(self.get(index))
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    match *bytes {
        [byte] => byte.into(),
        [low, high] => u16::from_le_bytes([low, high]).into(),
        _ => u32::from_le_bytes(first_bytes(bytes)),
    }
}

fn index_size(component_type: u32) -> Parsed<usize> {
    match component_type {
        5121 => Ok(1),
        5123 => Ok(2),
        // Signed 32-bit indices are not allowed, but are written.
        5124 | 5125 => Ok(4),
        _ => Err(malformed(format!("indices cannot have component type {component_type}"))),
    }
}

pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    /// Whether each accessor's sparse indices have been checked, which is done once however often it is used.
    checked: Vec<std::cell::Cell<bool>>,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        Self { document, buffers, checked: vec![false.into(); document.accessors.len()] }
    }

    pub fn count(&self, accessor: usize) -> Parsed<u32> {
        Ok(element(&self.document.accessors, accessor, "accessor")?.count)
    }

    /// An accessor of vectors of `N` floats.
    pub fn vectors<const N: usize>(&self, accessor: usize) -> Parsed<Elements<'_>> {
        self.elements(accessor, &format!("VEC{N}"), |component_type| match component_type {
            FLOAT => Ok(4 * N),
            _ => Err(unsupported("integer coordinates (KHR_mesh_quantization) are not read; export floats")),
        })
    }

    pub fn indices(&self, accessor: usize) -> Parsed<Elements<'_>> {
        self.elements(accessor, "SCALAR", index_size)
    }

    fn elements(
        &self,
        index: usize,
        kind: &str,
        size_of: impl Fn(u32) -> Parsed<usize>,
    ) -> Parsed<Elements<'_>> {
        let accessor = element(&self.document.accessors, index, "accessor")?;
        let check = || {
            if accessor.kind != kind {
                return Err(malformed(format!("its type must be {kind}")));
            }
            let (size, count) = (size_of(accessor.component_type)?, accessor.count);
            let dense = accessor
                .buffer_view
                .map(|view| self.view(view, accessor.byte_offset, size, count))
                .transpose()?;
            let mut sparse = None;
            if let Some(changes) = &accessor.sparse {
                let part = |part: &SparsePart, size| {
                    self.view(part.buffer_view, part.byte_offset, size, changes.count)
                };
                let indices = part(&changes.indices, index_size(changes.indices.component_type)?)?;
                let all = (0..changes.count).map(|k| unsigned(indices.get(k))).chain([count]);
                if !self.checked[index].replace(true) && !all.is_sorted_by(|a, b| a < b) {
                    return Err(malformed("its sparse indices do not rise, or are out of range"));
                }
                sparse = Some((changes.count, indices, part(&changes.values, size)?));
            }
            // Zeros take no room, so nothing but the header vouches for their number.
            if dense.is_none() && (sparse.is_none() || u64::from(count) > self.buffers.total_bytes()) {
                return Err(malformed(format!("it has no data for its {count} elements")));
            }
            Ok(Elements { count, dense, sparse })
        };
        check().map_err(|error| error.about(&format!("accessor {index}")))
    }

    fn view(&self, index: usize, start: usize, size: usize, count: u32) -> Parsed<Strided<'_>> {
        let view = element(&self.document.buffer_views, index, "buffer view")?;
        let buffer = self.buffers.get(view.buffer)?;
        let Some(bytes) = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)) else {
            let (number, length) = (view.buffer, buffer.len());
            return Err(malformed(format!(
                "buffer {number} is cut short: view {index} lies beyond its {length} bytes"
            )));
        };
        let stride = view.byte_stride.filter(|&stride| stride != 0).unwrap_or(size);
        let needed = (count as usize)
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        match bytes.get(start..).filter(|bytes| stride >= size && bytes.len() >= needed) {
            Some(bytes) => Ok(Strided { bytes, size, stride }),
            None => {
                Err(malformed(format!("{count} elements of {size} bytes do not fit buffer view {index}")))
            }
        }
    }
}
