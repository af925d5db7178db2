//! Everything that a player can set. The stored text, its checks and the menu follow from this table.
//!
//! A key is part of the stored format: it is never renamed, and never given another meaning.

mod field;
mod stored;

pub use field::{Field, Kind, Value};
pub(crate) use stored::Stored;

field::settings! {
    "Player" {
        /// What others see. The room names a player who has none.
        name: String = String::new(), "Name", Kind::Text { most: parlor_protocol::Name::MAX_CHARACTERS };
    }
}
