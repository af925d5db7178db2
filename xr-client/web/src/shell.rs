//! Holds the game for the browser's callbacks, and runs the flat frames and the timer.

use crate::browser::{Result, listen, now, sleep, window};
use crate::canvas::{Canvas, Need};
use crate::chores::Crew;
use crate::link::Links;
use crate::overlay::Overlay;
use crate::speakers::Speakers;
use crate::wishes::Wishes;
use crate::{desk, errands, media, pads, reload, settings, xr};
use js_sys::Promise;
use parlor_client::{App, Display};
use parlor_render::Machine;
use parlor_scene::{Scene, Tier};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::XrSession;

/// Seconds between pumps when nothing else happens: half a tick.
const PUMP_SECONDS: f64 = 0.016;
/// Seconds between attempts to get a lost GPU back.
const RECOVERY_SECONDS: f64 = 1.0;

/// All that the page's callbacks share.
pub(crate) struct Game {
    pub(crate) app: App,
    pub(crate) scene: Scene,
    pub(crate) canvas: Option<Canvas>,
    /// While a headset is being drawn for.
    pub(crate) session: Option<XrSession>,
    pub(crate) offer: xr::Offer,
    pub(crate) links: Links,
    /// The room or the local world that the address bar was last made to show.
    pub(crate) addressed: (
        Option<parlor_protocol::RoomCode>,
        Option<(&'static str, u64)>,
    ),
    pub(crate) speakers: Option<Speakers>,
    crew: Crew,
    overlay: Overlay,
    pads: pads::Pads,
}

#[derive(Clone)]
pub(crate) struct Shell(Rc<RefCell<Game>>);

impl Shell {
    pub(crate) async fn start(worker: String) -> Result<Self> {
        let wishes = Wishes::read()?;
        let offer = xr::Offer::ask().await;
        let need = match (offer.any(), wishes.webgl) {
            (true, _) => Need::Headset,
            (_, true) => Need::WebGl,
            _ => Need::Anything,
        };
        // Before joining, so that nobody takes a seat who cannot see the game.
        let canvas = Canvas::open(need).await?;
        let secret = wishes.start.secret;
        let mut app = App::new(parlor_catalogue::catalogue(), wishes.start, now());
        app.hide_trouble_when_flat();
        app.set_hardware(canvas.hardware(wishes.machine, wishes.tier));
        app.venue = errands::venue();
        settings::load(&mut app);
        let shell = Self(Rc::new(RefCell::new(Game {
            app,
            scene: Scene::default(),
            canvas: Some(canvas),
            session: None,
            offer,
            crew: Crew::new(worker.clone()),
            links: Links::new(wishes.transport, worker),
            addressed: (None, None),
            speakers: None,
            overlay: Overlay::default(),
            pads: pads::Pads::default(),
        })));
        desk::connect(&shell);
        settings::follow_other_tabs(&shell);
        Overlay::connect(&shell);
        xr::watch_presence(&shell);
        reload::connect(&shell, secret);
        spawn_local(shell.clone().keep_time());
        spawn_local(
            shell
                .clone()
                .keep_drawing(need, wishes.machine, wishes.tier),
        );
        Ok(shell)
    }

    /// Lends the game with the time, and then carries out what it asks for.
    pub(crate) fn with<T>(&self, act: impl FnOnce(&mut Game, f64) -> T) -> T {
        let game = &mut *self.0.borrow_mut();
        let outcome = act(game, now());
        game.app.pump(now());
        while let Some(request) = game.app.poll_request() {
            game.links.carry_out(request, self);
        }
        errands::run(game, self);
        media::attend(&mut game.app);
        game.crew.take(&mut game.scene);
        if let Some(speakers) = &mut game.speakers {
            speakers.play(&mut game.app);
        }
        outcome
    }

    pub(crate) fn on<E: JsCast>(
        &self,
        target: &web_sys::EventTarget,
        name: &str,
        mut handler: impl FnMut(&mut Game, E) + 'static,
    ) {
        let shell = self.clone();
        listen(target, name, move |event| {
            shell.with(|game, _| handler(game, event))
        });
    }

    async fn keep_time(self) {
        loop {
            self.with(|game, _| {
                settings::save(&mut game.app);
                let offer = game.session.is_none().then_some(game.offer);
                game.overlay.show(&game.app, offer.unwrap_or_default());
                game.pads.feel(&game.app.devices, &[]);
            });
            sleep(PUMP_SECONDS).await;
        }
    }

    async fn keep_drawing(self, mut need: Need, machine: Machine, tier: Option<Tier>) {
        loop {
            let _ =
                Promise::new(&mut |wake, _| drop(window().request_animation_frame(&wake))).await;
            let usable = self.with(|game, now| {
                if game.offer.any() {
                    need = Need::Headset;
                }
                game.canvas.take_if(|canvas| {
                    canvas.is_lost() || (need == Need::Headset && canvas.webgl.is_none())
                });
                game.draw_flat(now);
                game.canvas.is_some()
            });
            if !usable {
                self.reopen(need, machine, tier).await;
            }
        }
    }

    async fn reopen(&self, need: Need, machine: Machine, tier: Option<Tier>) {
        self.with(|game, _| xr::end(game));
        match Canvas::open(need).await {
            Ok(canvas) => self.with(|game, _| {
                game.app.set_hardware(canvas.hardware(machine, tier));
                game.canvas = Some(canvas);
                game.overlay.failure = None;
            }),
            Err(error) => {
                self.with(|game, _| game.overlay.failure = Some(error.0));
                sleep(RECOVERY_SECONDS).await;
            }
        }
    }
}

impl Game {
    fn draw_flat(&mut self, now: f64) {
        let Some(canvas) = self.canvas.as_mut().filter(|_| self.session.is_none()) else {
            return;
        };
        self.app.devices.safe_area = desk::safe_area();
        self.app.devices.set_pads(&self.pads.read());
        let wishes = (self.app.tier(), self.app.settings.hdr);
        let compose = |size, scale, scene: &mut Scene| {
            self.app.frame(now, Display::Flat { size, scale }, scene)
        };
        match canvas.draw(&mut self.scene, wishes, compose) {
            Ok(Some(drawn)) => {
                self.app.handle_drawn(drawn);
                if self.app.take_photo() {
                    self.app.notify(match canvas.save_photo() {
                        Ok(()) => "The photo is among your downloads.".to_owned(),
                        Err(error) => format!("The photo cannot be saved: {}.", error.0),
                    });
                }
                self.pads.feel(&self.app.devices, &self.scene.haptics);
            }
            Ok(None) => {}
            Err(error) => self.overlay.failure = Some(error.0),
        }
        desk::follow_view(&mut self.app);
    }
}
