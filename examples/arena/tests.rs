//! The game's rules, on a headless kit with time stepped by hand.

use std::sync::{Arc, Mutex};

use feel_kit::prelude::*;

use crate::game::Phase;
use crate::id::HERO;
use crate::{CUES, Game, Input, autopilot, level};

const FRAME: f32 = 1.0 / 60.0;

struct Table {
    kit: Kit,
    game: Game,
    reports: Arc<Mutex<Vec<String>>>,
}

impl Table {
    fn new() -> Self {
        let (mut kit, reports) = (Kit::headless(), Arc::new(Mutex::new(Vec::new())));
        let sink = reports.clone();
        kit.set_reporter(move |line| sink.lock().unwrap().push(line.to_owned()));
        kit.load(CUES).unwrap();
        Self { game: Game::new(&mut kit), kit, reports }
    }

    /// A frame. It draws the actors too, since afterimages and deaths copy their sprites.
    fn frame(&mut self, input: Input, seconds: f32) {
        self.game.update(&mut self.kit, input, seconds);
        let sheet = self.kit.builtin_texture("slime");
        let enemies = self.game.enemies.iter().map(|enemy| (enemy.id, &enemy.body));
        for (id, body) in enemies.chain([(HERO, &self.game.hero.body)]) {
            self.kit.draw_animated(id, &sheet, body.center);
        }
        self.kit.place(crate::id::COUNTER, (760.0, 30.0));
        self.kit.begin();
        self.kit.end();
    }

    fn play_until(&mut self, is_done: impl Fn(&Game) -> bool, player: impl Fn(&Game) -> Input) {
        for _ in 0..60 * 120 {
            if is_done(&self.game) {
                return;
            }
            self.frame(player(&self.game), FRAME);
        }
        panic!("two minutes led only to {:?}", self.game.phase);
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds / FRAME) as u32).for_each(|_| self.frame(Input::default(), FRAME));
    }

    fn clip(&self) -> String {
        self.kit.clip_frame(HERO).unwrap().clip.to_string()
    }
}

#[test]
fn it_can_be_won_with_or_without_feel_and_every_coin_reaches_the_counter() {
    for has_feel in [true, false] {
        let mut table = Table::new();
        table.frame(Input { switch_feel: !has_feel, ..Input::default() }, FRAME);
        table.play_until(|game| game.phase == Phase::Won, autopilot);
        (0..600).for_each(|_| table.frame(autopilot(&table.game), FRAME));
        let Table { kit, game, reports } = table;
        assert!(game.purse.total >= 30);
        assert_eq!(game.purse.shown(), game.purse.total);
        assert_eq!(kit.visual_counts().decals.live > 0, has_feel);
        assert_eq!(kit.particle_counts().spawned > 0, has_feel);
        assert_eq!(*reports.lock().unwrap(), [""; 0]);
    }
}

#[test]
fn standing_still_loses_and_a_restart_leaves_nothing_of_the_defeat() {
    let mut table = Table::new();
    table.frame(Input { attack: true, ..Input::default() }, FRAME);
    table.play_until(|game| game.phase == Phase::Lost, |_| Input::default());
    table.wait(2.0);
    assert!(table.kit.level(Target::SCREEN, "desaturate") > 0.5);

    table.frame(Input { restart: true, ..Input::default() }, FRAME);
    table.wait(0.5);
    assert_eq!((table.game.phase, table.game.hero.hearts), (Phase::Before(0), 5));
    assert!(table.game.enemies.is_empty());
    assert_eq!(table.kit.level(Target::SCREEN, "desaturate"), 0.0);
    assert!(table.kit.is_playing("brazier") && !table.kit.is_playing("low_health"));
    assert_eq!(*table.reports.lock().unwrap(), [""; 0]);
}

/// The test of the real window relies on this, since it cannot time its presses.
#[test]
fn only_swinging_gets_a_kill_at_any_pace() {
    for (seconds, frames_a_press) in
        [0.02, 0.07, 0.25].map(|it| [1, 2, 5].map(|n| (it, n))).concat()
    {
        let mut table = Table::new();
        for frame in 0..(20.0 / seconds) as u32 {
            table.frame(Input { attack: frame % frames_a_press == 0, ..Input::default() }, seconds);
            if !table.game.coins.is_empty() {
                break;
            }
        }
        assert!(!table.game.coins.is_empty(), "{frames_a_press} frames of {seconds} s");
    }
}

