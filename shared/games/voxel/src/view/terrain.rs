//! The terrain and the sky.

use glam::IVec3;
use parlor_scene::{Colour, Instance, Scene};
use parlor_space::Place;
use parlor_voxels::{Block, WorldType};

pub(super) struct Landscape {
    range: u8,
}

impl Landscape {
    pub(super) fn new(_seed: u64, _kind: WorldType, _scene: &mut Scene) -> Self {
        Self { range: 8 }
    }

    pub(super) fn set_edits(&mut self, _chunk: IVec3, _edits: &[(u16, Block)]) {}

    pub(super) fn draw(&mut self, _eye: Place, _days: f64, scene: &mut Scene) {
        scene.environment.sun = Colour::WHITE;
        scene.environment.zenith = Colour::hex(0x4a_8fe0);
        scene.environment.horizon = Colour::hex(0xc4_def5);
    }

    pub(super) fn light(&mut self, _instances: &mut [Instance]) {}

    /// Chunks that are drawn in full detail, and so whose edits are needed.
    pub(super) fn range(&self) -> u8 {
        self.range
    }
}
