//! The recipes' lengths, limits and order.

use feel::{Player, Target, on};
use feel_recipes::recipes::*;
use feel_render::visuals::leaves::damage_number;

fn player() -> Player {
    let mut player = Player::new();
    feel_render::install(&mut player);
    feel_recipes::install(&mut player);
    player
}

fn deaths(player: &mut Player) -> usize {
    std::iter::from_fn(|| player.next_event()).filter(|event| event.is_call("dead")).count()
}

#[test]
fn recipes_last_as_long_as_they_say() {
    let mut player = player();
    let damage =
        damage_impact().impact(impact().duration(0.25)).number(damage_number().duration(0.75));
    let recipes: [(feel::Node, f32); 6] = [
        (impact().duration(0.4).into(), 0.4),
        (damage.into(), 0.75),
        (spawn_pop().duration(0.5).into(), 0.5),
        (dash_burst((1.0, 0.0)).duration(0.35).into(), 0.35),
        (enemy_death().into(), 0.82),
        (void_collapse().into(), 0.85),
    ];
    for (recipe, seconds) in recipes {
        let cue = player.define("it", recipe).unwrap();
        assert!((player.duration(cue).unwrap() - seconds).abs() < 1e-5, "{seconds}");
    }
}

#[test]
fn impossible_recipes_are_refused() {
    let mut player = player();
    for (recipe, field) in [
        (r#"{"dash_burst": [0, 0]}"#, "direction"),
        (r#"{"dash_burst": {"direction": [1, 0], "duration": 0}}"#, "duration"),
        (r#"{"void_collapse": {"duration": 0.5, "hold_duration": 0.3}}"#, "hold_duration"),
        (
            r#"{"void_collapse": {"duration": 0.5, "peak_at": 0.1, "implosion_delay": 0.1}}"#,
            "implosion_delay",
        ),
    ] {
        let error = player.load_str("it", &format!(r#"{{"cues": {{"it": {recipe}}}}}"#));
        assert!(error.unwrap_err().to_string().contains(field), "{recipe}");
    }
}

#[test]
fn the_passes_of_a_collapse_hold_and_fall_together() {
    let (mut player, host) = (player(), Target::from(1u64));
    player.define("it", void_collapse().host("owner").color_strength(1.0)).unwrap();
    player.play("it", on(host));
    for (step, level) in [(0.425, 1.0), (0.08, 1.0), (0.08, 1.0), (0.1325, 0.25)] {
        player.update(step);
        for pass in ["zoom_blur", "implosion", "colorize"] {
            let found = player.level(host, pass);
            assert!((found - level).abs() < 1e-3, "{pass} is at {found}, not {level}");
        }
    }
}

#[test]
fn a_death_cleans_up_before_it_calls_and_never_calls_if_stopped() {
    let (mut player, enemy) = (player(), Target::from(1u64));
    let death = enemy_death().ring(None).impact_duration(0.2).dissolve_duration(0.5);
    let dead = feel::nodes::call_fn("dead", move |context| {
        assert_eq!(context.pose_of(enemy), feel::Pose::default());
    });
    player.define("it", death.on_complete(dead)).unwrap();
    player.play("it", on(enemy));
    player.update(0.2);
    assert_eq!(deaths(&mut player), 0);
    assert_eq!(player.contributions(enemy).count(), 2);
    player.update(0.5);
    assert_eq!(deaths(&mut player), 1);
    assert_eq!(player.contributions(enemy).count(), 0);

    let handle = player.play("it", on(enemy));
    assert_eq!(player.contributions(enemy).count(), 3);
    player.stop(handle);
    assert_eq!(player.contributions(enemy).count(), 0);
    player.update(1.0);
    assert_eq!(deaths(&mut player), 0);
}
