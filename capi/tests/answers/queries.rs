//! Every query with every column, on one ground.

use bytemuck::NoUninit;
use groundline::{
    Alignment, Character, Error, Footing, Footprint, Forward, Ground, Hits, LayerId, Motions, Normals,
    Orientations, Output, Probes, Rays, Scan, Status,
};

use crate::{put, random};

/// Two blocks and a tail.
pub const COUNT: usize = 549;
/// The units and points of a scan whose rows are too long to stage.
const LONG_SCAN: [usize; 2] = [3, 4100];

pub struct Units {
    pub place: [Vec<f32>; 3],
    pub by: [Vec<f32>; 3],
    pub rotation: [Vec<f32>; 4],
    pub yaw: Vec<f32>,
    pub sizes: [Vec<f32>; 3],
    offsets: Vec<f32>,
}

/// The start of the names of one query's answers.
pub struct Case(pub String);

impl Case {
    pub fn put<T: NoUninit>(&self, column: &str, values: &[T]) {
        put(&format!("{}.{column}", self.0), values);
    }

    pub fn put_all<T: NoUninit>(&self, columns: &str, values: &[impl AsRef<[T]>]) {
        columns.split(' ').zip(values).for_each(|(column, values)| self.put(column, values.as_ref()));
    }
}

pub fn slices<const N: usize>(columns: &[Vec<f32>; N]) -> [&[f32]; N] {
    columns.each_ref().map(Vec::as_slice)
}

impl Units {
    pub fn new() -> Self {
        let mut x = random("x", COUNT, -1.0, 22.0);
        (x[7], x[300]) = (f32::NAN, f32::INFINITY);
        put("x", &x);
        Self {
            place: [x, random("y", COUNT, 0.0, 4.0), random("z", COUNT, -1.0, 15.0)],
            by: ["dx", "dy", "dz"].map(|name| random(name, COUNT, -0.6, 0.6)),
            rotation: ["qx", "qy", "qz", "qw"].map(|name| random(name, COUNT, -1.0, 1.0)),
            yaw: random("yaw", COUNT, -4.0, 4.0),
            sizes: ["steps", "lengths", "widths"].map(|name| random(name, COUNT, 0.0, 3.0)),
            offsets: random("offsets", 2 * LONG_SCAN[1], -2.0, 2.0),
        }
    }

    pub fn answer(&self, name: &str, ground: &dyn Ground) -> Result<(), Error> {
        let case = |query| Case(format!("{name}.{query}"));
        let ([x, y, z], [dx, _, dz]) = (slices(&self.place), slices(&self.by));
        let ([steps, lengths, widths], plain) = (slices(&self.sizes), Probes::new(x, z));

        sample(&case("plain"), ground, plain, None, false)?;
        let cars = plain.yaw(&self.yaw).below(y, 0.5).offset(0.25).fallback(-7.0).normals(Normals::Smooth);
        sample(
            &case("cars"),
            ground,
            cars.footprint(Footprint::new(2.0, 1.0).slope_limit(0.05)),
            None,
            false,
        )?;
        let trucks = plain.direction(dx, dz, Forward::MinusZ).offset(0.25).steps(steps);
        let trucks =
            trucks.footprint(Footprint::wheels(0.0, 0.0).lift(true)).footprint_sizes(lengths, widths);
        sample(&case("trucks"), ground, trucks, Some(y), true)?;
        let [ahead_x, ahead_z] = self.headings()?;
        sample(&case("turned"), ground, plain.direction(&ahead_x, &ahead_z, Forward::PlusZ), None, false)?;

        for [count, points] in [[COUNT, 1], [COUNT, 19], LONG_SCAN] {
            let units = plain.yaw(&self.yaw).below(y, 0.5).split_at(count).0;
            let (case, mut heights) = (Case(format!("{name}.scan{points}")), vec![0.0; count * points]);
            let summary =
                ground.scan(Scan::new(units, &self.offsets.as_chunks().0[..points]), &mut heights)?;
            case.put("heights", &heights);
            case.put("count", &[summary.misses()]);
        }

        let (origin, by) = (slices(&self.place), slices(&self.by));
        cast(&case("rays"), ground, Rays::new(origin, by).lengths(lengths))?;
        cast(&case("spheres"), ground, Rays::new(origin, by).length(2.0).radius(0.25))?;
        cast(&case("lines"), ground, Rays::between(origin, [steps, lengths, widths]))?;

        let person = Character::new(0.3, 1.8);
        self.advance(&case("people"), ground, person)?;
        self.advance(&case("climbers"), ground, person.step(0.2).snap(0.05).max_slope(1.1))?;

        let heights: Vec<f32> =
            x.iter().zip(z).map(|(&x, &z)| ground.height_at(x, z).unwrap_or(f32::NAN)).collect();
        case("one").put("height", &heights);
        Ok(())
    }

