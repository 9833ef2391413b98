//! What a file holds, before a ground is built from it.

use std::fmt;
use std::path::PathBuf;

use super::geo::frame::MapFrame;
use super::{Format, MeshData, OptionName};
use crate::error::file::write_option;
use crate::{HeightGrid, HeightGridBuilder, Outside, Surface};

/// A warning about a file, or something that was assumed about it. It prints as `text (option: name)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub(super) text: String,
    pub(super) option: Option<OptionName>,
}

impl Note {
    /// What was found or assumed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The option that overrides it, if there is one.
    pub fn option(&self) -> Option<OptionName> {
        self.option
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        write_option(f, self.option)
    }
}

/// A file that has been read, with the options applied.
#[derive(Clone, Debug, PartialEq)]
pub struct FileData {
    pub(super) path: PathBuf,
    pub(super) format: Format,
    pub(super) content: Content,
    pub(super) warnings: Vec<Note>,
    pub(super) assumptions: Vec<Note>,
}

/// The geometry of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// Named objects made of triangles.
    Mesh(MeshData),
    /// Heights on a regular lattice.
    Heights(HeightData),
}

impl FileData {
    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The triangles, if the file is a mesh.
    pub fn mesh(&self) -> Option<&MeshData> {
        if let Content::Mesh(mesh) = &self.content { Some(mesh) } else { None }
    }

    /// The heights, if the file is a heightmap.
    pub fn heights(&self) -> Option<&HeightData> {
        if let Content::Heights(heights) = &self.content { Some(heights) } else { None }
    }

    /// The geometry, without the notes.
    pub fn into_content(self) -> Content {
        self.content
    }

    /// What may make the result differ from what the file's author meant. Show these to the user.
    pub fn warnings(&self) -> &[Note] {
        &self.warnings
    }

    /// What the file and the options left open, and how it was settled.
    pub fn assumptions(&self) -> &[Note] {
        &self.assumptions
    }
}

/// The samples of a heightmap.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightData {
    pub(super) columns: usize,
    pub(super) values: Vec<f32>,
    pub(super) spacing: [f32; 2],
    pub(super) origin: [f32; 3],
    pub(super) surface: Surface,
    pub(super) outside: Outside,
    pub(super) map: Option<MapFrame>,
}

impl HeightData {
    /// The number of samples along x.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of samples along z.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// The scaled heights above the origin, at index `row * columns + column`. NaN is a hole.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The same as [`values`](Self::values), to keep or change.
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }

    /// The distance between samples along x and z.
    pub fn spacing(&self) -> [f32; 2] {
        self.spacing
    }

    /// Where the first sample lies if its height is 0.
    pub fn origin(&self) -> [f32; 3] {
        self.origin
    }

    /// Where the samples lie on the map, if the file says.
    pub fn map(&self) -> Option<MapFrame> {
        self.map
    }

    /// A builder with this size, spacing and origin, and the options' surface and outside. Give it [`values`](Self::values).
    pub fn builder<'a>(&self) -> HeightGridBuilder<'a> {
        let [x, z] = self.spacing;
        HeightGrid::builder(self.columns, self.rows())
            .spacing(x, z)
            .origin(self.origin)
            .surface(self.surface)
            .outside(self.outside)
    }
}
