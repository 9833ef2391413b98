//! The grounds that most kinds of query share. Each covers about 0 to 8 in plan.

use groundline::{Ground, Terrain};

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
