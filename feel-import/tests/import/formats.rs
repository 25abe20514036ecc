//! Each format against its own numbers.

use std::io::Write;

use base64::Engine;
use feel::{Category, CueFile, Name, Vec2, at, vec2};
use feel_import::pixels::{Picture, encode};
use feel_import::{GooUnits, ImageFile, View, recipe};
use feel_particles::{Emitter, Particle};
use feel_render::draw::{Canvas, Geometry};
use feel_render::visuals::VisualCounts;

use crate::{Rig, assert_near, dot, file};

fn first_type(rig: &Rig, emitter: &str) -> Particle {
    rig.player.asset::<Emitter>(&Name::new(emitter)).unwrap().0.particles.0[0].clone()
}

fn image_size(rig: &mut Rig, name: &str) -> Vec2 {
    Canvas::of(&mut rig.player).image(name).unwrap().pixels
}

#[test]
fn recipe_sparks_stay_in_their_cone_on_either_side() {
    for side in [1.0, -1.0] {
        let mut rig = Rig::with("r.json", file("recipe.json"));
        rig.player.play("cleave", at((0.0, 0.0)).direction((side, 0.0)));
        let sparks = rig.run(1e-5);
        assert_eq!(sparks.len(), 32);
        let angles =
            sparks.iter().map(|spark| spark.velocity.y.atan2(spark.velocity.x * side).abs());
        assert!((35.0..45.01).contains(&angles.fold(0.0, f32::max).to_degrees()));
        assert!(sparks.iter().all(|spark| (239.9..480.1).contains(&spark.velocity.length())));
    }
}

#[test]
fn a_recipe_slows_time_only_for_a_play_that_accepts_it() {
    let mut rig = Rig::with("r.json", file("recipe.json"));
    rig.player.play("cleave", at((0.0, 0.0)));
    assert_near(rig.player.update(0.1), 0.1, 1e-6);
    rig.player.play("cleave", at((0.0, 0.0)).accept(Category::Time));
    assert_near(rig.player.update(0.1), 0.025, 1e-6);
}

#[test]
fn a_recipe_has_the_parts_that_it_gives_and_survives_being_written() {
    let text = Rig::new().load("r.json", file("recipe.json")).unwrap().cues.to_json().unwrap();
    let bare = Rig::new().load("r.json", r#"{"name": "a"}"#).unwrap().cues.to_json().unwrap();
    for leaf in [
        "particle_burst",
        "growing_sprite",
        "sound",
        "camera_shake",
        "light",
        "chromatic",
        "zoom_blur",
    ] {
        assert!(text.contains(leaf) && !bare.contains(leaf), "{leaf}");
    }
    let list = format!(r#"[{}, {{"name": "b", "shak": 1}}]"#, file("recipe.json"));
    let (recipes, warnings) = recipe::parse("r.json", &list).unwrap();
    assert!(warnings[0].contains("did you mean `shake`"), "{warnings:?}");
    assert_eq!(recipe::parse("r.json", &recipe::to_json(&recipes)).unwrap(), (recipes, vec![]));
}

#[test]
fn a_re2d_spread_is_a_velocity_jitter_in_either_view() {
    for (view, middle) in [(View::Side, vec2(100.0, -300.0)), (View::TopDown, vec2(100.0, 200.0))] {
        let mut rig = Rig::new();
        (rig.importer.view, rig.importer.literal) = (view, true);
        assert_eq!(rig.load("b.json", file("bundle.json")).unwrap().warnings, [""; 0]);
        let offsets =
            rig.play("b", 1e-5).into_iter().map(|particle| (particle.velocity - middle).abs());
        let widest = offsets.fold(Vec2::ZERO, Vec2::max);
        assert!(widest.min_element() > 42.0 && widest.max_element() < 45.01, "{widest}");
        let counts = VisualCounts::of(&rig.player);
        assert_eq!(
            [counts.cards.live, counts.trails.live, counts.decals.live, counts.distorting_cards],
            [1; 4]
        );
        // Positive gravity pulls down: 300 - 320 / 2 after a second.
        let later = rig.run(1.0);
        let heights =
            later.iter().map(|one| if view == View::Side { -one.position.y } else { one.height });
        assert_near(heights.sum::<f32>() / 200.0, 140.0, 6.0);
    }
}

#[test]
fn a_re2d_direction_is_normalised_and_a_spawn_is_capped() {
    let aimed = r#"{"particles": [{"speed": 100, "dirX": -3, "dirH": 9, "dirZ": 4}]}"#;
    let velocity = Rig::with("b.json", aimed).play("b", 0.01)[0].velocity;
    assert!(velocity.abs_diff_eq(vec2(-60.0, -80.0) * 2.5, 1e-3), "{velocity}");
    let many = r#"{"particles": [{"count": 4000}, {"count": 4000}]}"#;
    assert_eq!(Rig::with("b.json", many).play("b", 0.01).len(), 4096);
}

#[test]
fn a_manifest_loads_what_it_can() {
    let mut rig = Rig::new();
    for (path, text) in [
        ("game/assets/vfx/a/one.json", "{}"),
        ("game/assets/vfx/a/two.json", "{}"),
        ("game/assets/vfx/bad.json", "["),
    ] {
        rig.importer.files.supply(path, text);
    }
    let manifest = r#"{"format": "r2d-vfx-pack", "version": 1, "categories": {"a": [
        {"name": "one", "path": "assets/vfx/a/one.json"}, {"name": "moved", "path": "old/fx/a/two.json"},
        {"name": "bad", "path": "assets/vfx/bad.json"}, {"name": "gone", "path": "assets/gone.json"},
        {"name": "out", "path": "assets/../../out.json"}]}}"#;
    let imported = rig.load("game/assets/vfx/pack.json", manifest).unwrap();
    assert_eq!(
        Vec::from_iter(imported.cues.cues.iter().map(|cue| cue.0.as_str())),
        ["one", "moved"]
    );
    assert_eq!(imported.warnings.len(), 3);
    assert!(imported.warnings[2].contains("leaves the asset root"));
}

