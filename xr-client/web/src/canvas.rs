//! The page's canvas, and the GPU that draws to it.

use crate::browser::{Error, Result, call, document, element, field, now, window};
use glam::{DVec2, Vec2};
use parlor_client::Hardware;
use parlor_render::{Gpu, GpuError, Machine, Renderer, View, Viewport};
use parlor_scene::{Camera, Drawn, Scene, Tier};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext};
use wgpu::{Backends, CurrentSurfaceTexture};

pub(crate) struct Canvas {
    pub(crate) renderer: Renderer,
    pub(crate) gpu: Gpu,
    /// Unless WebGPU draws. WebXR presents through nothing else.
    pub(crate) webgl: Option<WebGl2RenderingContext>,
    surface: wgpu::Surface<'static>,
    element: HtmlCanvasElement,
    /// How many times an ordinary white the surface shows, if it has been set up for more.
    headroom: Option<f32>,
    /// The size, and the wish for that, when it was last set up.
    configured: Option<([u32; 2], bool)>,
}

/// What the canvas must be able to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Anything,
    WebGl,
    Headset,
}

impl Canvas {
    /// Puts a new canvas on the page, since one that has had a context can have no other.
    pub(crate) async fn open(need: Need) -> Result<Self> {
        if need == Need::Anything
            && wgpu::util::is_browser_webgpu_supported().await
            && let Ok(canvas) = Self::open_with(Backends::BROWSER_WEBGPU, need).await
        {
            return Ok(canvas);
        }
        let opened = Self::open_with(Backends::GL, need).await;
        opened.map_err(|Error(reason)| {
            Error(format!("{reason}. Parlor needs WebGL2: check that the browser's hardware acceleration is on"))
        })
    }

    async fn open_with(backends: Backends, need: Need) -> Result<Self> {
        let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
        if backends == Backends::GL {
            // wgpu is given the context that is made here. Making it fit for XR later can lose it.
            let options = format!(
                r#"{{"antialias": false, "depth": false, "powerPreference": "high-performance", "xrCompatible": {}}}"#,
                need == Need::Headset
            );
            let context = canvas
                .get_context_with_context_options("webgl2", &js_sys::JSON::parse(&options)?)?;
            context.ok_or(GpuError("the browser refused a context".to_owned()))?;
        }
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty());
        // The page reads nothing back, so it needs no fence at each submit.
        descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
        let surface = surface.map_err(|error| GpuError(error.to_string()))?;
        let gpu = Gpu::open(&instance, Some(&surface)).await?;
        call(
            &element("stage"),
            "replaceChildren",
            &[canvas.clone().into()],
        );
        Ok(Self {
            renderer: Renderer::new(&gpu, now),
            webgl: gpu.device.as_webgl_context(),
            gpu,
            surface,
            element: canvas,
            headroom: None,
            configured: None,
        })
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.gpu.lost().is_some()
            || self
                .webgl
                .as_ref()
                .is_some_and(WebGl2RenderingContext::is_context_lost)
    }

    pub(crate) fn hardware(&self, machine: Machine, forced: Option<Tier>) -> Hardware {
        Hardware {
            tier: machine.tier(&self.gpu),
            forced,
            software: self.gpu.is_software(),
            backend: if self.webgl.is_some() {
                "webgl2"
            } else {
                "webgpu"
            },
        }
    }

    /// Gives the frame that has just been drawn to the browser's downloads.
    pub(crate) fn save_photo(&self) -> Result<()> {
        let address = call(&self.element, "toDataURL", &[]).and_then(|it| it.as_string());
        let link = document().create_element("a")?;
        link.set_attribute(
            "href",
            &address.ok_or("the browser keeps the picture to itself")?,
        )?;
        link.set_attribute("download", "parlor.png")?;
        call(&link, "click", &[]);
        Ok(())
    }

    /// Draws what `compose` makes of the canvas's size in points and its pixels for each point.
    /// The size is asked afresh for every frame, since a phone tells it late after a rotation.
    pub(crate) fn draw(
        &mut self,
        scene: &mut Scene,
        (tier, wants_hdr): (Tier, bool),
        compose: impl FnOnce(Vec2, f32, &mut Scene) -> Vec<Camera>,
    ) -> Result<Option<Drawn>> {
        let area = self.element.get_bounding_client_rect();
        let points = DVec2::new(area.width(), area.height());
        if points.min_element() < 1.0 || field(&document(), "hidden").is_truthy() {
            return Ok(None);
        }
        let ratio = window().device_pixel_ratio().min(tier.pixel_ratio());
        let size = self.gpu.fit((points * ratio).round().as_uvec2().into());
        // An emulated headset resizes the canvas behind the surface's back.
        if self.configured.replace((size, wants_hdr)) != Some((size, wants_hdr))
            || [self.element.width(), self.element.height()] != size
        {
            self.headroom = (wants_hdr.then(|| self.gpu.headroom(&self.surface))).flatten();
            (self.gpu).configure(&self.surface, size, true, self.headroom.is_some())?;
        }
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            self.configured = None;
            return Ok(None);
        };
        let cameras = compose(
            points.as_vec2(),
            (f64::from(size[0]) / points.x) as f32,
            scene,
        );
        scene.quality.headroom = self.headroom.unwrap_or(1.0);
        let (target, viewport) = (
            &frame.texture.create_view(&Default::default()),
            Viewport::of(&frame.texture),
        );
        let view = |camera| View {
            camera,
            target,
            viewport,
            bottom_up: false,
        };
        let drawn = self
            .renderer
            .draw(scene, &cameras.into_iter().map(view).collect::<Vec<_>>());
        self.gpu.queue.present(frame);
        Ok(Some(drawn))
    }
}
