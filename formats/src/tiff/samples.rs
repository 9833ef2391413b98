//! The sample types and predictors of a TIFF.

use super::tags::{Directory, unsigned};
use crate::context::{Parsed, malformed, unsupported};

const BITS_PER_SAMPLE: u16 = 258;
const FILL_ORDER: u16 = 266;
const PREDICTOR: u16 = 317;
const SAMPLE_FORMAT: u16 = 339;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    /// Each sample is the difference from the pixel before.
    Samples,
    /// A row holds all the highest bytes, then the next ones, each as a difference.
    Bytes,
}

#[derive(Clone, Copy)]
pub(super) struct SampleType {
    pub bits: usize,
    kind: Kind,
    predictor: Predictor,
    is_big_endian: bool,
}

impl SampleType {
    /// Little-endian `f32`.
    pub const FLOAT: Self =
        Self { bits: 32, kind: Kind::Float, predictor: Predictor::None, is_big_endian: false };

    pub fn new(tags: &Directory, is_compressed: bool) -> Parsed<Self> {
        let shared = |tag| match &tags.integers(tag)?[..] {
            [] => Ok(1),
            [first, rest @ ..] if rest.iter().all(|other| other == first) => Ok(*first),
            _ => Err(unsupported("bands with different sample types are not read")),
        };
        let (bits, format) = (shared(BITS_PER_SAMPLE)?, shared(SAMPLE_FORMAT)?);
        let kind = match (format, bits) {
            (1 | 4, 1..=16 | 32 | 64) => Kind::Unsigned,
            (2, 8 | 16 | 32 | 64) => Kind::Signed,
            (3, 16 | 32 | 64) => Kind::Float,
            _ => {
                return Err(unsupported(format!(
                    "samples of {bits} bits in sample format {format} are not read"
                )));
            }
        };
        let predictor = match tags.integer(PREDICTOR)?.filter(|_| is_compressed).unwrap_or(1) {
            1 => Predictor::None,
            2 if bits % 8 == 0 => Predictor::Samples,
            3 if kind == Kind::Float => Predictor::Bytes,
            other => return Err(malformed(format!("predictor {other} does not fit these samples"))),
        };
        if tags.integer(FILL_ORDER)? == Some(2) {
            return Err(unsupported("a TIFF with its bits in reverse order is not read"));
        }
        Ok(Self { bits: bits as usize, kind, predictor, is_big_endian: tags.is_big_endian })
    }

    /// The highest value, if the type is unsigned and narrow enough to be a shade of grey.
    pub fn white(self) -> Option<f32> {
        (self.kind == Kind::Unsigned && self.bits <= 16).then(|| ((1_u32 << self.bits) - 1) as f32)
    }

    /// Fills `values` with the first samples of a stored `row` that has `channels` to a pixel.
    pub fn read_row(self, row: &mut [u8], channels: usize, values: &mut [f32]) {
        // Each type gets loops of its own, with no branch in them, so that they vectorise.
        match (self.kind, self.bits) {
            (Kind::Unsigned, 8) => self.read_whole::<1>(row, channels, values, |bits| (bits as u8).into()),
            (Kind::Unsigned, 16) => self.read_whole::<2>(row, channels, values, |bits| (bits as u16).into()),
            (Kind::Unsigned, 32) => self.read_whole::<4>(row, channels, values, |bits| bits as u32 as f32),
            (Kind::Unsigned, 64) => self.read_whole::<8>(row, channels, values, |bits| bits as f32),
            (Kind::Signed, 8) => self.read_whole::<1>(row, channels, values, |bits| (bits as i8).into()),
            (Kind::Signed, 16) => self.read_whole::<2>(row, channels, values, |bits| (bits as i16).into()),
            (Kind::Signed, 32) => self.read_whole::<4>(row, channels, values, |bits| bits as i32 as f32),
            (Kind::Signed, _) => self.read_whole::<8>(row, channels, values, |bits| bits as i64 as f32),
            (Kind::Float, 16) => {
                self.read_whole::<2>(row, channels, values, |bits| half::f16::from_bits(bits as u16).to_f32())
            }
            (Kind::Float, 32) => {
                self.read_whole::<4>(row, channels, values, |bits| f32::from_bits(bits as u32))
            }
            (Kind::Float, _) => {
                self.read_whole::<8>(row, channels, values, |bits| f64::from_bits(bits) as f32)
            }
            (Kind::Unsigned, bits) => {
                for (index, value) in values.iter_mut().enumerate() {
                    let (start, end) = (index * bits, (index + 1) * bits);
                    let spanned = unsigned(&row[start / 8..end.div_ceil(8)], true);
                    *value = (spanned >> (end.next_multiple_of(8) - end) & ((1 << bits) - 1)) as f32;
                }
            }
        }
    }

    /// `convert` gives the sample that is in the lowest `WIDTH` bytes of a number.
    fn read_whole<const WIDTH: usize>(
        self,
        row: &mut [u8],
        channels: usize,
        values: &mut [f32],
        convert: impl Fn(u64) -> f32,
    ) {
        let count = row.len() / WIDTH;
        if self.predictor == Predictor::Bytes {
            running_sums(row, channels);
            let planes: [&[u8]; WIDTH] = std::array::from_fn(|plane| &row[plane * count..][..values.len()]);
            for (index, value) in values.iter_mut().enumerate() {
                *value = convert(planes.iter().fold(0, |bits, plane| bits << 8 | u64::from(plane[index])));
            }
            return;
        }
        let samples = row.as_chunks_mut::<WIDTH>().0;
        if self.is_big_endian {
            samples.iter_mut().for_each(|sample| sample.reverse());
        }
        let widen = |sample: &[u8; WIDTH]| {
            let mut bytes = [0; 8];
            bytes[..WIDTH].copy_from_slice(sample);
            u64::from_le_bytes(bytes)
        };
        if self.predictor == Predictor::None {
            return values
                .iter_mut()
                .zip(&*samples)
                .for_each(|(value, sample)| *value = convert(widen(sample)));
        }
        for channel in 0..channels {
            let mut sum = 0_u64;
            for index in (channel..values.len().min(samples.len())).step_by(channels) {
                sum = sum.wrapping_add(widen(&samples[index]));
                values[index] = convert(sum);
            }
        }
    }
}

/// Adds to each byte all those a multiple of `stride` before it. The sum stays in a register: through memory, each
/// byte would wait for the store of the last.
fn running_sums(bytes: &mut [u8], stride: usize) {
    let add = |sum: u8, byte: &mut u8| {
        *byte = byte.wrapping_add(sum);
        *byte
    };
    match stride {
        1 => _ = bytes.iter_mut().fold(0, add),
        _ => (0..stride).for_each(|start| _ = bytes[start..].iter_mut().step_by(stride).fold(0, add)),
    }
}
