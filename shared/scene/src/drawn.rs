//! What it took to draw a frame.

use serde::Serialize;

/// A frame's counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Drawn {
    /// Draw calls, of all passes and views.
    pub draws: u32,
    /// Triangles, of all passes and views, with the empty ones that fill a mesh's last page.
    pub triangles: u64,
    /// Instances, panes and particles.
    pub objects: u32,
    /// Those of them that had changed, and were uploaded.
    pub changed: u32,
    /// Windows that were seen through, by all views.
    pub windows: u32,
    /// Whether two eyes shared a pass.
    pub multiview: bool,
    /// Bytes a pixel written to, loaded from or sampled from textures that grow with the views.
    pub traffic: f32,
    /// Bytes of textures and buffers, without the target.
    pub memory: u64,
    /// The passes that ran, if [`crate::Quality::profile`] asked for them.
    pub passes: Vec<PassReport>,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest: (),
}

/// One pass of the compiled graph. What the GPU measures is from a frame or two before.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PassReport {
    /// Its name.
    pub name: &'static str,
    /// The names of the textures that it samples.
    pub reads: Vec<&'static str>,
    /// The names of those that it draws to.
    pub writes: Vec<&'static str>,
    /// Its draw calls.
    pub draws: u32,
    /// Milliseconds that it took to record and submit.
    pub cpu_ms: f32,
    /// Milliseconds that it ran, where the GPU has timers.
    pub gpu_ms: Option<f32>,
    /// Fragments that it shaded, where the GPU counts them.
    pub fragments: Option<u64>,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest: (),
}
