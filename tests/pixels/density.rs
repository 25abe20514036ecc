//! A screen with two physical pixels to each logical one. X11 takes that from `Xft.dpi`.

use std::process::Command;

use feel_kit::prelude::*;
use macroquad::prelude::*;
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::{connection::Connection, wrapper::ConnectionExt};

use crate::shot::{HEIGHT, Shot, WIDTH};

crate::tests![a_dense_screen_shows_the_same_picture_with_four_times_the_pixels];

/// In the process on the dense screen: the file with the usual screen's picture.
const USUAL_PICTURE: &str = "FEEL_USUAL_PICTURE";

/// Makes the screen dense, if this is the process that was given one of its own for that.
/// The setting lasts as long as the result.
pub fn prepare_screen() -> Option<impl Sized> {
    std::env::var_os(USUAL_PICTURE)?;
    let (server, screen) = x11rb::connect(None).unwrap();
    let (root, name) = (server.setup().roots[screen].root, AtomEnum::RESOURCE_MANAGER);
    let setting = b"Xft.dpi:\t192\n";
    let change = server.change_property8(PropMode::REPLACE, root, name, AtomEnum::STRING, setting);
    change.unwrap().check().unwrap();
    Some(server)
}

/// Something of every kind: the whole window, and then its lower right quarter as a second view.
fn scene() -> Shot {
    let mut kit = Kit::new().unwrap();
    let slime = kit.builtin_texture("slime");
    kit.lights_mut().walls.push([vec2(150.0, 60.0), vec2(150.0, 100.0)]);
    let held =
        state(parallel((outline().color(RED), light().radius(90.0).shadow(true), vignette())));
    let cues: [(Node, Vec2); 4] = [
        (held.into(), vec2(100.0, 80.0)),
        (parallel((damage_number(), impact_ring())).into(), vec2(260.0, 110.0)),
        (parallel((axis_blur(), shockwave())).into(), vec2(420.0, 70.0)),
        (particle_burst(particle().kind(ParticleKind::Chip)).into(), vec2(140.0, 260.0)),
    ];
    let places = cues.each_ref().map(|(_, place)| *place);
    for (key, (effect, place)) in (0..).zip(cues) {
        let cue = kit.define(&format!("cue{key}"), effect).unwrap();
        kit.place(key, place);
        kit.play(cue, on(key).value(42));
    }
    kit.update(0.1);
    let draw = |kit: &mut Kit| {
        (0..).zip(places).for_each(|(key, place)| kit.draw_sprite(key, &slime, place));
        kit.end();
    };
    kit.begin();
    clear_background(Color::new(0.2, 0.2, 0.3, 1.0));
    draw(&mut kit);
    let (size, dpi) = (uvec2(WIDTH, HEIGHT).as_vec2(), screen_dpi_scale());
    let [width, height] = (size * dpi / 2.0).as_ivec2().to_array();
    let viewport = Some((width, 0, width, height));
    kit.begin_with(&Camera2D {
        target: size / 2.0,
        zoom: 2.0 / size,
        viewport,
        ..Default::default()
    });
    draw(&mut kit);
    assert!(kit.world_to_screen(size / 2.0).abs_diff_eq(size * 0.75, 0.01));
    Shot::take()
}

/// The mean colour of each square of `side` pixels.
fn blocks(pixels: &[[u8; 3]], width: usize, side: usize) -> Vec<Vec3> {
    let mut means = vec![Vec3::ZERO; pixels.len() / (side * side)];
    for (index, pixel) in pixels.iter().enumerate() {
        let block = index / width / side * (width / side) + index % width / side;
        means[block] += Vec3::from(pixel.map(f32::from)) / (side * side) as f32;
    }
    means
}

fn a_dense_screen_shows_the_same_picture_with_four_times_the_pixels() {
    let shot = scene();
    if let Some(path) = std::env::var_os(USUAL_PICTURE) {
        assert_eq!((screen_dpi_scale(), shot.width), (2.0, 2 * WIDTH as usize));
        let usual = std::fs::read(path).unwrap();
        let usual = blocks(usual.as_chunks().0, WIDTH as usize, 8);
        let pairs = usual.iter().zip(blocks(&shot.pixels, shot.width, 16));
        let worst =
            pairs.map(|(usual, dense)| (*usual - dense).abs().max_element()).fold(0.0, f32::max);
        return assert!(worst < 16.0, "a block differs by {worst}");
    }
    let picture = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&picture, shot.pixels.as_flattened()).unwrap();
    let output = Command::new("xvfb-run")
        .args(["-a", "-s", "-screen 0 1280x720x24"])
        .arg(std::env::current_exe().unwrap())
        .args(["a_dense_screen", "any_density"])
        .env(USUAL_PICTURE, picture.path())
        .output()
        .expect("xvfb-run is needed: run `scripts/setup --xvfb`");
    assert!(String::from_utf8_lossy(&output.stdout).contains("2 passed, 0 failed"), "{output:?}");
}
