//! The formats, and how to tell them apart.

use std::fmt;
use std::path::Path;

use super::OptionName;
use super::context::{Context, Parsed, malformed, unsupported};

/// How much of a file is looked at to tell its format.
pub(crate) const HEAD: usize = 1 << 16;

/// A file format. Each is read only if its cargo feature is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ. Feature `obj`.
    Obj,
    /// DirectX .x: text, binary or compressed. Feature `x`.
    DirectX,
    /// 3D Studio .3ds. Feature `3ds`.
    ThreeDs,
    /// glTF 2 or GLB. Feature `gltf`.
    Gltf,
    /// PNG. Feature `png`.
    Png,
    /// BMP. Feature `bmp`.
    Bmp,
    /// JPEG. Feature `jpeg`.
    Jpeg,
    /// TIFF, BigTIFF or GeoTIFF. Feature `tiff`.
    Tiff,
    /// OpenEXR. Feature `exr`.
    Exr,
    /// Samples with no header, whose width (8, 16 or 32 bits) follows from the length. Feature `raw`.
    Raw,
    /// Unsigned 8-bit samples with no header. Feature `raw`.
    R8,
    /// Unsigned 16-bit samples with no header. Feature `raw`.
    R16,
    /// 32-bit floats with no header. Feature `raw`.
    R32,
    /// An SRTM .hgt tile. Feature `hgt`.
    Hgt,
    /// An Esri ASCII grid. Feature `asc`.
    Asc,
    /// STL, binary or text. Feature `stl`.
    Stl,
    /// PLY, binary or text. Feature `ply`.
    Ply,
    /// Netpbm's grey PGM, binary or text. Feature `pgm`.
    Pgm,
    /// TGA. Feature `tga`.
    Tga,
    /// A NumPy array of two dimensions. Feature `npy`.
    Npy,
    /// Text rows of x, y and height, on a lattice. Feature `xyz`.
    Xyz,
    /// COLLADA .dae. Feature `dae`.
    Collada,
    /// GDAL's virtual raster: a mosaic of local files. Feature `vrt`.
    Vrt,
    /// No file, but an array of the caller's. Feature `crs`.
    Array,
}

const EXTENSIONS: [(&str, Format); 29] = [
    ("obj", Format::Obj),
    ("x", Format::DirectX),
    ("3ds", Format::ThreeDs),
    ("gltf", Format::Gltf),
    ("glb", Format::Gltf),
    ("png", Format::Png),
    ("pngraw", Format::Png),
    ("bmp", Format::Bmp),
    ("jpg", Format::Jpeg),
    ("jpeg", Format::Jpeg),
    ("tif", Format::Tiff),
    ("tiff", Format::Tiff),
    ("exr", Format::Exr),
    ("raw", Format::Raw),
    ("r8", Format::R8),
    ("r16", Format::R16),
    ("raw16", Format::R16),
    ("r32", Format::R32),
    ("f32", Format::R32),
    ("hgt", Format::Hgt),
    ("asc", Format::Asc),
    ("stl", Format::Stl),
    ("ply", Format::Ply),
    ("pgm", Format::Pgm),
    ("tga", Format::Tga),
    ("npy", Format::Npy),
    ("xyz", Format::Xyz),
    ("dae", Format::Collada),
    ("vrt", Format::Vrt),
];

