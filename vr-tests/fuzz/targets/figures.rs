//! Baked avatars as a client is sent them, packed or not. A sound one is worn and posed.

#![no_main]

use glam::Vec3;
use parlor_avatar::{Costume, Crowd, Figure, Manner, trial};
use parlor_models::Avatar;
use parlor_models::mannequin::{Dialect, mannequin};
use parlor_scene::Scene;
use parlor_space::Place;
use std::cell::RefCell;
use std::sync::Arc;

thread_local! {
    /// A new crowd would build every built-in avatar again.
    static STAGE: RefCell<(Crowd, Scene)> = RefCell::default();
}

fn seeds() -> Vec<Vec<u8>> {
    let avatar = Avatar::read(&mannequin(Dialect::Vrm1, 4));
    let mut figure = avatar.expect("the mannequin is sound").figure;
    let painted = figure.pack();
    figure.pictures.clear();
    for part in figure.levels.iter_mut().flatten() {
        part.mesh.vertices.truncate(3);
        part.mesh.indices = vec![0, 1, 2];
    }
    vec![painted, Figure::unpack(&figure.pack()), figure.pack()]
}

fn run(input: &[u8]) {
    let Some(figure) = Figure::read(input).or_else(|| Figure::read(&Figure::unpack(input))) else {
        return;
    };
    STAGE.with_borrow_mut(|(crowd, scene)| {
        scene.begin_frame();
        let manner = Manner {
            upload: Some(Arc::new(Costume::new(figure, true, scene))),
            ..Manner::default()
        };
        scene.people.push(trial::person(0, 1.0));
        crowd.draw((Place::ORIGIN, Vec3::NEG_Z), |_| manner.clone(), scene);
        let skeleton = &scene.skeletons[0];
        assert!(skeleton.radius.is_finite());
        assert!((skeleton.bones.iter()).all(|bone| bone.carry(Vec3::ONE).is_finite()));
    });
}

parlor_fuzz::target!();
