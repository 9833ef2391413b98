//! The same scripted walks through real levels, beside Jolt's `CharacterVirtual`: where does one get through, and not the
//! other? Nothing is timed.

use glam::Vec3;
use groundline::{Ground, TriangleMesh};
use rivals::jolt::World;

use super::characters::{PERSON, SIZES, standing_places};
use super::levels;
use crate::Outcome;
use crate::common::random::Random;
use crate::options::Options;

/// Each walk is this many moves straight ahead, with a steady fall when off the ground.
const MOVES: usize = 60;
const SPEED: f32 = 0.05;
const FALL: f32 = 0.1;
/// The shares of its way that a walk must make to have got through, and to have been stopped.
const THROUGH: f32 = 0.9;
const STOPPED: f32 = 0.5;

/// Gives whether any was wanted.
pub fn run(options: &Options) -> Outcome<bool> {
    let mut has_run = false;
    for path in &options.levels {
        let name = format!("walks/{}", path.file_stem().unwrap_or_default().display());
        if options.wants_row(&name) {
            compare(&name, levels::read(path)?)?;
            has_run = true;
        }
    }
    Ok(has_run)
}

fn compare(name: &str, scene: crate::common::scenes::MeshScene) -> Outcome {
    let (mesh, mut random) = (TriangleMesh::new(&scene.positions, &scene.triangles)?, Random::new(19));
    let starts = standing_places([&mesh; 2], scene.area(), &mut random)?;
    let jolt = World::new((&[], 1.0), &[scene], [(0, [0.0; 3], 0.0, 1.0)].into_iter());
    let moves: Vec<_> =
        starts.iter().map(|_| random.direction()).map(|[x, z]| [x * SPEED, -FALL, z * SPEED]).collect();
    // A capsule that rests on a slope has its foot in the air.
    let (mut ours, mut theirs) =
        (starts.clone(), Vec::from_iter(starts.iter().map(|&[x, y, z]| [x, y + 0.15, z])));
    let mut contacts = vec![None; starts.len()];
    for _ in 0..MOVES {
        for ((feet, by), contact) in ours.iter_mut().zip(&moves).zip(&mut contacts) {
            let moved = PERSON.advance_one(&mesh, *feet, *by)?;
            (*feet, *contact) = (moved.position, moved.contact.map(|contact| contact.normal));
        }
        // Jolt leaves it to the game to clear the fall of one that stands, which would else slide downhill.
        let held =
            |(lane, &[x, y, z]): (usize, &[f32; 3])| [x, if jolt.is_grounded(lane) { 0.0 } else { y }, z];
        jolt.advance(SIZES, &mut theirs, &Vec::from_iter(moves.iter().enumerate().map(held)));
    }
    let (floor, mut counts) = (mesh.bounds().map_or(0.0, |bounds| bounds.min[1]), [0; 3]);
    for (lane, start) in starts.iter().map(|&start| Vec3::from(start)).enumerate() {
        let way = Vec3::from(moves[lane]).with_y(0.0) * MOVES as f32;
        let ends = [ours[lane], theirs[lane]].map(Vec3::from);
        let verdict = match ends.map(|end| (end - start).dot(way) / way.length_squared()) {
            _ if ends.iter().all(|end| end.y < floor) => 0,
            [own, other] if own >= THROUGH && other < STOPPED => 1,
            [own, other] if other >= THROUGH && own < STOPPED => 2,
            _ => 0,
        };
        counts[verdict] += 1;
        if let Some(who) = [None, Some("groundline"), Some("Jolt")][verdict] {
            let [own, other] = ends.map(|end| end - start);
            println!(
                "    only {who} from {start:.2} by {way:.2}: ours by {own:.2}, against {:.2?}; Jolt's by {other:.2}",
                contacts[lane]
            );
        }
    }
    let [alike, own, other] = counts;
    println!(
        "{name}: {alike} walks ended alike; only groundline got through in {own}, and only Jolt in {other}"
    );
    Ok(())
}
