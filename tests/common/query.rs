//! A ground query with owned lanes and any settings, and its answers.

use std::fmt::Display;

use groundline::{
    Backend, Footprint, Forward, Ground, Normals, Output, Probe, Probes, Sample, Status, Summary,
};

use super::bits::{first_difference, simd_backends};
use super::random::Random;

/// One lane's inputs. The [`Settings`] say which of them count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unit {
    pub position: [f32; 3],
    pub yaw: f32,
    pub direction: [f32; 2],
    pub step: f32,
    pub size: [f32; 2],
}

impl Unit {
    pub const FIELDS: usize = 9;

    pub fn at([x, z]: [f32; 2]) -> Self {
        Self { position: [x, 0.0, z], ..Self::default() }
    }

    pub fn fields(&mut self) -> [&mut f32; Self::FIELDS] {
        let Self { position: [x, y, z], yaw, direction: [dx, dz], step, size: [length, width] } = self;
        [x, y, z, yaw, dx, dz, step, length, width]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Heading {
    #[default]
    None,
    Yaw,
    Direction(Forward),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Storey {
    #[default]
    Highest,
    Below,
    InPlace,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub heading: Heading,
    pub storey: Storey,
    pub step: f32,
    pub own_steps: bool,
    pub footprint: Option<Footprint>,
    pub own_sizes: bool,
    pub offset: f32,
    pub fallback: Option<f32>,
    pub normals: Normals,
}

impl Settings {
    /// Any valid settings, for a ground with features about `scale` across.
    pub fn random(random: &mut Random, scale: f32) -> Self {
        let storey = random.pick(&[Storey::Highest, Storey::Below, Storey::InPlace]);
        let [length, width] = [0; 2].map(|_| scale * random.pick(&[0.0, 1e-42, 0.3, 1.0, 2.0, 2.0, 4.0]));
        let footprint = Footprint::new(length, width)
            .slope_limit(random.pick(&[0.0, 0.2, 0.2, f32::INFINITY]))
            .lift(random.one_in(2));
        let [plus, minus] = [Forward::PlusZ, Forward::MinusZ].map(Heading::Direction);
        Self {
            heading: random.pick(&[Heading::None, Heading::Yaw, Heading::Yaw, plus, minus]),
            storey,
            step: scale * random.pick(&[0.0, 0.25, 0.5, 0.5, 3.0, f32::INFINITY]),
            own_steps: storey != Storey::Highest && random.one_in(3),
            footprint: random.one_in(2).then_some(footprint),
            own_sizes: random.one_in(5),
            offset: scale * random.pick(&[0.0, 0.0, -0.0, 1.7, -0.25]),
            fallback: random.one_in(3).then(|| random.awkward()),
            normals: random.pick(&[Normals::Face, Normals::Smooth]),
        }
    }

    /// The same question for `sample_at`, if it can be put that way.
    pub fn probe(&self, unit: &Unit) -> Option<Probe> {
        let Unit { position: [x, y, z], yaw, direction: [dx, dz], .. } = *unit;
        let probe = Probe::new(x, z).offset(self.offset).normals(self.normals);
        let probe = match self.heading {
            Heading::None => probe,
            Heading::Yaw => probe.yaw(yaw),
            Heading::Direction(forward) => probe.direction(dx, dz, forward),
        };
        let probe = if self.storey == Storey::Below { probe.below(y, self.step) } else { probe };
        let probe = self.footprint.map_or(probe, |footprint| probe.footprint(footprint));
        let probe = self.fallback.map_or(probe, |height| probe.fallback(height));
        (self.storey != Storey::InPlace && !self.own_steps && !self.own_sizes).then_some(probe)
    }
}

/// The outputs, in the order of their bits in a choice of outputs, and how many lanes each has.
pub const OUTPUTS: [(&str, usize); 11] = [
    ("height", 1),
    ("normal", 3),
    ("pitch", 1),
    ("roll", 1),
    ("rotation", 4),
    ("slope", 1),
    ("grade", 1),
    ("camber", 1),
    ("status", 1),
    ("object", 1),
    ("triangle", 1),
];
pub const EVERY_OUTPUT: u32 = (1 << OUTPUTS.len()) - 1;
/// Choices among height, normal and status, which a grid's kernel stores itself.
pub const FUSED_OUTPUTS: [u32; 5] = [0b01, 0b11, 0b1_0000_0000, 0b1_0000_0010, 0b1_0000_0011];
/// What an output lane holds until it is written.
const UNWRITTEN: u32 = 0x7fde_ad00;

pub struct Query {
    pub units: Vec<Unit>,
    pub settings: Settings,
    /// A bit for each of [`OUTPUTS`].
    pub outputs: u32,
    /// How many values into its allocation each lane starts.
    pub misalignment: usize,
}

impl Query {
    pub fn new(units: &[Unit], settings: Settings) -> Self {
        Self { units: units.to_vec(), settings, outputs: EVERY_OUTPUT, misalignment: 0 }
    }

    pub fn on(&self, ground: &dyn Ground, backend: Backend) -> Answers {
        self.answer(|probes, output| ground.sample(probes.backend(backend), output).unwrap())
    }

    /// Lends the lanes to `call`, and returns what it wrote.
    pub fn answer(&self, call: impl FnOnce(Probes<'_>, Output<'_>) -> Summary) -> Answers {
        let (skip, len) = (self.misalignment, self.units.len());
        let mut inputs = [(); Unit::FIELDS].map(|()| vec![0.0; skip]);
        for mut unit in self.units.iter().copied() {
            inputs.iter_mut().zip(unit.fields()).for_each(|(lane, value)| lane.push(*value));
        }
        let inputs = inputs.each_ref().map(|lane| &lane[skip..]);

        // A margin after each output shows a store past its end.
        let room = skip + len + 16;
        let mut floats = [(); 13].map(|()| vec![f32::from_bits(UNWRITTEN); room]);
        let (mut status, mut numbers) =
            (vec![Status::Clamped; room], [(); 2].map(|()| vec![UNWRITTEN; room]));
        if self.settings.storey == Storey::InPlace {
            floats[0][skip..][..len].copy_from_slice(inputs[1]);
        }
        let output = self.output(
            floats.each_mut().map(|lane| &mut lane[skip..][..len]),
            &mut status[skip..][..len],
            numbers.each_mut().map(|lane| &mut lane[skip..][..len]),
        );
        let summary = call(self.probes(inputs), output);

        fn trim<T>(mut lane: Vec<T>, [skip, len]: [usize; 2], unwritten: impl Fn(&T) -> bool) -> Vec<T> {
            let inner = lane.drain(skip..skip + len).collect();
            assert!(lane.iter().all(unwritten), "a value beside an output lane was written");
            inner
        }
        let [object, triangle] = numbers.map(|lane| trim(lane, [skip, len], |&value| value == UNWRITTEN));
        Answers {
            floats: floats.map(|lane| trim(lane, [skip, len], |value| value.to_bits() == UNWRITTEN)),
            status: trim(status, [skip, len], |&value| value == Status::Clamped),
            object,
            triangle,
            summary,
        }
    }

    fn probes<'a>(&self, lanes: [&'a [f32]; Unit::FIELDS]) -> Probes<'a> {
        let ([x, y, z, yaw, dx, dz, steps, length, width], settings) = (lanes, self.settings);
        let probes = Probes::new(x, z).offset(settings.offset).normals(settings.normals);
        let probes = match settings.heading {
            Heading::None => probes,
            Heading::Yaw => probes.yaw(yaw),
            Heading::Direction(forward) => probes.direction(dx, dz, forward),
        };
        let probes = if settings.storey == Storey::Below { probes.below(y, settings.step) } else { probes };
        let probes = if settings.own_steps { probes.steps(steps) } else { probes };
        let probes = settings.footprint.map_or(probes, |footprint| probes.footprint(footprint));
        let probes = if settings.own_sizes { probes.footprint_sizes(length, width) } else { probes };
        settings.fallback.map_or(probes, |height| probes.fallback(height))
    }

