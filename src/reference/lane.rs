//! One lane, from its inputs to its outputs.

use super::footprint::Centre;
use super::scene::Scene;
use super::trig::atan;
use super::{normal_map, pose};
use crate::batch::{
    CLAMPED, Footprint, Heading, Normals, Output, Probes, Sample, Scan, Status, Summary, SurfacePoint,
};
use crate::ids::{LayerId, NO_INDEX};
use crate::simd::{ColumnMut, NAN};

/// Answers probes and outputs that have been checked.
pub(crate) fn sample(scene: &dyn Scene, probes: &Probes<'_>, output: &mut Output<'_>) -> Summary {
    let mut misses = 0;
    for lane in 0..probes.len() {
        let (sample, travel) = answer(scene, &Inputs::read(probes, output, lane), probes);
        misses += usize::from(!sample.status.is_ground());
        write(output, lane, &sample);
        if let Some(column) = &mut output.travel {
            *column.get_mut(lane) = travel.map(canonical);
        }
    }
    Summary { lanes: probes.len(), misses }
}

/// Answers a scan that has been checked.
pub(crate) fn scan(scene: &dyn Scene, Scan { probes, offsets }: &Scan<'_>, heights: &mut [f32]) -> Summary {
    let (settings, mut misses) = (probes.settings, 0);
    for lane in 0..probes.len() {
        let inputs = Inputs::read(probes, &Output::new(), lane);
        let under = scene.find(inputs.position[0], inputs.position[1], inputs.ceiling, Normals::Face);
        let centre = inputs.centre(scene, under);
        for (height, &[x, z]) in heights[lane * offsets.len()..].iter_mut().zip(*offsets) {
            let found = centre.height(centre.turned([x, z]), (x * x + z * z).sqrt()).filter(|_| inputs.valid);
            *height = canonical(
                found.map(|y| y + settings.offset).or(settings.fallback).or(inputs.y).unwrap_or(NAN),
            );
            misses += usize::from(found.is_none());
        }
    }
    Summary { lanes: heights.len(), misses }
}

/// One NaN and one zero.
fn canonical(value: f32) -> f32 {
    if value.is_nan() { NAN } else { value + 0.0 }
}

struct Inputs {
    position: [f32; 2],
    y: Option<f32>,
    /// Infinite without a y.
    ceiling: f32,
    step: f32,
    /// Yaw 0 if the heading is missing or not finite.
    half_turn: (f32, f32),
    footprint: Option<Footprint>,
    valid: bool,
}

impl Inputs {
    /// On its ground, or else level at its feet.
    fn centre<'a>(&self, scene: &'a dyn Scene, under: Option<SurfacePoint>) -> Centre<'a> {
        let ([x, z], step) = (self.position, self.y.map(|_| self.step));
        let y = under.map(|spot| spot.height).or(self.y).unwrap_or(NAN);
        let slopes = under.map_or([0.0; 2], |spot| [spot.slope_x, spot.slope_z]);
        Centre { scene, place: [x, y, z], slopes, turn: pose::doubled(self.half_turn), step }
    }

    fn read(probes: &Probes<'_>, output: &Output<'_>, lane: usize) -> Self {
        let settings = probes.settings;
        let position = [*probes.x.get(lane), *probes.z.get(lane)];
        let in_place = output.in_place.and(output.height.as_ref().map(ColumnMut::as_column));
        let y = probes.y.or(in_place).map(|y| *y.get(lane));
        let feet = y.map(|y| if in_place.is_some() { y - settings.offset } else { y });
        let own_step = probes.steps.map(|steps| *steps.get(lane));
        let step = own_step.or(output.in_place).unwrap_or(settings.step);
        let sizes = probes.sizes.map(|sizes| sizes.map(|size| *size.get(lane)));
        let heading = match probes.heading {
            None => Heading::Yaw(0.0),
            Some(Heading::Yaw(yaw)) => Heading::Yaw(*yaw.get(lane)),
            Some(Heading::Direction(x, z, forward)) => {
                Heading::Direction(*x.get(lane), *z.get(lane), forward)
            }
        };
        let finite_heading = match heading {
            Heading::Yaw(yaw) => yaw.is_finite(),
            Heading::Direction(x, z, _) => x.is_finite() && z.is_finite(),
        };
        let mut distances = own_step.iter().chain(sizes.iter().flatten());
        Self {
            position,
            y,
            ceiling: feet.map_or(f32::INFINITY, |feet| feet + step),
            step,
            half_turn: if finite_heading { pose::half_turn(heading) } else { (0.0, 1.0) },
            footprint: settings.footprint.map(|given| match sizes {
                Some([length, width]) => Footprint { length, width, ..given },
                None => given,
            }),
            valid: finite_heading
                && position.iter().chain(&feet).all(|part| part.is_finite())
                && distances.all(|distance| distance.is_finite() && *distance >= 0.0),
        }
    }
}

