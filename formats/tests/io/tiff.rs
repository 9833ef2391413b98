//! TIFF and GeoTIFF.

use approx::assert_abs_diff_eq;
use groundline_formats::Encoding;

use super::*;
use crate::files::tiff::Value::{Doubles, Longs, Shorts, Text};
use crate::files::tiff::{Tiff, Value};

fn tagged<const N: usize>(values: [f64; 4], tags: [(u16, Value); N]) -> Tiff {
    Tiff { tags: tags.into(), ..Tiff::new([2, 2], values.into()) }
}

#[test]
fn every_sample_type_is_read_in_every_layout() {
    let types = [(1, 1), (1, 2), (1, 4), (1, 8), (2, 1), (2, 2), (2, 4), (2, 8), (3, 2), (3, 4), (3, 8)];
    let packings = [(1, 1), (5, 1), (5, 2), (8, 2), (8, 3), (32773, 1), (50000, 1)];
    for (sample, (compression, predictor)) in
        types.into_iter().flat_map(|t| packings.map(|packing| (t, packing)))
    {
        let lowest = if sample.0 == 1 { 0.0 } else { -100.0 };
        let values: Vec<_> = (0..19 * 17 * 2).map(|k| lowest + f64::from(k * k % 223)).collect();
        let second_band: Vec<_> = values.iter().skip(1).step_by(2).map(|&value| value as f32).collect();
        // Each pair of these choices occurs.
        for choices in
            [0b0000, 0b1110, 0b1101, 0b1011, 0b0111].into_iter().filter(|_| predictor < 3 || sample.0 == 3)
        {
            let [is_tiled, is_planar, is_big, is_big_endian] = [8, 4, 2, 1].map(|bit| choices & bit != 0);
            let (tile, plain) = (is_tiled.then_some(16), Tiff::new([19, 17], values.clone()));
            let file =
                Tiff { sample, compression, predictor, tile, is_planar, is_big, is_big_endian, ..plain }
                    .write();
            let data = read_with("a.tif", file, Options::new().encoding(Encoding::Band(2)));
            assert_eq!(heights(&data), second_band, "{sample:?} {compression} {predictor} {choices:04b}");
        }
    }
}

#[test]
fn narrow_samples_palettes_and_white_is_zero_are_read() {
    let bytes = |values, tags| Tiff { sample: (1, 1), ..tagged::<2>(values, tags) }.write();
    let packed =
        bytes([0x12, 0x30, 0x45, 0x60].map(f64::from), [(256, Longs(vec![3])), (258, Shorts(vec![4]))]);
    assert_eq!(heights(&read("a.tif", packed)), [1., 2., 3., 4., 5., 6.]);
    let falling: Vec<_> = (0..256).rev().map(|grey| grey * 257).collect();
    let palette = |map| read("a.tif", bytes([0., 1., 2., 3.], [(262, Shorts(vec![3])), (320, Shorts(map))]));
    assert_eq!(heights(&palette(falling.repeat(3))), [255., 254., 253., 252.]);
    assert_eq!(heights(&palette([falling, vec![0; 512]].concat())), [0., 1., 2., 3.]);
    let inverted = read("a.tif", tagged([1., 2., 3., 4.], [(262, Shorts(vec![0]))]).write());
    assert_eq!(heights(&inverted), [1., 2., 3., 4.]);
    warning(&inverted, "white");
}

#[test]
fn bands_default_to_the_first_but_colour_needs_an_encoding() {
    let mut tiff = Tiff { sample: (1, 1), ..Tiff::new([2, 2], [128., 7., 0.].repeat(4)) };
    let data = read("a.tif", tiff.write());
    assert_eq!((heights(&data), warning(&data, "3 bands")), (vec![128.; 4], Some(OptionName::Encoding)));
    tiff.tags.push((262, Shorts(vec![2])));
    refusal("a.tif", tiff.write(), "encoding");
    assert_eq!(
        heights(&read_with("a.tif", tiff.write(), Options::new().encoding(Encoding::Terrarium))),
        [7.; 4]
    );
}

#[test]
fn no_data_and_alpha_become_holes_and_sparse_chunks_are_no_data_or_zero() {
    for (tag, value) in
        [("-9999", -9999.0), ("0 ", 0.0), ("-3.4028234663852886e+38", f32::MIN.into()), ("nan", f64::NAN)]
    {
        let data = read("a.tif", tagged([1., value, 3., 4.], [(42113, Text(tag))]).write());
        assert_eq!((heights(&data), data.warnings.len()), (vec![1., HOLE, 3., 4.], 0));
    }
    for (tags, fill) in [(vec![(42113, Text("-1"))], HOLE), (vec![], 0.0)] {
        let sparse = Tiff {
            tags,
            ..Tiff::new([2, 7], [[f64::NAN; 6], [5.0; 6], [f64::NAN; 6]].concat()[..14].into())
        };
        assert_eq!(heights(&read("a.tif", sparse.write())), [[fill; 6], [5.0; 6], [fill; 6]].concat()[..14]);
    }
    let masked =
        Tiff { tags: vec![(338, Shorts(vec![2]))], ..Tiff::new([2, 2], [7., 255., 8., 0.].repeat(2)) };
    assert_eq!(heights(&read("a.tif", masked.write())), [7., HOLE, 7., HOLE]);
}

fn mapped(cell: [f64; 2], keys: &[[u64; 2]]) -> Tiff {
    georeferencing::geotiff([10., 60. + cell[1], 0.], [cell[0], cell[1], 0.], keys, &[])
}

