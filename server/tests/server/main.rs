//! The server and its clients, over real loopback sockets. `PARLOR_FULL=1` adds the slow tests.

mod api;
mod bad_input;
mod bots;
mod configuration;
mod connections;
mod enquiries;
mod hosting;
mod owners;
mod pages;
mod program;
mod recordings;
mod rooms;
mod seats;
mod stand;
mod storage;
mod trust;
