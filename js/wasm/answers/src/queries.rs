//! Every query of the package, with every output.

use fastrand::Rng;
use groundline::{
    Bodies, Character, Column, ColumnMut, Error, Footprint, Forward, Ground, Hits, Motions, Moves, Normals,
    Output, Probes, Rays, Separation, Walker,
};

use crate::{draw, print};

/// More than a block, and no whole number of vectors.
const LANES: usize = 301;

/// Runs a query with some columns of outputs, and prints each under its name in JavaScript.
macro_rules! answer {
    ($title:expr, $start:expr, |$outputs:ident| $query:expr; $($name:literal $setter:ident: $kind:ty),*) => {{
        $(let mut $setter = vec![<$kind>::default(); LANES];)*
        let $outputs = $start$(.$setter(ColumnMut::new(&mut $setter)))*;
        $query?;
        $(print(&format!("{}.{}", $title, $name), &$setter);)*
    }};
}

pub struct Inputs {
    positions: Vec<[f32; 3]>,
    moves: Vec<[f32; 3]>,
    steps: Vec<[f32; 2]>,
    radii: Vec<f32>,
    sizes: Vec<f32>,
}

impl Inputs {
    pub fn draw(random: &mut Rng) -> Self {
        Self {
            positions: draw(random, "positions", LANES, [[-2.0, 34.0], [0.2, 1.6], [-2.0, 26.0]]),
            moves: draw(random, "moves", LANES, [[-0.6, 0.6], [-1.0, 0.1], [-0.6, 0.6]]),
            steps: draw(random, "steps", LANES, [[-0.6, 0.6]; 2]),
            radii: draw(random, "radii", LANES, [[0.2, 0.5]]).into_flattened(),
            sizes: draw(random, "sizes", LANES, [[1.0, 3.0]]).into_flattened(),
        }
    }

    pub fn ask(&self, name: &str, ground: &dyn Ground) -> Result<(), Error> {
        let [places @ [x, y, z], moves] =
            [&self.positions, &self.moves].map(|column| Column::new(column).parts());
        let steps = Column::new(&self.steps).parts();
        let points = Probes::from_columns(x, z);
        let wheels = Footprint::wheels(1.5, 1.0).slope_limit(0.5);
        let cars = points.below_column(y, 0.5).yaw(&self.sizes).footprint(wheels).offset(0.25).fallback(-9.0);
        let tanks = points.direction_columns(steps[0], steps[1], Forward::PlusZ).normals(Normals::Smooth);
        let tanks = tanks.footprint(Footprint::new(2.0, 0.5).lift(true));
        for (title, probes) in [("points", points), ("cars", cars), ("tanks", tanks)] {
            answer!(format!("{name}.{title}"), Output::new(), |output| ground.sample(probes, output);
                "height" height_column: f32, "normal" normal_column: [f32; 3], "pitch" pitch_column: f32,
                "roll" roll_column: f32, "slope" slope_column: f32, "rotation" rotation_column: [f32; 4],
                "status" status_column: u8, "layer" layer_column: u32, "object" object_column: u32,
                "triangle" triangle_column: u32, "material" material_column: u8);
        }

        let rays = Rays::from_columns(places, moves);
        let spheres = rays.lengths(&self.sizes).radii(&self.radii);
        let sights = Rays::between_columns(places, moves);
        for (title, rays) in [
            ("rays", rays),
            ("balls", rays.length(2.0).radius(0.25)),
            ("spheres", spheres),
            ("sights", sights),
        ] {
            answer!(format!("{name}.{title}"), Hits::new(), |hits| ground.cast(rays, hits);
                "status" status_column: u8, "distance" distance_column: f32, "point" point_column: [f32; 3],
                "normal" normal_column: [f32; 3], "layer" layer_column: u32, "object" object_column: u32,
                "triangle" triangle_column: u32, "material" material_column: u8);
        }

        let (mut feet, person) =
            (self.positions.clone(), Character::new(0.3, 1.8).step(0.4).snap(0.6).max_slope(0.7));
        let motions = Motions::from_columns(ColumnMut::new(&mut feet).parts(), moves)
            .radii(&self.radii)
            .heights(&self.sizes);
        answer!(format!("{name}.people"), motions, |motions| person.advance(ground, motions);
            "footing" footing_column: u8, "normal" normal_column: [f32; 3], "layer" layer_column: u32,
            "material" material_column: u8, "wall" wall_column: u8, "ceiling" ceiling_column: u8,
            "contactNormal" contact_normal_column: [f32; 3], "contactLayer" contact_layer_column: u32,
            "contactObject" contact_object_column: u32);
        print(&format!("{name}.people.positions"), &feet);

        let walker = Walker::new()
            .step(0.3)
            .max_drop(0.9)
            .max_slope(0.6)
            .offset(0.125)
            .stride(0.2)
            .partial_moves(true);
        answer!(format!("{name}.walkers"), Moves::from_columns(ColumnMut::new(&mut feet).parts(), steps),
            |moves| walker.walk(ground, moves); "outcome" outcome_column: u8, "normal" normal_column: [f32; 3]);
        print(&format!("{name}.walkers.positions"), &feet);
        print(&format!("{name}.checksum"), &[ground.checksum()]);
        Ok(())
    }

    pub fn separate(&self) -> Result<(), Error> {
        let bodies = Bodies::from_columns(Column::new(&self.positions).parts(), 1.0, 1.8);
        let (bodies, mut steps) = (bodies.radii(&self.radii).weights(&self.sizes), self.steps.clone());
        Separation::new(LANES)?.push_apart_columns(bodies, ColumnMut::new(&mut steps).parts())?;
        print("pushed", &steps);
        Ok(())
    }
}
