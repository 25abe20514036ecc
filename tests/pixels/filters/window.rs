//! Windows of other sizes, densities and drivers.

use std::cell::RefCell;
use std::process::Command;

use feel_kit::prelude::*;
use feel_kit::render::backend::GpuCounts;
use macroquad::prelude::*;

use super::*;
use crate::shot::{HEIGHT, WIDTH, square};

/// The test that [`resize_often`] runs ahead of, since resizing takes frames.
pub const RESIZING: &str =
    "pixels::filters::filters_follow_a_resized_window_and_its_targets_do_not_pile_up";

/// What one size of window showed.
struct Sighting {
    window: Vec2,
    /// The boxes around the ring, the outlined sprite and what the letterbox left.
    boxes: [Option<Rect>; 3],
    counts: GpuCounts,
    /// The pages that the process holds. A software driver keeps its targets among them.
    resident: usize,
}

thread_local! {
    static SIGHTINGS: RefCell<Vec<Sighting>> = RefCell::default();
}

const MARKER: Vec2 = vec2(70.0, 90.0);

fn marked_kit() -> Kit {
    let mut kit = Kit::new().unwrap();
    let ring = shockwave().speed(100.0).wavelength(8.0).amplitude(0.0).brightness(2.0);
    let held = state(parallel((outline().color(PURE_RED), letterbox().size(0.125))));
    start(&mut kit, parallel((ring, held)), on(1).at(MARKER));
    kit.update(0.25);
    kit
}

fn sight(kit: &mut Kit) -> Sighting {
    let green = Color::new(0.0, 0.4, 0.0, 1.0);
    let shot = frame(kit, green, |kit| kit.draw_sprite(1, &square(10, BLACK), MARKER));
    let logical = |it: Rect| {
        let dpi = screen_dpi_scale();
        Rect::new(it.x / dpi, it.y / dpi, it.w / dpi, it.h / dpi)
    };
    let memory = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let resident = memory.split(' ').nth(1).map_or(0, |pages| pages.parse().unwrap());
    let boxes =
        [shot.bounds(|[_, green, _]| green > 110), shot.bounds(is_red), shot.bounds(is_lit)];
    Sighting {
        window: vec2(screen_width(), screen_height()),
        boxes: boxes.map(|it| it.map(logical)),
        counts: kit.gpu_counts(),
        resident,
    }
}

#[track_caller]
fn assert_in_place(Sighting { window, boxes, .. }: &Sighting) {
    let [ring, sprite, lit] = boxes.map(Option::unwrap);
    assert!(
        ring.center().distance(MARKER) < 0.6 && (ring.w - 58.0).abs() < 1.1,
        "{ring:?} in {window}"
    );
    assert_eq!(sprite, Rect::new(63.0, 83.0, 14.0, 14.0));
    assert!(lit.size().abs_diff_eq(*window * vec2(1.0, 0.75), 2.0), "{lit:?} in {window}");
}

async fn resize(width: u32, height: u32) {
    request_new_screen_size(width as f32, height as f32);
    for _ in 0..100 {
        next_frame().await;
        if screen_width() == width as f32 {
            break;
        }
    }
    // The driver takes up the new size at its next swap.
    next_frame().await;
}

pub async fn resize_often() {
    let mut kit = marked_kit();
    for round in 0..500 {
        resize(160 + round * 7 % 64, 136 + round % 5 * 8).await;
        if round % 50 == 49 {
            SIGHTINGS.with_borrow_mut(|sightings| sightings.push(sight(&mut kit)));
        } else {
            kit.begin();
            kit.end();
        }
    }
    resize(WIDTH, HEIGHT).await;
}

pub fn filters_follow_a_resized_window_and_its_targets_do_not_pile_up() {
    let sightings = SIGHTINGS.take();
    sightings.iter().for_each(assert_in_place);
    let (first, last) = (&sightings[0], &sightings[9]);
    assert_ne!(first.window, last.window);
    assert_eq!(last.counts.targets_made - first.counts.targets_made, 450 * 5);
    assert_eq!(last.counts.shaders_made, first.counts.shaders_made);
    assert!(
        last.resident < first.resident + 10_000,
        "from {} to {} pages",
        first.resident,
        last.resident
    );
}

/// [`crate::density`] runs it on a dense screen too.
pub fn filters_keep_their_logical_sizes_at_any_density() {
    assert_in_place(&sight(&mut marked_kit()));
}

pub fn all_draws_on_a_driver_with_no_instancing() {
    let tests = [
        "quads_blend",
        "every_built_in_image",
        "shapes_have",
        "any_density",
        "hundred_lights",
        "text_is_upright",
    ];
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output = again
        .args(tests)
        .env("MESA_GL_VERSION_OVERRIDE", "2.1")
        .env_remove("FEEL_SHOTS")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("6 passed, 0 failed"), "{output:?}");
}
