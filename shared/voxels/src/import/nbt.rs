//! Named binary tags, of which schematics are made. Only what a schematic's blocks need is kept.

use super::bytes::Bytes;
use super::{Result, at_most, damaged};

/// The format's own limit on nesting.
const MAX_DEPTH: usize = 512;
/// Far above the states that any game's blocks have between them.
const MAX_FIELDS: usize = 1 << 20;
pub(super) const COMPOUND: u8 = 10;

pub(super) enum Tag<'a> {
    Number(i32),
    Bytes(&'a [u8]),
    Compound(Vec<(&'a [u8], Tag<'a>)>),
    Other,
}

impl<'a> Tag<'a> {
    /// The compound that a file is.
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader {
            bytes: Bytes(bytes),
            fields: 0,
        };
        let kind = reader.bytes.byte()?;
        reader.text()?;
        reader.value(kind, 0, true)
    }

    pub(super) fn fields(&self) -> &[(&'a [u8], Tag<'a>)] {
        match self {
            Self::Compound(fields) => fields,
            _ => &[],
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        let mut fields = self.fields().iter();
        let field = fields.find(|field| field.0 == name.as_bytes());
        field.map(|field| &field.1)
    }
}

struct Reader<'a> {
    bytes: Bytes<'a>,
    /// How many have been kept.
    fields: usize,
}

impl<'a> Reader<'a> {
    fn text(&mut self) -> Result<&'a [u8]> {
        let length = u16::from_be_bytes(self.bytes.array()?);
        self.bytes.take(length.into())
    }

    fn length(&mut self) -> Result<usize> {
        Ok(i32::from_be_bytes(self.bytes.array()?).max(0) as usize)
    }

    fn array(&mut self, width: usize) -> Result<&'a [u8]> {
        let length = self.length()?;
        self.bytes.take(length.saturating_mul(width))
    }

    fn value(&mut self, kind: u8, depth: usize, kept: bool) -> Result<Tag<'a>> {
        at_most(depth, MAX_DEPTH, "levels of nesting")?;
        Ok(match kind {
            1 => Tag::Number(self.bytes.byte()?.into()),
            2 => Tag::Number(u16::from_be_bytes(self.bytes.array()?).into()),
            3 => Tag::Number(i32::from_be_bytes(self.bytes.array()?)),
            4 | 6 => self.bytes.take(8).map(|_| Tag::Other)?,
            5 => self.bytes.take(4).map(|_| Tag::Other)?,
            7 => Tag::Bytes(self.array(1)?),
            8 => self.text().map(|_| Tag::Other)?,
            9 => {
                let kind = self.bytes.byte()?;
                for _ in 0..self.length()? {
                    self.value(kind, depth + 1, false)?;
                }
                Tag::Other
            }
            COMPOUND => {
                let mut fields = Vec::new();
                while let kind @ 1.. = self.bytes.byte()? {
                    let field = (self.text()?, self.value(kind, depth + 1, kept)?);
                    self.fields += usize::from(kept);
                    at_most(self.fields, MAX_FIELDS, "fields")?;
                    fields.extend(kept.then_some(field));
                }
                Tag::Compound(fields)
            }
            11 => self.array(4).map(|_| Tag::Other)?,
            12 => self.array(8).map(|_| Tag::Other)?,
            _ => return Err(damaged(format!("it has a tag of unknown type {kind}"))),
        })
    }
}
