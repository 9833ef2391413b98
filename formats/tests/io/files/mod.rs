//! Writers of terrain files, for the tests, the fuzz seeds and the benchmark.

pub mod gltf;
pub mod meshes;
pub mod packed;
pub mod three_ds;
pub mod tiff;
pub mod x;

use std::fmt::Write;
use std::io::{Cursor, Read};

use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, WritableImage};
use image::{DynamicImage, GrayImage, ImageFormat};

/// A square of gentle ridges whose heights fit a byte.
#[derive(Clone, Copy)]
pub struct Ridges {
    pub side: u32,
}

pub type Writer = fn(Ridges) -> Vec<u8>;

/// A name and a writer for each form of each format.
pub const ALL: [(&str, Writer); 35] = [
    ("text.obj", Ridges::obj),
    ("text.x", |ridges| x::text(&x::mesh("", &ridges.positions(), &ridges.triangles()))),
    ("binary.x", |ridges| x::binary(&ridges.positions(), &ridges.triangles(), 4)),
    ("tzip.x", |ridges| x::compress(&x::text(&x::mesh("", &ridges.positions(), &ridges.triangles())))),
    ("bzip.x", |ridges| x::compress(&x::binary(&ridges.positions(), &ridges.triangles(), 8))),
    ("keyed.3ds", Ridges::three_ds),
    ("embedded.gltf", |ridges| gltf::Gltf::new(&ridges.positions(), &ridges.triangles()).embedded()),
    ("binary.glb", |ridges| gltf::Gltf::new(&ridges.positions(), &ridges.triangles()).glb()),
    ("sequential.glb", |ridges| {
        packed::draco(&ridges.positions(), &ridges.triangles(), packed::SEQUENTIAL, None).glb()
    }),
    ("edgebreaker.glb", |ridges| {
        packed::draco(&ridges.positions(), &ridges.triangles(), packed::EDGEBREAKER, None).glb()
    }),
    ("meshopt0.glb", |ridges| packed::meshopt(&ridges.positions(), &ridges.triangles(), 0).glb()),
    ("meshopt1.glb", |ridges| packed::meshopt(&ridges.positions(), &ridges.triangles(), 1).glb()),
    ("binary.stl", |ridges| meshes::binary_stl("solid", &ridges.positions(), &ridges.triangles())),
    ("text.stl", |ridges| meshes::text_stl("", &ridges.positions(), &ridges.triangles()).into()),
    ("text.ply", |ridges| meshes::ply("ascii", &ridges.positions(), &ridges.triangles())),
    ("little.ply", |ridges| meshes::ply("binary_little_endian", &ridges.positions(), &ridges.triangles())),
    ("big.ply", |ridges| meshes::ply("binary_big_endian", &ridges.positions(), &ridges.triangles())),
    ("text.dae", |ridges| meshes::dae(&ridges.positions(), &ridges.triangles()).into()),
    ("grey.tga", |ridges| ridges.picture(ImageFormat::Tga)),
    ("grey.pgm", |ridges| format!("P5 {0} {0} 200\n", ridges.side).bytes().chain(ridges.heights()).collect()),
    ("float.npy", |ridges| {
        let data = float_bytes(&ridges.heights().map(f32::from).collect::<Vec<_>>());
        npy("<f4", "False", &format!("({0}, {0})", ridges.side), &data)
    }),
    ("grid.xyz", Ridges::xyz),
    ("grey.png", |ridges| ridges.picture(ImageFormat::Png)),
    ("grey.bmp", |ridges| ridges.picture(ImageFormat::Bmp)),
    ("grey.jpg", |ridges| ridges.picture(ImageFormat::Jpeg)),
    ("strips.tif", |ridges| ridges.tiff().write()),
    ("tiles.tif", |ridges| {
        tiff::Tiff { compression: 8, predictor: 3, tile: Some(16), ..ridges.tiff() }.write()
    }),
    ("big.tif", |ridges| tiff::Tiff { compression: 5, is_big: true, ..ridges.tiff() }.write()),
    ("lerc.tif", |ridges| tiff::Tiff { compression: 34887, tile: Some(16), ..ridges.tiff() }.write()),
    ("float.exr", |ridges| {
        exr([ridges.side as usize; 2], [("Y", ridges.heights().map(f32::from).collect())])
    }),
    ("little.r16", |ridges| ridges.heights().flat_map(|height| u16::from(height).to_le_bytes()).collect()),
    ("little.r32", |ridges| ridges.heights().flat_map(|height| f32::from(height).to_le_bytes()).collect()),
    ("N00E000.hgt", |ridges| ridges.heights().flat_map(|height| i16::from(height).to_be_bytes()).collect()),
    ("N00E000.hgt.gz", |ridges| {
        gzip(&ridges.heights().flat_map(|height| i16::from(height).to_be_bytes()).collect::<Vec<_>>())
    }),
    ("grid.asc", Ridges::asc),
];

