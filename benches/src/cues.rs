//! Workloads of cues, through the public API.

use std::hint::black_box;

use feel_kit::feel::{Budgets, Rng};
use feel_kit::prelude::*;

use crate::cpu_nanoseconds;

/// One frame at 60 fps.
pub const DT: f32 = 1.0 / 60.0;

/// The frames in one timed round.
pub const FRAMES: usize = 20;

/// The leaves in each cue.
pub const LEAVES: usize = 3;

const EASINGS: [Easing; 8] = [
    Easing::OutQuad,
    Easing::OutCubic,
    Easing::InOutSine,
    Easing::OutElastic,
    Easing::OutBack,
    Easing::InQuad,
    Easing::OutExpo,
    Easing::OutBounce,
];

/// Whether playbacks end and start again while they are timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    /// Nothing ends.
    Steady,
    /// Cues last about half a second, and each is played again as it completes.
    Churn,
}

impl Load {
    /// The length of the `index`th of 16 cues.
    pub fn seconds(self, index: usize) -> f32 {
        (if self == Self::Steady { 20.0 } else { 0.35 }) * (1.0 + index as f32 / 17.0)
    }
}

/// The `index`th of 16 cues: 42 pulses with eight easings, 4 springs and 2 shakes among them.
fn three_leaves(index: usize, seconds: f32) -> Node {
    let easing = |shift: usize| EASINGS[(index + shift) % EASINGS.len()].clone();
    let shove: Node = match index % 8 {
        0 => transform_shake().duration(seconds).into(),
        _ => position_punch((8.0, -3.0))
            .duration(seconds)
            .attack_easing(easing(0))
            .release_easing(easing(3))
            .into(),
    };
    let swell: Node = match index % 4 {
        0 => squash().duration(seconds).attack_easing(easing(1)).release_easing(easing(4)).into(),
        1 => scale_spring().duration(seconds).into(),
        _ => scale_punch()
            .duration(seconds)
            .attack_easing(easing(1))
            .release_easing(easing(6))
            .into(),
    };
    let tilt =
        rotation_punch(0.2).duration(seconds).attack_easing(easing(2)).release_easing(easing(5));
    parallel((shove, swell, tilt)).into()
}

/// Targets that each play one of 16 three-leaf cues, picked at random.
pub struct Crowd {
    kit: Kit,
    cues: Vec<CueId>,
    targets: Vec<Target>,
    rng: Rng,
}

impl Crowd {
    /// `busy` targets with nothing playing yet, and `idle` others that never will.
    pub fn new(busy: usize, idle: usize, load: Load) -> Self {
        let budgets = Budgets {
            playbacks: busy,
            runs: 4 * busy,
            events: 2 * busy,
            targets: busy + idle,
            ..Default::default()
        };
        let mut kit =
            Kit::headless_with(Settings { budgets, ..Default::default() }).expect("valid budgets");
        let mut define = |index: usize| {
            let cue = three_leaves(index, load.seconds(index));
            kit.define(&format!("cue {index}"), cue).expect("a valid cue")
        };
        let cues = (0..16).map(&mut define).collect();
        let targets = (0..busy).map(|_| kit.add_target()).collect();
        for key in 0..idle as u64 {
            kit.place(key, (0.0, 0.0));
        }
        Self { kit, cues, targets, rng: Rng::new(1) }
    }

    /// A crowd with `leaves` live, out of step with one another.
    pub fn playing(leaves: usize, idle: usize, load: Load) -> Self {
        let mut crowd = Self::new(leaves / LEAVES, idle, load);
        for index in 0..crowd.targets.len() {
            crowd.play(crowd.targets[index]);
        }
        if load == Load::Churn {
            (0..120).for_each(|_| crowd.frame());
        } else {
            // Restarts at random spread the playbacks over their curves and over memory.
            for _ in 0..40 {
                crowd.kit.update(0.2);
                for _ in 0..crowd.targets.len() / 20 {
                    let target =
                        crowd.targets[crowd.rng.below(crowd.targets.len() as u32) as usize];
                    crowd.kit.set_target_enabled(target, false);
                    crowd.kit.set_target_enabled(target, true);
                    crowd.play(target);
                }
            }
            crowd.frame();
        }
        crowd
    }

    fn play(&mut self, target: Target) {
        let cue = self.cues[self.rng.below(16) as usize];
        black_box(self.kit.play(cue, on(target)));
    }

    /// Updates, plays again whatever has completed, and reads every pose.
    pub fn frame(&mut self) {
        self.kit.update(black_box(DT));
        while let Some(event) = self.kit.next_event() {
            if let (EventKind::Completed, Some(owner)) = (event.kind, event.owner) {
                self.play(owner);
            }
        }
        for target in &self.targets {
            black_box(self.kit.pose(*target));
        }
    }

    /// Nanoseconds for each live leaf in each frame, over one round.
    pub fn time_frames(&mut self) -> f64 {
        self.frame();
        let spent = cpu_nanoseconds(|| (0..FRAMES).for_each(|_| self.frame()));
        let leaves = self.targets.len() * LEAVES;
        assert_eq!(self.kit.counts().runs, leaves, "every leaf is live");
        assert!(self.targets.iter().any(|target| self.kit.pose(*target) != Pose::NEUTRAL));
        spent / (FRAMES * leaves) as f64
    }

    /// Nanoseconds to start one cue, with one started on every target. The 16 take turns, as the
    /// rival's tweens do.
    pub fn time_starts(&mut self) -> f64 {
        self.kit.stop_all();
        self.kit.update(DT);
        while self.kit.next_event().is_some() {}
        let spent = cpu_nanoseconds(|| {
            for (index, target) in self.targets.iter().enumerate() {
                black_box(self.kit.play(self.cues[index % 16], on(*target)));
            }
        });
        assert_eq!(self.kit.counts().playing, self.targets.len(), "every play was accepted");
        spent / self.targets.len() as f64
    }
}