    fn headings(&self) -> Result<[[f32; COUNT]; 2], Error> {
        let ([qx, qy, qz, qw], [mut x, mut y, mut z]) = (&mut self.rotation.clone(), [[0.0; COUNT]; 3]);
        let level = Orientations::new().rotation_in_place(qx, qy, qz, qw).forward(
            &mut x,
            &mut y,
            &mut z,
            Forward::PlusZ,
        );
        Alignment::new([&[0.0; COUNT], &[1.0; COUNT], &[0.0; COUNT]]).orient(level)?;
        Ok([x, z])
    }

    fn advance(&self, case: &Case, ground: &dyn Ground, body: Character) -> Result<(), Error> {
        let (mut place, mut normal, mut met) = (self.place.clone(), [[0.0; COUNT]; 3], [[false; COUNT]; 2]);
        let (mut footing, mut layer, mut material) =
            ([Footing::Airborne; COUNT], [LayerId::NONE; COUNT], [0; COUNT]);
        let ([nx, ny, nz], [wall, ceiling]) = (&mut normal, &mut met);
        let motions =
            Motions::new(place.each_mut().map(Vec::as_mut_slice), slices(&self.by)).normal(nx, ny, nz);
        let motions = motions
            .footing(&mut footing)
            .layer(&mut layer)
            .material(&mut material)
            .wall(wall)
            .ceiling(ceiling);
        case.put("count", &[body.advance(ground, motions)?]);
        case.put_all("x y z", &place);
        case.put_all("nx ny nz", &normal);
        case.put_all("wall ceiling", &met);
        case.put_all("footing material", &[footing.map(|footing| footing as u8), material]);
        case.put("layer", &layer.map(LayerId::number));
        Ok(())
    }
}

/// With `in_place`, the heights start as those.
fn sample(
    case: &Case,
    ground: &dyn Ground,
    probes: Probes,
    in_place: Option<&[f32]>,
    wheels: bool,
) -> Result<(), Error> {
    let (mut floats, mut numbers, mut travel) = ([[0.0; COUNT]; 11], [[0; COUNT]; 2], [[0.0; 4]; COUNT]);
    let (mut status, mut layer, mut material) = ([Status::Miss; COUNT], [LayerId::NONE; COUNT], [0; COUNT]);
    let ([height, nx, ny, nz, pitch, roll, qx, qy, qz, qw, slope], [object, triangle]) =
        (&mut floats, &mut numbers);
    let output =
        Output::new().normal(nx, ny, nz).pitch(pitch).roll(roll).rotation(qx, qy, qz, qw).slope(slope);
    let output = output
        .status(&mut status)
        .layer(&mut layer)
        .object(object)
        .triangle(triangle)
        .material(&mut material);
    let output = if wheels { output.travel(&mut travel) } else { output };
    let output = match in_place {
        Some(y) => {
            height.copy_from_slice(y);
            output.height_in_place(height, 0.0)
        }
        None => output.height(height),
    };
    case.put("count", &[ground.sample(probes, output)?.misses()]);
    case.put_all("height nx ny nz pitch roll qx qy qz qw slope", &floats);
    case.put_all("object triangle layer", &[numbers[0], numbers[1], layer.map(LayerId::number)]);
    case.put_all("status material", &[status.map(|status| status as u8), material]);
    case.put("travel", &travel);
    Ok(())
}

fn cast(case: &Case, ground: &dyn Ground, rays: Rays) -> Result<(), Error> {
    let (mut floats, mut numbers) = ([[0.0; COUNT]; 7], [[0; COUNT]; 2]);
    let (mut status, mut layer, mut material) = ([Status::Miss; COUNT], [LayerId::NONE; COUNT], [0; COUNT]);
    let ([distance, x, y, z, nx, ny, nz], [object, triangle]) = (&mut floats, &mut numbers);
    let hits =
        Hits::new().distance(distance).point(x, y, z).normal(nx, ny, nz).object(object).triangle(triangle);
    let hits = hits.status(&mut status).layer(&mut layer).material(&mut material);
    ground.cast(rays, hits)?;
    case.put("count", &[status.iter().filter(|&&status| status == Status::Miss).count()]);
    case.put_all("distance x y z nx ny nz", &floats);
    case.put_all("object triangle layer", &[numbers[0], numbers[1], layer.map(LayerId::number)]);
    case.put_all("status material", &[status.map(|status| status as u8), material]);
    Ok(())
}
