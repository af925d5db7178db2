//! The runtime's images as wgpu textures, each holding the eyes side by side.
#![allow(unsafe_code, reason = "wgpu draws to images that the runtime owns")]

use crate::{XrError, foveation};
use ash::vk::{self, Handle};
use openxr as xr;
use parlor_render::{Gpu, Viewport};
use wgpu::hal::{self, api::Vulkan};
use wgpu::{TextureFormat, TextureUsages, TextureUses};

/// A runtime takes any other eight-bit format for linear light, and would brighten the picture.
const FORMATS: [(vk::Format, TextureFormat); 2] = [
    (vk::Format::R8G8B8A8_SRGB, TextureFormat::Rgba8UnormSrgb),
    (vk::Format::B8G8R8A8_SRGB, TextureFormat::Bgra8UnormSrgb),
];

pub(crate) struct Swapchain {
    images: Vec<wgpu::TextureView>,
    viewports: Vec<Viewport>,
    acquired: usize,
    handle: xr::Swapchain<xr::Vulkan>,
}

impl Swapchain {
    pub(crate) fn new(
        gpu: &Gpu,
        session: &xr::Session<xr::Vulkan>,
        eyes: &[xr::ViewConfigurationView],
    ) -> Result<Self, XrError> {
        let offered = session.enumerate_swapchain_formats()?;
        let format = FORMATS
            .into_iter()
            .find(|(raw, _)| offered.contains(&(raw.as_raw() as u32)));
        let (raw_format, format) = format.ok_or(XrError(
            "the OpenXR runtime offers no sRGB format".to_owned(),
        ))?;

        let count = eyes.len().max(1) as u32;
        let largest =
            |side: fn(&xr::ViewConfigurationView) -> u32| eyes.iter().map(side).max().unwrap_or(1);
        let wanted = [
            largest(|eye| eye.recommended_image_rect_width) * count,
            largest(|eye| eye.recommended_image_rect_height),
        ];
        let [all, height] = gpu.fit(wanted);
        let width = all / count;
        let handle = foveation::create_swapchain(
            session,
            &xr::SwapchainCreateInfo {
                create_flags: xr::SwapchainCreateFlags::EMPTY,
                usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT
                    | xr::SwapchainUsageFlags::SAMPLED
                    | xr::SwapchainUsageFlags::TRANSFER_SRC,
                format: raw_format.as_raw() as u32,
                sample_count: 1,
                width: width * count,
                height,
                face_count: 1,
                array_size: 1,
                mip_count: 1,
            },
        )?;
        let images = handle.enumerate_images()?.into_iter();
        let images = images.map(|image| {
            import(
                gpu,
                vk::Image::from_raw(image),
                [width * count, height],
                format,
            )
        });
        Ok(Self {
            images: images.collect::<Result<_, _>>()?,
            viewports: (0..count)
                .map(|eye| Viewport {
                    x: eye * width,
                    y: 0,
                    width,
                    height,
                })
                .collect(),
            acquired: 0,
            handle,
        })
    }

    /// The image to draw this frame in, and each eye's part of it.
    pub(crate) fn acquire(&mut self) -> xr::Result<(&wgpu::TextureView, &[Viewport])> {
        self.acquired = self.handle.acquire_image()? as usize;
        self.handle.wait_image(xr::Duration::INFINITE)?;
        Ok((&self.images[self.acquired], &self.viewports))
    }

    /// Hands the image back as a colour target, which mirroring or copying has made it cease to be.
    pub(crate) fn release(&mut self, gpu: &Gpu) -> xr::Result<()> {
        let texture = self.images[self.acquired].texture();
        let transition = wgpu::TextureTransition {
            texture,
            selector: None,
            state: TextureUses::COLOR_TARGET,
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.transition_resources(std::iter::empty(), std::iter::once(transition));
        gpu.queue.submit([encoder.finish()]);
        self.handle.release_image()
    }

    pub(crate) fn part(&self, eye: usize) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let Viewport {
            x,
            y,
            width,
            height,
        } = self.viewports[eye];
        xr::SwapchainSubImage::new()
            .swapchain(&self.handle)
            .image_rect(xr::Rect2Di {
                offset: xr::Offset2Di {
                    x: x as i32,
                    y: y as i32,
                },
                extent: xr::Extent2Di {
                    width: width as i32,
                    height: height as i32,
                },
            })
    }
}

fn import(
    gpu: &Gpu,
    image: vk::Image,
    size: [u32; 2],
    format: TextureFormat,
) -> Result<wgpu::TextureView, XrError> {
    let usage =
        TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    let descriptor = Gpu::describe_texture(size, format, usage);
    let raw_descriptor = hal::TextureDescriptor {
        label: None,
        size: descriptor.size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: descriptor.dimension,
        format,
        usage: TextureUses::COLOR_TARGET | TextureUses::RESOURCE | TextureUses::COPY_SRC,
        memory_flags: hal::MemoryFlags::empty(),
        texture_binding_view_dimension: None,
        view_formats: Vec::new(),
    };
    // SAFETY: the runtime made the image on this device, as described, and keeps it for as long as
    // the swapchain lives, which is dropped after the textures. With a callback to drop it by,
    // wgpu does not destroy it.
    let texture = unsafe {
        let device = gpu
            .device
            .as_hal::<Vulkan>()
            .ok_or(XrError("the device is not Vulkan's".to_owned()))?;
        let raw = device.texture_from_raw(
            image,
            &raw_descriptor,
            Some(Box::new(|| {})),
            hal::vulkan::TextureMemory::External,
        );
        gpu.device.create_texture_from_hal::<Vulkan>(
            raw,
            &descriptor,
            TextureUses::UNINITIALIZED,
            true,
        )
    };
    Ok(texture.create_view(&Default::default()))
}
