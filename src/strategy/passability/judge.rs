//! Judges each cell of a raster by what is in it.

use std::f32::consts::FRAC_PI_2;
use std::iter::successors;
use std::ops::Range;

use super::settings::{Passability, Passage};
use crate::batch::{Area, LaneSet, SITES, Site, SiteColumns, Wants};
use crate::math::trig::sin_cos_one;
use crate::query::SiteBlock;
use crate::simd::Runner;
use crate::strategy::raster::Raster;
use crate::terrain::Kinds;
use crate::{Backend, Error, Ground, NO_INDEX, Output, Probes};

/// Some cells of a row, and the height of the floor in each.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) passages: [Passage; SITES],
    pub(super) floors: [f32; SITES],
    pub(super) on_props: LaneSet,
    /// A prop is more than a step above some of the floor, in the cell or on its border.
    pub(super) near_props: LaneSet,
}

/// For the last cell that was judged in each column of a strip: its floor overhead or NaN, and whether that is an island.
type Known = [(f32, bool); SITES];

/// Settings that have been checked.
pub(super) struct Judge<'a> {
    pub(super) unit: &'a Passability,
    pub(super) ground: &'a dyn Ground,
    pub(super) raster: Raster,
    pub(super) runner: Runner,
    /// The greatest rise over run.
    pub(super) grade: f32,
    /// Ground that is too steep is only a step if all within this distance of its cell is nearly level.
    pub(super) margin: f32,
    /// No floor may be lower.
    pub(super) deepest: f32,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        unit: &'a Passability,
        ground: &'a dyn Ground,
        raster: Raster,
        len: usize,
    ) -> Result<Self, Error> {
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

    pub(super) fn block<'b>(&self, sites: &'b SiteColumns, lanes: LaneSet) -> SiteBlock<'b> {
        SiteBlock { runner: self.runner, sites, are_discs: false, lanes }
    }

    /// `map` starts at the first of the rows. It goes down strips of columns, with a cell more on each side for ledges.
    pub(super) fn fill(
        &self,
        [columns, rows]: [Range<usize>; 2],
        map: &mut [impl From<Passage>],
    ) -> Result<(), Error> {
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
    pub(super) fn is_deck(&self, floor: f32, slope: f32, object: u32) -> bool {
        object != NO_INDEX && slope <= self.unit.max_slope && floor >= self.deepest
    }
}
