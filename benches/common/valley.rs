//! The valley: a furnished world of 256 tiles, a sea, and 10,000 placements of two dozen meshes.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::Quat;
use groundline::{Ground, HeightGrid, LayerId, Placement, Surface, Terrain, TriangleMesh};

use crate::common::queries::Area;
use crate::common::random::Random;
use crate::common::scenes::{GridScene, MeshScene};

pub const SPACING: f32 = 0.977;
pub const TILE_CELLS: usize = 64;
pub const PROPS: usize = 10_000;
/// About a twentieth of the map is lower.
pub const SEA_LEVEL: f32 = -15.0;
/// The layers' masks.
pub const LAND: u32 = 1;
pub const SEA: u32 = 2;
pub const PROP: u32 = 4;

/// One mesh of the kit, at a place.
pub struct Prop {
    pub mesh: usize,
    pub offset: [f32; 3],
    pub yaw: f32,
    pub scale: f32,
}

/// The valley as plain data, for any library to build.
pub struct Valley {
    pub hills: GridScene,
    pub surface: Surface,
    /// Closed solids, wound outward, that reach a little under y = 0.
    pub kit: Vec<MeshScene>,
    pub props: Vec<Prop>,
}

impl Valley {
    pub fn generate() -> Self {
        let mut random = Random::new(18);
        let mut kit: Vec<_> = (0..10).map(|k| rock(k, &mut random)).collect();
        kit.extend((0..8).map(|k| tree(k, &mut random)));
        kit.extend([[8.0, 6.0], [9.0, 7.0], [11.0, 8.0]].map(house));
        kit.extend([[8.0, 4.0], [10.0, 5.0], [13.0, 5.0]].map(deck));
        Self::scatter(kit, PROPS, random)
    }

    /// The same hills under 60,000 trees.
    pub fn forest() -> Self {
        let mut random = Random::new(20);
        Self::scatter((0..8).map(|k| tree(k, &mut random)).collect(), 6 * PROPS, random)
    }

    /// The same hills with fences, each about 24 long, at all angles.
    pub fn fences() -> Self {
        let mut fence = MeshScene::default();
        fence.add_box([-12.0, 12.0], [-3.0, 1.5], [-0.1, 0.1]);
        Self::scatter(vec![fence], PROPS, Random::new(21))
    }

    fn scatter(kit: Vec<MeshScene>, count: usize, mut random: Random) -> Self {
        let mut valley =
            Self { hills: GridScene::fractal(1025), surface: Surface::Bilinear, kit, props: Vec::new() };
        let ground = valley.grid();
        for _ in 0..count {
            let ([x, z], mesh) = (valley.area().point(&mut random), random.index(valley.kit.len()));
            let offset = [x, ground.height_at(x, z).expect("the place is on the map"), z];
            valley.props.push(Prop {
                mesh,
                offset,
                yaw: random.between(-PI, PI),
                scale: random.between(0.7, 1.3),
            });
        }
        valley
    }

    pub fn area(&self) -> Area {
        Area { min: [0.0; 2], max: [SPACING * (self.hills.side - 1) as f32; 2] }
    }

    /// The bare ground, as one grid.
    pub fn grid(&self) -> HeightGrid {
        let Self { hills: GridScene { side, heights }, .. } = self;
        HeightGrid::builder(*side, *side)
            .spacing(SPACING, SPACING)
            .surface(self.surface)
            .build(heights)
            .unwrap()
    }

    /// The bare ground, as tiles.
    pub fn tiles(&self) -> Terrain {
        let (mut terrain, side, across) = (Terrain::new(), TILE_CELLS + 1, self.hills.side / TILE_CELLS);
        for tile in 0..across * across {
            let [column, row] = [tile % across, tile / across].map(|index| index * TILE_CELLS);
            let height =
                |at: usize| self.hills.heights[(row + at / side) * self.hills.side + column + at % side];
            let heights: Vec<f32> = (0..side * side).map(height).collect();
            let grid = HeightGrid::builder(side, side)
                .spacing(SPACING, SPACING)
                .surface(self.surface)
                .build(&heights)
                .unwrap();
            terrain.add_grid("tile", grid, [column as f32 * SPACING, 0.0, row as f32 * SPACING]).unwrap();
        }
        terrain
    }

