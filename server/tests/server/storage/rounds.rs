//! A round in progress, on a server that is told to stop.

use super::Home;
use crate::service::code;
use crate::stand::{ADA, BO, Player};
use parlor_protocol::Decree;
use serde_json::json;

/// Bo is alone in a new lobby, at the spot of the second to come, which is returned.
pub(crate) async fn stand_second(link: &str, bo: impl Future<Output = Player>) -> (Player, Spot) {
    let mut ada = ADA.join(link).await;
    let taken = spot(&mut ada).await;
    // Storage answers in order, so after these the lobby has read that it has no bookmark.
    ada.decree(Decree::Lock(true), "is locked.").await;
    ada.decree(Decree::Lock(false), "is unlocked.").await;
    let mut bo = bo.await;
    let own = spot(&mut bo).await;
    assert_ne!(own, taken);
    ada.with(|seat| seat.leave());
    bo.until("Ada has left", |seat| seat.members().len() == 1)
        .await;
    (bo, own)
}

type Spot = [f64; 3];

async fn spot(player: &mut Player) -> Spot {
    player.until("a body", |seat| seat.rig().is_some()).await;
    player.with(|seat| seat.rig().unwrap().origin.metres())
}

pub(crate) async fn until_at(player: &mut Player, spot: Spot) {
    let is_there =
        |seat: &mut _| parlor_play::Seat::rig(seat).is_some_and(|rig| rig.origin.metres() == spot);
    player.until("the old spot", is_there).await;
}

pub(super) async fn a_round_goes_on_after_a_restart(home: Home) {
    let mut process = home.run();
    let (origin, _) = process.invitation().await;
    let link = origin.open_room(json!({"game": "lobby"})).await;
    let (_bo, spot) = stand_second(&link, BO.join(&link)).await;
    process.signal("TERM");
    assert_eq!(process.exit_code().await, Some(0));

    let mut process = home.run();
    let (origin, _) = process.invitation().await;
    until_at(&mut BO.join(&origin.link(code(&link))).await, spot).await;
}
