//! The strips or tiles of a TIFF, decoded one at a time.

use super::codec::Codec;
use super::lerc;
use super::samples::SampleType;
use super::tags::{Directory, byte_count};
use crate::channels::Picker;
use crate::context::{Parsed, malformed, offset};
use crate::disk::Stored;
use crate::{Options, memory};

const COMPRESSION: u16 = 259;
const STRIP_OFFSETS: u16 = 273;
const ROWS_PER_STRIP: u16 = 278;
const STRIP_LENGTHS: u16 = 279;
const PLANAR_CONFIGURATION: u16 = 284;
const TILE_COLUMNS: u16 = 322;
const TILE_ROWS: u16 = 323;
const TILE_OFFSETS: u16 = 324;
const TILE_LENGTHS: u16 = 325;
const LERC_PARAMETERS: u16 = 50674;

const LERC: u64 = 34887;

pub(super) struct Chunks<'a> {
    pub sample: SampleType,
    codec: Codec,
    /// Whether what the codec gives is packed with LERC in turn.
    is_lerc: bool,
    size: [usize; 2],
    chunk_size: [usize; 2],
    /// Either the channels lie in planes, each with chunks of its own, or they share each pixel.
    planes: usize,
    channels_in_plane: usize,
    file: Stored<'a>,
    /// The offset and the length of each chunk. A sparse chunk has no bytes.
    stored: Vec<[usize; 2]>,
}

