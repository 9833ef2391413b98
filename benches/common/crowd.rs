//! Units on a ground, the questions that a game asks about them, and the same question timed on two grounds.

use groundline::{Footprint, Ground, Output, Probes, Rays, Status};

use crate::common::queries::{Area, Points, SightLines, batches};
use crate::compare::{Timer, Times};

/// Units in a batch.
pub const UNITS: usize = 16_384;

const STEP: f32 = 0.5;

/// What is asked about each unit. Each kind includes the one before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Ask {
    /// Height and normal.
    Contact,
    ContactWithStatus,
    /// Adds a yaw in, and pitch and roll out.
    WholeAnswer,
    /// Adds a footprint of 4 by 2.
    Feelers,
}

/// The batches that a row rotates through.
pub struct Crowd {
    pub batches: Vec<Points>,
    /// Each unit's height, if the crowd is queried with `below`.
    feet: Option<Vec<Vec<f32>>>,
}

impl Crowd {
    pub fn new(batch: impl FnMut(u64) -> Points) -> Self {
        Self { batches: batches(batch), feet: None }
    }

    pub fn scattered(area: Area) -> Self {
        Self::new(|seed| Points::scattered(area, UNITS, seed))
    }

    /// Queries with `below`, from the height that `feet(x, z)` gives each unit.
    pub fn below(self, mut feet: impl FnMut(f32, f32) -> f32) -> Self {
        let column = |points: &Points| points.x.iter().zip(&points.z).map(|(&x, &z)| feet(x, z)).collect();
        Self { feet: Some(self.batches.iter().map(column).collect()), ..self }
    }

    /// Queries with `below`, from the top of `ground`.
    pub fn standing_on(self, ground: &dyn Ground) -> Self {
        self.below(|x, z| ground.height_at(x, z).unwrap_or(0.0))
    }

    pub fn probes(&self, batch: usize, ask: Ask) -> Probes<'_> {
        let points = &self.batches[batch];
        let mut probes = Probes::new(&points.x, &points.z);
        if let Some(feet) = &self.feet {
            probes = probes.below(&feet[batch], STEP);
        }
        if ask >= Ask::WholeAnswer {
            probes = probes.yaw(&points.yaw);
        }
        if ask >= Ask::Feelers {
            probes = probes.footprint(Footprint::new(4.0, 2.0));
        }
        probes
    }
}

/// Room for every answer about one batch.
pub struct Answers {
    columns: [Vec<f32>; 6],
    status: Vec<Status>,
}

impl Answers {
    pub fn new(len: usize) -> Self {
        Self { columns: std::array::from_fn(|_| vec![0.0; len]), status: vec![Status::Miss; len] }
    }

    pub fn output(&mut self, ask: Ask) -> Output<'_> {
        let [height, nx, ny, nz, pitch, roll] = &mut self.columns;
        let mut output = Output::new().height(height).normal(nx, ny, nz);
        if ask >= Ask::ContactWithStatus {
            output = output.status(&mut self.status);
        }
        if ask >= Ask::WholeAnswer {
            output = output.pitch(pitch).roll(roll);
        }
        output
    }
}

/// One side of a row.
pub type Side<'a> = (&'a dyn Ground, &'a Crowd, Ask);

/// Times `sample`. The plain side comes first.
pub fn sampling(timer: Timer, sides: [Side<'_>; 2]) -> Times {
    let len = sides[0].1.batches[0].len();
    let mut answers = Answers::new(len);
    timer.turns(len, |side, batch| {
        let (ground, crowd, ask) = sides[side];
        ground.sample(crowd.probes(batch, ask), answers.output(ask)).expect("the columns have equal lengths");
    })
}

/// Times `blocked`, rotating through `batches`. The plain ground comes first.
pub fn sighting(timer: Timer, grounds: [&dyn Ground; 2], batches: &[SightLines]) -> Times {
    let mut status = vec![Status::Miss; batches[0].len()];
    timer.turns(status.len(), |side, batch| {
        let SightLines { from, to } = &batches[batch % batches.len()];
        let [from, to] = [from, to].map(|end| end.each_ref().map(Vec::as_slice));
        grounds[side].blocked(Rays::between(from, to), &mut status).expect("the columns have equal lengths");
    })
}
