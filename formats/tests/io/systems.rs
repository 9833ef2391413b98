//! Coordinate systems in each of their spellings, true slopes, and GDAL's `.aux.xml`.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use groundline_formats::read_array;

use super::*;
use crate::georeferencing::{geotiff, utm};

/// Cells of 10 units, whose middle is at `middle`.
fn array(system: &str, middle: [f64; 2]) -> Result<FileData, Box<FileError>> {
    let geotransform = [middle[0] - 10., 10., 0., middle[1] + 10., 0., -10.];
    read_array(vec![1., 2., 3., 4.], 2, geotransform, system, &Options::new())
}

/// Systems in feet, and the height of a stored 1.
pub const FEET: [(&str, f32); 8] = [
    ("EPSG:2222", 1.),
    ("epsg:2222+8228", 0.3048),
    ("+proj=tmerc +lat_0=31 +k=0.9999 +x_0=2.1336e+5 +datum=NAD27 +units=ft +no_defs", 1.),
    (r#"LOCAL_CS["site",UNIT["foot",0.3048]]"#, 1.),
    (r#"ENGCRS["site",EDATUM["x"],CS[Cartesian,2],AXIS["x",east,LENGTHUNIT["foot",0.3048]]]"#, 1.),
    (
        r#"BOUNDCRS[SOURCECRS[PROJCRS["x",BASEGEOGCRS["x",DATUM["x",ELLIPSOID["x",6378137,298.257]]],
        CONVERSION["x",METHOD["Transverse Mercator"],PARAMETER["False easting",700000,LENGTHUNIT["foot",0.3048]]],
        CS[Cartesian,2],AXIS["x",east],AXIS["y",north],LENGTHUNIT["foot",0.3048]]],
        TARGETCRS[GEOGCRS["x",DATUM["x",ELLIPSOID["x",6378137,298.257]],ANGLEUNIT["degree",0.0174532925199433]]],
        ABRIDGEDTRANSFORMATION["x",METHOD["x"],PARAMETER["x",1,LENGTHUNIT["metre",1]]]]"#,
        1.,
    ),
    (
        r#"COMPD_CS["x",LOCAL_CS["x",UNIT["foot",0.3048]],VERT_CS["x",UNIT["fathom",1.8288],AXIS["Depth",DOWN]]]"#,
        -1.8288,
    ),
    (r#"Local_CS["x",Unit["foot",0.3048]],VERTCS["x",PARAMETER["Direction",-1.0],UNIT["Meter",1.0]]"#, -1.),
];

#[test]
fn each_spelling_gives_its_units() {
    for (system, height) in FEET {
        let data = array(system, [700_000., 900_000.]).unwrap();
        assert_eq!((spacing(&data), heights(&data)[0]), ([3.048; 2], height), "{system}");
        assert_eq!(map(&data).unit(), Some(0.3048));
    }
    let by_code_alone = geotiff([700_000., 900_000., 0.], [10., 10., 0.], &[[1024, 1], [3072, 2222]], &[]);
    assert_eq!(spacing(&read("a.tif", by_code_alone.write())), [3.048; 2]);
}

#[test]
fn a_cell_has_its_size_on_the_ground_unless_that_is_within_a_hundredth() {
    // A degree at 60 degrees north is 55,800 by 111,412 m, and on the equator 111,319 m wide.
    let sixty = 6_378_137. * 60_f64.to_radians();
    let equirectangular = "+proj=eqc +ellps=WGS84";
    for (system, middle, expected) in [
        (equirectangular, [0., sixty], [5.012_60, 10.008_34]),
        ("EPSG:32662", [0., sixty], [5.012_60, 10.008_34]),
        // The scale at the pole, as the EPSG gives it for a map that is true at 70 degrees.
        ("EPSG:3413", [0., 0.], [10. / 0.969_858_2; 2]),
        ("EPSG:32632", [500_000., 5e6], [10.; 2]),
        ("EPSG:3857", [0., 0.], [10.; 2]),
    ] {
        assert_relative_eq!(
            &spacing(&array(system, middle).unwrap())[..],
            &expected[..],
            max_relative = 1e-5
        );
    }
}

