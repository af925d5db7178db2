//! The window, and the surface that frames are presented on.

use anyhow::{Context, Result};
use parlor_render::{Gpu, GpuError};
use std::sync::Arc;
use wgpu::CurrentSurfaceTexture;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

const USUAL_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);

pub(crate) fn open(event_loop: &ActiveEventLoop, size: Option<[u32; 2]>) -> Result<Arc<Window>> {
    let usual = || {
        let screen = event_loop
            .available_monitors()
            .next()
            .map(|monitor| monitor.size().to_logical(monitor.scale_factor()));
        let screen: LogicalSize<f64> = screen
            .filter(|screen| screen.width > 0.0)
            .unwrap_or(USUAL_SIZE);
        LogicalSize::new(
            USUAL_SIZE.width.min(screen.width),
            USUAL_SIZE.height.min(screen.height),
        )
        .into()
    };
    let size: Size = size.map_or_else(usual, |sides| PhysicalSize::<u32>::from(sides).into());
    let attributes = Window::default_attributes()
        .with_title("Parlor")
        .with_inner_size(size);
    Ok(Arc::new(
        event_loop
            .create_window(attributes)
            .context("cannot open a window")?,
    ))
}

pub(crate) struct Screen {
    surface: wgpu::Surface<'static>,
    window: Arc<Window>,
    pub(crate) gpu: Gpu,
    /// A mirror must not wait for the monitor, or it would hold the headset to the monitor's rate.
    vsync: bool,
    /// Whether the player wants light beyond white, and how much of it the surface takes.
    pub(crate) wants_hdr: bool,
    pub(crate) headroom: Option<f32>,
    /// The window's size, and that wish, when the surface was last set up.
    configured: Option<([u32; 2], bool)>,
}

impl Screen {
    /// On the best GPU that can draw to the window.
    pub(crate) fn flat(window: &Arc<Window>) -> Result<Self, GpuError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor
            .flags
            .remove(wgpu::InstanceFlags::DEBUG | wgpu::InstanceFlags::VALIDATION);
        let instance = wgpu::Instance::new(descriptor.with_env());
        let advise = |GpuError(reason)| {
            GpuError(format!(
                "{reason}. Parlor needs a driver for Vulkan, Metal or Direct3D 12"
            ))
        };
        let surface = surface(&instance, window).map_err(advise)?;
        let gpu = pollster::block_on(Gpu::open(&instance, Some(&surface))).map_err(advise)?;
        Ok(Self {
            surface,
            window: Arc::clone(window),
            gpu,
            vsync: true,
            wants_hdr: false,
            headroom: None,
            configured: None,
        })
    }

    /// On a headset's GPU.
    pub(crate) fn mirror(
        window: &Arc<Window>,
        instance: &wgpu::Instance,
        gpu: &Gpu,
    ) -> Result<Self, GpuError> {
        let surface = surface(instance, window)?;
        if !gpu.adapter.is_surface_supported(&surface) {
            return Err(GpuError(
                "the headset's GPU cannot draw to this window".to_owned(),
            ));
        }
        Ok(Self {
            surface,
            window: Arc::clone(window),
            gpu: gpu.clone(),
            vsync: false,
            wants_hdr: false,
            headroom: None,
            configured: None,
        })
    }

    /// Lets `draw` fill the next frame and shows it, unless the window cannot take one now.
    pub(crate) fn present<T>(
        &mut self,
        draw: impl FnOnce(&wgpu::Texture) -> T,
    ) -> Result<Option<T>, GpuError> {
        let size: [u32; 2] = self.window.inner_size().into();
        if size.contains(&0) {
            return Ok(None);
        }
        let wanted = (size, self.wants_hdr);
        if self.configured.replace(wanted) != Some(wanted) {
            self.headroom = (self.wants_hdr.then(|| self.gpu.headroom(&self.surface))).flatten();
            (self.gpu).configure(&self.surface, size, self.vsync, self.headroom.is_some())?;
        }
        let frame = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                frame
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(None),
            _ => {
                self.configured = None;
                return Ok(None);
            }
        };
        let drawn = draw(&frame.texture);
        self.gpu.queue.present(frame);
        Ok(Some(drawn))
    }
}

fn surface(
    instance: &wgpu::Instance,
    window: &Arc<Window>,
) -> Result<wgpu::Surface<'static>, GpuError> {
    instance
        .create_surface(Arc::clone(window))
        .map_err(|error| GpuError(error.to_string()))
}
