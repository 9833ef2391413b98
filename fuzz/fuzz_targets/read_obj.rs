//! Reads arbitrary bytes as OBJ.

#![no_main]

mod reading;

use groundline_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reading::check(bytes, &[Format::Obj]));
