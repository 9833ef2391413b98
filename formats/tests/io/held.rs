//! Files in memory that stand in for the disk.

use groundline_formats::{Options, read, read_tiles};

fn holding(files: &[(&str, &str)]) -> Options {
    Options::new().files(files.iter().map(|&(path, text)| (path.into(), text.into())))
}

#[test]
fn a_sidecar_is_found_among_them() {
    let (picture, world) = (("maps/hill.pgm", "P2 2 2 255 1 2 3 4"), ("./maps/hill.wld", "5 0 0 -7 100 200"));
    let spacing = |files: &[_]| read(picture.0, &holding(files)).unwrap().heights().unwrap().spacing();
    assert_eq!([spacing(&[picture, world]), spacing(&[picture])], [[5.0, 7.0], [1.0, 1.0]]);
}

#[test]
fn tiles_among_them_are_joined() {
    let tile = |x| format!("ncols 2\nnrows 2\nxllcorner {x}\nyllcorner 0\ncellsize 10\n{x} 1\n2 3");
    let options = holding(&[("a.asc", &tile(0)), ("b.asc", &tile(20))]);
    let mosaic = read_tiles(["a.asc", "b.asc"], &options).unwrap();
    assert_eq!(mosaic.heights().unwrap().values(), [0.0, 1.0, 20.0, 1.0, 2.0, 3.0, 2.0, 3.0]);
}

#[test]
fn no_file_on_the_disk_is_opened() {
    let error = read(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"), &holding(&[])).unwrap_err();
    assert!(error.to_string().contains("not among the files that were given"), "{error}");
}
