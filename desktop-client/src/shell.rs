//! The event loop: a frame for the window or the headset, again and again, until it is time to end.

use crate::chores::Crew;
use crate::desk::Desk;
use crate::pads::Pads;
use crate::player::Player;
use crate::speakers::Speakers;
use crate::window::{self, Screen};
use crate::{Flags, hardware, output, shaders};
use anyhow::{Context, Result, bail};
use glam::{DVec2, Vec2};
use parlor_client::Display;
use parlor_openxr::{Phase, Session};
use parlor_render::{Gpu, GpuError, Mirror, Picture, Renderer, View, Viewport};
use parlor_scene::{Drawn, Scene};
use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::KeyCode;
use winit::window::{Window, WindowId};

/// Between looks at a headset or a window that wants no frames.
const IDLE: Duration = Duration::from_millis(20);
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// How long a GPU that was lost may take to come back.
const RECOVERY: Duration = Duration::from_secs(20);
/// How long a run that counts frames waits for its room, since nobody may be there to end it.
const SCRIPT_PATIENCE_SECONDS: f64 = 30.0;

/// What frames are drawn for.
enum Output {
    Flat(Screen),
    Headset {
        mirror: Option<(Screen, Option<Mirror>)>,
        session: Box<Session>,
    },
}

struct Graphics {
    renderer: Renderer,
    shaders: Option<shaders::Watcher>,
    gpu: Gpu,
    output: Output,
}

struct Shell<'a> {
    flags: &'a Flags,
    player: &'a Player,
    graphics: Option<Graphics>,
    window: Option<Arc<Window>>,
    desk: Desk,
    pads: Pads,
    speakers: Option<Speakers>,
    scene: Scene,
    crew: Crew,
    closing: bool,
    /// Whether to go from the window to the headset, or back, before the next frame.
    switching: bool,
    /// While there are no graphics.
    lost_since: Option<Instant>,
    next_report: Instant,
    outcome: Result<()>,
}

pub(crate) fn run(flags: &Flags, player: &Player) -> Result<()> {
    let event_loop = EventLoop::new().context("cannot open a window; is there a display?")?;
    let mut shell = Shell {
        flags,
        player,
        graphics: None,
        window: None,
        desk: Desk::default(),
        pads: Pads::new(),
        speakers: (!flags.no_sound).then(|| Speakers::open(player)).flatten(),
        scene: Scene::default(),
        crew: Crew::default(),
        closing: false,
        switching: false,
        lost_since: None,
        next_report: Instant::now(),
        outcome: Ok(()),
    };
    event_loop.run_app(&mut shell)?;
    let reported = flags
        .report
        .as_ref()
        .map(|file| output::write_report(file, &shell.diagnostics()));
    shell.outcome.and(reported.unwrap_or(Ok(())))
}

