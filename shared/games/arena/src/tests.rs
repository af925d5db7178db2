//! The arena's rules, by topic. `bout` and `party` set the scenes.

mod bolts;
mod bots;
mod bout;
mod layout;
mod party;
mod players;
mod portals;
mod recess;
mod rounds;
