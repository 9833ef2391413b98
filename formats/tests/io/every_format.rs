//! What holds for all formats alike.

use groundline_formats::{FileErrorKind, Format};

use super::*;
use crate::files::{ALL, Ridges};

const RIDGES: Ridges = Ridges { side: 5 };

#[test]
fn each_form_gives_the_same_terrain() {
    // Large enough for several tiles, strips and compressed blocks.
    let ridges = Ridges { side: 41 };
    let positions = ridges.positions();
    let expected: Vec<_> = ridges.triangles().iter().map(|t| t.map(|i| positions[i as usize])).collect();
    let folder = folder("each_form");
    for (name, write) in ALL {
        std::fs::write(folder.join(name), write(ridges)).unwrap();
        let data = groundline_formats::read(folder.join(name), &Options::new()).unwrap();
        if data.format.is_mesh() {
            let is_reordered = ["edgebreaker", "meshopt"].iter().any(|codec| name.starts_with(codec));
            let order = if is_reordered { sorted } else { std::convert::identity };
            assert_eq!(order(triangles(&data)), order(expected.clone()), "{name}");
        } else {
            let expected: Vec<_> = ridges.heights().map(f32::from).collect();
            let tolerance = if data.format == Format::Jpeg { 2.0 } else { 0.0 };
            approx::assert_abs_diff_eq!(&heights(&data)[..], &expected[..], epsilon = tolerance);
            assert_eq!(spacing(&data) == [1.0; 2], data.format != Format::Hgt, "{name}");
        }
        assert_eq!(data.warnings, [], "{name}");
    }
}

#[test]
fn content_tells_the_format_before_the_extension_in_any_case() {
    for (name, write) in ALL.into_iter().filter(|(name, _)| !name.ends_with(".gz")) {
        let (bytes, format) =
            (write(RIDGES), Format::from_extension(name.rsplit('.').next().unwrap()).unwrap());
        assert_eq!(read(&name.to_uppercase(), &bytes).format, format);
        if matches!(format, Format::R16 | Format::R32 | Format::Hgt | Format::Tga | Format::Xyz)
            || name == "binary.stl"
        {
            assert_eq!(refusal("map.dat", &bytes, "known format").option(), Some(OptionName::Format));
            assert_eq!(read_with("map.dat", &bytes, Options::new().format(format)).format, format);
        } else {
            let mislabelled = read("map.r16", &bytes);
            assert_eq!(mislabelled.format, format);
            warning(&mislabelled, "the name says");
        }
    }
}

