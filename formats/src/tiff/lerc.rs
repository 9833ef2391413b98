//! Esri's Limited Error Raster Compression. Unlike the other codecs it holds typed samples, and a mask of its own.

use lerc::SampleData;

use crate::context::Parsed;
use crate::memory;

/// The samples of a chunk as little-endian `f32`, with NaN where its mask says so. `None` if it is damaged, or is
/// not `columns` wide, at most `rows` high and `channels` deep.
pub(super) fn decode(blob: &[u8], [columns, rows]: [usize; 2], channels: usize) -> Parsed<Option<Vec<u8>>> {
    // An alpha channel that is only on or off is stored as the mask.
    let fits = |info: &lerc::LercInfo| {
        let is_deep = (channels.max(2) - 1..=channels).contains(&(info.depth as usize));
        info.width as usize == columns && info.height as usize <= rows && is_deep && info.bands == 1
    };
    if !lerc::decode_info(blob).is_ok_and(|info| fits(&info)) {
        return Ok(None);
    }
    memory::check_free((columns * rows * channels).saturating_mul(16))?;
    let Ok(image) = lerc::decode(blob) else { return Ok(None) };
    let sample = |index: usize| match &image.data {
        SampleData::I8(values) => values[index].into(),
        SampleData::U8(values) => values[index].into(),
        SampleData::I16(values) => values[index].into(),
        SampleData::U16(values) => values[index].into(),
        SampleData::I32(values) => values[index] as f32,
        SampleData::U32(values) => values[index] as f32,
        SampleData::F32(values) => values[index],
        SampleData::F64(values) => values[index] as f32,
    };
    let (depth, mut bytes) =
        (image.depth as usize, memory::with_capacity(4 * image.num_pixels() * channels)?);
    for pixel in 0..image.num_pixels() {
        let is_valid = image.mask().is_none_or(|mask| mask.is_valid(pixel));
        for channel in 0..channels {
            let value = match (channel < depth, is_valid) {
                (true, true) => sample(pixel * depth + channel),
                (true, false) => f32::NAN,
                (false, _) => 255.0 * f32::from(is_valid),
            };
            bytes.extend(value.to_le_bytes());
        }
    }
    Ok(Some(bytes))
}
