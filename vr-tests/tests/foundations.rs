//! A game that exists only here proves the foundations that later games build on: stages, jobs,
//! saves, regions and far places, over a real socket.

#[path = "foundations/outpost.rs"]
mod outpost;

use glam::{Vec2, Vec3};
use outpost::{CHART, CHART_BYTES, Command, Outpost, camp, survey};
use parlor_arena::Arena;
use parlor_link::{Address, KnownServers, Link, dial};
use parlor_play::{Catalogue, Controls, Entry, Seat, Viewer, Viewpoint, Walk};
use parlor_protocol::{Name, Transport};
use parlor_scene::Scene;
use parlor_server::{Server, Settings};
use parlor_space::{Place, SpaceId};
use std::net::Ipv4Addr;
use std::time::Duration;
use tokio::time::{Instant, timeout};

/// For anything to happen, on a machine that is busy with other tests.
const PATIENCE: Duration = Duration::from_secs(20);

/// Two clients of one room.
struct Pair {
    seats: [Seat; 2],
    links: [Link; 2],
    started: Instant,
}

impl Pair {
    async fn join(server: &Server, catalogue: &Catalogue, transport: Transport) -> Self {
        let link = format!("http://{}/r/{}", server.address(), server.front_room());
        let (address, known): (Address, _) = (link.parse().unwrap(), KnownServers::default());
        let connect = async || dial(&address, Some(transport), &known).await.unwrap();
        let seats = ["Ada", "Ben"].map(|name| {
            let destination = address.destination.clone();
            let mut seat = Seat::new(catalogue.clone(), destination, Name::new(name));
            seat.handle_connect();
            seat
        });
        Self {
            seats,
            links: [connect().await, connect().await],
            started: Instant::now(),
        }
    }

    /// Plays until `done` holds. Each packet that comes is a turn of the clock.
    async fn until(&mut self, what: &str, mut done: impl FnMut(&mut [Seat; 2]) -> bool) {
        let play = async {
            while !done(&mut self.seats) {
                for (seat, link) in self.seats.iter_mut().zip(&self.links) {
                    seat.advance(self.started.elapsed().as_secs_f64(), true);
                    std::iter::from_fn(|| seat.poll_packet()).for_each(|out| link.outbox.send(out));
                }
                let [first, second] = &mut self.links;
                let (index, packet) = tokio::select! {
                    packet = first.inbox.next() => (0, packet),
                    packet = second.inbox.next() => (1, packet),
                };
                let now = self.started.elapsed().as_secs_f64();
                let seat = &mut self.seats[index];
                seat.handle_packet(now, &packet.unwrap()).unwrap();
            }
        };
        let outcome = timeout(PATIENCE, play).await;
        outcome.unwrap_or_else(|_| panic!("gave up waiting until {what}"));
    }
}

fn plays(seat: &Seat, game: &str) -> bool {
    seat.game().is_some_and(|info| info.name == game) && seat.rig().is_some()
}

fn holds(seat: &Seat, chart: &[u8]) -> bool {
    let region = seat.regions().get(CHART);
    region.is_some_and(|(_, bytes)| bytes == chart)
}

/// Where a seat has heard that the first client stands.
fn first_as_heard(seats: &[Seat; 2], by: usize) -> Option<Place> {
    let (_, first) = seats[0].held()?;
    let mut rigs = seats[by].rigs().into_iter();
    rigs.find_map(|(seat, rig)| (seat == first).then_some(rig.origin))
}

async fn change_stage(pair: &mut Pair) {
    let in_arena = |seats: &mut [Seat; 2]| seats.iter().all(|seat| plays(seat, "arena"));
    pair.until("both are in the arena", in_arena).await;
    let held = pair.seats[0].held();
    pair.seats[0].travel("outpost");
    pair.until("one has travelled", |seats| plays(&seats[0], "outpost"))
        .await;
    assert_eq!(pair.seats[0].held(), held);
    assert_eq!(pair.seats[0].rigs().len(), 1);
    assert!(plays(&pair.seats[1], "arena"));
}

