//! Contacts, sizes, platforms, room and separation, on the terrain.

use groundline::{Bodies, Character, ColumnMut, Error, Motions, NO_INDEX, Separation, Terrain};

use crate::queries::{COUNT, Case, Units, slices};
use crate::{put, random};

pub fn answer(units: &Units, terrain: &Terrain) -> Result<(), Error> {
    let (case, person) = (|query| Case(format!("crowd.{query}")), Character::new(0.3, 1.8));
    let (radii, statures) = (random("radii", COUNT, 0.1, 0.4), random("statures", COUNT, 0.9, 2.0));
    let mut layers: Vec<u32> = (0..COUNT).map(|lane| [1, 2, 3, NO_INDEX][lane % 4]).collect();
    put("platforms", &layers);

    let (mut place, mut normal, mut met) = (units.place.clone(), [[0.0; COUNT]; 3], [[0; COUNT]; 2]);
    let ([nx, ny, nz], [layer, object], [qx, qy, qz, _]) = (&mut normal, &mut met, slices(&units.rotation));
    let motions = Motions::new(place.each_mut().map(Vec::as_mut_slice), slices(&units.by))
        .radii(&radii)
        .heights(&statures)
        .carry([qx, qy, qz])
        .layer_column(ColumnMut::new(&mut layers))
        .contact_normal(nx, ny, nz)
        .contact_layer_column(ColumnMut::new(layer))
        .contact_object(object);
    let riders = case("riders");
    riders.put("count", &[person.advance(terrain, motions)?]);
    assert!(met[1].iter().any(|&object| object != NO_INDEX), "no rider met a mesh");
    riders.put_all("x y z", &place);
    riders.put_all("nx ny nz", &normal);
    riders.put_all("contact_layer contact_object", &met);
    riders.put("layer", &layers);

    let (bodies, mut room) = (Bodies::new(slices(&units.place), 0.3, 1.8).radii(&radii), [false; COUNT]);
    case("room").put("count", &[person.has_room(terrain, bodies, &mut room)?]);
    case("room").put("room", &room);

    for (query, bodies) in [("weighed", bodies.weights(&statures)), ("alike", bodies)] {
        let [mut dx, _, mut dz] = units.by.clone();
        case(query).put("count", &[Separation::new(COUNT)?.push_apart(bodies, [&mut dx, &mut dz])?]);
        case(query).put_all("dx dz", &[dx, dz]);
    }
    Ok(())
}
