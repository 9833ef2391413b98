//! The grounds that most kinds of query share. Each covers about 0 to 8 in plan.

use groundline::{Ground, HeightGrid, Placement, SharedGround, Terrain, TriangleMesh};

use crate::common::query::Unit;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup, unit_near};

pub fn grid_plan(surface: usize) -> GridPlan {
    let plan = GridPlan::whole([13, 11], SURFACES[surface]);
    GridPlan {
        spacing: [0.7, 0.8],
        origin: [-0.1, 0.0, 0.0],
        holes: surface != 1,
        cuts: surface == 9,
        ..plan
    }
}

pub fn terrain(random: &mut Random) -> Terrain {
    let mut terrain = Terrain::new();
    let clamping = GridPlan { outside: groundline::Outside::Clamp, ..grid_plan(3) };
    terrain.add_grid("field", clamping.build(random), [0.0, -1.0, 0.0]).unwrap();
    terrain.add_grid("hill", grid_plan(0).build(random), [5.3, 0.1, 4.1]).unwrap();
    terrain.add_mesh("town", Soup::storeys(random).placed(0.6, [0.0; 3]).build(), [1.1, 0.3, 0.7]).unwrap();
    terrain
}

fn materials(random: &mut Random, count: usize) -> Vec<u8> {
    (0..count).map(|_| random.bits() as u8).collect()
}

/// Placements of one grid and of one sheared mesh, with materials and masks.
pub fn turned_props(random: &mut Random) -> Terrain {
    let grid = HeightGrid::builder(4, 4).materials(&materials(random, 9)).build(&random.lane(16, -0.5, 0.5));
    let (positions, triangles) = grid.as_ref().unwrap().triangles();
    let shear = [[0.9, 0.2, 0.0], [0.0, 1.1, 0.1], [0.3, 0.0, -0.7], [0.0, 1.0, 0.0]];
    let mesh = TriangleMesh::builder()
        .transformed_object("", &positions, &triangles, shear)
        .materials(&materials(random, 18))
        .build();
    let (mut terrain, grounds) = (Terrain::new(), [SharedGround::from(grid.unwrap()), mesh.unwrap().into()]);
    for number in 0..14 {
        let placement = Placement::new([8.0, 1.0, 8.0].map(|most| random.between(0.0, most)));
        let placement = placement.yaw(random.between(-4.0, 4.0)).scale(random.between(0.8, 1.4));
        let layer = terrain.add("", grounds[number % 2].clone(), placement).unwrap();
        terrain.set_mask(layer, 1 + number as u32 % 3).unwrap();
    }
    terrain
}

/// Boulders and sheets that are tilted, stretched and mirrored, many of them in caves under a field.
pub fn tilted_props(random: &mut Random) -> Terrain {
    let kit = [Soup::boulder(random, 3), Soup::sheet(random, 3, 0.2, 0.3)]
        .map(|soup| SharedGround::from(soup.build()));
    let mut terrain = Terrain::new();
    terrain.add_grid("field", grid_plan(0).build(random), [0.0, 1.5, 0.0]).unwrap();
    for number in 0..20 {
        let placement =
            Placement::new([8.0, 2.0, 8.0].map(|most| random.between(0.0, most))).scales(random.scales());
        let rotation = if number % 3 == 0 { [0.0, 0.6, 0.0, 0.8] } else { random.rotation() };
        terrain.add("", kit[number % 2].clone(), placement.rotation(rotation)).unwrap();
    }
    terrain
}

pub const TILE_SIDE: f32 = 2.1;

/// Four by four tiles whose borders round apart, in no order.
pub fn tiles(random: &mut Random) -> Terrain {
    let (mut terrain, heights) = (Terrain::new(), random.lane(13 * 13, 0.0, 1.0));
    for [column, row] in (0..16).map(|tile| tile * 7 % 16).map(|tile| [tile % 4, tile / 4]) {
        let own: Vec<f32> =
            (0..16).map(|at| heights[(3 * row + at / 4) * 13 + 3 * column + at % 4]).collect();
        let builder = HeightGrid::builder(4, 4).spacing(0.7, 0.7).surface(SURFACES[1]);
        let tile = builder.materials(&materials(random, 9)).build(&own).unwrap();
        terrain.add_grid("", tile, [column as f32 * TILE_SIDE, 0.0, row as f32 * TILE_SIDE]).unwrap();
    }
    terrain
}

/// Three grids, a mesh and a terrain.
pub fn grounds(random: &mut Random) -> [Box<dyn Ground>; 5] {
    let [bilinear, whole, cut] = [0, 1, 9].map(|surface| Box::new(grid_plan(surface).build(random)));
    [bilinear, whole, cut, Box::new(Soup::storeys(random).build()), Box::new(terrain(random))]
}

pub fn units(random: &mut Random, count: usize) -> Vec<Unit> {
    let mut unit = |_| {
        let position = [9.0, 4.0, 9.0].map(|most| random.between(-1.0, most));
        unit_near(random, position, 1.0)
    };
    (0..count).map(&mut unit).collect()
}
