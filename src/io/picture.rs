//! PNG, BMP and JPEG heightmaps.

use std::io::Cursor;

use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::binary::Fields;
use super::channels::{Channels, Picker};
use super::context::{Context, DEFLATE_RATIO, Parsed, check_plausible, malformed, offset, unsupported};
use super::raster::Raster;
use super::{FileError, Format, Options};

/// A decoded picture, row by row from the top.
pub(super) struct Pixels {
    pub size: [usize; 2],
    pub colour: image::ColorType,
    /// One or two to a channel, in this machine's order.
    pub bytes: Vec<u8>,
}

pub(super) fn read_pixels(bytes: &[u8], format: Format, context: &Context) -> Parsed<Pixels> {
    let (codec, header) = match format {
        Format::Png => (ImageFormat::Png, png_header(bytes)?),
        Format::Bmp => (ImageFormat::Bmp, bmp_header(bytes)?),
        _ => (ImageFormat::Jpeg, jpeg_header(bytes)?),
    };
    let [columns, rows] = header.size.map(|side| side as usize);
    let count = context.options.check_size(columns, rows)?;
    check_plausible((count as u64).saturating_mul(header.bits) / 8, bytes.len(), header.best_ratio)
        .map_err(|error| error.at(offset(bytes.len())))?;

    let mut source = Cursor::new(bytes);
    let decoded = decode(&mut source, codec, header.size, context.options);
    let (colour, pixels) = decoded.map_err(|error| error.at(offset(source.position() as usize)))?;
    Ok(Pixels { size: [columns, rows], colour, bytes: pixels })
}

pub(super) fn read(bytes: &[u8], format: Format, context: &mut Context) -> Parsed<Raster> {
    let Pixels { size: [columns, _], colour, bytes: pixels } = read_pixels(bytes, format, context)?;
    // The tolerance allows for dithering, and for the noise of a JPEG's colour planes.
    let grey_tolerance = if format == Format::Jpeg { 12.0 } else { 2.0 };
    let channel_count = usize::from(colour.channel_count());
    let is_wide = colour.bytes_per_pixel() > colour.channel_count();
    let channels = Channels {
        count: channel_count,
        is_colour: colour.has_color(),
        alpha: colour.has_alpha().then_some(channel_count - 1),
        white: Some(if is_wide { 65535.0 } else { 255.0 }),
        grey_tolerance,
        is_map: false,
    };
    let mut picker = Picker::new(channels, context)?;
    let values = if is_wide {
        let pixels = pixels.as_chunks().0.chunks_exact(channel_count);
        pixels.map(|pixel| picker.height(|channel| u16::from_ne_bytes(pixel[channel]).into())).collect()
    } else {
        pixels
            .chunks_exact(channel_count)
            .map(|pixel| picker.height(|channel| pixel[channel].into()))
            .collect()
    };
    Ok(Raster { white: picker.finish(context)?, ..Raster::new(columns, values) })
}

fn decode(
    source: &mut Cursor<&[u8]>,
    codec: ImageFormat,
    size: [u32; 2],
    options: &Options,
) -> Parsed<(ColorType, Vec<u8>)> {
    let decoder = ImageReader::with_format(source, codec).into_decoder().map_err(refusal)?;
    if <[u32; 2]>::from(decoder.dimensions()) != size {
        return Err(malformed("the file gives two different sizes"));
    }
    options.check_bytes(decoder.total_bytes())?;
    let (colour, mut pixels) = (decoder.color_type(), vec![0; decoder.total_bytes() as usize]);
    decoder.read_image(&mut pixels).map_err(refusal)?;
    Ok((colour, pixels))
}

fn refusal(error: ImageError) -> Box<FileError> {
    match error {
        ImageError::Unsupported(error) => unsupported(error.to_string()),
        ImageError::IoError(_) => malformed("the picture is cut short"),
        error => malformed(error.to_string()),
    }
}

/// What is needed to refuse a file before its decoder allocates.
struct Header {
    size: [u32; 2],
    /// The stored bits of a pixel, at least.
    bits: u64,
    best_ratio: u64,
}

fn png_header(bytes: &[u8]) -> Parsed<Header> {
    let mut fields = Fields::new(bytes);
    if !bytes.starts_with(b"\x89PNG") {
        return Err(malformed("the file does not start as a PNG does").at(offset(0)));
    }
    if &fields.take(16)?[12..] != b"IHDR" {
        return Err(malformed("the PNG header is missing or damaged").at(offset(12)));
    }
    let size = [fields.u32()?, fields.u32()?].map(u32::swap_bytes);
    let [depth, colour_type] = fields.array()?;
    let channels = match colour_type {
        2 => 3,
        4 => 2,
        6 => 4,
        _ => 1,
    };
    Ok(Header { size, bits: u64::from(depth) * channels, best_ratio: DEFLATE_RATIO })
}

fn bmp_header(bytes: &[u8]) -> Parsed<Header> {
    let mut fields = Fields::new(bytes);
    if !fields.take(14)?.starts_with(b"BM") {
        return Err(malformed("the file does not start as a BMP does").at(offset(0)));
    }
    let is_core = fields.u32()? == 12;
    let mut side = || if is_core { fields.u16().map(u32::from) } else { fields.u32() };
    let size = [side()?, side()?].map(|side| side.cast_signed().unsigned_abs());
    let (_planes, bits) = (fields.u16()?, fields.u16()?);
    let is_run_length = !is_core && matches!(fields.u32()?, 1 | 2);
    Ok(Header { size, bits: bits.into(), best_ratio: if is_run_length { DEFLATE_RATIO } else { 1 } })
}

/// Also makes sure that the picture ends: the decoder would fill a cut one with grey.
fn jpeg_header(bytes: &[u8]) -> Parsed<Header> {
    let mut fields = Fields::new(bytes);
    if fields.array()? != [0xFF, 0xD8] {
        return Err(malformed("the file does not start as a JPEG does").at(offset(0)));
    }
    let mut size = None;
    loop {
        let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 1 | 0xD0..=0xD8 | 0xFF);
        let Some(distance) = fields.rest().windows(2).position(is_marker) else {
            return Err(malformed("the JPEG data is cut short").at(offset(bytes.len())));
        };
        let marker = fields.take(distance + 2)?[distance + 1];
        if marker == 0xD9 {
            // A block of 64 pixels takes at least one bit.
            let header = size.map(|size| Header { size, bits: 1, best_ratio: 64 });
            return header.ok_or_else(|| malformed("the JPEG has no picture").at(offset(fields.position())));
        }
        let length = usize::from(fields.u16()?.swap_bytes());
        let mut segment = fields.section(length.saturating_sub(2))?;
        if matches!(marker, 0xC0..=0xCF) && !matches!(marker, 0xC4 | 0xC8 | 0xCC) {
            let ([precision], rows, columns) = (segment.array()?, segment.u16()?, segment.u16()?);
            if marker > 0xC2 || precision != 8 {
                return Err(unsupported(
                    "lossless, arithmetic and 12-bit JPEG are not read; convert it to PNG",
                ));
            }
            size = Some([columns, rows].map(|side| side.swap_bytes().into()));
        }
    }
}
