//! Tries the limits that the manual states for one connection, in full and beyond.

use crate::{Allowance, Outbox};
use parlor_protocol::{Lane, Packet};
use std::time::Duration;
use tokio::time::Instant;

#[tokio::test]
async fn a_slow_client_is_waited_for_up_to_1_mib_on_the_ordered_lane_and_64_on_the_bulk_lane() {
    for (lane, most) in [(Lane::Ordered, 1 << 20), (Lane::Bulk, 64 << 20)] {
        let (outbox, backlog) = Outbox::new(None);
        for (count, size, is_given_up) in [(most / lane.limit(), lane.limit(), false), (1, 1, true)]
        {
            (0..count).for_each(|_| outbox.send(Packet::new(lane, vec![0; size])));
            let was_given_up = tokio::select! {
                biased;
                () = backlog.abandoned() => true,
                () = async {} => false,
            };
            assert_eq!(was_given_up, is_given_up, "{lane:?}");
        }
    }
}

#[test]
fn three_thousand_messages_pass_at_once_and_a_million_do_not() {
    let mut allowance = Allowance::default();
    assert!((0..3000).all(|_| allowance.spend().is_ok()));
    assert!((0..1_000_000).any(|_| allowance.spend().is_err()));
}

#[test]
fn three_hundred_messages_a_second_pass_for_an_hour_and_more_pass_until_3000_are_owed() {
    for (rate, seconds) in [(300, 3600), (301, 2999), (310, 299), (3000, 1)] {
        let (mut allowance, start) = (Allowance::default(), Instant::now());
        let passes = |nth: &u32| {
            let now = start + Duration::from_secs((*nth).into()) / rate;
            allowance.spend_at(now).is_ok()
        };
        let passed = (0..3600 * rate).take_while(passes).count() as u32;
        assert_eq!(passed / rate, seconds, "at {rate}");
    }
}
