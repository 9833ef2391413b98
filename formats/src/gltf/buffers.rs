//! The bytes behind a glTF document: the GLB's own chunk, data URIs, and files beside it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::{Buffer, element, old_version};
use crate::binary::Fields;
use crate::context::{Context, Parsed, malformed, offset, unsupported};
use crate::disk::read_file;
use crate::{FileError, Options, text};

/// The JSON and the binary chunk of a GLB.
pub(super) fn split_glb(bytes: &[u8]) -> Parsed<(&[u8], Option<&[u8]>)> {
    let mut fields = Fields::new(bytes);
    let (_magic, version, length) = (fields.u32()?, fields.u32()?, fields.u32()?);
    if version != 2 {
        return Err(old_version().at(offset(4)));
    }
    let mut chunks = fields.section((length as usize).saturating_sub(12))?;
    let (mut json, mut binary) = (None, None);
    while chunks.rest().len() >= 8 {
        let (length, kind) = (chunks.u32()?, chunks.array()?);
        let data = chunks.take(length as usize)?;
        match &kind {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
    }
    Ok((json.ok_or_else(|| malformed("the GLB has no JSON chunk").at(offset(12)))?, binary))
}

/// Loads a buffer when it is first needed, so that one that holds only textures may be missing.
pub(super) struct Buffers<'a> {
    declared: &'a [Buffer],
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    chunk: Option<&'a [u8]>,
    folder: Option<&'a Path>,
    options: &'a Options,
    /// The size of the file and of all that has been loaded from beside it or unpacked.
    total: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn new(
        declared: &'a [Buffer],
        chunk: Option<&'a [u8]>,
        file_length: usize,
        context: &Context<'a>,
    ) -> Self {
        Self {
            declared,
            loaded: vec![OnceCell::new(); declared.len()],
            chunk,
            folder: context.name.parent().filter(|_| context.on_disk),
            options: context.options,
            total: Cell::new(file_length as u64),
        }
    }

    pub fn total_bytes(&self) -> u64 {
        self.total.get()
    }

    /// Counts bytes that are about to be loaded or unpacked against the limit.
    pub fn add_to_total(&self, bytes: u64) -> Parsed<()> {
        self.total.set(self.total.get().saturating_add(bytes));
        self.options.check_bytes(self.total.get())
    }

    pub fn get(&self, index: usize) -> Parsed<&[u8]> {
        let slot = element(&self.loaded, index, "buffer")?;
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = match (&self.declared[index].uri, self.chunk) {
            (None, Some(chunk)) if index == 0 => chunk.into(),
            (None, _) => return Err(malformed(format!("buffer {index} has no data"))),
            (Some(uri), _) => {
                uri.strip_prefix("data:").map_or_else(|| self.read_beside(uri), decode_data)?.into()
            }
        };
        Ok(slot.get_or_init(|| bytes))
    }

    fn read_beside(&self, uri: &str) -> Parsed<Vec<u8>> {
        let buffer = format!("the buffer {:?}", uri.chars().take(200).collect::<String>());
        let outside =
            || unsupported(format!("{buffer} is not opened, as it is no file within the glTF's folder"));
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        let relative = relative_path(&decoded).ok_or_else(outside)?;
        let Some(folder) = self.folder else {
            return Err(unsupported(format!(
                "{buffer} is another file: read the glTF from its path, or use a GLB"
            )));
        };
        let failed = |error: Box<FileError>| error.about(&format!("{buffer} cannot be read"));
        if let Some(files) = &self.options.files {
            let literal =
                relative_path(uri).map(|path| folder.join(path)).filter(|path| files.get(path).is_ok());
            let bytes = read_file(&literal.unwrap_or(folder.join(relative)), self.options).map_err(failed)?;
            return self.add_to_total(bytes.len() as u64).map(|()| bytes);
        }
        let resolve = |path: PathBuf| path.canonicalize().map_err(|error| failed(FileError::io(&error)));
        // Some exporters leave a % in a name unescaped.
        let literal =
            |error| relative_path(uri).and_then(|path| resolve(folder.join(path)).ok()).ok_or(error);
        let path = resolve(folder.join(relative)).or_else(literal)?;
        if !path.starts_with(resolve(folder.join("."))?) || !path.is_file() {
            return Err(outside());
        }
        let length = path.metadata().map_err(|error| failed(FileError::io(&error)))?.len();
        self.add_to_total(length)?;
        read_file(&path, self.options).map_err(failed)
    }
}

/// The path, unless it is a URL, is absolute or goes up.
fn relative_path(uri: &str) -> Option<PathBuf> {
    let path = PathBuf::from(uri.replace('\\', "/"));
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    (stays_inside && !uri.contains(':')).then_some(path)
}

fn decode_data(uri: &str) -> Parsed<Vec<u8>> {
    let (kind, data) = uri.split_once(',').ok_or_else(|| malformed("a data URI has no comma"))?;
    crate::memory::check_free(data.len())?;
    let data: Cow<[u8]> = percent_decode_str(data).into();
    if !kind.ends_with(";base64") {
        return Ok(data.into_owned());
    }
    let end = data.iter().rposition(|&byte| byte != b'=').map_or(0, |last| last + 1);
    STANDARD_NO_PAD
        .decode(&data[..end])
        .map_err(|error| malformed(format!("the data URI {} is not base64: {error}", text::quote(&data))))
}
