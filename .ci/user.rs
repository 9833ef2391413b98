//! The main job, as a crate outside the checkout does it.

use groundline::{Error, Footprint, Ground, HeightGrid, Output, Probes, TriangleMesh};

fn main() -> Result<(), Error> {
    // A ramp that rises by 1 for each unit along z.
    let grid = HeightGrid::builder(2, 2).spacing(16.0, 16.0).build(&[0.0, 0.0, 16.0, 16.0])?;
    let (positions, triangles) = grid.triangles();
    let mesh = TriangleMesh::new(&positions, &triangles)?;
    for ground in [&grid as &dyn Ground, &mesh] {
        let (mut height, mut pitch) = ([0.0; 2], [0.0; 2]);
        let summary = ground.sample(
            Probes::new(&[8.0, -8.0], &[4.0, 4.0]).footprint(Footprint::new(4.0, 2.0)),
            Output::new().height(&mut height).pitch(&mut pitch),
        )?;
        assert_eq!((height[0], summary.misses()), (4.0, 1));
        assert!((pitch[0].to_degrees() + 45.0).abs() < 0.001, "pitch {}", pitch[0]);
    }
    println!("A car stands on the ramp, as a grid and as a mesh.");
    Ok(())
}
