//! How a field's value becomes whole numbers for the wire, and how it is interpolated.
//!
//! Every list of words decodes to a finite value, so a peer has no way to send a NaN.

use crate::{SeatId, Tick};
use glam::{IVec3, Quat, Vec2, Vec3};
use parlor_space::{Place, Pose, SpaceId, wrap_angle};
use std::{f32::consts::TAU, marker::PhantomData};

/// The words of a record, being read in order.
#[derive(Debug)]
pub struct Words<'a>(std::slice::Iter<'a, i64>);

impl<'a> Words<'a> {
    /// Reads from the start of `words`.
    pub fn new(words: &'a [i64]) -> Self {
        Self(words.iter())
    }

    fn take(&mut self) -> i64 {
        self.0.next().copied().unwrap_or(0)
    }
}

/// A way to put a `T` on the wire. A value that was read back encodes to the same words again.
pub trait Codec<T: Clone> {
    /// How many words a value takes.
    const WORDS: usize;

    /// Appends the value's words.
    fn write(value: &T, words: &mut Vec<i64>);

    /// Takes a value's words.
    fn read(words: &mut Words<'_>) -> T;

    /// The value that is shown `share` of the way from one sample to another. With a share below 0
    /// it goes on the other way.
    fn blend(from: &T, _to: &T, _share: f32) -> T {
        from.clone()
    }

    /// Whether the way from one sample to the next is a jump, which is not to be shown as motion.
    fn jumps(_from: &T, _to: &T) -> bool {
        false
    }
}

/// Counts, flags and ids: exact, and never interpolated.
#[derive(Debug)]
pub struct Whole;

macro_rules! whole {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Codec<$type> for Whole {
            const WORDS: usize = 1;

            fn write(value: &$type, words: &mut Vec<i64>) {
                words.push($to(*value));
            }

            fn read(words: &mut Words<'_>) -> $type {
                $from(words.take())
            }
        }
    )*};
}

whole! {
    bool: i64::from, |word| word != 0;
    u8: i64::from, |word| word as u8;
    u16: i64::from, |word| word as u16;
    u32: i64::from, |word| word as u32;
    i32: i64::from, |word| word as i32;
    Tick: |tick: Tick| i64::from(tick.0), |word| Tick(word as u32);
    SeatId: |seat: SeatId| i64::from(seat.0), |word| SeatId(word as u16);
}

/// Numbers, vectors and places in steps of 1/`N`, interpolated along a line. With `N` a power of
/// two, every step is exact in an `f32`.
#[derive(Debug)]
pub struct Steps<const N: u32>;

/// Lengths, true to half a millimetre.
pub type Metres = Steps<1024>;

impl<const N: u32> Codec<f32> for Steps<N> {
    const WORDS: usize = 1;

    fn write(value: &f32, words: &mut Vec<i64>) {
        words.push(i64::from((value * N as f32).round() as i32));
    }

    fn read(words: &mut Words<'_>) -> f32 {
        words.take() as i32 as f32 / N as f32
    }

    fn blend(from: &f32, to: &f32, share: f32) -> f32 {
        from + (to - from) * share
    }
}

macro_rules! vector {
    ($($type:ty: $length:literal),*) => {$(
        impl<const N: u32> Codec<$type> for Steps<N> {
            const WORDS: usize = $length;

            fn write(value: &$type, words: &mut Vec<i64>) {
                value.to_array().iter().for_each(|part| Self::write(part, words));
            }

            fn read(words: &mut Words<'_>) -> $type {
                <$type>::from_array([(); $length].map(|()| Self::read(words)))
            }

            fn blend(from: &$type, to: &$type, share: f32) -> $type {
                from.lerp(*to, share)
            }
        }
    )*};
}

vector!(Vec2: 2, Vec3: 3);

impl<const N: u32> Codec<Place> for Steps<N> {
    const WORDS: usize = 4;

    fn write(place: &Place, words: &mut Vec<i64>) {
        let cell_steps = i64::from(N) * Place::CELL as i64;
        words.push(i64::from(place.space.0));
        for axis in 0..3 {
            let offset = (place.offset[axis] * N as f32).round() as i32;
            words.push(i64::from(place.cell[axis]) * cell_steps + i64::from(offset));
        }
    }

    fn read(words: &mut Words<'_>) -> Place {
        let cell_steps = i64::from(N) * Place::CELL as i64;
        let space = SpaceId(words.take() as u16);
        let steps = [(); 3].map(|()| words.take().wrapping_add(cell_steps / 2));
        let offset = |steps: i64| (steps.rem_euclid(cell_steps) - cell_steps / 2) as f32 / N as f32;
        Place {
            space,
            cell: IVec3::from_array(steps.map(|steps| steps.div_euclid(cell_steps) as i32)),
            offset: Vec3::from_array(steps.map(offset)),
        }
    }

