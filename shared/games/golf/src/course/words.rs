//! The lines of a course's files: a verb, words in order, and `key=value` options.

use crate::surface::Surface;
use glam::{Quat, Vec3};
use parlor_scene::Colour;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

const FORMAT: f32 = 1.0;
/// Metres from a hole's origin.
pub(super) const HOLE_METRES: f32 = 30.0;
const MOST_POINTS: usize = 100;
const MOST_TITLE: usize = 40;
/// Lines of a file. Each triangle of a model is one.
const MOST_LINES: usize = 40_000;

#[rustfmt::skip]
const COLOURS: [(&str, u32); 22] = [
    ("white", 0xfb_f8f0), ("cream", 0xf6_e8c8), ("butter", 0xf9_d867), ("gold", 0xe8_a93a),
    ("orange", 0xf0_8a3c), ("coral", 0xf4_735e), ("red", 0xd6_3a3a), ("pink", 0xf7_a1b5),
    ("plum", 0x8a_5aa8), ("navy", 0x2b_3f6b), ("sky", 0x7c_c4ea), ("teal", 0x2a_a9a5),
    ("mint", 0x9f_e0c4), ("lime", 0x8f_c749), ("leaf", 0x3f_9648), ("sand", 0xee_d59a),
    ("wood", 0xc0_8a55), ("bark", 0x80_5a3c), ("brick", 0xb8_6248), ("stone", 0xbd_b6aa),
    ("slate", 0x5f_6878), ("black", 0x25_252e),
];

/// What is wrong with a course, with its file and line.
#[derive(Debug)]
pub(super) struct Fault(pub(super) String);

impl Fault {
    pub(super) fn of(file: &str, cause: impl Display) -> Self {
        Self(format!("{file}: {cause}"))
    }
}

/// Whether a file's text was made from a model, so that its line numbers mean nothing.
pub(super) fn is_model(file: &str) -> bool {
    let name = file.split('#').next().unwrap_or(file).to_lowercase();
    name.ends_with(".glb") || name.ends_with(".gltf")
}

/// `right,ahead`, and then perhaps `,up`, `,bank` and `~radius`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    /// With no height.
    pub(super) flat: Vec3,
    pub(super) height: Option<f32>,
    /// Metres by which a lane's right edge is above its left.
    pub(super) bank: f32,
    /// What a corner here is rounded by.
    pub(super) radius: f32,
}

impl Point {
    /// The point, at `usual` if it has no height of its own.
    pub(super) fn above(self, usual: f32) -> Vec3 {
        self.flat.with_y(self.height.unwrap_or(usual))
    }
}

/// One statement. Each reader takes its words away, and `finish` refuses what is left.
#[derive(Debug)]
pub(super) struct Line {
    pub(super) verb: String,
    words: Vec<String>,
    file: Arc<str>,
    number: usize,
}

/// Splits at blanks, but not within quotes or next to a comma. A `#` begins a comment.
fn split(text: &str) -> Vec<String> {
    let (mut words, mut quoted, mut apart) = (Vec::<String>::new(), false, true);
    for letter in text.chars() {
        match (letter, words.last_mut()) {
            ('"' | '“' | '”', _) => quoted = !quoted,
            ('#', _) if !quoted && apart => break,
            _ if letter.is_whitespace() && !quoted => apart = true,
            (_, Some(word)) if !apart || ",=".contains(letter) || word.ends_with([',', '=']) => {
                word.push(letter);
                apart = false;
            }
            _ => {
                words.push(letter.into());
                apart = false;
            }
        }
    }
    words
}

/// A file's statements, after the one that gives its format.
pub(super) fn lines(file: &str, text: &str) -> Result<Vec<Line>, Fault> {
    let (name, text) = (Arc::from(file), text.replace("\r\n", "\n"));
    let numbered = text
        .trim_start_matches('\u{feff}')
        .split(['\n', '\r'])
        .zip(1..);
    let mut lines = numbered.filter_map(|(text, number)| {
        let mut words = split(text);
        let verb = words.first()?.to_lowercase();
        words.remove(0);
        if verb == "name" && !text.contains(['"', '“']) {
            let title = text
                .trim_start()
                .get(verb.len()..)?
                .replace(char::is_whitespace, " ");
            let title = title.split(" #").next()?;
            words = vec![title.trim().to_owned()];
        }
        let file = Arc::clone(&name);
        Some(Line {
            verb,
            words,
            file,
            number,
        })
    });
    let mut first = lines.next().ok_or_else(|| Fault::of(file, "it is empty"))?;
    if first.verb != "format" {
        return Err(first.fault("the first line must be “format 1”"));
    }
    match first.number("the format", 0.0..=f32::MAX)? {
        FORMAT => first.finish()?,
        other => {
            let cause = format!("it is in format {other}, and this Parlor reads format {FORMAT}");
            return Err(first.fault(cause));
        }
    }
    let read = Vec::from_iter(lines.by_ref().take(MOST_LINES));
    match lines.next() {
        Some(line) => Err(line.fault(format!("a file has at most {MOST_LINES} statements"))),
        None => Ok(read),
    }
}

