//! SRTM .hgt and Esri .asc.

use approx::assert_abs_diff_eq;
use groundline_formats::Place;

use super::*;

#[test]
fn an_hgt_has_voids_and_takes_its_spacing_from_its_name() {
    let file: Vec<_> = [-5, i16::MIN, 300, 8848].into_iter().flat_map(i16::to_be_bytes).collect();
    assert_eq!(heights(&read("N44W072.hgt", &file)), [-5., HOLE, 300., 8848.]);
    // The width of a degree at 59.5 and at 60.5 degrees.
    for (name, width) in [("N59E010.hgt", 56_640.0), ("n10e010/copy of s61w001.SRTMGL1.hgt", 54_955.0)] {
        assert_abs_diff_eq!(spacing(&read(name, &file))[0], width, epsilon = 5.0);
    }
    assert_eq!(warning(&read("tile.hgt", &file), "no position"), Some(OptionName::Spacing));
}

const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n";

#[test]
fn asc_headers_and_rows_may_take_any_form() {
    let forms = [
        format!("{HEADER}NODATA_value -1\n1 -1 3\n4 5 6.5\n"),
        format!("\u{FEFF}{}nodata_value 0\r\n1 0\t3 4\r\n\r\n5\r65e-1", HEADER.to_uppercase()),
        "NROWS 2\nNCOLS 3.0\nxllcenter 5\nyllcenter 5\ndx 10\ndy 10\nNODATA_value nan\n1 nan 3 4 5 6.5"
            .into(),
        format!("{HEADER}NODATA_value -3.4028234663852886e+38\n1 -3.402823466385e+38 3 4 5 6.5"),
        format!("{HEADER}1 -9999 3 4 5 6,5"),
        format!("{HEADER}1 * 3 4 5 6.5"),
    ];
    for form in forms {
        let data = read("a.txt", &form);
        assert_eq!((heights(&data), spacing(&data)), (vec![1., HOLE, 3., 4., 5., 6.5], [10.; 2]), "{form}");
    }
    assert_eq!(spacing(&read("a.asc", "ncols 2\nnrows 2\ndx 2\ndy 3\n1 2 3 4")), [2., 3.]);
}

fn grid_at(corner: &str, cell: f64) -> String {
    format!("ncols 2\nnrows 2\nxllcorner {corner}\nyllcorner {corner}\ncellsize {cell}\n1 2 3 4")
}

#[test]
fn degrees_are_told_from_small_metres() {
    let data = read("a.asc", grid_at("59.999", 0.001));
    assert_abs_diff_eq!(&spacing(&data)[..], &[55.8, 111.412][..], epsilon = 0.001);
    warning(&data, "degrees");
    for (corner, cell) in [("0", 0.05), ("30", 1.0), ("400000", 0.01)] {
        assert_eq!(spacing(&read("a.asc", grid_at(corner, cell))), [cell as f32; 2]);
    }
}

#[test]
fn a_prj_beside_the_grid_gives_the_unit() {
    let path = folder("prj").join("a.asc");
    std::fs::write(&path, grid_at("59", 1.0)).unwrap();
    let degrees = r#"GEOGCS["WGS 84",UNIT["Degree",0.0174532925199433]]"#;
    for (projection, width) in
        [(degrees.to_owned(), 55_800.0), (format!(r#"PROJCS["x",{degrees},UNIT["Foot",0.3048]]"#), 0.3048)]
    {
        std::fs::write(path.with_extension("prj"), projection).unwrap();
        approx::assert_relative_eq!(
            spacing(&groundline_formats::read(&path, &Options::new()).unwrap())[0],
            width,
            max_relative = 1e-5
        );
    }
}

#[test]
fn asc_errors_give_the_line() {
    let faults = [
        ("1 2 3\n4 5\n", "5 of the 3 x 2"),
        ("1 2 3\n4 5 6 7", "follows"),
        ("1 2 3\n4 five 6", "\"five\""),
        ("1 2 3\n4 5 6,000", "thousands"),
        ("\nnrows 2", "twice"),
        ("\nzunits feet", "not a key"),
    ];
    for (body, cause) in faults {
        assert_eq!(refusal("a.asc", format!("{HEADER}{body}"), cause).place(), Some(Place::Line(7)));
    }
    refusal("a.asc", "ncols 2\n1 2 3 4", "no nrows");
    refusal("a.asc", "ncols 16385\nnrows 16385\n1", "cut short");
    assert_eq!(refusal("a.asc", grid_at("900", -1.0), "cell size").option(), Some(OptionName::Spacing));
}

#[test]
fn gzip_is_unpacked_within_the_limit() {
    use crate::files::gzip;

    let members = [gzip(b"ncols 2\nnrows 2\n"), gzip(b"1 2 3 4")].concat();
    assert_eq!(heights(&read("a.asc.gz", members)), [1., 2., 3., 4.]);
    let zeros = gzip(&vec![0; 2 * 1201 * 1201]);
    for options in [Options::new().max_bytes(1 << 20), Options::new().max_samples(1 << 20)] {
        let used =
            allocation_counter::measure(|| _ = refusal_with("N44W072.hgt.gz", &zeros, options, "limit"));
        assert!(used.bytes_max < 1 << 20, "{}", used.bytes_max);
    }
    refusal("N44W072.hgt.gz", &zeros[..99], "cut short");
}
