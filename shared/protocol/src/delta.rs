//! One record's words as a plain difference from others: for inputs, and for an entity's first state.

use crate::bits::{BitReader, BitWriter};
use crate::{Fault, Schema};
use std::ops::Range;

/// What a record with no forerunner is a difference from.
pub(crate) const ZEROS: [i64; Schema::MAX_WORDS] = [0; Schema::MAX_WORDS];

/// The word ranges of the fields that a viewer may see.
fn visible(schema: Schema, owned: bool) -> impl Iterator<Item = Range<usize>> {
    let ranges = schema.slots.iter().scan(0, |start, slot| {
        let range = *start..*start + slot.words;
        *start = range.end;
        Some((slot, range))
    });
    ranges.filter_map(move |(slot, range)| (owned || !slot.owner_only).then_some(range))
}

pub(crate) fn write(bits: &mut BitWriter, schema: Schema, owned: bool, base: &[i64], now: &[i64]) {
    for range in visible(schema, owned) {
        let changed = base[range.clone()] != now[range.clone()];
        bits.bit(changed);
        if changed {
            range.for_each(|word| bits.signed(now[word].wrapping_sub(base[word])));
        }
    }
}

/// Turns the words of the base into those of the record.
pub(crate) fn read(
    bits: &mut BitReader<'_>,
    schema: Schema,
    owned: bool,
    words: &mut [i64],
) -> Result<(), Fault> {
    for range in visible(schema, owned) {
        if bits.bit()? {
            for word in &mut words[range] {
                *word = word.wrapping_add(bits.signed()?);
            }
        }
    }
    Ok(())
}
