//! Jolt 5: rays and `CharacterVirtual` among static bodies, with the broad phase optimised and the meshes shared.

#![allow(unsafe_code, reason = "Jolt is a C++ library")]

use std::ffi::c_void;

use crate::SingleRays;
use crate::common::scenes::{GridScene, MeshScene};

/// How far down a ray looks for the ground.
const DEPTH: f32 = 32.0;

type Vector = [f32; 3];

unsafe extern "C" {
    safe fn jolt_new() -> *mut c_void;
    fn jolt_free(world: *mut c_void);
    fn jolt_add_grid(world: *mut c_void, heights: *const f32, side: u32, spacing: f32, offset: &Vector);
    fn jolt_add_to_kit(
        world: *mut c_void,
        positions: *const Vector,
        vertices: usize,
        indices: *const [u32; 3],
        triangles: usize,
    );
    fn jolt_add_prop(world: *mut c_void, mesh: usize, offset: &Vector, yaw: f32, scale: f32);
    fn jolt_finish(world: *mut c_void);
    fn jolt_cast_down(world: *mut c_void, origin: &Vector, length: f32, normal: &mut Vector) -> f32;
    fn jolt_any_hit(world: *mut c_void, origin: &Vector, reach: &Vector) -> bool;
    fn jolt_advance(
        world: *mut c_void,
        sizes: &Vector,
        feet: *mut Vector,
        moves: *const Vector,
        count: usize,
    );
    fn jolt_is_grounded(world: *const c_void, at: usize) -> bool;
}

/// A `PhysicsSystem`, which lives as long as this does.
pub struct World(*mut c_void);

impl World {
    /// Each grid comes with its offset; each prop is a mesh's place in the kit, an offset, a yaw and a scale.
    pub fn new(
        (grids, spacing): (&[(Vector, GridScene)], f32),
        kit: &[MeshScene],
        props: impl Iterator<Item = (usize, Vector, f32, f32)>,
    ) -> Self {
        let world = jolt_new();
        for (offset, GridScene { side, heights }) in grids {
            assert_eq!(heights.len(), side * side);
            // SAFETY: the world is alive, and the heights are a whole square, which Jolt copies.
            unsafe { jolt_add_grid(world, heights.as_ptr(), *side as u32, spacing, offset) };
        }
        for MeshScene { positions, triangles } in kit {
            assert!(triangles.as_flattened().iter().all(|&index| (index as usize) < positions.len()));
            // SAFETY: the world is alive, and each slice comes with its length.
            unsafe {
                jolt_add_to_kit(
                    world,
                    positions.as_ptr(),
                    positions.len(),
                    triangles.as_ptr(),
                    triangles.len(),
                )
            };
        }
        for (mesh, offset, yaw, scale) in props {
            assert!(mesh < kit.len());
            // SAFETY: the world is alive, and has that mesh.
            unsafe { jolt_add_prop(world, mesh, &offset, yaw, scale) };
        }
        // SAFETY: the world is alive.
        unsafe { jolt_finish(world) };
        Self(world)
    }

    /// Moves characters of this radius, height and step.
    pub fn advance(&self, sizes: Vector, feet: &mut [Vector], moves: &[Vector]) {
        assert_eq!(feet.len(), moves.len());
        // SAFETY: the world is alive and not shared between threads, and both slices have that length.
        unsafe { jolt_advance(self.0, &sizes, feet.as_mut_ptr(), moves.as_ptr(), feet.len()) };
    }

    /// Whether this character's last move ended on ground that it can walk on.
    pub fn is_grounded(&self, character: usize) -> bool {
        // SAFETY: the world is alive, and checks the number.
        unsafe { jolt_is_grounded(self.0, character) }
    }
}

impl SingleRays for World {
    fn cast_down(&self, origin: Vector) -> Option<(f32, Vector)> {
        let mut normal = [0.0; 3];
        // SAFETY: the world is alive.
        let distance = unsafe { jolt_cast_down(self.0, &origin, DEPTH, &mut normal) };
        (!distance.is_nan()).then_some((distance, normal))
    }

    fn any_hit(&self, origin: Vector, reach: Vector) -> bool {
        // SAFETY: the world is alive.
        unsafe { jolt_any_hit(self.0, &origin, &reach) }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: the world is alive, and is not used again.
        unsafe { jolt_free(self.0) };
    }
}
