//! Heights, normals and poses.

use glam::{Mat4, Quat, Vec3};
use groundline::{
    Column, ColumnMut, Footprint, Forward, Ground as _, Normals, Output, Probe, Probes, Sample, Status,
};
use wasm_bindgen::prelude::*;

use crate::ground::{Ground, on};
use crate::stage::{Arguments, Stage, With};

/// Where units are: x and z, or x, y and z.
struct Places<'a> {
    points: &'a [[f32; 2]],
    positions: Option<&'a mut [[f32; 3]]>,
    step: Option<f32>,
}

impl<'a> Places<'a> {
    fn take(arguments: &mut Arguments<'a>) -> Self {
        Self { points: arguments.column(), positions: arguments.output(), step: arguments.value() }
    }

    fn probes<'b>(&'b self, arguments: &mut Arguments<'a>) -> Probes<'b> {
        let [x, z] = self.positions.as_deref().map_or(Column::new(self.points).parts(), |positions| {
            let [x, _, z] = Column::new(positions).parts();
            [x, z]
        });
        Probes::from_columns(x, z)
            .with(arguments.input(), Probes::yaw)
            .with(arguments.input::<[f32; 2]>(), |probes, directions| {
                let [x, z] = Column::new(directions).parts();
                probes.direction_columns(x, z, Forward::PlusZ)
            })
            .with(footprint(arguments), Probes::footprint)
            .with(arguments.value(), Probes::offset)
            .with(arguments.value(), Probes::fallback)
            .with(arguments.choice(&[Normals::Face, Normals::Smooth]), Probes::normals)
    }
}

fn footprint(arguments: &mut Arguments) -> Option<Footprint> {
    let (length, width) = (arguments.value(), arguments.given());
    let shape = if arguments.flag() == Some(true) { Footprint::wheels } else { Footprint::new };
    let (lift, slope_limit) = (arguments.flag(), arguments.value());
    Some(shape(length?, width).with(lift, Footprint::lift).with(slope_limit, Footprint::slope_limit))
}

#[wasm_bindgen]
impl Ground {
    pub fn height(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let [x, z] = Column::<[f32; 2]>::new(arguments.column()).parts();
            let (probes, output) = (Probes::from_columns(x, z), Output::new().height(arguments.column()));
            on!(target, |ground| ground.sample(probes, output))?;
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let [x, below, z] = arguments.given();
            let probe = Probe::new(x, z).below(below, 0.0).fallback(f32::NAN);
            let Sample { height, status, .. } = on!(target, |ground| ground.sample_at(probe));
            arguments.column().fill(if status == Status::Buried { f32::NAN } else { height });
            Ok(())
        })
    }

    pub fn sample(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let places = Places::take(arguments);
            let below = places.positions.as_deref().zip(places.step);
            let probes = places.probes(arguments).with(below, |probes, (positions, step)| {
                probes.below_column(Column::new(positions).parts()[1], step)
            });
            let output = Output::new()
                .with(arguments.output(), Output::height)
                .with(arguments.output().map(ColumnMut::new), Output::normal_column)
                .with(arguments.output(), Output::pitch)
                .with(arguments.output(), Output::roll)
                .with(arguments.output(), Output::slope)
                .with(arguments.output().map(ColumnMut::new), Output::rotation_column)
                .with(arguments.output().map(ColumnMut::new), Output::status_column)
                .with(arguments.output().map(ColumnMut::new), Output::layer_column)
                .with(arguments.output(), Output::object)
                .with(arguments.output(), Output::triangle)
                .with(arguments.output(), Output::material);
            on!(target, |ground| ground.sample(probes, output))?;
            Ok(())
        })
    }

    pub fn pose(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let mut places = Places::take(arguments);
            let probes = places.probes(arguments);
            let (scale, scales) = (arguments.value().unwrap_or(1.0), arguments.input::<f32>());
            let (heights, rotations) = (arguments.column::<f32>(), arguments.column::<[f32; 4]>());
            let output = match places.positions.as_deref().zip(places.step) {
                Some((positions, step)) => {
                    heights.iter_mut().zip(positions).for_each(|(height, position)| *height = position[1]);
                    Output::new().height_in_place(heights, step)
                }
                None => Output::new().height(heights),
            };
            let output = output.rotation_column(ColumnMut::new(rotations));
            on!(target, |ground| ground.sample(probes, output))?;

            for (lane, matrix) in arguments.column::<[f32; 16]>().iter_mut().enumerate() {
                let place = match &mut places.positions {
                    Some(positions) if heights[lane].is_nan() => positions[lane],
                    Some(positions) => {
                        positions[lane][1] = heights[lane];
                        positions[lane]
                    }
                    None => [places.points[lane][0], heights[lane], places.points[lane][1]],
                };
                let (place, rotation) = (Vec3::from_array(place), Quat::from_array(rotations[lane]));
                let scale = Vec3::splat(scales.map_or(scale, |scales| scales[lane]));
                // A scale of zero hides a unit that has no place. A NaN would spoil its whole mesh's bounds.
                *matrix = match place.is_finite() {
                    true => Mat4::from_scale_rotation_translation(scale, rotation, place).to_cols_array(),
                    false => Mat4::from_scale(Vec3::splat(0.0)).to_cols_array(),
                };
            }
            Ok(())
        })
    }
}
