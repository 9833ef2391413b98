//! Reads arbitrary bytes as the files that are found on a disk beside a heightmap: a .vrt, .aux.xml or .hdr.

#![no_main]

mod reading;

use std::fs;
use std::path::Path;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("artifacts/sidecars-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("tile.r8"), [1, 2, 3, 4]).unwrap();
    for (name, read) in [("a.vrt", "a.vrt"), ("tile.r8.aux.xml", "."), ("tile.r8.hdr", "tile.r8")] {
        fs::write(folder.join(name), bytes).unwrap();
        groundline_formats::read(folder.join(read), &reading::limited()).iter().for_each(reading::check_data);
        fs::remove_file(folder.join(name)).unwrap();
    }
});
