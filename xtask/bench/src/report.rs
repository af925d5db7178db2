//! Figures and targets, printed as they are measured.

use anyhow::Result;
use serde::Serialize;

#[derive(Debug, Serialize)]
struct Figure {
    name: String,
    value: f64,
}

#[derive(Debug, Serialize)]
struct Target {
    name: String,
    value: f64,
    target: f64,
    met: bool,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Report {
    figures: Vec<Figure>,
    targets: Vec<Target>,
    notes: Vec<String>,
}

impl Report {
    /// A measurement that has no target.
    pub(crate) fn figure(&mut self, name: &str, value: f64) {
        println!("  {name:<72}{:>10}", rounded(value));
        let (name, value) = (name.to_owned(), rounded(value));
        self.figures.push(Figure { name, value });
    }

    pub(crate) fn at_most(&mut self, name: &str, value: f64, target: f64) {
        self.target(name, value, "at most", target, value <= target);
    }

    pub(crate) fn at_least(&mut self, name: &str, value: f64, target: f64) {
        self.target(name, value, "at least", target, value >= target);
    }

    fn target(&mut self, name: &str, value: f64, bound: &str, target: f64, met: bool) {
        let (value, verdict) = (rounded(value), if met { "met" } else { "MISSED" });
        println!("  {name:<72}{value:>10}  {bound} {target}: {verdict}");
        self.targets.push(Target {
            name: name.to_owned(),
            value,
            target,
            met,
        });
    }

    /// Something that a reader must know to trust the figures.
    pub(crate) fn note(&mut self, text: String) {
        println!("  Note: {text}.");
        self.notes.push(text);
    }

    pub(crate) fn finish(self, json: bool) -> Result<()> {
        let met = self.targets.iter().filter(|target| target.met).count();
        println!("\n{met} of {} targets are met.", self.targets.len());
        if json {
            println!("{}", serde_json::to_string(&self)?);
        }
        Ok(())
    }
}

fn rounded(value: f64) -> f64 {
    let scale = if value.abs() < 10.0 { 1e4 } else { 1e2 };
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_judged_before_rounding_and_no_number_meets_none() {
        let mut report = Report::default();
        report.at_most("on the line", 11.0, 11.0);
        report.at_most("just over", 11.001, 11.0);
        report.at_least("just under", 999.0, 1000.0);
        report.at_most("unmeasured", f64::NAN, 1.0);
        let met = report.targets.iter().map(|target| target.met);
        assert!(met.eq([true, false, false, false]));
    }
}
