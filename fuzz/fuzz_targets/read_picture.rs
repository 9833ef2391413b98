//! Reads arbitrary bytes as PNG, BMP, JPEG and EXR.

#![no_main]

mod reading;

use groundline::io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reading::check(
    bytes,
    &[Format::Png, Format::Bmp, Format::Jpeg, Format::Exr]
));