    fn output<'a>(
        &self,
        [height, nx, ny, nz, pitch, roll, qx, qy, qz, qw, slope, grade, camber]: [&'a mut [f32]; 13],
        status: &'a mut [Status],
        [object, triangle]: [&'a mut [u32]; 2],
    ) -> Output<'a> {
        let asked = |bit: usize| self.outputs >> bit & 1 == 1;
        let output = match self.settings.storey {
            Storey::InPlace => Output::new().height_in_place(height, self.settings.step),
            _ if asked(0) => Output::new().height(height),
            _ => Output::new(),
        };
        let output = if asked(1) { output.normal(nx, ny, nz) } else { output };
        let output = if asked(2) { output.pitch(pitch) } else { output };
        let output = if asked(3) { output.roll(roll) } else { output };
        let output = if asked(4) { output.rotation(qx, qy, qz, qw) } else { output };
        let output = if asked(5) { output.slope(slope) } else { output };
        let output = if asked(6) { output.grade(grade) } else { output };
        let output = if asked(7) { output.camber(camber) } else { output };
        let output = if asked(8) { output.status(status) } else { output };
        let output = if asked(9) { output.object(object) } else { output };
        if asked(10) { output.triangle(triangle) } else { output }
    }

    /// Compares the outputs that this query asks for. `expected` may have more outputs and more lanes.
    #[track_caller]
    pub fn assert_same(&self, found: &Answers, expected: &Answers, what: impl Display) {
        let len = self.units.len();
        let floats = found.floats.iter().zip(&expected.floats);
        let differences = floats.map(|(found, expected)| first_difference(found, &expected[..len])).chain([
            (0..len).find(|&lane| found.status[lane] != expected.status[lane]),
            (0..len).find(|&lane| found.object[lane] != expected.object[lane]),
            (0..len).find(|&lane| found.triangle[lane] != expected.triangle[lane]),
        ]);
        let names = (0..).zip(OUTPUTS).flat_map(|(bit, (name, lanes))| vec![(bit, name); lanes]);
        for ((bit, name), difference) in names.zip(differences) {
            if let Some(lane) = difference.filter(|_| self.outputs >> bit & 1 == 1) {
                let (unit, found, expected) = (self.units[lane], found.lane(lane), expected.lane(lane));
                panic!(
                    "{what}: the {name} of lane {lane} of {len} differs\n{unit:?}\n{:?}, outputs {:#b}\n   \
                     found {found:?}\nexpected {expected:?}",
                    self.settings, self.outputs
                );
            }
        }
        let misses = expected.status[..len].iter().filter(|status| !status.is_ground()).count();
        assert_eq!((found.summary.lanes(), found.summary.misses()), (len, misses), "{what}: the summary");
    }