#[test]
fn the_switch_takes_all_feel_away_in_the_middle_of_a_fight_and_brings_it_back() {
    let mut table = Table::new();
    table.play_until(|game| game.purse.shown() < game.purse.total, autopilot);
    table.frame(Input { switch_feel: true, ..Input::default() }, FRAME);
    for _ in 0..200 {
        let Table { kit, game, .. } = &table;
        assert_eq!((kit.playing().count(), kit.particle_counts().alive), (0, 0));
        assert_eq!(kit.visual_counts().live() + kit.visual_counts().decals.live, 0);
        assert_eq!((kit.pose(HERO), game.purse.shown()), (Pose::NEUTRAL, game.purse.total));
        table.frame(autopilot(&table.game), FRAME);
    }
    table.frame(Input { switch_feel: true, ..Input::default() }, FRAME);
    table.wait(0.2);
    assert!(table.kit.is_playing("music") && table.kit.particle_counts().alive > 0);
}

#[test]
fn the_gong_from_its_file_opens_a_wave_and_the_switch_silences_everything() {
    let mut table = Table::new();
    let (output, mut recorder) = feel_kit::audio::Output::offline(6000);
    table.kit.audio_mut().set_output(output);
    // The gong is the only sound here that is on the `ui` channel.
    for channel in ["sfx", "music"] {
        table.kit.audio_mut().set_volume(channel, 0.0);
    }
    let mut loudest = |table: &mut Table, input| {
        let mut heard = [[0.0; 2]; 1200];
        table.frame(input, 0.2);
        recorder.render(&mut heard);
        heard[600..].iter().fold(0.0, |most: f32, [left, _]| most.max(left.abs()))
    };
    assert_eq!(loudest(&mut table, Input::default()), 0.0);
    assert!(loudest(&mut table, Input { attack: true, ..Input::default() }) > 0.05);
    assert_eq!(loudest(&mut table, Input { switch_feel: true, ..Input::default() }), 0.0);
}

#[test]
fn mashing_attack_goes_round_the_combo_and_a_rest_starts_it_again() {
    let mut table = Table::new();
    let mut clips = Vec::new();
    for _ in 0..46 {
        table.frame(Input { attack: true, ..Input::default() }, FRAME);
        clips.push(table.clip());
        clips.dedup();
    }
    assert_eq!(clips[..4], ["slash_down", "slash_up", "cleave", "slash_down"]);
    table.wait(0.8);
    table.frame(Input { attack: true, ..Input::default() }, FRAME);
    assert_eq!(table.clip(), "slash_down");
}

#[test]
fn a_press_early_in_a_hit_stop_attacks_once_on_the_first_step_after_it() {
    let mut table = Table::new();
    table.kit.time_mut().request(freeze_for(0.15)).unwrap();
    let mut swings = Vec::new();
    for hundredths in 0..100 {
        let before = table.clip();
        table.frame(Input { attack: hundredths == 1, ..Input::default() }, 0.01);
        if table.clip() != before && table.clip().starts_with("slash") {
            swings.push(hundredths);
        }
    }
    assert_eq!(swings, [15]);
}

#[test]
fn a_jump_goes_up_through_a_ledge_and_a_dash_stops_at_the_wall_at_any_frame_rate() {
    for seconds in [1.0 / 240.0, FRAME, 0.25] {
        let mut table = Table::new();
        table.game.hero.body.center.x = 300.0;
        for frame in 0..(1.5 / seconds) as u32 {
            table.frame(Input { jump: frame == 0, rise: true, ..Input::default() }, seconds);
        }
        assert_eq!(table.game.hero.body.rect().bottom(), 10.0 * level::TILE);
        for _ in 0..(3.0 / seconds) as u32 {
            table.frame(Input { run: -1.0, dash: true, ..Input::default() }, seconds);
        }
        let hero = table.game.hero.body.rect();
        assert!((level::TILE..level::TILE + 9.0).contains(&hero.left()), "{hero:?}");
        assert_eq!(hero.bottom(), level::FLOOR);
    }
}
