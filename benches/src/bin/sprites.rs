//! Sprites that each have a filter level of their own, against plain `draw_texture_ex`.
//!
//! An argument picks the rows whose names contain it.

use feel_benches::window::{assert_alike, capture, on_null_driver};
use feel_benches::{Goal, ROUNDS, cpu_nanoseconds, goal, interleave, median};
use feel_kit::prelude::*;
use macroquad::prelude::*;

const FRAMES_IN_A_ROUND: usize = 9;

/// What is drawn between the sprites.
#[derive(Clone, Copy, PartialEq)]
enum Between {
    Nothing,
    /// A shadow and a health bar from the sprites' texture, which keep the batch.
    AtlasParts,
    /// A shadow and a health bar as shapes, which end it.
    Shapes,
}

struct Scene {
    texture: Texture2D,
    targets: Vec<Target>,
    /// From the top of the screen down.
    positions: Vec<Vec2>,
    between: Between,
}

impl Scene {
    /// Nanoseconds for each sprite, with macroquad's flush.
    fn cost(&self, mut draw: impl FnMut()) -> f64 {
        let frames = (0..FRAMES_IN_A_ROUND).map(|_| cpu_nanoseconds(&mut draw));
        median(frames) / self.positions.len() as f64
    }

    fn draw(&self, mut sprite: impl FnMut(Target, Vec2)) {
        let part = |at: Vec2, size: Vec2, color| match self.between {
            Between::Nothing => {}
            Between::AtlasParts => {
                let source = Some(Rect::new(30.0, 50.0, 2.0, 2.0));
                let params =
                    DrawTextureParams { source, dest_size: Some(size), ..Default::default() };
                draw_texture_ex(&self.texture, at.x, at.y, color, params);
            }
            Between::Shapes => draw_rectangle(at.x, at.y, size.x, size.y, color),
        };
        for (&target, &position) in self.targets.iter().zip(&self.positions) {
            part(position + vec2(-24.0, 28.0), vec2(48.0, 8.0), BLACK);
            sprite(target, position);
            part(position - vec2(24.0, 40.0), vec2(48.0, 4.0), RED);
        }
    }
}

/// A kit in which each of `count` targets is at its own point of one of `effects`.
fn kit_playing(effects: &[Node], count: usize, by_key: bool) -> (Kit, Vec<Target>) {
    let mut kit = Kit::new().expect("there is a window");
    let define = |(index, effect): (usize, &Node)| {
        kit.define(&format!("cue{index}"), effect.clone()).expect("the cue is valid")
    };
    let cues: Vec<CueId> = effects.iter().enumerate().map(define).collect();
    let mut rng = feel_kit::feel::Rng::new(1);
    let targets: Vec<Target> =
        (0..count as u64).map(|key| if by_key { key.into() } else { kit.add_target() }).collect();
    for &target in targets.iter().filter(|_| !cues.is_empty()) {
        kit.play(
            cues[rng.below(cues.len() as u32) as usize],
            on(target).duration(rng.between(0.25, 1.0)),
        );
    }
    kit.update(0.2);
    let dressed =
        targets.iter().filter(|target| kit.levels(**target).any(|(_, level)| level.amount.x > 0.0));
    assert_eq!(dressed.count(), if cues.is_empty() { 0 } else { count });
    (kit, targets)
}

fn compare(name: &str, effects: &[Node], count: usize, between: Between, explicit: bool) {
    if std::env::args().nth(1).is_some_and(|wanted| !name.contains(&wanted)) {
        return;
    }
    let (mut kit, mut targets) = kit_playing(effects, count, name.contains("keys"));
    if name.contains("new order") {
        targets = (0..count).map(|index| targets[index * 7919 % count]).collect();
    }
    let place = |index| vec2((index * 37 % 800) as f32, 600.0 * index as f32 / count as f32);
    let scene = Scene {
        texture: kit.builtin_texture("slime"),
        targets,
        positions: (0..count).map(place).collect(),
        between,
    };
    let source = name.contains("source").then_some(Rect::new(0.0, 0.0, 64.0, 48.0));
    let mut plain = || {
        scene.cost(|| {
            scene.draw(|_, at| {
                let params = DrawTextureParams { source, ..Default::default() };
                draw_texture_ex(&scene.texture, at.x - 32.0, at.y - 32.0, WHITE, params)
            });
            set_default_camera();
        })
    };
    let mut ours = || {
        scene.cost(|| {
            let draw = |kit: &mut Kit| {
                scene.draw(|target, at| match source {
                    None => kit.draw_sprite(target, &scene.texture, at),
                    source => kit.draw_sprite_ex(
                        target,
                        &scene.texture,
                        at,
                        SpriteParams { source, ..Default::default() },
                    ),
                })
            };
            kit.begin();
            if explicit {
                kit.batch(draw)
            } else {
                draw(&mut kit)
            }
            kit.end();
        })
    };
    let [plain, ours] = interleave([&mut plain, &mut ours]);
    let raw_calls = kit.gpu_counts().draw_calls as usize / (ROUNDS * FRAMES_IN_A_ROUND);
    assert_eq!((raw_calls, kit.gpu_counts().offscreen_passes), (usize::from(explicit), 0));
    let (ratio, plain, ours) = (ours.over(&plain), plain.median(), ours.median());
    println!("| {name} | {count} | {plain:.1} | {ours:.1} | {ratio:.2} |");
    if count == 2000 && effects.len() > 1 {
        goal(&format!("2,000 sprites ({name}), over `draw_texture_ex`"), ratio, Goal::AtMost(1.25));
    }
}

fn look() {
    let (mut kit, targets) = kit_playing(&[hit_flash().into()], 1, false);
    let slime = kit.builtin_texture("slime");
    kit.begin();
    kit.draw_sprite(targets[0], &slime, vec2(132.0, 132.0));
    kit.end();
    let ours = capture();
    clear_background(BLACK);
    draw_texture(&slime, 100.0, 100.0, WHITE);
    assert_alike("a sprite", &[ours, capture()], 1.1, |[_, green, ..]| green > 16);
}

fn time() {
    let mixed: [Node; 3] = [hit_flash().into(), outline().into(), dissolve().into()];
    println!("\n| Scene | Sprites | Plain, ns | feel, ns | Ratio |\n|---|--:|--:|--:|--:|");
    compare("no cue", &[], 2000, Between::Nothing, false);
    for (name, effect) in ["flash", "outline", "dissolve"].into_iter().zip(&mixed) {
        compare(name, std::slice::from_ref(effect), 2000, Between::Nothing, false);
    }
    for count in [200, 2000, 10_000] {
        compare("mixed", &mixed, count, Between::Nothing, false);
    }
    compare("mixed, named by keys", &mixed, 2000, Between::Nothing, false);
    compare("mixed, named by keys, in a new order", &mixed, 2000, Between::Nothing, false);
    compare("mixed, with a source rectangle", &mixed, 2000, Between::Nothing, false);
    compare("explicit batch", &mixed, 2000, Between::Nothing, true);
    compare("y-sorted, bars from the atlas", &mixed, 2000, Between::AtlasParts, false);
    compare("y-sorted, bars as shapes", &mixed, 2000, Between::Shapes, false);
}

fn main() {
    on_null_driver(look, time);
}
