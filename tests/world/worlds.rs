//! Grounds and terrains to test on.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use groundline::{Ground, HeightGrid, LayerId, Outside, Placement, Terrain, TriangleMesh};

use crate::common::query::Unit;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup, point_on_grid, point_on_mesh, unit_near};

/// A level square at height zero, from the origin.
pub fn field(side: f32, outside: Outside) -> HeightGrid {
    HeightGrid::builder(2, 2).spacing(side, side).outside(outside).build(&[0.0; 4]).unwrap()
}

/// A level square from the origin, as one object named "deck".
pub fn deck(side: f32, y: f32) -> TriangleMesh {
    let corners = [[0.0, y, 0.0], [0.0, y, side], [side, y, side], [side, y, 0.0]];
    TriangleMesh::builder().object("deck", &corners, &[[0, 1, 2], [0, 2, 3]]).build().unwrap()
}

/// A terrain that is changed at random, within `spread` of the origin.
pub struct World {
    pub terrain: Terrain,
    spread: f32,
    /// Whether some layers are turned and scaled, and some meshes tilted and stretched.
    turning: bool,
    grids: Vec<Arc<HeightGrid>>,
    meshes: Vec<Arc<TriangleMesh>>,
}

impl World {
    pub fn new(random: &mut Random, layers: usize, spread: f32, clamping: bool) -> Self {
        Self::of(random, layers, spread, [clamping, false])
    }

    pub fn turned(random: &mut Random, layers: usize, spread: f32, clamping: bool) -> Self {
        Self::of(random, layers, spread, [clamping, true])
    }

    fn of(random: &mut Random, layers: usize, spread: f32, [clamping, turning]: [bool; 2]) -> Self {
        let mut grid = |number: usize| {
            let outside = if clamping && number.is_multiple_of(2) { Outside::Clamp } else { Outside::Miss };
            let spacing = [[0.1, 0.3], [0.7, 1.1], [1.0, 1.0], [spread / 3.0; 2]][number % 4];
            let (holes, cuts) = (random.one_in(2), random.one_in(3));
            let plan = GridPlan::whole([7, 6], random.pick(&SURFACES));
            Arc::new(GridPlan { spacing, outside, holes, cuts, ..plan }.build(random))
        };
        let grids = (0..6).map(&mut grid).collect();
        let storeys =
            Soup::sheet(random, 2, 0.2, 0.5).and(Soup::sheet(random, 1, 0.0, 0.0).placed(2.0, [0.1; 3]));
        let soups = [storeys, Soup::scattered(random, 5, 4.0), Soup::slivers(random, 4), Soup::fan(1)];
        let meshes = soups.iter().map(Soup::build).chain([deck(3.0, 0.3)]).map(Arc::new).collect();
        let mut world = Self { terrain: Terrain::new(), spread, turning, grids, meshes };
        (0..layers).for_each(|_| world.add(random));
        world
    }

    pub fn ids(&self) -> Vec<LayerId> {
        self.terrain.layers().map(|layer| layer.id()).collect()
    }

    /// Whole offsets make ties and shared borders.
    fn offset(&self, random: &mut Random) -> [f32; 3] {
        let offset = [self.spread, 2.0, self.spread].map(|reach| random.between(-reach, reach));
        random.pick(&[offset, offset, offset.map(f32::floor), offset.map(f32::floor), [1.0, 0.0, -2.0]])
    }

    fn placement(&self, random: &mut Random, is_mesh: bool) -> Placement {
        let placement = Placement::new(self.offset(random));
        if !self.turning {
            return placement;
        }
        if is_mesh && random.one_in(2) {
            let rotations =
                [random.rotation(), [0.0, 0.6, 0.0, 0.8], [1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0]];
            return placement.rotation(random.pick(&rotations)).scales(random.scales());
        }
        let (yaw, scale) = (random.between(-7.0, 7.0), random.between(0.3, 3.0));
        placement.yaw(random.pick(&[0.0, yaw, yaw, FRAC_PI_2, PI])).scale(random.pick(&[1.0, 2.0, scale]))
    }

    fn add(&mut self, random: &mut Random) {
        let is_grid = random.one_in(3);
        let placement = self.placement(random, !is_grid);
        let layer = if is_grid {
            self.terrain.add("grid", self.grids[random.below(self.grids.len())].clone(), placement)
        } else {
            self.terrain.add("mesh", self.meshes[random.below(self.meshes.len())].clone(), placement)
        };
        let layer = layer.unwrap();
        self.terrain.set_mask(layer, layer.number() % 8).unwrap();
    }

    /// Adds, removes, moves or switches one layer.
    pub fn change(&mut self, random: &mut Random) {
        let ids = self.ids();
        let layer = random.pick(&ids);
        let placement = self.placement(random, self.terrain.layer(layer).unwrap().mesh().is_some());
        match random.below(4) {
            0 if ids.len() > 1 => drop(self.terrain.remove(layer).unwrap()),
            0 | 1 => self.add(random),
            2 => self.terrain.set_placement(layer, placement).unwrap(),
            _ => self.terrain.set_enabled(layer, random.one_in(2)).unwrap(),
        }
    }

    /// Points on and beside the layers' edges, in runs of any length over one layer.
    pub fn points(&self, random: &mut Random, count: usize) -> Vec<[f32; 3]> {
        let (ids, mut points) = (self.ids(), Vec::new());
        while points.len() < count {
            let layer = self.terrain.layer(random.pick(&ids)).unwrap();
            for _ in 0..random.pick(&[1, 1, 1, 1, 1, 1, 3, 3, 12, 30, count / 2]) {
                let own = layer.mesh().map(|mesh| point_on_mesh(random, mesh)).unwrap_or_else(|| {
                    let grid = layer.grid().unwrap();
                    let [x, z] = point_on_grid(random, grid);
                    [x, grid.height_at(x, z).unwrap_or(0.0), z]
                });
                points.push(layer.placement().to_world(own));
            }
        }
        points.truncate(count);
        points
    }

    pub fn units(&self, random: &mut Random, count: usize) -> Vec<Unit> {
        self.points(random, count).into_iter().map(|point| unit_near(random, point, 1.0)).collect()
    }
}
