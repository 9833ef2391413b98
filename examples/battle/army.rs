//! One side: its base, its units and aircraft, what it sees, and its way to the enemy.

use std::collections::VecDeque;

use groundline::{Error, Ground, HeightGrid, Observers, Output, Passage, Probes, Raster, Status, Viewsheds};

use crate::common::random::Random;
use crate::field::SIDE;

const AIRCRAFT: usize = 6;
const SPEED: f32 = 1.6;

#[derive(Clone)]
pub struct Army {
    /// Its x, z and yaw.
    pub base: [f32; 3],
    pub x: Vec<f32>,
    pub z: Vec<f32>,
    /// The x, y and z of its aircraft.
    pub aircraft: [[f32; AIRCRAFT]; 3],
    /// How many of it see each cell.
    pub sight: Vec<u8>,
    /// A flow field: the steps from each cell to the enemy's base.
    steps: Vec<u32>,
}

/// The cells beside one, by their columns and rows.
fn beside(raster: Raster, at: usize) -> impl Iterator<Item = usize> {
    let (column, row) = (at % raster.columns(), at / raster.columns());
    let cells =
        [[column.wrapping_sub(1), row], [column + 1, row], [column, row.wrapping_sub(1)], [column, row + 1]];
    cells
        .into_iter()
        .filter(move |&[column, row]| column < raster.columns() && row < raster.rows())
        .map(move |[column, row]| row * raster.columns() + column)
}

impl Army {
    pub fn new(base: [f32; 3], raster: Raster) -> Self {
        let (sight, steps) = (vec![0; raster.count()], vec![u32::MAX; raster.count()]);
        Self { base, x: Vec::new(), z: Vec::new(), aircraft: [[0.0; AIRCRAFT]; 3], sight, steps }
    }

    /// A breadth-first search from the enemy's base, through the open cells.
    pub fn find_way(&mut self, [x, z, _]: [f32; 3], raster: Raster, passages: &[Passage]) {
        self.steps.fill(u32::MAX);
        let mut waiting: VecDeque<_> = raster.index_at(x, z).map(|at| (at, 0)).into_iter().collect();
        while let Some((at, steps)) = waiting.pop_front() {
            for next in beside(raster, at).filter(|&next| passages[next] == Passage::Open) {
                if self.steps[next] == u32::MAX {
                    self.steps[next] = steps + 1;
                    waiting.push_back((next, steps + 1));
                }
            }
        }
    }

    /// Sends out some more, and moves each towards a cell that is nearer the enemy, with a stagger that spreads them out.
    pub fn march(&mut self, raster: Raster, passages: &[Passage], random: &mut Random) {
        self.x.extend(random.lane(8, self.base[0] - 10.0, self.base[0] + 10.0));
        self.z.extend(random.lane(8, self.base[1] - 10.0, self.base[1] + 10.0));
        for (x, z) in self.x.iter_mut().zip(&mut self.z) {
            let Some(at) = raster.index_at(*x, *z) else { continue };
            let next = beside(raster, at).min_by_key(|&next| (self.steps[next], random.bits())).unwrap_or(at);
            let ([to_x, to_z], [dx, dz]) =
                (raster.position(next % raster.columns(), next / raster.columns()), random.direction());
            let pace = SPEED / (to_x - *x).hypot(to_z - *z).max(SPEED);
            let to = [*x + (to_x - *x) * pace + dx, *z + (to_z - *z) * pace + dz];
            if raster
                .index_at(to[0], to[1])
                .is_some_and(|to| passages[to] == Passage::Open || passages[at] != Passage::Open)
            {
                [*x, *z] = to;
            }
        }
    }

    /// Each aircraft circles a point on the way to the middle of the map, on the air surface.
    pub fn fly(&mut self, air: &HeightGrid, seconds: f32) -> Result<(), Error> {
        let [x, y, z] = &mut self.aircraft;
        for (number, (x, z)) in x.iter_mut().zip(z.iter_mut()).enumerate() {
            let (share, (sin, cos)) =
                (number as f32 / AIRCRAFT as f32, (0.25 * seconds + 2.4 * number as f32).sin_cos());
            let centre = [0, 1].map(|axis| self.base[axis] + (SIDE / 2.0 - self.base[axis]) * share);
            [*x, *z] = [centre[0] + 110.0 * sin, centre[1] + 110.0 * cos];
        }
        air.sample(Probes::new(x, z), Output::new().height(y)).map(drop)
    }

    /// Lifts the fog of war around its units, and further around its aircraft.
    pub fn look(&mut self, land: &dyn Ground, viewsheds: &mut Viewsheds) -> Result<(), Error> {
        self.sight.fill(0);
        let ([x, y, z], mut status) = (&self.aircraft, vec![Status::Miss; self.x.len()]);
        viewsheds.add(
            land,
            Observers::new(&self.x, &self.z, 90.0, 3.0).target(2.0),
            &mut self.sight,
            &mut status,
        )?;
        viewsheds
            .add(
                land,
                Observers::new(x, z, 130.0, 0.0).y(y).target(2.0),
                &mut self.sight,
                &mut [Status::Miss; AIRCRAFT],
            )
            .map(drop)
    }

    /// Those within a distance of a place are lost.
    pub fn lose(&mut self, [x, _, z]: [f32; 3], distance: f32) {
        let units = self.x.iter().copied().zip(self.z.iter().copied());
        (self.x, self.z) = units.filter(|unit| (unit.0 - x).hypot(unit.1 - z) > distance).unzip();
    }
}
