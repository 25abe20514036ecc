//! The benchmarks' harness: CPU time, interleaved rounds and median ratios.
//!
//! Identical code varies a lot from run to run on shared machines, so rivals take turns within
//! one process, and a ratio is the median of the rounds' own ratios.

pub mod cues;
pub mod numbers;
pub mod sound;
pub mod window;

use cpu_time::ThreadTime;

/// The rounds in one comparison.
pub const ROUNDS: usize = 15;

/// Nanoseconds of this thread's CPU time that `work` takes.
pub fn cpu_nanoseconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_nanos() as f64
}

/// The heap allocations that `work` makes on this thread.
#[cfg(feature = "count-allocations")]
pub fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

/// The middle value.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One contender's cost in each round.
pub struct Costs(pub Vec<f64>);

impl Costs {
    /// The median cost.
    pub fn median(&self) -> f64 {
        median(self.0.iter().copied())
    }

    /// The median, over the rounds, of this cost divided by `other`'s.
    pub fn over(&self, other: &Self) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(own, other)| own / other))
    }
}

/// Runs each contender once a round, in turn. Each gives its own cost.
pub fn interleave<const N: usize>(mut contenders: [&mut dyn FnMut() -> f64; N]) -> [Costs; N] {
    let mut costs = [(); N].map(|()| Costs(Vec::with_capacity(ROUNDS)));
    for _ in 0..ROUNDS {
        for (contender, costs) in contenders.iter_mut().zip(&mut costs) {
            costs.0.push(contender());
        }
    }
    costs
}

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Goal {
    /// This or more.
    AtLeast(f64),
    /// This or less.
    AtMost(f64),
    /// It is only reported.
    None,
}

/// Prints a figure beside its goal, as a row that `scripts/bench` gathers.
pub fn goal(what: &str, measured: f64, goal: Goal) {
    let verdict = |is_met| if is_met { "met" } else { "**missed**" };
    let (goal, verdict) = match goal {
        Goal::AtLeast(least) => (format!("at least {least}"), verdict(measured >= least)),
        Goal::AtMost(most) => (format!("at most {most}"), verdict(measured <= most)),
        Goal::None => (String::new(), ""),
    };
    let places = if measured.fract() == 0.0 { 0 } else { 1 + usize::from(measured < 10.0) };
    println!("goal: | {what} | {measured:.places$} | {goal} | {verdict} |");
}
