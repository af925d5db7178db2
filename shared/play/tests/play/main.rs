//! Rooms, seats and portals, held to their behaviour through a small game of the tests' own.

mod bad_input;
mod company;
mod limits;
mod networks;
mod owners;
mod portals;
mod prediction;
mod recordings;
mod seats;
mod services;
mod sight;
#[path = "../../../../vr-tests/tests/common/slow.rs"]
mod slow;
mod spectators;
mod yard;