/// With the wheels' travel.
fn answer(scene: &dyn Scene, inputs: &Inputs, probes: &Probes<'_>) -> (Sample, [f32; 4]) {
    let (settings, [x, z]) = (probes.settings, inputs.position);
    let centre = if inputs.valid { scene.find(x, z, inputs.ceiling, settings.normals) } else { None };
    let status = match centre {
        None if inputs.valid => Status::Miss,
        None => Status::Invalid,
        Some(spot) if spot.height > inputs.ceiling => Status::Buried,
        Some(spot) if spot.triangle == CLAMPED => Status::Clamped,
        Some(_) => Status::Hit,
    };
    let turn = pose::doubled(inputs.half_turn);
    let rested =
        centre.zip(inputs.footprint).map(|(spot, size)| inputs.centre(scene, Some(spot)).rest(spot, size));
    let (body, travel) = rested.map_or((centre, [NAN; 4]), |(body, travel)| (Some(body), travel));
    let mapped = probes.normal_field.and_then(|field| normal_map::mapped_slopes(field, x, z));
    let slopes = body.map_or([0.0; 2], |spot| mapped.unwrap_or([spot.slope_x, spot.slope_z]));
    let [a, b] = pose::in_body(slopes, turn);
    let (layer, object, material) =
        centre.map_or((LayerId::NONE, NO_INDEX, 0), |spot| scene.owner(x, z, inputs.ceiling, &spot));
    let sample = Sample {
        status,
        height: body
            .map(|spot| spot.height + settings.offset)
            .or(settings.fallback)
            .or(inputs.y)
            .unwrap_or(NAN),
        normal: pose::normal(slopes),
        pitch: -atan(a),
        roll: atan(b / (a * a + 1.0).sqrt()),
        rotation: pose::rotation([a, b], inputs.half_turn),
        slope: atan((slopes[0] * slopes[0] + slopes[1] * slopes[1]).sqrt()),
        grade: atan(a),
        camber: atan(b),
        layer,
        object,
        material,
        triangle: centre
            .map(|spot| spot.triangle)
            .filter(|&triangle| triangle != CLAMPED)
            .unwrap_or(NO_INDEX),
    };
    (sample, travel)
}

fn write(output: &mut Output<'_>, lane: usize, sample: &Sample) {
    let scalars = [
        (&mut output.height, sample.height),
        (&mut output.pitch, sample.pitch),
        (&mut output.roll, sample.roll),
        (&mut output.slope, sample.slope),
        (&mut output.grade, sample.grade),
        (&mut output.camber, sample.camber),
    ];
    let normal = output.normal.iter_mut().flatten().zip(sample.normal);
    let rotation = output.rotation.iter_mut().flatten().zip(sample.rotation);
    let asked = scalars.into_iter().filter_map(|(values, value)| Some((values.as_mut()?, value)));
    for (values, value) in asked.chain(normal).chain(rotation) {
        *values.get_mut(lane) = canonical(value);
    }
    for (numbers, number) in [(&mut output.object, sample.object), (&mut output.triangle, sample.triangle)] {
        if let Some(numbers) = numbers {
            *numbers.get_mut(lane) = number;
        }
    }
    if let Some(materials) = &mut output.material {
        *materials.get_mut(lane) = sample.material;
    }
    if let Some(layers) = &mut output.layer {
        layers.set(lane, sample.layer, sample.layer.number());
    }
    if let Some(statuses) = &mut output.status {
        statuses.set(lane, sample.status, sample.status as u8);
    }
}
