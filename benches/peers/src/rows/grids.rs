//! Height and normal on grids.

use groundline::{Diagonal, Surface};

use super::{enter_backends, enter_peers, scattered};
use crate::Outcome;
use crate::common::baseline::ScalarGrid;
use crate::common::queries::BATCH_LEN;
use crate::common::scenes::{GridScene, SKY};
use crate::contender::Contender::{Limit, Parry, Scalar};
use crate::contender::{Goal, goal};
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;
use crate::structures::{Peers, Site};

const IN_CACHE: &[Goal] = &[goal(Scalar, 5.0, 8.0), goal(Parry, 45.0, 70.0)];
const IN_MEMORY: &[Goal] = &[goal(Scalar, 2.5, 4.0)];

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    for (side, goals) in [(257, IN_CACHE), (1025, IN_CACHE), (4097, IN_MEMORY)] {
        let label = format!("G{side}");
        let wanted: Vec<_> =
            [("bilinear", Surface::Bilinear), ("triangles", Surface::Triangles(Diagonal::Main))]
                .into_iter()
                .map(|(kind, surface)| (format!("grid/{label}/{kind}"), surface))
                .filter(|(name, _)| options.wants_row(name))
                .collect();
        if wanted.is_empty() {
            continue;
        }
        let scene = GridScene::fractal(side);
        let (points, scalar) = (scattered(scene.area()), ScalarGrid::new(&scene));
        let cells: Vec<_> = points.iter().map(|batch| scalar.cell_indices(&batch.x, &batch.z)).collect();
        let mut site = Site::new(options, report, &label);
        if side == 257 {
            site = site.counting_leaks(&scene.to_mesh(0.0));
        }
        let grids =
            wanted.iter().map(|&(_, surface)| site.grid(&scene, surface)).collect::<Outcome<Vec<_>>>()?;
        let mut peers = Peers::default();
        site.add_height_field(&scene, &mut peers);

        for ((name, surface), grid) in wanted.iter().zip(&grids) {
            let (mut race, points) = (Race::new(options, name, BATCH_LEN), &points);
            enter_backends(&mut race, grid, points);
            if *surface == Surface::Bilinear {
                race.enter(Scalar, "", |batch, out| {
                    scalar.sample_bilinear(&points[batch].x, &points[batch].z, out)
                });
                // parry has only triangles, so the other row checks its answers.
                for (who, name, call) in peers.calls() {
                    let start = vec![SKY; BATCH_LEN];
                    race.enter_unchecked(who, &name, move |batch, out| {
                        call.ground(&points[batch], &start, out)
                    });
                }
                race.enter_unchecked(Limit, "", |batch, out| scalar.copy_corners(&cells[batch], out));
            } else {
                race.enter(Scalar, "", |batch, out| {
                    scalar.sample_triangles(&points[batch].x, &points[batch].z, out)
                });
                enter_peers(&mut race, &peers, points, SKY);
            }
            report.rows.push(race.run(goals)?);
        }
    }
    Ok(())
}
