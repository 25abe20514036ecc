//! The core without macroquad. The "engine" here is `println!`, with one line for each frame.

use feel::curve::spring;
use feel::nodes::{animate, call, hit_stop, parallel, sequence};
use feel::{EventKind, Player, on};

/// Any `u64` of the engine's names a target.
const GOBLIN: u64 = 7;

fn main() -> Result<(), feel::Error> {
    let mut player = Player::new();
    let knock = animate("position", (24.0, 0.0)).envelope(spring().duration(0.8));
    let blow = parallel((knock, hit_stop().duration(0.1)));
    let hit = player.define("hit", sequence((blow, call("drop_loot"))))?;

    let playback = player.play(hit, on(GOBLIN));
    while player.is_active(playback) {
        // The engine moves its world by this, and adds the pose when it draws.
        let game_dt = player.update(1.0 / 30.0);
        let column = (30.0 + player.pose(GOBLIN).offset.x).round() as usize;
        println!("{:>column$}{}", "@", if game_dt == 0.0 { "  (the world is frozen)" } else { "" });

        while let Some(event) = player.next_event() {
            if let EventKind::Call(name) = event.kind {
                println!("event: {}", player.event_name(name));
            }
        }
    }
    Ok(())
}
