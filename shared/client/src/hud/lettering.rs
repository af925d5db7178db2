//! Text in any script. egui has one small font, and sets every line from left to right.

use egui::epaint::text::{FontProvider, GlyphBitmap, GlyphRasterizer, RasterizedGlyph};
use egui::{ColorImage, vec2};
use glam::Vec2;
use parlor_scene::Texture;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use unicode_bidi::{BidiInfo, Level};
use unicode_segmentation::UnicodeSegmentation;

/// The private characters that stand for words.
const STAND_INS: std::ops::Range<u32> = 0xf_0000..0xf_fffe;
/// Letters that are drawn together. A longer run is cut, since Thai has no spaces to wrap at.
const LONGEST_WORD: usize = 16;
const BRACKETS: [[&str; 2]; 5] = [["(", ")"], ["[", "]"], ["{", "}"], ["<", ">"], ["«", "»"]];

/// Draws a letter or a word in white, or in its own colours, at a height in pixels. It also gives the
/// pixels from the pen on the baseline to the picture's top left corner, and those that the pen moves on.
type Brush = fn(&str, f32) -> Option<(Texture, Vec2, f32)>;

/// A shell's way to draw the letters that the built-in font lacks. It is used only when one is shown.
pub enum Lettering {
    /// With the system's fonts.
    Fonts(Arc<dyn FontProvider>),
    /// With a browser's canvas.
    Brush(Brush),
}

/// The words that have stand-ins, both ways round.
#[derive(Default)]
struct Words(Vec<String>, BTreeMap<String, char>);

#[derive(Clone, Default)]
pub(super) struct Scripts {
    /// A brush draws a word as one letter, so that its letters join.
    words: Option<Arc<Mutex<Words>>>,
}

