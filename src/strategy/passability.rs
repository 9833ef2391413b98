//! A path finder's map of where a kind of unit can go.

use std::f32::consts::FRAC_PI_2;
use std::iter::successors;
use std::ops::Range;

use super::raster::Raster;
use crate::batch::{Area, LaneSet, SITES, Site, SiteColumns, Wants};
use crate::grid::places;
use crate::math::trig::sin_cos_one;
use crate::query::SiteBlock;
use crate::shape::Shape;
use crate::simd::Runner;
use crate::terrain::{Kinds, Rect};
use crate::{Backend, Error, Ground, NO_INDEX, Outcome, Output, Probe, Probes, Sample, Status, Walker};

/// The most cells across a floor that is known for an island. A wider one may be a bridge whose ends are out of sight.
const ISLAND: usize = 8;

/// Whether a unit can be in a cell of a raster, or the first reason why not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Passage {
    /// It can.
    Open = 0,
    /// Some of the cell is a hole, or off the map.
    #[default]
    NoGround = 1,
    /// Some of it is too far under the water.
    Deep = 2,
    /// Some of it is too steep.
    Steep = 3,
    /// A prop stands in it, or between it and the next.
    Blocked = 4,
    /// It is the edge of a floor that an open cell beside it is too far below.
    Ledge = 5,
}

impl From<Passage> for u8 {
    fn from(passage: Passage) -> Self {
        passage as Self
    }
}

/// What a kind of unit can cross. It fills a map with a [`Passage`] for each cell of a [`Raster`].
///
/// A cell is judged by the highest floor at its centre if that is a prop's and will do, as a bridge's deck will, and
/// otherwise by the grids' ground in it, so that units pass under a tree but not through its trunk. A floor overhead of up to
/// 8 by 8 cells with no way onto it, such as the top of a crown, will not do.
///
/// ```
/// use groundline::{HeightGrid, Passability, Passage::*, Raster};
///
/// let land = HeightGrid::builder(4, 3).spacing(4.0, 4.0).build(&[-2.0, 0.0, 0.0, 9.0].repeat(3))?;
/// let mut map = [NoGround; 6];
/// Passability::new(0.6, 0.3, 2.0).water(0.0, 1.0).fill(&land, Raster::of_cells(&land)?, &mut map)?;
/// assert_eq!(map[..3], [Deep, Open, Steep]);
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Passability {
    max_slope: f32,
    step: f32,
    height: f32,
    water: Option<[f32; 2]>,
    backend: Option<Backend>,
}

impl Passability {
    /// For a unit that climbs slopes of up to `max_slope` radians and ledges of up to `step`, and needs a `height` of
    /// headroom, which must be above the step.
    pub const fn new(max_slope: f32, step: f32, height: f32) -> Self {
        Self { max_slope, step, height, water: None, backend: None }
    }

    /// It wades in water at this `level` up to this `depth`. If the sea is a layer, mask that out of the ground.
    pub const fn water(self, level: f32, depth: f32) -> Self {
        Self { water: Some([level, depth]), ..self }
    }

    /// Forces a back end; see [`Probes::backend`].
    pub const fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Writes the whole map, of passages or of bytes. It allocates nothing.
    ///
    /// # Errors
    /// A map of the wrong size, a bad setting, or a mesh built without rays. Nothing has then been written.
    pub fn fill(
        &self,
        ground: &dyn Ground,
        raster: Raster,
        map: &mut [impl From<Passage>],
    ) -> Result<(), Error> {
        Judge::new(self, ground, raster, map.len())?.fill([0..raster.columns(), 0..raster.rows()], map)
    }

