//! Values in GDAL's XML metadata.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::context::{Parsed, malformed};

/// The text of the first element called `name` that `is_wanted` and is not empty.
///
/// A pull parser, since one that builds a tree by recursion overflows the stack on deep nesting.
pub(crate) fn find(xml: &str, name: &str, is_wanted: impl Fn(&BytesStart) -> bool) -> Parsed<Option<String>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().allow_dangling_amp = true;
    let mut search = || loop {
        match reader.read_event()? {
            Event::Start(tag) if tag.name().0 == name && is_wanted(&tag) => {
                let text = reader.read_text(tag.name())?;
                if !text.trim().is_empty() {
                    return Ok(Some(unescape(text.trim())?.into_owned()));
                }
            }
            Event::Eof => return Ok(None),
            _ => {}
        }
    };
    search().map_err(|error: quick_xml::Error| {
        malformed(format!("the XML is damaged: {:.200}", error.to_string()))
    })
}

/// Whether the attribute `key` has this `value`; `None` if there is none.
pub(crate) fn has(tag: &BytesStart, key: &str, value: &str) -> Option<bool> {
    tag.try_get_attribute(key).ok()?.map(|attribute| attribute.value == value)
}
