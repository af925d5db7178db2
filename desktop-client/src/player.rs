//! The app, shared between the window and a thread that keeps its link going when frames stop.

use crate::account::Account;
use crate::clipboard::Clipboard;
use crate::hosting::Hosting;
use crate::media::Studio;
use crate::settings::SettingsFile;
use crate::solo::{Rooms, Verdict};
use crate::worlds;
use egui_system_font_provider::SystemFontProvider;
use parlor_client::{App, Errand, Lettering, LinkEvent, Request, Start, Venue};
use parlor_link::{Address, DialError, KnownServers, Link, dial};
use parlor_play::Catalogue;
use parlor_protocol::{Exchange, Packet, Referral, Transport, Turn};
use parlor_sound::Order;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tokio::task::JoinSet;

/// Between pumps when nothing else happens: a quarter of a tick.
const PUMP: Duration = Duration::from_millis(8);
/// How long quitting waits for the server to hear that the seat is free.
const GOODBYE: Duration = Duration::from_secs(1);

/// How to reach a room.
pub(crate) struct Route {
    pub(crate) address: Address,
    pub(crate) only: Option<Transport>,
    pub(crate) known: KnownServers,
}

struct Shared {
    app: Mutex<App>,
    started: Instant,
    quit: Notify,
    /// Whether the player has chosen to quit in the menu.
    exiting: AtomicBool,
    /// The way to the mixer, once there is one.
    mixer: OnceLock<SyncSender<Order>>,
}

impl Shared {
    fn with<T>(&self, act: impl FnOnce(&mut App, f64) -> T) -> T {
        let mut app = self.app.lock().unwrap_or_else(PoisonError::into_inner);
        act(&mut app, self.started.elapsed().as_secs_f64())
    }
}

/// Gives up the seat when it is dropped.
pub(crate) struct Player {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    pub(crate) verdict: Verdict,
}

impl Player {
    pub(crate) fn start(
        catalogue: Catalogue,
        start: Start,
        route: Route,
        mut rooms: Rooms,
        mut settings: Option<SettingsFile>,
    ) -> std::io::Result<Self> {
        let mut app = App::new(catalogue, start, 0.0);
        app.venue = Venue {
            site: route.address.site(),
            hosts: crate::key::load().ok().map(|key| key.for_host("localhost")),
            exit: Some("Quit"),
            clipboard: true,
            keeps_worlds: rooms.scribes.is_some(),
            ..Venue::default()
        };
        app.set_lettering(Lettering::Fonts(Arc::new(SystemFontProvider::new())));
        settings
            .iter_mut()
            .for_each(|file| file.tend(&mut app, 0.0, true));
        let shared = Arc::new(Shared {
            app: Mutex::new(app),
            started: Instant::now(),
            quit: Notify::new(),
            exiting: AtomicBool::new(false),
            mixer: OnceLock::new(),
        });
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let (linked, verdict) = (Arc::clone(&shared), Arc::clone(&rooms.verdict));
        let thread = std::thread::Builder::new()
            .name("link".to_owned())
            .spawn(move || {
                runtime.block_on(keep_link(&linked, &mut rooms, &route, settings));
                // A name that is still being looked up is not worth waiting for.
                runtime.shutdown_background();
                // Only now has every local room gone, whose last saves this waits for.
                drop(rooms);
            })?;
        Ok(Self {
            shared,
            thread: Some(thread),
            verdict,
        })
    }

    pub(crate) fn is_exiting(&self) -> bool {
        self.shared.exiting.load(Ordering::Relaxed)
    }

    pub(crate) fn speak_into(&self, mixer: SyncSender<Order>) {
        self.shared.mixer.get_or_init(|| mixer);
    }

    /// Lends the app, with the time on its clock.
    pub(crate) fn with<T>(&self, act: impl FnOnce(&mut App, f64) -> T) -> T {
        self.shared.with(act)
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.shared.quit.notify_one();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

type Opening<'a> = Pin<Box<dyn Future<Output = Result<Link, DialError>> + 'a>>;

type Enquiring<'a> = Pin<Box<dyn Future<Output = Result<Packet, String>> + 'a>>;

fn open<'a>(route: &'a Route, account: &Account, referral: Option<Referral>) -> Opening<'a> {
    let mut address = account.stamp(&route.address);
    Box::pin(async move {
        if let Some(referral) = referral {
            address = address.at(&referral.to).map_err(DialError::Unreachable)?;
        }
        dial(&address, route.only, &route.known).await
    })
}

async fn enquire(opening: Opening<'_>, mut exchange: Exchange) -> Result<Packet, String> {
    let mut link = opening.await.map_err(|error| error.to_string())?;
    let mut turn = Turn::Send(exchange.question.clone());
    loop {
        match turn {
            Turn::Send(packet) => link.outbox.send(packet),
            Turn::Answer(answer) => return Ok(answer),
        }
        let patience = Duration::from_secs(exchange.patience_seconds());
        let heard = tokio::time::timeout(patience, link.inbox.next()).await;
        let heard = heard.map_err(|_| "the server did not answer")?;
        let heard = exchange.hear(heard.map_err(|closed| closed.to_string())?);
        turn = heard.map_err(|fault| format!("the server sent a {fault}"))?;
    }
}

