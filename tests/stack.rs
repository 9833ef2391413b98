//! Queries fit on a small thread. It matters most unoptimised: `cargo test --profile dev --test stack`.

use groundline::answers::{Height, Normal, Pitch, Roll, Rotation, Slope, Triangle};
use groundline::{
    AirSurface, Areas, Backend, Bodies, Character, Diagonal, Footprint, Ground, HeightGrid, Hit, Hits,
    LayerId, Motions, Moves, Normals, Observers, Output, Outside, Passability, Passage, Placement, Probe,
    Probes, Raster, Ray, Rays, Scan, Separation, SharedGround, Sites, Status, Surface, Terrain, TriangleMesh,
    Viewsheds, Walker, cast_each, sample_each,
};

/// As docs/guide.md states them. Only the unoptimised build needs the larger.
const STACK_KIB: usize = if cfg!(debug_assertions) { 512 } else { 128 };
const UNITS: usize = 300;

/// Tiles with a hole each, under a mesh of two storeys and one that is tilted.
fn world(tiles: usize, mesh_cells: usize) -> Terrain {
    let mut heights = [0.0; 81];
    heights[40] = f32::NAN;
    let builder = HeightGrid::builder(9, 9).surface(Surface::Triangles(Diagonal::Checkerboard));
    let tile = builder.outside(Outside::Clamp).build(&heights).unwrap();
    let (side, spacing) = (mesh_cells + 1, 8.0 / mesh_cells as f32);
    let floor = HeightGrid::builder(side, side).spacing(spacing, spacing).build(&vec![0.0; side * side]);
    let (positions, triangles) = floor.unwrap().triangles();
    let upper: Vec<_> = positions.iter().map(|&[x, y, z]| [x, y + 2.0, z]).collect();
    let storeys = TriangleMesh::builder().object("", &positions, &triangles).object("", &upper, &triangles);
    let mut world = Terrain::new();
    for column in 0..tiles {
        world.add_grid("tile", tile.clone(), [8.0 * column as f32, 0.0, 0.0]).unwrap();
    }
    let house = SharedGround::from(storeys.build().unwrap());
    world.add("house", house.clone(), Placement::new([0.0, 0.25, 0.0])).unwrap();
    world.add("wreck", house, Placement::new([9.0, -1.0, 0.0]).rotation([0.1, 0.0, 0.0, 1.0])).unwrap();
    world
}

#[inline(never)]
fn query(world: &Terrain, backend: Backend) {
    let (mut x, mut z): (Vec<_>, Vec<_>) =
        (0..UNITS).map(|unit| ((unit % 20) as f32 - 2.0, (unit % 9) as f32)).unzip();
    let (mut y, mut pitch, mut status) = (vec![0.0; UNITS], vec![0.0; UNITS], vec![Status::Miss; UNITS]);
    let (car, up, down) = (Footprint::new(4.0, 2.0), [1.0; UNITS], [-1.0; UNITS]);

    let probes = Probes::new(&x, &z).yaw(&x).footprint(car).normals(Normals::Smooth).backend(backend);
    let output = Output::new().height_in_place(&mut y, 0.5).pitch(&mut pitch).status(&mut status);
    assert!(world.sample(probes, output).unwrap().misses() < UNITS);
    assert_eq!(world.sample_at(Probe::new(1.0, 1.0).footprint(car)).height, 2.25);

    for radius in [0.0, 0.25] {
        let rays = Rays::new([&x, &up, &z], [&up, &down, &up]).radius(radius).backend(backend);
        assert!(world.cast(rays, Hits::new().distance(&mut pitch)).unwrap().misses() < UNITS);
        let in_caves = Rays::new([&x, &down, &z], [&up, &up, &up]).radius(radius).backend(backend);
        assert!(world.cast(in_caves, Hits::new().distance(&mut pitch)).unwrap().misses() < UNITS);
    }
    let plumb = Ray::new([1.5, 9.0, 1.25], [0.0, -1.0, 0.0]).backend(backend);
    assert_eq!(world.cast_all(plumb, &mut [Hit::default(); 4]), Ok(3));

    let moves = Moves::new([&mut x, &mut y, &mut z], [&up, &up]);
    assert!(Walker::new().backend(backend).walk(world, moves).unwrap() < UNITS);
    let motions = Motions::new([&mut x, &mut y, &mut z], [&[0.1; UNITS], &down, &[0.1; UNITS]]);
    assert!(Character::new(0.3, 1.8).backend(backend).advance(world, motions).unwrap() < UNITS);
    let (bodies, [mut dx, mut dz]) =
        (Bodies::new([&x, &y, &z], 0.3, 1.8), [(); 2].map(|()| vec![0.0; UNITS]));
    Character::new(0.3, 1.8).backend(backend).has_room(world, bodies, &mut [false; UNITS]).unwrap();
    Separation::new(UNITS).unwrap().backend(backend).push_apart(bodies, [&mut dx, &mut dz]).unwrap();
    let scan = Scan::new(Probes::new(&x, &z).below(&y, 0.1).backend(backend), &[[1.0, 2.0]]);
    assert!(world.scan(scan, &mut pitch).unwrap().misses() < UNITS);
}

