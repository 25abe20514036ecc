//! What must hold on every frame, and at rest.

use feel_kit::prelude::*;
use feel_kit::render::draw::{DrawList, Geometry};
use macroquad::prelude::Vec2;

pub fn assert_finite(kit: &mut Kit, targets: &[Target], list: &mut DrawList, sound: &[[f32; 2]]) {
    for target in targets.iter().chain(&[Target::CAMERA, Target::SCREEN]) {
        let Pose { offset, rotation, scale, opacity, .. } = kit.pose(*target);
        let numbers = [offset.x, offset.y, rotation, scale.x, scale.y, opacity];
        assert!(numbers.into_iter().all(f32::is_finite), "the pose is {numbers:?}");
        for part in kit.contributions(*target) {
            assert!(part.amount.is_finite(), "`{}` gives {}", part.node_type(), part.amount);
        }
    }
    let Motors { low, high } = kit.rumble();
    assert!((0.0..=1.0).contains(&low) && (0.0..=1.0).contains(&high));
    assert!(sound.as_flattened().iter().all(|sample| sample.abs() <= 1.0), "the mix is not sound");

    list.fill(kit);
    let check = |points: &[Vec2]| assert!(points.iter().all(|it| it.is_finite()), "{points:?}");
    for batch in list.batches() {
        match batch.geometry {
            Geometry::Quads(quads) => {
                quads.iter().for_each(|it| check(&[it.center, it.size, Vec2::splat(it.rotation)]))
            }
            Geometry::Triangles(corners) => {
                corners.iter().for_each(|it| check(&[it.position, it.uv]))
            }
            Geometry::Glyphs(glyphs) => {
                glyphs.iter().for_each(|it| check(&[it.origin, it.sides[0], it.sides[1]]))
            }
        }
    }
    list.warps().iter().for_each(|it| check(&[it.center, Vec2::new(it.radius, it.strength)]));
}

pub fn assert_at_rest(kit: &Kit, targets: &[Target]) {
    let playing = Vec::from_iter(kit.playing().map(|handle| kit.cue_name(handle.cue())));
    assert_eq!(playing, [""; 0], "still playing");
    for target in targets.iter().chain(&[Target::CAMERA, Target::SCREEN]) {
        let left = Vec::from_iter(kit.contributions(*target).map(|part| part.node_type()));
        assert_eq!((kit.pose(*target), left), (Pose::NEUTRAL, vec![]));
    }
    assert_eq!((kit.counts().runs, kit.counts().springs, kit.retiring().count()), (0, 0, 0));
    assert_eq!((kit.time().requests().count(), kit.time().world_scale()), (0, 1.0));
    assert_eq!(kit.particle_counts().alive, 0);
    assert_eq!(kit.visual_counts().live(), 0, "{:?}", kit.visual_counts());
    assert_eq!(kit.audio().counts().voices, 0);
    assert_eq!(kit.rumble(), Motors::default());
}
