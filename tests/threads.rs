//! No plain call starts rayon's global pool. The pool belongs to the process, so this binary has one test.
#![cfg(all(feature = "rayon", not(target_family = "wasm")))]

use groundline::{Ground, HeightGrid, Normals, Output, Probes, TriangleMesh};

#[test]
fn only_a_build_that_asks_for_threads_uses_them() {
    let heights: Vec<f32> = (0..129 * 129).map(|sample| (sample % 7) as f32).collect();
    let (positions, triangles) = HeightGrid::builder(129, 129).build(&heights).unwrap().triangles();
    assert_eq!(triangles.len(), 32_768);
    let [x, z] =
        [113, 127].map(|wrap| (0..20_000).map(|unit| (unit % wrap) as f32 + 0.3).collect::<Vec<_>>());
    let answers = |mesh: &TriangleMesh| {
        let [mut height, mut nx, mut ny, mut nz] = [(); 4].map(|()| vec![0.0; x.len()]);
        let output = Output::new().height(&mut height).normal(&mut nx, &mut ny, &mut nz);
        mesh.sample(Probes::new(&x, &z).normals(Normals::Smooth), output).unwrap();
        ([height, nx, ny, nz], mesh.memory_bytes())
    };

    let plain = answers(&TriangleMesh::new(&positions, &triangles).unwrap());
    #[cfg(feature = "obj")]
    {
        let vertices = positions.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        let faces = triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        let file: String = vertices.chain(faces).collect();
        groundline::io::load_bytes(file.as_bytes(), "hills.obj", &groundline::io::Options::new()).unwrap();
    }
    rayon::ThreadPoolBuilder::new().num_threads(3).build_global().expect("the global pool has not started");

    let threaded = TriangleMesh::builder().object("", &positions, &triangles).parallel(true).build().unwrap();
    assert!(answers(&threaded) == plain);
}
