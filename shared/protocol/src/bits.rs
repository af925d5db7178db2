//! Writing and reading values that are not whole bytes, lowest bit first.

use crate::Fault;
use std::ops::Range;

/// Bits in the largest number of either direction's packets. A longer code is malformed.
const MAX_NUMBER_BITS: u32 = 64;

#[derive(Debug, Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    length: usize,
}

impl BitWriter {
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.length = 0;
    }

    /// Bits written so far.
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn bit(&mut self, bit: bool) {
        self.bits(u64::from(bit), 1);
    }

    pub(crate) fn bits(&mut self, mut value: u64, mut count: u32) {
        while count > 0 {
            let used = (self.length % 8) as u32;
            if used == 0 {
                self.bytes.push(0);
            }
            let taken = count.min(8 - used);
            self.bytes[self.length / 8] |= ((value & ((1 << taken) - 1)) as u8) << used;
            value >>= taken;
            count -= taken;
            self.length += taken as usize;
        }
    }

    /// A number's length in unary, then its bits below the highest. Zero takes one bit.
    pub(crate) fn unsigned(&mut self, value: u64) {
        let length = u64::BITS - value.leading_zeros();
        self.bits(0, length);
        self.bit(true);
        self.bits(value, length.saturating_sub(1));
    }

    /// Zigzag order: 0, -1, 1, -2 and so on.
    pub(crate) fn signed(&mut self, value: i64) {
        self.unsigned(((value << 1) ^ (value >> 63)) as u64);
    }

    pub(crate) fn append(&mut self, source: &Self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let taken = (8 - at % 8).min(range.end - at);
            self.bits(u64::from(source.bytes[at / 8] >> (at % 8)), taken as u32);
            at += taken;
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

    pub(crate) fn bit(&mut self) -> Result<bool, Fault> {
        Ok(self.bits(1)? == 1)
    }

    pub(crate) fn bits(&mut self, count: u32) -> Result<u64, Fault> {
        let (mut value, mut read) = (0, 0);
        while read < count {
            let byte = self.bytes.get(self.at / 8);
            let byte = byte.ok_or(Fault::Malformed("it ends early"))?;
            let used = (self.at % 8) as u32;
            let taken = (count - read).min(8 - used);
            value |= (u64::from(byte >> used) & ((1 << taken) - 1)) << read;
            read += taken;
            self.at += taken as usize;
        }
        Ok(value)
    }

    pub(crate) fn unsigned(&mut self) -> Result<u64, Fault> {
        let mut length = 0;
        while !self.bit()? {
            length += 1;
            if length > MAX_NUMBER_BITS {
                return Err(Fault::Malformed("a number is too long"));
            }
        }
        Ok(match length {
            0 => 0,
            _ => 1 << (length - 1) | self.bits(length - 1)?,
        })
    }

    /// An unsigned number that must fit in `T`.
    pub(crate) fn narrow<T: TryFrom<u64>>(&mut self) -> Result<T, Fault> {
        T::try_from(self.unsigned()?).map_err(|_| Fault::Malformed("a number is out of range"))
    }

    pub(crate) fn signed(&mut self) -> Result<i64, Fault> {
        let zigzag = self.unsigned()?;
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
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
        source.bits(5, 3);
        values.iter().for_each(|value| source.signed(*value));
        let mut copy = BitWriter::default();
        copy.bit(true);
        copy.append(&source, 3..source.len());

        let mut reader = BitReader::new(copy.bytes());
        assert_eq!(reader.bit(), Ok(true));
        assert_eq!(values.map(|_| reader.signed().unwrap()), values);
        assert_eq!(reader.finish(), Ok(()));
    }

    #[test]
    fn an_endless_number_is_malformed() {
        let fault = BitReader::new(&[0; 20]).unsigned();
        assert_eq!(fault, Err(Fault::Malformed("a number is too long")));
    }
}
