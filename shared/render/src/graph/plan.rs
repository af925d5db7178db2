//! Compiling a graph: which passes run, and which textures they share.

use super::{Declaration, Spec};

/// Which passes run, and which real texture stands for each declared one.
#[derive(Debug)]
pub(super) struct Plan {
    pub(super) live: Vec<bool>,
    /// Into `slots`. It means nothing for a texture that the graph does not make.
    pub(super) slot_of: Vec<usize>,
    pub(super) slots: Vec<Spec>,
}

impl Plan {
    /// `textures` has nothing for those that outlive the frame.
    pub(super) fn new(textures: &[Option<Spec>], passes: &[Declaration<'_>]) -> Self {
        let mut last_use = vec![None; textures.len()];
        let mut live = vec![false; passes.len()];
        for (index, pass) in passes.iter().enumerate().rev() {
            live[index] = pass
                .writes()
                .any(|id| textures[id.0].is_none() || last_use[id.0].is_some());
            for id in pass
                .writes()
                .chain(pass.reads.iter().copied())
                .filter(|_| live[index])
            {
                last_use[id.0].get_or_insert(index);
            }
        }
        let mut slot_of = vec![usize::MAX; textures.len()];
        let mut busy: Vec<(Spec, Option<usize>)> = Vec::new();
        for (index, pass) in passes.iter().enumerate().filter(|(index, _)| live[*index]) {
            for (id, spec) in pass.writes().filter_map(|id| Some((id.0, textures[id.0]?))) {
                let free = busy
                    .iter()
                    .position(|(held, until)| *held == spec && *until < Some(index));
                slot_of[id] = free.unwrap_or_else(|| {
                    busy.push((spec, None));
                    busy.len() - 1
                });
                busy[slot_of[id]].1 = last_use[id];
            }
        }
        let slots = busy.into_iter().map(|(spec, _)| spec).collect();
        Self {
            live,
            slot_of,
            slots,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::TextureId;

    const MADE: Option<Spec> = Some(Spec {
        size: [8, 8],
        format: wgpu::TextureFormat::Rgba8Unorm,
    });

    fn pass(reads: &[usize], writes: usize) -> Declaration<'static> {
        Declaration {
            reads: reads.iter().copied().map(TextureId).collect(),
            colours: vec![TextureId(writes)],
            ..Declaration::default()
        }
    }

    #[test]
    fn passes_that_lead_to_no_target_are_dropped_with_their_textures() {
        let passes = [pass(&[], 0), pass(&[0], 1), pass(&[], 2), pass(&[2], 3)];
        let plan = Plan::new(&[MADE, MADE, MADE, None], &passes);
        assert_eq!(plan.live, [false, false, true, true]);
        assert_eq!(plan.slots.len(), 1);
    }

    #[test]
    fn the_second_eye_reuses_the_first_eyes_textures_but_not_the_shadow_map() {
        let eye = |first: usize| {
            [
                pass(&[], first),
                pass(&[0, first], first + 1),
                pass(&[first + 1], 5),
            ]
        };
        let passes: Vec<_> = [pass(&[], 0)]
            .into_iter()
            .chain(eye(1))
            .chain(eye(3))
            .collect();
        let plan = Plan::new(&[MADE, MADE, MADE, MADE, MADE, None], &passes);
        assert_eq!(plan.slot_of[..5], [0, 1, 2, 1, 2]);
    }
}
