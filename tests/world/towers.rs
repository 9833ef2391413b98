//! Many meshes over one place, whose pages have long lists.

use std::sync::Arc;

use groundline::{Backend, Ground, Hit, Placement, Ray, Terrain, cast_each};

use crate::backends::compare;
use crate::casts::assert_same;
use crate::common::bits::simd_backends;
use crate::common::query::Unit;
use crate::common::random::Random;
use crate::common::scenes::Soup;

fn anywhere(random: &mut Random) -> [f32; 3] {
    [
        random.between(-2.0, 2.0),
        random.pick(&[0.0, 0.0, 0.5]) + random.below(40) as f32,
        random.between(-2.0, 2.0),
    ]
}

#[test]
fn every_storey_answers_as_the_reference_does_while_the_tower_grows_and_shrinks() {
    let (random, mut hits) = (&mut Random::new(1), 0);
    let kit = [Soup::cube(), Soup::boulder(random, 1), Soup::sheet(random, 2, 0.2, 0.0)]
        .map(|soup| Arc::new(soup.build()));
    for tallest in [1.0, 4.0, 15.0] {
        let (mut terrain, mut layers) = (Terrain::new(), Vec::new());
        for count in [90, 40, 12, 60] {
            while layers.len() < count {
                let placement = Placement::new(anywhere(random)).scales([
                    2.0,
                    random.pick(&[0.2, 0.2, 1.0, tallest]),
                    2.0,
                ]);
                layers.push(terrain.add("", kit[random.below(3)].clone(), placement).unwrap());
            }
            random.shuffle(&mut layers);
            layers.drain(count..).for_each(|layer| drop(terrain.remove(layer).unwrap()));

            let units =
                Vec::from_iter((0..150).map(|_| Unit { position: anywhere(random), ..Unit::at([0.0; 2]) }));
            (0..3).for_each(|_| drop(compare(random, &terrain, &units, "a tower")));
            let rays = Vec::from_iter((0..150).map(|_| {
                let way = [
                    random.between(-1.0, 1.0),
                    random.pick(&[0.0, 0.1, 1.0, -1.0, 20.0]),
                    random.between(-1.0, 1.0),
                ];
                Ray::new(anywhere(random), way)
                    .length(random.pick(&[1.0, f32::INFINITY]))
                    .radius(random.pick(&[0.0, 0.0, 0.4]))
            }));
            let expected =
                Vec::from_iter(rays.iter().map(|ray| terrain.cast_one(ray.backend(Backend::Reference))));
            hits += expected.iter().filter(|hit: &&Hit| hit.distance.is_finite()).count();
            for backend in simd_backends() {
                cast_each(
                    &terrain,
                    0..rays.len(),
                    |&lane| rays[lane].backend(backend),
                    |lane, hit| assert_same(&[hit], &[expected[lane]], rays[lane]),
                );
            }
        }
    }
    assert!(hits > 300, "{hits} hits");
}
