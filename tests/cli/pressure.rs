//! Too little memory, files beyond a limit, and interruptions.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::support::{Folder, Run};

/// Runs `info` with so many megabytes of address space, and on one thread, since each takes some.
fn info_within(megabytes: usize, folder: &Folder, name: &str) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -v {} && exec \"$0\" info \"$1\"", megabytes << 10)]);
    shell.arg(env!("CARGO_BIN_EXE_groundline")).arg(folder.path(name));
    shell.envs([("RAYON_NUM_THREADS", "1"), ("MALLOC_ARENA_MAX", "1")]).output().unwrap().into()
}

#[test]
fn too_little_memory_is_an_error_at_every_stage() {
    let folder = Folder::new();
    image::GrayImage::new(2048, 2048).save(folder.path("flat.png")).unwrap();
    let vertices: String = (0..200 * 200).map(|k| format!("v {} {} {}\n", k % 200, k % 7, k / 200)).collect();
    let face = |k| format!("f {k} {} {} {}\n", k + 200, k + 201, k + 1);
    folder.write(
        "hills.obj",
        vertices + &(1..200 * 199).filter(|k| k % 200 != 0).map(face).collect::<String>(),
    );
    let least =
        (8..200).step_by(4).find(|&megabytes| info_within(megabytes, &folder, "ramp.obj").code == Some(0));
    for name in ["flat.png", "hills.obj"] {
        let runs = (least.unwrap()..400).step_by(3).map(|megabytes| info_within(megabytes, &folder, name));
        let refusals =
            runs.take_while(|run| !run.out.contains("bounds")).map(|run| run.fails_with(&[name, "memory"]));
        assert!((3..40).contains(&refusals.count()), "{name}");
    }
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
        info_within(400, &folder, name).fails_with(&[flag]);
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
