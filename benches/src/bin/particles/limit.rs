//! Beside one fused loop that does the same work for a single kind of particle, and keeps no order.

use feel_benches::interleave;
use feel_kit::feel::{Rng, Vec2, vec2};
use feel_kit::render::draw::{Frame, Quad, pack_color};

use super::*;

struct Mote {
    position: Vec2,
    velocity: Vec2,
    rotation: f32,
    spin: f32,
    share: f32,
    pace: f32,
}

struct Plain {
    motes: Vec<Mote>,
    quads: Vec<Quad>,
    looks: [(f32, [u8; 4]); 256],
    rng: Rng,
    load: Load,
}

impl Plain {
    fn new(load: Load, count: usize) -> Self {
        let looks = std::array::from_fn(|age| {
            let (key, share) = (age / 128, (age % 128) as f32 / 128.0);
            let size = SIZES[key] + (SIZES[key + 1] - SIZES[key]) * share;
            (SIZE * size, pack_color(Rgba(COLORS[key]).mix(Rgba(COLORS[key + 1]), share)))
        });
        let (motes, quads) =
            (Vec::with_capacity(2 * count), vec![Quad::default(); count * 5 / 4 + 8]);
        let mut plain = Self { motes, quads, looks, rng: Rng::new(1), load };
        plain.emit(if load == Load::Steady { count } else { 0 });
        plain
    }

    fn emit(&mut self, count: usize) {
        let mut draw = |[min, max]: [f32; 2]| self.rng.between(min, max);
        self.motes.extend((0..count).map(|_| Mote {
            position: place_of(0).into(),
            velocity: Vec2::from_angle(draw([0.0, std::f32::consts::TAU])) * draw(SPEED),
            rotation: 0.0,
            spin: draw(SPIN),
            share: 0.0,
            pace: draw(self.load.life()).recip(),
        }));
    }

    fn frame(&mut self, count: usize) {
        self.emit(if self.load == Load::Churn { (count as f32 * TURNOVER) as usize } else { 0 });
        let (decay, mut index) = ((-DRAG * STEP).exp(), 0);
        while let Some(mote) = self.motes.get_mut(index) {
            mote.share += mote.pace * STEP;
            if mote.share >= 1.0 {
                self.motes.swap_remove(index);
                continue;
            }
            mote.velocity = mote.velocity * decay + vec2(0.0, GRAVITY * STEP);
            mote.position += mote.velocity * STEP;
            mote.rotation += mote.spin * STEP;
            let (size, color) = self.looks[usize::from((mote.share * 255.0) as u8)];
            let (center, size, rotation) = (mote.position, Vec2::splat(size), mote.rotation);
            self.quads[index] = Quad { center, size, rotation, color, frame: Frame::default() };
            index += 1;
        }
        std::hint::black_box(&self.quads);
    }
}

pub fn run() {
    println!(
        "\n| Particles | Load | Plain loop, ns | feel, ns | feel over the loop | Allocations |"
    );
    println!("|---|---|---|---|---|---|");
    for load in [Load::Churn, Load::Steady] {
        for count in [10_000, 100_000, 1_000_000] {
            let (mut kit, mut list, mut plain) =
                (Kit::headless(), DrawList::default(), Plain::new(load, count));
            load.start(&mut kit, emitter(load.particle()), 1, count);
            (0..150).for_each(|_| plain.frame(count));
            let allocations = warm_up(|| headless_frame(&mut kit, &mut list));
            assert!(kit.particle_counts().alive.abs_diff(plain.motes.len()) < count / 20);
            let [plain, ours] =
                interleave([&mut || cost(count, || plain.frame(count)), &mut || {
                    cost(count, || headless_frame(&mut kit, &mut list))
                }]);
            let (ratio, plain, ours) = (ours.over(&plain), plain.median(), ours.median());
            println!(
                "| {count} | {load:?} | {plain:.2} | {ours:.2} | {ratio:.2} | {allocations} |"
            );
            if count == 1_000_000 {
                goal(
                    &format!("A million particles over a plain loop, {load:?}"),
                    ratio,
                    Goal::AtMost(1.5),
                );
            }
        }
    }
}
