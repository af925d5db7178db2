//! Writing and reading values that are not whole bytes, lowest bit first.

use crate::Fault;

/// Bits in the largest number of either direction's packets. A longer code is malformed.
const MAX_NUMBER_BITS: u32 = 64;
/// A Rice code's quotient is written in unary below this, and as a number from there on.
const UNARY_QUOTIENTS: u64 = 4;

const fn low_bits(value: u64, count: u32) -> u64 {
    match count {
        64.. => value,
        _ => value & ((1 << count) - 1),
    }
}

/// Zigzag order: 0, -1, 1, -2 and so on.
pub(crate) const fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

pub(crate) const fn unzigzag(code: u64) -> i64 {
    (code >> 1) as i64 ^ -((code & 1) as i64)
}

/// Bits that were written to a [`BitWriter`] from the start of one of its words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    word: u32,
    pub(crate) bits: u32,
}

#[derive(Debug, Default)]
pub(crate) struct BitWriter {
    words: Vec<u64>,
    /// The bits that do not fill a word yet.
    pending: u64,
    filled: u32,
}

impl BitWriter {
    pub(crate) fn clear(&mut self) {
        self.words.clear();
        (self.pending, self.filled) = (0, 0);
    }

    /// Bits written so far.
    pub(crate) fn len(&self) -> usize {
        self.words.len() * 64 + self.filled as usize
    }

    /// Replaces `bytes` with what was written.
    pub(crate) fn copy_to(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        for word in self.words.iter().chain([&self.pending]) {
            bytes.extend_from_slice(&word.to_le_bytes());
        }
        bytes.truncate(self.len().div_ceil(8));
    }

    pub(crate) fn bit(&mut self, bit: bool) {
        self.bits(u64::from(bit), 1);
    }

    #[inline]
    pub(crate) fn bits(&mut self, value: u64, count: u32) {
        let value = low_bits(value, count);
        self.pending |= value << self.filled;
        self.filled += count;
        if self.filled >= 64 {
            self.words.push(self.pending);
            self.filled -= 64;
            self.pending = value.checked_shr(count - self.filled).unwrap_or(0);
        }
    }

    /// A number's length in unary, then its bits below the highest. Zero takes one bit.
    pub(crate) fn unsigned(&mut self, value: u64) {
        let length = u64::BITS - value.leading_zeros();
        self.bits(0, length);
        self.bits(value << 1 | 1, length.max(1));
    }

    pub(crate) fn signed(&mut self, value: i64) {
        self.unsigned(zigzag(value));
    }

    /// A Rice code, which is shortest for numbers of about `order` bits. A far larger number costs
    /// twice its length.
    pub(crate) fn rice(&mut self, value: u64, order: u32) {
        match value >> order {
            quotient @ ..UNARY_QUOTIENTS => self.bits(1 << quotient, quotient as u32 + 1),
            quotient => {
                self.bits(0, UNARY_QUOTIENTS as u32);
                self.unsigned(quotient - UNARY_QUOTIENTS);
            }
        }
        self.bits(value, order);
    }

    /// Keeps what `write` writes, to be appended to other writers.
    pub(crate) fn span(&mut self, write: impl FnOnce(&mut Self)) -> Span {
        let word = self.words.len();
        write(self);
        let bits = (self.len() - word * 64) as u32;
        self.bits(0, (64 - self.filled) % 64);
        Span {
            word: word as u32,
            bits,
        }
    }

    #[inline]
    pub(crate) fn append(&mut self, source: &Self, span: Span) {
        let (mut word, mut left) = (span.word as usize, span.bits);
        while left > 0 {
            let taken = left.min(64);
            self.bits(source.words[word], taken);
            (word, left) = (word + 1, left - taken);
        }
    }
}

#[derive(Debug)]
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// The next 64 bits, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.at / 8..];
        let window = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        (u128::from_le_bytes(window) >> (self.at % 8)) as u64
    }

    #[inline]
    fn skip(&mut self, count: u32) -> Result<(), Fault> {
        if self.at + count as usize > self.bytes.len() * 8 {
            return Err(Fault::Malformed("it ends early"));
        }
        self.at += count as usize;
        Ok(())
    }

    pub(crate) fn bit(&mut self) -> Result<bool, Fault> {
        Ok(self.bits(1)? == 1)
    }

    #[inline]
    pub(crate) fn bits(&mut self, count: u32) -> Result<u64, Fault> {
        let value = low_bits(self.peek(), count);
        self.skip(count).map(|()| value)
    }

    pub(crate) fn unsigned(&mut self) -> Result<u64, Fault> {
        let length = self.peek().trailing_zeros().min(MAX_NUMBER_BITS);
        self.skip(length)?;
        match self.bits(length.max(1))? {
            code if code & 1 == 0 => Err(Fault::Malformed("a number is too long")),
            _ if length == 0 => Ok(0),
            code => Ok(1 << (length - 1) | code >> 1),
        }
    }

    /// An unsigned number that must fit in `T`.
    pub(crate) fn narrow<T: TryFrom<u64>>(&mut self) -> Result<T, Fault> {
        T::try_from(self.unsigned()?).map_err(|_| Fault::Malformed("a number is out of range"))
    }

    pub(crate) fn signed(&mut self) -> Result<i64, Fault> {
        self.unsigned().map(unzigzag)
    }

    #[inline]
    pub(crate) fn rice(&mut self, order: u32) -> Result<u64, Fault> {
        let quotient = match u64::from(self.peek().trailing_zeros()) {
            quotient @ ..UNARY_QUOTIENTS => self.skip(quotient as u32 + 1).map(|()| quotient)?,
            _ => {
                self.skip(UNARY_QUOTIENTS as u32)?;
                self.unsigned()?.wrapping_add(UNARY_QUOTIENTS)
            }
        };
        Ok(quotient << order | self.bits(order)?)
    }

    /// Fails if whole bytes are left over.
    pub(crate) fn finish(self) -> Result<(), Fault> {
        if self.at.div_ceil(8) < self.bytes.len() {
            return Err(Fault::Malformed("bytes follow its end"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_come_back_from_any_bit_offset() {
        let values = [0, 1, -1, 2, 255, -256, 1 << 40, i64::MAX, i64::MIN];
        let mut source = BitWriter::default();
        source.span(|bits| bits.bits(5, 3));
        let span = source.span(|bits| {
            for value in values {
                bits.signed(value);
                for order in [0, 3, 30] {
                    bits.rice(zigzag(value), order);
                }
            }
        });
        for offset in 0..=64 {
            let (mut copy, mut bytes) = (BitWriter::default(), Vec::new());
            copy.bits(u64::MAX, offset);
            copy.append(&source, span);
            copy.copy_to(&mut bytes);

            let mut reader = BitReader::new(&bytes);
            assert_eq!(reader.bits(offset).map(u64::count_ones), Ok(offset));
            for value in values {
                assert_eq!(reader.signed(), Ok(value));
                assert_eq!(
                    [0, 3, 30].map(|order| unzigzag(reader.rice(order).unwrap())),
                    [value; 3]
                );
            }
            assert_eq!(reader.finish(), Ok(()));
        }
    }

    #[test]
    fn an_endless_number_is_malformed() {
        let fault = BitReader::new(&[0; 20]).unsigned();
        assert_eq!(fault, Err(Fault::Malformed("a number is too long")));
    }
}
