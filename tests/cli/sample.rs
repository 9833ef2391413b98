//! `groundline sample`.

use std::io::{BufRead, BufReader, Write};

use groundline::{Backend, Ground, io};

use crate::support::{Folder, RAMP, Run, assert_close, assert_has};

#[test]
fn each_point_gets_a_row_with_its_status() {
    let run = Folder::new()
        .run("sample storeys.obj", "x,z,y\n2,2,0\n2,2,4.6\n2,2,-3\n20,2,7\nnan,2,0\n2,2,\n20,2,\n")
        .ok();
    assert_eq!(run.out.lines().nth(1), Some("2,2,hit,0,0,1,0,0,0,floor"));
    assert_eq!(run.column("status"), ["hit", "hit", "buried", "miss", "invalid", "hit", "miss"]);
    assert_eq!(run.column("height"), ["0", "5", "0", "7", "0", "5", "NaN"]);
    assert_eq!(run.column("object"), ["floor", "deck", "floor", "", "", "deck", ""]);
    assert_has(&run.err, &["line 7", "y is empty"]);
}

#[test]
fn numbers_read_back_as_the_library_gave_them_on_every_back_end() {
    let folder = Folder::new();
    let ramp = io::load(folder.path("ramp.obj"), &io::Options::new()).unwrap();
    let places: Vec<f32> = (1..4200).map(|i| 10.0 / i as f32).collect();
    let table: String = places.iter().map(|at| format!("{at},{at}\n")).collect();
    let heights: Vec<_> = places.iter().map(|&at| ramp.height_at(at, at).unwrap()).collect();
    for backend in Backend::available() {
        let run = folder.run(&format!("sample ramp.obj - --backend {backend}"), &table).ok();
        assert_eq!((&run.numbers("x"), &run.numbers("height")), (&places, &heights));
    }
}

#[test]
fn query_options_reach_the_query() {
    let folder = Folder::new();
    let run = folder.run("sample ramp.obj --degrees", "x,z,yaw\n5,5,90\n").ok();
    assert_close(&[run.numbers("pitch")[0], run.numbers("roll")[0]], &[-45.0, -54.7356], 1e-3);
    assert_eq!(folder.run("sample storeys.obj --step 0", "x,z,y\n2,2,4.6\n").numbers("height"), [0.0]);
    assert_eq!(
        folder.run("sample storeys.obj --above 2 --fallback -1", "2,2\n-2,2\n").numbers("height"),
        [7.0, -1.0]
    );
    folder.write_grid("crest.asc", 2, &[0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 1.0, 1.0, 0.0, 0.0]);
    let pitch = |options| {
        folder.run(&format!("sample crest.asc --degrees {options}"), "0.5,1.99\n").numbers("pitch")[0]
    };
    assert_close(&[pitch(""), pitch("--footprint 2,0")], &[-45.0, -0.573], 1e-3);
    assert!(pitch("--smooth").abs() < 1.0);
}

#[test]
fn reader_options_reach_the_reader() {
    let folder = Folder::new();
    folder
        .write_grid("cell.asc", 2, &[0.0, 0.0, 0.0, 1.0])
        .write("wide.r16", [0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6]);
    for (arguments, point, height) in [
        ("storeys.obj --floor floor", "2,2", "0"),
        ("storeys.obj --mirror-z --scale 2 --offset -1,-2,0", "8,-19", "8"),
        ("ramp.obj --up z", "0,-10", "5"),
        ("cell.asc", "0.5,0.5", "0.25"),
        ("cell.asc --surface main", "0.5,0.5", "0.5"),
        ("cell.asc --surface anti", "0.5,0.5", "0"),
        ("cell.asc --spacing 2,4 --origin -2,10,-4 --height-scale -3", "0,0", "7"),
        ("cell.asc --height-range -5,5 --flip-rows", "1,0", "5"),
        ("cell.asc --outside clamp", "9,9", "1"),
        ("cell.asc --nodata 1", "0.5,0.5", "NaN"),
        ("wide.r16 --size 3,2 --byte-order big", "2,1", "6"),
        ("wide.r16 --format r8 --size 6x2", "5,1", "6"),
    ] {
        assert_eq!(
            folder.run(&format!("sample {arguments}"), point).ok().column("height"),
            [height],
            "{arguments}"
        );
    }
}

#[test]
fn errors_name_the_file_and_the_flag() {
    let folder = Folder::new();
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    for (arguments, words) in [
        ("sample none.obj", &["none.obj"][..]),
        ("sample ramp.obj none.csv", &["cannot read none.csv"]),
        ("sample bad.obj", &["bad.obj, line 2"]),
        ("sample ramp.obj --spacing 2", &["ramp.obj", "--spacing"]),
        ("sample ramp.obj --floor road", &["road", "--floor"]),
        ("sample ramp.obj --max-triangles 1", &["--max-triangles"]),
        ("sample ramp.obj --step -1", &["--step", "negative"]),
        ("sample ramp.obj --footprint 4", &["--footprint", "2 numbers"]),
        ("sample ramp.obj --backend gpu", &["--backend", "portable"]),
        ("sample ramp.obj -o ramp.obj", &["ramp.obj is an input"]),
        ("sample ramp.obj -o none/out.csv", &["cannot write none/out.csv"]),
    ] {
        assert_eq!(folder.run(arguments, "x,z\n1,1\n").fails_with(words).out, "");
    }
}

