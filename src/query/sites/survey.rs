//! The lowest, the highest and the steepest of the ground that shows in sites.

use std::cell::Cell;

use super::lattice::Lattice;
use super::pairs::{Pair, SiteBlock, covers, own_site};
use super::strata::Strata;
use crate::Error;
use crate::batch::{
    Area, AreaColumns, Areas, LaneSet, SITES, Site, SiteColumns, Sites, Summary, Wants, chunks,
};
use crate::geometry::PACKET;
use crate::ids::LayerId;
use crate::math::{greater, lesser};
use crate::query::view::View;
use crate::shape::Shape;
use crate::simd::{Runner, each};
use crate::terrain::{Kinds, Layer, Rect, Transform};

/// A search cuts each side so many times over into so many pieces, which comes down to the cells of a site that is 4,096 wide.
const DEPTH: u32 = 4;
const CUTS: usize = 8;

const _: () = assert!(CUTS * CUTS <= SITES && PACKET <= 64);

impl<'a> View<'a> {
    pub(in crate::query) fn check_survey(
        self,
        sites: &Sites<'_>,
        areas: &Areas<'_>,
    ) -> Result<Runner, Error> {
        if matches!(self, Self::Shape(Shape::Mesh(_))) {
            return Err(Error::setting(
                "the ground to survey",
                format_args!("a mesh"),
                "a grid or a terrain",
            ));
        }
        sites.check()?;
        areas.check(sites.len())?;
        Runner::choose(sites.backend)
    }

    /// Answers a survey that has been checked.
    pub(in crate::query) fn survey(self, runner: Runner, all: &Sites<'_>, output: &mut Areas<'_>) -> Summary {
        let (mut sites, mut misses) = (SiteColumns::new([]), 0);
        for window in chunks(all.len(), SITES) {
            let lanes = all.load(runner.engine(), window.clone(), &mut sites);
            let block = SiteBlock { runner, sites: &sites, are_discs: all.are_discs, lanes };
            misses += output.set(window, lanes, &mut self.areas(block, output.wants()));
        }
        Summary { lanes: all.len(), misses }
    }

    /// What the cells that show in each site hold.
    pub(crate) fn areas(self, block: SiteBlock<'_>, wants: Wants) -> AreaColumns {
        let (mut areas, mut loose) = (AreaColumns::empty(), LaneSet::default());
        if let Self::Shape(Shape::Grid(grid)) = self {
            let sites = (block.sites, block.lanes, block.are_discs);
            block.runner.survey(grid, sites, (&mut areas, wants.slopes), &|_, _| true);
            return areas;
        }
        self.for_each_strata(block, wants, &mut |lane, strata| {
            let (area, is_tight) = strata.bound();
            areas.set(lane, area);
            loose.add(lane, (!is_tight).into());
        });
        let holes = areas.holes;
        areas.holes = holes.without(loose);
        for lane in loose.iter().filter(|_| wants != Wants::default()) {
            let bound = Area { has_hole: holes.has(lane), ..areas.get(lane) };
            areas.set(lane, self.tighten(block, lane, wants.slopes, bound));
        }
        areas
    }

    /// Gives `take` the grids under each site.
    #[inline(never)]
    fn for_each_strata(self, block: SiteBlock<'_>, wants: Wants, take: &mut dyn FnMut(usize, &Strata)) {
        let mut strata = [Strata::EMPTY; SITES];
        self.for_each_site_pair(block, Kinds::Grids, None, &mut |pairs| {
            self.survey_pairs(block, pairs, wants, &mut |&(lane, _, layer), own, area| {
                let (Self::Terrain(layers), Some(layer)) = (self, layer) else { return };
                if covers(layer, own) {
                    strata[lane].add_cover(area);
                } else if area != Area::EMPTY {
                    strata[lane].add_tile(area, layers.cover(layer), block.sites.get(lane));
                }
            });
        });
        block.lanes.iter().for_each(|lane| take(lane, &strata[lane]));
    }

    /// The same for some rectangles. Its own frame keeps their columns out of each level of a search.
    #[inline(never)]
    fn for_each_part(
        self,
        runner: Runner,
        parts: &[Site],
        wants: Wants,
        take: &mut dyn FnMut(usize, &Strata),
    ) {
        let (sites, lanes) = (&SiteColumns::new(parts.iter().copied()), LaneSet::first(parts.len()));
        self.for_each_strata(SiteBlock { runner, sites, are_discs: false, lanes }, wants, take);
    }

    /// Narrows a site's `bound` to what shows, on the lattice of the finest grid in it.
    #[cold]
    fn tighten(self, block: SiteBlock<'_>, lane: usize, slopes: bool, bound: Area) -> Area {
        let (mut lanes, mut finest, mut least) = (LaneSet::default(), None, (f32::INFINITY, LayerId::NONE));
        lanes.add(lane, 1);
        self.for_each_site_pair(SiteBlock { lanes, ..block }, Kinds::Grids, None, &mut |pairs| {
            self.survey_pairs(block, pairs, Wants::default(), &mut |pair, own, area| {
                let (_, Shape::Grid(grid), Some(layer)) = *pair else { return };
                let size = ((grid.x.spacing + grid.z.spacing) * layer.scale(), layer.id());
                if area.has_ground() && size < least {
                    (least, finest) = (size, Some(Lattice { grid, layer, site: own }));
                }
            });
        });
        let (Some(lattice), mut found) = (finest, Area::EMPTY) else { return bound };
        let wants = Wants { lowest: true, slopes, holes: true };
        self.search(block, (&lattice, wants), (lattice.cells(), DEPTH), &mut found);
        // Both err on the safe side.
        let lowest = if found.has_ground() { greater(found.lowest, bound.lowest) } else { return bound };
        let steepness = lesser(found.steepness, bound.steepness);
        Area { lowest, steepness, has_hole: found.has_hole & bound.has_hole, ..bound }
    }