#[test]
fn a_goo_rate_of_a_fiftieth_is_one_a_second_and_90_degrees_is_up() {
    let mut rig = Rig::with("fx.xml", file("fx.xml"));
    let particles = rig.play("geyser", 5.5);
    let later = rig.run(10.0);
    assert_eq!(later.len() - particles.len(), 10);
    assert!(particles[0].velocity.abs_diff_eq(vec2(0.0, -100.0), 1e-3));
    assert_near(first_type(&rig, "geyser").sways[0].frequency.max, 1.0, 1e-6);
    assert_near(first_type(&rig, "drizzle").gravity.unwrap().y, 25.0, 1e-4);
}

#[test]
fn a_dampened_goo_burst_flies_as_far_as_its_ticks_would() {
    let particles = Rig::with("fx.xml", file("fx.xml")).play("puff", 3.0);
    assert_eq!(particles.len(), 9);
    assert_near(particles[0].position.x, (1..150).map(|tick| 4.0 * 0.9_f32.powi(tick)).sum(), 0.01);
}

#[test]
fn the_sequels_units_are_told_from_the_file_or_chosen() {
    let effect = r#"<particleeffect name="e"><particle image="A" scale="0.009" speed="0.065"/></particleeffect>"#;
    let mut rig = Rig::with("fx.xml", effect);
    assert_near(first_type(&rig, "e").speed.unwrap().max, 325.0, 1e-3);
    rig.importer.goo_units = Some(GooUnits::First);
    rig.load("fx.xml", effect).unwrap();
    assert_near(first_type(&rig, "e").speed.unwrap().max, 3.25, 1e-5);
}

#[test]
fn a_sequels_trail_is_a_ribbon_behind_its_owner() {
    let file = r#"<effects><traileffect name="t" size="0.5" color="255 0  0 255" fadetime="3"/></effects>"#;
    let mut rig = Rig::with("fx.xml", file);
    rig.player.play("t", feel::on(1));
    for step in 0..=120_u8 {
        rig.player.place(1, (f32::from(step) * 5.0, 0.0));
        rig.player.update(1.0 / 60.0);
    }
    let list = rig.list();
    let Some(Geometry::Triangles(corners)) = list.batches().next().map(|batch| batch.geometry)
    else {
        panic!("no ribbon is drawn");
    };
    let (least, most) = corners.iter().fold((Vec2::MAX, Vec2::MIN), |(least, most), corner| {
        (least.min(corner.position), most.max(corner.position))
    });
    assert!(least.x < 20.0 && most.x >= 595.0, "{least} {most}");
    assert_near(most.y - least.y, 16.0, 3.0);
    assert!(corners.iter().all(|corner| corner.color[..3] == [255, 0, 0]));
}

