//! A WebXR session: entering it, and a frame for each that the headset asks for.

mod controllers;
mod layer;

use crate::browser::{Result, call, disregard, field, listen, window};
use crate::shell::{Game, Shell};
use controllers::{Controllers, items};
use glam::{DQuat, DVec3, Mat4, Vec3};
use parlor_client::{Display, Eye, Headset, Pacer};
use parlor_render::View;
use parlor_space::Pose;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    DomPointInit, Event, XrFrame, XrReferenceSpace, XrReferenceSpaceType, XrRigidTransform,
    XrSession, XrSessionInit, XrSessionMode, XrSystem, XrView, XrVisibilityState, XrWebGlLayer,
};

/// Metres from the floor to an origin that is at the head.
const STANDING_HEIGHT: f64 = 1.6;
/// Bytes by which memory grows as a session begins, so that a larger atlas of letters or a new sound
/// does not make it grow in mid-play. Pages that are never written to cost nothing.
const HEADROOM: usize = 32 << 20;

fn system() -> Option<XrSystem> {
    let system = field(&window().navigator(), "xr");
    system.is_truthy().then(|| system.unchecked_into())
}

/// The kinds of session that the browser can start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offer {
    pub(crate) vr: bool,
    pub(crate) ar: bool,
}

impl Offer {
    pub(crate) async fn ask() -> Self {
        let supports = async |mode| match system() {
            Some(system) => (system.is_session_supported(mode).await)
                .is_ok_and(|supported| supported.is_truthy()),
            None => false,
        };
        Self {
            vr: supports(XrSessionMode::ImmersiveVr).await,
            ar: supports(XrSessionMode::ImmersiveAr).await,
        }
    }

    pub(crate) fn any(self) -> bool {
        self.vr || self.ar
    }
}

/// Notices a headset that is plugged in, or whose runtime starts, after the page has opened.
pub(crate) fn watch_presence(shell: &Shell) {
    let (Some(system), shell) = (system(), shell.clone()) else {
        return;
    };
    listen(&system, "devicechange", move |_: Event| {
        let shell = shell.clone();
        spawn_local(async move {
            let offer = Offer::ask().await;
            shell.with(|game, _| game.offer = offer);
        });
    });
}

/// It must be called from a click, or the browser refuses.
pub(crate) fn enter(shell: &Shell, mode: XrSessionMode) {
    let (Some(system), shell) = (system(), shell.clone()) else {
        return;
    };
    let options = XrSessionInit::new();
    options.set_optional_features(&["local-floor".into(), "hand-tracking".into()]);
    let request = system.request_session_with_options(mode, &options);
    let see_through = mode == XrSessionMode::ImmersiveAr;
    spawn_local(async move {
        let outcome = match request.await {
            Ok(session) => Immersion::begin(&shell, session, see_through)
                .await
                .inspect_err(|_| shell.with(|game, _| end(game))),
            Err(refusal) => Err(refusal.into()),
        };
        if let Err(error) = outcome {
            let kind = if see_through { "AR" } else { "VR" };
            shell.with(|game, _| game.app.notify(format!("No {kind}: {}", error.0)));
        }
    });
}

/// The space whose origin is on the floor. Where the floor is not known, it is guessed.
async fn find_floor(session: &XrSession) -> Result<XrReferenceSpace> {
    let request = |kind| session.request_reference_space(kind);
    if let Ok(floor) = request(XrReferenceSpaceType::LocalFloor).await {
        return Ok(floor);
    }
    let below = DomPointInit::new();
    below.set_y(-STANDING_HEIGHT);
    let at_head = request(XrReferenceSpaceType::Local).await?;
    Ok(at_head.get_offset_reference_space(&XrRigidTransform::new_with_position(&below)?))
}

pub(crate) fn end(game: &mut Game) {
    if let Some(session) = game.session.take() {
        // An emulator tells of the end at once, while the game is still lent out.
        spawn_local(async move { disregard(session.end()) });
    }
}

struct Immersion {
    shell: Shell,
    session: XrSession,
    layer: XrWebGlLayer,
    target: layer::Target,
    floor: XrReferenceSpace,
    controllers: Controllers,
    pacer: RefCell<Pacer>,
    see_through: bool,
}

