//! Little-endian fields, read in order, with errors that give the offset.

use super::FileError;
use super::context::{Parsed, malformed, offset};

#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    rest: &'a [u8],
    position: usize,
}

impl<'a> Fields<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { rest: file, position: 0 }
    }

    /// The offset of the next field in the whole file.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, length: usize) -> Parsed<&'a [u8]> {
        let missing = || cut_short(self.position, length, self.rest.len());
        let (taken, rest) = self.rest.split_at_checked(length).ok_or_else(missing)?;
        (self.rest, self.position) = (rest, self.position + length);
        Ok(taken)
    }

    /// The next `length` bytes, as fields of their own.
    pub fn section(&mut self, length: usize) -> Parsed<Self> {
        Ok(Self { position: self.position, rest: self.take(length)? })
    }

    pub fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.take(N).map(first_bytes)
    }

    pub fn u16(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// `N` 32-bit floats.
    pub fn floats<const N: usize>(&mut self) -> Parsed<[f64; N]> {
        self.take(4 * N).map(floats)
    }
}

pub(crate) fn cut_short(position: usize, needed: usize, left: usize) -> Box<FileError> {
    malformed(format!("the data is cut short: {needed} bytes are needed, but {left} remain"))
        .at(offset(position))
}

/// The start of `bytes`, which must be long enough.
pub(crate) fn first_bytes<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("the caller checked the length")
}

/// The first `N` 32-bit floats of `bytes`, which must be long enough.
pub(crate) fn floats<const N: usize>(bytes: &[u8]) -> [f64; N] {
    std::array::from_fn(|i| f32::from_le_bytes(first_bytes(&bytes[4 * i..])).into())
}
