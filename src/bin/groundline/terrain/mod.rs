//! Opens the terrain that a subcommand works on.

mod args;

use anyhow::{Context, Result, anyhow};
use groundline::convert::{Bake, Conversion, Lattice};
use groundline::io::{self, FileLog, Loaded};
use groundline::{Bounds, Error, Ground, HeightGrid, TriangleMesh};

use crate::output::Targets;
use crate::values::Given;
use crate::{output, progress};
pub use args::{TerrainArgs, with_flag};

pub struct Opened {
    pub file: Loaded,
    log: FileLog,
    /// The grid that was made of the file's mesh, and that stands in for it.
    pub conversion: Option<Conversion>,
}

impl TerrainArgs {
    /// Loads the file, and tells the user of its warnings and of what a conversion cost. Refuses if any file that
    /// was read is among the command's `targets`.
    pub fn open(&self, targets: &Targets) -> Result<Opened> {
        // Those that are named need not wait for a long load.
        targets.check_not_among(self.paths())?;
        let terrain = self.open_quietly()?;
        targets.check_not_among(&terrain.log.paths())?;
        let name = self.path.display();
        for warning in terrain.file.warnings() {
            output::warn(format_args!("{name}: {}", with_flag(warning.text(), warning.option())));
        }
        if let Some(conversion) = &terrain.conversion {
            output::note(format_args!(
                "{name}: made into {}; {}",
                terrain.size_in_words(),
                terrain.worst_error(conversion)
            ));
        }
        Ok(terrain)
    }

    pub fn open_quietly(&self) -> Result<Opened> {
        let spinner = progress::spinner(&format!("loading {}", self.path.display()));
        let log = FileLog::default();
        let options = self.options().log(&log);
        let file = match self.heightmap.tiles.is_empty() {
            true => io::load(&self.path, &options),
            false => io::load_tiles(self.paths(), &options),
        };
        let file = file.map_err(in_terms_of_flags)?;
        spinner.set_message("making a grid");
        let conversion = self.convert(&file).with_context(|| self.path.display().to_string())?;
        Ok(Opened { file, log, conversion })
    }

    fn convert(&self, file: &Loaded) -> Result<Option<Conversion>> {
        let mesh = || file.mesh().context("--lattice and --bake are for meshes, but this is a heightmap");
        if let Some([x, z]) = self.mesh.bake {
            let bake = Bake::new(x, z)
                .given(self.heightmap.surface, Bake::surface)
                .given(self.heightmap.outside, Bake::outside)
                .given(self.file.max_samples, Bake::max_samples);
            return Ok(Some(bake.convert(mesh()?).map_err(|error| anyhow!("{error} (see --bake)"))?));
        }
        if !self.mesh.lattice {
            return Ok(None);
        }
        let lattice = Lattice::new()
            .allow_holes(self.mesh.allow_holes)
            .given(self.mesh.tolerance, Lattice::tolerance)
            .given(self.heightmap.outside, Lattice::outside)
            .given(self.file.max_samples, Lattice::max_samples);
        lattice.convert(mesh()?).map(Some).map_err(|error| match error {
            Error::Lattice { .. } => {
                anyhow!("{error} (see --up, --tolerance and --allow-holes; --bake takes any mesh)")
            }
            _ => error.into(),
        })
    }
}

pub fn in_terms_of_flags(error: Error) -> anyhow::Error {
    let Error::File(error) = error else { return error.into() };
    let place = error.place().map(|place| format!(", {place}")).unwrap_or_default();
    anyhow!("{}{place}: {}", error.path().display(), with_flag(error.cause(), error.option()))
}

impl Opened {
    pub fn ground(&self) -> &dyn Ground {
        self.conversion.as_ref().map_or(&self.file, |conversion| conversion.grid())
    }

    pub fn bounds(&self) -> Result<Bounds> {
        self.ground().bounds().context("the terrain has no ground: it is all holes")
    }

    pub fn grid(&self) -> Option<&HeightGrid> {
        self.conversion.as_ref().map(Conversion::grid).or(self.file.grid())
    }

    /// [`grid`](Self::grid), for a command that needs one.
    pub fn as_grid(&self, args: &TerrainArgs) -> Result<&HeightGrid> {
        let name = args.path.display();
        self.grid().with_context(|| {
            format!("{name} is a mesh; say how it becomes a grid, with --lattice or --bake SPACING")
        })
    }

    pub fn mesh(&self) -> Option<&TriangleMesh> {
        self.file.mesh().filter(|_| self.conversion.is_none())
    }

    pub fn size_in_words(&self) -> String {
        match self.grid() {
            Some(grid) => format!("{} x {} samples", grid.columns(), grid.rows()),
            None => output::count(self.mesh().map_or(0, TriangleMesh::triangle_count), "triangle"),
        }
    }

    /// What the file's own x and z have beyond the ground's, if it was moved near zero.
    pub fn shift(&self) -> Option<[f64; 2]> {
        self.file.map()?.shift()
    }

    /// A point of the ground in the file's own coordinates, to be printed.
    pub fn in_file(&self, point: [f32; 3]) -> [String; 3] {
        let Some([x, z]) = self.shift() else { return point.map(|at| at.to_string()) };
        [unshifted(point[0], x).to_string(), point[1].to_string(), unshifted(point[2], z).to_string()]
    }

    /// For the error of a place that is off it.
    pub fn extent(&self) -> Result<String> {
        let Bounds { min, max, .. } = self.bounds()?;
        let [[west, _, north], [east, _, south]] = [min, max].map(|at| self.in_file(at));
        Ok(format!("the terrain has x {west} to {east}, z {north} to {south}"))
    }

    pub fn worst_error(&self, conversion: &Conversion) -> String {
        let place = conversion.worst_error_at().map(|[x, z]| self.in_file([x, 0.0, z]));
        let place = place.map_or(" (exact)".into(), |[x, _, z]| format!(" at x = {x}, z = {z}"));
        format!("worst height error {}{place}", conversion.worst_error())
    }
}

/// To a millionth, since the further digits are only those of the rounding to `f32`.
pub fn unshifted(coordinate: f32, shift: f64) -> f64 {
    ((f64::from(coordinate) + shift) * 1e6).round() / 1e6
}

/// The column and row of each sample that has no height.
pub fn holes(grid: &HeightGrid) -> impl Iterator<Item = (usize, usize)> {
    let samples = (0..grid.rows()).flat_map(|row| (0..grid.columns()).map(move |column| (column, row)));
    samples.filter(|&(column, row)| grid.stored_height(column, row).is_none())
}

/// The x and z of `side` by `side` points, spread evenly over the bounds.
pub fn spread_points(Bounds { min, max, .. }: Bounds, side: usize) -> [Vec<f32>; 2] {
    let place = |axis: usize, index: usize| {
        let share = (index as f32 + 0.5) / side as f32;
        min[axis] * (1.0 - share) + max[axis] * share
    };
    let (x, z) = (0..side * side).map(|index| (place(0, index % side), place(2, index / side))).unzip();
    [x, z]
}
