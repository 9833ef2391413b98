//! Characters, walkers and separation.

use groundline::{Bodies, Character, Column, ColumnMut, Motions, Moves, Walker};
use wasm_bindgen::prelude::*;

use crate::ground::{Ground, on};
use crate::stage::{Arguments, Stage, With};

fn character(radius: f32, height: f32, arguments: &mut Arguments) -> Character {
    Character::new(radius, height)
        .with(arguments.value(), Character::step)
        .with(arguments.value(), Character::snap)
        .with(arguments.value(), Character::max_slope)
}

#[wasm_bindgen]
impl Ground {
    pub fn advance(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let character = character(arguments.given(), arguments.given(), arguments);
            let positions = ColumnMut::<[f32; 3]>::new(arguments.column()).parts();
            let motions =
                Motions::from_columns(positions, Column::<[f32; 3]>::new(arguments.column()).parts())
                    .with(arguments.input(), Motions::radii)
                    .with(arguments.input(), Motions::heights)
                    .with(arguments.input::<[f32; 3]>(), |motions, by| {
                        motions.carry_columns(Column::new(by).parts())
                    })
                    .with(arguments.output().map(ColumnMut::new), Motions::footing_column)
                    .with(arguments.output().map(ColumnMut::new), Motions::normal_column)
                    .with(arguments.output().map(ColumnMut::new), Motions::layer_column)
                    .with(arguments.output(), Motions::material)
                    .with(arguments.output().map(ColumnMut::new), Motions::wall_column)
                    .with(arguments.output().map(ColumnMut::new), Motions::ceiling_column)
                    .with(arguments.output().map(ColumnMut::new), Motions::contact_normal_column)
                    .with(arguments.output().map(ColumnMut::new), Motions::contact_layer_column)
                    .with(arguments.output(), Motions::contact_object);
            on!(target, |ground| character.advance(ground, motions))?;
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = hasRoom)]
    pub fn has_room(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let [radius, height] = [arguments.given(), arguments.given()];
            let character = character(radius, height, arguments);
            let bodies =
                Bodies::from_columns(Column::<[f32; 3]>::new(arguments.column()).parts(), radius, height);
            let room = ColumnMut::new(arguments.column());
            on!(target, |ground| character.has_room_column(ground, bodies, room))?;
            Ok(())
        })
    }

    pub fn walk(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let walker = Walker::new()
                .with(arguments.value(), Walker::step)
                .with(arguments.value(), Walker::max_drop)
                .with(arguments.value(), Walker::max_slope)
                .with(arguments.value(), Walker::offset)
                .with(arguments.value(), Walker::stride)
                .with(arguments.flag(), Walker::walls)
                .with(arguments.flag(), Walker::partial_moves);
            let positions = ColumnMut::<[f32; 3]>::new(arguments.column()).parts();
            let moves = Moves::from_columns(positions, Column::<[f32; 2]>::new(arguments.column()).parts())
                .with(arguments.output().map(ColumnMut::new), Moves::outcome_column)
                .with(arguments.output().map(ColumnMut::new), Moves::normal_column);
            on!(target, |ground| walker.walk(ground, moves))?;
            Ok(())
        })
    }
}

#[wasm_bindgen]
pub struct Separation(groundline::Separation);

#[wasm_bindgen]
impl Separation {
    pub fn create(stage: &mut Stage) -> Option<Separation> {
        stage.run(|arguments| Ok(Self(groundline::Separation::new(arguments.given::<u32>() as usize)?)))
    }

    #[wasm_bindgen(js_name = pushApart)]
    pub fn push_apart(&mut self, stage: &mut Stage) -> bool {
        let done = stage.run(|arguments| {
            let feet = Column::<[f32; 3]>::new(arguments.column()).parts();
            let (radius, radii) = (arguments.value().unwrap_or(1.0), arguments.input());
            let (height, heights) = (arguments.value().unwrap_or(1.0), arguments.input());
            let bodies = Bodies::from_columns(feet, radius, height)
                .with(radii, Bodies::radii)
                .with(heights, Bodies::heights)
                .with(arguments.input(), Bodies::weights);
            let by = match (arguments.output::<[f32; 2]>(), arguments.column::<[f32; 3]>()) {
                (Some(moves), _) => ColumnMut::new(moves).parts(),
                (None, moves) => {
                    let [x, _, z] = ColumnMut::new(moves).parts();
                    [x, z]
                }
            };
            Ok(self.0.push_apart_columns(bodies, by).map(drop)?)
        });
        done.is_some()
    }
}
