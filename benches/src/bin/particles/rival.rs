//! Beside macroquad-particles, on Mesa's null driver, so that only the libraries' own work counts.
//!
//! The rival reads `get_frame_time`, which is exactly 1/60 in a program's first frame. Everything
//! therefore runs inside that frame.

use feel_benches::interleave;
use macroquad::prelude::*;
use macroquad_particles as rival;

use super::*;

const NULL_DRIVER: [(&str, &str); 2] = [("GALLIUM_NOOP", "1"), ("GALLIUM_THREAD", "0")];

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
    let window = Conf { window_width: 1280, window_height: 720, ..Default::default() };
    macroquad::Window::from_config(window, async {
        assert_eq!(get_frame_time(), STEP, "the rival would not get the same step");
        let (mut kit, texture) = (Kit::new().unwrap(), Texture2D::from_rgba8(4, 4, &[255; 64]));
        if std::env::var_os(NULL_DRIVER[0].0).is_some() {
            compare(&mut kit, &texture);
            std::process::exit(0);
        }
        check_pixels(&mut kit, &texture);
        let again = std::process::Command::new(std::env::current_exe().unwrap())
            .arg("rival")
            .envs(NULL_DRIVER)
            .status();
        std::process::exit(again.unwrap().code().unwrap_or(1));
    });
}

/// The null driver would time a broken renderer just as well, so both first draw for real.
fn check_pixels(kit: &mut Kit, texture: &Texture2D) {
    let lit = |frame: &mut dyn FnMut()| {
        for _ in 0..70 {
            clear_background(BLACK);
            frame();
        }
        get_screen_data().get_image_data().iter().filter(|pixel| pixel[0] > 8).count()
    };
    Load::Churn.start(kit, emitter(Load::Churn.particle()), 1, 1000);
    let mut rival = Rival::new(Load::Churn, 1, 1000, texture);
    let (theirs, ours) = (lit(&mut || rival.frame()), lit(&mut || frame(kit)));
    println!("\nPixels lit by 1,000 particles: {ours} here, {theirs} by macroquad-particles");
    assert!((0.8..1.25).contains(&(ours as f64 / theirs as f64)), "the two do not draw alike");
}

fn compare(kit: &mut Kit, texture: &Texture2D) {
    println!(
        "\n| Emitters x particles | Load | macroquad-particles, ns | feel, ns | Ratio | Allocations |"
    );
    println!("|---|---|---|---|---|---|");
    for load in [Load::Churn, Load::Steady] {
        for (emitters, each) in SHAPES {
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
        }
    }
}