/// Returns the chart as it is afterwards.
async fn run_a_job_and_share_a_region(pair: &mut Pair) -> Vec<u8> {
    let mut chart = survey(7);
    pair.seats[0].command(&Command::Survey(7)).unwrap();
    pair.until("the job is done", |seats| holds(&seats[0], &chart))
        .await;
    assert_eq!(pair.seats[1].regions().get(CHART), None);

    pair.seats[1].travel("outpost");
    pair.until("a latecomer has it", |seats| holds(&seats[1], &chart))
        .await;
    chart[1000] = !chart[1000];
    pair.seats[1].command(&Command::Flip(1000)).unwrap();
    let shared = |seats: &mut [Seat; 2]| seats.iter().all(|seat| holds(seat, &chart));
    pair.until("both have the change", shared).await;

    let beyond = Command::Flip(CHART_BYTES as u32);
    pair.seats[1].command(&beyond).unwrap();
    let refused = |seats: &mut [Seat; 2]| seats[1].poll_refusal().is_some();
    pair.until("a mark off the chart is refused", refused).await;
    chart
}

async fn stand_a_million_metres_out(pair: &mut Pair) {
    let origin = pair.seats[0].rig().unwrap().origin;
    assert_eq!(
        (origin.space, origin.metres()),
        (SpaceId(1), [1e6, 0.0, -1e6])
    );

    // An `f32` of a million cannot tell this step from none.
    pair.seats[0].shift_head(Vec2::X / 256.0);
    let stepped = Some(camp() + Vec3::X / 256.0);
    let seen = |seats: &mut [Seat; 2]| first_as_heard(seats, 1) == stepped;
    pair.until("a 4 mm step is seen", seen).await;

    pair.seats[0].hold(Controls {
        walk: Walk::Across(Vec2::X),
        ..Controls::default()
    });
    let crossed = |seats: &mut [Seat; 2]| {
        first_as_heard(seats, 1).is_some_and(|place| place.cell != camp().cell)
    };
    pair.until("a walk has crossed into the next cell", crossed)
        .await;
    pair.seats[0].hold(Controls::default());
    let viewer = Viewer {
        viewpoint: Viewpoint::FirstPerson,
        aspect: 1.0,
    };
    let mut scene = Scene::default();
    let agreed = |seats: &mut [Seat; 2]| {
        scene.begin_frame();
        assert!(seats[1].draw(viewer, &mut scene));
        let own = seats[0].rig().unwrap().origin;
        let drawn = scene.labels[0].place.seen_from(own);
        drawn.is_some_and(|way| way.length() < 0.001)
    };
    pair.until("the other draws them where they are", agreed)
        .await;
}

async fn save_and_load(pair: &mut Pair, chart: &[u8]) {
    pair.seats[0].command(&Command::Strike).unwrap();
    let in_arena = |seats: &mut [Seat; 2]| seats.iter().all(|seat| plays(seat, "arena"));
    pair.until("the save has sent everyone back", in_arena)
        .await;
    assert_eq!(pair.seats[0].regions().get(CHART), None);

    // The stage closed when it emptied, so the chart can only come from the save.
    pair.seats[1].travel("outpost");
    pair.until("the chart is loaded", |seats| holds(&seats[1], chart))
        .await;
}

async fn prove_over(transport: Transport) {
    let data = tempfile::tempdir().unwrap();
    let catalogue = Catalogue::new(&[Entry::of::<Arena>(), Entry::of::<Outpost>()]);
    let settings = Settings {
        bind: Some(Ipv4Addr::LOCALHOST.into()),
        port: 0,
        data: data.path().to_owned(),
        seed: Some(1),
        ..Settings::default()
    };
    let server = Server::start(settings, catalogue.clone()).unwrap();
    let mut pair = Pair::join(&server, &catalogue, transport).await;
    change_stage(&mut pair).await;
    let chart = run_a_job_and_share_a_region(&mut pair).await;
    stand_a_million_metres_out(&mut pair).await;
    save_and_load(&mut pair, &chart).await;
    drop(pair);
    server.stop().await;
}

#[tokio::test]
async fn a_new_game_has_stages_jobs_saves_regions_and_far_places_over_quic() {
    prove_over(Transport::Quic).await;
}

#[tokio::test]
async fn a_new_game_has_stages_jobs_saves_regions_and_far_places_over_webtransport() {
    prove_over(Transport::WebTransport).await;
}

#[tokio::test]
async fn a_new_game_has_stages_jobs_saves_regions_and_far_places_over_websocket() {
    prove_over(Transport::WebSocket).await;
}