fn short(word: &str) -> String {
    let letters = word.chars().filter(|letter| !letter.is_control());
    letters.take(MOST_TITLE).collect()
}

impl Line {
    pub(super) fn fault(&self, cause: impl Display) -> Fault {
        match is_model(&self.file) {
            true => Fault::of(&self.file, cause),
            false => Fault(format!("{}, line {}: {cause}", self.file, self.number)),
        }
    }

    pub(super) fn unknown(&self, known: &str) -> Fault {
        let verb = short(&self.verb);
        self.fault(format!("“{verb}” is no statement here; there are {known}"))
    }

    pub(super) fn finish(&self) -> Result<(), Fault> {
        match self.words.first() {
            Some(word) => Err(self.fault(format!("{} takes no “{}”", self.verb, short(word)))),
            None => Ok(()),
        }
    }

    pub(super) fn has_words(&self) -> bool {
        self.words.iter().any(|word| !word.contains('='))
    }

    /// Takes the word that has so many before it, not counting options.
    fn word_at(&mut self, before: usize, what: &str) -> Result<String, Fault> {
        let mut plain = (0..self.words.len()).filter(|index| !self.words[*index].contains('='));
        match plain.nth(before) {
            Some(index) => Ok(self.words.remove(index)),
            None => Err(self.fault(format!("{} lacks {what}", self.verb))),
        }
    }

    pub(super) fn word(&mut self, what: &str) -> Result<String, Fault> {
        self.word_at(0, what)
    }

    pub(super) fn title(&mut self) -> Result<String, Fault> {
        let title = std::mem::take(&mut self.words).join(" ");
        match title.chars().count() {
            1..=MOST_TITLE => Ok(short(&title)),
            _ => Err(self.fault(format!("a name has from 1 to {MOST_TITLE} letters"))),
        }
    }

    pub(super) fn flag(&mut self, name: &str) -> bool {
        let found = (self.words.iter()).position(|word| word.eq_ignore_ascii_case(name));
        found.map(|index| self.words.remove(index)).is_some()
    }

    pub(super) fn option(&mut self, key: &str) -> Option<String> {
        let is_it = |(name, _): (&str, &str)| name.eq_ignore_ascii_case(key);
        let index = (self.words.iter()).position(|word| word.split_once('=').is_some_and(is_it))?;
        Some(self.words.remove(index).split_off(key.len() + 1))
    }

    fn parse(&self, word: &str, what: &str, range: RangeInclusive<f32>) -> Result<f32, Fault> {
        let (word, (low, high)) = (short(word), (range.start(), range.end()));
        match word.parse::<f32>() {
            Ok(number) if range.contains(&number) => Ok(number),
            Ok(_) => Err(self.fault(format!("{what} must be from {low} to {high}, not {word}"))),
            Err(_) => Err(self.fault(format!("{what} must be a number, not “{word}”"))),
        }
    }

    pub(super) fn number(&mut self, what: &str, range: RangeInclusive<f32>) -> Result<f32, Fault> {
        let word = self.word(what)?;
        self.parse(&word, what, range)
    }

    /// An option that is a number.
    pub(super) fn amount(
        &mut self,
        key: &str,
        usual: f32,
        range: RangeInclusive<f32>,
    ) -> Result<f32, Fault> {
        (self.option(key)).map_or(Ok(usual), |word| self.parse(&word, key, range))
    }

    /// An option in degrees, as radians.
    pub(super) fn angle(&mut self, key: &str) -> Result<f32, Fault> {
        Ok(self.amount(key, 0.0, -360.0..=360.0)?.to_radians())
    }

    /// The `turn` option: degrees to the right.
    pub(super) fn turn(&mut self) -> Result<Quat, Fault> {
        Ok(Quat::from_rotation_y(-self.angle("turn")?))
    }

