//! NumPy's .npy: an array of rows by columns, in C or Fortran order.
//!
//! The `npyz` and `ndarray-npy` crates are not used: they read the one line of header with a parser of Python
//! whose dependencies need a C compiler. `npyz` also refuses the shapes that Python 2 wrote, such as `(2L, 3L)`,
//! and takes as much memory as a damaged header asks for.

use half::f16;

use super::binary::Fields;
use super::context::{Context, Parsed, malformed, offset, unsupported};
use super::raster::Raster;
use super::{memory, text};

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let mut fields = Fields::new(bytes);
    let length = match &fields.array()? {
        b"\x93NUMPY\x01\0" => fields.u16()?.into(),
        b"\x93NUMPY\x02\0" | b"\x93NUMPY\x03\0" => fields.u32()?,
        _ => return Err(malformed("the file does not start as a .npy does").at(offset(0))),
    };
    let place = offset(fields.position());
    let header =
        Header::parse(&text::name(fields.take(length as usize)?)).map_err(|error| error.at(place))?;
    let [columns, rows] = header.size;
    let count = context.options.check_size(columns, rows)?;

    macro_rules! samples {
        ($type:ty, $convert:expr) => {{
            let data = fields.take(count.saturating_mul(size_of::<$type>()))?.as_chunks().0;
            let number = if header.is_big_endian { <$type>::from_be_bytes } else { <$type>::from_le_bytes };
            let stored =
                |index| if header.is_fortran { index % columns * rows + index / columns } else { index };
            memory::collect((0..count).map(|index| number(data[stored(index)])).map($convert))?
        }};
    }
    let (values, white) = match header.kind.as_str() {
        "u1" => (samples!(u8, f32::from), Some(255.0)),
        "u2" => (samples!(u16, f32::from), Some(65535.0)),
        "u4" => (samples!(u32, |value| value as f32), None),
        "u8" => (samples!(u64, |value| value as f32), None),
        "i1" => (samples!(i8, f32::from), None),
        "i2" => (samples!(i16, f32::from), None),
        "i4" => (samples!(i32, |value| value as f32), None),
        "i8" => (samples!(i64, |value| value as f32), None),
        "f2" => (samples!(f16, f32::from), None),
        "f4" => (samples!(f32, f32::from), None),
        "f8" => (samples!(f64, |value| value as f32), None),
        kind => return Err(not_numbers(kind).at(place)),
    };
    if !fields.rest().is_empty() {
        context.warn(None, format!("{} bytes follow the array, and were not read", fields.rest().len()));
    }
    Ok(Raster::new(columns, values).with_white(white))
}

fn not_numbers(kind: &str) -> Box<super::FileError> {
    let kind = text::quote(kind.as_bytes());
    unsupported(format!("an array of type {kind} is not read; save it as integers or floats"))
}

struct Header {
    /// Such as `f4`.
    kind: String,
    is_big_endian: bool,
    is_fortran: bool,
    /// The columns and rows.
    size: [usize; 2],
}

impl Header {
    /// Such as `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }`, with its keys in any order.
    fn parse(dictionary: &str) -> Parsed<Self> {
        let dictionary: String = dictionary.replace('"', "'").split_whitespace().collect();
        let damaged = |key: &str| malformed(format!("the header's {key} is missing or damaged"));
        let value = |key: &str, end: &[char]| {
            let rest = dictionary.split_once(&format!("'{key}':")).map(|(_, rest)| rest);
            rest.and_then(|rest| Some(rest.split_once(end)?.0)).ok_or_else(|| damaged(key))
        };
        let kind = value("descr", &[',', '}'])?.trim_matches('\'');
        let is_fortran = match value("fortran_order", &[',', '}'])? {
            "True" => true,
            "False" => false,
            _ => return Err(damaged("fortran_order")),
        };
        // Python 2 ends a long integer with L.
        let sides = value("shape", &[')'])?.split(['(', ',', 'L']).filter(|side| !side.is_empty());
        let shape: Vec<usize> =
            sides.map(str::parse).collect::<Result<_, _>>().map_err(|_| damaged("shape"))?;
        let ([rows, columns] | [1, rows, columns] | [rows, columns, 1]) = shape[..] else {
            let shape = &shape[..shape.len().min(8)];
            return Err(unsupported(format!("the array's shape is {shape:?}, but must be rows by columns")));
        };
        let is_big_endian = kind.starts_with('>');
        let kind = kind.strip_prefix(['<', '>', '|', '=']).unwrap_or(kind).to_owned();
        Ok(Self { kind, is_big_endian, is_fortran, size: [columns, rows] })
    }
}
