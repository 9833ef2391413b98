//! Queries that fill a map: viewsheds, passability and air surfaces. A map comes in the library's order, x fastest.

use groundline::{AirSurface, Error, Observers, Passability, Raster, Status, Viewsheds};
use pyo3::prelude::*;

use crate::anchor::Site;
use crate::builders::With;
use crate::errors::exception;
use crate::ground::Handle;
use crate::input::{Amount, Positions, Rows, block, scalars};
use crate::memory;
use crate::output::Field;
use crate::patches::Span;

/// The Python class of the same name.
#[derive(FromPyObject)]
pub struct PyRaster {
    shape: [usize; 2],
    spacing: [f32; 2],
    origin: [f64; 2],
}

/// A raster's size, origin and spacing beside a ground's anchor.
#[derive(Clone, Copy, PartialEq)]
struct Lattice([usize; 2], [f32; 2], [f32; 2]);

impl PyRaster {
    fn beside(&self, site: Site) -> Lattice {
        let [rows, columns] = self.shape;
        Lattice(site.up.plan([columns, rows]), site.local_in_plan(self.origin), site.up.plan(self.spacing))
    }
}

impl Lattice {
    fn raster(self) -> Result<Raster, Error> {
        Raster::new(self.0, self.1, self.2)
    }
}

/// The library's scratch memory, which is made again if a terrain's anchor has moved.
#[pyclass(module = "groundline._native")]
#[derive(Default)]
pub struct ViewshedScratch(Option<(Lattice, Viewsheds)>);

/// Places, the heights that eyes are above, radii, eye heights, the target's height and the planet's radius.
#[derive(FromPyObject)]
pub struct PyObservers<'py>(Positions<'py>, Option<Rows<'py>>, Amount<'py>, Amount<'py>, f32, Option<f32>);

#[pymethods]
impl ViewshedScratch {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add(
        &mut self,
        handle: &Handle,
        raster: PyRaster,
        observers: PyObservers<'_>,
        map: &Bound<'_, PyAny>,
        status: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let (py, ground) = (map.py(), handle.snapshot());
        let (mut map, mut codes) = (Field::new(map, "the map")?, Field::<u8>::new(status, "status")?);
        let (map, codes, lattice) = (map.values()?, codes.values()?, raster.beside(ground.site));
        let viewsheds = match &mut self.0 {
            Some((own, viewsheds)) if *own == lattice => viewsheds,
            stale => {
                let new =
                    lattice.raster().and_then(Viewsheds::new).map_err(|error| exception(error, handle.up))?;
                &mut stale.insert((lattice, new)).1
            }
        };
        let PyObservers(places, y, (radius, radii), (eye, eyes), target, planet_radius) = &observers;
        let (mut places, mut each) =
            (ground.in_plan(places)?, [y, radii, eyes].map(|rows| rows.as_ref().map(scalars)));
        // Each call reads the ground under the raster, so the batch is one block, of up to five columns.
        let all = 0..codes.len();
        memory::check_free("bytes, for the observers' columns", 6 * size_of::<f32>() * all.end)?;
        ground.query(py, |ground| {
            let ([x, z], [y, radii, eyes]) =
                (places.slices(all.clone()), each.each_mut().map(|each| block(each, &all)));
            let observers = Observers::new(x, z, *radius, *eye)
                .target(*target)
                .with(y, Observers::y)
                .with(radii, Observers::radii)
                .with(eyes, Observers::eyes)
                .with(*planet_radius, Observers::planet_radius);
            let mut status = vec![Status::Miss; all.end];
            viewsheds.add(ground, observers, map, &mut status)?;
            codes.iter_mut().zip(status).for_each(|(code, status)| *code = status as u8);
            Ok(())
        })
    }
}

/// The Python class of the same name.
#[derive(FromPyObject)]
pub struct PyPassability {
    max_slope: f32,
    step: f32,
    height: f32,
    water_level: Option<f32>,
    water_depth: f32,
}

/// Fills the whole map, or what a change between two corners may have reached. Gives the rows and columns written.
#[pyfunction]
pub fn passages(
    handle: &Handle,
    unit: PyPassability,
    raster: PyRaster,
    corners: Option<[[f64; 2]; 2]>,
    map: &Bound<'_, PyAny>,
) -> PyResult<[Span; 2]> {
    let (py, ground, mut map) = (map.py(), handle.snapshot(), Field::<u8>::new(map, "the map")?);
    let (map, lattice) = (map.values()?, raster.beside(ground.site));
    let corners = corners.map(|corners| corners.map(|corner| ground.site.local_in_plan(corner)));
    let rules = Passability::new(unit.max_slope, unit.step, unit.height)
        .with(unit.water_level, |rules, level| rules.water(level, unit.water_depth));
    let written = ground.query(py, |ground| match corners {
        Some(corners) => rules.refill(ground, lattice.raster()?, corners, map),
        None => rules.fill(ground, lattice.raster()?, map).map(|()| lattice.0.map(|count| 0..count)),
    })?;
    let [columns, rows] = handle.up.plan(written);
    Ok([(rows.start, rows.end), (columns.start, columns.end)])
}

#[pyfunction]
pub fn air_surface(
    handle: &Handle,
    raster: PyRaster,
    radius: f32,
    clearance: f32,
    heights: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let (py, ground, mut heights) = (heights.py(), handle.snapshot(), Field::new(heights, "the heights")?);
    let (heights, lattice @ Lattice([columns, rows], ..)) = (heights.values()?, raster.beside(ground.site));
    ground.query(py, |ground| {
        let air = AirSurface::new(radius).clearance(clearance).build(ground, lattice.raster()?)?;
        air.read_heights(0..columns, 0..rows, heights)
    })
}
