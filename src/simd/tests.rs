//! Each back end's operations against plain scalar code.

use super::backend::Backend;
use super::engine::{Engine, dispatch};
use super::lookups::Lookups;
use super::scalar::Scalar;
use super::scratch::Scratch;
use super::traits::{Floats, Ints, MAX_WIDTH, Mask, Simd, set_bits};
use crate::math::trig;

const AWKWARD: [f32; 12] =
    [0.0, -0.0, 1.0, -1.5, 1.000_000_1, 1e-42, 3e38, -3e38, 0.1, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

macro_rules! on_every_backend {
    ($check:ident) => {
        for engine in Backend::available().filter_map(Engine::of) {
            dispatch!(engine, |s| $check(s));
        }
    };
}

#[test]
fn loads_and_stores_stop_at_the_end() {
    fn check<S: Simd>(s: S) {
        for (len, at) in (0..40).flat_map(|len| (0..44).chain([usize::MAX - 20]).map(move |at| (len, at))) {
            let data: Vec<u32> = (1..=len).collect();
            let loaded = s.spill_int(s.load_int(&data, at));
            assert!((0..S::WIDTH).all(|lane| loaded[lane] == data.get(at + lane).copied().unwrap_or(0)));

            let mut guarded = [0; 64];
            s.store_int(&mut guarded[..data.len()], at, s.splat_int(7));
            let written = |slot: usize| slot < data.len() && (at..at + S::WIDTH).contains(&slot);
            assert!((0..64).all(|slot| (guarded[slot] == 7) == written(slot)));
            assert_eq!(s.live(at, data.len()).count(), (0..64).filter(|&slot| written(slot)).count());
        }
    }
    on_every_backend!(check);
}

#[test]
fn records_are_stored_as_they_were_read() {
    fn check<S: Simd>(s: S) {
        let records: [_; 32] = std::array::from_fn(|lane| {
            [0, 4].map(|quad| [0, 1, 2, 3].map(|word| (8 * lane + quad + word) as f32))
        });
        let mut copies = [[[-1.0; 4]; 2]; 32];
        for at in s.vectors(records.len()) {
            s.store_records(&mut copies, at, s.transpose(|lane| &records[at + lane]));
        }
        assert_eq!(copies, records);
    }
    on_every_backend!(check);
}

#[test]
fn gathers_clamp_wild_indices() {
    fn check<S: Simd>(s: S) {
        let data: Vec<f32> = (0..10u8).map(f32::from).collect();
        let indices = [3, u32::MAX, 0, 9, 6, 7, 1 << 31, 10, 1, 2, 5, 4, 8, 1 << 30, 11, 6];
        for at in s.vectors(indices.len()) {
            let index = s.load_int(&indices, at);
            let (singles, quads) = (s.spill(s.gather(&data, index)), s.gather_quads(&data, index));
            for lane in 0..S::WIDTH {
                assert_eq!(singles[lane], indices[at + lane].min(9) as f32);
                let first = indices[at + lane].min(6) as f32;
                assert_eq!(quads.map(|part| s.spill(part)[lane]), [0.0, 1.0, 2.0, 3.0].map(|k| first + k));
            }
        }
    }
    on_every_backend!(check);
}

#[test]
fn a_run_gives_each_lane_its_pair() {
    fn check<S: Simd>(s: S) {
        let data: Vec<f32> = (0..80u8).map(f32::from).collect();
        for (eighths, are_close) in [(0, true), (3, false), (3, true), (8, false), (8, true), (15, false)] {
            let indices: [u32; MAX_WIDTH] = std::array::from_fn(|lane| 5 + lane as u32 * eighths / 8);
            let [here, next] =
                s.gather_run(&data, [5, 3], s.load_int(&indices, 0) - 2, are_close).map(|part| s.spill(part));
            for lane in 0..S::WIDTH {
                assert_eq!([here[lane], next[lane]], [indices[lane], indices[lane] + 1].map(|at| at as f32));
            }
        }
    }
    on_every_backend!(check);
}

#[test]
fn lookups_clamp_wild_indices() {
    fn check<S: Simd>(s: S) {
        let data: Vec<f32> = (0..20u8).map(f32::from).collect();
        let indices = [3, u32::MAX, 0, 9, 8, 7, 1 << 31, 20, 1, 2, 5, 4, 19, 1 << 30, 11, 6];
        let mut lookups = Lookups::<3, MAX_WIDTH>::new(&data);
        for at in s.vectors(indices.len()) {
            assert_eq!(s.spill(lookups.read(s, at)[2][3])[0], 11.0, "before it is aimed");
            lookups.aim(s, at, s.load_int(&indices, at));
            for (number, part) in lookups.read(s, at).as_flattened().iter().enumerate() {
                let expected =
                    indices[at..][..S::WIDTH].iter().map(|&index| data[index.min(8) as usize + number]);
                assert!(expected.eq(s.spill(*part)[..S::WIDTH].iter().copied()));
            }
        }
    }
    on_every_backend!(check);
}

#[test]
fn compress_keeps_the_masked_lanes_in_order() {
    fn check<S: Simd>(s: S) {
        for bits in (0..1 << S::WIDTH).step_by(if S::WIDTH > 8 { 37 } else { 1 }) {
            let mask = s.mask(bits);
            assert_eq!((mask.bits(), (!mask).count()), (bits, S::WIDTH - bits.count_ones() as usize));
            let packed = s.spill_int(s.lane_numbers(5).compress(mask));
            assert!(set_bits(bits).map(|lane| lane as u32 + 5).eq(packed[..mask.count()].iter().copied()));
        }
    }
    on_every_backend!(check);
}

#[test]
fn comparisons_agree_on_nan_and_zeros() {
    fn check<S: Simd>(s: S) {
        let (left, right): (Vec<f32>, Vec<f32>) =
            AWKWARD.iter().flat_map(|&a| AWKWARD.map(|b| (a, b))).unzip();
        for at in s.vectors(left.len()) {
            let (a, b) = (s.load(&left, at), s.load(&right, at));
            let (greater, less) = S::F::compare_products(a, a, b, s.splat(1.000_000_2));
            for lane in 0..S::WIDTH {
                let (x, y) = (left[at + lane], right[at + lane]);
                let set = |mask: S::M| mask.bits() >> lane & 1 == 1;
                assert_eq!([set(a.lt(b)), set(a.le(b)), set(a.eq(b))], [x < y, x <= y, x == y]);
                assert_eq!(s.spill(a.min(b))[lane].to_bits(), if x < y { x } else { y }.to_bits());
                assert_eq!(s.spill(a.max(b))[lane].to_bits(), if x > y { x } else { y }.to_bits());
                let products = (f64::from(x) * f64::from(x), f64::from(y) * f64::from(1.000_000_2_f32));
                assert_eq!([set(greater), set(less)], [products.0 > products.1, products.0 < products.1]);
            }
        }
    }
    on_every_backend!(check);
}

#[test]
fn floors_and_conversions_agree() {
    fn check<S: Simd>(s: S) {
        let values =
            [0.0, 0.5, 1.0, 1.5, 2.5, 1e-45, 0.999_999_94, 4_000_000.5].map(|value: f32| [value, -value]);
        let values = values.as_flattened();
        for at in s.vectors(values.len()) {
            let value = s.load(values, at);
            let (floors, wholes) = (s.spill(value.floor()), s.spill(value.abs().to_int().to_float()));
            for (lane, value) in values[at..][..S::WIDTH].iter().enumerate() {
                assert_eq!((floors[lane], wholes[lane]), (value.floor(), value.abs().trunc()));
            }
        }
    }
    on_every_backend!(check);
}

#[test]
fn trigonometry_is_within_its_stated_error() {
    for step in -50_000..=50_000 {
        let angle = step as f32 * 0.02;
        let (sin, cos) = trig::sin_cos(Scalar.splat(angle));
        assert!((f64::from(sin.0) - f64::from(angle).sin()).abs() < 2e-7, "sin {angle}");
        assert!((f64::from(cos.0) - f64::from(angle).cos()).abs() < 2e-7, "cos {angle}");
        let slope = angle * angle * angle * 1e-7;
        assert!((f64::from(trig::atan(Scalar.splat(slope)).0) - f64::from(slope).atan()).abs() < 2e-7);
    }
    for huge in [1e7, -3e9, 1e20, f32::MAX, f32::MIN] {
        let (sin, cos) = trig::sin_cos(Scalar.splat(huge));
        assert!((sin.0.hypot(cos.0) - 1.0).abs() < 1e-6, "{huge}");
    }
}

#[test]
fn scratch_lanes_are_zeroed_whole_vectors() {
    let mut scratch = Scratch::<3, 64>::new();
    for len in [64, 0, 1, 17, 64] {
        for lane in scratch.lanes(len) {
            assert_eq!(lane, vec![0.0; len.next_multiple_of(MAX_WIDTH)]);
            lane.fill(1.0);
        }
    }
}
