//! Writes STL and PLY files.

use std::fmt::Write;

use super::float_bytes;

/// STL has z up.
fn z_up([x, y, z]: [f32; 3]) -> [f32; 3] {
    [x, -z, y]
}

pub fn binary_stl(header: &str, positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<u8> {
    let mut file = format!("{header:80}").into_bytes();
    file.extend((triangles.len() as u32).to_le_bytes());
    for triangle in triangles {
        let corners = triangle.map(|index| z_up(positions[index as usize]));
        file.extend([&[0; 12][..], &float_bytes(corners.as_flattened()), &[0; 2]].concat());
    }
    file
}

pub fn text_stl(name: &str, positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> String {
    let mut text = format!("solid {name}\n");
    for triangle in triangles {
        text += "facet normal 0 0 1\n outer loop\n";
        for [x, y, z] in triangle.map(|index| z_up(positions[index as usize])) {
            writeln!(text, "  vertex {x:.3} {y:.3} {z:.3}").unwrap();
        }
        text += " endloop\nendfacet\n";
    }
    text + "endsolid " + name + "\n"
}

/// `form` is `ascii`, `binary_little_endian` or `binary_big_endian`. Each element has a property to pass over,
/// and a third element follows.
pub fn ply<T: Copy + Into<f64>, const N: usize>(
    form: &str,
    positions: &[[T; 3]],
    faces: &[[u32; N]],
) -> Vec<u8> {
    let mut file = format!(
        "ply\nformat {form} 1.0\nelement vertex {}\nproperty uchar red\nproperty double x\nproperty double y\n\
         property double z\nelement face {}\nproperty list uchar uint vertex_indices\nproperty uchar flags\n\
         element edge 1\nproperty uchar crease\nend_header\n",
        positions.len(),
        faces.len()
    )
    .into_bytes();
    let mut row = |numbers: &[(f64, usize)]| {
        for &(number, width) in numbers {
            let bits = if width == 8 { number.to_bits() } else { number as u64 };
            match form {
                "ascii" => file.extend(format!("{number} ").bytes()),
                "binary_big_endian" => file.extend(&bits.to_be_bytes()[8 - width..]),
                _ => file.extend(&bits.to_le_bytes()[..width]),
            }
        }
        file.extend((form == "ascii").then_some(b'\n'));
    };
    for &[x, y, z] in positions {
        row(&[(9.0, 1), (x.into(), 8), (y.into(), 8), (z.into(), 8)]);
    }
    for face in faces {
        row(&[&[(N as f64, 1)], &face.map(|index| (f64::from(index), 4))[..], &[(7.0, 1)]].concat());
    }
    // DOS's end-of-file mark, which must stay in binary data.
    row(&[(26.0, 1)]);
    file
}

/// A geometry called `g` with these `faces`, and a scene with these `nodes`.
pub fn collada(asset: &str, positions: &[[f32; 3]], faces: &str, nodes: &str) -> String {
    let numbers: Vec<_> = positions.as_flattened().iter().map(f32::to_string).collect();
    format!(
        r##"<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema"><asset>{asset}</asset>
<library_geometries><geometry id="g"><mesh><source id="s"><float_array id="a">{}</float_array>
<technique_common><accessor source="#a" count="{}" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>{faces}</mesh></geometry></library_geometries>
<library_nodes><node id="part"><instance_geometry url="#g"/></node></library_nodes>
<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>"##,
        numbers.join(" "),
        positions.len()
    )
}

pub fn dae(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> String {
    let corners: Vec<_> = triangles.as_flattened().iter().map(u32::to_string).collect();
    let faces = format!(
        r##"<triangles><input semantic="VERTEX" source="#v"/><p>{}</p></triangles>"##,
        corners.join(" ")
    );
    collada("", positions, &faces, r##"<node><instance_geometry url="#g"/></node>"##)
}
