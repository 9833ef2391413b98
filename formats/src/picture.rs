//! PNG, BMP, JPEG, TGA and PGM heightmaps.

use std::io::Cursor;

use image::{ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::binary::Fields;
use super::channels::{Channels, Picker};
use super::context::{Context, DEFLATE_RATIO, Parsed, check_plausible, malformed, offset, unsupported};
use super::geo::sidecars;
use super::orientation::Orientation;
use super::raster::Raster;
use super::{FileError, FileErrorKind, Format, Options, memory};

/// A decoded picture, row by row as it is stored.
#[derive(Debug)]
pub(crate) struct Pixels {
    pub size: [usize; 2],
    pub colour: image::ColorType,
    /// One or two to a channel, in this machine's order.
    pub bytes: Vec<u8>,
    /// The highest value of a channel.
    pub white: f32,
    pub orientation: Orientation,
}

/// Checked against the limits.
fn header(bytes: &[u8], format: Format, options: &Options) -> Parsed<(ImageFormat, Header)> {
    let (codec, header) = match format {
        Format::Tga => (ImageFormat::Tga, tga_header(bytes)?),
        Format::Png => (ImageFormat::Png, png_header(bytes)?),
        Format::Bmp => (ImageFormat::Bmp, bmp_header(bytes)?),
        _ => (ImageFormat::Jpeg, jpeg_header(bytes)?),
    };
    header.check(bytes, options).map(|()| (codec, header))
}

pub(crate) fn read_pixels(bytes: &[u8], format: Format, context: &Context) -> Parsed<Pixels> {
    #[cfg(feature = "pgm")]
    if format == Format::Pgm {
        return read_pgm(bytes, context);
    }
    let (codec, header) = header(bytes, format, context.options)?;
    if format == Format::Jpeg {
        // Its decoder keeps two bytes for each coefficient, and a copy of the picture.
        memory::check_free(
            (header.size[0] as usize * header.size[1] as usize).saturating_mul(6 * header.planes),
        )?;
    }
    let mut source = Cursor::new(bytes);
    let decoder = ImageReader::with_format(&mut source, codec).into_decoder().map_err(refusal);
    let pixels = decoder.and_then(|decoder| decode(decoder, header.size, context.options));
    pixels.map_err(|error| match error.kind() {
        FileErrorKind::Io(_) => error,
        _ => error.at(offset(source.position() as usize)),
    })
}

/// The decoder would stretch the samples to fill their type, so it is given a header whose maximum does that already.
#[cfg(feature = "pgm")]
fn read_pgm(bytes: &[u8], context: &Context) -> Parsed<Pixels> {
    use std::io::Read;

    use image::codecs::pnm::{PnmDecoder, PnmSubtype};

    let (samples, header) =
        PnmDecoder::new(bytes).map_err(|error| refusal(error).at(offset(0)))?.into_inner();
    if !matches!(header.subtype(), PnmSubtype::Graymap(_)) {
        return Err(unsupported("of the Netpbm formats, only PGM is read; convert the picture to PNG"));
    }
    let (size, white) = ([header.width(), header.height()], header.maximal_sample());
    Header::new(size, 8, 1).check(bytes, context.options)?;
    let magic = header.subtype().magic_constant().escape_ascii();
    let unscaled = format!("{magic} {} {} {}\n", size[0], size[1], if white > 255 { 65535 } else { 255 });
    let decoder = PnmDecoder::new(unscaled.as_bytes().chain(samples)).map_err(refusal)?;
    Ok(Pixels { white: white as f32, ..decode(decoder, size, context.options)? })
}

pub(crate) fn read(bytes: &[u8], format: Format, context: &mut Context) -> Parsed<Raster> {
    if context.is_outline && format != Format::Pgm {
        return Ok(Raster::outline(header(bytes, format, context.options)?.1.size.map(|side| side as usize)));
    }
    let pixels = match bytes {
        // A TGA of grey in 16 bits, none of which are alpha.
        [_, _, 3 | 11, ..]
            if format == Format::Tga && matches!(bytes.get(16..18), Some([16, own]) if own & 15 == 0) =>
        {
            read_wide_tga(bytes, context)?
        }
        _ => read_pixels(bytes, format, context)?,
    };
    let Pixels { size: [columns, _], colour, bytes: mut pixels, mut white, orientation } = pixels;
    // The decoder stretches a PNG's grey of under 8 bits to fill a byte.
    if let (Format::Png, Some(&[bits @ (1 | 2 | 4), 0])) = (format, bytes.get(24..26)) {
        let highest = (1_u8 << bits) - 1;
        pixels.iter_mut().for_each(|sample| *sample /= 255 / highest);
        white = highest.into();
    }
    let has_key_colour = format == Format::Png && has_png_chunk(bytes, b"tRNS");
    // The tolerance allows for dithering, and for the noise of a JPEG's colour planes.
    let grey_tolerance = if format == Format::Jpeg { 12.0 } else { 2.0 };
    let channel_count = usize::from(colour.channel_count());
    let is_wide = colour.bytes_per_pixel() > colour.channel_count();
    let channels = Channels {
        count: channel_count,
        is_colour: colour.has_color(),
        alpha: colour.has_alpha().then_some(channel_count - 1),
        white: Some(white),
        grey_tolerance,
        is_map: has_key_colour || sidecars::has_position(context),
        has_key_colour,
        ..Channels::PLAIN
    };
    let mut picker = Picker::new(channels, context)?;
    let values = if is_wide {
        let pixels = pixels.as_chunks().0.chunks_exact(channel_count);
        memory::collect(
            pixels.map(|pixel| picker.height(|channel| u16::from_ne_bytes(pixel[channel]).into())),
        )?
    } else {
        let pixels = pixels.chunks_exact(channel_count);
        memory::collect(pixels.map(|pixel| picker.height(|channel| pixel[channel].into())))?
    };
    Ok(Raster { orientation, ..picker.finish(columns, values, context)? })
}

/// The decoder knows such a file only as grey and alpha, which have the same layout.
fn read_wide_tga(bytes: &[u8], context: &Context) -> Parsed<Pixels> {
    let mut with_alpha = memory::collect(bytes.iter().copied())?;
    with_alpha[17] |= 8;
    let mut pixels = read_pixels(&with_alpha, Format::Tga, context)?;
    pixels
        .bytes
        .as_chunks_mut()
        .0
        .iter_mut()
        .for_each(|pair| *pair = u16::from_le_bytes(*pair).to_ne_bytes());
    Ok(Pixels { colour: image::ColorType::L16, white: 65535.0, ..pixels })
}

/// Whether such a chunk comes before the pixels.
fn has_png_chunk(bytes: &[u8], kind: &[u8; 4]) -> bool {
    let next = |chunk: &&[u8]| Some(12 + u64::from(u32::from_be_bytes(*chunk.first_chunk()?)));
    let chunks =
        std::iter::successors(bytes.get(8..), |chunk| chunk.get(usize::try_from(next(chunk)?).ok()?..));
    chunks.map_while(|chunk| chunk.get(4..8)).take_while(|own| own != b"IDAT").any(|own| own == kind)
}

fn decode(mut decoder: impl ImageDecoder, size: [u32; 2], options: &Options) -> Parsed<Pixels> {
    if <[u32; 2]>::from(decoder.dimensions()) != size {
        return Err(malformed("the file gives two different sizes"));
    }
    options.check_bytes(decoder.total_bytes())?;
    let (colour, mut bytes) = (decoder.color_type(), memory::zeroed(decoder.total_bytes() as usize)?);
    let orientation = Orientation::new(decoder.orientation().map_err(refusal)?.to_exif().into())?;
    decoder.read_image(&mut bytes).map_err(refusal)?;
    let white = if colour.bytes_per_pixel() > colour.channel_count() { 65535.0 } else { 255.0 };
    Ok(Pixels { size: size.map(|side| side as usize), colour, bytes, white, orientation })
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
    /// The components of a JPEG.
    planes: usize,
}

impl Header {
    fn new(size: [u32; 2], bits: u64, best_ratio: u64) -> Self {
        Self { size, bits, best_ratio, planes: 1 }
    }

    fn check(&self, file: &[u8], options: &Options) -> Parsed<()> {
        let count = options.check_size(self.size[0] as usize, self.size[1] as usize)?;
        check_plausible((count as u64).saturating_mul(self.bits) / 8, file.len(), self.best_ratio)
            .map_err(|error| error.at(offset(file.len())))
    }
}

fn tga_header(bytes: &[u8]) -> Parsed<Header> {
    let mut fields = Fields::new(bytes);
    let kind = fields.take(12)?[2];
    if !matches!(kind, 1..=3 | 9..=11) {
        return Err(malformed("the file does not start as a TGA does").at(offset(2)));
    }
    let (size, [bits]) = ([fields.u16()?, fields.u16()?].map(u32::from), fields.array()?);
    // A run is at most 128 pixels.
    Ok(Header::new(size, u64::from(bits).max(8), if kind > 8 { 128 } else { 1 }))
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
    Ok(Header::new(size, u64::from(depth) * channels, DEFLATE_RATIO))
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
    Ok(Header::new(size, bits.into(), if is_run_length { DEFLATE_RATIO } else { 1 }))
}

/// Also makes sure that the picture ends: the decoder would fill a cut one with grey.
fn jpeg_header(bytes: &[u8]) -> Parsed<Header> {
    let mut fields = Fields::new(bytes);
    if fields.array()? != [0xFF, 0xD8] {
        return Err(malformed("the file does not start as a JPEG does").at(offset(0)));
    }
    let mut header: Option<Header> = None;
    loop {
        let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 1 | 0xD0..=0xD8 | 0xFF);
        let Some(distance) = fields.rest().windows(2).position(is_marker) else {
            return Err(malformed("the JPEG data is cut short").at(offset(bytes.len())));
        };
        let marker = fields.take(distance + 2)?[distance + 1];
        if marker == 0xD9 {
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
            let (size, [planes]) = ([columns, rows].map(|side| side.swap_bytes().into()), segment.array()?);
            // A block of 64 pixels takes at least one bit.
            header = Some(Header { planes: planes.min(4).into(), ..Header::new(size, 1, 64) });
        }
    }
}
