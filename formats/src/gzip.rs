//! A file of any format, packed with gzip, as elevation tiles are served.

use std::io::{ErrorKind, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::context::{DEFLATE_RATIO, Parsed, malformed};
use super::format::HEAD;
use super::{FileError, Format, Options, memory};

/// Bare samples can start with any bytes, so a name or an option that says so wins.
pub(crate) fn is_packed(bytes: &[u8], name: &Path, options: &Options) -> bool {
    let may_be_samples = options.format.or(Format::from_name(name)).is_some_and(Format::is_headerless);
    bytes.starts_with(b"\x1F\x8B\x08") && (!may_be_samples || inner_name(name) != name)
}

/// The name without its `.gz`.
pub(crate) fn inner_name(name: &Path) -> std::borrow::Cow<'_, Path> {
    match name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        true => name.with_extension("").into(),
        false => name.into(),
    }
}

/// `screen` is shown the head and the length of what is within, and may refuse the rest.
pub(crate) fn unpack(
    packed: &[u8],
    options: &Options,
    screen: impl FnOnce(&[u8], usize) -> Parsed<()>,
) -> Parsed<Vec<u8>> {
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::OutOfMemory => FileError::io(&error),
        _ => malformed(format!("the gzip data is damaged or cut short: {error}")),
    };
    // The trailer's length wraps at 4 GiB and counts only the last member, so a dry run measures it.
    let most = options.max_bytes.min((packed.len() as u64).saturating_mul(DEFLATE_RATIO));
    let mut dry_run = MultiGzDecoder::new(packed).take(most.saturating_add(1));
    let length = std::io::copy(&mut dry_run, &mut std::io::sink()).map_err(failed)?;
    options.check_bytes(length)?;
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(packed), Vec::new());
    if length > HEAD as u64 {
        (&mut decoder).take(HEAD as u64).read_to_end(&mut bytes).map_err(failed)?;
        screen(&bytes, length as usize)?;
    }
    let rest = length as usize - bytes.len();
    memory::reserve_exact(&mut bytes, rest)?;
    decoder.read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
