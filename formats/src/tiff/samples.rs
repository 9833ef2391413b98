//! The sample types and predictors of a TIFF.

use super::tags::{Directory, unsigned};
use crate::binary::first_bytes;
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

    /// Replaces `values` with the samples of a stored `row` that has `channels` to a pixel.
    pub fn read_row(self, row: &mut [u8], channels: usize, values: &mut Vec<f32>) {
        match self.bits {
            8 => self.read_whole::<1>(row, channels, values),
            16 => self.read_whole::<2>(row, channels, values),
            32 => self.read_whole::<4>(row, channels, values),
            64 => self.read_whole::<8>(row, channels, values),
            bits => values.extend((0..row.len() * 8 / bits).map(|index| {
                let (start, end) = (index * bits, (index + 1) * bits);
                let spanned = unsigned(&row[start / 8..end.div_ceil(8)], true);
                (spanned >> (end.next_multiple_of(8) - end) & ((1 << bits) - 1)) as f32
            })),
        }
    }

    fn read_whole<const WIDTH: usize>(self, row: &mut [u8], channels: usize, values: &mut Vec<f32>) {
        let count = row.len() / WIDTH;
        let stored = |row: &[u8], index: usize| {
            unsigned(&first_bytes::<WIDTH>(&row[index * WIDTH..]), self.is_big_endian)
        };
        match self.predictor {
            Predictor::None => values.extend((0..count).map(|index| self.value::<WIDTH>(stored(row, index)))),
            Predictor::Samples => {
                let mut sums = vec![0_u64; channels];
                values.extend((0..count).zip((0..channels).cycle()).map(|(index, channel)| {
                    sums[channel] = sums[channel].wrapping_add(stored(row, index));
                    self.value::<WIDTH>(sums[channel])
                }));
            }
            Predictor::Bytes => {
                (channels..row.len())
                    .for_each(|index| row[index] = row[index].wrapping_add(row[index - channels]));
                let gather = |index| std::array::from_fn::<_, WIDTH, _>(|plane| row[plane * count + index]);
                values.extend((0..count).map(|index| self.value::<WIDTH>(unsigned(&gather(index), true))));
            }
        }
    }

    /// The sample in the lowest `WIDTH` bytes of `bits`.
    fn value<const WIDTH: usize>(self, bits: u64) -> f32 {
        let spare = 64 - 8 * WIDTH;
        match (self.kind, WIDTH) {
            (Kind::Unsigned, _) => (bits << spare >> spare) as f32,
            (Kind::Signed, _) => ((bits << spare).cast_signed() >> spare) as f32,
            (Kind::Float, 2) => half::f16::from_bits(bits as u16).to_f32(),
            (Kind::Float, 4) => f32::from_bits(bits as u32),
            (Kind::Float, _) => f64::from_bits(bits) as f32,
        }
    }
}