#[test]
fn a_system_that_is_not_understood_is_an_error_that_the_spacing_mends() {
    let deep = "A[".repeat(9999);
    let sphere = r#"GEOGCS["x",DATUM["x",SPHEROID["x",1000,0]]]"#;
    let odd = format!(r#"PROJCS["x",{sphere},PROJECTION["Dymaxion"]]"#);
    for (system, cause) in [
        ("EPSG:1", "EPSG:1 "),
        ("EPSG:4978", "no system of a map"),
        ("+proj=nothing", "+proj=nothing"),
        (&odd, "Dymaxion"),
        (&odd[..40], "damaged"),
        (&deep, "damaged"),
        ("Projection POLYCONIC", "POLYCONIC"),
        ("+proj=ortho +R=1", "outside its projection"),
    ] {
        assert_eq!(failure(array(system, [500.; 2]), cause), Some(OptionName::Spacing));
        let given =
            read_array(vec![0.; 4], 2, [0., 1., 0., 0., 0., -1.], system, &Options::new().spacing(2., 3.));
        assert_eq!(spacing(&given.unwrap()), [2., 3.]);
    }
    failure(read_array(vec![0.; 5], 2, [0., 1., 0., 0., 0., -1.], "", &Options::new()), "no rows");
    failure(read_array(vec![0.; 4], 2, [0.; 6], "", &Options::new()), "no inverse");
}

#[test]
fn north_is_toward_minus_z_however_the_samples_are_stored() {
    let read = |values: [f32; 4], geotransform| {
        read_array(values.into(), 2, geotransform, "EPSG:32632", &Options::new())
    };
    let usual = read([1., 2., 3., 4.], [5e5, 5., 0., 10., 0., -5.]).unwrap();
    for (values, geotransform) in [
        ([3., 4., 1., 2.], [5e5, 5., 0., 0., 0., 5.]),
        ([2., 1., 4., 3.], [5e5 + 10., -5., 0., 10., 0., -5.]),
        ([4., 3., 2., 1.], [5e5 + 10., -5., 0., 0., 0., 5.]),
    ] {
        assert_eq!(read(values, geotransform).unwrap().content, usual.content);
    }
}

#[test]
fn a_slope_is_true_where_the_maps_axes_are_not_square() {
    // On the sinusoidal map, at 45 degrees north and a radian east, a step along the northing also goes east by
    // sin 45 of its length. So ground that is level along the northing, and rises to the east, falls to the north.
    let (latitude, radius) = (45_f64.to_radians(), 1e6);
    let middle = [radius * latitude.cos(), radius * latitude];
    let map = map(&array("+proj=sinu +R=1000000", middle).unwrap());
    let [x, y, z] = map.true_normal(middle, [-0.6, 0.8, 0.]);
    assert_abs_diff_eq!(&[-x / y, -z / y][..], &[0.75, 0.75 * 0.5_f32.sqrt()][..], epsilon = 1e-5);
    assert_abs_diff_eq!(&map.step_on_ground(middle, [1., 0.])[..], &[1., 0.][..], epsilon = 1e-6);
}

pub const AUXILIARY: &str = r#"<PAMDataset><SRS>EPSG:2222</SRS>
    <GeoTransform> 7.0e+05, 10, 0, 9.0e+05, 0, -10</GeoTransform>
    <Metadata><MDI key="AREA_OR_POINT">Area</MDI></Metadata>
    <PAMRasterBand band="2"><Scale>9</Scale></PAMRasterBand>
    <PAMRasterBand band="1"><NoDataValue le_hex_equiv="0">2.0E+02</NoDataValue><Offset>50</Offset><Scale>0.5</Scale>
    <UnitType>feet above sea level</UnitType></PAMRasterBand></PAMDataset>"#;

#[test]
fn an_aux_xml_overrides_the_file_and_an_option_overrides_both() {
    let own = utm([3., 1.], &[[4096, 5703]]).write();
    let read = |xml: &str, options| {
        read_among("aux", &[("a.tif", &own), ("a.tif.aux.xml", xml.as_bytes())], options)
    };
    let data = read(AUXILIARY, Options::new()).unwrap();
    assert_eq!((heights(&data), spacing(&data)), (vec![30.48, HOLE, 60.96, 76.2], [3.048; 2]));
    assert_eq!((map(&data).to_map([0., 0.]), data.warnings.len()), ([700_005., 899_995.], 0));
    let data = read(AUXILIARY, Options::new().height_scale(2.).spacing(1., 1.)).unwrap();
    assert_eq!((heights(&data), spacing(&data)), (vec![200., HOLE, 600., 800.], [1.; 2]));
    assert_eq!(heights(&read("<PAMDataset/>", Options::new()).unwrap())[0], 301.);
    failure(read(&AUXILIARY.replace("0.5", "half"), Options::new()), "a.tif.aux.xml: Scale");
    failure(read(&AUXILIARY.replace("feet", "cubits"), Options::new()), "cubits");
    failure(read(&AUXILIARY.replace(", -10", ""), Options::new()), "no geotransform");
}
