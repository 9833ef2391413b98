//! Writes DirectX .x files.

use super::{float_bytes, integer_bytes};

pub fn text(body: &str) -> Vec<u8> {
    format!("xof 0303txt 0032\n{body}").into()
}

pub fn mesh(name: &str, positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> String {
    let vertices: Vec<_> = positions.iter().map(|[x, y, z]| format!("{x:.4};{y:.4};{z:.4};")).collect();
    let faces: Vec<_> = triangles.iter().map(|[a, b, c]| format!("3;{a},{b},{c};")).collect();
    format!(
        "Mesh {name} {{\n{};\n{};\n{};\n{};\n}}",
        vertices.len(),
        vertices.join(",\n"),
        faces.len(),
        faces.join(",\n")
    )
}

/// A template, then a mesh in a frame, with lists that run across the fields.
pub fn binary(positions: &[[f32; 3]], triangles: &[[u32; 3]], float_width: usize) -> Vec<u8> {
    let counted = |token: u8, count: usize, data: &[u8]| {
        [&[token, 0][..], &integer_bytes(&[count as u32]), data].concat()
    };
    let name = |name: &str| counted(1, name.len(), name.as_bytes());
    let floats = match float_width {
        4 => float_bytes(positions.as_flattened()),
        _ => positions.as_flattened().iter().flat_map(|&value| f64::from(value).to_le_bytes()).collect(),
    };
    let faces = triangles.iter().flat_map(|&[a, b, c]| [3, a, b, c]);
    let faces: Vec<_> = [triangles.len() as u32].into_iter().chain(faces).collect();
    let (open, close) = (vec![10, 0], vec![11, 0]);
    let template = [
        vec![31, 0],
        name("Mesh"),
        open.clone(),
        vec![5, 0],
        vec![11; 16],
        vec![41, 0],
        name("n"),
        vec![20, 0],
    ];
    let mesh = [
        counted(3, positions.len(), &[]),
        counted(7, 3 * positions.len(), &floats),
        counted(6, faces.len(), &integer_bytes(&faces)),
        [name("TextureFilename"), open.clone(), counted(2, 1, b"}"), vec![20, 0], close.clone()].concat(),
    ];
    let header = format!("xof 0303bin {:04}", 8 * float_width).into_bytes();
    let frame =
        [name("Frame"), name("ridges"), open.clone(), name("Mesh"), open, mesh.concat(), close.repeat(2)];
    [header, template.concat(), close, frame.concat()].concat()
}

/// The MSZIP form of a plain file.
pub fn compress(plain: &[u8]) -> Vec<u8> {
    let blocks = plain[16..]
        .chunks(1 << 15)
        .map(|block| (block.len(), miniz_oxide::deflate::compress_to_vec(block, 1)));
    from_blocks(&plain[..16], &blocks.collect::<Vec<_>>())
}

/// Each block is its unpacked length and its deflate stream.
pub fn from_blocks(plain_header: &[u8], blocks: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let total = 16 + blocks.iter().map(|block| block.0 as u32).sum::<u32>();
    let mut file = [&plain_header[..9], b"zip", &plain_header[12..16], &total.to_le_bytes()].concat();
    for (length, packed) in blocks {
        file.extend(
            [&(*length as u16).to_le_bytes(), &(packed.len() as u16 + 2).to_le_bytes(), b"CK"]
                .into_iter()
                .flatten(),
        );
        file.extend(packed);
    }
    file
}
