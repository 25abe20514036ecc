//! Lights and warps: the two things that rework the scene around a point.

use feel::{Player, Rgba};
use macroquad::prelude::{Affine2, Vec2, vec2};

use super::Painter;
use super::gpu::{Blending, Surface};
use super::passes::{Inputs, Job};
use crate::draw::{Blend, Geometry, Vertex};
use crate::lights::{Lamp, Lights};

/// The most warps in one frame.
const MOST_WARPS: usize = 64;

/// How far a warp of strength 1 moves the scene, as a share of its radius.
const WARP_PUSH: f32 = 0.14;

/// The part of `surface` that a circle covers, and the map to it from the unit circle with +y down.
fn circle(surface: &Surface, center: Vec2, radius: f32, down: f32) -> Option<(Surface, Affine2)> {
    let to_pixels = surface.to_pixels()
        * Affine2::from_scale_angle_translation(vec2(1.0, down) * radius, 0.0, center);
    let extent =
        (to_pixels.x_axis * to_pixels.x_axis + to_pixels.y_axis * to_pixels.y_axis).powf(0.5);
    let region =
        surface.around([to_pixels.translation - extent, to_pixels.translation + extent], 0.0)?;
    (to_pixels.is_finite() && to_pixels.matrix2.determinant().is_normal())
        .then_some((region, to_pixels))
}

impl Painter {
    /// Dims the scene to the ambient colour, and adds what each light shows of it.
    pub(super) fn light_scene(&mut self, player: &Player) {
        let Some(lights) = player.service::<Lights>() else { return };
        let (surface, space) = (self.stage.surface, player.space());
        let mut lamps = lights
            .lamps()
            .filter(|lamp| lamp.brightness * lights.gain > 0.0)
            .filter_map(|lamp| {
                Some((lamp, circle(&surface, lamp.position, lamp.radius, space.down())?))
            })
            .peekable();
        let is_dim = lights.ambient != Rgba::WHITE;
        if !is_dim && lamps.peek().is_none() {
            return;
        }
        let scene = self.stage.copy_scene(&surface);
        if is_dim {
            self.stage.run(
                &surface,
                Blending::ReplaceColor,
                &Inputs { color: lights.ambient, ..Inputs::new(Job::Scale, scene) },
            );
        }
        let mask = self.stage.targets.pool[1].sheet;
        for (lamp, (region, to_pixels)) in lamps {
            self.shadows.clear();
            let walls = lights.walls.iter().filter(|_| lamp.shadow);
            self.shadows.extend(walls.filter_map(|wall| shadow_of(lamp, *wall)).flatten());
            let stage = &mut self.stage;
            if !self.shadows.is_empty() {
                stage.clear(&region, 1);
                let (onto, unused) = (surface.in_pass(stage.targets.pool[1].pass), scene.texture);
                stage.geometry.draw(
                    &mut stage.gpu,
                    &onto,
                    &space,
                    unused,
                    Geometry::Triangles(&self.shadows),
                );
            }
            let level = lamp.brightness * lights.gain;
            let inputs = Inputs {
                extra: mask,
                to_pixels,
                level,
                color: lamp.color,
                ..Inputs::new(Job::Light, scene)
            };
            stage.run(
                &region,
                Blending::Screen,
                &inputs.values(&[(!self.shadows.is_empty()).into()]),
            );
        }
    }

    /// Adds up the list's warps in a field, and moves the scene by it.
    pub(super) fn warp_scene(&mut self, player: &Player) {
        let (surface, down) = (self.stage.surface, player.space().down());
        let seen =
            self.list.warps().iter().filter(|warp| warp.strength.is_finite()).filter_map(|warp| {
                let push = warp.strength * WARP_PUSH * warp.radius * surface.zoom();
                Some((warp, push, circle(&surface, warp.center, warp.radius, down)?))
            });
        let warps = seen.clone().take(MOST_WARPS);
        // Room for two at their strongest to overlap.
        let longest = 2.0 * warps.clone().map(|(_, push, _)| push.abs()).fold(0.0, f32::max);
        let corners = warps
            .clone()
            .flat_map(|(.., (region, _))| [region.corner, region.corner + region.size]);
        let Some(region) = surface.around(corners, longest).filter(|_| longest > 0.0) else {
            return;
        };
        let stage = &mut self.stage;
        stage.gpu.counts.dropped += seen.skip(MOST_WARPS).count() as u64;
        let scene = stage.copy_scene(&region);
        let field = stage.clear(&region, 1);
        for (warp, push, (region, to_pixels)) in warps {
            let inputs = Inputs {
                to_pixels,
                seconds: warp.seconds % 3600.0,
                ..Inputs::new(Job::WarpField, scene)
            };
            let onto = Surface { pass: field.pass, ..region };
            stage.run(
                &onto,
                Blending::Add,
                &inputs.values(&[f32::from(warp.kind as u8), push / longest]),
            );
        }
        let inputs = Inputs { extra: stage.targets.pool[1].sheet, ..Inputs::new(Job::Warp, scene) };
        stage.run(&region, Blending::ReplaceColor, &inputs.values(&[longest]));
    }
}

/// The triangles that `wall` hides from `lamp`, if it is within reach.
fn shadow_of(lamp: &Lamp, wall: [Vec2; 2]) -> Option<[Vertex; 9]> {
    let [from, to] = wall.map(|end| end - lamp.position);
    let line = to - from;
    let nearest = from + line * (-from.dot(line) / line.length_squared()).clamp(0.0, 1.0);
    let (left, right) = (from.try_normalize()?, to.try_normalize()?);
    // A third ray between the ends keeps the far edge beyond the light, however near the wall is.
    let middle = (left + right).try_normalize().filter(|_| nearest.length() < lamp.radius)?;
    let far = 1.5 * lamp.radius.max(from.length()).max(to.length());
    let corners =
        [from, left * far, middle * far, from, middle * far, to, to, middle * far, right * far];
    Some(corners.map(|corner| Vertex::flat(lamp.position + corner, Rgba::WHITE, Blend::Alpha)))
}