impl Shell<'_> {
    fn diagnostics(&self) -> String {
        self.player.with(|app, _| app.diagnostics())
    }

    fn open_graphics(&mut self, window: &Arc<Window>, vr: bool) -> Result<(), GpuError> {
        // A window has one surface at a time.
        self.graphics = None;
        let session = vr
            .then(|| Session::open(self.flags.ar))
            .transpose()
            .unwrap_or_else(|error| {
                self.announce_flat(&error);
                None
            });
        let (gpu, output) = match session {
            Some(session) => {
                let (instance, gpu) = session.graphics();
                let mirror = Screen::mirror(window, instance, gpu)
                    .inspect_err(|error| log::warn!("no mirror: {}", error.0));
                (
                    gpu.clone(),
                    Output::Headset {
                        mirror: mirror.ok().zip(Some(None)),
                        session: Box::new(session),
                    },
                )
            }
            None => {
                Screen::flat(window).map(|screen| (screen.gpu.clone(), Output::Flat(screen)))?
            }
        };
        let hardware = hardware::survey(&gpu, self.flags.tier);
        self.player.with(|app, _| app.set_hardware(hardware));
        self.graphics = Some(Graphics {
            renderer: Renderer::new(&gpu, hardware::clock),
            shaders: shaders::Watcher::start(),
            gpu,
            output,
        });
        Ok(())
    }

    /// Opens the GPU again when it has been lost, as a driver's reset or update does to it.
    fn recover(&mut self, window: &Arc<Window>) -> Result<(), GpuError> {
        if let Some(graphics) = &self.graphics {
            let Some(GpuError(cause)) = graphics.gpu.lost() else {
                return Ok(());
            };
            match graphics.output {
                Output::Flat(_) => log::warn!("opening the GPU again: {cause}"),
                Output::Headset { .. } => self.announce_flat(&cause),
            }
        }
        let since = *self.lost_since.get_or_insert_with(Instant::now);
        match self.open_graphics(window, false) {
            Ok(()) => self.lost_since = None,
            Err(error) if since.elapsed() > RECOVERY => return Err(error),
            Err(_) => std::thread::sleep(RECOVERY / 40),
        }
        Ok(())
    }

    fn announce_flat(&self, error: &impl std::fmt::Display) {
        let text = format!("No VR: {error}. Playing flat instead. F10 tries again.");
        self.player.with(|app, _| app.notify(text));
    }

    /// Draws a frame if one is wanted, and says what the loop should do next, unless it should end.
    fn turn(&mut self, window: &Arc<Window>) -> Result<Option<ControlFlow>> {
        self.player.with(|app, _| {
            self.pads.poll(|pads| app.devices.set_pads(pads));
            self.desk.follow_view(window, app);
        });
        if std::mem::take(&mut self.switching) {
            let output = self.graphics.as_ref().map(|graphics| &graphics.output);
            self.open_graphics(window, matches!(output, Some(Output::Flat(_))))?;
        }
        // Another thread sets these, so they are read once: the last frame must know that it is last.
        self.closing |= self.player.is_exiting() || self.player.verdict.get().is_some();
        self.recover(window)?;
        let screenshot = Cell::new(None);
        let drawn = self.draw(window, &screenshot)?;
        self.crew.take(&mut self.scene);
        let has_drawn = drawn.is_some();
        if let Some(drawn) = drawn {
            self.player.with(|app, _| app.handle_drawn(drawn));
        }
        if let Some(speakers) = &mut self.speakers {
            self.player.with(|app, _| speakers.play(app.take_sound()));
        }
        match self.player.with(|app, _| app.devices.rumbling_pad()) {
            Some(pad) if has_drawn => self.pads.rumble(pad, &self.scene.haptics),
            _ => self.pads.stop(),
        }
        if let Some((file, picture)) = self.flags.screenshot.as_ref().zip(screenshot.take()) {
            output::write_screenshot(file, &picture?)?;
        }
        if let Some(file) = self
            .flags
            .report
            .as_ref()
            .filter(|_| Instant::now() >= self.next_report)
        {
            self.next_report = Instant::now() + REPORT_EVERY;
            output::update_report(file, &self.diagnostics())?;
        }
        let (trouble, now) = self.player.with(|app, now| (app.trouble(), now));
        if let Some(trouble) =
            trouble.filter(|_| self.flags.frames.is_some() && self.player.verdict.get().is_none())
            && (trouble.is_final
                || (now > SCRIPT_PATIENCE_SECONDS && self.player.with(|app, _| app.frames() == 0)))
        {
            bail!("{}: {}", trouble.headline.to_lowercase(), trouble.detail);
        }
        let next = if has_drawn {
            ControlFlow::Poll
        } else {
            ControlFlow::wait_duration(IDLE)
        };
        Ok((!is_last(self.flags, self.player, self.closing)).then_some(next))
    }

    fn draw(
        &mut self,
        window: &Arc<Window>,
        screenshot: &Cell<Option<Result<Picture, GpuError>>>,
    ) -> Result<Option<Drawn>> {
        let (flags, player, closing) = (self.flags, self.player, self.closing);
        let Some(Graphics {
            renderer,
            shaders,
            gpu,
            output,
        }) = &mut self.graphics
        else {
            return Ok(None);
        };
        if let Some(news) = shaders.as_mut().and_then(|shaders| shaders.poll(renderer)) {
            player.with(|app, _| app.notify(news));
        }
        let keep_if_last = |frame: &wgpu::Texture| {
            if flags.screenshot.is_some() && is_last(flags, player, closing) {
                screenshot.set(Some(Picture::read(gpu, frame)));
            }
        };
        let scene = &mut self.scene;
        let (mirror, session) = match output {
            Output::Headset { mirror, session } => (mirror, session),
            Output::Flat(screen) => {
                // A screenshot is a copy of the window, in eight bits.
                screen.wants_hdr =
                    flags.screenshot.is_none() && player.with(|app, _| app.settings.hdr);
                let headroom = screen.headroom.unwrap_or(1.0);
                return Ok(screen.present(|frame| {
                    let (viewport, scale) = (Viewport::of(frame), window.scale_factor() as f32);
                    let size = Vec2::new(viewport.width as f32, viewport.height as f32) / scale;
                    let cameras = player
                        .with(|app, now| app.frame(now, Display::Flat { size, scale }, scene));
                    scene.quality.headroom = headroom;
                    let mut draw = |texture: &wgpu::Texture| {
                        let target = &texture.create_view(&Default::default());
                        let view = |&camera| View {
                            camera,
                            target,
                            viewport,
                            bottom_up: false,
                        };
                        renderer.draw(scene, &Vec::from_iter(cameras.iter().map(view)))
                    };
                    let drawn = draw(frame);
                    keep_if_last(frame);
                    if player.with(|app, _| app.take_photo()) {
                        let news = output::save_photo(gpu, viewport, draw);
                        player.with(|app, _| app.notify(news));
                    }
                    drawn
                })?);
            }
        };
        let drawn = session.poll().and_then(|phase| {
            self.switching |= phase == Phase::Exiting;
            let Phase::Running { recentred } = phase else {
                return Ok(None);
            };
            let compose = |headset: &_, scene: &mut _| {
                player.with(|app, now| {
                    if recentred {
                        app.recentre();
                    }
                    app.frame(now, Display::Headset(headset), scene)
                })
            };
            session.frame(renderer, scene, compose, |eyes| {
                keep_if_last(eyes);
                // A window that fails is no reason to stop the headset.
                mirror.take_if(|(screen, pass)| {
                    let copy = |frame: &wgpu::Texture| {
                        pass.get_or_insert_with(|| Mirror::new(gpu, frame.format()))
                            .draw(eyes, frame)
                    };
                    screen.present(copy).is_err()
                });
            })
        });
        drawn.or_else(|error| {
            self.announce_flat(&error);
            self.graphics = None;
            Ok(None)
        })
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

fn is_last(flags: &Flags, player: &Player, closing: bool) -> bool {
    closing
        || flags
            .frames
            .is_some_and(|frames| player.with(|app, _| app.frames()) >= frames)
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            return;
        }
        let opened = window::open(event_loop, self.flags.size).and_then(|window| {
            self.open_graphics(&window, self.flags.vr || self.flags.ar)?;
            Ok(window)
        });
        match opened {
            Ok(window) => self.window = Some(window),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.closing |= matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed);
        self.switching |= matches!(&event, WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
            if event.physical_key == KeyCode::F10 && event.state.is_pressed() && !event.repeat);
        if let Some(window) = &self.window {
            self.player.with(|app, now| {
                self.desk.handle(&event, window, app);
                app.pump(now);
            });
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            self.player
                .with(|app, _| self.desk.handle_motion(DVec2::from(delta).as_vec2(), app));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.window.clone().filter(|_| !event_loop.exiting()) else {
            return;
        };
        match self.turn(&window) {
            Ok(Some(next)) => event_loop.set_control_flow(next),
            Ok(None) => event_loop.exit(),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.pads.stop();
        // Surfaces must go while the display is still connected.
        self.graphics = None;
    }
}