#[inline(never)]
fn query_structs(world: &Terrain, backend: Backend) {
    let units = || (0..UNITS).map(|unit| [(unit % 20) as f32 - 2.0, 0.25, (unit % 9) as f32]);
    let (walker, person) = (Walker::new().backend(backend), Character::new(0.3, 1.8).backend(backend));
    assert!(walker.walk_each(world, units(), |&feet| (feet, [1.0; 2]), |_, _| ()).unwrap() < UNITS);
    assert!(
        person.advance_each(world, units(), |&feet| (feet, [0.1, -1.0, 0.1]), |_, _| ()).unwrap() < UNITS
    );
}

/// The deepest of all: the most answers, for wheels that look for their storey on a tilted mesh. A lone wheel goes depth first.
#[inline(never)]
fn sample_structs(world: &Terrain) {
    type Answers = (Height, Normal, Rotation, Pitch, Roll, Slope, Triangle, LayerId);
    let car = |&x: &f32| Probe::new(x, 4.0).below(0.0, 0.5).footprint(Footprint::wheels(4.0, 2.0));
    for x in (0..40_u8).map(|place| 7.0 + f32::from(place) / 4.0) {
        assert_eq!(sample_each(world, [x], car, |_, _: Answers| ()).misses(), 0);
    }
}

/// Arcs that begin under a grid search the terrain again, for a cave's roof.
#[inline(never)]
fn cast_structs(world: &Terrain, backend: Backend) {
    let arc =
        |&unit: &usize| Ray::new([(unit % 20) as f32, -0.5, 2.0], [1.0; 3]).gravity(9.0).backend(backend);
    assert!(cast_each(world, 0..UNITS, arc, |_, _| ()).misses() < UNITS);
}

#[inline(never)]
fn query_strategy(world: &Terrain, backend: Backend) {
    let (x, z, up) = ([1.0, 4.0, 9.5], [1.5, 4.0, 3.0], [5.0; 3]);
    let (raster, mut floats, mut status) =
        (Raster::new([20, 9], [0.0; 2], [1.0; 2]).unwrap(), [0.0; 3], [Status::Miss; 3]);
    let (observers, mut seen) = (Observers::new(&x, &z, 9.0, 1.0).backend(backend), vec![0; raster.count()]);
    assert!(
        Viewsheds::new(raster).unwrap().add(world, observers, &mut seen, &mut status).unwrap().misses() < 3
    );
    let sites = Sites::rectangles(&x, &z, 2.0, 3.0).yaw(&z).backend(backend);
    assert!(world.survey(sites, Areas::new().slope(&mut floats)).unwrap().misses() < 3);
    assert!(
        world.touching(sites, [(&z).into(), (&up).into()], &mut status, &mut Vec::new()).unwrap().misses()
            < 3
    );
    let shells = Rays::new([&x, &up, &z], [&x, &x, &[0.0; 3]]).gravity(9.0).backend(backend);
    assert!(world.cast(shells, Hits::new().distance(&mut floats)).unwrap().misses() < 3);
    let mut passages = vec![Passage::NoGround; raster.count()];
    Passability::new(0.6, 0.3, 1.8).backend(backend).fill(world, raster, &mut passages).unwrap();
    assert!(AirSurface::new(2.0).build(world, raster).unwrap().height_at(1.0, 1.0) >= Some(2.25));
}

/// The shore of a sea crosses a wide site, whose search goes down through every level.
#[inline(never)]
fn survey_shore() {
    let (mut coast, mut lowest) = (Terrain::new(), [0.0]);
    let beach: Vec<_> = (0..600 * 3).map(|at| (at % 600) as f32 * 0.01 - 3.0).collect();
    coast.add_grid("beach", HeightGrid::builder(600, 3).build(&beach).unwrap(), [0.0; 3]).unwrap();
    let sea = HeightGrid::builder(2, 2).spacing(400.0, 2.0).build(&[0.0; 4]).unwrap();
    coast.add_grid("sea", sea, [0.0; 3]).unwrap();
    let site = Sites::rectangles(&[300.0], &[1.0], 590.0, 1.0);
    coast.survey(site, Areas::new().lowest(&mut lowest)).unwrap();
    assert_eq!(lowest, [0.0]);
}

#[test]
fn feelers_casts_and_walkers_fit_on_a_small_stack() {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_KIB << 10);
        let work = || {
            let (small, large) = (world(10, 8), world(10, 32));
            Backend::available().for_each(|backend| query(&small, backend));
            Backend::available().for_each(|backend| query_structs(&small, backend));
            Backend::available().for_each(|backend| cast_structs(&small, backend));
            sample_structs(&small);
            survey_shore();
            Backend::available().for_each(|backend| query_strategy(&small, backend));
            // A lone tile takes whole blocks with its own kernel.
            query(&world(1, 8), Backend::best());
            query_structs(&world(1, 8), Backend::best());
            // A large mesh has a kernel of its own. The reference has none, and would try every triangle.
            let kernels = Backend::available().filter(|&backend| backend != Backend::Reference);
            kernels.for_each(|backend| query(&large, backend));
        };
        thread.spawn_scoped(scope, work).unwrap();
    });
}
