//! The compiled graph and the profile, as tables for the HUD.

use super::Overlay;
use parlor_scene::{Drawn, PassReport, Quality};
use std::sync::Arc;

/// Seconds over which figures are averaged, so that they can be read.
const SPELL: f64 = 0.5;

/// Lines of text over rows of cells, of which the first names the columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(crate) heading: Arc<[String]>,
    pub(crate) rows: Arc<[[String; 4]]>,
}

#[derive(Default)]
pub(super) struct Tables {
    /// When this spell began, when its last frame did, and how many it has.
    spell: (f64, f64, u32),
    /// For each name of pass, how often it has run in the spell, and the sum of those runs.
    sums: Vec<(u32, PassReport)>,
    reports: u32,
    shown: Option<(Overlay, Table)>,
}

impl Tables {
    pub(super) const fn count_frame(&mut self, now: f64) {
        self.spell = (self.spell.0, now, self.spell.2 + 1);
    }

    pub(super) fn add(&mut self, drawn: &Drawn) {
        self.reports += u32::from(!drawn.passes.is_empty());
        for pass in &drawn.passes {
            let Some((runs, sum)) = self.sums.iter_mut().find(|(_, sum)| sum.name == pass.name)
            else {
                self.sums.push((1, pass.clone()));
                continue;
            };
            *runs += 1;
            sum.draws += pass.draws;
            sum.cpu_ms += pass.cpu_ms;
            sum.gpu_ms = sum
                .gpu_ms
                .into_iter()
                .chain(pass.gpu_ms)
                .reduce(|a, b| a + b);
        }
    }

    pub(super) fn show(
        &mut self,
        overlay: Overlay,
        drawn: &Drawn,
        quality: Quality,
        backend: &str,
    ) -> Option<Table> {
        let (start, now, frames) = self.spell;
        self.shown.take_if(|(shown, _)| *shown != overlay);
        if overlay == Overlay::Off {
            *self = Self::default();
            self.spell = (now, now, 0);
        } else if self.reports > 0 && (self.shown.is_none() || now - start >= SPELL) {
            let heading = [
                format!(
                    "{} on {backend} · {:.0}% resolution · {:.1} frames a second",
                    quality.tier.name(),
                    quality.resolution * 100.0,
                    f64::from(frames) / (now - start).max(1e-3),
                ),
                format!(
                    "{} draws · {} triangles · {} objects · {} portal views",
                    drawn.draws, drawn.triangles, drawn.objects, drawn.windows,
                ),
                format!(
                    "{:.0} bytes a pixel · {} MB",
                    drawn.traffic,
                    drawn.memory >> 20
                ),
            ];
            let table = Table {
                heading: heading.into(),
                rows: self.rows(overlay).into(),
            };
            *self = Self {
                spell: (now, now, 0),
                shown: Some((overlay, table)),
                ..Self::default()
            };
        }
        self.shown.as_ref().map(|(_, table)| table.clone())
    }

    fn rows(&self, overlay: Overlay) -> Vec<[String; 4]> {
        let each = |sum: f32| sum / self.reports as f32;
        let names = match overlay {
            Overlay::Graph => ["Pass", "Runs", "Reads", "Writes"],
            _ => ["Pass", "Draws", "CPU ms", "GPU ms"],
        };
        let row = |(runs, sum): &(u32, PassReport)| match overlay {
            Overlay::Graph => [
                sum.name.to_owned(),
                format!("{:.0}", each(*runs as f32)),
                sum.reads.join(", "),
                sum.writes.join(", "),
            ],
            _ => [
                sum.name.to_owned(),
                format!("{:.0}", each(sum.draws as f32)),
                format!("{:.2}", each(sum.cpu_ms)),
                (sum.gpu_ms).map_or("no timer".to_owned(), |sum| format!("{:.2}", each(sum))),
            ],
        };
        [names.map(str::to_owned)]
            .into_iter()
            .chain(self.sums.iter().map(row))
            .collect()
    }
}