    /// [`fill`](Self::fill) on rayon's threads.
    ///
    /// # Errors
    /// As for `fill`.
    #[cfg(feature = "rayon")]
    pub fn par_fill(
        &self,
        ground: &dyn Ground,
        raster: Raster,
        map: &mut [impl From<Passage> + Send],
    ) -> Result<(), Error> {
        use rayon::prelude::*;
        const ROWS: usize = 64;
        let (judge, columns) = (Judge::new(self, ground, raster, map.len())?, raster.columns());
        let bands = map.par_chunks_mut(ROWS * columns).enumerate();
        bands.try_for_each(|(band, map)| {
            judge.fill([0..columns, band * ROWS..band * ROWS + map.len() / columns], map)
        })
    }

    /// Brings a map up to date after a change to the ground between a least and a greatest x and z, at a cost that follows
    /// that rectangle. It gives the columns and the rows that were written.
    ///
    /// # Errors
    /// As for [`fill`](Self::fill); a rectangle that is not finite or runs backwards.
    pub fn refill(
        &self,
        ground: &dyn Ground,
        raster: Raster,
        [min, max]: [[f32; 2]; 2],
        map: &mut [impl From<Passage>],
    ) -> Result<[Range<usize>; 2], Error> {
        let judge = Judge::new(self, ground, raster, map.len())?;
        // A sample shapes the grid's cells around it, which count for the raster's cells near them, and their neighbours.
        let rect = Rect { min, max }.checked()?;
        let (sites, mut widest) =
            (SiteColumns::new([Site::square(rect.centre(), rect.sides().map(|side| side / 2.0))]), 0.0_f32);
        ground.view().for_each_site_pair(
            judge.block(&sites, LaneSet::first(1)),
            Kinds::Grids,
            None,
            &mut |pairs| {
                for &(_, shape, layer) in pairs {
                    let Shape::Grid(grid) = shape else { continue };
                    widest = widest
                        .max((grid.x.spacing + grid.z.spacing) * layer.map_or(1.0, |layer| layer.scale()));
                }
            },
        );
        let grown = |corner: [f32; 2], side: f32| {
            [0, 1].map(|axis| corner[axis] + side * (widest + judge.margin + raster.axes[axis].spacing))
        };
        let mut cells = raster.near(grown(min, -1.0), grown(max, 1.0));
        // A way onto a floor overhead changes all of it.
        let is_roofed = |place: [f32; 2]| {
            ground.height_at(place[0], place[1]).is_some_and(|top| judge.is_overhead(place, top))
        };
        if ground.view().has_meshes()
            && places(&cells).any(|(column, row)| is_roofed(raster.position(column, row)))
        {
            cells = [0, 1].map(|axis| {
                cells[axis].start.saturating_sub(ISLAND)
                    ..raster.axes[axis].samples.min(cells[axis].end + ISLAND)
            });
        }
        judge.fill(cells.clone(), &mut map[cells[1].start * raster.columns()..]).map(|()| cells)
    }
}

/// Some cells of a row, and the height of the floor in each.
#[derive(Clone, Copy)]
struct Row {
    passages: [Passage; SITES],
    floors: [f32; SITES],
    on_props: LaneSet,
    /// A prop is more than a step above some of the floor, in the cell or on its border.
    near_props: LaneSet,
}

/// For the last cell that was judged in each column of a strip: its floor overhead or NaN, and whether that is an island.
type Known = [(f32, bool); SITES];

/// Settings that have been checked.
struct Judge<'a> {
    unit: &'a Passability,
    ground: &'a dyn Ground,
    raster: Raster,
    runner: Runner,
    /// The greatest rise over run.
    grade: f32,
    /// Ground that is too steep is only a step if all within this distance of its cell is nearly level.
    margin: f32,
    /// No floor may be lower.
    deepest: f32,
}

