//! Real sockets behind a firewall that loses packets, blocks UDP, or lets nothing through.

use crate::harness::{
    Client, Native, Page, Screen, Server, is_full_run, isolated, other, position, until,
};
use glam::{Quat, Vec2, Vec3};
use parlor_bots::{Crowd, Motion, Plan};
use parlor_play::Seat;
use parlor_protocol::{SeatId, Transport};
use parlor_space::{Place, Pose};
use serde_json::{Value, json};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

fn nft(script: &str) -> String {
    let path = format!("{}:/sbin", std::env::var("PATH").unwrap());
    let output = Command::new("nft").env("PATH", path).arg(script).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// From now on the kernel drops the server's packets, both ways, that match one of `matches`.
pub(crate) fn drop_packets(matches: &[&str]) {
    let rules = matches.iter().flat_map(|which| {
        ["sport", "dport"].map(|port| format!("th {port} 8787 {which} counter drop; "))
    });
    let rules: String = rules.collect();
    let chain = format!("chain in {{ type filter hook input priority 0; {rules} }}");
    nft("flush ruleset");
    nft(&format!("table inet weather {{ {chain}; }}"));
}

pub(crate) const UDP: &str = "meta l4proto udp";
const TCP: &str = "meta l4proto tcp";

/// As many requests as a client may make at once. Each is refused by name.
const REQUESTS: usize = 16;
/// Ticks from one request to the next.
const PAUSE: usize = 6;

/// What one client has done and seen.
#[derive(Clone, Debug, Default)]
struct Diary {
    /// Since the losses began.
    ticks: Option<usize>,
    start: Option<Place>,
    answers: Vec<String>,
    predicted: Option<(SeatId, Place)>,
    heard: Vec<(SeatId, Place)>,
}

impl Diary {
    /// Where the room last said that it is.
    fn place(&self) -> Option<Place> {
        let (own, _) = self.predicted?;
        Some(self.heard.iter().find(|(id, _)| *id == own)?.1)
    }

    /// The room drops the steps that a stalled link has held up, so more may be needed.
    fn has_walked(&self) -> bool {
        (self.place().zip(self.start)).is_some_and(|(to, from)| to.minus(from).length() > 1.05)
    }

    /// Shuffles forwards while it makes its requests, and then stands still.
    fn play(&mut self, seat: &mut Seat) {
        match self.ticks {
            None => self.start = self.place(),
            Some(ticks) if ticks < REQUESTS * PAUSE || !self.has_walked() => {
                seat.shift_head(Vec2::NEG_Y * 0.02);
            }
            Some(_) => {}
        }
        if let Some(ticks) = self.ticks.filter(|ticks| *ticks < REQUESTS * PAUSE) {
            if ticks % PAUSE == 0 {
                seat.travel(&format!("game {}", ticks / PAUSE));
            }
            self.ticks = Some(ticks + 1);
        }
        self.answers.extend(seat.poll_refusal());
        let own = seat.held().zip(seat.rig());
        self.predicted = own.map(|((_, own), rig)| (own, rig.origin));
        let rigs = seat.rigs().into_iter();
        self.heard = rigs.map(|(id, rig)| (id, rig.origin)).collect();
    }
}

#[test]
fn under_real_loss_clients_converge_and_no_ordered_message_is_lost_or_doubled() {
    isolated(|| {
        let server = Server::start();
        let link = server.room(&json!({"game": "lobby"}));
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let _entered = runtime.enter();
        let still = [[Pose::new(Vec3::Y, Quat::IDENTITY); 3]; 2];
        let motion = Arc::new(Motion::sampled(1.0, still.into_iter()));
        let mut crowd = Crowd::default();
        let transports = [
            Transport::Quic,
            Transport::WebTransport,
            Transport::WebSocket,
        ];
        let diaries = transports.repeat(3).into_iter().map(|transport| {
            let diary = Arc::<Mutex<Diary>>::default();
            let written = Arc::clone(&diary);
            crowd.add(Plan {
                address: link.parse().unwrap(),
                transport: Some(transport),
                motion: Some(Arc::clone(&motion)),
                key: None,
                skims: false,
                stay: Duration::MAX,
                witness: Some(Arc::new(move |seat| written.lock().unwrap().play(seat))),
            });
            diary
        });
        let diaries: Vec<_> = diaries.collect();
        let read = || -> Vec<_> {
            assert!(crowd.outcomes().iter().all(|bot| bot.trouble.is_none()));
            let copy = |diary: &Arc<Mutex<Diary>>| diary.lock().unwrap().clone();
            diaries.iter().map(copy).collect()
        };
        let before = until("all see all", read, |all| {
            all.iter()
                .all(|diary| diary.start.is_some() && diary.heard.len() == all.len())
        });

        let lossy = [UDP, TCP].map(|which| format!("{which} numgen random mod 100 < 10"));
        drop_packets(&[&lossy[0], &lossy[1]]);
        for diary in &diaries {
            diary.lock().unwrap().ticks = Some(0);
        }
        let after = until("all are answered, and agree", read, |all| {
            all.iter().all(|diary| {
                let (own, predicted) = diary.predicted.unwrap();
                diary.ticks == Some(REQUESTS * PAUSE)
                    && diary.has_walked()
                    && diary.answers.len() >= REQUESTS
                    && diary.heard == all[0].heard
                    && diary.heard[usize::from(own.0)].1.minus(predicted).length() < 0.002
            })
        });
        for diary in &after {
            let asked = diary
                .answers
                .iter()
                .map(|text| text.split('"').nth(1).unwrap());
            let expected = (0..REQUESTS).map(|number| format!("game {number}"));
            assert!(asked.eq(expected), "{:?}", diary.answers);
        }
        for ((_, from), (_, to)) in before[0].heard.iter().zip(&after[0].heard) {
            assert!(to.minus(*from).length() > 1.0);
        }
        let counters = nft("list ruleset");
        assert!(!counters.contains("packets 0 "), "{counters}");
    });
}

#[test]
fn a_page_and_a_window_keep_their_seats_through_blocked_udp_and_through_a_cut() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, screen) = (Server::start(), Screen::start());
        let link = server.room(&json!({"game": "lobby"}));
        let size = json!({"width": 64, "height": 36});
        let page = Page::open(&format!("{link}?name=Page"), size);
        page.until_playing();
        let native = Native::start(screen.parlor(), &format!("{link} --name Window"));
        let states = || [page.state(), native.state()];
        let on = |links: &[&str]| {
            until(
                &format!("both play over one of {links:?}"),
                states,
                |both| {
                    both.iter().zip(["Window", "Page"]).all(|(state, friend)| {
                        links.iter().any(|link| state["link"] == *link)
                            && state["position"].is_array()
                            && other(state, friend)["away"] == false
                    })
                },
            )
        };
        // On a busy machine UDP may miss its head start.
        let any = ["quic", "webtransport", "websocket"];
        let before = on(&any);
        let assert_unchanged = |after: [Value; 2]| {
            for (before, after) in before.iter().zip(after) {
                assert_eq!(
                    (&after["seat"], &after["players"]),
                    (&before["seat"], &json!(2))
                );
                assert!(position(&after).distance(position(before)) < 0.01);
            }
        };

        drop_packets(&[UDP]);
        assert_unchanged(on(&["websocket"]));

        drop_packets(&[UDP, TCP]);
        until("both notice", states, |both| {
            both.iter().all(|state| state["link"] == "reconnecting")
        });
        drop_packets(&[]);
        assert_unchanged(on(&any));
        assert_eq!(server.players(&link), 2);
    });
}
