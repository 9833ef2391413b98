//! From a file to a ground in one call.

use std::path::Path;

use groundline_formats::{FileError, FileErrorKind, Format, MapFrame, Note, OptionName};

use super::{Content, FileData, Options, read, read_bytes, read_tiles};
use crate::query::{Sealed, View};
use crate::{Error, Ground, HeightGrid, Probe, TriangleMesh};

/// Reads a terrain file and builds its ground: a [`TriangleMesh`] or a [`HeightGrid`]. A folder or a `.vrt`
/// gives one grid of all its tiles.
///
/// # Errors
/// [`Error::File`], for the reasons of [`read`] and of the ground's builder.
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Loaded, Error> {
    read(path, options)?.build()
}

/// Like [`load`], for a file in memory. See [`read_bytes`] for `name`.
pub fn load_bytes(bytes: &[u8], name: impl AsRef<Path>, options: &Options) -> Result<Loaded, Error> {
    read_bytes(bytes, name, options)?.build()
}

/// Like [`load`], for heightmaps on one lattice, which become one grid. See [`read_tiles`].
pub fn load_tiles(paths: impl IntoIterator<Item: AsRef<Path>>, options: &Options) -> Result<Loaded, Error> {
    read_tiles(paths, options)?.build()
}

/// The [`Ground`] of a file, with what its reader noted.
#[derive(Clone, Debug)]
pub struct Loaded {
    ground: Built,
    format: Format,
    map: Option<MapFrame>,
    warnings: Vec<Note>,
    assumptions: Vec<Note>,
}

#[derive(Clone, Debug)]
enum Built {
    Grid(Box<HeightGrid>),
    Mesh(Box<TriangleMesh>),
}

impl FileData {
    /// Builds its ground, as [`load`] does.
    ///
    /// # Errors
    /// [`Error::File`], for the reasons of the ground's builder.
    pub fn build(self) -> Result<Loaded, Error> {
        let ground = match &self.content {
            Content::Mesh(mesh) => mesh.builder().build().map(Box::new).map(Built::Mesh),
            Content::Heights(heights) => {
                heights.builder().build(heights.values()).map(Box::new).map(Built::Grid)
            }
        };
        let ground = ground.map_err(|error| refusal(&error).in_file(&self.path))?;
        let map = self.map();
        Ok(Loaded {
            ground,
            format: self.format,
            map,
            warnings: self.warnings,
            assumptions: self.assumptions,
        })
    }
}

/// A builder's error, with the option that feeds the setting it names.
fn refusal(error: &Error) -> Box<FileError> {
    let settings =
        [("floor", OptionName::Floor), ("spacing", OptionName::Spacing), ("origin", OptionName::Origin)];
    let option = match error {
        Error::Setting { name, .. } => {
            settings.iter().find(|(word, _)| name.contains(word)).map(|found| found.1)
        }
        Error::Height { .. } => Some(OptionName::Nodata),
        _ => None,
    };
    match option {
        Some(option) => FileError::new(FileErrorKind::BadOption, error.to_string()).mended_by(option),
        None => FileError::new(FileErrorKind::Limit, error.to_string()),
    }
}

/// Lets [`Terrain::add`](crate::Terrain::add) take a file as it is.
impl From<Loaded> for crate::terrain::SharedGround {
    fn from(loaded: Loaded) -> Self {
        match loaded.ground {
            Built::Grid(grid) => (*grid).into(),
            Built::Mesh(mesh) => (*mesh).into(),
        }
    }
}

impl Loaded {
    /// The grid, if the file is a heightmap.
    pub fn grid(&self) -> Option<&HeightGrid> {
        if let Built::Grid(grid) = &self.ground { Some(grid) } else { None }
    }

    /// The mesh, if the file is one.
    pub fn mesh(&self) -> Option<&TriangleMesh> {
        if let Built::Mesh(mesh) = &self.ground { Some(mesh) } else { None }
    }

    /// The grid, to keep or edit.
    pub fn into_grid(self) -> Option<HeightGrid> {
        if let Built::Grid(grid) = self.ground { Some(*grid) } else { None }
    }

    /// The mesh, to keep.
    pub fn into_mesh(self) -> Option<TriangleMesh> {
        if let Built::Mesh(mesh) = self.ground { Some(*mesh) } else { None }
    }

    /// Turns the file's own map coordinates into the ground's x and z and back, if it knows its place.
    pub fn map(&self) -> Option<MapFrame> {
        self.map.clone()
    }

    /// The height and the [true normal](MapFrame::true_normal) at a point of the map. `None` where there is no
    /// ground, or if the file has no map.
    pub fn sample_on_map(&self, point: [f64; 2]) -> Option<(f32, [f32; 3])> {
        let map = self.map.as_ref()?;
        let [x, z] = map.to_ground(point);
        let found = self.sample_at(Probe::new(x, z));
        found.status.is_ground().then(|| (found.height, map.true_normal(point, found.normal)))
    }

    /// See [`FileData::format`].
    pub fn format(&self) -> Format {
        self.format
    }

    /// See [`FileData::warnings`].
    pub fn warnings(&self) -> &[Note] {
        &self.warnings
    }

    /// See [`FileData::assumptions`].
    pub fn assumptions(&self) -> &[Note] {
        &self.assumptions
    }
}

impl Ground for Loaded {}
impl Sealed for Loaded {
    #[inline]
    fn view(&self) -> View<'_> {
        match &self.ground {
            Built::Grid(grid) => grid.view(),
            Built::Mesh(mesh) => mesh.view(),
        }
    }
}
