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
        Geometry::Triangles(corners) => corners.to_vec(),
        Geometry::Glyphs(glyphs) => glyphs.iter().flat_map(corners_of).collect(),
        Geometry::Quads(_) => Vec::new(),
    });
    triangles.collect()
}

fn corners_of(glyph: &feel_kit::render::draw::Glyph) -> [Vertex; 6] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y].map(|corner| {
        let position = glyph.origin + glyph.sides[0] * corner.x + glyph.sides[1] * corner.y;
        let uv = glyph.uv[0] + (glyph.uv[1] - glyph.uv[0]) * corner;
        let color = Rgba(glyph.fill[corner.y as usize].map(|part| f32::from(part) / 255.0));
        Vertex::textured(position, uv, color, Blend::Alpha)
    })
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
