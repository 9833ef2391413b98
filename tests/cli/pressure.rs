//! Too little memory, files beyond a limit, and interruptions.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Folder, Run};

/// Runs the command with so many megabytes of address space, and on one thread, since each takes some.
fn run_within(megabytes: usize, folder: &Folder, arguments: &str) -> Run {
    let mut shell = Command::new("sh");
    let script = format!("ulimit -c 0 && ulimit -v {} && exec \"$0\" {arguments}", megabytes << 10);
    shell.current_dir(folder.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_groundline")]);
    shell.envs([("RAYON_NUM_THREADS", "1"), ("MALLOC_ARENA_MAX", "1"), ("RUST_BACKTRACE", "0")]);
    shell.output().unwrap().into()
}

/// The megabytes that the program takes with next to no input, which depend on the build and the machine.
static BASELINE: LazyLock<usize> = LazyLock::new(|| {
    let folder = Folder::new();
    let caps: Vec<_> = (0..2048).collect();
    // The margin is for the pool's thread, which the command does without under the very least cap.
    3 + caps.partition_point(|&cap| run_within(cap, &folder, "info ramp.obj").code != Some(0))
});

/// Raises the cap 2 MB at a time until the command succeeds, so that it falls on each large block in turn. Until
/// then, each run must end in an error and leave the files alone.
///
/// A cap may leave room for a large block but not for the few small, fixed ones after it. That gap is under a
/// megabyte wide, so a run that aborts is repeated with one more. A large block would abort both.
#[track_caller]
fn assert_refused_until_it_fits(folder: &Folder, arguments: &str) {
    let files = folder.write("out.png", "old").file_count();
    for (refusals, cap) in (*BASELINE..*BASELINE + 200).step_by(2).enumerate() {
        let mut run = run_within(cap, folder, arguments);
        if run.code.is_none() {
            run = run_within(cap + 1, folder, arguments);
        }
        if run.code == Some(0) {
            return assert!(refusals >= 2, "{arguments}: the cap fell on too few blocks");
        }
        assert!(run.code == Some(1) && run.err.contains("memory"), "{arguments}, in {cap} MB: {}", run.err);
        assert_eq!((folder.read("out.png"), folder.file_count()), (b"old".to_vec(), files), "{arguments}");
    }
    panic!("{arguments}: no cap was enough");
}

/// An OBJ of `side` by `side` vertices.
fn hills(side: usize) -> String {
    let vertices = (0..side * side).map(|k| format!("v {} {} {}\n", k % side, k % 7, k / side));
    let face = |k| format!("f {k} {} {} {}\n", k + side, k + side + 1, k + 1);
    vertices.chain((1..side * (side - 1)).filter(|k| k % side != 0).map(face)).collect()
}

#[test]
fn too_little_memory_to_load_a_heightmap_is_an_error() {
    let folder = Folder::new();
    image::GrayImage::new(1024, 1024).save(folder.path("flat.png")).unwrap();
    folder.write("strip.r16", vec![0; 4_000_000]).write("points.csv", "x,z\n1,1\n");
    assert_refused_until_it_fits(&folder, "info flat.png");
    assert_refused_until_it_fits(&folder, "sample strip.r16 points.csv --size 1000000,2 -o out.png");
}

#[test]
fn too_little_memory_to_load_a_mesh_is_an_error() {
    let folder = Folder::new();
    folder.write("small.obj", hills(125)).write("large.obj", hills(200));
    folder.write("rays.csv", "x,y,z,dx,dy,dz\n1,9,1,0,-1,0\n");
    assert_refused_until_it_fits(&folder, "info small.obj");
    assert_refused_until_it_fits(&folder, "cast large.obj rays.csv -o out.png");
}

#[test]
fn too_little_memory_to_plot_is_an_error() {
    let folder = Folder::new();
    folder.write("points.csv", "x,z\n1,1\n");
    assert_refused_until_it_fits(&folder, "plot ramp.obj --pixels 1024 --points points.csv -o out.png");
}

#[test]
fn too_little_memory_to_convert_is_an_error() {
    assert_refused_until_it_fits(&Folder::new(), "convert ramp.obj --bake 0.01 -o out.png");
}

#[test]
fn too_little_memory_for_a_normal_map_is_an_error() {
    let folder = Folder::new();
    folder.write("points.csv", "x,z\n1,1\n");
    assert_refused_until_it_fits(&folder, "normals ramp.obj --pixels 1024,1024 -o out.png");
    std::fs::rename(folder.path("out.png"), folder.path("normals.png")).unwrap();
    assert_refused_until_it_fits(&folder, "sample ramp.obj points.csv --normal-map normals.png -o out.png");
}

#[test]
fn too_little_memory_to_bench_is_an_error() {
    let folder = Folder::new();
    folder.write_grid("flat.asc", 2, &[0.0; 4]);
    assert_refused_until_it_fits(&folder, "bench flat.asc --batch 131072 --seconds 0");
}

#[test]
fn a_file_beyond_a_limit_is_refused_before_it_is_read() {
    let folder = Folder::new();
    let stl = [&[0; 80][..], &60_000_000_u32.to_le_bytes()].concat();
    for (name, start, length, flag) in [
        ("a.r16", &b""[..], 2 * 30_000 * 30_000, "--max-samples"),
        ("a.raw", b"", 30_001 * 30_001, "--max-samples"),
        ("a.r32", b"", 3_000_000_001, "--size"),
        ("a.hgt", b"", 2 * 30_000 * 30_000, "--max-samples"),
        ("a.pgm", b"P5 40000 40000 255\n", 1_600_000_019, "--max-samples"),
        ("a.stl", &stl, 3_000_000_084, "--max-triangles"),
    ] {
        // The rest is a hole in the file, which takes no room on the disk.
        std::fs::File::options()
            .write(true)
            .open(folder.write(name, start).path(name))
            .unwrap()
            .set_len(length)
            .unwrap();
        run_within(*BASELINE + 400, &folder, &format!("info {name}")).fails_with(&[flag]);
    }
}

#[test]
fn an_interrupted_run_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    let files = folder.write("out.csv", "old").file_count();
    let mut child = folder.command("sample ramp.obj -o out.csv").spawn().unwrap();
    // More than a pipe and the reader's buffer hold, so the command is writing rows when this returns.
    let mut input = child.stdin.take().unwrap();
    input.write_all(format!("x,z\n{}", "1.00000000000,1\n".repeat(20_000)).as_bytes()).unwrap();
    child.kill().unwrap();
    assert!(child.wait().unwrap().signal().is_some());
    assert_eq!((folder.read("out.csv"), folder.file_count()), (b"old".to_vec(), files));
}
