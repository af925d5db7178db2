//! A game declares an entity's fields once; its encoding and interpolation follow from that.

use crate::codec::Words;

/// One field of a record, as the delta codec sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// How many words it takes.
    pub words: usize,
    /// Whether it is kept from everyone but the entity's owner.
    pub owner_only: bool,
}

/// The layout of one kind of record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schema {
    pub(crate) kind: u8,
    pub(crate) slots: &'static [Slot],
    pub(crate) words: usize,
    /// A bit for each word that everyone may see.
    public: u64,
}

impl Schema {
    /// One for each bit of the masks by which snapshots tell moving words from still ones.
    pub const MAX_WORDS: usize = 64;

    /// The layout of the records numbered `kind`. [`record!`](crate::record) calls this.
    pub const fn new(kind: u8, slots: &'static [Slot]) -> Self {
        let (mut words, mut index, mut public) = (0, 0, 0);
        while index < slots.len() {
            let slot = slots[index];
            assert!(
                words + slot.words <= Self::MAX_WORDS,
                "a record has at most 64 words"
            );
            if !slot.owner_only {
                public |= (((1u128 << slot.words) - 1) << words) as u64;
            }
            words += slot.words;
            index += 1;
        }
        Self {
            kind,
            slots,
            words,
            public,
        }
    }

    /// A bit for each word that a viewer may see.
    pub(crate) const fn visible(&self, owned: bool) -> u64 {
        if owned {
            ((1u128 << self.words) - 1) as u64
        } else {
            self.public
        }
    }

    /// How many words a record of this kind takes.
    pub const fn words(&self) -> usize {
        self.words
    }

    /// The number that stands for this kind on the wire.
    pub const fn kind(&self) -> u8 {
        self.kind
    }
}

/// The state of an entity. Declare one with [`record!`](crate::record).
pub trait Record: Clone + Send + 'static {
    /// Its layout.
    const SCHEMA: Schema;

    /// Appends its words.
    fn write(&self, words: &mut Vec<i64>);

    /// Builds it from its words. Fields that the viewer may not see come from zeros.
    fn read(words: Words<'_>) -> Self;

    /// What is shown `share` of the way from this sample to the next.
    fn blend(&self, next: &Self, share: f32) -> Self;

    /// Whether the way to the next sample is a jump, as through a portal.
    fn jumps(&self, next: &Self) -> bool;

    /// The record as the other end will read it. State that is kept like this is sent exactly.
    fn snapped(&self) -> Self {
        let mut words = Vec::with_capacity(Self::SCHEMA.words);
        self.write(&mut words);
        Self::read(Words::new(&words))
    }
}

/// Declares a [`Record`]: its number on the wire, and for each field who may see it (`public` or
/// `owner`), its type and its [codec](crate::codec). Numbers below 8 belong to the engine.
///
/// ```
/// use parlor_protocol::{codec::{Metres, Whole}, record};
/// use parlor_space::Place;
///
/// record! {
///     /// A chest, whose contents only its owner knows.
///     pub struct Chest = 8 {
///         /// Where it stands.
///         public place: Place as Metres,
///         /// What is in it.
///         owner coins: u32 as Whole,
///     }
/// }
/// ```
#[macro_export]
macro_rules! record {
    (@owner_only public) => { false };
    (@owner_only owner) => { true };
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident = $kind:literal {
            $($(#[$field_meta:meta])* $audience:ident $field:ident: $type:ty as $codec:ty),* $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        $visibility struct $name {
            $($(#[$field_meta])* $visibility $field: $type),*
        }

        impl $crate::Record for $name {
            const SCHEMA: $crate::Schema = $crate::Schema::new($kind, &[$($crate::Slot {
                words: <$codec as $crate::codec::Codec<$type>>::WORDS,
                owner_only: $crate::record!(@owner_only $audience),
            }),*]);

            fn write(&self, words: &mut Vec<i64>) {
                $(<$codec as $crate::codec::Codec<$type>>::write(&self.$field, words);)*
            }

            fn read(mut words: $crate::codec::Words<'_>) -> Self {
                Self { $($field: <$codec as $crate::codec::Codec<$type>>::read(&mut words)),* }
            }

            fn blend(&self, next: &Self, share: f32) -> Self {
                Self { $($field: <$codec as $crate::codec::Codec<$type>>::blend(
                    &self.$field, &next.$field, share,
                )),* }
            }

            fn jumps(&self, next: &Self) -> bool {
                false $(|| <$codec as $crate::codec::Codec<$type>>::jumps(&self.$field, &next.$field))*
            }
        }
    };
}
