//! Reads arbitrary bytes as .npy and XYZ.

#![no_main]

mod reading;

use groundline_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reading::check(bytes, &[Format::Npy, Format::Xyz]));
