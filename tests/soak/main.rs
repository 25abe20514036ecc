//! A seeded soak in a real window: random plays of the whole catalogue among everything else that
//! a game does to a kit, some of it wrong.
//!
//! `FEEL_SOAK_MINUTES` sets the game time, and `FEEL_SOAK_SEED` the seed.

mod checks;
mod game;

use macroquad::prelude::*;

use game::Game;

/// Game seconds between one return to rest and the next.
const ROUND_SECONDS: f64 = 15.0;

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name)
        .map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

fn main() {
    let mut filters = std::env::args().skip(1).filter(|word| !word.starts_with('-')).peekable();
    if filters.peek().is_none() || filters.any(|word| "soak".contains(&word)) {
        let window = Conf { window_width: 160, window_height: 120, ..Default::default() };
        macroquad::Window::from_config(window, soak());
    }
}

async fn soak() {
    let rounds = (setting("FEEL_SOAK_MINUTES", 1.0) * 60.0 / ROUND_SECONDS).ceil() as u64;
    let seed = setting("FEEL_SOAK_SEED", 1);
    let mut game = None;
    let mut heap = retained(|| game = Some(Game::new(seed)));
    let (mut game, mut halfway) = (game.unwrap(), heap);
    for round in 0..rounds {
        heap += play_round(&mut game, feel::random::derive(seed, round)).await;
        if round < rounds.div_ceil(2) {
            halfway = heap;
        }
    }
    // Buffers grow to their busiest moment, so it is the same round again that must add nothing.
    play_round(&mut game, seed).await;
    let again = play_round(&mut game, seed).await;
    println!(
        "soak: {} game seconds of play, {}; the heap held {} KiB halfway and {} KiB at the end, and a repeated round added {again} bytes",
        (rounds + 2) as f64 * ROUND_SECONDS,
        game.tally,
        halfway >> 10,
        heap >> 10,
    );
    game.tally.assert_all_happened();
    assert!(heap - halfway < 4 << 20, "memory grows");
    assert!(again < 32 << 10, "memory grows");
    std::process::exit(0);
}

/// Gives the bytes that the heap has gained.
async fn play_round(game: &mut Game, seed: u64) -> i64 {
    game.begin_round(seed);
    let (end, mut gained) = (game.kit.time().elapsed() + ROUND_SECONDS, 0);
    while game.kit.time().elapsed() < end {
        // A software renderer is slow, so most frames stop at the draw list.
        gained += retained(|| {
            (0..25).for_each(|_| game.frame());
            game.paint();
        });
        next_frame().await;
    }
    gained + retained(|| game.come_to_rest())
}

fn retained(work: impl FnOnce()) -> i64 {
    allocation_counter::measure(work).bytes_current
}
