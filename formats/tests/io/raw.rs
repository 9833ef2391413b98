//! RAW, R16 and R32.

use groundline_formats::ByteOrder;

use super::*;

/// Smooth hills between 0 and 1.
fn hills(columns: usize, rows: usize) -> Vec<f32> {
    let height = |k: usize| {
        0.5 + 0.2 * ((k % columns) as f32 / 23.0).sin() + 0.2 * ((k / columns) as f32 / 31.0).cos()
    };
    (0..columns * rows).map(height).collect()
}

fn shorts(columns: usize, rows: usize, bytes: fn(u16) -> [u8; 2]) -> (Vec<f32>, Vec<u8>) {
    let values: Vec<_> = hills(columns, rows).iter().map(|height| (height * 65535.0).round()).collect();
    let file = values.iter().flat_map(|&value| bytes(value as u16)).collect();
    (values, file)
}

#[test]
fn the_far_smoother_byte_order_is_taken_and_stated() {
    let (values, file) = shorts(33, 33, u16::to_le_bytes);
    let data = read("a.raw", file);
    assert_eq!(heights(&data), values);
    assert!(data.assumptions.iter().any(|note| note.option() == Some(OptionName::ByteOrder)));
    let (_, file) = shorts(33, 33, u16::to_be_bytes);
    let data = read("a.raw", &file);
    assert_eq!((heights(&data), warning(&data, "big-endian")), (values.clone(), Some(OptionName::ByteOrder)));
    let told = read_with("a.raw", file, Options::new().byte_order(ByteOrder::Little));
    assert_eq!(heights(&told)[0], f32::from((values[0] as u16).swap_bytes()));
    let widened = read("a.r16", [0, 1, 0, 2, 0, 3, 0, 4]);
    assert_eq!(heights(&widened), [256., 512., 768., 1024.]);
    warning(&widened, "do not show");
}

#[test]
fn bytes_and_floats_of_the_same_length_are_told_apart() {
    for bytes in [f32::to_le_bytes, f32::to_be_bytes] {
        let file: Vec<_> = hills(32, 32).into_iter().flat_map(bytes).collect();
        assert_eq!(heights(&read("a.raw", file)), hills(32, 32));
    }
    // These bytes would also pass for floats near 1.
    let file: Vec<_> = hills(64, 64).iter().map(|height| (56.0 + 16.0 * height) as u8).collect();
    assert_eq!(heights(&read("a.raw", &file)), file.iter().map(|&byte| f32::from(byte)).collect::<Vec<_>>());
    refusal_with("a.raw", file, Options::new().byte_order(ByteOrder::Big), "8 bits");
}

#[test]
fn a_map_that_is_not_square_needs_its_size() {
    for (name, [columns, rows]) in [("a.r16", [40, 30]), ("a.raw", [64, 32])] {
        let (values, file) = shorts(columns, rows, u16::to_le_bytes);
        assert_eq!(refusal(name, &file, "size").option(), Some(OptionName::Size));
        let data = read_with(name, &file, Options::new().size(columns, rows));
        assert_eq!((data.heights().unwrap().rows(), heights(&data)), (rows, values));
        refusal_with(name, &file, Options::new().size(usize::MAX, rows), "size is wrong");
    }
    warning(&read("a.r16", shorts(128, 32, u16::to_le_bytes).1), "may not be square");
}
