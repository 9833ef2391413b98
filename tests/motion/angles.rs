//! Every angle that is a limit refuses degrees.

use std::f32::consts::FRAC_PI_2;

use groundline::{
    Alignment, Character, Error, FirstPerson, Forward, HeightGrid, Moves, Orientations, TriangleMesh, Walker,
};

use crate::common::random::Random;
use crate::lanes::assert_refused;

fn every_limit(angle: f32) -> [Result<(), Error>; 8] {
    let ground = HeightGrid::builder(2, 2).build(&[0.0; 4]).unwrap();
    let eye = |walker| FirstPerson::new(walker, [0.5, 0.0, 0.5], Forward::MinusZ);
    let (walker, moves) =
        (Walker::new().max_slope(angle), Moves::new([&mut [], &mut [], &mut []], [&[], &[]]));
    [
        Character::new(0.3, 1.8).max_slope(angle).advance_one(&ground, [0.5, 0.0, 0.5], [0.0; 3]).map(drop),
        walker.walk(&ground, moves).map(drop),
        eye(walker).and_then(|mut eye| eye.walk(&ground, 0.1, 0.0)).map(drop),
        eye(Walker::new()).unwrap().set_pitch_limits(0.0, angle),
        eye(Walker::new()).unwrap().set_pitch_limits(-angle, 0.0),
        Alignment::new([&[], &[], &[]]).tilt_limit(angle).orient(Orientations::new()),
        TriangleMesh::builder().floor_max_slope(angle).build().map(drop),
        TriangleMesh::builder().crease_angle(angle).build().map(drop),
    ]
}

#[test]
fn degrees_are_refused_and_their_radians_are_not() {
    let mut random = Random::new(176);
    for degrees in random.lane(50, 3.2, 90.0).into_iter().chain([45.0, 90.0]) {
        every_limit(degrees).into_iter().for_each(|result| assert_refused(result, "radians"));
        every_limit(degrees.to_radians()).into_iter().for_each(Result::unwrap);
    }
    every_limit(FRAC_PI_2).into_iter().for_each(Result::unwrap);
}
