//! Viewsheds, sites, passability and arcs on any grid or mesh give the reference's bits, and an air surface is not underground.
#![no_main]

mod input;

use groundline::{
    AirSurface, Areas, Backend, Ground, Observers, Passability, Passage, Raster, Ray, Sites, Status,
    Viewsheds, cast_each,
};
use input::Input;
use libfuzzer_sys::arbitrary::Unstructured;
use libfuzzer_sys::fuzz_target;

const LANES: usize = 3;

/// Every answer, as text, which tells zeros apart and compares NaNs.
fn answers(
    ground: &dyn Ground,
    raster: Raster,
    [x, y, z, a, b, c]: &[[f32; LANES]; 6],
    [first, second, third]: [f32; 3],
    backend: Backend,
) -> String {
    let (mut text, mut seen, mut status) = (String::new(), vec![0; raster.count()], [Status::Miss; LANES]);
    let observers = Observers::new(x, z, 0.0, 0.0).radii(a).eyes(b).target(first).backend(backend);
    for observers in [observers, observers.y(y).planet_radius(second)] {
        let summary = Viewsheds::new(raster).unwrap().add(ground, observers, &mut seen, &mut status);
        text += &format!("{summary:?} {seen:?} {status:?}");
    }

    let upright = Sites::discs(x, z, 1.0).sizes(a, b).backend(backend);
    for sites in [upright, upright.yaw(c), upright.radii(a)] {
        let ([mut low, mut high, mut slope], mut hole, mut layers) =
            ([[0.0; LANES]; 3], [false; LANES], Vec::new());
        let areas = Areas::new().lowest(&mut low).highest(&mut high).slope(&mut slope).hole(&mut hole);
        let surveyed = ground.survey(sites, areas);
        let touched = ground.touching(sites, [y.into(), c.into()], &mut status, &mut layers);
        text +=
            &format!("{surveyed:?} {low:?} {high:?} {slope:?} {hole:?} {touched:?} {status:?} {layers:?}");
    }

    let ray =
        |&lane: &usize| Ray::new([x[lane], y[lane], z[lane]], [a[lane], b[lane], c[lane]]).backend(backend);
    cast_each(ground, 0..LANES, |lane| ray(lane).gravity(first), |_, hit| text += &format!("{hit:?}"));
    cast_each(ground, 0..LANES, |lane| ray(lane).planet_radius(second), |_, hit| text += &format!("{hit:?}"));

    let mut passages = vec![Passage::NoGround; raster.count()];
    let unit = Passability::new(first, second, third).water(y[0], a[0]).backend(backend);
    let filled = unit.fill(ground, raster, &mut passages);
    text + &format!("{filled:?} {passages:?}")
}

fuzz_target!(|bytes: &[u8]| {
    let mut input = Input(Unstructured::new(bytes));
    let settings = if input.byte() < 128 { [0.7, 0.5, 2.0] } else { input.floats() };
    let size = [(); 2].map(|()| 2 + usize::from(input.byte()) % 20);
    let Ok(raster) = Raster::new(size, input.floats::<2>(), input.floats().map(|spacing| 0.5 + spacing))
    else {
        return;
    };
    let lanes = [(); 6].map(|()| input.floats());
    let Some(ground) = input.ground() else { return };
    assert_eq!(
        answers(&*ground, raster, &lanes, settings, Backend::best()),
        answers(&*ground, raster, &lanes, settings, Backend::Reference)
    );

    let Ok(air) = AirSurface::new(settings[2]).build(&*ground, raster) else { return };
    for (x, z) in lanes[0].into_iter().zip(lanes[2]).filter(|&(x, z)| raster.index_at(x, z).is_some()) {
        assert!(air.height_at(x, z) >= ground.height_at(x, z), "at {x}, {z}");
    }
});
