//! Takes sites through a ground, a block at a time: the broad phase pairs them with layers, and each pair with a grid is
//! surveyed, and each with a mesh tested.

use std::cell::Cell;
use std::mem::{MaybeUninit, replace};

use super::view::View;
use crate::Error;
use crate::batch::{
    Amount, Area, AreaColumns, Areas, LaneSet, RayBlock, SITES, Site, SiteColumns, Sites, Status, Summary,
    Wants, chunks,
};
use crate::collide::Prism;
use crate::geometry::PACKET;
use crate::grid::HeightGrid;
use crate::ids::LayerId;
use crate::math::{greater, lesser};
use crate::shape::Shape;
use crate::simd::{Column, Runner, Scratch, Staging, each};
use crate::terrain::{Kinds, Layer, Layers, Rect, SEGMENTS, SegmentRoom, Transform};

/// A lane, and a ground that may be near it, with its layer if that is a terrain's.
pub(crate) type Pair<'a> = (usize, Shape<'a>, Option<&'a Layer>);

/// A search cuts each side so many times over into so many pieces, which comes down to the cells of a site that is 4,096 wide.
const DEPTH: u32 = 4;
const CUTS: usize = 8;

const _: () = assert!(SITES <= SEGMENTS && CUTS * CUTS <= SITES && PACKET <= 64);

/// A block of sites, and those that are wanted, which must be valid.
#[derive(Clone, Copy)]
pub(crate) struct SiteBlock<'a> {
    pub(crate) runner: Runner,
    pub(crate) sites: &'a SiteColumns,
    pub(crate) are_discs: bool,
    pub(crate) lanes: LaneSet,
}