    fn blend(from: &Place, to: &Place, share: f32) -> Place {
        to.seen_from(*from).map_or(*from, |way| *from + way * share)
    }
}

/// Angles (true to 0.003°) and rotations (true to 0.25°), interpolated the short way round.
#[derive(Debug)]
pub struct Turn;

const ANGLE_STEP: f32 = TAU / 65536.0;

impl Codec<f32> for Turn {
    const WORDS: usize = 1;

    fn write(angle: &f32, words: &mut Vec<i64>) {
        words.push(i64::from((angle / ANGLE_STEP).round() as i64 as i16));
    }

    fn read(words: &mut Words<'_>) -> f32 {
        f32::from(words.take() as i16) * ANGLE_STEP
    }

    fn blend(from: &f32, to: &f32, share: f32) -> f32 {
        from + wrap_angle(to - from) * share
    }
}

/// A rotation travels as its stereographic projection, whose three numbers change smoothly with
/// it. An error of half a step in each turns it by at most 2√3 steps: 0.248°.
type Projection = Steps<800>;

impl Codec<Quat> for Turn {
    const WORDS: usize = 3;

    fn write(rotation: &Quat, words: &mut Vec<i64>) {
        // The margin keeps a rotation that was rounded across w = 0 on its side.
        let rotation = if rotation.w < -0.01 {
            -*rotation
        } else {
            *rotation
        };
        Projection::write(&(rotation.xyz() / (1.0 + rotation.w)), words);
    }

    fn read(words: &mut Words<'_>) -> Quat {
        let point: Vec3 = Projection::read(words);
        let square = point.length_squared();
        Quat::from_vec4((point * 2.0).extend(1.0 - square) / (1.0 + square))
    }

    fn blend(from: &Quat, to: &Quat, share: f32) -> Quat {
        from.lerp(*to, share)
    }
}

/// A value that is sent by codec `C` when it is there.
#[derive(Debug)]
pub struct Maybe<C>(PhantomData<C>);

impl<T: Clone, C: Codec<T>> Codec<Option<T>> for Maybe<C> {
    const WORDS: usize = 1 + C::WORDS;

    fn write(value: &Option<T>, words: &mut Vec<i64>) {
        words.push(i64::from(value.is_some()));
        match value {
            Some(value) => C::write(value, words),
            None => words.resize(words.len() + C::WORDS, 0),
        }
    }

    fn read(words: &mut Words<'_>) -> Option<T> {
        let present = words.take() != 0;
        let value = C::read(words);
        present.then_some(value)
    }

    fn blend(from: &Option<T>, to: &Option<T>, share: f32) -> Option<T> {
        match (from, to) {
            (Some(from), Some(to)) => Some(C::blend(from, to, share)),
            _ => from.clone(),
        }
    }
}

/// A struct that is sent as its own fields; see [`fields!`](crate::fields).
#[derive(Debug)]
pub struct Fields;

/// Declares how a struct's fields are sent, so that it can be a field itself, `as Fields`.
#[macro_export]
macro_rules! fields {
    ($codec:ty, $name:ty { $($field:ident: $type:ty as $inner:ty),* $(,)? }) => {
        impl $crate::codec::Codec<$name> for $codec {
            const WORDS: usize = 0 $(+ <$inner as $crate::codec::Codec<$type>>::WORDS)*;

            fn write(value: &$name, words: &mut Vec<i64>) {
                $(<$inner as $crate::codec::Codec<$type>>::write(&value.$field, words);)*
            }

            fn read(words: &mut $crate::codec::Words<'_>) -> $name {
                type Built = $name;
                Built { $($field: <$inner as $crate::codec::Codec<$type>>::read(words)),* }
            }

            fn blend(from: &$name, to: &$name, share: f32) -> $name {
                type Built = $name;
                Built { $($field: <$inner as $crate::codec::Codec<$type>>::blend(
                    &from.$field, &to.$field, share,
                )),* }
            }

            fn jumps(from: &$name, to: &$name) -> bool {
                false $(|| <$inner as $crate::codec::Codec<$type>>::jumps(&from.$field, &to.$field))*
            }
        }
    };
    ($name:ty { $($body:tt)* }) => {
        $crate::fields!($crate::codec::Fields, $name { $($body)* });
    };
}

fields!(Pose {
    position: Vec3 as Metres,
    rotation: Quat as Turn,
});
