//! Who a player is from one evening to the next: a secret key, and the id that follows from it.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{fmt, str::FromStr};

/// Random bytes that a device makes once and shows only to a server. Whoever has them is that player.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerKey(pub [u8; 16]);

impl PlayerKey {
    /// Starts the stored form, and is its version.
    const LABEL: &str = "parlor-key-1:";

    /// The id of the player who holds it.
    pub fn id(&self) -> PlayerId {
        PlayerId(self.hash(b"id", b""))
    }

    /// The key to show to one host, who cannot then pass for the player anywhere else.
    pub fn for_host(&self, host: &str) -> Self {
        Self(self.hash(b"host", host.to_ascii_lowercase().as_bytes()))
    }

    fn hash(&self, purpose: &[u8], detail: &[u8]) -> [u8; 16] {
        let digest = Sha256::digest([Self::LABEL.as_bytes(), &self.0, purpose, detail].concat());
        std::array::from_fn(|at| digest[at])
    }

    /// The line that a device keeps.
    pub fn to_stored(&self) -> String {
        format!("{}{:032x}", Self::LABEL, u128::from_be_bytes(self.0))
    }

    /// Reads that line, also after an editor has saved it.
    pub fn from_stored(text: &str) -> Option<Self> {
        let line = text.trim_start_matches('\u{feff}').trim();
        from_hex(line.to_ascii_lowercase().strip_prefix(Self::LABEL)?).map(Self)
    }
}

impl fmt::Debug for PlayerKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("PlayerKey(secret)")
    }
}

pub(crate) fn from_hex(text: &str) -> Option<[u8; 16]> {
    let fit = text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let number = u128::from_str_radix(text, 16).ok().filter(|_| fit);
    number.map(u128::to_be_bytes)
}

/// Names a returning player. It is a hash of their key, so it can be saved and shown.
///
/// It is written as 32 hexadecimal digits, in every format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PlayerId([u8; 16]);

impl fmt::Display for PlayerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl FromStr for PlayerId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bytes = from_hex(text.trim());
        (bytes.map(Self)).ok_or("a player's id is 32 hexadecimal digits")
    }
}

impl From<PlayerId> for String {
    fn from(id: PlayerId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for PlayerId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: PlayerKey = PlayerKey([0xab; 16]);

    #[test]
    fn a_key_gives_the_same_id_in_every_release() {
        assert_eq!(KEY.id().to_string(), "3fff8bfcfde52ed846d01b421e894ecf");
        assert_eq!("3fff8bfcfde52ed846d01b421e894ecf".parse(), Ok(KEY.id()));
        let there = KEY.for_host("Games.Example").to_stored();
        assert_eq!(there, "parlor-key-1:a48fb15ccf51561e33685062b1c4fbe0");
    }

    #[test]
    fn a_stored_key_reads_as_an_editor_saves_it_and_is_never_printed() {
        let saved = format!("\u{feff}{}\r\n\r\n", KEY.to_stored().to_uppercase());
        assert_eq!(PlayerKey::from_stored(&saved), Some(KEY));
        for damaged in ["", "parlor-key-1:ab", &KEY.to_stored().replace("-1", "-2")] {
            assert_eq!(PlayerKey::from_stored(damaged), None);
        }
        assert_eq!(format!("{KEY:?}"), "PlayerKey(secret)");
    }
}