async fn keep_link(
    shared: &Shared,
    rooms: &mut Rooms,
    route: &Route,
    mut settings: Option<SettingsFile>,
) {
    let hosting = Hosting::default();
    let mut route = route;
    let (mut link, mut opening): (Option<Link>, Option<Opening<'_>>) = (None, None);
    let mut enquiring: Option<Enquiring<'_>> = None;
    let mut account = Account::default();
    let mut closing = JoinSet::new();
    let mut chores = JoinSet::<worlds::Sequel>::new();
    let mut clipboard = Clipboard::default();
    let mut studio = Studio::new();
    let mut timer = tokio::time::interval(PUMP);
    timer.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
    let mut quitting = false;
    while !quitting {
        let event = tokio::select! {
            _ = timer.tick() => None,
            Some(_) = closing.join_next() => None,
            Some(Ok(sequel)) = chores.join_next() => {
                shared.with(|app, _| sequel(app));
                None
            }
            Some(sequel) = studio.news.recv() => {
                shared.with(|app, _| sequel(app));
                None
            }
            () = shared.quit.notified() => {
                quitting = true;
                None
            }
            Some(answer) = async { Some(enquiring.as_mut()?.await) } => {
                enquiring = None;
                let answer = answer.map(|packet| account.attend(&route.address, packet));
                shared.with(|app, _| app.handle_answer(answer));
                None
            }
            Some(outcome) = account.signed_in() => {
                shared.with(|app, _| app.handle_sign_in(outcome));
                None
            }
            Some(opened) = async { Some(opening.as_mut()?.await) } => {
                opening = None;
                Some(match opened {
                    Ok(opened) => LinkEvent::Opened(link.insert(opened).transport),
                    Err(DialError::Unreachable(reason)) => LinkEvent::Lost(reason),
                    Err(refusal) => LinkEvent::Refused(refusal.to_string()),
                })
            }
            Some(packet) = async { Some(link.as_mut()?.inbox.next().await) } => {
                let packet = packet.map(|packet| account.attend(&route.address, packet));
                Some(packet.map_or_else(|closed| LinkEvent::Lost(closed.to_string()), LinkEvent::Packet))
            }
        };
        let requests: Vec<_> = shared.with(|app, now| {
            event
                .into_iter()
                .for_each(|event| app.handle_link(now, event));
            settings
                .iter_mut()
                .for_each(|file| file.tend(app, now, quitting));
            if quitting {
                app.leave()
            } else {
                app.pump(now)
            }
            studio.attend(app);
            for speech in app.take_speech() {
                let _ = shared.mixer.get().map(|mixer| mixer.try_send(speech));
            }
            std::iter::from_fn(|| app.poll_request()).collect()
        });
        let catalogue = rooms.catalogue.clone();
        match shared.with(|app, _| app.poll_errand()) {
            Some(Errand::Chore(chore)) => {
                drop(chores.spawn_blocking(move || worlds::run(chore, &catalogue)))
            }
            Some(Errand::PickFile(wanted)) => drop(
                chores.spawn_blocking(move || worlds::offer_files(&wanted.endings(&catalogue))),
            ),
            Some(Errand::ReadFile(name)) => {
                drop(chores.spawn_blocking(move || worlds::read_file(name.as_ref())))
            }
            Some(Errand::SaveFile(stem, file)) => {
                drop(chores.spawn_blocking(move || worlds::save_file(&stem, &file)))
            }
            Some(Errand::Enquire(question)) => {
                let server = shared.with(|app, _| app.server());
                enquiring = Some(Box::pin(enquire(open(route, &account, server), question)))
            }
            Some(Errand::Host(question)) => {
                let ask = async {
                    let route = hosting.start().await?;
                    enquire(open(route, &Account::default(), None), question).await
                };
                enquiring = Some(Box::pin(ask));
            }
            Some(Errand::MoveToHosted) => {
                route = hosting.route().unwrap_or(route);
                shared.with(|app, _| app.venue.site = route.address.site());
            }
            Some(Errand::Exit) => shared.exiting.store(true, Ordering::Relaxed),
            Some(Errand::Copy(link)) => {
                let news = clipboard.copy(&link);
                shared.with(|app, _| app.tell_menu(news));
            }
            None => {}
        }
        for request in requests {
            opening = match request {
                Request::Send(packet) => {
                    link.iter()
                        .for_each(|link| link.outbox.send(packet.clone()));
                    continue;
                }
                Request::Dial(referral) => Some(open(route, &account, referral)),
                Request::OpenLocal => Some(Box::pin(std::future::ready(Ok(rooms.open())))),
                Request::HangUp => None,
            };
            if let Some(old) = link.take() {
                closing.spawn(old.inbox.finish());
            }
        }
    }
    let _ = tokio::time::timeout(GOODBYE, closing.join_all()).await;
    // An export that is being written is finished.
    while chores.join_next().await.is_some() {}
}