    fn numbers(&self, word: &str, what: &str, range: [f32; 2]) -> Result<Vec<f32>, Fault> {
        let parts = word.split(',');
        (parts.map(|part| self.parse(part, what, range[0]..=range[1]))).collect()
    }

    pub(super) fn parse_point(&self, word: &str, most: f32) -> Result<Point, Fault> {
        let (place, radius) = word.split_once('~').unwrap_or((word, "0"));
        let radius = self.parse(radius, "a corner's radius", 0.0..=most)?;
        match self.numbers(place, "each part of a point", [-most, most])?[..] {
            [right, ahead, ref rest @ ..] if rest.len() <= 2 => Ok(Point {
                flat: Vec3::new(right, 0.0, -ahead),
                height: rest.first().copied(),
                bank: rest.get(1).copied().unwrap_or(0.0),
                radius,
            }),
            _ => Err(self.fault(format!("“{}” is no point, such as 1,2.5", short(word)))),
        }
    }

    /// The point that has so many words before it, at most `most` metres along each axis.
    pub(super) fn point(&mut self, most: f32, before: usize) -> Result<Point, Fault> {
        let word = self.word_at(before, "a point")?;
        self.parse_point(&word, most)
    }

    /// Every word that is a point. There must be `least` of them, each apart from the last.
    pub(super) fn points(&mut self, least: usize) -> Result<Vec<Point>, Fault> {
        let is_point = |word: &mut String| word.contains(',') && !word.contains('=');
        let words = Vec::from_iter(self.words.extract_if(.., is_point));
        if !(least..=MOST_POINTS).contains(&words.len()) {
            let verb = &self.verb;
            return Err(self.fault(format!("{verb} takes from {least} to {MOST_POINTS} points")));
        }
        let points = words.iter().map(|word| self.parse_point(word, HOLE_METRES));
        let points = points.collect::<Result<Vec<_>, _>>()?;
        match (points.windows(2)).position(|pair| pair[0].flat.distance(pair[1].flat) < 0.005) {
            Some(index) => Err(self.fault(format!("point {} repeats the one before", index + 2))),
            None => Ok(points),
        }
    }

    /// `width,depth,height`. With two numbers it is as deep as wide, and with one a cube.
    pub(super) fn size(&mut self) -> Result<Vec3, Fault> {
        let word = self.word("a size")?;
        match self.numbers(&word, "each part of a size", [0.001, HOLE_METRES])?[..] {
            [side] => Ok(Vec3::splat(side)),
            [width, height] => Ok(Vec3::new(width, height, width)),
            [width, depth, height] => Ok(Vec3::new(width, height, depth)),
            _ => Err(self.fault("a size has at most three parts")),
        }
    }

    pub(super) fn parse_colour(&self, word: &str) -> Result<Colour, Fault> {
        let digits = word.trim_start_matches('#');
        let hex = u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() == 6);
        match hex {
            Some(hex) => Ok(Colour::hex(hex)),
            None => self.choose(word, "colour", &COLOURS).map(Colour::hex),
        }
    }

    pub(super) fn colour(&mut self) -> Result<Colour, Fault> {
        let word = self.word("a colour")?;
        self.parse_colour(&word)
    }

    /// An option that is a colour.
    pub(super) fn tint(&mut self, key: &str, usual: Colour) -> Result<Colour, Fault> {
        (self.option(key)).map_or(Ok(usual), |word| self.parse_colour(&word))
    }

    /// The `surface` option.
    pub(super) fn surface(&mut self, usual: Surface) -> Result<Surface, Fault> {
        let word = self.option("surface");
        word.map_or(Ok(usual), |word| {
            self.choose(&word, "surface", &Surface::NAMED)
        })
    }

    /// The one of `named` that a word names.
    pub(super) fn choose<T: Clone>(
        &self,
        word: &str,
        what: &str,
        named: &[(impl AsRef<str>, T)],
    ) -> Result<T, Fault> {
        let lower = word.to_lowercase();
        let found = (named.iter()).rfind(|(name, _)| name.as_ref().to_lowercase() == lower);
        found.map(|(_, value)| value.clone()).ok_or_else(|| {
            let names = Vec::from_iter(named.iter().map(|(name, _)| name.as_ref())).join(", ");
            self.fault(format!("“{}” is no {what}; there are {names}", short(word)))
        })
    }
}
