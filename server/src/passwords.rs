//! Rooms' passwords as they are stored: salted, and slow to guess.

use parlor_protocol::Password;
use ring::pbkdf2::{self, PBKDF2_HMAC_SHA256};
use std::num::NonZeroU32;
use tokio::sync::Semaphore;

const SCHEME: &str = "pbkdf2-sha256";
/// Few enough that a full room's guests are all in within seconds.
const ROUNDS: NonZeroU32 = NonZeroU32::new(100_000).unwrap();

/// One at a time, so that no number of guesses takes more than a core from the rooms.
async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    static TURN: Semaphore = Semaphore::const_new(1);
    let turn = TURN.acquire().await.ok()?;
    let held = tokio::task::spawn_blocking(move || (work(), drop(turn)).0);
    held.await.ok()
}

/// The form in which a password is stored. It blocks for some tens of milliseconds.
pub(crate) fn hash(password: &Password) -> String {
    let (salt, mut digest) = (crate::random::<16>(), [0; 16]);
    let secret = password.as_str().as_bytes();
    pbkdf2::derive(PBKDF2_HMAC_SHA256, ROUNDS, &salt, secret, &mut digest);
    let [salt, digest] = [salt, digest].map(u128::from_be_bytes);
    format!("{SCHEME}:{ROUNDS}:{salt:032x}:{digest:032x}")
}

pub(crate) async fn matches(password: Password, stored: String) -> bool {
    let verified = in_turn(move || {
        let [SCHEME, rounds, salt, digest] = *Vec::from_iter(stored.split(':')) else {
            return None;
        };
        let bytes = |hex| u128::from_str_radix(hex, 16).ok().map(u128::to_be_bytes);
        let (rounds, secret) = (rounds.parse().ok()?, password.as_str().as_bytes());
        pbkdf2::verify(
            PBKDF2_HMAC_SHA256,
            rounds,
            &bytes(salt)?,
            secret,
            &bytes(digest)?,
        )
        .ok()
    });
    verified.await.flatten().is_some()
}
