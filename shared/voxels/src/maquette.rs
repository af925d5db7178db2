//! Writes MagicaVoxel files, for tests and benchmarks.

/// As the format stores them.
pub fn numbers(numbers: &[i32]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect()
}

/// A chunk with no children.
pub fn part(name: &str, content: &[Vec<u8>]) -> Vec<u8> {
    let content = content.concat();
    [name.into(), numbers(&[content.len() as i32, 0]), content].concat()
}

/// The two chunks of a model. A voxel is its place and its colour.
pub fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    let voxels = [numbers(&[voxels.len() as i32]), voxels.concat()];
    [part("SIZE", &[numbers(&size)]), part("XYZI", &voxels)].concat()
}

/// A whole file.
pub fn vox(parts: &[Vec<u8>]) -> Vec<u8> {
    let (parts, version) = (parts.concat(), numbers(&[200]));
    let lengths = numbers(&[0, parts.len() as i32]);
    ["VOX ".into(), version, "MAIN".into(), lengths, parts].concat()
}

/// A file of this many blocks in a box of 250 by 250 by 64, in the colours that their numbers pick.
pub fn floors(count: u32, mut pick: impl FnMut(u32) -> u32) -> Vec<u8> {
    let voxel = |at: u32| {
        [
            at % 250,
            at / 250 % 250,
            at / 62_500 * 4,
            1 + pick(at) % 200,
        ]
    };
    let voxels = (0..count).map(voxel).map(|parts| parts.map(|it| it as u8));
    vox(&[model([250, 250, 64], &Vec::from_iter(voxels))])
}
