//! Gathers a host's course into the bytes that its room and its clients build it from.

use super::words::is_model;
use super::{Bundle, Course, model};
use parlor_play::{Content, ContentKind, ReadFile};
use parlor_protocol::encode;
use std::fmt::Write;

/// Bytes of text in a course. Every player downloads them.
const MOST_BYTES: usize = 8 << 20;

pub(crate) const KIND: ContentKind = ContentKind {
    folder: "courses",
    endings: &["course", "hole", "glb", "gltf"],
    option: "course",
    import,
};

fn import(file: &str, read: &mut ReadFile<'_>) -> Result<Content, String> {
    let mut bundle = Bundle::new();
    let course = Course::read(file, &mut |name| {
        if let Some((_, text)) = bundle.iter().find(|(held, _)| held == name) {
            return Ok(text.clone());
        }
        let text = match is_model(name) {
            true => model::transcribe(name, read)?,
            false => encoding_rs::UTF_8.decode(&read(name)?).0.into_owned(),
        };
        bundle.push((name.to_owned(), text.clone()));
        match bundle.iter().map(|(_, text)| text.len()).sum() {
            ..=MOST_BYTES => Ok(text),
            _ => Err(format!(
                "the course comes to over {} MiB of text",
                MOST_BYTES >> 20
            )),
        }
    })?;
    let (count, name) = (course.holes.len(), &course.name);
    let (par, plural) = (course.par(count), if count == 1 { "" } else { "s" });
    let mut description =
        format!("It is the golf course “{name}”: {count} hole{plural}, par {par}.");
    for (hole, number) in course.holes.iter().zip(1..) {
        let _ = write!(
            description,
            "\n{number:>3}. {}, par {}",
            hole.name, hole.par
        );
    }
    Ok(Content {
        bytes: encode(&bundle).into(),
        description,
    })
}