#[test]
fn object_names_are_plain_text_in_a_spreadsheet() {
    let folder = Folder::new();
    for (name, cell) in [
        ("Cube.001", "Cube.001"),
        ("rock, \"big\"", "rock, \"big\""),
        ("=SUM(A1)", "'=SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("@home;+1", "'@home;'+1"),
        ("a\x1b[2J", "a [2J"),
    ] {
        folder.write("named.obj", RAMP.replace("ramp", name));
        assert_eq!(folder.run("sample named.obj", "1,1\n").ok().column("object"), [cell]);
    }
}

#[test]
fn a_row_is_answered_before_the_next_is_sent_and_a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("sample storeys.obj").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    input.write_all(b"x,z\r\n1.125,1\r\n").unwrap();
    assert_eq!(lines.nth(1).unwrap().unwrap(), "1.125,1,hit,5,0,1,0,0,0,deck");
    drop(lines);
    while input.write_all(b"2,2\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_failed_run_leaves_the_old_file_whole() {
    let folder = Folder::new();
    let files = folder.write("out.csv", "old").file_count();
    let table = format!("x,z\n{}", "1,1\n".repeat(5000));
    folder.run("sample ramp.obj -o out.csv", format!("{table}oops,1\n")).fails_with(&["line 5002"]);
    assert_eq!((folder.read("out.csv"), folder.file_count()), (b"old".to_vec(), files));
    folder.run("sample ramp.obj -o out.csv", &table).ok();
    assert_eq!((folder.read("out.csv").lines().count(), folder.file_count()), (5001, files));
}

#[cfg(unix)]
#[test]
fn writing_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let real = folder.write("real.csv", "old").path("real.csv");
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, folder.path("link.csv")).unwrap();
    folder.run("sample ramp.obj -o link.csv", "1,1\n").ok();
    assert!(folder.path("link.csv").is_symlink() && folder.read("real.csv").starts_with(b"x,z,status"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn an_input_is_not_written_over_when_it_comes_by_redirection_or_another_name() {
    let (folder, table) = (Folder::new(), "x,y,z,dx,dy,dz\n1,50,1,0,-1,0\n");
    folder.write("in", table).write("other", "old");
    let redirected = |arguments: &str| {
        let input = std::fs::File::open(folder.path("in")).unwrap();
        Run::from(folder.command(arguments).stdin(input).output().unwrap())
    };
    for command in ["sample ramp.obj", "cast ramp.obj", "cast ramp.obj -", "plot ramp.obj --points -"] {
        redirected(&format!("{command} -o in")).fails_with(&["in is an input"]);
        assert_eq!(folder.read("in"), table.as_bytes());
        redirected(&format!("{command} -o other")).ok();
    }
    std::fs::hard_link(folder.path("ramp.obj"), folder.path("twin")).unwrap();
    folder.run("sample ramp.obj -o twin", table).fails_with(&["twin is an input"]);
    // Standard input is no input once a table is named.
    folder.write("named", table);
    redirected("sample ramp.obj named -o in").ok();
}

#[test]
fn rows_are_not_appended_to_an_input() {
    let folder = Folder::new();
    folder.write("in", "x,y,z,dx,dy,dz\n1,9,1,0,-1,0\n").write("other", "");
    let appended = |arguments: &str, name: &str| {
        let output = std::fs::File::options().append(true).open(folder.path(name)).unwrap();
        Run::from(folder.command(arguments).stdout(output).output().unwrap())
    };
    for command in ["sample ramp.obj in", "cast ramp.obj in -o -"] {
        for input in ["in", "ramp.obj"] {
            let before = folder.read(input);
            appended(command, input).fails_with(&["standard output is an input"]);
            assert_eq!(folder.read(input), before);
        }
        appended(command, "other").ok();
    }
    assert_eq!(String::from_utf8(folder.read("other")).unwrap().matches("status").count(), 2);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_written_to_without_waiting_to_compare_it() {
    let folder = Folder::new();
    let pipe = folder.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(|| std::fs::read(pipe).unwrap());
    folder.run("sample ramp.obj -o pipe", "x,z\n1,1\n").ok();
    assert!(reader.join().unwrap().starts_with(b"x,z,status"));
}

#[cfg(unix)]
#[test]
fn writing_follows_a_link_to_a_file_that_is_not_there_yet() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("out")).unwrap();
    std::os::unix::fs::symlink("../new.csv", folder.path("out/link.csv")).unwrap();
    folder.run("sample ramp.obj -o out/link.csv", "x,z\n1,1\n").ok();
    assert!(folder.path("out/link.csv").is_symlink() && folder.read("new.csv").starts_with(b"x,z,status"));
    std::os::unix::fs::symlink("loop", folder.path("loop")).unwrap();
    folder.run("sample ramp.obj -o loop", "x,z\n1,1\n").fails_with(&["cannot write loop"]);
}

#[test]
fn an_output_that_names_no_file_makes_none() {
    let folder = Folder::new();
    let files = folder.file_count();
    for command in ["sample", "plot", "normals"] {
        folder.run(&format!("{command} ramp.obj -o new/"), "x,z\n1,1\n").fails_with(&["new/", "directory"]);
    }
    for command in ["plot", "normals"] {
        folder.run(&format!("{command} ramp.obj -o -"), "").fails_with(&["end --output in .png"]);
    }
    assert_eq!(folder.file_count(), files);
}
