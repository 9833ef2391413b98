//! PNG, BMP, JPEG and EXR.

use groundline_formats::Encoding;
use image::codecs::bmp::BmpEncoder;
use image::{ExtendedColorType, GrayAlphaImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage, RgbaImage};

use super::*;
use crate::files::{exr, integer_bytes, picture};

/// A PNG that the usual encoder cannot write. `rows` include their filter bytes.
fn png(size: [u32; 2], depth: u8, palette: &[u8], rows: &[u8]) -> Vec<u8> {
    png_with(size, [depth, 3], (b"PLTE", palette), rows)
}

fn png_with(size: [u32; 2], [depth, colour_type]: [u8; 2], extra: (&[u8], &[u8]), rows: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], data: &[u8]| {
        let body = [kind, data].concat();
        let step = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
        let crc = !body.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
        [&(data.len() as u32).to_be_bytes()[..], &body, &crc.to_be_bytes()].concat()
    };
    let header = [size.map(u32::to_be_bytes).as_flattened(), &[depth, colour_type, 0, 0, 0]].concat();
    let data = miniz_oxide::deflate::compress_to_vec_zlib(rows, 6);
    let chunks =
        [chunk(b"IHDR", &header), chunk(extra.0, extra.1), chunk(b"IDAT", &data), chunk(b"IEND", &[])];
    [b"\x89PNG\r\n\x1A\n".to_vec(), chunks.concat()].concat()
}

fn plain_colour(colour: [u8; 3], format: ImageFormat) -> Vec<u8> {
    picture(RgbImage::from_pixel(2, 2, Rgb(colour)), format)
}

#[test]
fn sixteen_bits_are_kept() {
    let values = [0, 1, 258, 65535];
    let grey = ImageBuffer::<Luma<u16>, _>::from_vec(2, 2, values.into()).unwrap();
    let rgb = ImageBuffer::<Rgb<u16>, _>::from_vec(2, 2, values.map(|value| [value; 3]).concat()).unwrap();
    for file in [picture(grey, ImageFormat::Png), picture(rgb, ImageFormat::Png)] {
        assert_eq!(heights(&read("a.png", &file)), values.map(f32::from));
        refusal_with("a.png", file, Options::new().encoding(Encoding::Terrarium), "8 bits");
    }
}

#[test]
fn grey_may_arrive_as_rgb_or_a_palette() {
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Jpeg] {
        assert_eq!(heights(&read("a", plain_colour([90; 3], format))), [90.; 4]);
    }
    let palette = [[200; 3], [10; 3], [30; 3]];
    let file = png([2, 2], 4, palette.as_flattened(), &[0, 0x01, 0, 0x21]);
    assert_eq!(heights(&read("a.png", file)), [200., 10., 30., 10.]);
    let mut file = Vec::new();
    BmpEncoder::new(&mut file)
        .encode_with_palette(&[0, 1, 2, 1], 2, 2, ExtendedColorType::L8, Some(&palette))
        .unwrap();
    assert_eq!(heights(&read("a.bmp", file)), [200., 10., 30., 10.]);
    warning(&read("a.png", plain_colour([90, 91, 90], ImageFormat::Png)), "off grey");
}

#[test]
fn a_run_length_bmp_is_read_from_the_top() {
    let header = integer_bytes(&[72, 0, 62, 40, 2, 2, 8 << 16 | 1, 1, 10, 0, 0, 2, 0, 0x05_0505, 0x09_0909]);
    let file = [b"BM", &header[..], &[2, 0, 0, 0, 2, 1, 0, 0, 0, 1]].concat();
    assert_eq!(heights(&read("a.bmp", file)), [9., 9., 5., 5.]);
}

#[test]
fn colour_needs_an_encoding() {
    let file = plain_colour([1, 150, 64], ImageFormat::Png);
    assert_eq!(refusal("a.png", &file, "colour").option(), Some(OptionName::Encoding));
    let cases = [
        (Encoding::TerrainRgb, 400.0),
        (Encoding::Terrarium, -32361.75),
        (Encoding::Red, 1.0),
        (Encoding::Green, 150.0),
        (Encoding::Blue, 64.0),
        (Encoding::Band(2), 150.0),
    ];
    for (encoding, height) in cases {
        assert_eq!(heights(&read_with("a.png", &file, Options::new().encoding(encoding))), [height; 4]);
    }
    for encoding in [Encoding::Alpha, Encoding::Band(0), Encoding::Band(4)] {
        refusal_with("a.png", &file, Options::new().encoding(encoding), "does not fit");
    }
}

