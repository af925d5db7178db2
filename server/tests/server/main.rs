//! The server and its clients, over real loopback sockets. `PARLOR_FULL=1` adds the slow tests.

mod admin;
mod api;
mod avatars;
mod bad_input;
mod bots;
mod bounds;
mod builds;
mod configuration;
mod connections;
mod courses;
mod crowds;
mod enquiries;
mod hosting;
mod limits;
mod origins;
mod owners;
mod pages;
mod program;
mod recordings;
mod rooms;
mod samples;
mod seats;
mod service;
mod sign_in;
#[path = "../../../vr-tests/tests/common/slow.rs"]
mod slow;
mod stand;
mod storage;
mod trust;
mod worlds;
