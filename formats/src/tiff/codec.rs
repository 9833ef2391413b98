//! The compressions of a TIFF. Output grows as it is unpacked, never by what a header promises.

use std::borrow::Cow;
use std::io::Read;

use flate2::{Decompress, FlushDecompress, Status};
use weezl::{BitOrder, LzwStatus};

use crate::context::{DEFLATE_RATIO, Parsed, unsupported};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
}

impl Codec {
    pub fn new(compression: u64) -> Parsed<Self> {
        let name = match compression {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstd),
            2..=4 => "CCITT fax",
            6 | 7 => "JPEG",
            34712 => "JPEG 2000",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => "this",
        };
        Err(unsupported(format!(
            "{name} compression ({compression}) is not read; convert the file with `gdal_translate -co COMPRESS=DEFLATE`"
        )))
    }

    /// The most bytes that one packed byte can stand for.
    pub fn best_ratio(self) -> usize {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => DEFLATE_RATIO as usize,
            Self::Lzw => 4096,
            Self::Zstd => 1 << 15,
        }
    }

    /// Stops soon after `limit` bytes, if there is anything to unpack. None if the data is damaged.
    pub fn unpack(self, packed: Cow<[u8]>, limit: usize) -> Option<Vec<u8>> {
        match self {
            Self::None => Some(packed.into_owned()),
            Self::Lzw => lzw(&packed, limit),
            Self::Deflate => inflate(&packed, limit),
            Self::PackBits => pack_bits(&packed, limit),
            Self::Zstd => {
                let mut bytes = Vec::new();
                ruzstd::decoding::StreamingDecoder::new(&*packed)
                    .ok()?
                    .take(limit as u64)
                    .read_to_end(&mut bytes)
                    .ok()?;
                Some(bytes)
            }
        }
    }
}

fn inflate(packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let (mut decoder, mut bytes) = (Decompress::new(true), Vec::new());
    // One byte of room lets the stream end, so that its checksum is tested.
    while bytes.len() <= limit {
        let (read, written) = (decoder.total_in() as usize, bytes.len());
        bytes.reserve_exact((limit + 1 - written).min(written.max(packed.len().saturating_mul(16)).max(1)));
        match decoder.decompress_vec(&packed[read..], &mut bytes, FlushDecompress::None).ok()? {
            Status::StreamEnd => break,
            _ if bytes.len() < bytes.capacity() => return None,
            _ => {}
        }
    }
    Some(bytes)
}

fn lzw(mut packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    // Files from before TIFF 6 start with the clear code lowest bit first.
    let mut decoder = match packed {
        [0, second, ..] if second & 1 == 1 => weezl::decode::Decoder::new(BitOrder::Lsb, 8),
        _ => weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8),
    };
    let (mut bytes, mut length) = (Vec::new(), 0);
    while length < limit {
        bytes.resize((length + (1 << 16)).min(limit), 0);
        let step = decoder.decode_bytes(packed, &mut bytes[length..]);
        (packed, length) = (&packed[step.consumed_in..], length + step.consumed_out);
        match step.status {
            Err(_) if length < limit => return None,
            Ok(LzwStatus::Done) => break,
            Ok(LzwStatus::NoProgress) if step.consumed_in + step.consumed_out == 0 => break,
            _ => {}
        }
    }
    bytes.truncate(length);
    Some(bytes)
}

fn pack_bits(mut packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < limit
        && let Some(&code) = packed.split_off_first()
    {
        match usize::from(code) {
            literal @ 0..128 => bytes.extend(packed.split_off(..=literal)?),
            128 => {}
            run => bytes.resize(bytes.len() + 257 - run, *packed.split_off_first()?),
        }
    }
    Some(bytes)
}
