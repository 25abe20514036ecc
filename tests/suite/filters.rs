//! Filters, lights and the draw list, with no window.

use std::sync::{Arc, Mutex};

use feel::{Category, Player, Service, Vec2, vec2};
use feel_kit::prelude::*;
use feel_kit::render::draw::{
    Canvas, Draw, DrawList, Geometry, Layer, Quad, TextureId, add_source, image_named,
};
use feel_kit::render::filters::{Pass, Shader, Style, gather_passes};
use proptest::prelude::*;

const EXAMPLES: &str = include_str!("../../examples/cues/filters.json");

fn playing(effect: impl Into<Node>, trigger: feel::Trigger) -> Kit {
    let mut kit = Kit::headless();
    let cue = kit.define("cue", effect.into()).unwrap();
    kit.play(cue, trigger);
    kit
}

fn passes(kit: &Kit, host: impl Into<Target>) -> Vec<Pass> {
    let mut passes = Vec::new();
    gather_passes(kit, host.into(), false, |_| true, &mut passes);
    passes
}

fn refusal(effect: &str) -> String {
    Kit::headless()
        .load_str("bad.json", &format!(r#"{{"cues": {{"bad": {effect}}}}}"#))
        .unwrap_err()
        .to_string()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 2e-3, "found {found}, expected {expected}");
}

#[test]
fn levels_follow_their_pulses_and_go_with_a_stop() {
    for (name, effect, trigger, step, level) in [
        ("pixelate", Node::from(filter_pulse(pixelate())), on(1), 0.025, 0.75),
        ("outline", outline().duration(1.0).into(), on(1), 0.25, 1.0),
        ("glow", glow().duration(1.0).into(), on(1), 0.25, 1.0),
        ("colorize", colorize(0xff0000).duration(1.0).into(), on(1), 0.25, 1.0),
        ("hit_flash", hit_flash().into(), on(1).duration(0.24), 0.06, 0.5),
        ("glitch", glitch().into(), on(1).intensity(0.5), 0.1, 0.5),
        ("dissolve", dissolve().into(), on(1).intensity(0.1), 0.3, 0.25),
    ] {
        let mut kit = playing(effect, trigger);
        assert_eq!((kit.levels(1).count(), kit.level(1, name)), (1, 0.0), "{name}");
        Player::update(&mut kit, step);
        assert_near(kit.level(1, name), level);
        kit.stop_all();
        assert_eq!(kit.levels(1).count(), 0, "{name}");
    }
}

#[test]
fn a_glitch_takes_a_new_pattern_for_every_interval_that_a_step_spans() {
    for (duration, added) in [(1.0, 10), (2.0, 5)] {
        let mut kit =
            playing(glitch().duration(1.0).refresh_rate(20.0).seed(3u32), on(1).duration(duration));
        let pattern = |kit: &Kit| {
            kit.levels(1)
                .map(|(_, level)| level.settings::<Glitch>().unwrap().pattern(&level))
                .next()
        };
        assert_eq!(pattern(&kit), Some(3));
        Player::update(&mut kit, 0.5);
        assert_eq!(pattern(&kit), Some(3 + added));
    }
}

#[test]
fn a_fade_stays_dark_between_its_ramps_and_while_held() {
    let mut kit = playing(fade(), on(1).intensity(0.2));
    let levels = [0.2, 0.2, 0.2, 0.2].map(|step| {
        kit.update(step);
        kit.level(Target::SCREEN, "fade")
    });
    levels
        .into_iter()
        .zip([0.5, 1.0, 1.0, 0.5])
        .for_each(|(found, expected)| assert_near(found, expected));
    let mut held = playing(state(fade()), on(1));
    Player::update(&mut held, 7.0);
    assert_eq!(held.level(Target::SCREEN, "fade"), 1.0);
}

#[test]
fn animate_drives_every_filter() {
    let names: Vec<_> = Kit::headless().registry().levels().collect();
    assert!(names.len() >= 20);
    for name in names {
        let mut kit = playing(animate(name, 1.0).target(Some(feel::Role::Owner)), on(1));
        kit.update(0.05);
        assert!(
            passes(&kit, 1).iter().any(|pass| !matches!(pass.shader, Shader::Custom(_))),
            "{name}"
        );
    }
}

#[test]
fn plays_of_one_leaf_show_as_the_strongest_unless_each_has_a_centre() {
    let mut kit =
        playing(state(parallel((fade(), chromatic(), shockwave()))), on(1).intensity(0.5));
    let cue = kit.cue_id("cue").unwrap();
    kit.play(cue, on(2).intensity(2.0));
    kit.play(cue, on(3));
    let shown: Vec<_> =
        passes(&kit, Target::SCREEN).iter().map(|pass| (pass.shader, pass.level)).collect();
    let wave = |level| (Shader::Shockwave, level);
    assert_eq!(
        shown,
        [wave(0.5), wave(2.0), wave(1.0), (Shader::Chromatic, 2.0), (Shader::Wash, 1.0)]
    );
}

#[test]
fn a_crowd_of_shockwaves_is_bounded_and_cannot_push_out_a_fade() {
    let mut kit = playing(state(fade()), on(1));
    let wave = kit.define("wave", shockwave()).unwrap();
    (0..100).for_each(|key| _ = kit.play(wave, on(key)));
    let mut shown = Vec::new();
    assert_eq!(gather_passes(&kit, Target::SCREEN, false, |_| false, &mut shown), 85);
    assert_eq!((shown.len(), shown[15].shader), (16, Shader::Wash));
}

#[test]
fn passes_and_lights_are_the_same_at_any_frame_rate() {
    let at_fps = |fps: u32| {
        let effect = parallel((
            shockwave(),
            heat_haze(),
            glitch().duration(1.0).host("screen"),
            light().life(1.0).flicker(0.5),
        ));
        let mut kit = playing(sequence((delay(0.013), effect)), at((3.0, 4.0)));
        (0..fps / 2).for_each(|_| _ = kit.update(1.0 / fps as f32));
        let mut numbers: Vec<f32> =
            passes(&kit, Target::SCREEN).iter().flat_map(|pass| pass.values).collect();
        numbers.extend(kit.lights().lamps().map(|lamp| lamp.brightness));
        assert_eq!(numbers.len(), 37);
        numbers
    };
    at_fps(24).into_iter().zip(at_fps(240)).for_each(|(slow, fast)| assert_near(slow, fast));
}

#[test]
fn bad_filters_are_refused_with_their_field() {
    for (effect, expected) in [
        (
            r#"{"glitch": {"peak_at": 0.5, "release_at": 0.2}}"#,
            "glitch.release_at: must not be before",
        ),
        (r#"{"axis_blur": {"kernel_size": 6}}"#, "axis_blur.kernel_size: must be odd"),
        (r#"{"dissolve": {"softness": 0}}"#, "dissolve.softness"),
        (r#"{"filter_pulse": {"filter": "blom"}}"#, "did you mean `bloom`"),
        (r#"{"filter_pulse": {"filter": {"glo": {}}}}"#, "did you mean `glow`"),
        (r#"{"filter_pulse": {"filter": {"bloom": {"blur": -1}}}}"#, "filter.bloom.blur"),
        (r#"{"filter_pulse": {"filter": {"bloom": {"duration": 1}}}}"#, "takes no timing"),
        (r#"{"shader_filter": {"name": "mine"}}"#, "unknown filter `mine`"),
        (r#"{"shader_filter": {"name": "bloom"}}"#, "is built in"),
        (r#"{"light": {"life": 0}}"#, "light.life"),
    ] {
        assert!(refusal(effect).contains(expected), "{}", refusal(effect));
    }
    assert!(Kit::headless().add_filter("bloom", Category::Flash, "").is_err());
}

#[test]
fn a_light_dies_away_and_a_held_one_follows_its_owner() {
    let mut kit = playing(light().life(1.0), at((3.0, 4.0)).intensity(0.5).size(2.0));
    let lamp = *kit.lights().lamps().next().unwrap();
    assert_eq!((lamp.position, lamp.radius, lamp.brightness), (vec2(3.0, 4.0), 400.0, 1.0));
    Player::update(&mut kit, 0.75);
    assert_near(kit.lights().lamps().next().unwrap().brightness, 0.125);
    kit.update(0.25);
    assert_eq!(kit.lights().lamps().count(), 0);

    let mut torch = playing(state(light().offset(vec2(0.0, -10.0))), on(1));
    torch.place(1, (50.0, 0.0));
    torch.update(0.1);
    assert_eq!(torch.lights().lamps().next().unwrap().position, vec2(50.0, -10.0));
    torch.clear_level();
    assert_eq!(torch.lights().lamps().count(), 0);
}

#[test]
fn only_a_higher_priority_steals_a_light() {
    let mut kit = Kit::headless();
    assert!(kit.lights_mut().set_budget(4097).unwrap_err().to_string().contains("0 to 4096"));
    kit.lights_mut().set_budget(3).unwrap();
    let cues = [0.0, 1.0, 2.0]
        .map(|priority| kit.define(&format!("p{priority}"), light().priority(priority)).unwrap());
    let places =
        |kit: &mut Kit| kit.lights().lamps().map(|lamp| lamp.position.x).collect::<Vec<_>>();
    let handles: Vec<_> = [1, 0, 0, 0, 2]
        .into_iter()
        .enumerate()
        .map(|(x, priority)| kit.play(cues[priority], on(x as u64).at((x as f32, 0.0))))
        .collect();
    assert_eq!(places(&mut kit), [0.0, 4.0, 2.0]);
    assert_eq!((kit.lights().refused(), kit.lights().stolen()), (1, 1));
    kit.stop(handles[1]);
    assert_eq!(places(&mut kit), [0.0, 4.0, 2.0], "the loser's end spares the thief");
    kit.lights_mut().set_budget(1).unwrap();
    assert_eq!(places(&mut kit), [4.0]);
    kit.lights_mut().set_budget(0).unwrap();
    kit.play(cues[2], ());
    assert_eq!((places(&mut kit).len(), kit.lights().refused()), (0, 1));
}

#[test]
fn the_flash_limiter_watches_layers_and_large_lights_but_not_small_ones() {
    let flashes_in_a_second = |effect: Node| {
        let mut kit = Kit::headless();
        feel_kit::render::filters::watch_layers(&mut kit);
        kit.clear_level();
        let cue = kit.define("cue", effect).unwrap();
        let is_bright = |_: &u32| {
            kit.play(cue, on(1));
            kit.update(0.05);
            let layer = kit.level(feel_kit::render::filters::layer_host("effects"), "hit_flash");
            let light: f32 = kit.lights().lamps().map(|lamp| lamp.brightness).sum();
            kit.update(0.075);
            layer + light > 0.5
        };
        (0..8).filter(is_bright).count()
    };
    assert_eq!(flashes_in_a_second(hit_flash().host("layer:effects").into()), 3);
    assert_eq!(flashes_in_a_second(light().into()), 3);
    assert_eq!(flashes_in_a_second(light().radius(60.0).into()), 8);
}

#[test]
fn a_missing_image_is_reported_once_and_bad_bytes_are_refused() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let (mut kit, sink) = (Kit::headless(), lines.clone());
    kit.set_reporter(move |line| sink.lock().unwrap().push(line.to_owned()));
    let asks = timed(0.0, |context: &mut Context, _| {
        assert_eq!(image_named(context, &"builtin:sparkel".into()).texture, TextureId::ATLAS)
    });
    let cue = kit.define("asks", asks).unwrap();
    (0..3).for_each(|_| _ = kit.play(cue, ()));
    assert_eq!(
        *lines.lock().unwrap(),
        ["cue `asks`: there is no image named `builtin:sparkel`; did you mean `builtin:sparkle`?"]
    );

    assert!(
        kit.add_image_bytes("spark", b"not a picture").unwrap_err().to_string().contains("PNG")
    );
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 8, 2).write_header().unwrap().write_image_data(&[9; 16]).unwrap();
    let sheet = kit.add_image_bytes("sheet", &bytes).unwrap();
    assert_eq!(kit.add_image_bytes("sheet", &bytes).unwrap(), sheet);
    let waiting = Canvas::of(&mut kit).take_uploads().filter(|(_, picture)| picture.width == 8);
    assert_eq!(waiting.count(), 1, "loading a name again makes no other texture");
    kit.name_image("sheet", sheet.grid(4, 1));
    assert_eq!(
        Canvas::of(&mut kit).image("sheet").unwrap().uv(5),
        [vec2(0.25, 0.0), vec2(0.5, 1.0)]
    );
}

struct Dots(Vec<f32>);

impl Service for Dots {}

impl Draw for Dots {
    fn draw(&mut self, _: &Player, list: &mut DrawList) {
        for &y in &self.0 {
            let dot = Quad { center: vec2(0.0, y), ..Quad::default() };
            list.quad(Layer::SORTED.at(y), TextureId::ATLAS, dot);
            list.write_quads(Layer::EFFECTS, TextureId::ATLAS, 4, |room| {
                room[0] = dot;
                1
            });
        }
    }
}

#[test]
fn a_layer_is_one_batch_and_sorted_items_go_down_the_screen() {
    for (space, sorted) in [(Space::PIXELS, [1.0, 2.0, 3.0]), (Space::y_up(1.0), [3.0, 2.0, 1.0])] {
        let mut kit = Kit::headless_with(Settings { space, ..Default::default() }).unwrap();
        kit.add_service(Dots(vec![2.0, 3.0, 1.0]));
        add_source::<Dots>(&mut kit);
        let mut list = DrawList::default();
        list.fill(&mut kit);
        assert_eq!(allocation_counter::measure(|| list.fill(&mut kit)).count_total, 0);
        let heights = list.batches().map(|batch| match batch.geometry {
            Geometry::Quads(quads) => quads.iter().map(|quad| quad.center.y).collect(),
            _ => Vec::new(),
        });
        assert_eq!(
            heights.collect::<Vec<Vec<f32>>>(),
            [&[2.0, 3.0, 1.0], &sorted[..1], &sorted[1..2], &sorted[2..]]
        );
    }
}

#[test]
fn warm_filters_and_lights_allocate_nothing() {
    let mut kit = Kit::headless();
    let cues = kit.load_str("filters.json", EXAMPLES).unwrap();
    let mut shown = Vec::with_capacity(64);
    let mut round = || {
        cues.iter().for_each(|cue| _ = kit.play(*cue, on(1)));
        kit.update(0.1);
        shown.clear();
        gather_passes(&kit, Target::SCREEN, false, |_| false, &mut shown);
        assert!(shown.len() > 8 && Style::of(&kit, 1.into()).unwrap().has_settings());
        kit.stop_all();
    };
    round();
    assert_eq!(allocation_counter::measure(round).count_total, 0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_play_gives_finite_levels_and_lamps(numbers in prop::array::uniform5(prop::num::f32::ANY), step in 0.0f32..0.25) {
        let [x, y, intensity, size, duration] = numbers;
        let mut kit = Kit::headless();
        kit.set_reporter(|_| {});
        for cue in kit.load_str("filters.json", EXAMPLES).unwrap() {
            kit.play(cue, on(1).at(Vec2::new(x, y)).intensity(intensity).size(size));
            kit.play(cue, on(1).duration(duration));
        }
        kit.update(step);
        for pass in passes(&kit, 1).into_iter().chain(passes(&kit, Target::SCREEN)) {
            prop_assert!(pass.values.iter().chain([&pass.level, &pass.reach]).all(|number| number.is_finite()), "{pass:?}");
        }
        prop_assert!(kit.lights().lamps().all(|lamp| (lamp.position + lamp.brightness).is_finite()));
    }
}
