//! The strips or tiles of a TIFF, decoded one at a time.

use tiff::ColorType;
use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::{Decoder, refusal, short};
use crate::io::binary::first_bytes;
use crate::io::channels::Picker;
use crate::io::context::{DEFLATE_RATIO, Parsed, check_plausible, malformed, offset, unsupported};
use crate::io::{Options, Place};

const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;

pub(super) struct Layout {
    size: [usize; 2],
    chunk_size: [usize; 2],
    channels: usize,
    /// Whether each channel has chunks of its own.
    is_planar: bool,
    /// The sample format, and the bytes of a sample.
    sample: (u16, usize),
    /// The decoder turns such samples over, which is undone here.
    white_is_zero: bool,
    best_ratio: u64,
    offsets: Vec<u64>,
    lengths: Vec<u64>,
}

impl Layout {
    pub fn new(
        decoder: &mut Decoder,
        size: [usize; 2],
        colour: ColorType,
        white_is_zero: bool,
    ) -> Parsed<Self> {
        let (format, bits) = (short(decoder, Tag::SampleFormat)?.unwrap_or(UNSIGNED), colour.bit_depth());
        if !matches!((format, bits), (UNSIGNED | SIGNED, 8 | 16 | 32 | 64) | (FLOAT, 16 | 32 | 64)) {
            return Err(unsupported(format!(
                "TIFF samples of {bits} bits in sample format {format} are not read"
            )));
        }
        let tags = match decoder.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let [offsets, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(refusal));
        let (width, height) = decoder.chunk_dimensions();
        Ok(Self {
            size,
            chunk_size: [width as usize, height as usize],
            channels: colour.num_samples().into(),
            is_planar: short(decoder, Tag::PlanarConfiguration)? == Some(2),
            sample: (format, usize::from(bits / 8)),
            white_is_zero,
            best_ratio: best_ratio(short(decoder, Tag::Compression)?.unwrap_or(1))?,
            offsets: offsets?,
            lengths: lengths?,
        })
    }

    pub fn white(&self) -> Option<f32> {
        match self.sample {
            (UNSIGNED, 1) => Some(255.0),
            (UNSIGNED, 2) => Some(65535.0),
            _ => None,
        }
    }

    fn pixel_bytes(&self) -> usize {
        self.sample.1 * if self.is_planar { 1 } else { self.channels }
    }

    pub fn read(&self, decoder: &mut Decoder, picker: &mut Picker, options: &Options) -> Parsed<Vec<f32>> {
        let ([columns, rows], [chunk_columns, chunk_rows]) = (self.size, self.chunk_size);
        let (across, down) = (columns.div_ceil(chunk_columns), rows.div_ceil(chunk_rows));
        let padded = [across, chunk_columns, rows, self.channels, self.sample.1];
        options
            .check_bytes(padded.iter().fold(1, |bytes: u64, &factor| bytes.saturating_mul(factor as u64)))?;
        let planes = if self.is_planar { self.channels } else { 1 };
        let used: Vec<_> = (0..planes).filter(|&plane| !self.is_planar || picker.uses(plane)).collect();
        let chunks =
            |position: usize| used.iter().map(move |&plane| (plane, plane * across * down + position));
        let height_at = |position: usize| chunk_rows.min(rows - position / across * chunk_rows);
        let file_length = decoder.inner().get_ref().len();
        for position in 0..across * down {
            chunks(position)
                .try_for_each(|(_, chunk)| self.check(chunk, height_at(position), file_length))?;
        }

        let (mut values, mut buffers) = (Vec::new(), vec![Vec::new(); planes]);
        let (convert, pixel_bytes) = (self.converter(), self.pixel_bytes());
        for position in 0..across * down {
            let (left, top) = (position % across * chunk_columns, position / across * chunk_rows);
            let (width, height) = (chunk_columns.min(columns - left), height_at(position));
            let is_sparse = chunks(position).any(|(_, chunk)| self.lengths[chunk] == 0);
            if !is_sparse {
                for (plane, chunk) in chunks(position) {
                    self.decode(decoder, chunk, &mut buffers[plane], options)?;
                }
            }
            grow(&mut values, (top + height) * columns, rows * columns);
            for row in (0..height).filter(|_| !is_sparse) {
                for (pixel, value) in
                    (row * width..).zip(&mut values[(top + row) * columns + left..][..width])
                {
                    *value = picker.height(|channel| {
                        let (plane, within) = if self.is_planar { (channel, 0) } else { (0, channel) };
                        convert(&buffers[plane][pixel * pixel_bytes + within * self.sample.1..])
                    });
                }
            }
        }
        Ok(values)
    }

