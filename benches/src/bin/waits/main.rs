//! What happens once, and is waited for: start-up, loading, reloading, first plays and the command.
//!
//! The `feel` command must have been built beside this program.

mod command;
mod first_use;
mod loading;

use std::time::Instant;

use feel_benches::window::on_null_driver;
use feel_benches::{cpu_nanoseconds, median};
use feel_kit::prelude::*;

/// Each wait is the median of this many.
const TRIES: usize = 5;

fn row(what: &str, nanoseconds: f64) {
    println!("| {what} | {:.2} |", nanoseconds / 1e6);
}

/// Prints the median of what `attempt` gives, and gives it too.
fn report(what: &str, mut attempt: impl FnMut() -> f64) -> f64 {
    let nanoseconds = median((0..TRIES).map(|_| attempt()));
    row(what, nanoseconds);
    nanoseconds
}

fn wall_nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64
}

fn for_real() {
    println!("| Wait | Milliseconds |\n|---|--:|");
    let mut kits = Vec::new();
    let mut start = || wall_nanoseconds(|| kits.push(Kit::new().unwrap()));
    row("`Kit::new`, the first in a program", start());
    report("`Kit::new`, a later one", start);
    report("`Kit::headless`", || cpu_nanoseconds(|| kits.push(Kit::headless())));
    drop(kits);
    loading::run();
    command::run();
}

fn main() {
    on_null_driver(for_real, first_use::run);
}
