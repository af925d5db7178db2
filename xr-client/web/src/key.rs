//! The player's key: made once, and kept in the browser's storage for this server alone.

use crate::browser::{Result, window};
use parlor_protocol::PlayerKey;

const ITEM: &str = "parlor.key";
/// Where a value that is no key is put, in case it can be mended.
const DAMAGED_ITEM: &str = "parlor.key.damaged";

/// The kept key. Where storage is forbidden, one for this visit.
pub(crate) fn load() -> Result<PlayerKey> {
    let mut fresh = PlayerKey([0; 16]);
    window()
        .crypto()?
        .get_random_values_with_u8_array(&mut fresh.0)?;
    Ok(read_or_keep(fresh).unwrap_or(fresh))
}

fn read_or_keep(fresh: PlayerKey) -> Option<PlayerKey> {
    let storage = window().local_storage().ok()??;
    if let Some(text) = storage.get_item(ITEM).ok()? {
        match PlayerKey::from_stored(&text) {
            Some(key) => return Some(key),
            None => storage.set_item(DAMAGED_ITEM, &text).ok()?,
        }
    }
    storage.set_item(ITEM, &fresh.to_stored()).ok()?;
    Some(fresh)
}
