//! Worlds as files and in a store, with the real rules in a real local room.

mod device;
mod files;
mod keeping;
mod limits;
#[path = "../../../../vr-tests/tests/common/slow.rs"]
mod slow;
