//! `groundline cast`.

use crate::support::{Folder, assert_close};

#[test]
fn each_ray_gets_a_row_with_its_first_hit() {
    let rays = "x,y,z,dx,dy,dz,length\n2,9,3,0,-8,0,\n8,4,3,-3,0,-4,inf\n2,9,3,0,-1,0,3.9\n2,1,3,0,1,0,4\n2,9,3,0,0,0,1\n";
    let run = Folder::new().run("cast storeys.obj", rays).ok();
    let expected = [
        "status,distance,x,y,z,nx,ny,nz,object",
        "hit,4,2,5,3,0,1,0,deck",
        "miss,inf,NaN,NaN,NaN,0,1,0,",
        "miss,inf,NaN,NaN,NaN,0,1,0,",
        "hit,4,2,5,3,0,-1,0,deck",
        "invalid,NaN,NaN,NaN,NaN,0,1,0,",
    ];
    assert_eq!(run.out.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_radius_sweeps_a_sphere() {
    let folder = Folder::new();
    folder.write_grid("slope.asc", 2, &[0.0, 10.0, 0.0, 10.0]);
    let rays = "DX;DY;DZ;Radius;X;Y;Z\r\n0;-1;0;0,0;5;20;5\r\n0;-1;0;1,0;5;20;5\r\n";
    let run = folder.run("cast slope.asc --spacing 10 --surface main", rays).ok();
    assert_close(&run.numbers("distance"), &[15.0, 15.0 - std::f32::consts::SQRT_2], 1e-4);
    assert_close(&run.numbers("x"), &[5.0, 5.0 + std::f32::consts::FRAC_1_SQRT_2], 1e-4);
}

#[test]
fn a_seventh_number_needs_a_name() {
    let folder = Folder::new();
    assert_eq!(folder.run("cast storeys.obj", "8 2 3 0 -1 0\n").ok().numbers("distance"), [2.0]);
    folder.run("cast storeys.obj", "8 2 3 0 -1 0 1\n").fails_with(&["--columns x,y,z,dx,dy,dz,length"]);
    folder.run("cast storeys.obj", "x,y,z\n8,2,3\n").fails_with(&["line 1", "x,y,z,dx,dy,dz"]);
}