/// Whether a letter's shape or place can depend on its neighbours: from Hebrew to Balinese.
fn joins(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{109f}' | '\u{1700}'..='\u{1cff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// Marks that steer the order, and have no shape.
fn steers(letter: char) -> bool {
    matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Runs of letters that join, and all else letter by letter.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut run) = (Vec::<&str>::new(), (0, 0));
    for (at, letter) in text.grapheme_indices(true) {
        let is_joining = letter.starts_with(joins) && !letter.starts_with(char::is_numeric);
        match pieces.last_mut() {
            _ if letter.starts_with(steers) => run.1 = 0,
            Some(last) if is_joining && (1..LONGEST_WORD).contains(&run.1) => {
                (*last, run.1) = (&text[run.0..at + letter.len()], run.1 + 1);
            }
            _ => {
                pieces.push(letter);
                run = (at, usize::from(is_joining));
            }
        }
    }
    pieces
}

impl Scripts {
    pub(super) fn install(context: &egui::Context, lettering: Lettering) -> Self {
        let brush = match lettering {
            Lettering::Brush(brush) => brush,
            Lettering::Fonts(provider) => {
                context.add_font_provider(provider);
                return Self::default();
            }
        };
        let words = Arc::new(Mutex::new(Words::default()));
        let known = Arc::clone(&words);
        context.add_glyph_rasterizer(GlyphRasterizer::new("brush", move |request| {
            let known = known.lock().unwrap_or_else(PoisonError::into_inner);
            let number = u32::from(request.cluster.chars().next()?).checked_sub(STAND_INS.start);
            let word = number.and_then(|number| known.0.get(number as usize));
            let (picture, offset, advance) = brush(
                word.map_or(request.cluster, String::as_str),
                request.font_size_px,
            )?;
            let is_color = picture
                .texels
                .iter()
                .any(|texel| texel[3] > 128 && texel[..3] != [255; 3]);
            let image = ColorImage::from_rgba_unmultiplied(
                [picture.width, picture.height()],
                picture.texels.as_flattened(),
            );
            let bitmap = GlyphBitmap {
                image,
                offset_px: vec2(offset.x, offset.y),
                is_color,
            };
            Some(RasterizedGlyph {
                bitmap,
                advance_px: advance,
            })
        }));
        Self { words: Some(words) }
    }

    fn push(&self, piece: &str, line: &mut String) {
        let Some(words) = self.words.as_ref().filter(|_| piece.starts_with(joins)) else {
            // Nobody may type a stand-in, and so show another's word.
            return line.extend(
                piece
                    .chars()
                    .filter(|letter| !STAND_INS.contains(&u32::from(*letter))),
            );
        };
        let Words(all, stand_ins) = &mut *words.lock().unwrap_or_else(PoisonError::into_inner);
        let next = STAND_INS.clone().nth(all.len()).and_then(char::from_u32);
        match (stand_ins.get(piece), next) {
            (Some(known), _) => line.push(*known),
            (None, Some(next)) => {
                all.push(piece.to_owned());
                stand_ins.insert(piece.to_owned(), next);
                line.push(next);
            }
            (None, None) => line.push_str(piece),
        }
    }

    /// The text as egui must be given it. `measure` gives the width of such text, and lines are `width` wide.
    pub(super) fn arrange(
        &self,
        text: &str,
        width: f32,
        measure: impl Fn(String) -> f32,
    ) -> String {
        if !text
            .chars()
            .any(|letter| joins(letter) || STAND_INS.contains(&letter.into()))
        {
            return text.replace(steers, "");
        }
        let (order, mut arranged) = (BidiInfo::new(text, None), String::new());
        let add = |part: &str, level: Level, line: &mut String| {
            let mut pieces = pieces(part);
            if level.is_rtl() {
                pieces.reverse();
            }
            for piece in pieces {
                let pair = BRACKETS
                    .iter()
                    .find(|pair| level.is_rtl() && pair.contains(&piece));
                self.push(
                    pair.map_or(piece, |pair| pair[usize::from(pair[0] == piece)]),
                    line,
                );
            }
        };
        for paragraph in &order.paragraphs {
            // Lines are broken in the order of reading, and only then is each turned round.
            let (mut lines, mut filled) = (vec![paragraph.range.start], 0.0);
            let mut at = paragraph.range.start;
            for word in text[paragraph.range.clone()].split_inclusive(' ') {
                let mut set = String::new();
                add(word, Level::ltr(), &mut set);
                let length = measure(set);
                if filled > 0.0 && filled + length > width {
                    lines.push(at);
                    filled = 0.0;
                }
                (filled, at) = (filled + length, at + word.len());
            }
            lines.push(at);
            for line in lines.windows(2) {
                let end = line[0] + text[line[0]..line[1]].trim_end().len();
                if end > line[0] {
                    let (levels, runs) = order.visual_runs(paragraph, line[0]..end);
                    runs.into_iter()
                        .for_each(|run| add(&text[run.clone()], levels[run.start], &mut arranged));
                }
                arranged.push('\n');
            }
        }
        arranged.pop();
        arranged
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arranged(text: &str, width: f32) -> String {
        Scripts::default().arrange(text, width, |word| word.chars().count() as f32)
    }

    #[test]
    fn words_run_from_the_right_while_their_letters_numbers_and_latin_stay_as_they_are() {
        assert_eq!(
            arranged("plain \u{2068}text\u{2069} 👩‍👩‍👧", 99.0),
            "plain text 👩‍👩‍👧"
        );
        assert_eq!(
            arranged("אחת שתיים (Parlor 12) שלוש!", 99.0),
            "!שלוש (Parlor 12) שתיים אחת"
        );
        assert_eq!(
            arranged("\u{2068}אבי\u{2069}: \u{2068}hi there\u{2069}", 99.0),
            "אבי: hi there"
        );
    }

    #[test]
    fn the_first_words_are_on_the_first_line() {
        assert_eq!(
            arranged("אחת שתיים שלוש ארבע", 11.0),
            "שתיים אחת\nארבע שלוש"
        );
    }
}
