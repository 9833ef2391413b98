//! Cars and people in Bevy's ECS, with no window: the cars are kept on the ground, and the people run and jump.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use groundline::answers::{Height, Rotation};
use groundline::{Character, Footing, Footprint, Forward, Ground, HeightGrid, Probe, Smoothing, sample_each};

/// A game would read Bevy's `Time`.
const DT: f32 = 1.0 / 60.0;
const RIDE_HEIGHT: f32 = 0.4;

#[derive(Resource)]
struct Level(HeightGrid);

#[derive(Component)]
struct Car {
    speed: f32,
    turn_rate: f32,
}

#[derive(Component)]
struct Person {
    velocity: Vec3,
    jumps: u32,
}

fn run_and_jump(level: Res<Level>, mut people: Query<(&mut Transform, &mut Person)>) -> Result {
    let read = |(transform, person): &(Mut<Transform>, Mut<Person>)| {
        (transform.translation.into(), (person.velocity * DT).into())
    };
    Character::new(0.3, 1.8).advance_each(
        &level.0,
        &mut people,
        read,
        |(mut transform, mut person), moved| {
            transform.translation = moved.position.into();
            if moved.footing == Footing::Grounded {
                (person.velocity.y, person.jumps) = (4.0, person.jumps + 1);
            } else {
                person.velocity.y -= 9.8 * DT;
            }
        },
    )?;
    Ok(())
}

fn drive(mut cars: Query<(&mut Transform, &Car)>) {
    for (mut transform, car) in &mut cars {
        transform.rotate_y(car.turn_rate * DT);
        let ahead = transform.forward();
        transform.translation += ahead * car.speed * DT;
    }
}

fn keep_on_ground(level: Res<Level>, mut cars: Query<&mut Transform, With<Car>>) -> Result {
    let weight = Smoothing::half_life(0.05, DT).to_weight()?;
    let read = |car: &Mut<Transform>| {
        let (at, ahead) = (car.translation, car.forward());
        let probe = Probe::new(at.x, at.z).direction(ahead.x, ahead.z, Forward::MinusZ);
        probe.footprint(Footprint::new(4.0, 2.0)).offset(RIDE_HEIGHT).fallback(RIDE_HEIGHT)
    };
    sample_each(&level.0, &mut cars, read, |mut car, (Height(y), Rotation(rotation))| {
        car.translation.y = y;
        car.rotation = car.rotation.slerp(Quat::from_array(rotation), weight).normalize();
    });
    Ok(())
}

fn main() -> Result<(), groundline::Error> {
    let hill = |at: usize| 3.0 * ((at % 129) as f32 * 0.1).sin() * ((at / 129) as f32 * 0.08).cos();
    let heights: Vec<f32> = (0..129 * 129).map(hill).collect();
    let ground = HeightGrid::builder(129, 129).origin([-64.0, 0.0, -64.0]).build(&heights)?;

    let mut world = World::new();
    world.insert_resource(Level(ground));
    world.spawn_batch((0..400_u16).map(|number| {
        let [x, z] = [number % 20, number / 20].map(|line| f32::from(line) * 4.0 - 40.0);
        let transform = Transform::from_xyz(x, 0.0, z).with_rotation(Quat::from_rotation_y(number.into()));
        (transform, Car { speed: 8.0, turn_rate: 1.0 })
    }));
    world.spawn_batch((0..100_u8).map(|number| {
        let velocity = Quat::from_rotation_y(number.into()) * Vec3::Z * 5.0;
        (Transform::from_xyz(0.0, 3.0, 0.0), Person { velocity, jumps: 0 })
    }));
    let mut frame = Schedule::default();
    frame.add_systems((drive, keep_on_ground, run_and_jump).chain());
    for _ in 0..120 {
        frame.run(&mut world);
    }

    let (mut cars, mut steepest) = (world.query_filtered::<&Transform, With<Car>>(), 0.0_f32);
    for car in cars.iter(&world) {
        let at = car.translation;
        let ground = world.resource::<Level>().0.sample_at(Probe::new(at.x, at.z));
        assert_eq!(at.y, ground.height + RIDE_HEIGHT);
        assert!(car.up().angle_between(ground.normal.into()) < 0.06);
        steepest = steepest.max(car.up().angle_between(Vec3::Y).to_degrees());
    }
    println!("400 cars are on the ground after 120 frames, tilted by up to {steepest:.1} degrees");

    let (mut people, mut jumps) = (world.query::<(&Transform, &Person)>(), 0);
    for (Transform { translation: at, .. }, person) in people.iter(&world) {
        assert!(world.resource::<Level>().0.height_at(at.x, at.z).is_some_and(|ground| ground <= at.y));
        jumps += person.jumps;
    }
    println!("100 people made {jumps} jumps, and none is underground");
    Ok(())
}