pub fn geographic() -> Tiff {
    mapped([0.5; 2], &[[1024, 2]])
}

#[test]
fn the_cell_size_becomes_metres() {
    // At 60 degrees north, a degree is 55,800 m from west to east and 111,412 m from south to north.
    let data = read("a.tif", geographic().write());
    assert_abs_diff_eq!(&spacing(&data)[..], &[27_900.0, 55_706.0][..], epsilon = 0.5);
    let data = read_with("a.tif", geographic().write(), Options::new().spacing(2., 3.));
    assert_eq!((spacing(&data), data.warnings.len()), ([2., 3.], 0));

    let data = read("a.tif", mapped([0.0005, 30.], &[[1024, 1], [3076, 9001]]).write());
    assert_eq!((spacing(&data), data.warnings.len()), ([0.0005, 30.], 0));
    let data = read("a.tif", mapped([10., 10.], &[[1024, 1], [3076, 9002], [4099, 9002]]).write());
    assert_eq!((spacing(&data), heights(&data)[0]), ([3.048; 2], 30.48));
    warning(&read("a.tif", mapped([3., 3.], &[[1024, 1], [3072, 2227]]).write()), "no unit");
    let turned =
        read("a.tif", tagged([1.; 4], [(34264, Doubles(vec![4., 3., 0., 900., 3., -4., 0., 900.]))]).write());
    assert_eq!((spacing(&turned), turned.warnings.len()), ([5.; 2], 0));
}

#[test]
fn what_cannot_be_read_is_named() {
    let refused = |tag, value, cause| refusal("a.tif", tagged([1.; 4], [(tag, value)]).write(), cause);
    refused(259, Shorts(vec![34925]), "LZMA");
    refused(259, Shorts(vec![34887]), "damaged");
    refused(33922, Doubles(vec![0.; 18]), "control points");
    refused(339, Shorts(vec![6]), "sample format 6");
    refused(256, Longs(vec![100_000_000]), "damaged or cut short");
    refused(256, Longs(vec![200_000_000]), "beyond the limit");
    refused(257, Longs(vec![16385]), "are listed");
    refused(273, Longs(vec![9999]), "cut short");
    refused(279, Longs(vec![0]), "stores none");
    refused(42113, Text("none"), "no-data tag");
}

#[test]
fn the_mask_of_lerc_marks_voids() {
    let file = Tiff { compression: 34887, tile: Some(16), ..Tiff::new([2, 2], vec![1.5, f64::NAN, 3., 4.]) };
    assert_eq!(heights(&read("a.tif", file.write())), [1.5, HOLE, 3., 4.]);
}

#[test]
fn a_picture_is_read_as_it_is_shown_and_a_map_where_it_lies() {
    let stored = vec![1., 2., 3., 4., 5., 6.];
    let shown = [
        [1., 2., 3., 4., 5., 6.],
        [3., 2., 1., 6., 5., 4.],
        [6., 5., 4., 3., 2., 1.],
        [4., 5., 6., 1., 2., 3.],
        [1., 4., 2., 5., 3., 6.],
        [4., 1., 5., 2., 6., 3.],
        [6., 3., 5., 2., 4., 1.],
        [3., 6., 2., 5., 1., 4.],
    ];
    for (tag, expected) in (1..).zip(shown) {
        let tags = vec![(274, Shorts(vec![tag])), (33550, Doubles(vec![5., 7., 0.]))];
        let mut tiff = Tiff { tags, ..Tiff::new([3, 2], stored.clone()) };
        let data = read("a.tif", tiff.write());
        let layout = if tag < 5 { (3, [5., 7.]) } else { (2, [7., 5.]) };
        assert_eq!((heights(&data), data.warnings.len()), (expected.into(), 0), "{tag}");
        assert_eq!((data.heights().unwrap().columns(), spacing(&data)), layout);

        let world = ("a.tfw", &b"5 0 0 -7 500000 4000000"[..]);
        let placed = read_among("oriented", &[("a.tif", &tiff.write()), world], Options::new()).unwrap();
        tiff.tags.push((33922, Doubles(vec![0., 0., 0., 5e5, 4e6, 0.])));
        for data in [placed, read("a.tif", tiff.write())] {
            assert_eq!((heights(&data), spacing(&data), data.warnings.len()), (shown[0].into(), [5., 7.], 0));
        }
    }
    refusal("a.tif", tagged([1.; 4], [(274, Shorts(vec![9]))]).write(), "orientation is 9");
}

#[test]
fn a_large_file_is_read_from_the_disk_as_from_memory() {
    let values: Vec<_> = (0..300 * 200_u32).map(|k| f64::from(k.wrapping_mul(0x9e37_79b9) >> 12)).collect();
    let expected: Vec<_> = values.iter().map(|&value| value as f32).collect();
    for (compression, tile, is_big) in [(1, None, false), (1, Some(16), true), (8, Some(64), false)] {
        let file =
            Tiff { sample: (3, 4), compression, tile, is_big, ..Tiff::new([300, 200], values.clone()) }
                .write();
        assert!(file.len() > 1 << 17);
        let from_disk = |bytes| read_among("large_tiff", &[("a.tif", bytes)], Options::new());
        assert_eq!(heights(&from_disk(&file).unwrap()), expected);
        for cut in [&file[..100_000], &file[..file.len() - 30]] {
            let (error, expected) = (from_disk(cut).unwrap_err(), refusal("a.tif", cut, "cut short"));
            assert_eq!((error.cause(), error.place()), (expected.cause(), expected.place()));
        }
    }
}
