//! The bytes of each buffer view. A compressed one is unpacked when it is first needed.

use std::cell::OnceCell;

use super::buffers::Buffers;
use super::document::{Document, Meshopt, element};
use crate::context::{Parsed, malformed};

pub(super) struct Views<'a> {
    document: &'a Document,
    pub buffers: Buffers<'a>,
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Views<'a> {
    pub fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        Self { document, buffers, unpacked: vec![OnceCell::new(); document.buffer_views.len()] }
    }

    pub fn get(&self, index: usize) -> Parsed<&[u8]> {
        let view = element(&self.document.buffer_views, index, "buffer view")?;
        if let Some(bytes) = self.unpacked[index].get() {
            return Ok(bytes);
        }
        let plain = || self.range(view.buffer, view.byte_offset, view.byte_length, index);
        let Some(meshopt) = view.extensions.meshopt.as_ref().or(view.extensions.ratified_meshopt.as_ref())
        else {
            return plain();
        };
        // A file that does not require the extension holds the same data unpacked too.
        if !self.document.requires("meshopt")
            && let Ok(bytes) = plain()
        {
            return Ok(bytes);
        }
        self.buffers.add_to_total(meshopt.unpacked_length())?;
        let packed = self.range(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length, index)?;
        let bytes = unpack(meshopt, packed).map_err(|error| error.about(&format!("buffer view {index}")))?;
        Ok(self.unpacked[index].get_or_init(|| bytes))
    }

    fn range(&self, number: usize, start: usize, length: usize, view: usize) -> Parsed<&[u8]> {
        let buffer = self.buffers.get(number)?;
        buffer.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            malformed(format!(
                "buffer {number} is cut short: view {view} lies beyond its {} bytes",
                buffer.len()
            ))
        })
    }
}

#[cfg(feature = "meshopt")]
fn unpack(view: &Meshopt, packed: &[u8]) -> Parsed<Vec<u8>> {
    super::meshopt::unpack(view, packed)
}

#[cfg(not(feature = "meshopt"))]
fn unpack(_: &Meshopt, _: &[u8]) -> Parsed<Vec<u8>> {
    Err(crate::context::unsupported(
        "it is packed with meshopt, which needs groundline's cargo feature `meshopt`",
    ))
}