    /// Refuses a chunk that is not all in the file, or is too short for its samples.
    fn check(&self, chunk: usize, height: usize, file_length: usize) -> Parsed<()> {
        let (Some(&start), Some(&length)) = (self.offsets.get(chunk), self.lengths.get(chunk)) else {
            return Err(malformed(format!("the file does not say where strip or tile {chunk} is")));
        };
        if length == 0 {
            return Ok(());
        }
        if start.saturating_add(length) > file_length as u64 {
            let cause = format!("the file is cut short: strip or tile {chunk} lies beyond its end");
            return Err(malformed(cause).at(offset(file_length)));
        }
        let unpacked = self.chunk_size[0] * height * self.pixel_bytes();
        check_plausible(unpacked as u64, length as usize, self.best_ratio)
            .map_err(|error| error.at(Place::Offset(start)))
    }

    fn decode(
        &self,
        decoder: &mut Decoder,
        chunk: usize,
        buffer: &mut Vec<u8>,
        options: &Options,
    ) -> Parsed<()> {
        let place = Place::Offset(self.offsets[chunk]);
        // In later planes the decoder counts the padding below the picture too.
        let (width, height) = decoder.chunk_data_dimensions(chunk as u32);
        let length = (u64::from(width) * u64::from(height)).saturating_mul(self.pixel_bytes() as u64);
        options.check_bytes(length)?;
        check_plausible(length, self.lengths[chunk] as usize, self.best_ratio)
            .map_err(|error| error.at(place))?;
        buffer.resize(length as usize, 0);
        decoder.read_chunk_bytes(chunk as u32, buffer).map_err(|error| refusal(error).at(place))?;
        if self.white_is_zero && self.sample.0 == UNSIGNED {
            buffer.iter_mut().for_each(|byte| *byte = !*byte);
        }
        Ok(())
    }

    fn converter(&self) -> fn(&[u8]) -> f32 {
        macro_rules! cast {
            ($type:ty) => {
                |bytes| <$type>::from_ne_bytes(first_bytes(bytes)) as f32
            };
        }
        match self.sample {
            (UNSIGNED, 1) => cast!(u8),
            (UNSIGNED, 2) => cast!(u16),
            (UNSIGNED, 4) => cast!(u32),
            (UNSIGNED, _) => cast!(u64),
            (SIGNED, 1) => cast!(i8),
            (SIGNED, 2) => cast!(i16),
            (SIGNED, 4) => cast!(i32),
            (SIGNED, _) => cast!(i64),
            (_, 2) => |bytes| half::f16::from_ne_bytes(first_bytes(bytes)).to_f32(),
            (_, 4) if self.white_is_zero => |bytes| 1.0 - f32::from_ne_bytes(first_bytes(bytes)),
            (_, 4) => |bytes| f32::from_ne_bytes(first_bytes(bytes)),
            _ if self.white_is_zero => |bytes| (1.0 - f64::from_ne_bytes(first_bytes(bytes))) as f32,
            _ => cast!(f64),
        }
    }
}

/// Lengthens `values` with holes as chunks decode, never reserving more than `whole`.
fn grow(values: &mut Vec<f32>, length: usize, whole: usize) {
    if length > values.capacity() {
        values.reserve_exact((2 * length).min(whole) - values.len());
    }
    values.resize(length, f32::NAN);
}

/// The most bytes that one stored byte can stand for, if the compression is read at all.
fn best_ratio(compression: u16) -> Parsed<u64> {
    let name = match compression {
        1 => return Ok(1),
        32773 => return Ok(64),
        8 | 32946 => return Ok(DEFLATE_RATIO),
        5 | 7 => return Ok(4096),
        50000 if cfg!(feature = "tiff-zstd") => return Ok(1 << 16),
        50000 => return Err(unsupported("ZSTD compression needs groundline's cargo feature `tiff-zstd`")),
        2..=4 => "CCITT fax",
        6 => "old-style JPEG",
        34712 => "JPEG 2000",
        34887 => "LERC",
        34925 => "LZMA",
        50001 => "WebP",
        50002 | 52546 => "JPEG XL",
        _ => "this",
    };
    Err(unsupported(format!(
        "{name} compression ({compression}) is not read; convert the file with `gdal_translate -co COMPRESS=DEFLATE`"
    )))
}
