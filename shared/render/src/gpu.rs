//! The device: the one place where its abilities are asked, and its errors heard.

use crate::passes::{LIGHT_FORMAT, SMALL_LIGHT_FORMAT};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use wgpu::Features;

/// Distinct errors that are logged. One fault tends to cause many more.
const MAX_LOGGED_ERRORS: usize = 32;

/// For light beyond white. A browser takes it encoded, and every other system as it is.
const EXTENDED: wgpu::SurfaceColorSpace = match cfg!(target_family = "wasm") {
    true => wgpu::SurfaceColorSpace::ExtendedSrgb,
    false => wgpu::SurfaceColorSpace::ExtendedSrgbLinear,
};
/// Of a display that does not tell its own: 600 nits over a white of 200.
const USUAL_HEADROOM: f32 = 3.0;

/// Why nothing can be drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[error("no usable GPU: {0}")]
pub struct GpuError(pub String);

/// A device and its queue.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter that the device is from.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// Whether depth is more exact when it is reversed: it must be floats from 0 to 1.
    pub(crate) reverses_depth: bool,
    /// Whether light can be blended in four bytes a pixel.
    pub(crate) has_small_light: bool,
    has_multiview: bool,
    /// Whether it has compute shaders, and draws that they set up.
    pub(crate) has_compute: bool,
    /// The most texels along a texture's side.
    pub(crate) max_side: u32,
    lost: Arc<OnceLock<String>>,
}

impl Gpu {
    /// What a device should be opened with, as far as it has them. None is needed.
    pub const FEATURES: Features = Features::DEPTH32FLOAT_STENCIL8
        .union(Features::RG11B10UFLOAT_RENDERABLE)
        .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
        .union(Features::MULTIVIEW)
        .union(Features::TIMESTAMP_QUERY)
        .union(Features::PIPELINE_STATISTICS_QUERY);

    /// Opens the best device that can draw to `surface`, or any device if there is none.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|error| GpuError(error.to_string()))?;
        let usages = adapter
            .get_texture_format_features(LIGHT_FORMAT)
            .allowed_usages;
        if !usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err(GpuError("it cannot draw to half-float textures".to_owned()));
        }
        let descriptor = wgpu::DeviceDescriptor {
            // The defaults for WebGL2 stop at 2048 pixels, which is less than a headset's eye.
            required_limits: adapter.limits(),
            required_features: adapter.features() & Self::FEATURES,
            ..Default::default()
        };
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) = opened.map_err(|error| GpuError(error.to_string()))?;
        Ok(Self::adopt(adapter, device, queue))
    }

    /// Takes a device that was opened elsewhere, such as by a headset's runtime.
    pub fn adopt(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let logged = Mutex::new(BTreeSet::new());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let mut logged = logged.lock().unwrap_or_else(PoisonError::into_inner);
            if logged.len() < MAX_LOGGED_ERRORS && logged.insert(error.to_string()) {
                log::error!("GPU error: {error}");
            }
        }));
        let lost = Arc::<OnceLock<String>>::default();
        let reason = Arc::clone(&lost);
        device.set_device_lost_callback(move |_, message| drop(reason.set(message)));
        let has = |feature| device.features().contains(feature);
        let small_light = adapter.get_texture_format_features(SMALL_LIGHT_FORMAT);
        let blends_small_light = has(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            && (small_light.allowed_usages).contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && (small_light.flags).contains(wgpu::TextureFormatFeatureFlags::BLENDABLE);
        Self {
            reverses_depth: has(Features::DEPTH32FLOAT_STENCIL8)
                && adapter.get_info().backend != wgpu::Backend::Gl,
            has_small_light: has(Features::RG11B10UFLOAT_RENDERABLE) || blends_small_light,
            has_multiview: has(Features::MULTIVIEW)
                && adapter.get_info().backend == wgpu::Backend::Vulkan,
            has_compute: (adapter.get_downlevel_capabilities().flags).contains(
                wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION,
            ) && device.limits().max_storage_buffers_per_shader_stage >= 4,
            max_side: device.limits().max_texture_dimension_2d,
            adapter,
            device,
            queue,
            lost,
        }
    }

    /// Why the device has stopped working, if it has.
    pub fn lost(&self) -> Option<GpuError> {
        self.lost
            .get()
            .map(|reason| GpuError(format!("the device was lost: {reason}")))
    }

    /// Whether one pass can draw both eyes. A page knows that it cannot, and is spared the code.
    pub(crate) const fn has_multiview(&self) -> bool {
        self.has_multiview && !cfg!(target_family = "wasm")
    }

    /// Whether it is a program on the CPU, and no GPU at all.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// A size that a texture can have, with the same shape as `size` if that is too large.
    pub fn fit(&self, size: [u32; 2]) -> [u32; 2] {
        let limit = u64::from(self.max_side);
        let longest = u64::from(size[0].max(size[1])).max(limit);
        size.map(|side| (u64::from(side) * limit / longest).max(1) as u32)
    }

    /// How many times an ordinary white a surface can show, if it takes floats and that is more than 1.
    pub fn headroom(&self, surface: &wgpu::Surface<'_>) -> Option<f32> {
        let spaces = surface
            .get_capabilities(&self.adapter)
            .color_spaces(LIGHT_FORMAT);
        let told = surface.display_hdr_info(&self.adapter).tone_map_headroom();
        let headroom = told.unwrap_or(USUAL_HEADROOM);
        (spaces.contains(EXTENDED.to_color_spaces()?) && headroom > 1.0).then_some(headroom)
    }

    /// Sets a surface up for frames of this size, and returns the size that they will have. They may
    /// be `extended` if it has [`Gpu::headroom`].
    pub fn configure(
        &self,
        surface: &wgpu::Surface<'_>,
        size: [u32; 2],
        vsync: bool,
        extended: bool,
    ) -> Result<[u32; 2], GpuError> {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
        let [width, height] = self.fit(size);
        let config = surface.get_default_config(&self.adapter, width, height);
        let mut config = config.ok_or(GpuError("it cannot draw to this window".to_owned()))?;
        let abilities = surface.get_capabilities(&self.adapter);
        // Text is blended as its fonts expect where the format does not encode sRGB itself.
        let plain = abilities
            .formats
            .iter()
            .find(|format| [Bgra8Unorm, Rgba8Unorm].contains(format));
        config.format = plain.copied().unwrap_or(config.format);
        if extended {
            (config.format, config.color_space) = (LIGHT_FORMAT, EXTENDED);
        }
        config.usage |= abilities.usages & wgpu::TextureUsages::COPY_SRC;
        config.present_mode = match vsync {
            true => wgpu::PresentMode::AutoVsync,
            false => wgpu::PresentMode::AutoNoVsync,
        };
        surface.configure(&self.device, &config);
        Ok([width, height])
    }

    /// A plain two-dimensional texture.
    pub fn texture(
        &self,
        size: [u32; 2],
        levels: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count: levels,
            ..Self::describe_texture(size, format, usage)
        })
    }

    /// The description of such a texture with one level, for shells that import their own.
    pub fn describe_texture(
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        }
    }
}
