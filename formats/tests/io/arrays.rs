//! PGM, TGA, NumPy's .npy and XYZ.

use approx::assert_abs_diff_eq;
use groundline_formats::Place;

use super::*;
use crate::files::{float_bytes, npy};

const COUNTING: [f32; 6] = [1., 2., 3., 4., 5., 6.];

#[test]
fn a_pgm_is_big_endian_and_its_maximum_is_white_but_scales_nothing() {
    let wide = [&b"P5\n# from a scanner\n2 2\n4095\n"[..], &[0, 1, 1, 0, 0, 10, 15, 255]].concat();
    assert_eq!(heights(&read("a.pgm", &wide)), [1., 256., 10., 4095.]);
    let stretched = read_with("a.pgm", wide, Options::new().height_range(0.0, 8190.0));
    assert_eq!(heights(&stretched), [2., 512., 20., 8190.]);
    // The samples start with bytes that are white space.
    assert_eq!(heights(&read("a.pgm", b"P5 2 2 100\n\n \t\x64")), [10., 32., 9., 100.]);
    assert_eq!(heights(&read("a.pgm", "P2\r\n3 2\r\n1000\r\n1 2 3\r\n4 5 6\r\n")), COUNTING);
    refusal("a.pgm", b"P6 2 2 255\nrgbrgbrgbrgb", "only PGM");
}

#[test]
fn a_tga_may_have_either_row_first_and_runs() {
    let tga = |kind: u8, descriptor: u8, data: &[u8]| {
        [&[0, 0, kind], &[0; 9][..], &[3, 0, 2, 0, 8, descriptor], data].concat()
    };
    assert_eq!(heights(&read("a.tga", tga(3, 0x20, &[1, 2, 3, 4, 5, 6]))), COUNTING);
    assert_eq!(heights(&read("a.tga", tga(3, 0, &[4, 5, 6, 1, 2, 3]))), COUNTING);
    assert_eq!(heights(&read("a.tga", tga(11, 0, &[0x82, 7, 2, 1, 2, 3]))), [1., 2., 3., 7., 7., 7.]);
}

#[test]
fn an_npy_is_rows_by_columns_in_either_order_and_any_number_type() {
    let by_column = [1_i16, 4, 2, 5, 3, 6];
    for (kind, order, shape, data) in [
        ("<f4", "False", "(2, 3)", float_bytes(&COUNTING)),
        (">f8", "False", "(1, 2, 3)", COUNTING.map(|value| f64::from(value).to_be_bytes()).concat()),
        ("<f2", "False", "(2L, 3L)", COUNTING.map(|value| half::f16::from_f32(value).to_le_bytes()).concat()),
        ("|u1", "False", "(2, 3, 1)", vec![1, 2, 3, 4, 5, 6]),
        (">i2", "True", "(2, 3)", by_column.map(i16::to_be_bytes).concat()),
        ("<i8", "True", "(2, 3)", by_column.map(|value| i64::from(value).to_le_bytes()).concat()),
    ] {
        let data = read("a.npy", npy(kind, order, shape, &data));
        assert_eq!((heights(&data), data.heights().unwrap().columns()), (COUNTING.into(), 3), "{kind}");
    }
    refusal("a.npy", npy("<f4", "False", "(6,)", &[0; 24]), "rows by columns");
    refusal("a.npy", npy("<f4", "False", "(2, 2, 3)", &[0; 48]), "[2, 2, 3]");
    refusal("a.npy", npy("|O", "False", "(2, 3)", &[0; 48]), "integers or floats");
    refusal("a.npy", npy("<f4", "Maybe", "(2, 3)", &[0; 24]), "fortran_order");
}

/// Cells of 2 by 5, with a gap in the middle of the southern row.
const XYZ: &str = "501 905 1\n503 905 2.5\n505 905 3\n501 900 4\n505 900 6\n";

