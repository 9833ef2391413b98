//! Reads arbitrary bytes as RAW, .hgt and .asc, and as gzip if they start so.

#![no_main]

mod reading;

use groundline_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reading::check(
    bytes,
    &[Format::Raw, Format::R16, Format::R32, Format::Hgt, Format::Asc]
));