    /// Branch and bound: cuts some cells into pieces, and goes on into each piece that could add to what has been `found`.
    fn search(
        self,
        block: SiteBlock<'_>,
        rule @ (lattice, wants): (&Lattice<'_>, Wants),
        (cells, depth): (Rect, u32),
        found: &mut Area,
    ) {
        let pitch = cells.sides().map(|side| (side / CUTS as f32).ceil());
        let [columns, rows] =
            [0, 1].map(|axis| CUTS.min((cells.sides()[axis] / pitch[axis]).ceil() as usize));
        let (mut pieces, mut sites, mut len) = ([Rect::EMPTY; CUTS * CUTS], [lattice.site; CUTS * CUTS], 0);
        for at in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            let min = [0, 1].map(|axis| cells.min[axis] + at[axis] as f32 * pitch[axis]);
            let piece = Rect { min, max: [0, 1].map(|axis| cells.max[axis].min(min[axis] + pitch[axis])) };
            if let Some(site) = lattice.part(piece, block.are_discs) {
                (pieces[len], sites[len], len) = (piece, site, len + 1);
            }
        }
        let mut bounds = [(Area::EMPTY, false); CUTS * CUTS];
        let mut take =
            |lane: usize, strata: &Strata| bounds[lane] = (strata.bound().0, strata.tiles_overlap());
        self.for_each_part(block.runner, &sites[..len], wants, &mut take);
        for (lane, &(area, tiles_overlap)) in bounds[..len].iter().enumerate() {
            if (Area { highest: found.highest, ..found.union(area) }) == *found {
                continue;
            } else if pitch == [1.0; 2] && tiles_overlap {
                // The seams of two sheets cross the cell, but each of its corners is on one tile of each.
                let Site { centre: [x, z], half: [across, along], ahead: [sin, cos] } = sites[lane];
                let corners = [[across, along], [across, -along], [-across, along], [-across, -along]]
                    .map(|[u, v]| Site::square([x + (u * cos + v * sin), z + (v * cos - u * sin)], [0.0; 2]));
                self.for_each_part(block.runner, &corners, wants, &mut |_, strata| {
                    *found = found.union(strata.bound().0)
                });
            } else if pitch == [1.0; 2] || depth == 1 {
                *found = found.union(area);
            } else {
                self.search(block, rule, (pieces[lane], depth - 1), found);
            }
        }
    }

    /// If the pairs are with grids, gives `take` each one's site in the grid's own coordinates, and its area in the world.
    pub(super) fn survey_pairs(
        self,
        block: SiteBlock<'_>,
        pairs: &[Pair<'a>],
        wants: Wants,
        take: &mut dyn FnMut(&Pair<'a>, Site, Area),
    ) {
        let Shape::Grid(first) = pairs[0].1 else { return };
        let Self::Terrain(layers) = self else {
            let mut lanes = LaneSet::default();
            pairs.iter().for_each(|pair| lanes.add(pair.0, 1));
            let areas = self.areas(SiteBlock { lanes, ..block }, wants);
            return pairs.iter().for_each(|pair| take(pair, block.sites.get(pair.0), areas.get(pair.0)));
        };
        let (mut grids, mut areas) = ([first; PACKET], AreaColumns::empty());
        for (grid, pair) in grids.iter_mut().zip(pairs) {
            *grid = if let Shape::Grid(grid) = pair.1 { grid } else { first };
        }
        let transform = |pair: &Pair<'a>| pair.2.map_or(&Transform::IDENTITY, |layer| &layer.transform);
        let sites =
            SiteColumns::new(pairs.iter().map(|pair| own_site(transform(pair), block.sites.get(pair.0))));
        let gaps = Cell::new(0_u64);
        let is_gap = |row: usize, beyond: [[f32; 2]; 4]| {
            let (Some(layer), site) = (pairs[row].2, block.sites.get(pairs[row].0)) else { return false };
            let covers = |other: &Layer| covers(other, own_site(&other.transform, site));
            // Another grid may show through a gap.
            let matters =
                wants.holes || (wants != Wants::default() && layers.grids_at(site.centre).any(covers));
            let mut runs =
                beyond.into_iter().enumerate().filter(|(_, [first, last])| matters && first <= last);
            let lattice = Lattice { grid: grids[row], layer, site: sites.get(row) };
            let has_gap = runs.any(|(border, run)| lattice.has_gap(layers, &covers, border, run));
            gaps.set(gaps.get() | u64::from(has_gap) << row);
            false
        };
        block.runner.survey(
            each(&grids),
            (&sites, LaneSet::ALL, block.are_discs),
            (&mut areas, wants.slopes),
            &is_gap,
        );
        for (row, pair) in pairs.iter().enumerate() {
            let (area, Transform { scale, offset, .. }) = (areas.get(row), transform(pair));
            let [lowest, highest] = [area.lowest, area.highest].map(|height| height * scale + offset[1]);
            // A grid that the site only comes near may not have been paired with it, so its gaps must not count.
            let has_hole = area.has_hole | (area.has_ground() & (gaps.get() >> row & 1 == 1));
            take(pair, sites.get(row), Area { lowest, highest, has_hole, ..area });
        }
    }
}
