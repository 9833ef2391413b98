//! A herd in hecs. Components of one float each make an archetype's columns plain slices, so nothing is copied.

use bytemuck::{Pod, Zeroable, must_cast_slice as floats, must_cast_slice_mut as floats_mut};
use groundline::{Error, Ground, HeightGrid, Moves, Outcome, Smoothing, Walker};
use hecs::World;

macro_rules! float_components {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(transparent)]
        struct $name(f32);
    )*};
}
float_components!(X, Y, Z, MoveX, MoveZ, ShownY);

const DT: f32 = 1.0 / 60.0;

/// Walks every entity that has the components, an archetype at a time.
fn walk(world: &World, ground: &dyn Ground) -> Result<(), Error> {
    for archetype in world.archetypes() {
        let position = (archetype.get::<&mut X>(), archetype.get::<&mut Y>(), archetype.get::<&mut Z>());
        let (Some(mut x), Some(mut y), Some(mut z)) = position else { continue };
        let intent = (archetype.get::<&MoveX>(), archetype.get::<&MoveZ>(), archetype.get::<&mut Outcome>());
        let (Some(dx), Some(dz), Some(mut outcome)) = intent else { continue };
        let moves = Moves::new(
            [floats_mut(&mut x), floats_mut(&mut y), floats_mut(&mut z)],
            [floats(&dx), floats(&dz)],
        );
        Walker::new().max_slope(0.5).walk(ground, moves.outcome(&mut outcome))?;
        if let Some(mut shown) = archetype.get::<&mut ShownY>() {
            Smoothing::half_life(0.1, DT).heights(floats_mut(&mut shown), floats(&y), 0.0)?;
        }
    }
    Ok(())
}

/// Turns those who were stopped by a quarter, and counts them.
fn turn(world: &mut World) -> usize {
    let stopped = world.query_mut::<(&Outcome, &mut MoveX, &mut MoveZ)>().into_iter();
    let stopped = stopped.filter(|(outcome, ..)| **outcome != Outcome::Moved);
    stopped.map(|(_, dx, dz)| (dx.0, dz.0) = (dz.0, -dx.0)).fold(0, |count, ()| count + 1)
}

fn main() -> Result<(), Error> {
    let hill = |at: usize| 4.0 * ((at % 65) as f32 * 0.2).sin() * ((at / 65) as f32 * 0.15).cos();
    let ground = HeightGrid::builder(65, 65).build(&(0..65 * 65).map(hill).collect::<Vec<_>>())?;

    let mut world = World::new();
    for number in 0..2500_u16 {
        let (x, z) = (X(7.0 + f32::from(number % 50)), Z(7.0 + f32::from(number / 50)));
        let (sin, cos) = f32::from(number).sin_cos();
        let entity =
            world.spawn((x, Y(0.0), z, MoveX(6.0 * DT * sin), MoveZ(6.0 * DT * cos), Outcome::Moved));
        if number % 2 == 0 {
            // NaN takes its first target at once.
            world.insert_one(entity, ShownY(f32::NAN)).expect("it was just spawned");
        }
    }

    let mut turns = 0;
    for _ in 0..120 {
        walk(&world, &ground)?;
        turns += turn(&mut world);
    }
    for (x, y, z, shown) in world.query_mut::<(&X, &Y, &Z, Option<&ShownY>)>() {
        assert_eq!(ground.height_at(x.0, z.0), Some(y.0));
        assert!(shown.is_none_or(|shown| shown.0 >= y.0));
    }
    println!(
        "{} animals are on the ground after 120 frames and {turns} turns at slopes and edges",
        world.len()
    );
    Ok(())
}