    /// The tiles, the sea and the props.
    pub fn terrain(&self) -> Terrain {
        self.furnished(|_, placement| placement)
    }

    /// [`terrain`](Self::terrain), with each prop leaning by 3 to 17 degrees.
    pub fn tilted(&self) -> Terrain {
        let mut random = Random::new(19);
        self.furnished(|prop, placement| {
            let (sin, cos) = random.between(-PI, PI).sin_cos();
            let lean = Quat::from_axis_angle([sin, 0.0, cos].into(), random.between(0.05, 0.3));
            placement.rotation(lean * Quat::from_rotation_y(prop.yaw))
        })
    }

    /// [`terrain`](Self::terrain), with one grid in place of the tiles.
    pub fn untiled(&self) -> Terrain {
        let mut terrain = Terrain::new();
        terrain.add_grid("land", self.grid(), [0.0; 3]).unwrap();
        self.furnish(terrain, |_, placement| placement)
    }

    /// [`terrain`](Self::terrain), with each prop's placement changed.
    pub fn furnished(&self, change: impl FnMut(&Prop, Placement) -> Placement) -> Terrain {
        self.furnish(self.tiles(), change)
    }

    fn furnish(
        &self,
        mut terrain: Terrain,
        mut change: impl FnMut(&Prop, Placement) -> Placement,
    ) -> Terrain {
        let [side, _] = self.area().max;
        let mut add = |name, ground: groundline::SharedGround, placement, mask| -> LayerId {
            let layer = terrain.add(name, ground, placement).unwrap();
            terrain.set_mask(layer, mask).unwrap();
            layer
        };
        let sea = HeightGrid::builder(2, 2).spacing(side, side).build(&[SEA_LEVEL; 4]).unwrap();
        add("sea", sea.into(), Placement::default(), SEA);
        let build = |mesh: &MeshScene| Arc::new(TriangleMesh::new(&mesh.positions, &mesh.triangles).unwrap());
        let kit: Vec<_> = self.kit.iter().map(build).collect();
        for prop in &self.props {
            let placement = Placement::new(prop.offset).yaw(prop.yaw).scale(prop.scale);
            add("prop", kit[prop.mesh].clone().into(), change(prop, placement), PROP);
        }
        terrain
    }
}

/// A lumpy boulder of 160 to 300 triangles, a third of it underground.
fn rock(number: usize, random: &mut Random) -> MeshScene {
    let (sides, rings) = (10 + number * 5 / 9, 8 + number / 4);
    let (radius, height) = (random.between(1.0, 2.2), random.between(0.5, 1.5));
    let profile = (0..rings + 2).map(|ring| (PI * ring as f32 / (rings + 1) as f32).sin_cos());
    let profile: Vec<_> = profile.map(|(sin, cos)| [radius * sin, height * (0.35 - cos)]).collect();
    let mut mesh = MeshScene::default();
    add_lathe(&mut mesh, &profile, sides, || random.between(0.88, 1.12));
    mesh
}

