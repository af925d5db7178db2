//! The ball, the courses, the swing and the round.

mod ball;
mod files;
mod island;
mod limits;
mod models;
mod network;
mod party;
mod rounds;
mod saves;
#[path = "../../../../vr-tests/tests/common/slow.rs"]
mod slow;
mod swing;

use crate::course::import::KIND;
use crate::course::{Course, Hole};
use parlor_play::Content;

/// Imports the first of some files, as a host does.
fn import(files: &[(&str, &[u8])]) -> Result<Content, String> {
    (KIND.import)(files[0].0, &mut |name| {
        let file = files.iter().find(|(held, _)| *held == name);
        Ok(file.ok_or("there is no such file")?.1.to_vec())
    })
}

/// A hole from its statements.
fn hole(statements: &str) -> Hole {
    let text = format!("format 1\nname Trial\npar 2\n{statements}");
    let course = Course::read("trial.hole", &mut |_| Ok(text.clone()));
    course.unwrap().holes.remove(0)
}
