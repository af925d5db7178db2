//! What hangs on the walls: the mirror, and the screen for a shared picture.

use super::joinery::Joinery;
use super::palette::{BRASS, SOOT, WINE};
use crate::room;
use glam::{Quat, Vec2, Vec3};
use parlor_scene::{BigScreen, Colour, Mesh, Mirror, Scene};
use parlor_space::Place;

/// A rectangle on a wall.
struct Hanging {
    wall: usize,
    /// From the middle of that wall's foot.
    middle: Vec3,
    half: Vec2,
}

const MIRROR: Hanging = Hanging {
    wall: 1,
    middle: Vec3::new(5.6, 1.4, 0.12),
    half: Vec2::new(1.5, 1.25),
};
const SCREEN: Hanging = Hanging {
    wall: 2,
    middle: Vec3::new(0.0, 2.75, 0.12),
    half: Vec2::new(2.72, 1.53),
};

impl Hanging {
    fn placing(&self) -> (Place, Quat) {
        let (foot, turn, _) = room::walls()[self.wall];
        (Place::at(foot + turn * self.middle), turn)
    }

    fn frame(&self, mesh: &mut Mesh) {
        let ([x, y, _], half) = (self.middle.to_array(), self.half);
        mesh.board([x, y, 0.04], [half.x, half.y, 0.04], SOOT);
        for side in [-1.0, 1.0] {
            mesh.cushion(
                [x + side * (half.x + 0.05), y, 0.08],
                [0.07, half.y + 0.12, 0.08],
                BRASS,
            );
            mesh.cushion(
                [x, y + side * (half.y + 0.05), 0.08],
                [half.x + 0.12, 0.07, 0.08],
                BRASS,
            );
        }
    }
}

/// Adds the frames to a wall whose face is on z = 0.
pub(super) fn frame(wall: usize, mesh: &mut Mesh) {
    for hanging in [MIRROR, SCREEN].iter().filter(|it| it.wall == wall) {
        hanging.frame(mesh);
    }
    for fold in (0..4u8).filter(|_| wall == SCREEN.wall) {
        for side in [-1.0, 1.0] {
            let foot = [
                side * (SCREEN.half.x + 0.22 + f32::from(fold) * 0.15),
                0.0,
                0.14,
            ];
            mesh.turned(foot, &[(0.0, 0.0), (0.09, 0.02), (0.1, 4.45)], WINE, 0.0);
        }
    }
}

/// A view from above has no use for either.
pub(super) fn offer(scene: &mut Scene) {
    let (place, rotation) = MIRROR.placing();
    let colour = Colour::hex(0x6d_8791);
    scene.mirrors.push(Mirror {
        place,
        rotation,
        half_size: MIRROR.half,
        colour,
    });
    let (place, rotation) = SCREEN.placing();
    scene.big_screen = Some(BigScreen {
        place,
        rotation,
        half_size: SCREEN.half,
    });
}
