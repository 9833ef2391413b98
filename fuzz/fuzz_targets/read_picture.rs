//! Reads arbitrary bytes as PNG, BMP, JPEG, EXR, PGM and TGA.

#![no_main]

mod reading;

use groundline_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reading::check(
    bytes,
    &[Format::Png, Format::Bmp, Format::Jpeg, Format::Exr, Format::Pgm, Format::Tga]
));
