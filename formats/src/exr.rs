//! OpenEXR heightmaps: one channel of the full-size level.

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::compression::Compression;
use exr::math::Vec2;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelList, SampleType};
use exr::meta::header::Header;
use exr::prelude::f16;

use super::context::{
    Context, Parsed, ambiguous, bad_option, check_plausible, malformed, offset, unsupported,
};
use super::raster::Raster;
use super::{Encoding, FileError, OptionName, memory};

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let mut source = Cursor::new(bytes);
    read_from(&mut source, context).map_err(|error| match error.option() {
        None => error.at(offset(source.position() as usize)),
        Some(_) => error,
    })
}

fn read_from(source: &mut Cursor<&[u8]>, context: &mut Context) -> Parsed<Raster> {
    let length = source.get_ref().len();
    let reader = exr::block::read(source, false).map_err(refusal)?;
    let header = reader.headers().first().ok_or_else(|| malformed("the file has no picture"))?.clone();
    let Vec2(columns, rows) = header.layer_size;
    let count = context.options.check_size(columns, rows)?;
    check_header(&header, length, context)?;
    if reader.headers().len() > 1 {
        context.warn(None, format!("only the first of {} parts was read", reader.headers().len()));
    }
    let channels = &header.channels;
    let chosen = choose_channel(channels, context)?;
    let is_guessed_red = context.options.encoding.is_none() && find_channel(channels, "R") == Some(chosen);
    let green = find_channel(channels, "G").filter(|_| is_guessed_red);

    let chunks = reader.filter_chunks(false, |_, _, block| block.layer == 0 && block.level == Vec2(0, 0));
    // Blocks come in any order, so they are kept until it is known that they fill the picture.
    let (mut blocks, mut is_colour) = (Vec::new(), false);
    let block_bytes =
        header.max_block_pixel_size().min(header.layer_size).area().saturating_mul(channels.bytes_per_pixel);
    let mut unpacked = chunks.map_err(refusal)?.sequential_decompressor(false);
    // The decoder holds a block packed, unpacked and reordered.
    while let Some(block) = memory::check_free(block_bytes.saturating_mul(3)).map(|()| unpacked.next())? {
        let block = block.map_err(refusal)?;
        if block.index.layer != 0 || block.index.level != Vec2(0, 0) {
            return Err(malformed("a block is not the one that the file's table promises"));
        }
        let heights = samples(&block, channels, chosen)?;
        if let Some(green) = green.filter(|_| !is_colour) {
            let differs = |(&green, &red): (&f32, &f32)| green != 0.0 && (green - red).abs() > 0.0;
            is_colour = samples(&block, channels, green)?.iter().zip(&heights).any(differs);
        }
        memory::push(&mut blocks, (block.index, heights))?;
    }
    if is_colour {
        context.warn(
            OptionName::Encoding,
            "the picture is in colour, and its red channel was taken as the height",
        );
    }
    blocks.sort_unstable_by_key(|(index, _)| (index.pixel_position.y(), index.pixel_position.x()));
    blocks.dedup_by_key(|(index, _)| index.pixel_position);
    if blocks.iter().map(|(_, heights)| heights.len()).sum::<usize>() != count {
        return Err(malformed("the blocks do not fill the picture"));
    }
    let mut values = memory::zeroed(count)?;
    for (index, heights) in blocks {
        let (Vec2(left, top), width) = (index.pixel_position, index.pixel_size.width());
        for (row, line) in (top..).zip(heights.chunks_exact(width)) {
            values[row * columns + left..][..width].copy_from_slice(line);
        }
    }
    Ok(Raster::new(columns, values))
}

