//! Random cue trees, and a plain interpreter that works out what they do from the rules alone.

use std::f64::consts::TAU;

use proptest::prelude::*;

use super::support::*;

/// Times are whole hundredths of a second.
#[derive(Clone, Debug)]
pub enum Tree {
    Parallel(Vec<Tree>),
    Sequence(Vec<Tree>),
    Delay(u32, Box<Tree>),
    Repeat {
        times: u32,
        gap: u32,
        body: Box<Tree>,
    },
    Loop {
        gap: u32,
        body: Box<Tree>,
    },
    /// Holds an offset of 1 along y.
    State {
        attack: u32,
        release: u32,
        custom: bool,
    },
    /// An offset of 1 along x.
    Punch {
        length: u32,
        peak_at: f32,
        easing: usize,
    },
    /// A scale of 1.2.
    Spring(u32),
    /// Shakes the angle, which the interpreter does not follow.
    Shake(u32),
    Custom(u32),
    Call(u8),
    /// A `when` that holds or does not, around two branches.
    When(bool, Box<[Tree; 2]>),
    Muted(Box<Tree>),
    /// Plays on the owner twice, this far apart.
    Stagger(u32, Box<Tree>),
    /// The interpreter does not follow these: each is decided by a draw, or outlasts its cue.
    Random(Vec<Tree>),
    Gated(Box<Tree>),
    Bump,
}

pub fn finite_trees(wild: bool) -> impl Strategy<Value = Tree> {
    let peaks = prop::sample::select(vec![0.0, 0.25, 0.5, 1.0]);
    // The circular easings are vertical somewhere, where any rounding of time would show.
    let easings = (0..Easing::NAMED.len())
        .prop_filter("smooth", |index| !Easing::NAMED[*index].0.ends_with("circ"));
    let leaf = prop_oneof![
        (0..30_u32, peaks, easings).prop_map(|(length, peak_at, easing)| Tree::Punch {
            length,
            peak_at,
            easing
        }),
        (1..30_u32).prop_map(Tree::Spring),
        (1..30_u32).prop_map(Tree::Shake),
        (0..20_u32).prop_map(Tree::Custom),
        (0..9_u8).prop_map(Tree::Call),
        Just(if wild { Tree::Bump } else { Tree::Call(9) }),
    ];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        let choices = (0..if wild { 5 } else { 3 }, 0..6_u32, inner.clone(), inner.clone()).prop_map(|(sort, number, first, second)| match sort {
            0 => Tree::When(number % 2 == 0, Box::new([first, second])),
            1 => Tree::Muted(first.into()),
            2 => Tree::Stagger(number, first.into()),
            3 => Tree::Random(vec![first, second, Tree::Call(8)]),
            _ => Tree::Gated(first.into()),
        });
        let repeat = (0..4_u32, 0..6_u32, inner.clone());
        prop_oneof![2 => choices, 4 => composites(inner), 1 => repeat.prop_map(|(times, gap, body)| Tree::Repeat { times, gap, body: body.into() })]
    })
}

fn composites(inner: BoxedStrategy<Tree>) -> impl Strategy<Value = Tree> {
    prop_oneof![
        prop::collection::vec(inner.clone(), 0..4).prop_map(Tree::Parallel),
        prop::collection::vec(inner.clone(), 0..4).prop_map(Tree::Sequence),
        (0..12_u32, inner).prop_map(|(wait, child)| Tree::Delay(wait, child.into())),
    ]
}

/// Trees that the interpreter follows, or if `wild` any trees.
pub fn trees(wild: bool) -> impl Strategy<Value = Tree> {
    let part = prop_oneof![
        3 => finite_trees(wild),
        1 => (1..8_u32, finite_trees(wild)).prop_map(|(gap, body)| Tree::Loop { gap, body: body.into() }),
        1 => (0..20_u32, 0..20_u32, any::<bool>()).prop_map(|(attack, release, custom)| Tree::State { attack, release, custom }),
    ];
    part.prop_recursive(2, 6, 3, composites)
}

impl Tree {
    /// The length that a finite tree is said to have.
    fn authored(&self) -> f64 {
        match self {
            Self::Parallel(trees) => trees.iter().map(Self::authored).fold(0.0, f64::max),
            Self::When(_, pair) => pair[0].authored().max(pair[1].authored()),
            Self::Sequence(trees) => trees.iter().map(Self::authored).sum(),
            Self::Delay(wait, child) => f64::from(*wait) + child.authored(),
            Self::Repeat { times, gap, body } => {
                (f64::from(*times) * (body.authored() + f64::from(*gap)) - f64::from(*gap)).max(0.0)
            }
            Self::Muted(child) | Self::Stagger(_, child) => child.authored(),
            leaf => Outcome::of(leaf, 0.0, 0.0).end,
        }
    }

    /// Whether any of `words` names a node in it.
    pub fn has(&self, words: &[&str]) -> bool {
        let text = format!("{self:?}");
        words.iter().any(|word| text.contains(word))
    }

