//! An order in which like follows like. A compressor then finds its matches nearby, where they are
//! cheap to name, and its statistics hold for longer.

use std::collections::HashMap;

/// A run of bytes that this many bodies have says nothing about any of them.
const COMMON: usize = 400;
/// How much of its pull a placed body keeps as each further one is placed.
const FADE: f32 = 0.7;
/// A pull never fades below this, which keeps it clear of the slow, denormal numbers.
const FAINTEST: f32 = 1e-12;

/// The hashes of a quarter of a body's runs of eight bytes, picked alike in every body.
fn marks(body: &[u8]) -> Vec<u64> {
    let hash = |run: &[u8; 8]| u64::from_le_bytes(*run).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hashes = body.array_windows().map(hash);
    let mut marks = Vec::from_iter(hashes.filter(|hash| hash >> 62 == 0));
    marks.sort_unstable();
    marks.dedup();
    marks
}

/// Each body's index, once. The next is always the one that shares most with the last few.
pub(crate) fn order(bodies: &[&[u8]]) -> Vec<usize> {
    let marks = Vec::from_iter(bodies.iter().map(|body| marks(body)));
    let mut holders = HashMap::<u64, Vec<usize>>::new();
    for (body, marks) in marks.iter().enumerate() {
        for mark in marks {
            holders.entry(*mark).or_default().push(body);
        }
    }
    holders.retain(|_, holders| (2..COMMON).contains(&holders.len()));
    let share = |count: usize| (count as f32).sqrt().recip();
    let weights = Vec::from_iter(marks.iter().map(|marks| share(marks.len() + 2)));
    let mut pulls = vec![0f32; bodies.len()];
    let mut waiting = Vec::from_iter(0..bodies.len());
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let (mut best, mut strongest) = (0, 0.0);
        for (place, &body) in waiting.iter().enumerate() {
            if pulls[body] > strongest {
                (best, strongest) = (place, pulls[body]);
            }
            pulls[body] = (pulls[body] * FADE).max(FAINTEST);
        }
        let next = waiting.remove(best);
        order.push(next);
        for holders in marks[next].iter().filter_map(|mark| holders.get(mark)) {
            let pull = weights[next] * share(holders.len());
            for &body in holders {
                pulls[body] += pull * weights[body];
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_follows_like_and_none_is_lost() {
        let [rising, falling] = [Vec::from_iter(0..200), Vec::from_iter((0..200).rev())];
        let bodies = [&rising[..], &falling, &[], &rising[9..], &falling[9..]];
        assert_eq!(order(&bodies), [0, 3, 1, 4, 2]);
        assert_eq!(order(&[]), [0; 0]);
    }
}
