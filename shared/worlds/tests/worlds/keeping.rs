//! A local room's world in its device's store, and what can go wrong there.

use crate::device::{Device, Tab, scattered};
use glam::Vec2;
use parlor_protocol::WorldChoice::{Kept, Last, New};
use parlor_worlds::Chore;

fn with_one_edit() -> Device {
    let device = Device::default();
    let mut tab = device.open(New(" My\nlawn ".to_owned()));
    tab.dig(0);
    tab.close();
    device
}

#[test]
fn the_last_world_opens_again_with_its_edits_and_its_player_where_they_stood() {
    let device = with_one_edit();
    let mut other = device.open(New("Other".to_owned()));
    other.walk(Vec2::X);
    other.run(1.0);
    other.walk(Vec2::ZERO);
    other.run(1.0);
    let place = other.place();
    other.close();
    let cards = device.cards();
    assert_eq!([&cards[0].name, &cards[1].name], ["Other", "My lawn"]);
    assert_eq!(cards[1].about, "creative, flat, seed 7, day 1, 1 edit");

    let mut again = device.open(Last);
    assert_eq!(
        (again.seat.kept_in, again.place()),
        (Some(cards[0].world), place)
    );
    assert_eq!(again.seat.poll_notice(), None);
    assert_ne!(device.open(Kept(cards[1].world)).place(), place);
    assert_eq!(device.open(Last).seat.kept_in, Some(cards[1].world));
}

#[test]
fn a_seed_that_is_named_opens_its_own_world() {
    let device = with_one_edit();
    let worlds = [5, 6, 5].map(|seed| {
        let mut tab = Tab::new(&device, Last, None, Some(seed));
        tab.run(2.5);
        tab.seat.kept_in.unwrap()
    });
    assert!(worlds[0] == worlds[2] && worlds[0] != worlds[1]);
    assert_eq!(device.cards().len(), 3);
    assert!(device.cards()[0].about.contains("seed 5"));
}

#[test]
fn a_change_is_saved_within_three_seconds_at_a_pages_pace_or_when_asked_and_rest_writes_nothing() {
    let device = with_one_edit();
    let mut tab = device.open(Last);
    tab.dig(1);
    assert_eq!(device.edits(), 1);
    tab.run(2.5);
    tab.dig(2);
    assert_eq!(device.edits(), 2);
    tab.solo.save_now();
    tab.serve();
    assert_eq!(device.edits(), 3);

    let mut page = Tab::new(&device, Last, Some(1.0), None);
    page.run(1.1);
    page.dig(3);
    assert_eq!(device.edits(), 4);
    page.walk(Vec2::NEG_X);
    page.run(0.3);
    page.walk(Vec2::ZERO);
    page.run(1.5);
    let place = page.place();
    let copy = Device::default();
    copy.worlds.replace(device.worlds.borrow().clone());
    assert_eq!(copy.open(Last).place(), place);
    let writes = device.writes.get();
    page.run(10.0);
    assert_eq!(device.writes.get(), writes);
}

#[test]
fn a_kill_at_any_step_of_a_save_leaves_a_whole_world_and_a_save_that_began_is_told_of_once() {
    for (steps, edits, told) in [(0, 1, false), (1, 1, true), (2, 3, false)] {
        let device = with_one_edit();
        let mut tab = device.open(Last);
        tab.dig(1);
        tab.dig(-1);
        device.writes_left.set(Some(steps));
        tab.close();
        device.writes_left.set(None);
        let notice = device.open(Last).seat.poll_notice();
        assert_eq!(notice.is_some_and(|it| it.contains("did not finish")), told);
        assert_eq!(device.edits(), edits);
        assert_eq!(device.open(Last).seat.poll_notice(), None);
    }
}

#[test]
fn on_a_full_disk_old_and_new_worlds_are_played_and_are_saved_when_there_is_room() {
    for (choice, edits) in [(Last, [1, 2]), (New("New".to_owned()), [1, 1])] {
        let device = with_one_edit();
        device.writes_left.set(Some(0));
        let mut tab = device.open(choice);
        tab.dig(1);
        tab.run(5.0);
        assert_eq!((device.edits(), &tab.ending), (edits[0], &None));
        let refusal = device.run(Chore::Import("a.vox".to_owned(), scattered(9)));
        assert_eq!(
            refusal.unwrap_err(),
            "cannot import a.vox: the disk is full"
        );
        device.writes_left.set(None);
        tab.run(2.5);
        assert_eq!(device.edits(), edits[1]);
        assert_eq!(Some(device.cards()[0].world), tab.seat.kept_in);
    }
}

#[test]
fn of_two_tabs_the_newer_has_the_world_and_the_older_is_told_and_writes_nothing() {
    let device = with_one_edit();
    let mut older = device.open(Last);
    older.dig(1);
    older.run(2.5);
    let mut newer = device.open(Last);
    older.dig(2);
    older.dig(3);
    older.run(2.5);
    assert!(older.ending.as_ref().unwrap().contains("another tab"));
    newer.dig(-1);
    newer.run(2.5);
    older.close();
    assert_eq!((device.edits(), newer.ending), (3, None));
}

#[test]
fn a_deleted_world_is_not_brought_back_by_a_tab_that_had_it_and_its_link_says_so() {
    let device = with_one_edit();
    let mut tab = device.open(Last);
    let world = tab.seat.kept_in.unwrap();
    device
        .run(Chore::Rename(world, "Ünï <b>".to_owned()))
        .unwrap();
    tab.dig(1);
    tab.run(2.5);
    assert_eq!(
        (&device.cards()[0].name[..], device.edits()),
        ("Ünï <b>", 2)
    );
    device.run(Chore::Delete(world)).unwrap();
    tab.dig(2);
    tab.close();
    assert!(device.run(Chore::Rename(world, "Back".to_owned())).is_err());
    let ending = device.open(Kept(world)).ending.unwrap();
    assert!(ending.contains("no longer on this device"), "{ending}");
    assert!(device.worlds.borrow().is_empty());
}

#[test]
fn a_picture_follows_the_world_and_is_painted_once_for_each_change() {
    let device = with_one_edit();
    let before = device.cards().remove(0).picture.unwrap();
    let ([_, _, sky], [red, green, _]) = (before[0], before[before.len() - 1]);
    assert!(before.len() == 160 * 90 && sky > 200 && green > red);
    let writes = device.writes.get();
    assert_eq!(device.cards()[0].picture.as_ref(), Some(&before));
    assert_eq!(device.writes.get(), writes);
    let mut tab = device.open(Last);
    tab.dig(1);
    tab.close();
    assert!(device.cards()[0].picture != Some(before));
}

#[test]
fn a_million_edits_keep_a_player_waiting_for_no_more_ticks_than_a_thousand() {
    let [few, many] = [1000, 1_000_000].map(|count| {
        let device = Device::default();
        device
            .run(Chore::Import("a.vox".to_owned(), scattered(count)))
            .unwrap();
        let mut tab = Tab::new(&device, Last, None, None);
        let mut places = (0..60).map(|_| {
            tab.walk(Vec2::X);
            tab.tick();
            tab.place()
        });
        places
            .position(|place| place.is_some_and(|[x, ..]| x > 0.6))
            .unwrap()
    });
    assert!(many <= few, "{many} ticks, against {few}");
}
