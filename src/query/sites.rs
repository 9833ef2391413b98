//! Takes sites through a ground, a block at a time: the broad phase pairs them with layers, and each pair with a grid is
//! surveyed, and each with a mesh tested.

use super::view::View;
use crate::Error;
use crate::batch::{Amount, Area, Areas, LaneSet, RayBlock, Site, Sites, Status, Summary, chunks};
use crate::collide::Prism;
use crate::geometry::PACKET;
use crate::grid::{HeightGrid, Outline};
use crate::ids::LayerId;
use crate::shape::Shape;
use crate::simd::{Column, Runner, Scratch};
use crate::terrain::{Kinds, Layer, Layers, SEGMENTS, Transform};

/// A lane, and a ground that may be near it, with its layer if that is a terrain's.
pub(crate) type Pair<'a> = (usize, Shape<'a>, Option<&'a Layer>);

/// Up to [`SEGMENTS`] sites, and those that are wanted, which must be valid.
#[derive(Clone, Copy)]
pub(crate) struct SiteBlock<'a> {
    pub(crate) runner: Runner,
    pub(crate) sites: &'a [Site],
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
        let (mut sites, mut misses) = ([Site::default(); SEGMENTS], 0);
        for window in chunks(all.len(), SEGMENTS) {
            let lanes = all.load(runner.engine(), window.clone(), &mut sites);
            let areas =
                self.areas(SiteBlock { runner, sites: &sites[..window.len()], lanes }, output.needs_slopes());
            for (row, lane) in window.enumerate() {
                output.set(lane, status(lanes.has(row), areas[row].has_ground()), &areas[row]);
                misses += usize::from(!areas[row].has_ground());
            }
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
            (Runner::choose(all.backend)?, [Site::default(); SEGMENTS], [[0.0; 2]; SEGMENTS]);
        layers.clear();
        for window in chunks(all.len(), SEGMENTS) {
            let (finite, mut lanes) =
                (all.load(runner.engine(), window.clone(), &mut sites), LaneSet::default());
            for (row, lane) in window.clone().enumerate() {
                let span @ [low, high] = [*bottom.get(lane), *top.get(lane)];
                let is_valid = finite.has(row) && low.is_finite() && high.is_finite() && low <= high;
                (heights[row], statuses[lane]) = (span, status(is_valid, false));
                lanes.add(row, is_valid.into());
            }
            let block = SiteBlock { runner, sites: &sites[..window.len()], lanes };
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

    /// What the cells of all grids under each site hold.
    pub(crate) fn areas(self, block: SiteBlock<'_>, wants_slopes: bool) -> [Area; SEGMENTS] {
        let mut areas = [Area::EMPTY; SEGMENTS];
        self.for_each_site_pair(block, Kinds::Grids, None, &mut |pairs| {
            self.survey_pairs(block, pairs, wants_slopes, &mut |&(lane, ..), area| areas[lane].add(area));
        });
        areas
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
            self.survey_pairs(block, pairs, false, &mut |pair, area| {
                if area.highest >= heights[pair.0][0] {
                    touch(pair);
                }
            });
            for pair @ &(lane, shape, layer) in pairs {
                let transform = layer.map_or(&Transform::IDENTITY, |layer| &layer.transform);
                let prism = Prism { site: &block.sites[lane], heights: heights[lane], transform };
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
        // To the broad phase a sphere is the cube around it, and all that is under a grid is in it.
        let (mut room, len, deepest) =
            (Scratch::<4, SEGMENTS>::new(), block.sites.len(), layers.hull(kinds).bottom.min(0.0));
        let [x, y, z, radii] = room.lanes(len);
        for lane in block.lanes.iter() {
            let (site, [bottom, top]) =
                (&block.sites[lane], heights.map_or([deepest; 2], |heights| heights[lane]));
            ([x[lane], z[lane]], y[lane]) = (site.centre, bottom.midpoint(top));
            radii[lane] = site.reach().into_iter().fold(top - y[lane], f32::max);
        }
        let centres = [&x[..len], &y[..len], &z[..len]];
        let spheres =
            RayBlock { radius: Amount::Each(&radii[..len]), ..RayBlock::new(centres, centres, true) };
        layers.for_each_pair(engine, kinds, (&spheres, block.lanes), &mut |_, pairs| {
            let pair =
                |row: usize| (pairs.lanes[row] as usize, pairs.layers[row].shape(), Some(pairs.layers[row]));
            take(&std::array::from_fn::<_, PACKET, _>(pair)[..pairs.len]);
        });
    }

    /// Gives `take` the area of each pair in the world, if they are with grids.
    fn survey_pairs(
        self,
        block: SiteBlock<'_>,
        pairs: &[Pair<'a>],
        wants_slopes: bool,
        take: &mut dyn FnMut(&Pair<'a>, Area),
    ) {
        let Shape::Grid(first) = pairs[0].1 else { return };
        let (mut outlines, mut areas) = ([(first, Outline::default()); PACKET], [Area::EMPTY; PACKET]);
        for (slot, &(lane, shape, layer)) in outlines.iter_mut().zip(pairs) {
            let (grid, site) = (if let Shape::Grid(grid) = shape { grid } else { first }, block.sites[lane]);
            *slot = (grid, Outline::new(grid, &layer.map_or(site, |layer| own_site(&layer.transform, site))));
        }
        block.runner.survey(&outlines[..pairs.len()], wants_slopes, &mut areas);
        for ((pair, (grid, outline)), mut area) in pairs.iter().zip(&outlines).zip(areas) {
            if !outline.is_within(grid) {
                area.has_hole |= outline.beyond(grid).into_iter().flatten().any(|run| match (self, pair.2) {
                    (Self::Terrain(layers), Some(layer)) => has_gap(layers, (layer, grid), run),
                    _ => true,
                });
            }
            if let Some(Layer { transform, .. }) = pair.2 {
                [area.lowest, area.highest] =
                    [area.lowest, area.highest].map(|height| height * transform.scale + transform.offset[1]);
            }
            take(pair, area);
        }
    }
}

fn status(is_valid: bool, is_hit: bool) -> Status {
    if is_valid { if is_hit { Status::Hit } else { Status::Miss } } else { Status::Invalid }
}

/// A site in a grid's own coordinates.
#[inline]
fn own_site(transform: &Transform, site: Site) -> Site {
    let (Transform { sin, cos, scale, .. }, [x, z]) = (*transform, site.ahead);
    let (half, ahead) =
        ([site.half[0] / scale, site.half[1] / scale], [x * cos - z * sin, x * sin + z * cos]);
    Site { centre: transform.own_point(site.centre), half, ahead, ..site }
}

/// Whether any of a run of cells beyond a grid's border has no other grid under its centre. A neighbour is convex, so
/// one that is under both ends is under all; failing that, the run is bisected.
fn has_gap(
    layers: Layers<'_>,
    own @ (layer, grid): (&Layer, &HeightGrid),
    ends @ [first, last]: [[i32; 2]; 2],
) -> bool {
    let places = ends.map(|[column, row]| {
        let line = |axis: usize, cell: i32| {
            grid.axes()[axis].origin + (cell as f32 + 0.5) * grid.axes()[axis].spacing
        };
        let [x, _, z] = layer.transform.world_point([line(0, column), 0.0, line(1, row)]);
        [x, z]
    });
    let holds = |other: &Layer| places.iter().all(|&place| other.is_near(other.transform.own_point(place)));
    let middle = |round: i32| [0, 1].map(|axis| (first[axis] + last[axis] + round).div_euclid(2));
    let is_short = first[0].abs_diff(last[0]) + first[1].abs_diff(last[1]) < 2;
    let halves = if is_short { [[first; 2], [last; 2]] } else { [[first, middle(0)], [middle(1), last]] };
    !layers.grids_at(places[0]).any(holds)
        && (first == last || halves.into_iter().any(|half| has_gap(layers, own, half)))
}