impl<'a> Judge<'a> {
    fn new(unit: &'a Passability, ground: &'a dyn Ground, raster: Raster, len: usize) -> Result<Self, Error> {
        Error::check_length("the map", len, raster.count())?;
        Error::check_angle("max slope", unit.max_slope, FRAC_PI_2)?;
        Error::check_finite_not_negative("step", unit.step)?;
        if !(unit.height > unit.step && unit.height.is_finite()) {
            return Err(Error::setting("height", unit.height, "finite and above the step"));
        }
        if let Some(water) = unit.water.filter(|&[level, depth]| !(level.is_finite() && depth >= 0.0)) {
            return Err(Error::setting("the water", water, "a finite level and a depth of zero or more"));
        }
        ground.view().check_rays()?;
        let (runner, (sin, cos)) = (Runner::choose(unit.backend)?, sin_cos_one(unit.max_slope));
        let (grade, deepest) =
            (sin / cos.max(1e-9), unit.water.map_or(f32::NEG_INFINITY, |[level, depth]| level - depth));
        Ok(Self { unit, ground, raster, runner, grade, margin: unit.step / grade.max(1.0 / 16.0), deepest })
    }

    fn block<'b>(&self, sites: &'b SiteColumns, lanes: LaneSet) -> SiteBlock<'b> {
        SiteBlock { runner: self.runner, sites, are_discs: false, lanes }
    }

    /// `map` starts at the first of the rows. It goes down strips of columns, with a cell more on each side for ledges.
    fn fill(&self, [columns, rows]: [Range<usize>; 2], map: &mut [impl From<Passage>]) -> Result<(), Error> {
        let [on_props, near_props] = [LaneSet::default(); 2];
        let blank = Row { passages: [Passage::NoGround; SITES], floors: [0.0; SITES], on_props, near_props };
        for first in columns.clone().step_by(SITES - 2).filter(|_| !rows.is_empty()) {
            let own = first..columns.end.min(first + SITES - 2);
            let strip = first.saturating_sub(1)..self.raster.columns().min(own.end + 1);
            let mut known = [(f32::NAN, false); SITES];
            let mut judge = |row: usize| match row < self.raster.rows() {
                true => self.judge(strip.clone(), row, blank, &mut known),
                false => Ok(blank),
            };
            let mut window = [blank, judge(rows.start.wrapping_sub(1))?, judge(rows.start)?];
            for row in rows.clone() {
                window = [window[1], window[2], judge(row + 1)?];
                for column in own.clone() {
                    let lane = column - strip.start;
                    let (passage, at) =
                        (window[1].passages[lane], (row - rows.start) * self.raster.columns() + column);
                    let is_open = passage == Passage::Open;
                    map[at] =
                        if is_open { self.ways_in(&window, lane, [column, row])? } else { passage }.into();
                }
            }
        }
        Ok(())
    }

    fn judge(
        &self,
        columns: Range<usize>,
        row: usize,
        mut cells: Row,
        known: &mut Known,
    ) -> Result<Row, Error> {
        // A little less than the cell, so that rounding takes in no neighbour.
        let (len, half, view) =
            (columns.len(), self.raster.axes.map(|axis| 0.49 * axis.spacing), self.ground.view());
        let squares = |half| {
            SiteColumns::new(
                columns.clone().map(|column| Site::square(self.raster.position(column, row), half)),
            )
        };
        let sites = squares(half);
        let (areas, mut steep) = (
            view.areas(
                self.block(&sites, LaneSet::first(len)),
                Wants { lowest: true, slopes: true, holes: true },
            ),
            LaneSet::default(),
        );
        for (lane, area) in (0..len).map(|lane| (lane, areas.get(lane))) {
            cells.passages[lane] = match area {
                Area { has_hole, .. } if has_hole || !area.has_ground() => Passage::NoGround,
                Area { lowest, .. } if lowest < self.deepest => Passage::Deep,
                Area { steepness, .. } if steepness > self.grade * self.grade => Passage::Steep,
                _ => Passage::Open,
            };
            let may_be_step =
                cells.passages[lane] == Passage::Steep && area.highest - area.lowest <= self.unit.step;
            steep.add(lane, may_be_step.into());
        }
        if steep != LaneSet::default() {
            let around = view.areas(
                self.block(&squares(half.map(|half| half + self.margin)), steep),
                Wants { lowest: true, ..Wants::default() },
            );
            for lane in steep.iter() {
                let is_step = around.get(lane).highest - around.get(lane).lowest <= self.margin * self.grade;
                cells.passages[lane] = if is_step { Passage::Open } else { Passage::Steep };
            }
        }
        // The floor is the height at the centre: that of a cell's range would make ledges of a coarse grid's slopes.
        let [x, z, ..] = &sites.columns;
        let (tops, probes) = (
            areas.extremes[1].map(|highest| highest + highest.abs() * 1e-5),
            Probes::new(&x[..len], &z[..len]).backend(self.unit.backend.unwrap_or_else(Backend::best)),
        );
        self.ground
            .sample(probes.below(&tops[..len], 0.0), Output::new().height(&mut cells.floors[..len]))?;
        if view.has_meshes() {
            self.add_props((&sites, [columns.start, row]), probes, &mut cells, known)?;
            // Walls are often snapped to the cells' borders, so these squares overlap.
            let (mut open, mut heights) = (LaneSet::default(), [[0.0; 2]; SITES]);
            for lane in (0..len).filter(|&lane| cells.passages[lane] == Passage::Open) {
                let floor = cells.floors[lane];
                let lowest = if cells.on_props.has(lane) { floor } else { areas.get(lane).lowest.min(floor) };
                heights[lane] = [(lowest + self.unit.step).next_up(), floor + self.unit.height];
                open.add(lane, 1);
            }
            let squares = squares(half.map(|half| half * 1.04));
            let mut take = |lane, _| cells.near_props.add(lane, 1);
            view.for_each_touch(self.block(&squares, open), Kinds::Meshes, &heights, &mut take);
        }
        Ok(cells)
    }

    fn add_props(
        &self,
        (sites, [first, row]): (&SiteColumns, [usize; 2]),
        probes: Probes<'_>,
        cells: &mut Row,
        known: &mut Known,
    ) -> Result<(), Error> {
        let (len, [mut tops, mut slopes], mut objects) = (sites.len, [[0.0; SITES]; 2], [0; SITES]);
        self.ground.sample(
            probes,
            Output::new().height(&mut tops[..len]).slope(&mut slopes[..len]).object(&mut objects[..len]),
        )?;
        // Those of some lanes in which nothing stands higher than a step above the floor, and a rise.
        let with_room = |lanes: &dyn Fn(usize) -> bool, floors: &[f32; SITES], rise: f32| {
            let ([mut wanted, mut blocked], mut heights) = ([LaneSet::default(); 2], [[0.0; 2]; SITES]);
            for lane in (0..len).filter(|&lane| lanes(lane)) {
                let top = floors[lane] + self.unit.height;
                heights[lane] = [(floors[lane] + (self.unit.step + rise)).next_up().min(top), top];
                wanted.add(lane, 1);
            }
            self.ground.view().for_each_touch(
                self.block(sites, wanted),
                Kinds::Meshes,
                &heights,
                &mut |lane, _| blocked.add(lane, 1),
            );
            wanted.without(blocked)
        };
        let is_deck = |lane: usize| self.is_deck(tops[lane], slopes[lane], objects[lane]);
        // Floors that join share one answer, so most need no flood.
        let reach = self.reach([self.raster.axes[0].spacing.min(self.raster.axes[1].spacing), 0.0]);
        for (lane, top) in tops.into_iter().enumerate().take(len) {
            let (cell, beside) = ([first + lane, row], lane.saturating_sub(1)..len.min(lane + 2));
            let top =
                if cells.floors[lane] < top - self.unit.height && is_deck(lane) { top } else { f32::NAN };
            let is_island = || match known[beside].iter().find(|(floor, _)| (floor - top).abs() <= reach) {
                Some(&(_, is_island)) => is_island,
                None => !self.has_way_on(cell, cell, top, &mut Default::default()),
            };
            known[lane] = (top, !top.is_nan() && is_island());
        }
        // A floor that goes on up, as stairs do, must not block its own cell.
        let rise = self.grade * (sites.get(0).half[0] + sites.get(0).half[1]);
        let (on_top, mut floors) = (with_room(&|lane| is_deck(lane) && !known[lane].1, &tops, rise), tops);
        let on_land =
            with_room(&|lane| cells.passages[lane] == Passage::Open && !on_top.has(lane), &cells.floors, 0.0);
        // Where neither will do, a floor between them may, as a bridge under a tree does; but not a trunk's top, high over good land.
        let mut between = LaneSet::default();
        for lane in LaneSet::first(len).without(on_top).without(on_land).iter() {
            let (land, height) = (cells.floors[lane], self.unit.height);
            let under = |floor: f32| {
                let ceiling = if cells.passages[lane] == Passage::Open { land + height } else { f32::MAX };
                let has_room = objects[lane] != NO_INDEX && (land < floor - height || land.is_nan());
                let floor = has_room
                    .then(|| self.floor_below(sites.get(lane).centre, ceiling.min(floor - height)))?;
                floor.filter(|floor| floor.object != NO_INDEX)
            };
            let mut lower = successors(under(tops[lane]), |floor| under(floor.height));
            if let Some(floor) = lower.find(|floor| self.is_deck(floor.height, floor.slope, floor.object)) {
                floors[lane] = floor.height;
                between.add(lane, 1);
            }
        }
        if between != LaneSet::default() {
            between = with_room(&|lane| between.has(lane), &floors, rise);
        }
        for lane in 0..len {
            let (passage, is_prop) = (&mut cells.passages[lane], objects[lane] != NO_INDEX);
            match *passage {
                _ if on_top.has(lane) || between.has(lane) => {
                    (*passage, cells.floors[lane]) = (Passage::Open, floors[lane]);
                    cells.on_props.add(lane, 1);
                }
                Passage::Open if !on_land.has(lane) => *passage = Passage::Blocked,
                Passage::NoGround if is_prop && tops[lane] < self.deepest => *passage = Passage::Deep,
                Passage::NoGround if is_prop => {
                    *passage = if is_deck(lane) { Passage::Blocked } else { Passage::Steep }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a floor is a prop's, and neither too steep nor too deep.
    fn is_deck(&self, floor: f32, slope: f32, object: u32) -> bool {
        object != NO_INDEX && slope <= self.unit.max_slope && floor >= self.deepest
    }

    /// The greatest rise on the way to a cell.
    fn reach(&self, [x, z]: [f32; 2]) -> f32 {
        self.unit.step + self.grade * (x * x + z * z).sqrt()
    }

    fn floor_below(&self, [x, z]: [f32; 2], ceiling: f32) -> Option<Sample> {
        let floor = self.ground.sample_at(Probe::new(x, z).below(ceiling.next_down(), 0.0));
        (floor.status == Status::Hit).then_some(floor)
    }

    /// Whether a floor is more than the unit's height above another.
    fn is_overhead(&self, place: [f32; 2], floor: f32) -> bool {
        self.floor_below(place, floor - self.unit.height).is_some()
    }

    /// A flood fill over the highest floors that are overhead. It ends at a way up to them, or once it is too wide for an island.
    /// `seen` has a bit for each cell around the `start`.
    fn has_way_on(
        &self,
        start: [usize; 2],
        cell: [usize; 2],
        floor: f32,
        seen: &mut [u32; 2 * ISLAND + 1],
    ) -> bool {
        let bit = |[x, z]: [usize; 2]| (z + ISLAND - start[1], 1 << (x + ISLAND - start[0]));
        seen[bit(cell).0] |= bit(cell).1;
        let (columns, rows) =
            seen.iter().fold((0, 0), |(all, rows), &row| (all | row, rows + u32::from(row != 0)));
        columns.count_ones().max(rows) as usize > ISLAND
            || [[1, 1], [0, 1], [1, 0], [-1, 1], [-1, 0], [1, -1], [0, -1], [-1, -1]].into_iter().any(|way| {
                let next @ [x, z] = [0, 1].map(|axis| cell[axis].wrapping_add_signed(way[axis]));
                if x >= self.raster.columns()
                    || z >= self.raster.rows()
                    || seen[bit(next).0] & bit(next).1 != 0
                {
                    return false;
                }
                let back = [0, 1].map(|axis| -way[axis] as f32 * self.raster.axes[axis].spacing);
                let (place, reach) = (self.raster.position(x, z), self.reach(back));
                let beside = match self.floor_below(place, f32::MAX) {
                    Some(top)
                        if self.is_deck(top.height, top.slope, top.object)
                            && self.is_overhead(place, top.height) =>
                    {
                        return (top.height - floor).abs() <= reach
                            && self.has_way_on(start, next, top.height, seen);
                    }
                    Some(top) if top.height - floor > reach => self.floor_below(place, floor + reach),
                    top => top,
                };
                beside.is_some_and(|Sample { height, slope, object, .. }| {
                    let walks =
                        || self.walk([place[0], height, place[1]], back, floor).is_ok_and(|end| end.1);
                    (floor - height <= reach && (object == NO_INDEX || slope <= self.unit.max_slope))
                        && ((floor - height).abs() <= self.unit.step || walks())
                })
            })
    }

    /// What a walker meets on its way to the next cell, and whether it arrives on the `floor` there.
    fn walk(&self, mut feet: [f32; 3], way @ [x, z]: [f32; 2], floor: f32) -> Result<(Outcome, bool), Error> {
        let Passability { max_slope, step, backend, .. } = *self.unit;
        let walker = Walker::new().step(step).max_drop(step).max_slope(max_slope);
        let walker = Walker { backend, ..walker.stride((0.5 * step).max((x * x + z * z).sqrt() / 32.0)) };
        let outcome = walker.walk_one(self.ground, &mut feet, way)?;
        Ok((outcome, outcome == Outcome::Moved && feet[1] >= floor - step))
    }

    /// What an open cell comes to, as it is reached from the open ones beside it. Among props a walker tells stairs from a
    /// ledge, and finds the walls that the cell's own test passes over: those on its border, and low ones on a slope or a prop.
    fn ways_in(&self, window: &[Row; 3], lane: usize, [column, row]: [usize; 2]) -> Result<Passage, Error> {
        let (own, step, [x, z]) = (&window[1], self.unit.step, self.raster.axes.map(|axis| axis.spacing));
        let (floor, mut passage) = (own.floors[lane], Passage::Open);
        for (other, down) in window.iter().zip([-z, 0.0, z]) {
            for (beside, across) in [(lane.wrapping_sub(1), -x), (lane, 0.0), (lane + 1, x)] {
                if other.passages.get(beside) != Some(&Passage::Open) {
                    continue;
                }
                let rise = floor - other.floors[beside];
                if rise <= step && !own.near_props.has(lane) {
                    continue;
                } else if rise > self.reach([across, down]) {
                    return Ok(Passage::Ledge);
                }
                let is_on_props = own.on_props.has(lane) || other.on_props.has(beside);
                let may_be_ledge = rise > step && is_on_props;
                let may_be_walled = own.near_props.has(lane)
                    && (across == 0.0) != (down == 0.0)
                    && (rise >= -step || !is_on_props);
                if may_be_ledge || may_be_walled {
                    let [x, z] = self.raster.position(column, row);
                    match self.walk([x + across, other.floors[beside], z + down], [-across, -down], floor)? {
                        (_, false) if may_be_ledge => return Ok(Passage::Ledge),
                        (Outcome::Wall | Outcome::TooHigh, _) => passage = Passage::Blocked,
                        _ => {}
                    }
                }
            }
        }
        Ok(passage)
    }
}
