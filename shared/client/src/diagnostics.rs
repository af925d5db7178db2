//! The client's state as one JSON object, for bug reports and tests.

use crate::connection::Connection;
use crate::headset::Controller;
use parlor_play::Rig;
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::Hud;
use parlor_space::Pose;
use serde_json::{Value, json};

/// What frames leave behind for the report.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) frames: u64,
    /// A headset's, as the shell gave them.
    pub(crate) hands: [Option<Controller>; 2],
    views: usize,
    hud: Hud,
}

impl Record {
    pub(crate) fn count(&mut self, playing: bool, views: usize, hud: &Hud) {
        self.frames += u64::from(playing);
        self.views = views;
        self.hud.clone_from(hud);
    }

    pub(crate) fn report(
        &self,
        connection: &Connection,
        notice: Option<&str>,
        menu: Value,
    ) -> Value {
        let (seat, badge, trouble) = (&connection.seat, connection.badge(), connection.trouble());
        let (rig, own) = (seat.rig(), seat.held().map(|(_, seat)| seat));
        let other = |(id, rig): (SeatId, Rig)| {
            let member = seat.members().get(&id).filter(|_| Some(id) != own)?;
            let tracking: Tracking = seat.world()?.get(id.0.into()).unwrap_or_default();
            let located = |pose: Option<Pose>| pose.map(|pose| rig.locate(pose.position).metres());
            Some(json!({
                "seat": id.0,
                "name": member.name.as_str(),
                "bot": member.bot,
                "away": member.away,
                "muted": member.muted,
                "position": rig.origin.metres(),
                "yaw": rig.yaw,
                "head": located(tracking.head),
                "left": located(tracking.left),
                "right": located(tracking.right),
            }))
        };
        let unseated = if badge.was_seated {
            "reconnecting"
        } else {
            "connecting"
        };
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "game": seat.game().map(|game| game.name),
            "room": seat.held().map(|(code, _)| code.to_string()),
            "world": seat.kept_in,
            "link": badge.transport.map_or(unseated, |transport| transport.name()),
            "ping_ms": badge.round_trip.map(|seconds| (seconds * 1000.0).round()),
            "trouble": trouble.as_ref().map(|trouble| &trouble.detail),
            "offers_local": trouble.as_ref().is_some_and(|trouble| trouble.offers_local),
            "notice": notice,
            "seat": own.map(|seat| seat.0),
            "players": seat.members().values().filter(|member| !member.bot && !member.spectator).count(),
            "owner": own.and_then(|own| seat.members().get(&own)).is_some_and(|member| member.owner),
            "watching": seat.is_watching(),
            "position": rig.map(|rig| rig.origin.metres()),
            "yaw": rig.map(|rig| rig.yaw),
            "others": seat.rigs().into_iter().filter_map(other).collect::<Value>(),
            "hands": self.hands.map(|hand| hand.map(describe)),
            "snapshots": seat.tally().snapshots,
            "delay_ms": seat.delay().map(|seconds| (seconds * 1000.0).round()),
            "corrections": seat.tally().corrections,
            "hud": self.hud,
            "menu": menu,
            "views": self.views,
            "frame": self.frames,
        })
    }
}

fn describe(hand: Controller) -> Value {
    json!({
        "source": format!("{:?}", hand.source).to_lowercase(),
        "tracked": hand.aim.is_some(),
        "joints": hand.joints.map_or(0, |joints| joints.len()),
        "trigger": hand.trigger,
    })
}
