//! RAW, R16 and R32.

use groundline_formats::{ByteOrder, Format};

use super::*;

/// Smooth hills between 0 and 1.
fn hills(columns: usize, rows: usize) -> Vec<f32> {
    let height = |k: usize| {
        0.5 + 0.2 * ((k % columns) as f32 / 23.0).sin() + 0.2 * ((k / columns) as f32 / 31.0).cos()
    };
    (0..columns * rows).map(height).collect()
}

fn shorts(columns: usize, rows: usize, bytes: fn(u16) -> [u8; 2]) -> (Vec<f32>, Vec<u8>) {
    let values: Vec<_> = hills(columns, rows).iter().map(|height| (height * 65535.0).round()).collect();
    let file = values.iter().flat_map(|&value| bytes(value as u16)).collect();
    (values, file)
}

#[test]
fn the_far_smoother_byte_order_is_taken_and_stated() {
    let (values, file) = shorts(33, 33, u16::to_le_bytes);
    let data = read("a.raw", file);
    assert_eq!(heights(&data), values);
    assert!(data.assumptions.iter().any(|note| note.option() == Some(OptionName::ByteOrder)));
    let (_, file) = shorts(33, 33, u16::to_be_bytes);
    let data = read("a.raw", &file);
    assert_eq!((heights(&data), warning(&data, "big-endian")), (values.clone(), Some(OptionName::ByteOrder)));
    let told = read_with("a.raw", file, Options::new().byte_order(ByteOrder::Little));
    assert_eq!(heights(&told)[0], f32::from((values[0] as u16).swap_bytes()));
    let widened = read("a.r16", [0, 1, 0, 2, 0, 3, 0, 4]);
    assert_eq!(heights(&widened), [256., 512., 768., 1024.]);
    warning(&widened, "do not show");
}

#[test]
fn bytes_and_floats_of_the_same_length_are_told_apart() {
    for bytes in [f32::to_le_bytes, f32::to_be_bytes] {
        let file: Vec<_> = hills(32, 32).into_iter().flat_map(bytes).collect();
        assert_eq!(heights(&read("a.raw", file)), hills(32, 32));
    }
    // These bytes would also pass for floats near 1.
    let file: Vec<_> = hills(64, 64).iter().map(|height| (56.0 + 16.0 * height) as u8).collect();
    assert_eq!(heights(&read("a.raw", &file)), file.iter().map(|&byte| f32::from(byte)).collect::<Vec<_>>());
    refusal_with("a.raw", file, Options::new().byte_order(ByteOrder::Big), "8 bits");
}

#[test]
fn a_map_that_is_not_square_needs_its_size() {
    for (name, [columns, rows]) in [("a.r16", [40, 30]), ("a.raw", [64, 32])] {
        let (values, file) = shorts(columns, rows, u16::to_le_bytes);
        assert_eq!(refusal(name, &file, "size").option(), Some(OptionName::Size));
        let data = read_with(name, &file, Options::new().size(columns, rows));
        assert_eq!((data.heights().unwrap().rows(), heights(&data)), (rows, values));
        refusal_with(name, &file, Options::new().size(usize::MAX, rows), "size is wrong");
    }
    warning(&read("a.r16", shorts(128, 32, u16::to_le_bytes).1), "may not be square");
}

/// 3 by 2 samples, with a header of this name and these further lines.
fn with_header(name: &str, lines: &str, samples: &[u8]) -> Result<FileData, Box<FileError>> {
    let header =
        format!("ENVI\ndescription = {{\nlines = 9}}\n; bands = {{\nsamples = 3\r\nLines   = 2\n{lines}");
    let files = [("a.raw", samples), (name, header.as_bytes())];
    read_among(std::thread::current().name().unwrap().trim_start_matches("raw::"), &files, Options::new())
}