#[test]
fn files_that_are_no_terrain_are_named() {
    for (name, _) in ALL {
        refusal(name, "", "empty");
        refusal(name, "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
        refusal(name, b"PK\x03\x04more", "ZIP");
        refusal(name, "some notes on the level", "");
    }
    let error = groundline_formats::read("no/such/map.png", &Options::new()).unwrap_err();
    assert_eq!(error.kind(), FileErrorKind::Io(std::io::ErrorKind::NotFound));
    assert_eq!(error.path(), "no/such/map.png");
}

#[test]
fn a_cut_file_is_refused_or_read_in_full() {
    // OBJ and XYZ cannot know that lines are missing, and bare samples need their size to tell.
    for (name, write) in ALL.into_iter().filter(|(name, _)| !["text.obj", "grid.xyz"].contains(name)) {
        let bytes = write(RIDGES);
        let whole = read(name, &bytes);
        let options = if whole.format.is_mesh() { Options::new() } else { Options::new().size(5, 5) };
        // The last number of a text grid can lose digits unnoticed.
        let unnoticed = if name == "grid.asc" { "184.00\n".len() - 1 } else { 0 };
        for length in 0..bytes.len() - unnoticed {
            if let Ok(cut) = groundline_formats::read_bytes(&bytes[..length], name, &options) {
                assert_eq!(cut.content, whole.clone().content, "{name} cut to {length}");
            }
        }
    }
}

#[test]
fn a_damaged_byte_causes_no_panic_and_no_large_allocation() {
    for (name, write) in ALL {
        let bytes = write(RIDGES);
        for (index, value) in (0..bytes.len().min(700)).flat_map(|index| [(index, 0x3F), (index, 0xFF)]) {
            let mut damaged = bytes.clone();
            damaged[index] = value;
            let used = allocation_counter::measure(|| {
                _ = groundline_formats::read_bytes(&damaged, name, &Options::new())
            });
            assert!(used.bytes_max < 4 << 20, "{name}, byte {index}: {} bytes", used.bytes_max);
        }
    }
}

#[test]
fn limits_can_be_lowered_and_are_exact() {
    for (name, write) in ALL {
        let bytes = write(RIDGES);
        let limited = |slack: u64| Options::new().max_samples(24 + slack).max_triangles(31 + slack);
        let is_mesh = read_with(name, &bytes, limited(1)).format.is_mesh();
        let error = refusal_with(name, &bytes, limited(0), "limit");
        assert_eq!(error.kind(), FileErrorKind::Limit);
        assert_eq!(
            error.option(),
            Some(if is_mesh { OptionName::MaxTriangles } else { OptionName::MaxSamples })
        );
        let error = refusal_with(name, &bytes, Options::new().max_bytes(bytes.len() as u64 - 1), "limit");
        assert_eq!(error.option(), Some(OptionName::MaxBytes));
    }
}

#[test]
#[ignore = "not a check: it writes the seeds of the readers' fuzz targets into fuzz/corpus"]
fn write_fuzz_seeds() {
    let corpus = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../fuzz/corpus");
    let write = |target: &str, name: &str, bytes: &[u8]| {
        std::fs::create_dir_all(corpus.join(target)).unwrap();
        std::fs::write(corpus.join(target).join(name), bytes).unwrap();
    };
    let polygons = (
        "polygons.obj",
        b"v 0 0 0\nv 0 0 4\nv 1 0 1\nv 4 0 0\nv 2 0 -1\ng a\nf 1/1 2//1 3 \\\n4 -1 # end\n".into(),
    );
    let frames = ("frames.x", files::x::text(&x::scene()));
    let nodes = ("nodes.gltf", gltf::sparse_and_instanced().embedded());
    let geographic = ("geographic.tif", tiff::geographic().write());
    let packed = [32773, 50000].map(|compression| files::tiff::Tiff { compression, ..RIDGES.tiff() }.write());
    let packed = ["packbits.tif", "zstd.tif"].into_iter().zip(packed);
    let ridges = ALL.map(|(name, write)| (name, write(Ridges { side: 3 })));
    let quantized =
        |method| files::packed::draco(&RIDGES.positions(), &RIDGES.triangles(), method, Some(11)).glb();
    let further = [
        ("quantized-sequential.glb", quantized(files::packed::SEQUENTIAL)),
        ("quantized-edgebreaker.glb", quantized(files::packed::EDGEBREAKER)),
        ("feet.tif", georeferencing::utm([0.5, 9.0], &[[4096, 6360], [1025, 2]]).write()),
        (
            "mercator.tif",
            georeferencing::geotiff(
                [8e6, 8e6, 0.0],
                [9.0, 9.0, 0.0],
                &[[1024, 1], [3075, 7]],
                &[(3078, 60.0)],
            )
            .write(),
        ),
        ("metadata.tif", georeferencing::scaled_by_metadata().write()),
        ("masked.tif", georeferencing::masked(Some(2))),
        ("parts.dae", dae::parts().into()),
        ("skinned.glb", gltf::skinned()),
        ("text.pgm", b"P2\n# note\n2 2\n999\n1 2 3 4\n".into()),
        ("header.xyz", b"Site\nlat;lon;z\n1;1;0,5\n1;2;\n3;1;2\n".into()),
    ];
    let seeds = ridges.into_iter().chain([polygons, frames, nodes, geographic]).chain(packed).chain(further);
    for (name, bytes) in seeds {
        let target = match read(name, &bytes).format {
            Format::Obj => "read_obj",
            Format::DirectX => "read_x",
            Format::ThreeDs => "read_3ds",
            Format::Gltf => "read_gltf",
            Format::Collada => "read_dae",
            Format::Stl | Format::Ply => "read_stl_ply",
            Format::Npy | Format::Xyz => "read_arrays",
            Format::Tiff => "read_tiff",
            Format::Png | Format::Bmp | Format::Jpeg | Format::Exr | Format::Pgm | Format::Tga => {
                "read_picture"
            }
            _ => "read_samples",
        };
        write(target, name, &bytes);
    }
    for (index, (system, _)) in systems::FEET.iter().enumerate() {
        write("read_system", &format!("feet-{index}"), system.as_bytes());
    }
    write(
        "read_system",
        "arc-info",
        b"Projection ALBERS\nUnits FEET\nParameters\n29 30 0\n45 30 0\n-96 0 0\n23 0 0\n0\n0",
    );
    write("read_sidecars", "a.aux.xml", systems::AUXILIARY.as_bytes());
    write(
        "read_sidecars",
        "a.vrt",
        mosaics::vrt(&mosaics::source("tile.r8", [0, 0, 2, 2], [1, 0, 2, 2], "")).as_bytes(),
    );
    write("read_sidecars", "a.hdr", b"ENVI\nsamples = 2\nlines = 2\ndata type = 1\nbyte order = 0\n");
}
