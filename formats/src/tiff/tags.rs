//! The directories of a TIFF or BigTIFF. Values stay in the file until they are asked for.

use std::borrow::Cow;

use crate::binary::{Fields, cut_short};
use crate::context::{Parsed, malformed, offset};
use crate::disk::Stored;
use crate::{memory, text};

const COLUMNS: u16 = 256;
const ROWS: u16 = 257;
const SAMPLES_PER_PIXEL: u16 = 277;

const ASCII: u16 = 2;
const FLOAT: u16 = 11;
const DOUBLE: u16 = 12;

struct Entry {
    tag: u16,
    kind: u16,
    count: u64,
    /// The values if they fit here, else their offset.
    field: [u8; 8],
}

/// The tags of one picture.
pub(super) struct Directory<'a> {
    pub file: Stored<'a>,
    pub is_big_endian: bool,
    /// The bytes of an offset: 4, or 8 in a BigTIFF.
    offset_width: usize,
    entries: Vec<Entry>,
    next: u64,
}

/// An unsigned number of up to 8 bytes.
pub(super) fn unsigned(bytes: &[u8], is_big_endian: bool) -> u64 {
    let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
}

impl<'a> Directory<'a> {
    pub fn first(file: Stored<'a>) -> Parsed<Self> {
        let mut fields = Fields::new(file.held);
        let (is_big_endian, offset_width) = match &fields.array()? {
            b"II*\0" => (false, 4),
            b"MM\0*" => (true, 4),
            b"II+\0" => (false, 8),
            b"MM\0+" => (true, 8),
            _ => return Err(malformed("the file does not start as a TIFF does").at(offset(0))),
        };
        fields.take(offset_width - 4)?;
        let next = unsigned(fields.take(offset_width)?, is_big_endian);
        let header = Self { file, is_big_endian, offset_width, entries: Vec::new(), next };
        header.following()?.ok_or_else(|| malformed("the file has no picture").at(offset(4)))
    }

    pub fn following(&self) -> Parsed<Option<Self>> {
        if self.next == 0 {
            return Ok(None);
        }
        let (width, number) = (self.offset_width, |bytes: &[u8]| unsigned(bytes, self.is_big_endian));
        let count = self.bytes_at(self.next, if width == 8 { 8 } else { 2 })?;
        let start = self.next + count.len() as u64;
        let table = self.bytes_at(start, byte_count(number(&count), 4 + 2 * width) as u64)?;
        let entry = |entry: &[u8]| Entry {
            tag: number(&entry[..2]) as u16,
            kind: number(&entry[2..4]) as u16,
            count: number(&entry[4..4 + width]),
            field: std::array::from_fn(|at| entry[4 + width + at % width]),
        };
        let entries = memory::collect(table.chunks_exact(4 + 2 * width).map(entry))?;
        let next = self.bytes_at(start + table.len() as u64, width as u64).map_or(0, |bytes| number(&bytes));
        Ok(Some(Self { entries, next, ..*self }))
    }

    /// A position and a length, if they are within the file.
    pub fn locate(&self, position: u64, length: u64) -> Parsed<[usize; 2]> {
        let [start, length] = [position, length].map(|count| byte_count(count, 1));
        let left = self.file.length.checked_sub(start).ok_or_else(|| {
            malformed(format!("the file is cut short: it refers to offset {position}"))
                .at(offset(self.file.length))
        })?;
        if length <= left { Ok([start, length]) } else { Err(cut_short(start, length, left)) }
    }

    fn bytes_at(&self, position: u64, length: u64) -> Parsed<Cow<'a, [u8]>> {
        let [start, length] = self.locate(position, length)?;
        self.file.part(start, length)
    }

    /// The type, the width and the bytes of a tag's values. A missing tag has no bytes.
    fn values(&self, tag: u16) -> Parsed<(u16, usize, Cow<'_, [u8]>)> {
        let Some(entry) = self.entries.iter().find(|entry| entry.tag == tag) else {
            return Ok((0, 1, Cow::default()));
        };
        let width = match entry.kind {
            1 | ASCII | 6 | 7 => 1,
            3 | 8 => 2,
            4 | 9 | FLOAT | 13 => 4,
            DOUBLE | 16..=18 => 8,
            kind => return Err(malformed(format!("tag {tag} cannot have type {kind}"))),
        };
        let (length, field) = (byte_count(entry.count, width), &entry.field[..self.offset_width]);
        let outside = || self.bytes_at(unsigned(field, self.is_big_endian), length as u64);
        Ok((entry.kind, width, field.get(..length).map_or_else(outside, |bytes| Ok(bytes.into()))?))
    }

    pub fn bytes(&self, tag: u16) -> Parsed<Cow<'_, [u8]>> {
        Ok(self.values(tag)?.2)
    }

    pub fn text(&self, tag: u16) -> Parsed<String> {
        Ok(text::lossy(&self.bytes(tag)?)?.trim_matches(['\0', ' ']).to_owned())
    }

    pub fn integers(&self, tag: u16) -> Parsed<Vec<u64>> {
        match self.values(tag)? {
            (ASCII | FLOAT | DOUBLE, ..) => Err(malformed(format!("tag {tag} must hold whole numbers"))),
            (_, width, bytes) => {
                memory::collect(bytes.chunks_exact(width).map(|value| unsigned(value, self.is_big_endian)))
            }
        }
    }

    pub fn integer(&self, tag: u16) -> Parsed<Option<u64>> {
        Ok(self.integers(tag)?.first().copied())
    }

    /// The columns and rows.
    pub fn size(&self) -> Parsed<[usize; 2]> {
        match [self.integer(COLUMNS)?, self.integer(ROWS)?] {
            [Some(columns), Some(rows)] => Ok([columns, rows].map(|side| byte_count(side, 1))),
            _ => Err(malformed("the picture has no size")),
        }
    }

    pub fn samples_per_pixel(&self) -> Parsed<usize> {
        Ok(byte_count(self.integer(SAMPLES_PER_PIXEL)?.unwrap_or(1), 1))
    }

    pub fn reals(&self, tag: u16) -> Parsed<Vec<f64>> {
        let (kind, width, bytes) = self.values(tag)?;
        let real = |value| match (kind, unsigned(value, self.is_big_endian)) {
            (FLOAT, bits) => f32::from_bits(bits as u32).into(),
            (DOUBLE, bits) => f64::from_bits(bits),
            (_, whole) => whole as f64,
        };
        memory::collect(bytes.chunks_exact(width).map(real))
    }
}

/// Saturates, so that an absurd count is refused as being beyond the file's end.
pub(super) fn byte_count(count: u64, width: usize) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(width)
}
