//! The cue player beside bevy_tweening, and beside a bare `tween` loop as the floor.

use std::hint::black_box;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tweening::lens::{TransformPositionLens, TransformRotateZLens, TransformScaleLens};
use bevy_tweening::{Tween, TweenAnim, TweeningPlugin};
use feel_benches::cues::{Crowd, DT, FRAMES, Load};
use feel_benches::{Goal, cpu_nanoseconds, goal, interleave};

const EASINGS: [EaseFunction; 8] = [
    EaseFunction::QuadraticOut,
    EaseFunction::CubicOut,
    EaseFunction::SineInOut,
    EaseFunction::ElasticOut,
    EaseFunction::BackOut,
    EaseFunction::QuadraticIn,
    EaseFunction::ExponentialOut,
    EaseFunction::BounceOut,
];

struct Bevy {
    app: App,
    entities: Vec<Entity>,
    load: Load,
}

impl Bevy {
    fn new(count: usize) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TweeningPlugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
        let entities =
            (0..count).map(|_| app.world_mut().spawn(Transform::default()).id()).collect();
        (0..2).for_each(|_| app.update());
        Self { app, entities, load: Load::Steady }
    }

    /// One tween on each entity, as long as the cues of the same load.
    fn playing(count: usize, load: Load) -> Self {
        let mut bevy = Self { load, ..Self::new(count) };
        bevy.time_frames();
        bevy
    }

    fn time_frames(&mut self) -> f64 {
        let mut transforms = self.app.world_mut().query::<&Transform>();
        let mut idle =
            self.app.world_mut().query_filtered::<Entity, (With<Transform>, Without<TweenAnim>)>();
        let mut finished = Vec::new();
        let mut frame = || {
            self.app.update();
            finished.extend(idle.iter(self.app.world()));
            for entity in finished.drain(..) {
                let index = entity.index_u32() as usize;
                let tween = Tween::new(
                    EASINGS[index % 8],
                    Duration::from_secs_f32(self.load.seconds(index % 16)),
                    moving(),
                );
                self.app.world_mut().entity_mut(entity).insert(TweenAnim::new(tween));
            }
            for transform in transforms.iter(self.app.world()) {
                black_box(transform.translation);
            }
        };
        frame();
        let spent = cpu_nanoseconds(|| (0..FRAMES).for_each(|_| frame()));
        let in_flight =
            |transform: &Transform| transform.translation.x > 0.0 && transform.translation.x < 8.0;
        assert!(transforms.iter(self.app.world()).any(in_flight));
        spent / (FRAMES * self.entities.len()) as f64
    }

    fn time_starts(&mut self) -> f64 {
        let world = self.app.world_mut();
        for entity in &self.entities {
            world.entity_mut(*entity).remove::<TweenAnim>();
        }
        let spent = cpu_nanoseconds(|| {
            for (index, entity) in self.entities.iter().enumerate() {
                let (easing, length) =
                    (EASINGS[index % 8], Duration::from_millis(120 + index as u64 % 16));
                let steps = Tween::new(easing, length, moving())
                    .then(Tween::new(
                        easing,
                        length,
                        TransformScaleLens { start: Vec3::ONE, end: Vec3::splat(1.2) },
                    ))
                    .then(Tween::new(
                        easing,
                        length,
                        TransformRotateZLens { start: 0.0, end: 0.2 },
                    ));
                world.entity_mut(*entity).insert(TweenAnim::new(steps));
            }
        });
        spent / self.entities.len() as f64
    }
}

fn moving() -> TransformPositionLens {
    TransformPositionLens { start: Vec3::ZERO, end: Vec3::new(8.0, -3.0, 0.0) }
}

/// One easing, known at compile time, with no targets, events or removal.
fn bare_loop(count: usize) -> impl FnMut() -> f64 {
    let tweener =
        |index: usize| tween::Tweener::cubic_out(0.0_f32, 8.0, 20.0 + (index % 16) as f32);
    let (mut tweeners, mut values): (Vec<_>, _) =
        ((0..count).map(tweener).collect(), vec![0.0; count]);
    move || {
        let spent = cpu_nanoseconds(|| {
            for _ in 0..FRAMES {
                let dt = black_box(DT);
                tweeners
                    .iter_mut()
                    .zip(&mut values)
                    .for_each(|(tweener, value)| *value = tweener.move_by(dt));
                black_box(&mut values);
            }
        });
        spent / (FRAMES * count) as f64
    }
}

fn main() {
    for count in [10_000, 100_000] {
        for (name, load) in [("steady", Load::Steady), ("churn", Load::Churn)] {
            let (mut crowd, mut bevy) =
                (Crowd::playing(count, 0, load), Bevy::playing(count, load));
            let [ours, bevy, bare] = interleave([
                &mut || crowd.time_frames(),
                &mut || bevy.time_frames(),
                &mut bare_loop(count),
            ]);
            let (own, theirs, gain, floor) =
                (ours.median(), bevy.median(), bevy.over(&ours), ours.over(&bare));
            println!(
                "{count} live, {name}, ns each a frame: feel {own:.1}, bevy_tweening {theirs:.0}, {gain:.1}x faster; {floor:.1}x a bare tween loop"
            );
            let least = Goal::AtLeast(if count == 10_000 { 12.0 } else { 8.0 });
            goal(&format!("bevy_tweening over ours: {count} live, {name}"), gain, least);
            goal(
                &format!("Ours over a bare `tween` loop: {count} live, {name}"),
                floor,
                Goal::None,
            );
        }

        let (mut crowd, mut bevy) = (Crowd::new(count, 0, Load::Churn), Bevy::new(count));
        let [ours, bevy] = interleave([&mut || crowd.time_starts(), &mut || bevy.time_starts()]);
        let (own, theirs, gain) = (ours.median(), bevy.median(), bevy.over(&ours));
        println!(
            "{count} starts, ns each: feel {own:.0}, bevy_tweening's three steps {theirs:.0}, {gain:.1}x faster\n"
        );
        goal(&format!("bevy_tweening over ours: {count} starts"), gain, Goal::AtLeast(5.0));
    }
}
