//! Reads arbitrary bytes as COLLADA.

#![no_main]

mod reading;

use groundline_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reading::check(bytes, &[Format::Collada]));
