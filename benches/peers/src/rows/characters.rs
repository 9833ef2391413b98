//! A character's move, beside a peer's controller.

use groundline::{Character, Diagonal, Footing, Ground, HeightGrid, Probe, Surface, TriangleMesh};
use rivals::rapier::Controller;

use super::levels;
use crate::Outcome;
use crate::answers::{Answers, Match};
use crate::common::queries::Area;
use crate::common::random::Random;
use crate::common::scenes::{GridScene, MeshScene};
use crate::contender::Contender::{Groundline, Rapier};
use crate::contender::{Contender, backends, goal};
use crate::options::Options;
use crate::race::Race;
use crate::report::{Report, Row};

/// Radius, height and step.
pub const SIZES: [f32; 3] = [0.3, 1.8, 0.4];
pub const PERSON: Character = Character::new(SIZES[0], SIZES[1]).step(SIZES[2]);
const CHARACTERS: usize = 2048;
const SPEED: f32 = 0.08;
const FALL: f32 = -0.02;
/// Moves before the one that is timed, which settle the characters and run some into walls.
const RUN_UP: usize = 40;

/// Where the characters' feet are.
struct Feet(Vec<[f32; 3]>);

impl Answers for Feet {
    fn with_len(len: usize) -> Self {
        Self(vec![[0.0; 3]; len])
    }

    fn compare(&self, expected: &Self, lane: usize) -> Match {
        if self.0[lane] == expected.0[lane] { Match::Same } else { Match::Different }
    }
}

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    if options.wants_row("character/G257") {
        let scene = GridScene::fractal(257);
        let grid = HeightGrid::builder(257, 257)
            .surface(Surface::Triangles(Diagonal::Main))
            .build(&scene.heights)?;
        let rapier = Controller::on_grid(&scene, SIZES);
        let peer = (Rapier, &|feet: &mut [_], moves: &[_]| rapier.advance(feet, moves));
        report.rows.push(race(
            options,
            "character/G257",
            [&grid, &grid],
            peer,
            scene.area(),
            [300.0, 1000.0],
        )?);
    }
    let mut on_mesh = |name: &str, scene: &dyn Fn() -> Outcome<MeshScene>, goals| -> Outcome {
        if options.wants_row(name) {
            let scene = scene()?;
            let (mesh, rapier) =
                (TriangleMesh::new(&scene.positions, &scene.triangles)?, Controller::on_mesh(&scene, SIZES));
            let peer = (Rapier, &|feet: &mut [_], moves: &[_]| rapier.advance(feet, moves));
            report.rows.push(race(options, name, [&mesh, &mesh], peer, scene.area(), goals)?);
        }
        Ok(())
    };
    on_mesh("character/M1", &|| Ok(MeshScene::jittered(257)), [80.0, 200.0])?;
    options.levels.iter().try_for_each(|path| {
        on_mesh(
            &format!("character/{}", path.file_stem().unwrap_or_default().display()),
            &|| levels::read(path),
            [20.0, 60.0],
        )
    })
}

/// The characters start on `floors`, where they are free in `ground`.
pub fn race(
    options: &Options,
    name: &str,
    [ground, floors]: [&dyn Ground; 2],
    (peer, advance_peer): (Contender, &impl Fn(&mut [[f32; 3]], &[[f32; 3]])),
    area: Area,
    [floor, target]: [f64; 2],
) -> Outcome<Row> {
    let mut random = Random::new(12);
    let mut ours = standing_places([ground, floors], area, &mut random)?;
    let moves: &Vec<_> =
        &(0..CHARACTERS).map(|_| random.direction()).map(|[x, z]| [x * SPEED, FALL, z * SPEED]).collect();
    let advance = |person: Character, feet: &mut [[f32; 3]]| {
        let units = feet.iter_mut().zip(moves);
        person.advance_each(
            ground,
            units,
            |(feet, by)| (**feet, **by),
            |(feet, _), moved| *feet = moved.position,
        )
    };
    // A capsule that rests on a slope has its foot in the air.
    let (mut theirs, mut hindered): (Vec<_>, _) =
        (ours.iter().map(|&[x, y, z]| [x, y + 0.15, z]).collect(), 0);
    for _ in 0..RUN_UP {
        hindered = advance(PERSON, &mut ours)?;
        advance_peer(&mut theirs, moves);
    }
    let (ours, mut race) = (&ours, Race::<Feet>::new(options, name, CHARACTERS));
    for backend in backends() {
        race.enter(Groundline(backend), "", move |_, out| {
            out.0.copy_from_slice(ours);
            advance(PERSON.backend(backend), &mut out.0).expect("the run-up was accepted");
        });
    }
    race.enter_unchecked(peer, "", |_, out| {
        out.0.copy_from_slice(&theirs);
        advance_peer(&mut out.0, moves);
    });
    let row = race.run(&[goal(peer, floor, target)])?;
    println!("    {hindered} of {CHARACTERS} are against a wall or steep ground");
    Ok(row)
}

/// Places on any storey where a character stands free.
pub fn standing_places(
    [ground, floors]: [&dyn Ground; 2],
    area: Area,
    random: &mut Random,
) -> Outcome<Vec<[f32; 3]>> {
    let bounds = ground.bounds().ok_or("the level is empty")?;
    let places = (0..1000 * CHARACTERS).filter_map(|_| {
        let ([x, z], y) = (area.shrunk(4.0).point(random), random.between(bounds.min[1], bounds.max[1]));
        let feet = [x, floors.sample_at(Probe::new(x, z).below(y, 0.0)).height, z];
        let settled = PERSON.advance_one(ground, feet, [0.0; 3]).ok()?;
        (settled.footing == Footing::Grounded && !settled.wall).then_some(settled.position)
    });
    let places: Vec<_> = places.take(CHARACTERS).collect();
    if places.len() < CHARACTERS {
        Err("the level has too little room for a character".into())
    } else {
        Ok(places)
    }
}
