//! Times a stereo G-buffer on Vulkan, filled by a pass for each eye and by one multiview pass.

use parlor_render::Gpu;
use std::num::NonZeroU32;
use std::time::Instant;
use wgpu::TextureFormat;

const EYE: [u32; 2] = [2064, 2240];
const FORMATS: [TextureFormat; 3] = [
    TextureFormat::Rgba8UnormSrgb,
    TextureFormat::Rgb10a2Unorm,
    TextureFormat::Depth24PlusStencil8,
];
/// A headset's budget, which here covers each eye about once.
const TRIANGLES: u32 = 300_000;
const FRAMES: usize = 31;

const SHADER: &str = "
    @vertex fn place(@builtin(vertex_index) index: u32, EYE_INPUT) -> @builtin(position) vec4f {
        let cell = vec2f(f32(index / 3u % 548u), f32(index / 3u / 548u));
        let corner = vec2f(f32(index % 3u == 1u), f32(index % 3u == 2u)) * 1.4;
        return vec4f((cell + corner + vec2f(f32(eye) * 9.0, 0.0)) / 274.0 - 1.0, 0.5, 1.0);
    }
    struct Packed { @location(0) colour: vec4f, @location(1) shape: vec4f }
    @fragment fn fill(@builtin(position) at: vec4f) -> Packed {
        return Packed(fract(at / 64.0), fract(at / 16.0));
    }";

fn pipeline(device: &wgpu::Device, mask: Option<NonZeroU32>) -> wgpu::RenderPipeline {
    let builtin = mask.map_or("instance_index", |_| "view_index");
    let source = SHADER.replace("EYE_INPUT", &format!("@builtin({builtin}) eye: u32"));
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: FORMATS[2],
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMATS[0].into()), Some(FORMATS[1].into())],
        }),
        multiview_mask: mask,
        cache: None,
    })
}

/// The median milliseconds of a frame, with this many eyes in each pass.
fn time(device: &wgpu::Device, queue: &wgpu::Queue, eyes: u32) -> f64 {
    let mask = NonZeroU32::new(0b11).filter(|_| eyes == 2);
    let pipeline = pipeline(device, mask);
    let [colour, shape, depth] = FORMATS.map(|format| {
        let mut layers = Gpu::describe_texture(EYE, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        layers.size.depth_or_array_layers = eyes;
        (device.create_texture(&layers)).create_view(&Default::default())
    });
    let attach = |view| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let frame = |_| {
        let start = Instant::now();
        let mut encoder = device.create_command_encoder(&Default::default());
        for eye in 0..2 / eyes {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attach(&colour)), Some(attach(&shape))],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops: Some(Default::default()),
                    stencil_ops: Some(Default::default()),
                }),
                multiview_mask: mask,
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            pass.draw(0..TRIANGLES * 3, eye..eye + 1);
        }
        queue.submit([encoder.finish()]);
        let _ = device.poll(wgpu::PollType::wait_indefinitely());
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<_> = (0..FRAMES).map(frame).collect();
    times.sort_by(f64::total_cmp);
    times[FRAMES / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: wgpu::Features::MULTIVIEW,
        required_limits: adapter.limits(),
        ..Default::default()
    }))?;
    println!("{}", adapter.get_info().name);
    for (name, eyes) in [("a pass for each eye", 1), ("one multiview pass", 2)] {
        println!("{name}: {:.2} ms", time(&device, &queue, eyes));
    }
    Ok(())
}
