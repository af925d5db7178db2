//! The headset's framebuffer, as a target that wgpu can draw to.
#![allow(
    unsafe_code,
    reason = "wgpu draws to a framebuffer that the browser owns"
)]

use crate::browser::{Result, field};
use parlor_render::{Gpu, Viewport};
use parlor_scene::Frustum;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{
    WebGl2RenderingContext, WebGlFramebuffer, XrRenderStateInit, XrSession, XrView, XrWebGlLayer,
    XrWebGlLayerInit,
};
use wgpu::hal::{self, gles};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// From 0 to 1. More would blur the text of a panel that is read from the corner of an eye.
const FOVEATION: f32 = 0.5;

pub(super) async fn attach(
    session: &XrSession,
    context: &WebGl2RenderingContext,
) -> Result<XrWebGlLayer> {
    context.make_xr_compatible().await?;
    // Only the last pass draws here. The compositor gets no depth, since portals rewrite it.
    let options = XrWebGlLayerInit::new();
    options.set_antialias(false);
    options.set_depth(false);
    let layer = XrWebGlLayer::new_with_web_gl2_rendering_context_and_layer_init(
        session, context, &options,
    )?;
    if !field(&layer, "fixedFoveation").is_undefined() {
        js_sys::Reflect::set(&layer, &"fixedFoveation".into(), &FOVEATION.into())?;
    }
    let state = XrRenderStateInit::new();
    state.set_base_layer(Some(&layer));
    state.set_depth_near(Frustum::NEAR.into());
    state.set_depth_far(Frustum::FAR.into());
    session.update_render_state_with_state(&state);
    Ok(layer)
}

/// A view's part of the framebuffer, unless it is empty.
pub(super) fn viewport(layer: &XrWebGlLayer, view: &XrView) -> Option<Viewport> {
    let area = layer.get_viewport(view)?;
    let [x, y, width, height] =
        [area.x(), area.y(), area.width(), area.height()].map(|pixels| pixels.max(0) as u32);
    (width > 0 && height > 0).then_some(Viewport {
        x,
        y,
        width,
        height,
    })
}

/// A framebuffer, if it is not the canvas's, and its size.
type Surface = (Option<WebGlFramebuffer>, [u32; 2]);

/// It is made again only when the layer's framebuffer or size is another.
#[derive(Default)]
pub(super) struct Target(RefCell<Option<(Surface, wgpu::TextureView)>>);

impl Target {
    /// It may be drawn to only during a frame.
    pub(super) fn get(&self, layer: &XrWebGlLayer, gpu: &Gpu) -> Option<wgpu::TextureView> {
        let size = [layer.framebuffer_width(), layer.framebuffer_height()];
        let (surface, mut kept) = ((layer.framebuffer(), size), self.0.borrow_mut());
        if kept.as_ref().is_none_or(|(made, _)| *made != surface) {
            *kept = (!size.contains(&0)).then(|| (surface, import(layer, size, gpu)));
        }
        kept.as_ref().map(|(_, view)| view.clone())
    }
}

fn import(layer: &XrWebGlLayer, [width, height]: [u32; 2], gpu: &Gpu) -> wgpu::TextureView {
    let mut raw = gles::Texture::default_framebuffer(FORMAT);
    raw.copy_size = hal::CopyExtent {
        width,
        height,
        depth: 1,
    };
    // An emulator has none of its own, and binding null gives the canvas's.
    let inner = layer
        .framebuffer()
        .unwrap_or_else(|| JsValue::NULL.unchecked_into());
    raw.inner = gles::TextureInner::ExternalFramebuffer { inner };
    let descriptor = Gpu::describe_texture(
        [width, height],
        FORMAT,
        wgpu::TextureUsages::RENDER_ATTACHMENT,
    );
    // SAFETY: the layer was made on this device's context, and its framebuffer has this size and
    // eight-bit colour. wgpu never deletes an external framebuffer.
    let texture = unsafe {
        gpu.device.create_texture_from_hal::<hal::api::Gles>(
            raw,
            &descriptor,
            wgpu::TextureUses::COLOR_TARGET,
            true,
        )
    };
    texture.create_view(&Default::default())
}
