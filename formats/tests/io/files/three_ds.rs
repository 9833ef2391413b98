//! Writes .3ds files.

use super::{float_bytes, integer_bytes};

pub const IDENTITY: [f32; 12] = [1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0.];

fn chunk(id: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), &body].concat()
}

fn shorts(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u16).to_le_bytes()).collect()
}

pub fn file(objects: &[Vec<u8>], nodes: &[Vec<u8>]) -> Vec<u8> {
    chunk(0x4D4D, &[chunk(2, &[integer_bytes(&[3])]), chunk(0x3D3D, objects), chunk(0xB000, nodes)])
}

pub fn object(name: &str, positions: &[[f32; 3]], triangles: &[[u32; 3]], matrix: [f32; 12]) -> Vec<u8> {
    let faces = shorts(triangles.iter().flat_map(|&[a, b, c]| [a, b, c, 7]));
    let mesh = [
        chunk(0x4110, &[shorts([positions.len() as u32]), float_bytes(positions.as_flattened())]),
        chunk(0x4160, &[float_bytes(&matrix)]),
        chunk(0x4120, &[shorts([triangles.len() as u32]), faces, chunk(0x4130, &[b"grass\0\0\0".into()])]),
    ];
    chunk(0x4000, &[format!("{name}\0").into(), chunk(0x4100, &mesh)])
}

pub struct Node<'a> {
    pub name: &'a str,
    pub id: u16,
    pub parent: u16,
    pub pivot: [f32; 3],
    pub position: [f32; 3],
    /// The angle, then the axis.
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

pub const NODE: Node = Node {
    name: "",
    id: 0,
    parent: 0xFFFF,
    pivot: [0.; 3],
    position: [0.; 3],
    rotation: [0.; 4],
    scale: [1.; 3],
};

impl Node<'_> {
    pub fn write(&self) -> Vec<u8> {
        // The first key has a tension and a bias, and the second key must not be used.
        let track = |id, value: &[f32]| {
            let first = [integer_bytes(&[0]), shorts([5]), float_bytes(&[0.5, 0.5]), float_bytes(value)];
            let second = [integer_bytes(&[9]), shorts([0]), float_bytes(&[7.0; 4][..value.len()])];
            chunk(id, &[vec![0; 10], integer_bytes(&[2]), first.concat(), second.concat()])
        };
        let parts = [
            chunk(0xB030, &[shorts([self.id.into()])]),
            chunk(0xB010, &[format!("{}\0", self.name).into(), shorts([0, 0, self.parent.into()])]),
            chunk(0xB013, &[float_bytes(&self.pivot)]),
            track(0xB020, &self.position),
            track(0xB021, &self.rotation),
            track(0xB022, &self.scale),
        ];
        chunk(0xB002, &parts)
    }
}