/// A trunk under a crown that is round or pointed.
fn tree(number: usize, random: &mut Random) -> MeshScene {
    let (trunk, clear, crown) =
        (random.between(0.2, 0.4), random.between(2.6, 3.6), random.between(1.5, 2.8));
    let mut mesh = MeshScene::default();
    add_lathe(
        &mut mesh,
        &[[0.0, -1.0], [trunk, -1.0], [0.7 * trunk, clear + 1.0], [0.0, clear + 1.0]],
        8,
        || 1.0,
    );
    let shape: &[[f32; 2]] = match number % 2 {
        0 => &[[0.0, 0.0], [0.6, 0.1], [1.0, 0.6], [0.9, 1.2], [0.5, 1.7], [0.0, 1.9]],
        _ => &[[0.0, 0.0], [1.0, 0.0], [0.5, 0.8], [0.75, 0.8], [0.25, 1.7], [0.45, 1.7], [0.0, 2.7]],
    };
    let profile: Vec<_> = shape.iter().map(|[radius, y]| [radius * crown, clear + y * crown]).collect();
    add_lathe(&mut mesh, &profile, 10, || random.between(0.92, 1.08));
    mesh
}

/// Two floors with stairs between them, a doorway at each end, and a roof.
fn house([length, width]: [f32; 2]) -> MeshScene {
    let (mut mesh, x, z, wall) = (MeshScene::default(), length / 2.0, width / 2.0, 0.25);
    let mut add = |x, y, z| mesh.add_box(x, y, z);
    add([-x, x], [-2.0, 0.15], [-z, z]);
    add([-x, x], [3.0, 3.2], [1.4 - z, z]);
    add([4.0 - x + 1.0, x], [3.0, 3.2], [-z, 1.4 - z]);
    add([-x - 0.3, x + 0.3], [6.0, 6.3], [-z - 0.3, z + 0.3]);
    for side in [[-z, wall - z], [z - wall, z]] {
        add([-x, x], [0.15, 6.0], side);
    }
    for end in [[-x, wall - x], [x - wall, x]] {
        add(end, [0.15, 6.0], [wall - z, -0.7]);
        add(end, [0.15, 6.0], [0.7, z - wall]);
        add(end, [2.8, 6.0], [-0.7, 0.7]);
    }
    for stair in (0..14_u8).map(f32::from) {
        let front = 1.0 - x + stair * 4.0 / 14.0;
        add([front, front + 4.0 / 14.0], [0.15, 0.15 + (stair + 1.0) * 0.215], [wall - z, 1.4 - z]);
    }
    mesh
}

/// A platform on six legs, high enough to walk under.
fn deck([length, width]: [f32; 2]) -> MeshScene {
    let (mut mesh, x, z) = (MeshScene::default(), length / 2.0, width / 2.0);
    mesh.add_box([-x, x], [2.9, 3.2], [-z, z]);
    for [x, z] in
        [-1.0, 0.0, 1.0].into_iter().flat_map(|k| [[k * (x - 0.3), 0.3 - z], [k * (x - 0.3), z - 0.3]])
    {
        mesh.add_box([x - 0.15, x + 0.15], [-3.0, 2.9], [z - 0.15, z + 0.15]);
    }
    mesh
}

/// A solid of revolution. The profile, of radius and y, runs from the bottom pole to the top one.
fn add_lathe(mesh: &mut MeshScene, profile: &[[f32; 2]], sides: usize, mut roughness: impl FnMut() -> f32) {
    let (first, rings) = (mesh.positions.len(), profile.len() - 2);
    mesh.positions.extend([profile[0], profile[rings + 1]].map(|[_, y]| [0.0, y, 0.0]));
    for &[radius, y] in &profile[1..=rings] {
        for (sin, cos) in (0..sides).map(|side| (TAU * side as f32 / sides as f32).sin_cos()) {
            let radius = radius * roughness();
            mesh.positions.push([radius * sin, y, radius * cos]);
        }
    }
    for side in 0..sides {
        let at = |ring: usize, step: usize| (first + 2 + ring * sides + (side + step) % sides) as u32;
        mesh.triangles.push([first as u32, at(0, 1), at(0, 0)]);
        mesh.triangles.push([first as u32 + 1, at(rings - 1, 0), at(rings - 1, 1)]);
        for ring in 1..rings {
            let [a, b, c, d] = [at(ring - 1, 0), at(ring - 1, 1), at(ring, 1), at(ring, 0)];
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
}
