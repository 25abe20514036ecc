//! Every cue of the catalogue, and how a game comes by one.

use feel::{Trigger, Vec2, vec2};
use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::*;
use feel_kit::render::draw::{DrawList, Geometry};
use feel_kit::render::lights::Lights;

const OWNER: u64 = 1;

fn stage() -> Kit {
    let mut kit = Kit::headless();
    kit.set_collider(FloorLine(32.0));
    kit
}

fn start(kit: &mut Kit, name: &str) -> Handle {
    kit.place(OWNER, (0.0, 0.0));
    kit.play(name, on(OWNER).direction((1.0, 0.0))).accepted().expect(name)
}

/// The corners and colours of all that `name` draws at three moments.
fn film(name: &str, trigger: Trigger) -> Vec<(Vec2, [u8; 4])> {
    let (mut kit, mut list, mut points) = (stage(), DrawList::default(), Vec::new());
    kit.set_collider(FloorLine(1e6));
    // Only cues that are about a body may miss their owner.
    let about_a_body = name == "hurt"
        || kit.prepare(name).is_ok_and(|cue| kit.duration(cue) == Some(f32::INFINITY));
    kit.set_reporter(move |line| {
        assert!(about_a_body && line.contains("nothing to act on"), "{line}")
    });
    kit.begin();
    kit.play(name, trigger).accepted().expect(name);
    for seconds in [0.06, 0.15, 0.25] {
        kit.update(seconds);
        list.fill(&mut kit);
        for batch in list.batches() {
            match batch.geometry {
                Geometry::Quads(quads) => points.extend(quads.iter().flat_map(|quad| {
                    [0.5, -0.5].map(|way| (quad.center + quad.size * way, quad.color))
                })),
                Geometry::Glyphs(_) => {}
                Geometry::Triangles(corners) => {
                    points.extend(corners.iter().map(|corner| (corner.position, corner.color)));
                }
            }
        }
    }
    points
}

/// The middle of a film's points, and how far from it they lie on average.
fn spread(film: &[(Vec2, [u8; 4])]) -> (Vec2, f32) {
    let count = film.len() as f32;
    let middle = film.iter().map(|point| point.0).sum::<Vec2>() / count;
    (middle, film.iter().map(|point| point.0.distance(middle)).sum::<f32>() / count)
}

/// Things on the ground, and things that are the same all round.
#[rustfmt::skip]
const UNDIRECTED: &[&str] = &[
    "lightning", "dust_land", "coin_pickup", "heal", "level_up", "magic_circle", "blood_decal", "scorch",
    "fire_small", "fire_large", "ember", "fire_smoke", "burning_actor", "heat_distortion", "fire_light",
    "frost_decal", "pulse_light", "screen_flash", "acid_drip", "acid_pool", "acid_smoke", "acid_decal",
    "portal", "glyph", "soul", "magic_mist", "teleport", "boss_aura", "falling_debris", "dripping_water",
    "boss_finisher", "jump", "hard_landing", "low_health", "charge_up", "button_press", "invalid_action", "goo_drips", "stunned",
];

