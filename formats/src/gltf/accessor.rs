//! Checked views of a glTF accessor's elements, read only where they are needed.

use super::document::{Document, SparsePart, element};
use super::views::Views;
use crate::binary::first_bytes;
use crate::context::{Parsed, malformed};

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// How each number of a vector is stored.
#[derive(Clone, Copy)]
pub(super) struct Component {
    kind: u32,
    is_normalized: bool,
}

impl Component {
    fn size(self) -> Parsed<usize> {
        match self.kind {
            BYTE | UNSIGNED_BYTE => Ok(1),
            SHORT | UNSIGNED_SHORT => Ok(2),
            FLOAT => Ok(4),
            kind => Err(malformed(format!("coordinates cannot have component type {kind}"))),
        }
    }

    fn read(self, vector: &[u8], index: usize) -> f64 {
        match self.kind {
            BYTE => self.scale(vector[index].cast_signed().into()),
            UNSIGNED_BYTE => self.scale(vector[index].into()),
            SHORT => self.scale(i16::from_le_bytes(first_bytes(&vector[2 * index..])).into()),
            UNSIGNED_SHORT => self.scale(u16::from_le_bytes(first_bytes(&vector[2 * index..])).into()),
            _ => f32::from_le_bytes(first_bytes(&vector[4 * index..])).into(),
        }
    }

    /// A normalized integer is a share of its type's highest value, and at least -1.
    pub fn scale(self, stored: f64) -> f64 {
        let highest = match self.kind {
            BYTE if self.is_normalized => 127.0,
            UNSIGNED_BYTE if self.is_normalized => 255.0,
            SHORT if self.is_normalized => 32767.0,
            UNSIGNED_SHORT if self.is_normalized => 65535.0,
            _ => return stored,
        };
        (stored / highest).max(-1.0)
    }
}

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
    component: Component,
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
        self.dense.map_or(&[0; 64], |dense| dense.get(index))
    }

    /// An element of [`Accessors::vectors`] with the same `N`.
    pub fn vector<const N: usize>(&self, index: u32) -> [f64; N] {
        let vector = self.get(index);
        std::array::from_fn(|part| self.component.read(vector, part))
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
        UNSIGNED_BYTE => Ok(1),
        UNSIGNED_SHORT => Ok(2),
        // Signed 32-bit indices are not allowed, but are written.
        5124 | 5125 => Ok(4),
        _ => Err(malformed(format!("indices cannot have component type {component_type}"))),
    }
}

pub(super) struct Accessors<'a> {
    document: &'a Document,
    pub views: Views<'a>,
    /// Whether each accessor's sparse indices have been checked, which is done once however often it is used.
    checked: Vec<std::cell::Cell<bool>>,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, views: Views<'a>) -> Self {
        Self { document, views, checked: vec![false.into(); document.accessors.len()] }
    }

    pub fn count(&self, accessor: usize) -> Parsed<u32> {
        Ok(element(&self.document.accessors, accessor, "accessor")?.count)
    }

    pub fn component(&self, accessor: usize) -> Parsed<Component> {
        let accessor = element(&self.document.accessors, accessor, "accessor")?;
        Ok(Component { kind: accessor.component_type, is_normalized: accessor.normalized })
    }

    /// Whether the accessor has data of its own, and not only in a primitive's Draco data.
    pub fn is_stored(&self, accessor: usize) -> bool {
        self.document.accessors.get(accessor).is_some_and(|accessor| accessor.buffer_view.is_some())
    }

    /// An accessor of vectors of `N` floats, or of integers that stand for them.
    pub fn vectors<const N: usize>(&self, accessor: usize) -> Parsed<Elements<'_>> {
        self.elements(accessor, &format!("VEC{N}"), |component| Ok(N * component.size()?))
    }

    /// An accessor of matrices, each a vector of 16 by columns.
    pub fn matrices(&self, accessor: usize) -> Parsed<Elements<'_>> {
        self.elements(accessor, "MAT4", |component| Ok(16 * component.size()?))
    }

    pub fn indices(&self, accessor: usize) -> Parsed<Elements<'_>> {
        self.elements(accessor, "SCALAR", |component| index_size(component.kind))
    }

    fn elements(
        &self,
        index: usize,
        kind: &str,
        size_of: impl Fn(Component) -> Parsed<usize>,
    ) -> Parsed<Elements<'_>> {
        let accessor = element(&self.document.accessors, index, "accessor")?;
        let check = || {
            if accessor.kind != kind {
                return Err(malformed(format!("its type must be {kind}")));
            }
            let component = self.component(index)?;
            let (size, count) = (size_of(component)?, accessor.count);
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
            if dense.is_none() && u64::from(count) > self.views.buffers.total_bytes().max(1 << 16) {
                return Err(malformed(format!("it has no data for its {count} elements")));
            }
            Ok(Elements { count, component, dense, sparse })
        };
        check().map_err(|error| error.about(&format!("accessor {index}")))
    }

    fn view(&self, index: usize, start: usize, size: usize, count: u32) -> Parsed<Strided<'_>> {
        let (view, bytes) =
            (element(&self.document.buffer_views, index, "buffer view")?, self.views.get(index)?);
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