    pub fn node(&self, log: &Log) -> Node {
        let seconds = |hundredths: &u32| *hundredths as f32 / 100.0;
        let nodes = |trees: &[Tree]| Vec::from_iter(trees.iter().map(|tree| tree.node(log)));
        match self {
            Self::Parallel(trees) => parallel(nodes(trees)).into(),
            Self::Sequence(trees) => sequence(nodes(trees)).into(),
            Self::Delay(wait, child) => delay(seconds(wait)).effect(child.node(log)).into(),
            Self::Repeat { times, gap, body } => {
                repeat(*times, body.node(log)).gap(seconds(gap)).into()
            }
            Self::Loop { gap, body } => looped(body.node(log)).gap(seconds(gap)).into(),
            Self::State { attack, release, custom } => {
                // A closure for an easing makes the leaf run through hooks.
                let easing = if *custom { Easing::custom(|x| x) } else { Easing::Linear };
                let leaves = parallel((bounce().distance(-1.0), held(log.probe("S"))));
                state(leaves)
                    .attack(seconds(attack))
                    .release(seconds(release))
                    .attack_easing(easing)
                    .into()
            }
            Self::Punch { length, peak_at, easing } => {
                let easing = &Easing::NAMED[*easing].1;
                let punch = position_punch((1.0, 0.0)).duration(seconds(length)).peak_at(*peak_at);
                punch.attack_easing(easing.clone()).release_easing(easing.clone()).into()
            }
            Self::Spring(length) => scale_spring().duration(seconds(length)).into(),
            Self::Shake(length) => rotation_shake().duration(seconds(length)).into(),
            Self::Custom(length) => log.timed("T", seconds(length)),
            Self::Call(name) => call(name.to_string()).into(),
            Self::When(holds, pair) => when(pair[0].node(log))
                .at_least(if *holds { 0.0 } else { 99.0 })
                .otherwise(pair[1].node(log))
                .into(),
            Self::Muted(child) => with(child.node(log)).mute(true).into(),
            Self::Stagger(interval, child) => {
                stagger(["owner", "owner"], child.node(log)).interval(seconds(interval)).into()
            }
            Self::Random(trees) => {
                random(Vec::from_iter(nodes(trees).into_iter().map(weighted))).into()
            }
            Self::Gated(child) => {
                with(child.node(log)).chance(0.7).cooldown(0.113).intensity(0.5).into()
            }
            Self::Bump => spring_bump("position", (1.0, 0.0)).into(),
        }
    }
}

/// What one playback has done by the time `now`, in hundredths of a second.
#[derive(Debug)]
pub struct Outcome {
    now: f64,
    released: f64,
    pub offset: [f64; 2],
    pub scale: f64,
    calls: Vec<(f64, u8)>,
    pub end: f64,
}

impl Outcome {
    pub fn of(tree: &Tree, released: f64, now: f64) -> Self {
        let mut outcome =
            Self { now, released, offset: [0.0; 2], scale: 1.0, calls: Vec::new(), end: 0.0 };
        outcome.end = outcome.run(tree, 0.0);
        outcome
    }

    /// The events in order of time, and at one time in the order of the tree.
    pub fn events(mut self) -> String {
        self.calls.sort_by(|a, b| a.0.total_cmp(&b.0));
        let calls = self
            .calls
            .iter()
            .filter(|call| call.0 <= self.now)
            .map(|call| format!("call:{}", call.1));
        let end = (self.end <= self.now).then(|| "completed:cue".to_owned());
        Vec::from_iter(["started:cue".to_owned()].into_iter().chain(calls).chain(end)).join(", ")
    }

    /// Plays `tree` from `start`, and gives its end.
    fn run(&mut self, tree: &Tree, start: f64) -> f64 {
        let now = self.now;
        let progress = |length: u32| {
            Some((now - start) / f64::from(length)).filter(|share| (0.0..1.0).contains(share))
        };
        match *tree {
            Tree::Parallel(ref trees) => {
                trees.iter().fold(start, |end, tree| self.run(tree, start).max(end))
            }
            Tree::Sequence(ref trees) => {
                trees.iter().fold(start, |time, tree| self.run(tree, time))
            }
            Tree::Delay(wait, ref child) => self.run(child, start + f64::from(wait)),
            Tree::Repeat { times, gap, ref body } => (0..times)
                .fold(start, |time, pass| self.run(body, time + f64::from(gap * pass.min(1)))),
            Tree::Loop { gap, ref body } => {
                let (mut next, mut end) = (start, start);
                while next < self.released {
                    end = self.run(body, next);
                    next = end + f64::from(gap);
                }
                end.max(self.released)
            }
            Tree::State { .. } if start > self.released => start,
            Tree::State { attack, release, .. } => {
                let reached =
                    ((now.min(self.released) - start) / f64::from(attack)).clamp(0.0, 1.0);
                let left = (1.0 - (now - self.released) / f64::from(release)).clamp(0.0, 1.0);
                self.offset[1] += reached * left;
                self.released + f64::from(release)
            }
            Tree::Punch { length, peak_at, easing } => {
                let ease = |x: f64| f64::from(Easing::NAMED[easing].1.at(x as f32));
                let peak = f64::from(peak_at);
                let level = |p: f64| {
                    if p < peak { ease(p / peak) } else { 1.0 - ease((p - peak) / (1.0 - peak)) }
                };
                self.offset[0] += progress(length).map_or(0.0, level);
                start + f64::from(length)
            }
            Tree::Spring(length) => {
                self.scale *= progress(length)
                    .map_or(1.0, |p| 1.0 + 0.2 * (TAU * 2.5 * p).cos() * (1.0 - p).powi(2));
                start + f64::from(length)
            }
            Tree::When(holds, ref pair) => self.run(&pair[usize::from(!holds)], start),
            Tree::Muted(ref child) => start + child.authored(),
            Tree::Stagger(interval, ref child) => {
                self.run(child, start).max(self.run(child, start + f64::from(interval)))
            }
            Tree::Random(_) | Tree::Gated(_) | Tree::Bump => {
                unreachable!("only wild trees have these")
            }
            Tree::Shake(length) | Tree::Custom(length) => start + f64::from(length),
            Tree::Call(name) => {
                self.calls.push((start, name));
                start
            }
        }
    }
}