#[test]
fn xyz_rows_may_take_any_form_and_order() {
    let reordered = |order: [usize; 3], separator: &str| {
        let row = |line: &str| {
            order.map(|cell| line.split(' ').nth(cell).unwrap().to_owned()).join(separator) + "\n"
        };
        XYZ.lines().rev().map(row).collect::<String>()
    };
    for form in [
        XYZ.into(),
        format!("\u{feff}X,Y,Z\r\n{}", XYZ.replace(' ', ",").replace('\n', "\r\n")),
        format!("Survey 12 of 3 4 2024\n\n# x y z (m)\n{}# end\n", XYZ.replace(' ', " \t ")),
        format!("\"Northing\";\"Easting\";\"Height [m]\"\r{}", reordered([1, 0, 2], ";").replace('.', ",")),
        format!("x,y,z,note\n{}", XYZ.replace(' ', ",").replace('\n', ",\"wet, soft\"\n")),
        XYZ.replace("2.5", "\"2,5\"").replace(' ', ","),
        format!("depth, x, y\n{}", reordered([2, 0, 1], ", ")),
        format!(
            "id|x|y|z\n{}",
            XYZ.lines().map(|line| format!("7|{}\n", line.replace(' ', "|"))).collect::<String>()
        ),
        format!("{XYZ}503 900 NA\n501 905 1\n").replace('.', ","),
    ] {
        let data = read("a.xyz", &form);
        assert_eq!((heights(&data), spacing(&data)), (vec![1., 2.5, 3., 4., HOLE, 6.], [2., 5.]), "{form}");
        assert_eq!(data.heights().unwrap().map().unwrap().extent(), [[501., 900.], [505., 905.]]);
    }
}

#[test]
fn an_xyz_header_gives_the_units() {
    let data = read("a.xyz", format!("x (km) y (km) z [ft]\n# levelled\n{XYZ}"));
    assert_eq!((heights(&data)[0], spacing(&data), &data.warnings[..]), (0.3048, [2000., 5000.], &[][..]));
    let data = read("a.xyz", "lat,lon,elevation\n60.5,10,1\n59.5,11,1\n");
    assert_abs_diff_eq!(spacing(&data)[0], 55_800.0, epsilon = 0.5);
}

#[test]
fn an_xyz_lattice_is_found_in_rounded_coordinates_with_whole_columns_missing() {
    let row = |(column, row): (u32, u32)| {
        format!("{:.6} {:.6} {column}\n", 7.0 + f64::from(column) / 3600.0, 60.0 - f64::from(row) / 3600.0)
    };
    let columns = (0..3601).filter(|column| !(1000..1200).contains(column));
    let data =
        read("a.xyz", columns.flat_map(|column| [(column, 0), (column, 1)]).map(row).collect::<String>());
    assert_eq!(
        (data.heights().unwrap().columns(), heights(&data)[3600], heights(&data)[1100]),
        (3601, 3600., HOLE)
    );
    assert_abs_diff_eq!(spacing(&data)[0], 15.5, epsilon = 0.001);
}

#[test]
fn xyz_errors_give_the_line() {
    for (row, cause) in [
        ("503 900", "2 cells, not 3"),
        ("503 900 high", "\"high\""),
        ("501 900 5", "two heights"),
        ("inf 900 5", "finite"),
        ("#N/A 900 5", "#N/A"),
    ] {
        assert_eq!(refusal("a.xyz", format!("{XYZ}{row}"), cause).place(), Some(Place::Line(6)));
    }
    refusal("a.xyz", format!("{XYZ}507.8 900 5"), "off the lattice");
    refusal("a.xyz", "0.01 0.52 1\n0.02 0.53 1\n9.77 3.14 1\n", "scattered");
    refusal("a.xyz", XYZ.to_owned() + &"1 ".repeat(10_000), "not a row");
    refusal("a.xyz", "1 1 1\n2 1 1\n", "one line");
    for first in ["501 9o5 1", "n/a 905 1", "#REF! 905 1", "５０１ 905 1"] {
        assert_eq!(
            refusal("a.xyz", format!("x y z\n{first}\n{XYZ}"), "not a row").place(),
            Some(Place::Line(2))
        );
    }
}

#[test]
fn a_unit_may_follow_a_name_in_an_xyz_header() {
    for (header, height, side) in [
        ("x,y,elevation_ft", 30.48, 10.),
        ("Easting_ft,Northing_ft,Height in feet", 30.48, 3.048),
        ("x,y,z (ft NAVD88)", 30.48, 10.),
        ("x,y,elev_navd88_cm", 1., 10.),
        ("x,y,height in 2020", 100., 10.),
    ] {
        let data = read("a.xyz", format!("{header}\n0,0,100\n10,0,100\n0,10,100\n10,10,100"));
        assert_eq!((heights(&data)[0], spacing(&data)), (height, [side; 2]), "{header}");
    }
}