#[test]
fn every_cue_draws_repeats_and_follows_its_play() {
    let mut faults = Vec::new();
    for entry in ENTRIES {
        let (name, play) = (entry.name, || at((0.0, 0.0)).seed(7));
        let mut expect = |holds: bool, what: &str| {
            faults.extend((!holds).then(|| format!("{name} does not {what}")));
        };
        let usual = film(name, play());
        let (middle, reach) = spread(&usual);
        expect(usual.iter().any(|point| point.1[3] > 100), "draw");
        expect(film(name, play()) == usual, "repeat");
        let (moved, large) = (film(name, play().at((300.0, -200.0))), film(name, play().size(2.0)));
        if entry.text.contains("\"ambient\"") {
            expect(large != usual, "follow the size");
        } else {
            expect(
                (spread(&moved).0 - middle).distance(vec2(300.0, -200.0)) < 20.0,
                "follow the position",
            );
            expect((spread(&large).1 / reach - 2.0).abs() < 0.3, "follow the size");
        }
        let strong = film(name, play().intensity(2.0));
        expect(
            strong.len() > usual.len() || spread(&strong).1 > reach * 1.03,
            "follow the intensity",
        );
        let turned = film(name, play().direction((-1.0, 0.0)));
        expect(UNDIRECTED.contains(&name) || turned != usual, "follow the direction");
        let tinted = film(name, play().param("tint", Rgba::hex(0x00ff00)));
        let green = |[red, green, blue, _]: [u8; 4]| green > 100 && red == blue && red < green - 20;
        let share =
            tinted.iter().filter(|point| green(point.1)).count() as f32 / tinted.len() as f32;
        expect(share > 0.15, "take the tint");
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A play starts on every frame and all are stopped at once, so that one stops at every age.
#[test]
fn every_cue_keeps_to_its_budgets_and_leaves_nothing_behind_when_stopped_at_any_frame() {
    for entry in ENTRIES {
        let (name, mut kit) = (entry.name, stage());
        let cue = kit.prepare(name).unwrap();
        let seconds = kit.duration(cue).unwrap();
        assert_eq!(
            kit.cue(cue).unwrap().description.ends_with("Held."),
            seconds.is_infinite(),
            "{name}"
        );
        // A held cue has nothing new after its attack and one turn of its loop.
        let frames = (if seconds.is_finite() { seconds } else { 1.0 } * 60.0) as usize + 2;
        let mut plays = Vec::new();
        for _ in 0..frames {
            kit.update(1.0 / 60.0);
            let owner = kit.add_target();
            kit.place(owner, (0.0, 0.0));
            plays.push((owner, kit.play(cue, on(owner)).accepted().expect(name)));
            if plays.len() == 8 {
                let dropped = kit.particle_counts().overflow() + kit.visual_counts().dropped();
                assert_eq!(dropped + kit.counts().dropped.total(), 0, "{name}");
            }
        }
        plays.iter().for_each(|(_, handle)| _ = kit.stop(*handle));
        assert_leaves_nothing(&mut kit, name, plays.iter().map(|play| play.0));
    }
}

#[test]
fn every_cue_ends_by_itself_or_on_release_and_one_shots_outlive_their_owner() {
    let mut heard = 0;
    for entry in ENTRIES {
        let (name, mut kit) = (entry.name, stage());
        let handle = start(&mut kit, name);
        if kit.duration(name) == Some(f32::INFINITY) {
            kit.update(0.25);
            kit.release(handle);
        } else {
            let voices = kit.audio().counts().voices;
            kit.retire(OWNER);
            kit.update(0.02);
            assert!(kit.audio().counts().voices >= voices, "{name} is cut short");
            heard += voices;
        }
        assert_leaves_nothing(&mut kit, name, []);
        let events =
            Vec::from_iter(std::iter::from_fn(|| kit.next_event()).map(|event| event.kind));
        assert_eq!(events, [EventKind::Started, EventKind::Completed], "{name}");
    }
    assert!(heard > 30, "{heard}");
}

#[track_caller]
fn assert_leaves_nothing(kit: &mut Kit, name: &str, owners: impl IntoIterator<Item = Target>) {
    for _ in 0..4 {
        feel::Player::update(kit, 1.0);
    }
    let targets = owners.into_iter().chain([Target::CAMERA, Target::SCREEN]);
    let left = [
        kit.particle_counts().alive + kit.particle_counts().emitters,
        kit.visual_counts().live(),
        kit.service::<Lights>().map_or(0, |lights| lights.lamps().count()),
        kit.audio().counts().voices,
        kit.counts().playing + kit.time().requests().count(),
        targets.map(|target| kit.contributions(target).count()).sum(),
    ];
    assert_eq!(left, [0; 6], "{name}");
}

#[test]
fn only_cues_that_say_so_change_game_time() {
    for entry in ENTRIES {
        let nodes = ["\"hit_stop\"", "\"slow_motion\"", "\"target_freeze\""];
        let changes = nodes.iter().any(|node| entry.text.contains(node));
        assert_eq!(changes, entry.text.contains("game time"), "{}", entry.name);
    }
}

#[test]
fn a_cue_is_compiled_only_when_it_is_used() {
    let mut kit = stage();
    assert_eq!(kit.cues().count(), 0);
    start(&mut kit, "heavy_slash");
    assert_eq!(kit.cues().count(), 1);
    let error = kit.define("typo", use_cue("heavy_slsh")).unwrap_err();
    assert!(error.to_string().contains("heavy_slash"), "{error}");
}

#[test]
fn the_games_own_cue_shadows_the_catalogues_until_it_is_dropped() {
    for played_first in [false, true] {
        let mut kit = stage();
        kit.define("attack", use_cue("slash")).unwrap();
        let built_in = kit.duration("attack");
        if played_first {
            start(&mut kit, "slash");
        }
        kit.load_str("mine", r#"{"cues": {"slash": {"delay": 9}}}"#).unwrap();
        start(&mut kit, "slash");
        assert_eq!([kit.duration("attack"), kit.duration("slash")], [Some(9.0); 2]);
        kit.load_str("mine", r#"{"cues": {}}"#).unwrap();
        assert_eq!([kit.duration("attack"), kit.duration("slash")], [built_in; 2]);
    }
}

#[test]
fn every_cue_can_be_used_and_its_copy_dropped_with_the_emitters_that_it_names() {
    let mut kit = stage();
    for entry in ENTRIES {
        kit.define(&format!("with_{}", entry.name), use_cue(entry.name)).unwrap();
        kit.load_str("copy", entry.text).unwrap();
    }
    kit.load_str("copy", r#"{"cues": {}}"#).unwrap();
}

#[test]
fn playing_a_cue_leaves_the_games_own_emitter_of_the_same_name() {
    let mut kit = stage();
    assert!(feel_kit::catalogue::find("rain").unwrap().text.contains(r#""rain_splash": {"#));
    kit.define_asset("rain_splash", emitter(particle())).unwrap();
    start(&mut kit, "rain");
    let found = kit.asset::<feel_kit::particles::Emitter>(&"rain_splash".into());
    assert_eq!(found, Some((&emitter(particle()), None)));
}
