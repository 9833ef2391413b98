//! One frame, by ray casts, in flat tones that a GIF packs well.

use glam::{Vec2, Vec3};

use super::shapes::Paint;

pub const WIDTH: u16 = 528;
pub const HEIGHT: u16 = 224;

/// Pixels between the first rays.
const COARSEST: usize = 4;
const SUN: Vec3 = Vec3::new(-0.12, 0.7, -0.704);
const TONES: usize = 5;
const HAZES: usize = 4;
const SKIES: usize = 10;
const HORIZON: Vec3 = Vec3::new(250.0, 232.0, 205.0);
const ZENITH: Vec3 = Vec3::new(128.0, 190.0, 228.0);

/// Red, green and blue: the sky's bands, then each paint in each tone and haze.
pub fn palette() -> Vec<u8> {
    let sky = (0..SKIES).map(|band| HORIZON.lerp(ZENITH, band as f32 / (SKIES - 1) as f32));
    let surfaces = (0..Paint::ALL.len() * TONES * HAZES).map(|index| {
        let (paint, tone, haze) = (Paint::ALL[index / (TONES * HAZES)], index / HAZES % TONES, index % HAZES);
        let light =
            Vec3::new(0.50, 0.58, 0.72).lerp(Vec3::new(1.06, 1.03, 0.95), tone as f32 / (TONES - 1) as f32);
        (colour(paint) * light).lerp(Vec3::new(190.0, 208.0, 222.0), [0.0, 0.14, 0.34, 0.56][haze])
    });
    sky.chain(surfaces).flat_map(|colour| colour.to_array().map(|channel| channel as u8)).collect()
}

fn colour(paint: Paint) -> Vec3 {
    Vec3::from(match paint {
        Paint::Grass => [122.0, 178.0, 88.0],
        Paint::Meadow => [164.0, 194.0, 96.0],
        Paint::Rock => [150.0, 146.0, 160.0],
        Paint::Road => [104.0, 104.0, 116.0],
        Paint::White => [246.0, 242.0, 232.0],
        Paint::Stone => [226.0, 184.0, 140.0],
        Paint::Needles => [52.0, 128.0, 92.0],
        Paint::Red => [244.0, 72.0, 52.0],
        Paint::Glass => [58.0, 92.0, 124.0],
        Paint::Rubber => [52.0, 46.0, 50.0],
        Paint::Water => [72.0, 160.0, 204.0],
    })
}

/// A scene at one moment.
pub trait Shot {
    /// Where the camera is, and what it looks at.
    fn camera(&self) -> [Vec3; 2];
    /// The distance to the first surface along a unit direction, its paint and its normal.
    fn look(&self, from: Vec3, direction: Vec3) -> Option<(f32, Paint, Vec3)>;
    /// Whether anything nearby stands between a point and the sun.
    fn is_shaded(&self, point: Vec3, sun: Vec3) -> bool;
}

/// Indices into the palette, row by row.
pub fn paint(shot: &impl Shot) -> Vec<u8> {
    let [camera, target] = shot.camera();
    let forward = (target - camera).normalize();
    let right = forward.cross(Vec3::Y).normalize();
    let (up, size) = (right.cross(forward), Vec2::new(WIDTH.into(), HEIGHT.into()));
    let (width, height) = (usize::from(WIDTH), usize::from(HEIGHT));
    let mut pixels = vec![0; width * height];
    // Most of the picture is flat, so a pixel gets a ray only if those around it on a coarser lattice differ.
    for step in [COARSEST, COARSEST / 2, 1] {
        let rows = (0..height).step_by(step);
        for (x, y) in rows.flat_map(|y| (0..width).step_by(step).map(move |x| (x, y))) {
            let (left, top) = (x - x % (2 * step), y - y % (2 * step));
            let (far_x, far_y) = (2 * x - left, 2 * y - top);
            let agree = |first: u8| {
                [(far_x, top), (left, far_y), (far_x, far_y)]
                    .iter()
                    .all(|&(x, y)| pixels[y * width + x] == first)
            };
            let first = pixels[top * width + left];
            pixels[y * width + x] = if step < COARSEST && far_x < width && far_y < height && agree(first) {
                first
            } else {
                let at = (Vec2::new(x as f32, y as f32) + 0.5 - size / 2.0) / size.y * 0.95;
                pixel(shot, camera, (forward + right * at.x - up * at.y).normalize()) as u8
            };
        }
    }
    pixels
}

fn pixel(shot: &impl Shot, camera: Vec3, direction: Vec3) -> usize {
    let Some((distance, paint, normal)) = shot.look(camera, direction) else {
        return ((direction.y * 28.0 - 0.5) as usize).min(SKIES - 1);
    };
    let shaded = distance < 90.0 && shot.is_shaded(camera + direction * distance + normal * 0.05, SUN);
    let steps = if paint == Paint::Road { [0.0; 4] } else { [0.05, 0.35, 0.58, 0.78] };
    let tone = steps.iter().filter(|&&step| normal.dot(SUN) > step).count();
    let tone = if shaded { tone.min(1) } else { tone };
    let haze = [50.0, 85.0, 125.0].iter().filter(|&&step| distance > step).count();
    SKIES + (paint as usize * TONES + tone) * HAZES + haze
}