impl Ridges {
    fn lattice(side: u32) -> impl Iterator<Item = (u32, u32)> {
        (0..side).flat_map(move |row| (0..side).map(move |column| (column, row)))
    }

    pub fn heights(self) -> impl Iterator<Item = u8> {
        Self::lattice(self.side).map(|(column, row)| ((column + 3 * row) % 400).abs_diff(200) as u8)
    }

    pub fn positions(self) -> Vec<[f32; 3]> {
        Self::lattice(self.side)
            .zip(self.heights())
            .map(|((x, z), y)| [x as f32, y.into(), z as f32])
            .collect()
    }

    pub fn triangles(self) -> Vec<[u32; 3]> {
        let cell = |(column, row)| {
            let (near, far) = (row * self.side + column, (row + 1) * self.side + column);
            [[near, far, far + 1], [near, far + 1, near + 1]]
        };
        Self::lattice(self.side - 1).flat_map(cell).collect()
    }

    fn obj(self) -> Vec<u8> {
        let mut text = String::from("o ridges\n");
        self.positions().iter().for_each(|[x, y, z]| writeln!(text, "v {x:.4} {y:.4} {z:.4}").unwrap());
        self.triangles()
            .iter()
            .for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap());
        text.into()
    }

    /// An object holds at most 65535 faces, so each row of cells is one.
    fn three_ds(self) -> Vec<u8> {
        let side = self.side as usize;
        let positions: Vec<_> = self.positions().iter().map(|&[x, y, z]| [x, -z, y]).collect();
        let first_row = &self.triangles()[..2 * (side - 1)];
        let object = |row: usize| {
            three_ds::object(
                &format!("row{row}"),
                &positions[row * side..][..2 * side],
                first_row,
                three_ds::IDENTITY,
            )
        };
        let node =
            |row| three_ds::Node { name: &format!("row{row}"), id: row as u16, ..three_ds::NODE }.write();
        three_ds::file(
            &(0..side - 1).map(object).collect::<Vec<_>>(),
            &(0..side - 1).map(node).collect::<Vec<_>>(),
        )
    }

    pub fn picture(self, format: ImageFormat) -> Vec<u8> {
        picture(GrayImage::from_vec(self.side, self.side, self.heights().collect()).unwrap(), format)
    }

    pub fn tiff(self) -> tiff::Tiff {
        tiff::Tiff::new([self.side as usize; 2], self.heights().map(f64::from).collect())
    }

    fn xyz(self) -> Vec<u8> {
        let mut text = String::new();
        self.positions().iter().for_each(|[x, y, z]| writeln!(text, "{x} {} {y}", 9000.0 - z).unwrap());
        text.into()
    }

    fn asc(self) -> Vec<u8> {
        let mut text = format!("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize 1\n", self.side);
        for (height, place) in self.heights().zip(1..) {
            write!(text, "{height}.00{}", if place % self.side == 0 { '\n' } else { ' ' }).unwrap();
        }
        text.into()
    }
}

pub fn picture(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn exr<const N: usize>(size: [usize; 2], channels: [(&str, Vec<f32>); N]) -> Vec<u8> {
    let channels = channels.map(|(name, values)| AnyChannel::new(name, FlatSamples::F32(values)));
    let channels = AnyChannels::sort(channels.into_iter().collect());
    let image = Image::from_encoded_channels((size[0], size[1]), Encoding::FAST_LOSSLESS, channels);
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    file.into_inner()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()).read_to_end(&mut packed).unwrap();
    packed
}

pub fn npy(kind: &str, is_fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {is_fortran}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), data].concat()
}

pub fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn integer_bytes(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
