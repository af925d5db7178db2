//! Rooms, seats and portals, held to their behaviour through a small game of the tests' own.

mod bad_input;
mod portals;
mod prediction;
mod seats;
mod yard;
