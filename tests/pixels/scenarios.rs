//! Faults that users of other libraries have met, where they cross several parts of the kit.

use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::shot::Shot;

crate::tests!(
    the_first_play_of_a_catalogue_cue_makes_no_shader_or_target,
    a_dissolved_sprite_stays_away_while_the_rest_of_its_death_plays,
    an_offset_sprite_squashes_about_its_feet_and_retires_where_it_stood,
);

const MIDDLE: Vec2 = vec2(320.0, 180.0);

fn frame(kit: &mut Kit, draw: impl FnOnce(&mut Kit)) {
    kit.begin();
    clear_background(BLACK);
    draw(kit);
    kit.end();
}

/// The box around all that a frame shows.
fn lit(kit: &mut Kit, draw: impl FnOnce(&mut Kit)) -> Option<Rect> {
    frame(kit, draw);
    Shot::take().bounds(|pixel| pixel != [0; 3])
}

fn the_first_play_of_a_catalogue_cue_makes_no_shader_or_target() {
    let shader = || ShaderSource::Glsl {
        vertex: "#version 100\nattribute vec2 position; void main() { gl_Position = position.xyxy; }",
        fragment: "#version 100\nvoid main() { gl_FragColor = vec4(0.0); }",
    };
    let _own = [(); 16].map(|()| load_material(shader(), Default::default()).unwrap());
    let mut kit = Kit::new().unwrap();
    let slime = kit.builtin_texture("slime");
    let scene = |kit: &mut Kit| frame(kit, |kit| kit.draw_sprite(1, &slime, MIDDLE));
    scene(&mut kit);
    let warm = kit.gpu_counts();
    for entries in ENTRIES.chunks(8) {
        for entry in entries {
            kit.play(entry.name, on(1)).accepted().expect(entry.name);
        }
        for step in [0.03, 0.1, 0.2, 0.25, 0.25, 0.05] {
            kit.update(step);
            scene(&mut kit);
        }
        kit.clear_level();
    }
    let counts = kit.gpu_counts();
    assert!(counts.offscreen_passes > warm.offscreen_passes + 20);
    assert_eq!((counts.shaders_made, counts.targets_made), (warm.shaders_made, warm.targets_made));
}

fn a_dissolved_sprite_stays_away_while_the_rest_of_its_death_plays() {
    let mut kit = Kit::new().unwrap();
    let slime = kit.builtin_texture("slime");
    let number = damage_number().offset((0.0, -900.0));
    kit.define("hit", parallel((number, glow().duration(0.8)))).unwrap();
    for (seconds, frames_shown) in [(0.5, 3), (0.1, 1)] {
        kit.define("death", dissolve().duration(seconds)).unwrap();
        frame(&mut kit, |kit| kit.draw_sprite(1, &slime, MIDDLE));
        kit.play("hit", on(1));
        kit.play("death", on(1));
        kit.retire(1);
        for frame in 0..4 {
            assert_eq!(kit.retiring().count(), 1);
            assert_eq!(lit(&mut kit, |_| {}).is_some(), frame < frames_shown, "frame {frame}");
            kit.update(0.2);
        }
        kit.clear_level();
    }
}

fn an_offset_sprite_squashes_about_its_feet_and_retires_where_it_stood() {
    let mut kit = Kit::new().unwrap();
    let block = crate::shot::square(40, WHITE);
    let (pivot, offset) = (Some(vec2(0.5, 1.0)), vec2(0.0, 20.0));
    let params = SpriteParams { pivot, offset, ..Default::default() };
    let draw = |kit: &mut Kit| kit.draw_sprite_ex(1, &block, MIDDLE, params);
    assert_eq!(lit(&mut kit, draw), Some(Rect::new(300.0, 160.0, 40.0, 40.0)));
    assert_eq!(kit.position(1), Some(MIDDLE));

    kit.define("flat", state(scale_punch().scale((1.0, 0.5))).release(100.0)).unwrap();
    kit.play("flat", on(1));
    let squashed = Some(Rect::new(300.0, 180.0, 40.0, 20.0));
    assert_eq!(lit(&mut kit, draw), squashed);
    kit.retire(1);
    assert_eq!(lit(&mut kit, |_| {}), squashed);
}