impl Immersion {
    async fn begin(shell: &Shell, session: XrSession, see_through: bool) -> Result<()> {
        shell.on(&session, "end", |game, _: Event| game.session = None);
        // Wasm memory never shrinks, so this stays free for the allocator.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(HEADROOM)));
        let context = shell.with(|game, _| {
            game.session = Some(session.clone());
            game.canvas.as_ref()?.webgl.clone()
        });
        let layer =
            layer::attach(&session, &context.ok_or("the picture is not ready yet")?).await?;
        let floor = find_floor(&session).await?;
        shell.on(&floor, "reset", |game, _: Event| game.app.recentre());
        let controllers = Controllers::new(&session, &floor);
        let rates = items(&session, "supportedFrameRates", |rate| {
            Some(rate.as_f64()? as f32)
        });
        Rc::new(Self {
            shell: shell.clone(),
            session,
            layer,
            target: layer::Target::default(),
            floor,
            controllers,
            pacer: RefCell::new(Pacer::new(&rates)),
            see_through,
        })
        .request_frame();
        Ok(())
    }

    fn request_frame(self: Rc<Self>) {
        let session = self.session.clone();
        let callback = Closure::once_into_js(move |_: f64, frame: XrFrame| {
            Rc::clone(&self).request_frame();
            self.shell.with(|game, now| self.draw(&frame, game, now));
        });
        session.request_animation_frame(callback.unchecked_ref());
    }

    /// With no pose there is nothing to draw. The link lives on by its own timer.
    fn draw(&self, frame: &XrFrame, game: &mut Game, now: f64) -> Option<()> {
        let viewer = frame.get_viewer_pose(&self.floor)?;
        let canvas = game.canvas.as_mut().filter(|_| game.session.is_some())?;
        // The page's own frames, which would notice this, stop during a session.
        if canvas.is_lost() {
            end(game);
            return None;
        }
        let shown = |view: XrView| Some((eye(&view), layer::viewport(&self.layer, &view)?));
        let (eyes, viewports): (Vec<_>, Vec<_>) = viewer.views().iter().filter_map(shown).unzip();
        let head = pose(&viewer.transform());
        let headset = Headset {
            head,
            eyes,
            hands: self.controllers.read(frame, head),
            unfocused: self.session.visibility_state() != XrVisibilityState::Visible,
            gaze: None,
            see_through: self.see_through,
            time: field(frame, "predictedDisplayTime")
                .as_f64()
                .map(|time| time / 1000.0),
        };
        // A browser slows a page that is behind its menu, and is free to refuse a rate.
        if !headset.unfocused
            && let Some(rate) = self.pacer.borrow_mut().frame(now)
            && let Some(promise) = call(&self.session, "updateTargetFrameRate", &[rate.into()])
        {
            disregard(promise);
        }
        let cameras = game
            .app
            .frame(now, Display::Headset(&headset), &mut game.scene);
        game.scene
            .haptics
            .iter()
            .for_each(|haptic| self.controllers.pulse(haptic, game.scene.left_leads));

        let target = &self.target.get(&self.layer, &canvas.gpu)?;
        let view = |(camera, viewport)| View {
            camera,
            target,
            viewport,
            bottom_up: true,
        };
        let views: Vec<_> = cameras.into_iter().zip(viewports).map(view).collect();
        (game.app).handle_drawn(canvas.renderer.draw(&game.scene, &views));
        Some(())
    }
}

fn pose(transform: &XrRigidTransform) -> Pose {
    let (at, turn) = (transform.position(), transform.orientation());
    Pose::new(
        DVec3::new(at.x(), at.y(), at.z()).as_vec3(),
        DQuat::from_xyzw(turn.x(), turn.y(), turn.z(), turn.w()).as_quat(),
    )
}

fn eye(view: &XrView) -> Eye {
    // WebXR's depth runs from -1 to 1, and wgpu's from 0.
    let halve_depth =
        Mat4::from_translation(Vec3::Z * 0.5) * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5));
    Eye {
        pose: pose(&view.transform()),
        projection: halve_depth * Mat4::from_cols_slice(&view.projection_matrix()),
    }
}
