//! Reads arbitrary bytes as STL and PLY.

#![no_main]

mod reading;

use groundline_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reading::check(bytes, &[Format::Stl, Format::Ply]));
