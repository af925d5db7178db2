//! The menus' icons, as strokes of a pen.

use super::canvas::{CARD, Canvas, GOOD, HEART, MUTED};
use crate::presence::Mouthpiece;
use egui::Color32;
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Icon {
    Menu,
    Back,
    Close,
    Left,
    Right,
    Up,
    Down,
    Play,
    Plus,
    Die,
    Letter,
    Person,
    Lens,
    Hash,
    Sliders,
    Door,
    Lock,
    House,
    Cube,
    Erase,
    Shift,
    Microphone,
    Waves,
}

/// Lines as x and y in turn, and circles as x, y and radius, in tenths from the middle with y down.
/// A line of one point is a dot.
type Strokes = (&'static [&'static [i8]], &'static [[i8; 3]]);

impl Icon {
    #[rustfmt::skip]
    const fn strokes(self) -> Strokes {
        match self {
            Self::Menu => (&[&[-9, -7, 9, -7], &[-9, 0, 9, 0], &[-9, 7, 9, 7]], &[]),
            Self::Back => (&[&[-1, -8, -9, 0, -1, 8], &[-9, 0, 9, 0]], &[]),
            Self::Close => (&[&[-7, -7, 7, 7], &[-7, 7, 7, -7]], &[]),
            Self::Left => (&[&[4, -9, -5, 0, 4, 9]], &[]),
            Self::Right => (&[&[-4, -9, 5, 0, -4, 9]], &[]),
            Self::Up => (&[&[-8, 4, 0, -4, 8, 4]], &[]),
            Self::Down => (&[&[-8, -4, 0, 4, 8, -4]], &[]),
            Self::Play => (&[&[-6, -9, 9, 0, -6, 9, -6, -9]], &[]),
            Self::Plus => (&[&[-8, 0, 8, 0], &[0, -8, 0, 8]], &[]),
            Self::Die => (&[&[-9, -9, 9, -9, 9, 9, -9, 9, -9, -9], &[-4, -4], &[0, 0], &[4, 4]], &[]),
            Self::Letter => (&[&[-10, -7, 10, -7, 10, 7, -10, 7, -10, -7, 0, 1, 10, -7]], &[]),
            Self::Person => (&[&[-8, 10, -7, 6, -3, 3, 3, 3, 7, 6, 8, 10]], &[[0, -5, 4]]),
            Self::Lens => (&[&[4, 4, 9, 9]], &[[-2, -2, 6]]),
            Self::Hash => (&[&[-3, -9, -5, 9], &[5, -9, 3, 9], &[-8, -4, 9, -4], &[-9, 4, 8, 4]], &[]),
            Self::Sliders => (&[&[-10, -5, 0, -5], &[8, -5, 10, -5], &[-10, 5, -8, 5], &[0, 5, 10, 5]], &[[4, -5, 2], [-4, 5, 2]]),
            Self::House => (&[&[-10, 0, 0, -9, 10, 0], &[-7, -2, -7, 9, 7, 9, 7, -2], &[0, 9, 0, 3]], &[]),
            Self::Cube => (&[&[0, -10, 9, -5, 9, 5, 0, 10, -9, 5, -9, -5, 0, -10], &[-9, -5, 0, 0, 9, -5], &[0, 0, 0, 10]], &[]),
            Self::Door => (&[&[-1, -9, -9, -9, -9, 9, -1, 9], &[-2, 0, 10, 0], &[5, -5, 10, 0, 5, 5]], &[]),
            Self::Lock => (&[&[-8, -1, 8, -1, 8, 10, -8, 10, -8, -1], &[-5, -1, -5, -7, -2, -10, 2, -10, 5, -7, 5, -1], &[0, 4]], &[]),
            Self::Erase => (&[&[-13, 0, -5, -9, 12, -9, 12, 9, -5, 9, -13, 0], &[-1, -3, 5, 3], &[-1, 3, 5, -3]], &[]),
            Self::Microphone => (&[&[-3, 0, -3, -8, -1, -10, 1, -10, 3, -8, 3, 0, 1, 2, -1, 2, -3, 0], &[-7, -1, -6, 3, -2, 6, 2, 6, 6, 3, 7, -1], &[0, 6, 0, 10]], &[]),
            Self::Waves => (&[&[-8, -3, -8, 3], &[-3, -9, -3, 9], &[3, -6, 3, 6], &[8, -2, 8, 2]], &[]),
            Self::Shift => (&[&[0, -10, 10, 1, 4, 1, 4, 9, -4, 9, -4, 1, -10, 1, 0, -10]], &[]),
        }
    }
}

impl Canvas {
    /// An icon that reaches `radius` points from its middle.
    pub(crate) fn icon(&mut self, icon: Icon, middle: Vec2, radius: f32, colour: Color32) {
        let (lines, circles) = icon.strokes();
        let (tenth, pen) = (radius / 10.0, radius * 0.22);
        let at = |pair: &[i8]| middle + Vec2::new(pair[0].into(), pair[1].into()) * tenth;
        for line in lines {
            let points: Vec<_> = line.chunks(2).map(at).collect();
            let nib = pen * if points.len() == 1 { 0.8 } else { 0.5 };
            for ends in points.windows(2) {
                self.line([ends[0], ends[1]], pen, colour);
            }
            for point in points {
                self.disc(point, nib, colour);
            }
        }
        for circle in circles {
            self.ring(at(circle), f32::from(circle[2]) * tenth, pen, colour);
        }
    }
}

impl Canvas {
    /// The microphone's state, by shape as well as by colour.
    pub(crate) fn mouthpiece(&mut self, state: Mouthpiece, middle: Vec2, radius: f32) {
        let (fill, pen) = match state {
            Mouthpiece::Sending => (GOOD, Color32::BLACK),
            Mouthpiece::On => (CARD, GOOD),
            _ => (CARD, MUTED),
        };
        self.disc(middle, radius, fill);
        self.icon(Icon::Microphone, middle, radius * 0.58, pen);
        if matches!(state, Mouthpiece::Off | Mouthpiece::Muted) {
            self.line(
                [-0.55, 0.55].map(|way| middle + radius * way),
                radius * 0.15,
                HEART,
            );
        }
    }
}
