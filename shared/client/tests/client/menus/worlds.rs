//! The world picker, with the shell's store played by the test.

use super::chooser::{By, Chooser};
use parlor_client::Errand;
use parlor_protocol::{Enquiry, Exchange};
use parlor_worlds::{Card, Chore, Outcome};

impl Chooser {
    /// With the picker open on a world of each of these numbers.
    fn with_worlds(by: By, worlds: std::ops::Range<u64>) -> Self {
        let mut me = Self::new(by);
        me.evening.me().app.venue.keeps_worlds = true;
        me.open();
        me.choose("worlds");
        let card = |world| Card {
            world,
            game: "voxel".to_owned(),
            name: format!("World {world}"),
            age: world * 3600,
            about: "flat".to_owned(),
            setup: None,
            picture: Some(vec![[9; 3]; 160 * 90]),
        };
        me.serve(Chore::List, Ok(Outcome::Listed(worlds.map(card).collect())));
        me
    }

    #[track_caller]
    fn serve(&mut self, chore: Chore, outcome: Result<Outcome, String>) {
        let app = &mut self.evening.me().app;
        assert_eq!(app.poll_errand(), Some(Errand::Chore(chore)));
        app.handle_chore(outcome);
        self.evening.run(0.05);
    }
}

#[test]
fn a_finger_a_pad_or_a_ray_renames_a_world_on_a_later_leaf_and_deletes_it_after_being_asked() {
    for by in [By::Touch, By::Pad, By::Ray] {
        let mut me = Chooser::with_worlds(by, 1..7);
        assert_eq!(me.item("play:2")["value"], "flat · 2 hours ago");
        me.choose("more:6 rename s done delete keep delete confirm");
        me.serve(
            Chore::Rename(6, "World 6s".to_owned()),
            Ok(Outcome::Changed),
        );
        me.serve(Chore::Delete(6), Err("it is in use".to_owned()));
        assert!(me.menu()["page"] == "worlds" && me.says("It is in use."));
    }
}

#[test]
fn the_last_world_has_the_focus_and_a_picture_and_is_sent_once_however_often_that_is_chosen() {
    let mut me = Chooser::with_worlds(By::Keys, 1..3);
    assert_eq!(me.menu()["focus"], "play:1");
    let scene = &me.evening.me().scene;
    let widths = (scene.sheets.iter()).map(|it| scene.textures.get(&it.texture).width);
    assert_eq!(widths.filter(|width| *width == 160).count(), 2);
    me.choose("more:2 listed upload upload");
    me.serve(Chore::Pack(2), Ok(Outcome::Packed(String::new(), vec![5])));
    me.choose("upload");
    let errands = Vec::from_iter(std::iter::from_fn(|| me.evening.me().app.poll_errand()));
    assert_eq!(errands, [Errand::Enquire(Exchange::upload(vec![5], false))]);
}

#[test]
fn a_new_world_on_the_server_is_listed_and_words_are_one_seed_in_any_letter_case() {
    let seeds = ["4 2", "a b", "shift a shift b"].map(|keys| {
        let mut me = Chooser::with_worlds(By::Mouse, 0..0);
        me.choose(&format!("new option:type seed {keys} done open"));
        match me.enquiry() {
            Enquiry::Create {
                game,
                listed: true,
                options,
                seed,
                ..
            } if game == "voxel" => {
                assert_eq!(
                    options,
                    br#"{"damage":true,"hunger":true,"mode":"creative","type":"flat","wear":true}"#
                );
                seed.unwrap()
            }
            other => panic!("{other:?}"),
        }
    });
    assert_eq!(seeds, [42, 0x089c_4407_b545_986a, 0x089c_4407_b545_986a]);
}
