//! Turns the table of blocks into Rust, so that a faulty line fails the build.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::{env, error::Error, fs, path::Path};

const TABLE: &str = "../../assets/blocks.txt";

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Source {
    kinds: Vec<String>,
    constants: String,
    designs: Vec<String>,
    /// Each block's side tile, as the table gives it.
    sides: BTreeMap<String, String>,
}

fn main() -> Fallible<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let mut source = Source::default();
    let table = fs::read_to_string(TABLE)?;
    for (index, line) in table.trim_start_matches('\u{feff}').lines().enumerate() {
        let words: Vec<_> = line.split_whitespace().collect();
        if words.first().is_some_and(|word| !word.starts_with('#')) {
            let placed = |error| format!("{TABLE}, line {}: {error}", index + 1);
            source.add(&words).map_err(placed)?;
        }
    }
    let list = |items: &[String], name: &str, of: &str| {
        let (length, items) = (items.len(), items.join(",\n"));
        format!("pub(crate) static {name}: [{of}; {length}] = [\n{items}];\n")
    };
    let text = list(&source.kinds, "KINDS", "Kind")
        + &list(&source.designs, "DESIGNS", "Design")
        + &format!("impl Block {{\n{}}}\n", source.constants);
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("table.rs"),
        text,
    )?)
}

impl Source {
    fn add(&mut self, words: &[&str]) -> Fallible<()> {
        let &[
            number,
            name,
            shape,
            look,
            stuff,
            hardness,
            glow,
            side,
            ref ends @ ..,
        ] = words
        else {
            return Err("a column is missing".into());
        };
        if number.parse() != Ok(self.kinds.len()) {
            return Err(format!("its number should be {}", self.kinds.len()).into());
        }
        let (listed, name) = (!name.ends_with('*'), name.trim_end_matches('*'));
        let top = ends.first().copied().unwrap_or(side);
        let bottom = ends.get(1).copied().unwrap_or(top);
        let [side, top, bottom] = [side, top, bottom].map(|tile| {
            let shared = self.sides.get(tile);
            shared.map_or(tile, String::as_str).to_owned()
        });
        let solid = look == "opaque";
        let tiles = [
            self.tile(&side, false, solid)?,
            self.tile(&top, false, solid)?,
            self.tile(&bottom, false, solid)?,
            self.tile(&side, shape == "pillar", solid)?,
        ];
        let shown = if ["fronted", "piston", "bed"].contains(&shape) {
            &side
        } else {
            &top
        };
        let colour = channels(shown.split(':').nth(1).unwrap_or_default(), 2)?;
        let (hardness, glow) = (hardness.parse::<f32>()?, channels(glow, 1)?);
        let [shape, look, stuff] = [shape, look, stuff].map(variant);
        self.kinds.push(format!(
            "Kind {{ name: {name:?}, shape: Shape::{shape}, look: Look::{look}, \
             stuff: Stuff::{stuff}, hardness: {hardness:?}, glow: {glow:?}, colour: {colour:?}, \
             listed: {listed}, tiles: {tiles:?} }}"
        ));
        let constant = name.to_uppercase();
        writeln!(self.constants, "/// `{name}` of the table.")?;
        writeln!(
            self.constants,
            "pub const {constant}: Self = Self::numbered({number});"
        )?;
        self.sides.insert(name.to_owned(), side);
        Ok(())
    }

    fn tile(&mut self, text: &str, turned: bool, solid: bool) -> Fallible<usize> {
        let [pattern, first, second] = text.split(':').collect::<Vec<_>>()[..] else {
            return Err(
                format!("{text} is neither pattern:colour:colour nor an earlier block").into(),
            );
        };
        let (pattern, colours) = (
            variant(pattern),
            [channels(first, 2)?, channels(second, 2)?],
        );
        let design = format!(
            "Design {{ pattern: Pattern::{pattern}, colours: {colours:?}, turned: {turned}, \
             solid: {solid} }}"
        );
        let known = self.designs.iter().position(|known| *known == design);
        Ok(known.unwrap_or_else(|| {
            self.designs.push(design);
            self.designs.len() - 1
        }))
    }
}

fn channels(text: &str, digits: usize) -> Fallible<[u32; 3]> {
    let all = u32::from_str_radix(text, 16)
        .ok()
        .filter(|_| text.len() == 3 * digits);
    let all = all.ok_or(format!("{text} is not {} hexadecimal digits", 3 * digits))?;
    Ok([2, 1, 0].map(|place| all >> (place * digits * 4) & ((1 << (digits * 4)) - 1)))
}

/// `cut_out` as `CutOut`.
fn variant(word: &str) -> String {
    let capital = |part: &str| {
        let mut letters = part.chars();
        let first = letters.next().map(|first| first.to_ascii_uppercase());
        first.into_iter().chain(letters).collect::<String>()
    };
    word.split('_').map(capital).collect()
}
