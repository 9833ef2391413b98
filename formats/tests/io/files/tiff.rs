//! Writes TIFF and BigTIFF files.

#[derive(Clone)]
pub enum Value {
    Shorts(Vec<u64>),
    Longs(Vec<u64>),
    Doubles(Vec<f64>),
    Text(&'static str),
}

#[derive(Clone)]
pub struct Tiff {
    pub size: [usize; 2],
    /// The channels of a pixel lie together. A chunk that is all NaN is left sparse.
    pub values: Vec<f64>,
    /// The sample format (1 unsigned, 2 signed, 3 float) and the bytes of a sample.
    pub sample: (u64, usize),
    pub compression: u64,
    pub predictor: u64,
    /// The side of a tile. Strips have three rows.
    pub tile: Option<usize>,
    pub is_planar: bool,
    pub is_big: bool,
    pub is_big_endian: bool,
    /// Further tags, which replace those that would be written anyway.
    pub tags: Vec<(u16, Value)>,
}

impl Tiff {
    pub fn new(size: [usize; 2], values: Vec<f64>) -> Self {
        let (is_planar, is_big, is_big_endian, tile, tags) = Default::default();
        Self {
            size,
            values,
            sample: (3, 4),
            compression: 1,
            predictor: 1,
            tile,
            is_planar,
            is_big,
            is_big_endian,
            tags,
        }
    }

    fn number(&self, value: u64, width: usize) -> Vec<u8> {
        if self.is_big_endian {
            value.to_be_bytes()[8 - width..].to_vec()
        } else {
            value.to_le_bytes()[..width].to_vec()
        }
    }

    fn row(&self, values: &[f64], channels: usize) -> Vec<u8> {
        let width = self.sample.1;
        let bits = |&value: &f64| match self.sample {
            (3, 2) => half::f16::from_f64(value).to_bits().into(),
            (3, 4) => (value as f32).to_bits().into(),
            (3, _) => value.to_bits(),
            _ => (value as i64).cast_unsigned(),
        };
        let mut samples: Vec<u64> = values.iter().map(bits).collect();
        if self.predictor == 3 {
            let plane = |byte: usize| samples.iter().map(move |sample| (sample >> (8 * byte)) as u8);
            let mut bytes: Vec<_> = (0..width).rev().flat_map(plane).collect();
            (channels..bytes.len()).rev().for_each(|i| bytes[i] = bytes[i].wrapping_sub(bytes[i - channels]));
            return bytes;
        }
        if self.predictor == 2 {
            (channels..samples.len())
                .rev()
                .for_each(|i| samples[i] = samples[i].wrapping_sub(samples[i - channels]));
        }
        samples.iter().flat_map(|&sample| self.number(sample, width)).collect()
    }

