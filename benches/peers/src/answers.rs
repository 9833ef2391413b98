//! Comparing one contender's answers with another's.

use groundline::Status;

use crate::common::baseline::{Contacts, Poses, WholeAnswers};

/// Loose enough for a ray's rounding on a level 2 km wide, and far tighter than a wrong triangle.
const HEIGHT_TOLERANCE: f32 = 0.01;
const DIRECTION_TOLERANCE: f32 = 0.01;

/// How a lane compares with groundline's.
#[derive(Clone, Copy, PartialEq)]
pub enum Match {
    Same,
    /// The same height on another face, which is right on an edge.
    OtherFace,
    /// No ground, or a lower storey: what a ray finds when it slips between triangles.
    FellThrough,
    Different,
}

/// A batch's output lanes.
pub trait Answers {
    fn with_len(len: usize) -> Self;
    fn compare(&self, expected: &Self, lane: usize) -> Match;
}

fn near(a: f32, b: f32, tolerance: f32) -> bool {
    (a - b).abs() <= tolerance
}

fn same_if(same: bool) -> Match {
    if same { Match::Same } else { Match::Different }
}

impl Answers for Contacts {
    fn with_len(len: usize) -> Self {
        Self::new(len)
    }

    fn compare(&self, expected: &Self, lane: usize) -> Match {
        let (height, expected_height) = (self.height[lane], expected.height[lane]);
        let same_axis =
            |axis: usize| near(self.normal[axis][lane], expected.normal[axis][lane], DIRECTION_TOLERANCE);
        if near(height, expected_height, HEIGHT_TOLERANCE) {
            if (0..3).all(same_axis) { Match::Same } else { Match::OtherFace }
        } else if expected_height.is_nan() {
            same_if(height.is_nan())
        } else if height > expected_height {
            Match::Different
        } else {
            Match::FellThrough
        }
    }
}

impl Answers for Poses {
    fn with_len(len: usize) -> Self {
        Self::new(len)
    }

    fn compare(&self, expected: &Self, lane: usize) -> Match {
        same_if(
            near(self.height[lane], expected.height[lane], HEIGHT_TOLERANCE)
                && near(self.pitch[lane], expected.pitch[lane], DIRECTION_TOLERANCE)
                && near(self.roll[lane], expected.roll[lane], DIRECTION_TOLERANCE),
        )
    }
}

/// The whole answer. groundline writes `status`, and the scalar loop `answers.on_ground`.
pub struct Whole {
    pub answers: WholeAnswers,
    pub status: Vec<Status>,
}

impl Answers for Whole {
    fn with_len(len: usize) -> Self {
        Self { answers: WholeAnswers::new(len), status: vec![Status::Miss; len] }
    }

    fn compare(&self, expected: &Self, lane: usize) -> Match {
        let is_hit = |whole: &Self| whole.answers.on_ground[lane] || whole.status[lane] == Status::Hit;
        let (got, wanted) = (&self.answers, &expected.answers);
        same_if(
            is_hit(self) == is_hit(expected)
                && got.contacts.compare(&wanted.contacts, lane) == Match::Same
                && near(got.pitch[lane], wanted.pitch[lane], DIRECTION_TOLERANCE)
                && near(got.roll[lane], wanted.roll[lane], DIRECTION_TOLERANCE),
        )
    }
}

/// Whether each sight line is blocked. groundline writes one lane and a peer the other.
pub struct Sights {
    pub status: Vec<Status>,
    pub blocked: Vec<bool>,
}

impl Answers for Sights {
    fn with_len(len: usize) -> Self {
        Self { status: vec![Status::Miss; len], blocked: vec![false; len] }
    }

    fn compare(&self, expected: &Self, lane: usize) -> Match {
        let is_blocked = |sights: &Self| sights.blocked[lane] || sights.status[lane] == Status::Hit;
        same_if(is_blocked(self) == is_blocked(expected))
    }
}