impl<'a> View<'a> {
    pub(super) fn check_survey(self, sites: &Sites<'_>, areas: &Areas<'_>) -> Result<Runner, Error> {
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
    pub(super) fn survey(self, runner: Runner, all: &Sites<'_>, output: &mut Areas<'_>) -> Summary {
        let (mut sites, mut misses) = (SiteColumns::new([]), 0);
        for window in chunks(all.len(), SITES) {
            let lanes = all.load(runner.engine(), window.clone(), &mut sites);
            let block = SiteBlock { runner, sites: &sites, are_discs: all.are_discs, lanes };
            misses += output.set(window, lanes, &mut self.areas(block, output.wants()));
        }
        Summary { lanes: all.len(), misses }
    }

    pub(super) fn touching(
        self,
        all: &Sites<'_>,
        [bottom, top]: [Column<'_>; 2],
        statuses: &mut [Status],
        layers: &mut Vec<(usize, LayerId)>,
    ) -> Result<Summary, Error> {
        all.check()?;
        let lengths = [("bottom", bottom.len()), ("top", top.len()), ("status", statuses.len())];
        lengths.into_iter().try_for_each(|(what, len)| Error::check_length(what, len, all.len()))?;
        self.check_rays()?;
        let (runner, mut sites, mut heights) =
            (Runner::choose(all.backend)?, SiteColumns::new([]), [[0.0; 2]; SITES]);
        layers.clear();
        for window in chunks(all.len(), SITES) {
            let (finite, mut lanes) =
                (all.load(runner.engine(), window.clone(), &mut sites), LaneSet::default());
            for (row, lane) in window.clone().enumerate() {
                let span @ [low, high] = [*bottom.get(lane), *top.get(lane)];
                let is_valid = finite.has(row) && low.is_finite() && high.is_finite() && low <= high;
                (heights[row], statuses[lane]) = (span, Status::of(is_valid, false));
                lanes.add(row, is_valid.into());
            }
            let block = SiteBlock { runner, sites: &sites, are_discs: all.are_discs, lanes };
            self.for_each_touch(block, Kinds::All, &heights, &mut |row, layer| {
                statuses[window.start + row] = Status::Hit;
                layers.push((window.start + row, layer));
            });
        }
        layers.sort_unstable();
        layers.dedup();
        Ok(Summary {
            lanes: all.len(),
            misses: statuses.iter().filter(|&&status| status != Status::Hit).count(),
        })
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
            areas.add(lane, area);
            loose.add(lane, (!is_tight).into());
        });
        let holes = areas.holes;
        areas.holes = holes.without(loose);
        for lane in loose.iter().filter(|_| wants != Wants::default()) {
            let bound = Area { has_hole: holes.has(lane), ..areas.get(lane) };
            areas.add(lane, self.tighten(block, lane, wants.slopes, bound));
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

    /// Gives `take` each layer that a site touches between its two `heights`, perhaps more than once.
    pub(crate) fn for_each_touch(
        self,
        block: SiteBlock<'_>,
        kinds: Kinds,
        heights: &[[f32; 2]],
        take: &mut dyn FnMut(usize, LayerId),
    ) {
        let mut touch = |&(lane, _, layer): &Pair<'_>| take(lane, layer.map_or(LayerId::NONE, Layer::id));
        self.for_each_site_pair(block, kinds, Some(heights), &mut |pairs| {
            self.survey_pairs(block, pairs, Wants::default(), &mut |pair, _, area| {
                if area.highest >= heights[pair.0][0] {
                    touch(pair);
                }
            });
            for pair @ &(lane, shape, layer) in pairs {
                let transform = layer.map_or(&Transform::IDENTITY, |layer| &layer.transform);
                let prism = Prism {
                    site: &block.sites.get(lane),
                    is_disc: block.are_discs,
                    heights: heights[lane],
                    transform,
                };
                if matches!(shape, Shape::Mesh(mesh) if block.runner.touches(&prism, mesh)) {
                    touch(pair);
                }
            }
        });
    }

    /// The broad phase, in packets whose pairs are of one kind. Without `heights`, it must be for grids alone.
    pub(crate) fn for_each_site_pair(
        self,
        block: SiteBlock<'_>,
        kinds: Kinds,
        heights: Option<&[[f32; 2]]>,
        take: &mut dyn FnMut(&[Pair<'a>]),
    ) {
        let mut with_all = |shape: Shape<'a>, layer| {
            if kinds == if shape.has_storeys() { Kinds::Grids } else { Kinds::Meshes } {
                return;
            }
            let (mut packet, mut lanes) = ([(0, shape, layer); PACKET], block.lanes.iter());
            while let len @ 1.. = packet.iter_mut().zip(&mut lanes).map(|(pair, lane)| pair.0 = lane).count()
            {
                take(&packet[..len]);
            }
        };
        let (layers, engine) = match (self, block.runner) {
            (Self::Shape(shape), _) => return with_all(shape, None),
            (Self::Terrain(layers), Runner::Reference) => {
                return layers.iter().for_each(|layer| with_all(layer.shape(), Some(layer)));
            }
            (Self::Terrain(layers), Runner::Kernels(engine)) => (layers, engine),
        };
        // To the broad phase a sphere is the cube around it, and all that is under a grid is in it. One is swept up each site.
        let (mut room, len, hull) = (Scratch::<5, SEGMENTS>::new(), block.sites.len, layers.hull(kinds));
        let ([x, z, bottoms, tops, radii], deepest) = (room.lanes(len), hull.bottom.min(0.0));
        for lane in block.lanes.iter() {
            let site = block.sites.get(lane);
            let [bottom, top] =
                heights.map_or([deepest; 2], |heights| heights[lane].map(|y| y.min(hull.top).max(deepest)));
            ([x[lane], z[lane]], radii[lane]) = (site.centre, site.reach().into_iter().fold(0.0, f32::max));
            let inset = radii[lane].min((top - bottom) / 2.0);
            (bottoms[lane], tops[lane]) = (bottom + inset, top - inset);
        }
        let [from, to] = [bottoms, tops].map(|y| [&x[..len], &y[..len], &z[..len]]);
        let spheres = RayBlock { radius: Amount::Each(&radii[..len]), ..RayBlock::new(from, to, true) };
        let mut room = const { MaybeUninit::<SegmentRoom>::uninit() };
        layers.for_each_pair(
            engine,
            kinds,
            (&spheres, block.lanes),
            Staging::several(&mut room),
            &mut |_, pairs| {
                let pair = |row: usize| {
                    (pairs.lanes[row] as usize, pairs.layers[row].shape(), Some(pairs.layers[row]))
                };
                take(&std::array::from_fn::<_, PACKET, _>(pair)[..pairs.len]);
            },
        );
    }

    /// If the pairs are with grids, gives `take` each one's site in the grid's own coordinates, and its area in the world.
    fn survey_pairs(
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

/// A site in a grid's own coordinates.
#[inline]
fn own_site(transform: &Transform, site: Site) -> Site {
    let (Transform { sin, cos, scale, .. }, [x, z]) = (*transform, site.ahead);
    let (half, ahead) =
        ([site.half[0] / scale, site.half[1] / scale], [x * cos - z * sin, x * sin + z * cos]);
    Site::new(transform.own_point(site.centre), half, ahead)
}

/// Whether a site in a grid's own coordinates is wholly within its borders.
#[inline]
fn covers(layer: &Layer, own: Site) -> bool {
    layer.ground.rect().grown(own.reach().map(|reach| -reach)).holds(own.centre)
}

/// The rectangle around a site.
fn around(site: Site) -> Rect {
    Rect { min: site.centre, max: site.centre }.grown(site.reach())
}

/// The grids under a site, summed so that their order makes no difference.
#[derive(Clone, Copy)]
struct Strata {
    /// Of those that cover it, the one with the highest floor, and the others. Last, the tiles, which lie under a part of it.
    areas: [Area; 3],
    /// The rectangle around those parts, and the sum of their sizes, which exceeds its size only if they overlap.
    hull: Rect,
    size: f64,
}

impl Strata {
    const EMPTY: Self = Self { areas: [Area::EMPTY; 3], hull: Rect::EMPTY, size: 0.0 };

    #[inline]
    fn add_cover(&mut self, area: Area) {
        let ([top, others, _], rank) =
            (&mut self.areas, |area: Area| (area.floor(), area.highest, area.steepness));
        *others = others.union(if rank(area) > rank(*top) { replace(top, area) } else { area });
    }

    fn add_tile(&mut self, area: Area, tile: &Rect, site: Site) {
        // Neighbours may overlap by their rounding.
        let tile = tile.grown(tile.magnitudes().map(|size| -4.0 * f32::EPSILON * size));
        let part = Rect { min: around(site).nearest_to(tile.min), max: around(site).nearest_to(tile.max) };
        (self.areas[2], self.hull) = (self.areas[2].union(area), self.hull.union(part));
        self.size += f64::from(part.sides()[0] * part.sides()[1]);
    }

    #[inline]
    fn tiles_overlap(&self) -> bool {
        self.size > f64::from(self.hull.sides()[0] * self.hull.sides()[1])
    }

    /// Occlusion culling by ranges of height: the ground is nowhere below the highest floor, and what does not rise above that
    /// is hidden. The bound is tight if all that is left is the one sheet that has that floor.
    #[inline]
    fn bound(&self) -> (Area, bool) {
        let [top, others, tiles] = &self.areas;
        if !(others.has_ground() || tiles.has_ground()) {
            return (Area { has_hole: top.has_hole || !top.has_ground(), ..*top }, true);
        }
        let (floor, mut shown, mut sheets) = (greater(top.floor(), tiles.floor()), Area::EMPTY, 0);
        for (area, overlaps) in [(top, false), (others, true), (tiles, self.tiles_overlap())] {
            if area.highest > floor {
                shown = shown.union(*area);
                sheets += 1 + u32::from(overlaps | (area.floor() < floor));
            }
        }
        let (has_hole, highest) = (floor == f32::NEG_INFINITY, greater(shown.highest, floor));
        (
            Area { lowest: if has_hole { shown.lowest } else { floor }, highest, has_hole, ..shown },
            sheets <= 1,
        )
    }
}

/// A grid's cells, which go on beyond its borders, and a site in its own coordinates.
struct Lattice<'a> {
    grid: &'a HeightGrid,
    layer: &'a Layer,
    site: Site,
}

impl Lattice<'_> {
    /// The point in the grid's own coordinates at a column and a row, which may have fractions.
    fn point(&self, place: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.grid.axes()[axis].origin + place[axis] * self.grid.axes()[axis].spacing)
    }

    fn in_world(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let [x, _, z] = self.layer.transform.world_point([x, 0.0, z]);
        [x, z]
    }

    /// The lines around the site.
    fn cells(&self) -> Rect {
        let (Rect { min, max }, axes) = (around(self.site), self.grid.axes());
        let place = |at: [f32; 2]| [0, 1].map(|axis| (at[axis] - axes[axis].origin) / axes[axis].spacing);
        Rect { min: place(min).map(f32::floor), max: place(max).map(|at| at.floor() + 1.0) }
    }

    /// A site in the world for the part of some cells that is around the site, unless a separating axis keeps them apart.
    fn part(&self, cells: Rect, is_disc: bool) -> Option<Site> {
        let graze = self.grid.x.spacing.min(self.grid.z.spacing) / 1024.0;
        let site = Site { half: self.site.half.map(|half| (half - graze).max(0.0)), ..self.site };
        let rect = Rect { min: self.point(cells.min), max: self.point(cells.max) };
        let ([sin, cos], [x, z]) = (site.ahead, [0, 1].map(|axis| rect.centre()[axis] - site.centre[axis]));
        let [across, along] = Site { half: rect.sides().map(|side| side / 2.0), ..site }.reach();
        let [dx, dz] = [0, 1].map(|axis| rect.nearest_to(site.centre)[axis] - site.centre[axis]);
        let meets = match is_disc {
            true => dx * dx + dz * dz <= site.half[0] * site.half[0],
            false => {
                (x * cos - z * sin).abs() <= site.half[0] + across
                    && (x * sin + z * cos).abs() <= site.half[1] + along
            }
        };
        // A little less than the cells, so that rounding takes in no neighbour.
        let (inner, Transform { sin, cos, scale, .. }) =
            (rect.grown([-10.0 * graze; 2]), self.layer.transform);
        let part = Rect { min: inner.nearest_to(around(site).min), max: inner.nearest_to(around(site).max) };
        (meets && rect.meets(&around(site))).then(|| {
            Site::new(
                self.in_world(part.centre()),
                part.sides().map(|side| graze.max(side / 2.0) * scale),
                [sin, cos],
            )
        })
    }

    /// Whether any of a run of cells beyond a border has no other grid under it, but for one that `covers` the site alone. A
    /// neighbour is convex, so one that is under both ends is under all; failing that, the run is bisected.
    fn has_gap(
        &self,
        layers: Layers<'_>,
        covers: &dyn Fn(&Layer) -> bool,
        border: usize,
        run: [f32; 2],
    ) -> bool {
        let ([first, last], counts) = (run, self.grid.axes().map(|axis| (axis.samples - 1) as f32));
        // A coarse cell's centre may be far from the site.
        let places = run.map(|along| {
            let mut cell = [along + 0.5; 2];
            cell[border / 2] = if border.is_multiple_of(2) { -0.5 } else { counts[border / 2] + 0.5 };
            self.in_world(around(self.site).nearest_to(self.point(cell)))
        });
        let holds = |other: &Layer| {
            let is_near = |&place: &[f32; 2]| other.is_near(other.transform.own_point(place));
            other.id() != self.layer.id() && places.iter().all(is_near) && !covers(other)
        };
        // The cells at the corners are most often another tile's.
        let middle = if first < 0.0 {
            first
        } else if last >= counts[1 - border / 2] {
            last - 1.0
        } else {
            first.midpoint(last).floor()
        };
        let halves = [[first, middle], [middle + 1.0, last]];
        !layers.grids_at(places[0]).any(holds)
            && (first == last || halves.into_iter().any(|half| self.has_gap(layers, covers, border, half)))
    }
}