/// Files that people try, by how they start, and what to do with them.
const NOT_READ: [(&[u8], &str); 10] = [
    (b"PK\x03\x04", "a ZIP archive; unpack it first"),
    (b"\x1F\x8B\x08", "compressed with gzip; unpack it first, or turn on the cargo feature `gzip`"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the real file with `git lfs pull`"),
    (b"<!DOCTYPE html", "a web page; download the terrain again"),
    (b"<html", "a web page; download the terrain again"),
    (b"Kaydara FBX", "FBX; export it as glTF or OBJ"),
    (b"BLENDER", "a Blender project; export it as glTF or OBJ"),
    (b"RIFF", "WebP or another RIFF format; convert it to PNG"),
    (b"GIF8", "GIF; convert it to PNG"),
    (b"DDS ", "a DDS texture; convert it to PNG or EXR"),
];

impl Format {
    /// The format that has this extension, given in any case and without the dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|&(_, format)| format)
    }

    /// Whether files of this format hold triangles rather than a lattice of heights.
    pub fn is_mesh(self) -> bool {
        matches!(
            self,
            Self::Obj | Self::DirectX | Self::ThreeDs | Self::Gltf | Self::Stl | Self::Ply | Self::Collada
        )
    }

    pub(crate) fn has_channels(self) -> bool {
        matches!(
            self,
            Self::Png | Self::Bmp | Self::Jpeg | Self::Tiff | Self::Exr | Self::Pgm | Self::Tga | Self::Vrt
        )
    }

    pub(crate) fn is_headerless(self) -> bool {
        matches!(self, Self::Raw | Self::R8 | Self::R16 | Self::R32 | Self::Hgt)
    }

    /// The name for people, and the cargo feature.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Obj => ("Wavefront OBJ", "obj"),
            Self::DirectX => ("DirectX .x", "x"),
            Self::ThreeDs => ("3D Studio .3ds", "3ds"),
            Self::Gltf => ("glTF", "gltf"),
            Self::Png => ("PNG", "png"),
            Self::Bmp => ("BMP", "bmp"),
            Self::Jpeg => ("JPEG", "jpeg"),
            Self::Tiff => ("TIFF", "tiff"),
            Self::Exr => ("OpenEXR", "exr"),
            Self::Raw => ("RAW", "raw"),
            Self::R8 => ("8-bit RAW", "raw"),
            Self::R16 => ("16-bit RAW", "raw"),
            Self::R32 => ("32-bit RAW", "raw"),
            Self::Hgt => ("SRTM .hgt", "hgt"),
            Self::Asc => ("Esri ASCII grid", "asc"),
            Self::Stl => ("STL", "stl"),
            Self::Ply => ("PLY", "ply"),
            Self::Pgm => ("PGM", "pgm"),
            Self::Tga => ("TGA", "tga"),
            Self::Npy => ("NumPy .npy", "npy"),
            Self::Xyz => ("XYZ grid", "xyz"),
            Self::Collada => ("COLLADA", "dae"),
            Self::Vrt => ("GDAL .vrt", "vrt"),
            Self::Array => ("an array", "crs"),
        }
    }

    pub(crate) fn from_name(name: &Path) -> Option<Self> {
        Self::from_extension(name.extension()?.to_str()?)
    }

    pub(crate) fn detect(bytes: &[u8], context: &mut Context) -> Parsed<Self> {
        if bytes.is_empty() {
            return Err(malformed("the file is empty"));
        }
        if let Some(format) = context.options.format {
            return Ok(format);
        }
        let named = Self::from_name(context.name);
        if let Some(format) = Self::from_signature(bytes).or_else(|| Self::from_text(bytes)) {
            if let Some(named) = named.filter(|&named| named != format) {
                context
                    .warn(OptionName::Format, format!("the name says {named}, but the content is {format}"));
            }
            return Ok(format);
        }
        let starts_with =
            |start: &[u8]| bytes.get(..start.len()).is_some_and(|b| b.eq_ignore_ascii_case(start));
        if let Some((_, advice)) = NOT_READ.iter().find(|(start, _)| starts_with(start)) {
            let error = unsupported(format!("the file is {advice}"));
            // Bare samples can start with any bytes.
            let may_be_samples = named.is_some_and(Self::is_headerless);
            return Err(if may_be_samples { error.mended_by(OptionName::Format) } else { error });
        }
        named.ok_or_else(|| {
            let known = EXTENSIONS.map(|(extension, _)| extension).join(", ");
            unsupported(format!("neither the content nor the extension is of a known format ({known})"))
                .mended_by(OptionName::Format)
        })
    }

    /// Short signatures are checked with the fields after them, since bare samples can start with any bytes.
    fn from_signature(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xFF, 0xD8, 0xFF, 0xC0..=0xFE, 0, ..] => Self::Jpeg,
            [0xFF, 0xD8, 0xFF, 0xE0..=0xEF, _, _, b'A'..=b'Z', ..] => Self::Jpeg,
            [
                b'B',
                b'M',
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                0,
                12 | 40 | 52 | 56 | 64 | 108 | 124,
                0,
                0,
                0,
                ..,
            ] => Self::Bmp,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [0x76, 0x2F, 0x31, 0x01, ..] => Self::Exr,
            [b'g', b'l', b'T', b'F', ..] => Self::Gltf,
            [0x4D, 0x4D, _, _, _, _, 2, 0, 10, 0, 0, 0, ..] => Self::ThreeDs,
            [0x4D, 0x4D, _, _, _, _, 0x3D, 0x3D, _, _, _, _, 0x3E, 0x3D, 10, 0, ..] => Self::ThreeDs,
            [b'x', b'o', b'f', b' ', ..] => Self::DirectX,
            [b'p', b'l', b'y', b'\n' | b'\r', b'f' | b'c' | b'\n', ..] => Self::Ply,
            [b'P', b'2' | b'5', b'\n' | b'\r' | b' ', ..] if is_pgm_header(&bytes[3..]) => Self::Pgm,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            _ => return None,
        })
    }

    /// A build with no reader has no decoder of text.
    #[cfg(not(feature = "_reader"))]
    fn from_text(_: &[u8]) -> Option<Self> {
        None
    }

    #[cfg(feature = "_reader")]
    fn from_text(bytes: &[u8]) -> Option<Self> {
        use super::text;

        let head = text::decode(&bytes[..bytes.len().min(HEAD)]).ok()?;
        if let Some(json) = head.trim_ascii_start().strip_prefix(b"{") {
            let has = |key: &[u8]| json.windows(key.len()).any(|window| window == key);
            return (has(b"\"asset\"") || has(b"\"accessors\"")).then_some(Self::Gltf);
        }
        if head.trim_ascii_start().starts_with(b"<") {
            let has = |tag: &[u8]| head.windows(tag.len()).any(|window| window == tag);
            return has(b"<COLLADA").then_some(Self::Collada).or(has(b"<VRTDataset").then_some(Self::Vrt));
        }
        text::lines(&head).find_map(|(number, line)| {
            let mut words = text::words(line);
            let keyword = words.next()?.to_ascii_lowercase();
            let numbers = words.take_while(|word| text::parse::<f64>(word).is_some()).count();
            match (&keyword[..], numbers) {
                (b"xof", _) if number == 1 => Some(Self::DirectX),
                (b"ncols" | b"nrows", 1) => Some(Self::Asc),
                (b"ply", 0) if number == 1 => Some(Self::Ply),
                (b"endfacet", 0) => Some(Self::Stl),
                (b"v", 3..) if !head.contains(&0) => Some(Self::Obj),
                _ => None,
            }
        })
    }
}

/// Whether a comment, or the three numbers of a PGM's header, come next.
fn is_pgm_header(bytes: &[u8]) -> bool {
    let words = bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_number = |word: &&[u8]| word.iter().all(u8::is_ascii_digit);
    bytes.trim_ascii_start().starts_with(b"# ") || words.take(3).filter(is_number).count() == 3
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names().0)
    }
}
