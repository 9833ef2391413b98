//! Spheres through a terrain: each pair is filtered and searched in its layer's own coordinates, and the first contact
//! wins.

use glam::DVec3;

use super::contact::SphereMidphase;
use super::exact::sphere::{Contact, Sphere};
use super::filter::Filter;
use super::mesh_pairs::{Paths, Shortlist, Shortlists};
use crate::batch::{Hit, LaneSet, Needs, Ray, RayBlock};
use crate::geometry::{PACKET, RayVector};
use crate::ids::NO_INDEX;
use crate::math::{greater, magnitude, narrow};
use crate::mesh::bvh::visits::Room;
use crate::shape::Shape;
use crate::simd::{Engine, Floats, Mask, Simd, dispatch, each, enter, set_bits, step};
use crate::terrain::{Kinds, Layer, Layers, PairPacket, SEGMENTS, SegmentRoom, Segments, Transforms};

/// The first contact so far. Its travel and gap are in the world's units, and the rest in its layer's coordinates.
type First<'a> = Option<(Contact, &'a Layer)>;

impl<'a> Layers<'a> {
    /// Gives `take` the hit of each of the `lanes` that has one. They must be valid spheres, moving or at rest, among
    /// no more than [`SEGMENTS`].
    #[inline(never)]
    pub(crate) fn touch_block(
        self,
        engine: Engine,
        (rays, lanes): (&RayBlock<'_>, LaneSet),
        needs: Needs,
        (broad, room): (&mut SegmentRoom, &mut Room),
        take: &mut dyn FnMut(usize, &Hit),
    ) {
        let mut firsts = [None; SEGMENTS];
        let mut shortlists = Shortlists::new();
        self.for_each_pair(engine, Kinds::All, (rays, lanes), broad, &mut |segments, pairs| {
            let near = self.filter_pairs(engine, segments, pairs, (&mut shortlists, room));
            let in_caves = pairs.layers[0]
                .grid()
                .map_or(0, |first| self.in_caves(engine, rays, (pairs, first, near), room));
            for row in set_bits(near) {
                let lane = pairs.lanes[row] as usize;
                if segments.wants(lane, pairs.spans[0][row]) {
                    let (sphere, pair) = (
                        Sphere::along(&rays.lane(lane)),
                        (pairs.layers[row], shortlists.get(row), in_caves >> row & 1 == 1),
                    );
                    segments.shorten(lane, self.keep_first(&engine, sphere, pair, &mut firsts[lane]));
                }
            }
        });
        for (lane, first) in firsts[..rays.len()].iter().enumerate() {
            if let Some((contact, layer)) = first {
                let sphere = Sphere::along(&rays.lane(lane));
                take(
                    lane,
                    &if needs == Needs::All {
                        layer.sphere_hit(&sphere, contact)
                    } else {
                        sphere.hit(contact, NO_INDEX)
                    },
                );
            }
        }
    }

    /// The answer for one sphere, whose path is this ray.
    pub(crate) fn sphere_hit(self, midphase: &dyn SphereMidphase, ray: &Ray, sphere: Sphere) -> Hit {
        let mut first = None;
        self.along(midphase, Kinds::All, ray, |layer| {
            self.keep_first(midphase, sphere, (layer, None, false), &mut first)
        });
        first.map_or(Hit::MISS, |(contact, layer)| layer.sphere_hit(&sphere, &contact))
    }

    /// A bit for each pair whose sphere may touch its layer.
    fn filter_pairs(
        self,
        engine: Engine,
        segments: &Segments<'_>,
        pairs: &PairPacket<'a>,
        shortlists: (&mut Shortlists, &mut Room),
    ) -> u32 {
        let mut clear = 0;
        match pairs.layers[0].shape() {
            Shape::Grid(first) => {
                dispatch!(engine, |s| for at in s.vectors(pairs.len) {
                    let (tiles, frame, border) = step!(s, pairs.tiles(s, self.terrain, at));
                    let paths = step!(s, segments.gather(s, s.load_int(&pairs.lanes, at)));
                    let line @ ([[x, _, z], _], _) =
                        frame.own_line([paths.origin, paths.direction], pairs.turned);
                    // A centre in a seam, or within the rounding of an outer border, is moved onto the border.
                    let border = tiles.depth([x, z]).gt(border).select(s.splat(0.0), border);
                    let (filter, sound) = own_paths(paths, line, border);
                    let extent =
                        self.terrain.grids.index.own_heights(s, s.load_int(&pairs.slots, at), &frame);
                    let [along_x, along_z] = tiles.axes;
                    let extent = extent.max(along_x.magnitude()).max(along_z.magnitude());
                    let grids = &pairs.grids(s, (self.terrain, first), at);
                    clear |=
                        enter!(s, tiles.clears(s, grids, &filter, extent, sound & s.live(at, pairs.len)))
                            .bits()
                            << at;
                });
            }
            Shape::Mesh(first) => {
                let (meshes, extents) = pairs.meshes(first);
                dispatch!(engine, |s| {
                    let mut paths = Paths::default();
                    for at in s.vectors(pairs.len) {
                        let world = step!(s, segments.gather(s, s.load_int(&pairs.lanes, at)));
                        let transforms = step!(s, pairs.transforms(s, at));
                        let line = [transforms.own(world.origin), transforms.unrotated(world.direction)];
                        let (filter, sound) = own_paths(world, (line, transforms.per_unit), s.splat(0.0));
                        let stretch @ [x, y, z] = transforms.stretch;
                        let extent = s.load(&extents, at) * x.abs().max(y.abs()).max(z.abs());
                        enter!(s, paths.set(s, at, (filter, sound & s.live(at, pairs.len)), extent, stretch));
                    }
                    clear = paths.filter(s, each(&meshes), pairs.len, shortlists);
                });
            }
        }
        u32::MAX >> (PACKET - pairs.len) & !clear
    }

    /// Improves on the first contact with one layer's, and gives the travel beyond which nothing is of interest.
    fn keep_first(
        self,
        midphase: &dyn SphereMidphase,
        sphere: Sphere,
        (layer, shortlist, is_in_cave): (&'a Layer, Option<&Shortlist>, bool),
        first: &mut First<'a>,
    ) -> f32 {
        let (centre @ [x, _, z], own) = (narrow(sphere.centre), self.own_sphere(midphase, layer, sphere));
        let mut contact = match is_in_cave {
            true => layer.shape().search(midphase, own, None),
            false => layer.shape().contact(midphase, own, shortlist),
        };
        if let Some(buried) = contact.filter(|contact| contact.gap < 0.0) {
            if self.is_sheltered(midphase, centre, layer.world_point(&buried)[1]) {
                contact = layer.shape().search(midphase, own, None);
            } else if layer.yields_at([x, z], self.grids_near(midphase, [x, z])) {
                // A centre under a seam is freed along the normal that a height query finds there.
                contact = None;
            }
        }
        let rank = |contact: &Contact, layer: &'a Layer| {
            (self.seam_rank(midphase, layer, (layer.world_point(contact), contact.triangle), false), layer.id)
        };
        if let Some(own) = contact {
            let unit = layer.transform.unit();
            let contact = Contact { travel: own.travel * unit, gap: own.gap * unit, ..own };
            let wins = |&(ref other, owner): &(Contact, &'a Layer)| {
                contact.is_before(other)
                    || (!other.is_before(&contact) && rank(&contact, layer) < rank(other, owner))
            };
            if first.as_ref().is_none_or(wins) {
                *first = Some((contact, layer));
            }
        }
        first.map_or(f32::INFINITY, |(contact, _)| contact.travel as f32)
    }

    /// A sphere along a layer's own axes and in its units. A centre in a gap
    /// between tiles lands on the border.
    fn own_sphere(self, midphase: &dyn SphereMidphase, layer: &'a Layer, sphere: Sphere) -> Sphere {
        let (transform, [x, _, z]) = (&layer.transform, narrow(sphere.centre));
        let (stretch, unit) = (transform.stretch(), transform.unit());
        let mut centre = transform.own_exact(sphere.centre) * stretch;
        if layer.grid().is_some() && layer.spans(self.own_start(midphase, layer, [x, z])) {
            let [low, _, _, high] = layer.ground.rect().corners();
            centre = centre.clamp(low.with_y(centre.y), high.with_y(centre.y));
        }
        let turned = |direction: DVec3| match transform.is_turned() {
            true => transform.unrotated(direction).normalize_or_zero(),
            false => direction,
        };
        Sphere {
            centre,
            direction: turned(sphere.direction),
            up: if transform.is_tilted() { turned(DVec3::Y) } else { DVec3::Y },
            length: sphere.length / unit,
            radius: sphere.radius / unit,
            magnitude: greater(sphere.magnitude / unit, magnitude(centre)),
            stretch,
        }
    }
}

impl Layer {
    fn world_point(&self, contact: &Contact) -> [f32; 3] {
        self.transform.world_point(narrow(contact.point / self.transform.stretch()))
    }

    fn sphere_hit(&self, sphere: &Sphere, contact: &Contact) -> Hit {
        Hit { point: self.world_point(contact), ..self.world_hit(self.shape().sphere_hit(sphere, contact)) }
    }
}

/// A vector of paths as [`Layers::own_sphere`] would give them, from their lines along their layers' axes, with their radii grown by
/// the rounding and by `tolerance`; and those that can be filtered.
#[inline(always)]
fn own_paths<F: Floats>(
    world: RayVector<F>,
    ([origin @ [x, y, z], direction], per_unit): ([[F; 3]; 2], F),
    tolerance: F,
) -> (Filter<F>, F::M) {
    let (reach, radius) = (world.length * per_unit, world.radius * per_unit);
    let size = x.abs() + y.abs() + z.abs() + reach + radius;
    let radius = radius + size * Transforms::<F>::ERROR + tolerance;
    (Filter { origin, direction, reach, radius }, size.lt(size.splat(1e15)))
}
