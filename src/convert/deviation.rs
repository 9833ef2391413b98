//! The worst difference in height between a mesh and a grid whose samples lie on it.
//!
//! Cut both surfaces along each other's edges. On each piece the difference is a plane or a saddle, so its
//! extreme is on the piece's rim: at a mesh vertex, where a mesh edge crosses a grid line or diagonal, or,
//! under a bilinear cell, at the top of the parabola between two crossings. Those points are tried. So is the
//! middle of each cell, for the creases where triangles pass through each other, which are no edges of the
//! mesh.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::floors::floors;
use super::samples::line;
use crate::simd::table;
use crate::{Error, Ground, HeightGrid, Output, Probes, Status, Surface, TriangleMesh};

const BATCH: usize = 4096;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Worst {
    pub error: f32,
    pub at: Option<[f32; 2]>,
    pub has_common_ground: bool,
}

pub(super) fn measure(mesh: &TriangleMesh, grid: &HeightGrid) -> Result<Worst, Error> {
    let mut gauge = Gauge { mesh, grid, x: Vec::new(), z: Vec::new(), worst: Worst::default() };
    // An edge crosses each line and each of the two sets of diagonals at most once.
    let mut crossings = table(0.0, [grid.columns() + grid.rows() + 4, 3])?;
    for (_, corners) in floors(mesh) {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
        for (from, to) in [(a, b), (b, c), (c, a)] {
            gauge.try_point(from.xz())?;
            gauge.follow_edge(from, to, &mut crossings)?;
        }
    }
    let ([left, _, top], [across, down]) = (grid.origin(), grid.spacing());
    for row in 0..grid.rows() - 1 {
        for column in 0..grid.columns() - 1 {
            let middle = [line(left, across, column) + across / 2.0, line(top, down, row) + down / 2.0];
            gauge.try_point(middle.map(f64::from).into())?;
        }
    }
    gauge.compare()?;
    Ok(gauge.worst)
}

/// Compares the two grounds at the points that it is given, a batch at a time.
struct Gauge<'a> {
    mesh: &'a TriangleMesh,
    grid: &'a HeightGrid,
    x: Vec<f32>,
    z: Vec<f32>,
    worst: Worst,
}

impl Gauge<'_> {
    fn follow_edge(&mut self, from: DVec3, to: DVec3, crossings: &mut Vec<f64>) -> Result<(), Error> {
        let origin = Vec3::from(self.grid.origin()).as_dvec3().xz();
        let spacing = DVec2::from(self.grid.spacing().map(f64::from));
        let [start, end] = [from, to].map(|point| (point.xz() - origin) / spacing);
        let is_bilinear = self.grid.surface() == Surface::Bilinear;
        let lines = [DVec2::X, DVec2::Y, DVec2::ONE, DVec2::new(1.0, -1.0)];
        crossings.clear();
        crossings.extend([0.0, 1.0]);
        for &normal in &lines[..if is_bilinear { 2 } else { 4 }] {
            let (a, b) = (start.dot(normal), end.dot(normal));
            let between = a.min(b).floor() as i64 + 1..b.max(a).ceil() as i64;
            crossings.extend(between.map(|line| (line as f64 - a) / (b - a)));
        }
        crossings.sort_unstable_by(f64::total_cmp);

        // An edge may be a ledge, so both of its sides are tried, a few roundings away.
        let reach = from.xz().abs().max(to.xz().abs()) * (2.0 * f64::from(f32::EPSILON));
        let aside = (to - from).xz().perp().signum() * reach;
        for index in 0..crossings.len() {
            let here = crossings[index];
            let next = crossings.get(index + 1).filter(|_| is_bilinear);
            let peak = next.and_then(|&next| self.peak([start, end], to.y - from.y, [here, next]));
            for point in std::iter::once(here).chain(peak).map(|along| from.xz().lerp(to.xz(), along)) {
                self.try_point(point + aside)?;
                self.try_point(point - aside)?;
            }
        }
        Ok(())
    }

    /// Where a bilinear cell climbs as fast as the edge from `start` to `end` (in cells), if within `span` of
    /// it.
    fn peak(&self, [start, end]: [DVec2; 2], climb: f64, span: [f64; 2]) -> Option<f64> {
        let cell = start.lerp(end, (span[0] + span[1]) / 2.0).floor();
        let corner = |x, z| self.grid.stored_height(cell.x as usize + x, cell.y as usize + z).map(f64::from);
        let [h00, h10, h01, h11] = [corner(0, 0)?, corner(1, 0)?, corner(0, 1)?, corner(1, 1)?];
        let (twist, at, step) = (h00 - h10 - h01 + h11, start - cell, end - start);
        let climb_at_start = (h10 - h00 + twist * at.y) * step.x + (h01 - h00 + twist * at.x) * step.y;
        let along = (climb - climb_at_start) / (2.0 * twist * step.x * step.y);
        (span[0] < along && along < span[1]).then_some(along)
    }

    fn try_point(&mut self, point: DVec2) -> Result<(), Error> {
        self.x.push(point.x as f32);
        self.z.push(point.y as f32);
        if self.x.len() == BATCH { self.compare() } else { Ok(()) }
    }

    fn compare(&mut self) -> Result<(), Error> {
        let count = self.x.len();
        let (mut on_mesh, mut on_grid, mut status) =
            (vec![0.0; count], vec![0.0; count], vec![Status::Miss; count]);
        self.mesh.sample(Probes::new(&self.x, &self.z), Output::new().height(&mut on_mesh))?;
        self.grid
            .sample(Probes::new(&self.x, &self.z), Output::new().height(&mut on_grid).status(&mut status))?;
        for lane in (0..count).filter(|&lane| status[lane] == Status::Hit && !on_mesh[lane].is_nan()) {
            self.worst.has_common_ground = true;
            let error = (on_mesh[lane] - on_grid[lane]).abs();
            if error > self.worst.error {
                (self.worst.error, self.worst.at) = (error, Some([self.x[lane], self.z[lane]]));
            }
        }
        self.x.clear();
        self.z.clear();
        Ok(())
    }
}