#[test]
fn re2d_specks_are_made_visible_unless_the_import_is_literal() {
    let bundle = r#"{"particles": [{"count": 5, "size": 1, "alpha": 0.25, "vh": -100, "collision": "despawn"}]}"#;
    let drawn = |literal: bool| {
        let mut rig = Rig::new();
        rig.importer.literal = literal;
        rig.load("rain.json", bundle).unwrap();
        assert!(
            rig.play("rain", 0.1)
                .iter()
                .all(|drop| drop.velocity.abs_diff_eq(vec2(0.0, 100.0), 0.01))
        );
        let list = rig.list();
        let Geometry::Quads(quads) = list.batches().next().unwrap().geometry else { panic!() };
        (
            quads.len(),
            quads[0].size.y.round(),
            quads[0].color[3],
            quads[0].center == quads[1].center,
        )
    };
    assert_eq!([drawn(true), drawn(false)], [(5, 1.0, 64, true), (5, 54.0, 128, false)]);
}

#[test]
fn a_goo_mod_finds_its_images_and_stands_in_for_the_games() {
    let wrap = |inner: &str| {
        format!(r#"<xsl:transform xmlns:xsl="x"><xsl:copy>{inner}</xsl:copy></xsl:transform>"#)
    };
    let mut rig = Rig::new();
    let resources =
        wrap(r#"<SetDefaults path="res/fx" idprefix="MIST_"/><Image id="A" path="a"/>"#);
    rig.importer.files.supply("mod/merge/properties/resources.xml.xsl", resources);
    rig.importer.files.supply("mod/override/res/fx/a.png", dot());
    let effects = wrap(file("fx.xml").split_once("?>").unwrap().1);
    let imported = rig.load("mod/merge/properties/fx.xml.xsl", effects).unwrap();
    assert_eq!((imported.cues.cues.len(), imported.warnings.len()), (3, 1));
    assert_eq!(
        ["MIST_A", "MIST_B"].map(|id| image_size(&mut rig, id)),
        [vec2(80.0, 40.0), vec2(64.0, 64.0)]
    );
}

#[test]
fn an_image_follows_its_definition_through_replacement_and_removal() {
    let mut rig = Rig::new();
    for width in 1..20 {
        let png = encode(&Picture::paint(width, 1, false, |_| feel::Rgba::WHITE)).unwrap();
        let image = (Name::new("a"), ImageFile::embedding(&png).into());
        rig.player.load_cues("f", &CueFile { cues: vec![], assets: vec![image] }).unwrap();
        assert_eq!(image_size(&mut rig, "a").x, f32::from(width));
        if width % 3 == 0 {
            rig.player.load_cues("f", &CueFile::default()).unwrap();
        }
    }
}

#[test]
fn xml_is_read_in_any_encoding() {
    let text = file("fx.xml").replace("geyser", "café");
    let latin = Vec::from_iter(text.chars().map(|letter| letter as u8));
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [latin, utf16, format!("\u{feff}\n{}", text.replace('\n', "\r\n")).into()] {
        assert_eq!(Rig::new().load("fx.xml", bytes).unwrap().cues.cues[0].0.as_str(), "café");
    }
}

#[test]
fn a_pex_has_y_down_and_a_plist_has_it_up() {
    for (name, down) in [("jet.pex", 1.0), ("jet.plist", -1.0)] {
        let particles = Rig::with(name, file(name)).play("jet", 1.0);
        assert_near(particles.len() as f32, 50.0, 1.0);
        for particle in particles {
            assert_near(particle.velocity.y, down * (100.0 + 40.0 * particle.age), 0.01);
        }
    }
}

#[test]
fn a_radial_emitter_starts_opposite_its_angle_and_closes_in() {
    let radial =
        r#"<emitterType value="1"/><maxRadius value="80"/><rotatePerSecond value="180"/><speed"#;
    let rig = Rig::with("jet.pex", &file("jet.pex").replace("<speed", radial));
    let orbit = first_type(&rig, "jet").orbit.unwrap();
    assert_eq!([orbit.radius.max, orbit.end_radius.unwrap().max], [80.0, 0.0]);
    assert_near(orbit.angle.max.to_degrees(), 270.0, 1e-3);
    assert_near(orbit.speed.max.to_degrees(), 180.0, 1e-3);
}

#[test]
fn an_embedded_texture_is_used_and_a_damaged_one_is_stood_in_for() {
    let mut tiff = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut tiff).unwrap();
    encoder.write_image::<tiff::encoder::colortype::RGBA8>(3, 2, &[200; 24]).unwrap();
    for (image, size, warnings) in
        [(dot(), 80.0, 0), (tiff.into_inner(), 3.0, 0), (dot()[..60].to_vec(), 64.0, 1)]
    {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        gzip.write_all(&image).unwrap();
        let data = base64::engine::general_purpose::STANDARD.encode(gzip.finish().unwrap());
        let text = file("jet.pex").replace("dot.png", &format!("gone.png\" data=\"\n{data}"));
        let mut rig = Rig::new();
        assert_eq!(rig.load("jet.pex", text).unwrap().warnings.len(), warnings);
        assert_eq!(image_size(&mut rig, "jet:texture").x, size);
    }
}

#[test]
fn a_macroquad_emitter_keeps_its_speeds_and_sizes_in_old_and_new_spellings() {
    let new = file("embers.json");
    let old = new
        .replace(r#"{ "Point": [] }"#, r#""Point""#)
        .replace(r#"{ "Additive": [] }"#, r#""Additive""#);
    let mut rig = Rig::new();
    assert_eq!(rig.load("e.json", new).unwrap().cues, rig.load("e.json", old).unwrap().cues);
    let particles = rig.play("e", 0.1);
    assert_eq!(particles.len(), 20);
    assert!(particles.iter().all(|particle| (-100.01..-49.99).contains(&particle.velocity.y)));
    assert_eq!(first_type(&rig, "e").size.unwrap().max, 8.0);
    let steady = Rig::with("e.json", r#"{"amount": 40, "lifetime": 2}"#).play("e", 1.0);
    assert_near(steady.len() as f32, 20.0, 1.0);
}

#[test]
fn a_flipbook_fades_in_squashes_and_steps_evenly_from_its_base() {
    for (seconds, frame, height, alpha) in
        [(0.1, 0, 23.0, 128), (0.2, 1, 26.0, 255), (0.3, 1, 23.0, 255), (0.95, 5, 20.0, 255)]
    {
        let mut rig = Rig::with("entry.json", file("entry.json"));
        rig.play("VFX_DOT", seconds);
        let list = rig.list();
        let Geometry::Triangles(corners) = list.batches().next().unwrap().geometry else {
            panic!()
        };
        let top = corners.iter().map(|corner| corner.position).fold(Vec2::MAX, Vec2::min);
        let bottom = corners.iter().map(|corner| corner.position).fold(Vec2::MIN, Vec2::max);
        assert!(
            top.abs_diff_eq(vec2(-10.0, -height), 0.01)
                && bottom.abs_diff_eq(vec2(10.0, 0.0), 0.01),
            "{top} {bottom}"
        );
        let uv = corners.iter().map(|corner| corner.uv).fold(Vec2::MAX, Vec2::min);
        assert!(
            uv.abs_diff_eq(vec2((frame % 4) as f32 / 4.0, (frame / 4) as f32 / 2.0), 0.01),
            "{uv}"
        );
        assert_near(corners[0].color[3].into(), alpha as f32, 1.0);
        rig.run(1.01 - seconds);
        assert_eq!(VisualCounts::of(&rig.player).cards.live, 0);
    }
}

#[test]
fn only_a_duration_that_judders_is_warned_of() {
    for (ms, warnings) in [(300, 0), (400, 1), (500, 0), (1000, 0)] {
        let entry = format!(r#"{{"id": "a", "src": "dot.png", "physics": {{"duration": {ms}}}}}"#);
        assert_eq!(Rig::new().load("a.json", entry).unwrap().warnings.len(), warnings, "{ms}");
    }
}

#[test]
fn a_flipbook_with_no_grid_plays_its_images_own_frames() {
    let mut rig = Rig::new();
    let leaf = feel_render::leaves::flipbook("builtin:billow").duration(1.0);
    rig.player.define("poof", leaf).unwrap();
    rig.play("poof", 0.75);
    let (list, image) = (rig.list(), feel_render::art::atlas::image("billow").unwrap());
    let Geometry::Triangles(corners) = list.batches().next().unwrap().geometry else { panic!() };
    assert!(corners.iter().any(|corner| corner.uv == image.uv(7)[0]));
}
