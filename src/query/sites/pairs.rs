//! The broad phase of a block of sites, and a site as a grid sees it.

use std::mem::MaybeUninit;

use crate::batch::{Amount, LaneSet, RayBlock, SITES, Site, SiteColumns};
use crate::geometry::PACKET;
use crate::query::view::View;
use crate::shape::Shape;
use crate::simd::{Runner, Scratch, Staging};
use crate::terrain::{Kinds, Layer, Rect, SEGMENTS, SegmentRoom, Transform};

/// A lane, and a ground that may be near it, with its layer if that is a terrain's.
pub(crate) type Pair<'a> = (usize, Shape<'a>, Option<&'a Layer>);

const _: () = assert!(SITES <= SEGMENTS);

/// A block of sites, and those that are wanted, which must be valid.
#[derive(Clone, Copy)]
pub(crate) struct SiteBlock<'a> {
    pub(crate) runner: Runner,
    pub(crate) sites: &'a SiteColumns,
    pub(crate) are_discs: bool,
    pub(crate) lanes: LaneSet,
}

impl<'a> View<'a> {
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
}

/// A site in a grid's own coordinates.
#[inline]
pub(super) fn own_site(transform: &Transform, site: Site) -> Site {
    let (Transform { sin, cos, scale, .. }, [x, z]) = (*transform, site.ahead);
    let (half, ahead) =
        ([site.half[0] / scale, site.half[1] / scale], [x * cos - z * sin, x * sin + z * cos]);
    Site::new(transform.own_point(site.centre), half, ahead)
}

/// Whether a site in a grid's own coordinates is wholly within its borders.
#[inline]
pub(super) fn covers(layer: &Layer, own: Site) -> bool {
    layer.ground.rect().grown(own.reach().map(|reach| -reach)).holds(own.centre)
}

/// The rectangle around a site.
pub(super) fn around(site: Site) -> Rect {
    Rect { min: site.centre, max: site.centre }.grown(site.reach())
}
