//! Beside macroquad-particles.

use feel_benches::interleave;
use feel_benches::window::{assert_alike, capture, on_null_driver};
use macroquad::prelude::*;
use macroquad_particles as rival;

use super::*;

/// Emitters and particles in each. The last three were not used for tuning.
const SHAPES: [(usize, usize); 8] =
    [(1, 1000), (1, 10_000), (10, 10_000), (100, 1000), (200, 50), (1, 100), (30, 300), (3, 7000)];

struct Rival {
    emitters: Vec<rival::Emitter>,
    births: f32,
    owed: f32,
}

impl Rival {
    fn new(load: Load, emitters: usize, each: usize, texture: &Texture2D) -> Self {
        let [start, mid, end] = COLORS.map(Color::from);
        let config = rival::EmitterConfig {
            emitting: false,
            lifetime: load.life()[1],
            lifetime_randomness: 0.5,
            initial_direction_spread: std::f32::consts::TAU,
            initial_velocity: SPEED[1],
            initial_velocity_randomness: 0.5,
            initial_angular_velocity: SPIN[1],
            initial_angular_velocity_randomness: 0.5,
            linear_accel: -DRAG,
            gravity: vec2(0.0, GRAVITY),
            size: SIZE / 2.0,
            size_curve: Some(rival::Curve {
                points: [0.0, 0.5, 1.0].into_iter().zip(SIZES).collect(),
                ..Default::default()
            }),
            colors_curve: rival::ColorCurve { start, mid, end },
            texture: Some(texture.clone()),
            ..Default::default()
        };
        let mut emitters: Vec<_> =
            (0..emitters).map(|_| rival::Emitter::new(config.clone())).collect();
        if load == Load::Steady {
            emitters
                .iter_mut()
                .enumerate()
                .for_each(|(index, emitter)| emitter.emit(place_of(index).into(), each));
        }
        Self {
            emitters,
            births: if load == Load::Churn { each as f32 * TURNOVER } else { 0.0 },
            owed: 0.0,
        }
    }

    fn frame(&mut self) {
        self.owed = self.owed.fract() + self.births;
        for (index, emitter) in self.emitters.iter_mut().enumerate() {
            emitter.emit(place_of(index).into(), self.owed as usize);
            emitter.draw(Vec2::ZERO);
        }
    }
}

fn frame(kit: &mut Kit) {
    kit.update(STEP);
    kit.begin();
    kit.end();
}

pub fn run() {
    on_null_driver(look, time);
}

fn square() -> Texture2D {
    Texture2D::from_rgba8(4, 4, &[255; 64])
}

fn look() {
    let shot = |frame: &mut dyn FnMut()| {
        for _ in 0..70 {
            clear_background(BLACK);
            frame();
        }
        capture()
    };
    let (kit, texture) = (&mut Kit::new().unwrap(), &square());
    Load::Churn.start(kit, emitter(Load::Churn.particle()), 1, 1000);
    let mut rival = Rival::new(Load::Churn, 1, 1000, texture);
    let shots = [shot(&mut || frame(kit)), shot(&mut || rival.frame())];
    println!();
    assert_alike("1,000 particles", &shots, 1.25, |[red, ..]| red > 8);
}

fn goal_of(load: Load, shape: (usize, usize)) -> Goal {
    match (load, shape) {
        (Load::Steady, (1, 1000)) => Goal::AtLeast(1.5),
        (Load::Steady, (1, 10_000)) => Goal::AtLeast(3.0),
        (Load::Churn, (1, 10_000)) => Goal::AtLeast(50.0),
        (_, (200, 50)) => Goal::AtLeast(12.0),
        _ if SHAPES[..5].contains(&shape) => Goal::AtLeast(2.0),
        _ => Goal::None,
    }
}

fn time() {
    let (kit, texture) = (&mut Kit::new().unwrap(), &square());
    println!(
        "\n| Emitters x particles | Load | macroquad-particles, ns | feel, ns | Ratio | Allocations |"
    );
    println!("|---|---|---|---|---|---|");
    for load in [Load::Churn, Load::Steady] {
        for (emitters, each) in SHAPES {
            if is_left_out(&format!("{emitters} x {each} {load:?}")) {
                continue;
            }
            load.start(kit, emitter(load.particle()), emitters, each);
            let mut rival = Rival::new(load, emitters, each, texture);
            (0..70).for_each(|_| rival.frame());
            let allocations = warm_up(|| frame(kit));
            let total = emitters * each;
            assert!(kit.particle_counts().alive.abs_diff(total) <= total / 10);
            let [theirs, ours] = interleave([&mut || cost(total, || rival.frame()), &mut || {
                cost(total, || frame(kit))
            }]);
            let (ratio, theirs, ours) = (theirs.over(&ours), theirs.median(), ours.median());
            println!(
                "| {emitters} x {each} | {load:?} | {theirs:.1} | {ours:.2} | {ratio:.1} | {allocations} |"
            );
            let what = format!("macroquad-particles over ours: {emitters} x {each}, {load:?}");
            goal(&what, ratio, goal_of(load, (emitters, each)));
        }
    }
}
