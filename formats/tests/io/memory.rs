//! Files whose bookkeeping, rather than their geometry, needs more memory than there is.

use std::process::Command;

use groundline_formats::FileErrorKind;

use super::*;

const IS_CAPPED: &str = "GROUNDLINE_TEST_IS_CAPPED";

/// It runs itself again, in 128 MB of address space.
#[test]
fn too_little_memory_is_an_error() {
    if std::env::var_os(IS_CAPPED).is_none() {
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -v 131072 && exec \"$0\" --exact memory::too_little_memory_is_an_error"]);
        shell.arg(std::env::current_exe().unwrap()).envs([(IS_CAPPED, "1"), ("MALLOC_ARENA_MAX", "1")]);
        let output = shell.env("RUST_BACKTRACE", "0").output().unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    }
    const COUNT: usize = 1 << 20;
    let chunk =
        |id: u16, body: &[u8]| [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), body].concat();
    let files: [(&str, &dyn Fn() -> Vec<u8>); 4] = [
        ("frames.x", &|| format!("xof 0303txt 0032\n{}", "Frame{}".repeat(COUNT)).into()),
        ("nodes.gltf", &|| format!(r#"{{"nodes":[{}{{}}]}}"#, "{},".repeat(COUNT)).into()),
        ("keys.3ds", &|| chunk(0x4D4D, &chunk(0xB000, &chunk(0xB002, &[]).repeat(COUNT)))),
        ("tag.tif", &|| {
            // The width is a list of bytes, each of which is widened to eight.
            let length = 20 * COUNT;
            let head =
                [b"II*\0\x08\0\0\0\x01\0\0\x01\x01\0", &(length as u32).to_le_bytes()[..], &[26, 0, 0, 0]];
            let mut file = head.concat();
            file.resize(26 + length, 0);
            file
        }),
    ];
    for (name, write) in files {
        let error = refusal(name, write(), "too little free memory");
        assert_eq!(error.kind(), FileErrorKind::Io(std::io::ErrorKind::OutOfMemory));
    }
}
