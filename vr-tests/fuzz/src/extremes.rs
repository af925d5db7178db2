//! A mutation that libFuzzer lacks: a number at the edge of its type, in a form that the parsers read.

use parlor_play::Random;
use parlor_protocol::encode;

const FLOATS: [f32; 8] = [
    f32::NAN,
    f32::INFINITY,
    f32::MAX,
    f32::MIN,
    f32::MIN_POSITIVE,
    1e19,
    1e9,
    0.0,
];
const FRACTIONS: [&str; 8] = ["1e38", "-1e38", "1e39", "1e19", "1e-30", "0.001", "30", "0"];
/// Powers of two at which a type ends, or one of Parlor's limits.
const EDGES: [u32; 14] = [0, 7, 8, 15, 16, 20, 24, 25, 30, 31, 32, 41, 47, 63];

/// Changes the first `size` bytes of `buffer`, and gives their new size, which is at most `most`.
pub fn mutate(buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = Random::new(seed.into());
    let mut below = |count: usize| random.below(count as u32) as usize;
    if size == 0 || below(3) > 0 {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    let (input, at) = (&buffer[..size], below(size));
    let whole = (1u64 << EDGES[below(EDGES.len())]) - below(2) as u64;
    let is_numeral = |at: &usize| input[*at].is_ascii_digit() || b"-.".contains(&input[*at]);
    let is_text = input[at..]
        .iter()
        .take(8)
        .all(|byte| (9..127).contains(byte));
    let (old, new) = match (at..size).find(is_numeral).filter(|_| is_text) {
        Some(digit) => {
            let start = (0..digit).rfind(|at| !is_numeral(at));
            let end = (digit..size).find(|at| !is_numeral(at));
            let text = match below(4) {
                0 => FRACTIONS[below(FRACTIONS.len())].to_owned(),
                1 => format!("-{whole}"),
                _ => whole.to_string(),
            };
            let range = start.map_or(0, |before| before + 1)..end.unwrap_or(size);
            (range, text.into_bytes())
        }
        None => match below(4) {
            0 => (at..at + 4, encode(&FLOATS[below(FLOATS.len())])),
            1 => (at..at + 4, (whole as u32).to_le_bytes().to_vec()),
            // A varint, in the place of the one that starts here.
            _ => {
                let last = (at..size).find(|at| input[*at] < 128).unwrap_or(at);
                (at..last + 1, encode(&whole.saturating_sub(below(2) as u64)))
            }
        },
    };
    let output = [&input[..old.start], &new, &input[old.end.min(size)..]].concat();
    let size = output.len().min(most);
    buffer[..size].copy_from_slice(&output[..size]);
    size
}