impl<'a> Chunks<'a> {
    /// Checks that every chunk is in the file, and that unpacking them all stays within the limits.
    pub fn new(tags: &Directory<'a>, size: [usize; 2], channels: usize, options: &Options) -> Parsed<Self> {
        let compression = tags.integer(COMPRESSION)?.unwrap_or(1);
        let is_lerc = compression == LERC;
        let codec = match is_lerc.then(|| tags.integers(LERC_PARAMETERS)).transpose()?.as_deref() {
            None => Codec::new(compression)?,
            Some([_, 1, ..]) => Codec::Deflate,
            Some([_, 2, ..]) => Codec::Zstd,
            Some(_) => Codec::None,
        };
        let sample = SampleType::new(tags, !is_lerc && codec != Codec::None && codec != Codec::PackBits)?;
        let side = |tag| tags.integer(tag).map(|side| side.map(|side| byte_count(side, 1)));
        let chunk_size = match side(TILE_COLUMNS)? {
            Some(columns) => [columns, side(TILE_ROWS)?.unwrap_or(0)],
            None => [size[0], side(ROWS_PER_STRIP)?.unwrap_or(usize::MAX).min(size[1])],
        };
        // Padding is unpacked too, so a tile may not dwarf its picture.
        if (0..2).any(|axis| !(1..=size[axis].saturating_mul(2).max(4096)).contains(&chunk_size[axis])) {
            return Err(malformed(format!(
                "strips or tiles of {chunk_size:?} samples do not fit the picture"
            )));
        }
        let planes = if tags.integer(PLANAR_CONFIGURATION)? == Some(2) { channels } else { 1 };
        let [across, down] = [0, 1].map(|axis| size[axis].div_ceil(chunk_size[axis]));
        let factors = [across, chunk_size[0], down, chunk_size[1], channels, sample.bits.div_ceil(8)];
        let unpacked = factors.iter().fold(1, |bytes: u64, &factor| bytes.saturating_mul(factor as u64));
        options.check_bytes(unpacked)?;

        let either = |tile, strip| tags.integers(if tags.bytes(tile)?.is_empty() { strip } else { tile });
        let (offsets, lengths) = (either(TILE_OFFSETS, STRIP_OFFSETS)?, either(TILE_LENGTHS, STRIP_LENGTHS)?);
        let (needed, listed) = (across * down * planes, offsets.len().min(lengths.len()));
        if listed < needed {
            return Err(malformed(format!(
                "the picture needs {needed} strips or tiles, but {listed} are listed"
            )));
        }
        let locate = |(&start, &length): (&u64, &u64)| tags.locate(start, length);
        let stored = memory::try_collect(offsets.iter().zip(&lengths).take(needed).map(locate))?;
        // Chunks may share bytes, but not so that reading them takes longer than their samples warrant.
        let packed = lengths[..needed].iter().fold(0, |sum: u64, &length| sum.saturating_add(length));
        if packed.saturating_sub(tags.file.length as u64) / 2 > unpacked {
            return Err(malformed("the strips or tiles overlap"));
        }
        Ok(Self {
            sample,
            codec,
            is_lerc,
            size,
            chunk_size,
            planes,
            channels_in_plane: channels / planes,
            file: tags.file,
            stored,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.stored.iter().all(|&[_, length]| length == 0)
    }

    /// A sparse chunk is holes in a file that has a no-data value, and else stands for zeros.
    pub fn read(&self, picker: &mut Picker, has_nodata: bool) -> Parsed<Vec<f32>> {
        let ([columns, rows], [chunk_columns, chunk_rows]) = (self.size, self.chunk_size);
        let (across, per_plane) = (columns.div_ceil(chunk_columns), self.stored.len() / self.planes);
        let sample = if self.is_lerc { SampleType::FLOAT } else { self.sample };
        let row_bytes = (chunk_columns * self.channels_in_plane * sample.bits).div_ceil(8);
        let used: Vec<_> = (0..self.planes).filter(|&plane| self.planes == 1 || picker.uses(plane)).collect();
        let (mut values, mut lines) = (Vec::new(), vec![Vec::new(); self.planes]);
        for position in 0..per_plane {
            let (left, top) = (position % across * chunk_columns, position / across * chunk_rows);
            let (width, height) = (chunk_columns.min(columns - left), chunk_rows.min(rows - top));
            let stored = || used.iter().map(|plane| self.stored[plane * per_plane + position]);
            if has_nodata && stored().any(|[_, length]| length == 0) {
                continue;
            }
            let unpack = |[start, length]: [usize; 2]| {
                if length == 0 {
                    return memory::zeroed(row_bytes * height);
                }
                let bytes = self.unpack([start, length], row_bytes * chunk_rows)?;
                let bytes = bytes.filter(|bytes| bytes.len() >= row_bytes * height);
                bytes.ok_or_else(|| malformed("a strip or tile is damaged or cut short").at(offset(start)))
            };
            let mut unpacked: Vec<_> = stored().map(unpack).collect::<Parsed<_>>()?;
            self.grow(&mut values, top + height)?;
            for row in 0..height {
                let values = &mut values[(top + row) * columns + left..][..width];
                if picker.is_plain() {
                    sample.read_row(&mut unpacked[0][row * row_bytes..][..row_bytes], 1, values);
                    continue;
                }
                for (&plane, bytes) in used.iter().zip(&mut unpacked) {
                    let (line, length) = (&mut lines[plane], width * self.channels_in_plane);
                    if line.len() != length {
                        *line = memory::zeroed(length)?;
                    }
                    sample.read_row(&mut bytes[row * row_bytes..][..row_bytes], self.channels_in_plane, line);
                }
                for (pixel, value) in values.iter_mut().enumerate() {
                    *value = picker.height(|channel| match self.planes {
                        1 => lines[0][pixel * self.channels_in_plane + channel],
                        _ => lines[channel][pixel],
                    });
                }
            }
        }
        self.grow(&mut values, rows)?;
        Ok(values)
    }

    /// At most about `length` bytes. `None` if the data is damaged.
    fn unpack(&self, [start, stored]: [usize; 2], length: usize) -> Parsed<Option<Vec<u8>>> {
        // A LERC blob of doubles that would not shrink has twice the bytes of the floats, and a header and a mask.
        let length = if self.is_lerc { length.saturating_mul(3).saturating_add(4096) } else { length };
        let packed =
            self.file.part(start, if self.codec == Codec::None { stored.min(length) } else { stored })?;
        // The codecs grow their output by doubling.
        memory::check_free(
            length.min(packed.len().saturating_mul(self.codec.best_ratio())).saturating_mul(2),
        )?;
        match self.codec.unpack(packed, length) {
            Some(blob) if self.is_lerc => lerc::decode(&blob, self.chunk_size, self.channels_in_plane),
            bytes => Ok(bytes),
        }
    }

    /// Lengthens `values` to `rows` with holes. It reserves what the stored bytes make likely, and never more than the picture.
    fn grow(&self, values: &mut Vec<f32>, rows: usize) -> Parsed<()> {
        let length = rows * self.size[0];
        if length > values.capacity() {
            let stored = self.stored.iter().fold(0_usize, |sum, &[_, length]| sum.saturating_add(length));
            let more =
                (2 * rows).max(stored / self.size[0] * 4).min(self.size[1]) * self.size[0] - values.len();
            memory::reserve_exact(values, more)?;
        }
        values.resize(length, f32::NAN);
        Ok(())
    }
}
