//! rapier's kinematic character controller.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, SharedShape, Vector};

use crate::common::scenes::{GridScene, MeshScene};

/// A capsule that rests on the ground, and a world of one fixed collider.
pub struct Controller {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    capsule: Capsule,
    /// From the feet to the capsule's middle.
    lift: Vector,
}

impl Controller {
    /// The sizes are the radius, the height and the step.
    pub fn on_grid(scene: &GridScene, sizes: [f32; 3]) -> Self {
        let (field, middle) = (crate::parry::field(scene).0, (scene.side - 1) as f32 / 2.0);
        Self::new(
            ColliderBuilder::new(SharedShape::new(field)).translation(Vector::new(middle, 0.0, middle)),
            sizes,
        )
    }

    pub fn on_mesh(scene: &MeshScene, sizes: [f32; 3]) -> Self {
        let vertices = scene.positions.iter().map(|&position| position.into()).collect();
        Self::new(
            ColliderBuilder::trimesh(vertices, scene.triangles.clone()).expect("the scene has triangles"),
            sizes,
        )
    }

    fn new(ground: ColliderBuilder, [radius, height, step]: [f32; 3]) -> Self {
        let (mut world, step) = (PhysicsWorld::new(), CharacterLength::Absolute(step));
        world.insert_collider(ground, None);
        world.step();
        let autostep = CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        };
        let controller = KinematicCharacterController {
            autostep: Some(autostep),
            snap_to_ground: Some(step),
            ..Default::default()
        };
        Self {
            world,
            controller,
            capsule: Capsule::new_y(height / 2.0 - radius, radius),
            lift: Vector::Y * height / 2.0,
        }
    }

    /// Moves each character's feet.
    #[inline(never)]
    pub fn advance(&self, feet: &mut [[f32; 3]], moves: &[[f32; 3]]) {
        let queries = self.world.query_pipeline();
        for (feet, &by) in feet.iter_mut().zip(moves) {
            let pose = Pose::from_translation(Vector::from(*feet) + self.lift);
            let moved =
                self.controller.move_shape(1.0 / 60.0, &queries, &self.capsule, &pose, by.into(), |_| {});
            *feet = (Vector::from(*feet) + moved.translation).into();
        }
    }
}
