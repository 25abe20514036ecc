//! A player for the clip and the tests.

use crate::enemy::{Enemy, Kind};
use crate::game::Phase;
use crate::{Game, Input};

/// What a decent player would press now.
pub fn autopilot(game: &Game) -> Input {
    let hero = &game.hero.body;
    let across = |enemy: &Enemy| enemy.body.center.x - hero.center.x;
    let gap = |enemy: &Enemy| across(enemy).abs() - enemy.body.half.x;
    let distance = |enemy: &&Enemy| enemy.body.center.distance(hero.center) as u32;
    let foes = game.enemies.iter().filter(|enemy| enemy.kind != Kind::Shock);
    let Some(foe) = foes.min_by_key(distance) else {
        let run = game.coins.first().map_or(0.0, |coin| coin.body.center.x - hero.center.x);
        let run = if run.abs() > 20.0 { run.signum() } else { 0.0 };
        return Input { run, attack: game.phase == Phase::Title, ..Input::default() };
    };

    let toward = across(foe).signum();
    let is_level = (foe.body.center.y - hero.center.y).abs() < 60.0 + foe.body.half.y;
    let shock_is_near = |enemy: &Enemy| enemy.kind == Kind::Shock && gap(enemy) < 90.0;
    if let Some(king) = game.king().filter(|king| !king.body.is_grounded && gap(king) < 130.0) {
        // Under it and out behind is the short way clear.
        let run = if king.body.velocity.x.abs() > 150.0 { -king.body.velocity.x } else { -toward };
        return Input { run: run.signum(), ..Input::default() };
    }
    let is_turned_away = toward != game.hero.facing;
    Input {
        run: if gap(foe) > 75.0 || is_turned_away { toward } else { 0.0 },
        jump: game.enemies.iter().any(shock_is_near),
        rise: true,
        dash: gap(foe) > 250.0 && !is_turned_away,
        attack: is_level && gap(foe) < 90.0,
        ..Input::default()
    }
}
