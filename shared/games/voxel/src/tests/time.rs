//! The day, and setting it.

use super::party::Party;
use crate::Command;
use crate::clock::{Clock, DAY, DAYLIGHT};
use parlor_protocol::{TICK_RATE, Tick};

#[test]
fn a_day_lasts_nineteen_minutes_and_the_watch_shows_sunrise_at_six_and_sunset_at_twenty() {
    let clock = Clock::new(0, Tick(0), false);
    assert_eq!(clock.days(f64::from(19 * 60 * TICK_RATE)), 1.0);
    assert_eq!(clock.reading(0.0), "06:00");
    assert_eq!(clock.reading(f64::from(DAY) * DAYLIGHT + 1.0), "20:00");
    assert_eq!(clock.reading(f64::from(DAY) - 1.0), "05:50");
}

#[test]
fn setting_the_time_goes_the_shorter_way_but_never_before_the_first_day() {
    for (from, share, days) in [(DAY * 3, 64, 3.25), (DAY * 3, 192, 2.75), (0, 192, 0.75)] {
        let mut clock = Clock::new(from, Tick(5), false);
        clock.set(Tick(5), share);
        assert_eq!(clock.days(5.0), days);
    }
}

#[test]
fn one_player_sets_and_pauses_the_time_for_all_and_it_is_saved() {
    let mut party = Party::of(2);
    party.order(0, Command::PauseTime(true));
    party.order(0, Command::SetTime(128));
    party.run(TICK_RATE * 3);
    assert_eq!(party.level(1).clock.days(1e6), 0.5);
    let mut party = party.after_a_kill();
    assert_eq!(party.level(1).clock.days(1e6), 0.5);
    party.order(1, Command::PauseTime(false));
    party.run(5);
    assert!(party.level(0).clock.days(1000.0) > 0.52);
}
