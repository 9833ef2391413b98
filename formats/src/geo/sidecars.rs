//! The small files beside a heightmap that place it: world files, .prj and GDAL's .aux.xml.

use std::path::PathBuf;

use glam::DVec2;

use super::crs::Crs;
use super::prj;
use super::transform::GeoTransform;
use crate::context::{Context, Parsed};
use crate::disk::read_file;
use crate::{OptionName, text, xml};

/// Fills in what the heightmap itself left unsaid.
pub(crate) fn complete(
    transform: &mut Option<GeoTransform>,
    crs: &mut Crs,
    context: &mut Context,
) -> Parsed<()> {
    if transform.is_none() {
        *transform = world_file(context)?;
    }
    let auxiliary = auxiliary_system(context)?;
    if transform.is_none() || crs.horizontal.is_some() {
        return Ok(());
    }
    let Some((name, text)) = read(&["prj".into()], context)?.or(auxiliary) else { return Ok(()) };
    let stated = prj::parse(&text);
    if stated.horizontal.is_none() {
        context.warn_of_spacing(format!(
            "the coordinate system in {name} is not understood, and was not applied"
        ));
    }
    crs.horizontal = stated.horizontal;
    crs.height_unit = crs.height_unit.or(stated.height_unit);
    crs.measures_depth |= stated.measures_depth;
    Ok(())
}

/// The file beside this one that has the first of `extensions`, in lower or upper case.
pub(crate) fn find(extensions: &[String], context: &Context) -> Option<PathBuf> {
    let cases = extensions.iter().flat_map(|own| [own.clone(), own.to_lowercase(), own.to_uppercase()]);
    cases
        .map(|extension| context.name.with_extension(extension))
        .find(|path| context.on_disk && path.is_file())
}

pub(crate) fn own_extension(context: &Context) -> String {
    context.name.extension().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name and the text. One that cannot be read is an error, as the map would be wrong without it.
fn read(extensions: &[String], context: &Context) -> Parsed<Option<(String, String)>> {
    let Some(path) = find(extensions, context) else { return Ok(None) };
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let text = read_file(&path, context.options).and_then(|bytes| text::lossy(&text::decode(&bytes)?));
    let text = text.map_err(|error| error.about(&name))?;
    Ok(Some((name, text)))
}

/// Six numbers: the step of a column, the step of a row, and the centre of the first pixel.
fn world_file(context: &mut Context) -> Parsed<Option<GeoTransform>> {
    let own = own_extension(context);
    let short: String = own.chars().take(1).chain(own.chars().last()).chain(['w']).collect();
    let Some((name, text)) = read(&[short, own + "w", "wld".into()], context)? else { return Ok(None) };
    let words = text::words(text.as_bytes()).map(|word| text::name(word).replace(',', "."));
    let numbers: Vec<f64> = words.map_while(|word| word.parse().ok()).take(6).collect();
    let transform = match numbers.as_chunks().0 {
        &[across, down, centre] => {
            let [across, down, corner] = [across, down, centre].map(DVec2::from);
            Some(GeoTransform { corner, across, down, is_placed: true }.anchored_at_centre())
        }
        _ => None,
    };
    let transform =
        transform.filter(|own| own.corner.is_finite() && own.across.perp_dot(own.down).is_normal());
    match transform {
        Some(_) => context.assume(None, format!("the map is placed by {name}")),
        None => context.warn(
            OptionName::Spacing,
            format!("{name} does not hold the six numbers of a world file, and was not applied"),
        ),
    }
    Ok(transform)
}

/// GDAL keeps here what a format has no room for. Only the coordinate system is taken.
fn auxiliary_system(context: &mut Context) -> Parsed<Option<(String, String)>> {
    let Some((name, xml)) = read(&[own_extension(context) + ".aux.xml"], context)? else { return Ok(None) };
    let find = |element| xml::find(&xml, element, |_| true).map_err(|error| error.about(&name));
    let options = context.options;
    let is_scaled = options.height_scale.is_some() || options.height_range.is_some();
    for (element, option, is_given) in [
        ("GeoTransform", OptionName::Spacing, options.spacing.is_some()),
        ("NoDataValue", OptionName::Nodata, options.nodata.is_some()),
        ("Scale", OptionName::HeightScale, is_scaled),
        ("Offset", OptionName::Origin, is_scaled),
        ("UnitType", OptionName::HeightScale, is_scaled),
    ] {
        if let Some(value) = find(element)?.filter(|_| !is_given) {
            let value = text::quote(value.as_bytes());
            context.warn(option, format!("{name} gives the {element} {value}, which was not applied"));
        }
    }
    Ok(find("SRS")?.map(|system| (name, system)))
}