#[test]
fn an_envi_header_of_either_name_gives_the_size_the_type_and_the_scale() {
    let values = [-50_i16, 1, 2, 3, 4, 7];
    for name in ["a.hdr", "a.raw.hdr", "a.HDR"] {
        let data = with_header(name, "data type = 2", values.map(i16::to_le_bytes).as_flattened()).unwrap();
        assert_eq!((heights(&data), data.heights().unwrap().rows()), (values.map(f32::from).into(), 2));
    }
    let lines = "data type = 3\nbyte order = 1\ndata ignore value = 7\ndata gain values = {0.5}\ndata offset values = {10}";
    let data = with_header("a.hdr", lines, values.map(|value| i32::from(value).to_be_bytes()).as_flattened());
    assert_eq!(heights(&data.unwrap()), [-15., 10.5, 11., 11.5, 12., HOLE]);
    failure(with_header("a.hdr", "data type = 5", &[0; 48]), "a.hdr is no ENVI header of one band");
    let marked = [
        ("a.r8", &[1, 2, 3, 4][..]),
        ("a.hdr", b"\xEF\xBB\xBFENVI\r\nsamples = 2\r\nlines = 2\r\ndata type = 1\r\ndata ignore value = 4"),
    ];
    assert_eq!(heights(&read_among("marked", &marked, Options::new()).unwrap()), [1., 2., 3., HOLE]);
    let beside_a_sky = [("a.r8", &[1, 2, 3, 4][..]), ("a.hdr", b"#?RADIANCE\n\0\x01")];
    assert_eq!(heights(&read_among("radiance", &beside_a_sky, Options::new()).unwrap()), [1., 2., 3., 4.]);
}

#[test]
fn the_header_of_samples_with_another_extension_is_applied_or_refused() {
    let samples = [-50_i16, 1, 2, 3].map(i16::to_le_bytes);
    let read = |header: &str, options: Options| {
        let files = [("a.bil", samples.as_flattened()), ("a.hdr", header.as_bytes())];
        read_among("extension", &files, options.format(Format::Raw))
    };
    let envi = "ENVI\nsamples = 2\nlines = 2\ndata type = 2";
    assert_eq!(heights(&read(envi, Options::new()).unwrap()), [-50., 1., 2., 3.]);
    let esri = "BYTEORDER I\nNROWS 2\nNCOLS 2\nNBITS 16\nPIXELTYPE SIGNEDINT";
    failure(read(esri, Options::new()), "a.hdr is no ENVI header");
    assert_eq!(heights(&read(esri, Options::new().size(4, 2)).unwrap())[0], 206.);
}

#[test]
fn an_envi_header_places_the_map() {
    let read = |info: &str| with_header("a.hdr", &format!("data type = 1\nmap info = {{{info}}}"), &[1; 6]);
    let in_feet = r#"Other, 1, 1, 5e5, 4e6, 10, 10}
        coordinate system string = {LOCAL_CS["Site",UNIT["foot",0.3048]]"#;
    for (info, cell, first) in [
        ("UTM, 1, 1, 5e5, 4e6, 10, 20, 32, North,WGS-84", [10., 20.], [500_005., 3_999_990.]),
        ("UTM, 2.5, 1.5, 5e5, 4e6,\n 10, 10, 3, South, WGS-84, units=Meters", [10.; 2], [499_990., 4e6]),
        ("Arbitrary, 1, 1, 5e5, 4e6, 10, 10, 0, North, rotation=180", [10.; 2], [500_005., 4_000_015.]),
        ("Arbitrary, 1, 1, 5e5, 4e6, 10, 10, rotation=90", [10.; 2], [500_005., 4_000_005.]),
        ("State Plane (NAD 83), 1, 1, 5e5, 4e6, 10, 10, 404, units=Feet", [3.048; 2], [500_005., 3_999_995.]),
        (in_feet, [3.048; 2], [500_005., 3_999_995.]),
        ("Geographic Lat/Lon, 1, 2, 9, 60, 0.001, 0.001, WGS-84", [55.8, 111.412], [9.0005, 60.0005]),
    ] {
        let data = read(info).unwrap();
        approx::assert_abs_diff_eq!(spacing(&data)[..], cell[..], epsilon = 1e-3);
        approx::assert_abs_diff_eq!(map(&data).to_map([0.; 2])[..], first[..], epsilon = 1e-6);
    }
    for (info, cause) in [("UTM, 1, 1, 5e5", "map info of a.hdr"), ("Mercator, 1, 1, 0, 0, 1, 1", "Mercator")]
    {
        assert_eq!(failure(read(info), cause), Some(OptionName::Spacing));
    }
}
