//! Every refusal names its cause, and writes nothing.

use groundline::{
    Backend, Diagonal, Error, Footprint, Forward, Ground, HeightGrid, Output, Probe, Probes, SampleOrder,
    Status, Surface, TriangleMesh,
};

use crate::in_every_form;

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}

#[test]
fn of_a_grid_s_size() {
    let range = "but must be from 2 to 4194304 samples";
    for (columns, rows, message) in [
        (3, 2, "heights has 5 values, but 6 are needed".into()),
        (2, 2, "heights has 5 values, but 4 are needed".into()),
        (1, 5, format!("columns is 1, {range}")),
        (5, 0, format!("rows is 0, {range}")),
        (usize::MAX, usize::MAX, format!("columns is {}, {range}", usize::MAX)),
        (65_536, 65_536, "the grid's size is 65536 by 65536, but must be at most 2^30 samples".into()),
    ] {
        assert_refused(HeightGrid::builder(columns, rows).build(&[0.0; 5]), &message);
        assert_refused(HeightGrid::builder(columns, rows).build_u16(&[0; 5]), &message);
    }
}

#[test]
fn of_a_grid_s_settings() {
    let grid = HeightGrid::builder(3, 2);
    let per_cell = "but must be `PerCell` if and only if `cell_diagonals` is given";
    let too_fine = "but must be coarse enough for f32 to tell samples apart at";
    for (builder, message) in [
        (grid.spacing(0.0, 1.0), "spacing x is 0.0, but must be positive and finite"),
        (grid.spacing(1.0, -1.0), "spacing z is -1.0, but must be positive and finite"),
        (grid.spacing(NAN, 1.0), "spacing x is NaN, but must be positive and finite"),
        (grid.spacing(1.0, INFINITY), "spacing z is inf, but must be positive and finite"),
        (grid.spacing(3e38, 1.0), "spacing x is 3e38, but must be such that 3 samples end below 1e37"),
        (grid.spacing(1e-45, 1.0), &format!("spacing x is 1e-45, {too_fine} 0.0 (origin x is 0.0)")),
        (
            grid.origin([0.0, 0.0, 1e9]),
            &format!("spacing z is 1.0, {too_fine} 1000000000.0 (origin z is 1000000000.0)"),
        ),
        (grid.origin([NAN, 0.0, 0.0]), "origin x is NaN, but must be finite and within 1e37 of 0"),
        (grid.origin([0.0, 0.0, -2e37]), "origin z is -2e37, but must be finite and within 1e37 of 0"),
        (grid.origin([0.0, INFINITY, 0.0]), "origin y is inf, but must be finite"),
        (grid.height_scale(NAN), "height scale is NaN, but must be finite"),
        (grid.cut_cells(&[true; 6]), "cut cells has 6 values, but 2 are needed"),
        (grid.cell_diagonals(&[]), "cell diagonals has 0 values, but 2 are needed"),
        (
            grid.surface(Surface::Triangles(Diagonal::PerCell)),
            &format!("surface is Triangles(PerCell), {per_cell}"),
        ),
        (
            grid.cell_diagonals(&[true; 2]).surface(Surface::Bilinear),
            &format!("surface is Bilinear, {per_cell}"),
        ),
    ] {
        assert_refused(builder.build(&[0.0; 6]), message);
    }
}

#[test]
fn of_a_grid_s_heights() {
    let grid = HeightGrid::builder(3, 2);
    for (builder, value, place) in [
        (grid, INFINITY, "column 0, row 1 is inf"),
        (grid.order(SampleOrder::ZFastest), -INFINITY, "column 1, row 1 is -inf"),
        (grid.height_scale(0.0), INFINITY, "column 0, row 1 is inf"),
        (grid.height_scale(1e30), 1e30, "column 0, row 1 is inf"),
        (grid, 1e18, "column 0, row 1 is 1e18"),
    ] {
        let message = format!("the height at {place}, but must be NaN (a hole) or within 5e17 of 0");
        assert_refused(builder.build(&[0.0, NAN, 0.0, value, 0.0, 0.0]), &message);
    }
}

