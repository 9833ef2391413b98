//! The readers' options, from JSON.

use groundline_formats::{ByteOrder, Encoding, Format, Options, UpAxis};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub fn parse(json: &str) -> Result<Options, String> {
    let given: Map<String, Value> = serde_json::from_str(json).map_err(|error| error.to_string())?;
    given.iter().try_fold(Options::new(), |options, (name, value)| {
        set(options, name, value).map_err(|fault| format!("the option {name} is {value}: {fault}"))
    })
}

fn set(options: Options, name: &str, value: &Value) -> Result<Options, String> {
    Ok(match name {
        "format" => {
            let format = value.as_str().and_then(Format::from_extension);
            options.format(format.ok_or("it must be the extension of a terrain file, such as tif or obj")?)
        }
        "up" => options.up(choice(value, &[("y", UpAxis::Y), ("z", UpAxis::Z)])?),
        "mirrorZ" => options.mirror_z(plain(value)?),
        "scale" => options.scale(each(value)?),
        "offset" => options.offset(plain(value)?),
        "spacing" => each(value).map(|[x, z]| options.spacing(x as f32, z as f32))?,
        "origin" => options.origin(plain::<[f32; 3]>(value)?),
        "heightScale" => options.height_scale(plain(value)?),
        "heightRange" => plain(value).map(|[low, high]: [f32; 2]| options.height_range(low, high))?,
        "flipRows" => options.flip_rows(plain(value)?),
        "encoding" if value.is_number() => options.encoding(Encoding::Band(plain(value)?)),
        "encoding" => options.encoding(choice(value, &Encoding::NAMED)?),
        // JSON writes NaN as null.
        "nodata" => options.nodata(plain::<Option<f64>>(value)?.unwrap_or(f64::NAN)),
        "size" => plain(value).map(|[columns, rows]: [usize; 2]| options.size(columns, rows))?,
        "byteOrder" => {
            options.byte_order(choice(value, &[("little", ByteOrder::Little), ("big", ByteOrder::Big)])?)
        }
        "maxSamples" => options.max_samples(plain(value)?),
        "maxTriangles" => options.max_triangles(plain(value)?),
        "maxDepth" => options.max_depth(plain(value)?),
        "maxBytes" => options.max_bytes(plain(value)?),
        _ => return Err("there is no such option".into()),
    })
}

fn plain<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    T::deserialize(value).map_err(|error| error.to_string())
}

/// One number for all axes, or one for each.
fn each<const AXES: usize>(value: &Value) -> Result<[f64; AXES], String>
where
    [f64; AXES]: DeserializeOwned,
{
    value.as_f64().map_or_else(|| plain(value), |all| Ok([all; AXES]))
}

fn choice<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T, String> {
    let names = || choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
    let found = choices.iter().find(|(name, _)| value == name);
    found.map(|&(_, choice)| choice).ok_or_else(|| format!("it must be one of {}", names()))
}