    fn pack(&self, bytes: Vec<u8>) -> Vec<u8> {
        let run = |run: &[u8]| match run.iter().all(|&byte| byte == run[0]) && run.len() > 1 {
            true => vec![(257 - run.len()) as u8, run[0]],
            false => [&[run.len() as u8 - 1], run].concat(),
        };
        match self.compression {
            5 => {
                weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&bytes).unwrap()
            }
            8 => miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 1),
            34887 => {
                let values: Vec<_> =
                    bytes.as_chunks().0.iter().map(|&quad| f32::from_le_bytes(quad)).collect();
                let (side, mut mask) = (self.tile.unwrap() as u32, lerc::bitmask::BitMask::new(values.len()));
                (0..values.len()).filter(|&at| !values[at].is_nan()).for_each(|at| mask.set_valid(at));
                lerc::encode_slice_masked(side, side, &values, &mask, lerc::Precision::Lossless).unwrap()
            }
            32773 => bytes.chunks(5).flat_map(run).collect(),
            50000 => {
                ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest)
            }
            _ => bytes,
        }
    }

    fn chunks(&self, channels: usize) -> Vec<Vec<u8>> {
        let [columns, rows] = self.size;
        let [width, height] = self.tile.map_or([columns, 3], |side| [side; 2]);
        let (planes, together) = if self.is_planar { (channels, 1) } else { (1, channels) };
        let mut chunks = Vec::new();
        for (plane, top) in
            (0..planes).flat_map(|plane| (0..rows).step_by(height).map(move |top| (plane, top)))
        {
            for left in (0..columns).step_by(width) {
                let bottom = if self.tile.is_some() { top + height } else { rows.min(top + height) };
                let sample = |row: usize, k: usize| {
                    let pixel = row.min(rows - 1) * columns + (left + k / together).min(columns - 1);
                    self.values[pixel * channels + plane + k % together]
                };
                let values: Vec<_> = (top..bottom)
                    .flat_map(|row| (0..width * together).map(move |k| sample(row, k)))
                    .collect();
                let bytes = values.chunks(width * together).flat_map(|row| self.row(row, together)).collect();
                chunks.push(if values.iter().all(|value| value.is_nan()) {
                    Vec::new()
                } else {
                    self.pack(bytes)
                });
            }
        }
        chunks
    }

    pub fn write(&self) -> Vec<u8> {
        self.write_with(&[])
    }

    /// With `further` pictures after this one.
    pub fn write_with(&self, further: &[Self]) -> Vec<u8> {
        let (version, width) = if self.is_big { (&[43, 8, 0][..], 8) } else { (&[42][..], 4) };
        let mut file = if self.is_big_endian { b"MM" } else { b"II" }.to_vec();
        file.extend(version.iter().flat_map(|&short| self.number(short, 2)));
        let mut link = file.len();
        file.resize(16, 0);
        for picture in [self].into_iter().chain(further) {
            let directory = picture.write_data(&mut file);
            let offset = self.number(file.len() as u64, width);
            file[link..][..width].copy_from_slice(&offset);
            file.extend(directory);
            link = file.len();
            file.resize(link + width, 0);
        }
        file
    }

    /// Appends the chunks and the longer tags to `file`, and returns the directory.
    fn write_data(&self, file: &mut Vec<u8>) -> Vec<u8> {
        use Value::*;
        let channels = self.values.len() / (self.size[0] * self.size[1]);
        let (width, chunks) = (if self.is_big { 8 } else { 4 }, self.chunks(channels));
        let lengths: Vec<_> = chunks.iter().map(|chunk| chunk.len() as u64).collect();
        let offsets = lengths
            .iter()
            .scan(file.len() as u64, |next, length| Some(std::mem::replace(next, *next + length)))
            .collect();
        let one = |value: usize| Longs(vec![value as u64]);
        let mut tags = std::collections::BTreeMap::from([
            (256, one(self.size[0])),
            (257, one(self.size[1])),
            (258, Shorts(vec![8 * self.sample.1 as u64; channels])),
            (259, Shorts(vec![self.compression])),
            (262, Shorts(vec![1])),
            (277, Shorts(vec![channels as u64])),
            (284, Shorts(vec![1 + u64::from(self.is_planar)])),
            (317, Shorts(vec![self.predictor])),
            (339, Shorts(vec![self.sample.0; channels])),
        ]);
        match self.tile {
            Some(side) => tags.extend([
                (322, one(side)),
                (323, one(side)),
                (324, Longs(offsets)),
                (325, Longs(lengths)),
            ]),
            None => tags.extend([(278, one(3)), (273, Longs(offsets)), (279, Longs(lengths))]),
        }
        tags.extend(self.tags.clone());

        file.extend(chunks.concat());
        let mut directory = self.number(tags.len() as u64, if self.is_big { 8 } else { 2 });
        for (tag, value) in tags {
            let (kind, size, numbers) = match value {
                Shorts(numbers) => (3, 2, numbers),
                Longs(numbers) => (4, 4, numbers),
                Doubles(numbers) => (12, 8, numbers.into_iter().map(f64::to_bits).collect()),
                Text(text) => (2, 1, text.bytes().chain([0]).map(u64::from).collect()),
            };
            let mut field: Vec<_> = numbers.iter().flat_map(|&number| self.number(number, size)).collect();
            if field.len() > width {
                let offset = self.number(file.len() as u64, width);
                file.extend(std::mem::replace(&mut field, offset));
            }
            field.resize(width, 0);
            let head = [(tag.into(), 2), (kind, 2), (numbers.len() as u64, width)]
                .map(|(n, size)| self.number(n, size));
            directory.extend([head.concat(), field].concat());
        }
        directory
    }
}