#[test]
fn of_a_mesh() {
    let positions = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let road = TriangleMesh::builder().object("road", &positions, &[[0, 1, 2]]);
    for (position, text) in [
        ([0.0, NAN, 0.0], "[0.0, NaN, 0.0]"),
        ([-INFINITY; 3], "[-inf, -inf, -inf]"),
        ([0.0, 0.0, 1e30], "[0.0, 0.0, 1e30]"),
    ] {
        let (positions, problem) =
            ([[0.0; 3], position], format!("is {text}, but must be finite and within 1e18 of 0"));
        assert_refused(TriangleMesh::new(&positions, &[]), &format!("vertex 1 {problem}"));
        assert_refused(
            road.clone().object("kerb", &positions, &[]).build(),
            &format!("vertex 1 of object \"kerb\" {problem}"),
        );
    }
    assert_refused(
        TriangleMesh::new(&positions, &[[0, 1, 2], [0, 3, 2]]),
        "triangle 1 has index 3, but there are 3 vertices",
    );
    for (builder, message) in [
        (
            road.clone().object("kerb", &[], &[[u32::MAX; 3]]),
            "triangle 0 of object \"kerb\" has index 4294967295, but there are 0 vertices",
        ),
        (
            road.clone().floor_max_slope(45.0),
            "floor slope is 45.0, but must be from 0 to pi / 2 radians (not degrees)",
        ),
        (
            road.clone().floor_max_slope(NAN),
            "floor slope is NaN, but must be from 0 to pi / 2 radians (not degrees)",
        ),
        (
            road.clone().floor_objects_containing("Road"),
            "floor name is \"Road\", but must be part of an object's name: [\"road\"]",
        ),
    ] {
        assert_refused(builder.build(), message);
    }
    let many = vec![[0, 1, 2]; 1 << 16];
    let huge = (0..1024).fold(road, |builder, _| builder.object("", &positions, &many));
    assert_refused(huge.build(), "the mesh's size is 67108865 triangles, but must be at most 67108864");
}

/// Lanes for a call to write to: four of the right length, 2, and one too long.
#[derive(Debug, PartialEq)]
struct Lanes {
    good: [[f32; 2]; 4],
    long: [f32; 3],
    numbers: [u32; 3],
    status: [Status; 3],
}

/// Every way to make the call refuses it with this message, and leaves the lanes as they were.
#[track_caller]
fn assert_call_refused(probes: Probes<'_>, output: impl Fn(&mut Lanes) -> Output<'_>, message: &str) {
    let fresh =
        || Lanes { good: [[-7.0; 2]; 4], long: [-7.0; 3], numbers: [7; 3], status: [Status::Buried; 3] };
    for ground in in_every_form(2, |x, _| x) {
        let mut lanes = fresh();
        assert_refused(ground.sample(probes, output(&mut lanes)), message);
        #[cfg(feature = "rayon")]
        assert_refused(ground.par_sample(probes, output(&mut lanes)), message);
        assert_eq!(lanes, fresh());
    }
}

fn height(lanes: &mut Lanes) -> Output<'_> {
    Output::new().height(&mut lanes.good[0])
}

#[test]
fn of_lanes_of_unequal_length() {
    let (good, long) = (&[0.5; 2], &[0.5; 3]);
    let probes = Probes::new(good, good);
    let message = |what| format!("{what} has 3 values, but 2 are needed");
    for (probes, what) in [
        (Probes::new(good, long), "z"),
        (probes.yaw(long), "yaw"),
        (probes.direction(long, good, Forward::PlusZ), "direction x"),
        (probes.direction(good, long, Forward::PlusZ), "direction z"),
        (probes.below(long, 0.5), "y"),
        (probes.below(good, 0.5).steps(long), "steps"),
        (probes.footprint_sizes(long, good), "footprint length"),
        (probes.footprint_sizes(good, long), "footprint width"),
    ] {
        assert_call_refused(probes, height, &message(what));
    }
    for what in ["height", "pitch", "roll", "slope", "grade", "camber", "status", "object", "triangle"]
        .into_iter()
        .chain(["normal x", "normal y", "normal z", "rotation x", "rotation y", "rotation z", "rotation w"])
    {
        assert_call_refused(probes, |lanes| one_too_long(what, lanes), &message(what));
    }
}