#[test]
fn transparency_makes_holes_only_in_maps() {
    let painted =
        picture(GrayAlphaImage::from_vec(2, 2, vec![1, 0, 2, 255, 3, 255, 4, 9]).unwrap(), ImageFormat::Png);
    let data = read("a.png", &painted);
    assert_eq!(heights(&data), [1., 2., 3., 4.]);
    warning(&data, "transparent");
    let auxiliary = "<PAMDataset><GeoTransform>500,2,0,900,0,-2</GeoTransform></PAMDataset>";
    for (name, text) in [("a.pgw", "2 0 0 -2 500 900"), ("a.png.aux.xml", auxiliary)] {
        let data = read_among("alpha", &[("a.png", &painted), (name, text.as_bytes())], Options::new());
        assert_eq!(heights(&data.unwrap()), [HOLE, 2., 3., 4.]);
    }
    assert_eq!(
        heights(&read_with("a.png", painted, Options::new().encoding(Encoding::Alpha))),
        [0., 255., 255., 9.]
    );
    let tile = picture(RgbaImage::from_fn(2, 2, |x, _| [128, 5, 0, 255 * x as u8].into()), ImageFormat::Png);
    assert_eq!(
        heights(&read_with("a.png", tile, Options::new().encoding(Encoding::Terrarium))),
        [HOLE, 5., HOLE, 5.]
    );
}

#[test]
fn a_header_alone_is_not_believed() {
    refusal("a.png", png([16385; 2], 8, &[0; 3], &[0; 9]), "cut short");
    refusal("a.png", png([16386, 16385], 8, &[0; 3], &[0; 9]), "beyond the limit");
    refusal("a.png", png([1, 9], 8, &[0; 3], &[0; 18]), "2 x 2");
}

#[test]
fn an_exr_channel_is_taken_by_name() {
    let channel = |name, value| (name, vec![value; 6]);
    let rgba = exr([3, 2], [channel("A", 1.), channel("B", 0.), channel("G", 0.), channel("R", -2.5)]);
    assert_eq!(heights(&read("a.exr", &rgba)), [-2.5; 6]);
    assert_eq!(heights(&read_with("a.exr", rgba, Options::new().encoding(Encoding::Alpha))), [1.; 6]);
    assert_eq!(heights(&read("a.exr", exr([3, 2], [channel("A", 1.), channel("bake.Y", 4.)]))), [4.; 6]);
    assert_eq!(heights(&read("a.exr", exr([3, 2], [channel("A", 1.), channel("Z", 4.)]))), [4.; 6]);
    warning(&read("a.exr", exr([3, 2], [channel("G", 1.), channel("R", 4.)])), "colour");
    let error = refusal("a.exr", exr([3, 2], [channel("flow", 1.), channel("wear", 4.)]), "wear");
    assert_eq!(error.option(), Some(OptionName::Encoding));
}

#[test]
fn an_exrs_red_beats_the_y_of_a_layer_of_normals() {
    for red in ["R", "colour.R"] {
        let channels = [("N.X", 0.1), ("N.Y", 0.9), ("N.Z", 0.2), (red, 7.0)]
            .map(|(name, value)| (name, vec![value; 4]));
        assert_eq!(heights(&read("a.exr", files::exr([2, 2], channels))), [7.0; 4]);
    }
}

#[test]
fn a_png_keeps_its_stored_grey_and_its_transparent_value_is_a_hole() {
    for (depth, rows, expected) in [
        (1, &[0, 0b0100_0000, 0, 0b1000_0000][..], [0., 1., 1., 0.]),
        (2, &[0, 0b0001_0000, 0, 0b1011_0000], [0., 1., 2., 3.]),
        (4, &[0, 0x01, 0, 0x7F], [0., 1., 7., 15.]),
        (8, &[0, 0, 1, 0, 7, 255], [0., 1., 7., 255.]),
        (16, &[0, 0, 0, 0, 1, 0, 1, 1, 255, 255], [0., 1., 257., 65535.]),
    ] {
        let plain = png_with([2, 2], [depth, 0], (b"tEXt", b"a\0tRNS"), rows);
        assert_eq!(heights(&read("a.png", &plain)), expected);
        assert!(heights(&read_with("a.png", &plain, Options::new().height_range(0., 9.))).contains(&9.));
        let keyed = read("a.png", png_with([2, 2], [depth, 0], (b"tRNS", &[0, 1]), rows));
        assert_eq!(heights(&keyed), expected.map(|value| if value == 1. { HOLE } else { value }));
        assert_eq!(keyed.warnings, []);
    }
}

#[test]
fn a_tga_may_have_sixteen_bits_of_grey() {
    let header = |kind| [0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 16, 0];
    let plain = [&header(3)[..], &[1, 1, 1, 1, 2, 0, 255, 255]].concat();
    let runs = [&header(11)[..], &[0x81, 1, 1, 0x01, 2, 0, 255, 255]].concat();
    for file in [plain, runs] {
        assert_eq!(heights(&read("a.tga", file)), [2., 65535., 257., 257.]);
    }
}

#[test]
fn exif_turns_a_heightmap_and_a_normal_map_alike() {
    // One tag, which turns the picture a quarter clockwise.
    let exif = (&b"eXIf"[..], &b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"[..]);
    let rows = [[1, 2, 3], [4, 5, 6]].map(|row| [vec![0], row.map(|grey| [grey; 3]).concat()].concat());
    let (file, shown) = (png_with([3, 2], [8, 2], exif, &rows.concat()), [4., 1., 5., 2., 6., 3.]);
    assert_eq!(heights(&read("a.png", &file)), shown);
    let colours = groundline_formats::Colours::read_bytes(&file, "a.png".as_ref(), &Options::new()).unwrap();
    assert_eq!(colours.size(), [2, 3]);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|index| colours.pixel(index)[0]), shown.map(|grey| grey / 255.));
}
