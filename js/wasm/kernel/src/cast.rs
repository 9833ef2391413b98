//! Rays, sight lines and swept spheres.

use groundline::{Column, ColumnMut, Ground as _, Hits, Rays};
use wasm_bindgen::prelude::*;

use crate::ground::{Ground, on};
use crate::stage::{Stage, With};

#[wasm_bindgen]
impl Ground {
    pub fn cast(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let [origins, ends] = [(); 2].map(|()| Column::<[f32; 3]>::new(arguments.column()).parts());
            let form =
                if arguments.flag() == Some(true) { Rays::between_columns } else { Rays::from_columns };
            let rays = form(origins, ends)
                .with(arguments.value(), Rays::length)
                .with(arguments.input(), Rays::lengths)
                .with(arguments.value(), Rays::radius)
                .with(arguments.input(), Rays::radii);
            let hits = Hits::new()
                .with(arguments.output().map(ColumnMut::new), Hits::status_column)
                .with(arguments.output(), Hits::distance)
                .with(arguments.output().map(ColumnMut::new), Hits::point_column)
                .with(arguments.output().map(ColumnMut::new), Hits::normal_column)
                .with(arguments.output().map(ColumnMut::new), Hits::layer_column)
                .with(arguments.output(), Hits::object)
                .with(arguments.output(), Hits::triangle)
                .with(arguments.output(), Hits::material);
            on!(target, |ground| ground.cast(rays, hits))?;
            Ok(())
        })
    }
}