    /// Holds every back end to the reference, and returns the reference's answers, with every output.
    #[track_caller]
    pub fn assert_backends_agree(&self, ground: &dyn Ground, what: impl Display) -> Answers {
        let expected = Self::new(&self.units, self.settings).on(ground, Backend::Reference);
        for backend in simd_backends() {
            self.assert_same(&self.on(ground, backend), &expected, format_args!("{what} on {backend}"));
        }
        expected
    }
}

pub struct Answers {
    /// The float lanes of [`OUTPUTS`], in order.
    pub floats: [Vec<f32>; 13],
    pub status: Vec<Status>,
    pub object: Vec<u32>,
    pub triangle: Vec<u32>,
    pub summary: Summary,
}

/// One lane of [`Answers`].
pub type Answer = ([f32; 13], Status, u32, u32);

impl Answers {
    pub fn height(&self) -> &[f32] {
        &self.floats[0]
    }

    pub fn lane(&self, lane: usize) -> Answer {
        let floats = self.floats.each_ref().map(|values| values[lane]);
        (floats, self.status[lane], self.object[lane], self.triangle[lane])
    }
}

pub fn answer_of(sample: &Sample) -> Answer {
    let Sample { height, normal: [nx, ny, nz], pitch, roll, rotation: [x, y, z, w], .. } = *sample;
    let floats = [height, nx, ny, nz, pitch, roll, x, y, z, w, sample.slope, sample.grade, sample.camber];
    (floats, sample.status, sample.object, sample.triangle)
}

#[track_caller]
pub fn assert_same_answer(found: Answer, expected: Answer, what: impl Display) {
    let bits =
        |(floats, status, object, triangle): Answer| (floats.map(f32::to_bits), status, object, triangle);
    assert!(bits(found) == bits(expected), "{what}\n   found {found:?}\nexpected {expected:?}");
}
