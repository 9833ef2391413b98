//! A wedge of a viewshed, with every ray and every point of every row.

use crate::batch::{Eye, Sight};
use crate::math::{clamp, greater};

/// `side` is 1 for the rows from the eye's on, and -1 for those from the eye's back.
pub(crate) fn wedge(
    (sight, eye, side): (&Sight, &Eye, isize),
    horizon: &mut [f32],
    height: impl Fn(usize, usize) -> f32,
    mut see: impl FnMut(usize, usize),
) {
    let ([columns, rows], [x, z], mut rays) = (sight.size, eye.place, Sight::FIRST_RAYS);
    let between = |at: f32, most: usize, value: &dyn Fn(usize) -> f32| {
        let before = (at as usize).min(most);
        value(before) + (value(before + 1) - value(before)) * (at - before as f32)
    };
    horizon.fill(Sight::NO_HORIZON);
    for (passed, row) in (0..rows)
        .map(|step| if side > 0 { step } else { rows - 1 - step })
        .filter(|&row| (row as f32 - z) * side as f32 >= 0.0)
        .enumerate()
    {
        let distance = (row as f32 - z).abs();
        if rays < Sight::rays(passed) {
            (0..=2 * rays)
                .rev()
                .for_each(|ray| horizon[ray] = between(ray as f32 * 0.5, rays, &|ray| horizon[ray]));
            rays *= 2;
        }
        let (per_row, half, ahead) =
            (1.0 / greater(distance, 1e-6), rays as f32 * 0.5, distance * sight.spacing[1]);
        let square = |aside: f32| (aside * sight.spacing[0]) * (aside * sight.spacing[0]) + ahead * ahead;
        let drop = |aside: f32| if sight.drop == 0.0 { 0.0 } else { square(aside) * sight.drop };
        let chord = (eye.radius * eye.radius - ahead * ahead).sqrt() / sight.spacing[0];
        for column in 0..columns {
            let aside = column as f32 - x;
            if aside.abs() <= chord
                && (aside.abs() < distance
                    || (aside.abs() == distance && sight.has_diagonals && (distance > 0.0 || side > 0)))
            {
                let slope = ((height(column, row) - (eye.y - sight.target)) - drop(aside)) * per_row;
                let ray = aside * (per_row * (half * Sight::INSIDE)) + half;
                if slope >= between(ray, rays, &|ray| horizon[ray]) {
                    see(column, row);
                }
            }
        }
        for (ray, steepest) in horizon[..=rays].iter_mut().enumerate().filter(|_| distance >= Sight::NEAREST)
        {
            let aside = (ray as f32 - half) / half * distance;
            let ground = between(clamp(aside + x, 0.0, (columns - 1) as f32), columns - 2, &|column| {
                height(column, row)
            });
            *steepest = greater(((ground - eye.y) - drop(aside)) * per_row, *steepest);
        }
    }
}
