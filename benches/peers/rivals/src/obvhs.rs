//! obvhs's two trees.

use std::time::Duration;

use obvhs::BvhBuildParams;
use obvhs::bvh2::{Bvh2, builder::build_bvh2_from_tris};
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh_from_tris};
use obvhs::ray::{Ray, RayHit};
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;

use crate::common::scenes::MeshScene;
use crate::{SingleRays, Structure, timed};

/// A tree, and its triangles in the order of its leaves, prepared for intersection.
struct Scene<Tree> {
    tree: Tree,
    triangles: Vec<RtTriangle>,
}

/// The two trees have the same methods and no common trait.
macro_rules! tree {
    ($function:ident, $Tree:ident, $build:ident) => {
        fn $function(triangles: &[Triangle], settings: BvhBuildParams) -> Structure {
            let (scene, build_time) = timed(|| {
                let tree = $build(triangles, settings, &mut Duration::default());
                let ordered = tree.primitive_indices.iter().map(|&index| (&triangles[index as usize]).into());
                Scene { triangles: ordered.collect(), tree }
            });
            let bytes = size_of_val(&*scene.tree.nodes) + size_of_val(&*scene.triangles);
            Structure { name: stringify!($Tree), build_time, bytes, calls: vec![("single", Box::new(scene))] }
        }

        impl SingleRays for Scene<$Tree> {
            #[inline(always)]
            fn cast_down(&self, origin: [f32; 3]) -> Option<(f32, [f32; 3])> {
                let (ray, mut hit) = (Ray::new_inf(origin.into(), [0.0, -1.0, 0.0].into()), RayHit::none());
                let found =
                    self.tree.ray_traverse(ray, &mut hit, |ray, id| self.triangles[id].intersect(ray));
                found.then(|| (hit.t, self.triangles[hit.primitive_id as usize].ng.into()))
            }

            #[inline(always)]
            fn any_hit(&self, origin: [f32; 3], reach: [f32; 3]) -> bool {
                let ray = Ray::new(origin.into(), reach.into(), 0.0, 1.0);
                !self.tree.ray_traverse_miss(ray, |ray, id| self.triangles[id].intersect(ray))
            }
        }
    };
}

tree!(wide_tree, CwBvh, build_cwbvh_from_tris);
tree!(binary_tree, Bvh2, build_bvh2_from_tris);

/// Both trees, from the preset that favours queries, or with `quick` from one that builds in a fraction of the time.
#[inline(never)]
pub fn trees(scene: &MeshScene, quick: bool) -> Vec<Structure> {
    let triangles: Vec<Triangle> =
        scene.corners().map(|[a, b, c]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() }).collect();
    let settings = || if quick { BvhBuildParams::fast_build() } else { BvhBuildParams::slow_build() };
    vec![wide_tree(&triangles, settings()), binary_tree(&triangles, settings())]
}
