//! Tests of visuals that need no window. They read what is written into the draw list.

mod animation;
mod cards;
mod rules;
mod text;
mod trails;

use std::sync::{Arc, Mutex};

use feel_kit::prelude::*;
use feel_kit::render::draw::{DrawList, Geometry, Vertex};
use macroquad::prelude::{Rect, Vec2, vec2};

const OWNER: u64 = 1;
const HOME: Vec2 = vec2(100.0, 80.0);

/// A kit whose owner stands at [`HOME`], and in which any report fails the test.
fn stage() -> Kit {
    let mut kit = Kit::headless();
    kit.set_reporter(|line| panic!("{line}"));
    kit.place(OWNER, HOME);
    kit
}

fn playing(effect: impl Into<Node>) -> (Kit, Handle) {
    let mut kit = stage();
    kit.define("cue", cue(effect.into()).overlap(Overlap::Allow)).unwrap();
    let handle = kit.play("cue", on(OWNER));
    (kit, handle)
}

fn reports(kit: &mut Kit) -> Arc<Mutex<Vec<String>>> {
    let lines = Arc::<Mutex<Vec<String>>>::default();
    let sink = lines.clone();
    kit.set_reporter(move |line| sink.lock().unwrap().push(line.to_owned()));
    lines
}

#[track_caller]
fn assert_refused(effect: impl Into<Node>, expected: &str) {
    let error = stage().define("cue", effect.into()).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

fn list(kit: &mut Kit) -> DrawList {
    let mut list = DrawList::default();
    list.fill(kit);
    list
}

/// The corners of every triangle. Each rectangle has six.
fn drawn(kit: &mut Kit) -> Vec<Vertex> {
    let list = list(kit);
    let triangles = list.batches().flat_map(|batch| match batch.geometry {
        Geometry::Triangles(corners) => corners,
        Geometry::Quads(_) => &[],
    });
    triangles.copied().collect()
}

fn bounds(corners: &[Vertex]) -> Rect {
    let points =
        corners.iter().map(|corner| Rect::new(corner.position.x, corner.position.y, 0.0, 0.0));
    points.reduce(Rect::combine_with).expect("nothing is drawn")
}

fn opacity(corners: &[Vertex]) -> f32 {
    f32::from(corners.iter().map(|corner| corner.color[3]).max().unwrap_or(0)) / 255.0
}

#[track_caller]
fn assert_near(found: impl Into<Vec2>, expected: impl Into<Vec2>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) < 2e-3, "found {found}, expected {expected}");
}

#[track_caller]
fn assert_opacity(corners: &[Vertex], expected: f32) {
    let found = opacity(corners);
    assert!((found - expected).abs() < 0.003, "found {found}, expected {expected}");
}