fn one_too_long<'a>(
    what: &str,
    Lanes { good: [height, a, b, c], long, numbers, status }: &'a mut Lanes,
) -> Output<'a> {
    let output = Output::new().height(height);
    match what {
        "height" => output.height(long).pitch(a),
        "pitch" => output.pitch(long),
        "roll" => output.roll(long),
        "slope" => output.slope(long),
        "grade" => output.grade(long),
        "camber" => output.camber(long),
        "status" => output.status(status),
        "object" => output.object(numbers),
        "triangle" => output.triangle(numbers),
        "normal x" => output.normal(long, a, b),
        "normal y" => output.normal(a, long, b),
        "normal z" => output.normal(a, b, long),
        "rotation x" => output.rotation(long, a, b, c),
        "rotation y" => output.rotation(a, long, b, c),
        "rotation z" => output.rotation(a, b, long, c),
        _ => output.rotation(a, b, c, long),
    }
}

#[test]
fn of_a_query_s_settings() {
    let (lane, car) = (&[0.5; 2], Footprint::new(4.0, 2.0));
    let probes = Probes::new(lane, lane);
    for (probes, message) in [
        (probes.below(lane, -0.5), "step is -0.5, but must be zero or more"),
        (probes.below(lane, NAN), "step is NaN, but must be zero or more"),
        (probes.offset(INFINITY), "offset is inf, but must be finite"),
        (
            probes.footprint(Footprint::new(-4.0, 2.0)),
            "footprint length is -4.0, but must be finite and not negative",
        ),
        (
            probes.footprint(Footprint::new(4.0, INFINITY)),
            "footprint width is inf, but must be finite and not negative",
        ),
        (probes.footprint(car.slope_limit(NAN)), "footprint slope limit is NaN, but must be zero or more"),
        (probes.steps(lane), "`steps` is set alone, but must be given with `below` or `height_in_place`"),
    ] {
        assert_call_refused(probes, height, message);
    }
    for (probes, step, message) in [
        (probes, -1.0, "step is -1.0, but must be zero or more"),
        (probes.below(lane, 0.5), 0.5, "`below` is set, but must be left out with `height_in_place`"),
    ] {
        assert_call_refused(probes, |lanes| Output::new().height_in_place(&mut lanes.good[0], step), message);
    }
}

#[test]
fn of_one_unit_is_an_invalid_sample() {
    let probe = Probe::new(0.5, 0.5).below(3.0, 0.5);
    for ground in in_every_form(2, |x, _| x) {
        for probe in [probe.below(3.0, -1.0), probe.offset(NAN), probe.footprint(Footprint::new(NAN, 1.0))] {
            let sample = ground.sample_at(probe);
            assert_eq!(
                (sample.status, sample.height, sample.normal),
                (Status::Invalid, 3.0, [0.0, 1.0, 0.0])
            );
        }
    }
}

#[test]
fn of_a_back_end() {
    assert_refused(
        "neon".parse::<Backend>(),
        "backend is \"neon\", but must be one of reference, scalar, portable, avx2, avx512",
    );
    let [ground, ..] = in_every_form(2, |x, _| x);
    for backend in [Backend::Reference, Backend::Scalar, Backend::Portable, Backend::Avx2, Backend::Avx512] {
        assert_eq!(backend.to_string().parse(), Ok(backend));
        match ground.sample(Probes::new(&[], &[]).backend(backend), Output::new()) {
            Ok(_) => assert!(Backend::available().any(|available| available == backend)),
            Err(error) => {
                assert!(Backend::available().all(|available| available != backend));
                assert!(error.to_string().starts_with(&format!("backend is {backend}")), "{error}");
            }
        }
    }
}