fn check_header(header: &Header, length: usize, context: &Context) -> Parsed<()> {
    if header.deep || header.channels.list.iter().any(|channel| channel.sampling != Vec2(1, 1)) {
        return Err(unsupported("deep and subsampled EXR files are not read; save it as a plain one"));
    }
    let bytes_in = |size: Vec2<usize>| {
        (size.0 as u64).saturating_mul(size.1 as u64).saturating_mul(header.channels.bytes_per_pixel as u64)
    };
    let unpacked = bytes_in(header.layer_size);
    context.options.check_bytes(unpacked)?;
    if let BlockDescription::Tiles(tiles) = header.blocks {
        context.options.check_bytes(bytes_in(tiles.tile_size))?;
    }
    let best_ratio = if header.compression == Compression::Uncompressed { 1 } else { 1 << 16 };
    check_plausible(unpacked, length, best_ratio)
}

/// A channel by its name, or failing that by what follows its layer's name.
fn find_channel(channels: &ChannelList, wanted: &str) -> Option<usize> {
    let names = || channels.list.iter().map(|channel| channel.name.to_string());
    let ends_so =
        |name: String| name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(wanted));
    names().position(|name| name == wanted).or_else(|| names().position(ends_so))
}

/// Channels are sorted by name, so the first is usually alpha.
fn choose_channel(channels: &ChannelList, context: &mut Context) -> Parsed<usize> {
    let find = |name| find_channel(channels, name);
    let names: Vec<_> = channels.list.iter().map(|channel| channel.name.to_string()).collect();
    let listed = format!("the channels are {:?}", &names[..names.len().min(16)]);
    let Some(encoding) = context.options.encoding else {
        let others: Vec<_> =
            (0..names.len()).filter(|&index| names.len() == 1 || names[index] != "A").collect();
        let only = (others.len() == 1).then(|| others[0]);
        let plain = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        // A layer's Y beside its X is part of a normal or a position, and no luminance.
        let is_luminance =
            |&index: &usize| plain(&format!("{}X", &names[index][..names[index].len() - 1])).is_none();
        let usual =
            [find("height"), plain("Y"), plain("R"), find("Y").filter(is_luminance), find("R"), find("Y")];
        let chosen = usual.into_iter().flatten().next().or(only).ok_or_else(|| {
            ambiguous(OptionName::Encoding, format!("{listed}, so the encoding must say which is the height"))
        })?;
        if names.len() > 1 {
            context.assume(OptionName::Encoding, format!("{listed}, and {:?} is the height", names[chosen]));
        }
        return Ok(chosen);
    };
    let chosen = match encoding {
        Encoding::Red => find("R"),
        Encoding::Green => find("G"),
        Encoding::Blue => find("B"),
        Encoding::Alpha => find("A"),
        Encoding::Band(band) => usize::from(band).checked_sub(1).filter(|&index| index < names.len()),
        Encoding::TerrainRgb | Encoding::Terrarium => None,
    };
    chosen.ok_or_else(|| bad_option(OptionName::Encoding, format!("the encoding does not fit: {listed}")))
}

fn samples(block: &UncompressedBlock, channels: &ChannelList, channel: usize) -> Parsed<Vec<f32>> {
    fn push<T: exr::io::Data>(
        line: LineRef,
        values: &mut Vec<f32>,
        convert: fn(T) -> f32,
    ) -> exr::error::UnitResult {
        line.read_samples().try_for_each(|sample| sample.map(|sample| values.push(convert(sample))))
    }
    let count = block.index.pixel_size.area();
    if count == 0 || block.data.len() != count * channels.bytes_per_pixel {
        return Err(malformed("a block has the wrong length"));
    }
    let mut values = memory::with_capacity(count)?;
    for line in block.lines(channels).filter(|line| line.location.channel == channel) {
        match channels.list[channel].sample_type {
            SampleType::F16 => push(line, &mut values, f16::to_f32),
            SampleType::F32 => push(line, &mut values, |sample: f32| sample),
            SampleType::U32 => push(line, &mut values, |sample: u32| sample as f32),
        }
        .map_err(refusal)?;
    }
    Ok(values)
}

fn refusal(error: exr::error::Error) -> Box<FileError> {
    match error {
        exr::error::Error::NotSupported(what) => unsupported(format!("this EXR is not read: {what}")),
        error => malformed(format!("the EXR data is damaged or cut short: {error}")),
    }
}
