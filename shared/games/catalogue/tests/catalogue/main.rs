//! The games that Parlor ships, together.

mod bookmarks;
mod doorways;
mod limits;
mod samples;
#[path = "../../../../../vr-tests/tests/common/slow.rs"]
mod slow;
