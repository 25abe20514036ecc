//! Lights and warps: the two things that rework the scene around a point.

use bytemuck::{Pod, Zeroable};
use feel::{Error, Player, Rgba};
use macroquad::miniquad::VertexFormat::Float4;
use macroquad::prelude::{Affine2, Vec2, vec2};

use super::Painter;
use super::gpu::{Blending, Gpu, Paint, ProgramSource, Surface, fragment, vectors};
use super::instances::Instancer;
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

/// A lamp as `shaders/lamp.vert` takes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Beam {
    center: Vec2,
    radius: f32,
    is_masked: f32,
    /// Its alpha is multiplied by its brightness.
    color: [f32; 4],
}

impl Beam {
    /// `None` for a lamp that is dark, or out of sight.
    fn of(lamp: &Lamp, gain: f32, surface: &Surface) -> Option<Self> {
        let (Affine2 { matrix2, .. }, mut color) = (surface.to_clip, lamp.color.0);
        color[3] *= lamp.brightness * gain;
        let reach = (matrix2.x_axis.abs() + matrix2.y_axis.abs()) * lamp.radius;
        let is_seen =
            surface.to_clip.transform_point2(lamp.position).abs().cmplt(reach + 1.0).all();
        let beam = Self { center: lamp.position, radius: lamp.radius, is_masked: 0.0, color };
        (is_seen && color[3] > 0.0).then_some(beam)
    }
}

pub struct Lighting {
    lamps: Instancer,
    beams: Vec<Beam>,
    shadows: Vec<Vertex>,
}

impl Lighting {
    pub fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        let source = ProgramSource {
            name: "lamp",
            vertex: include_str!("shaders/lamp.vert"),
            fragment: &fragment(&[include_str!("shaders/lamp.frag")]),
            streams: &[],
            uniforms: vectors("View", 3),
            samplers: &["Scene", "Shadows"],
        };
        let lamps = Instancer::new(gpu, source, &[("circle", Float4), ("shine", Float4)])?;
        Ok(Self { lamps, beams: Vec::with_capacity(Lights::DEFAULT_BUDGET), shadows: Vec::new() })
    }
}

impl Painter {
    /// Dims the scene to the ambient colour, and adds what each light shows of it.
    pub(super) fn light_scene(&mut self, player: &Player) {
        let Some(lights) = player.service::<Lights>() else { return };
        let (stage, Lighting { lamps, beams, shadows }) = (&mut self.stage, &mut self.lighting);
        let surface = stage.surface;
        let beam_of = |lamp| Some((lamp, Beam::of(lamp, lights.gain, &surface)?));
        let mut seen = lights.lamps().filter_map(beam_of).peekable();
        let is_dim = lights.ambient != Rgba::WHITE;
        if !is_dim && seen.peek().is_none() {
            return;
        }
        let scene = stage.copy_scene(&surface);
        if is_dim {
            let dimmed = Inputs { color: lights.ambient, ..Inputs::new(Job::Scale, scene) };
            stage.run(&surface, Blending::ReplaceColor, &dimmed);
        }
        let (space, mask) = (player.space(), stage.targets.pool[1].sheet);
        let Affine2 { matrix2, translation } = surface.to_clip;
        let (half, texels) = (surface.size / 2.0, [scene.size.recip(), mask.size.recip()]);
        let paint = Paint {
            textures: &[scene.texture, mask.texture],
            uniforms: &[matrix2.x_axis, matrix2.y_axis, translation, half, texels[0], texels[1]],
            // The order of lights then makes no difference.
            blending: Blending::Screen,
        };
        beams.clear();
        for (lamp, beam) in seen {
            shadows.clear();
            if lamp.shadow {
                shadows.extend(
                    lights.walls.iter().filter_map(|wall| shadow_of(lamp, *wall)).flatten(),
                );
            }
            if shadows.is_empty() {
                beams.push(beam);
            } else if let Some((region, _)) = circle(&surface, lamp.position, lamp.radius, 1.0) {
                stage.clear(&region, 1);
                let (onto, unused) = (surface.in_pass(stage.targets.pool[1].pass), scene.texture);
                stage.geometry.draw(
                    &mut stage.gpu,
                    &onto,
                    &space,
                    unused,
                    Geometry::Triangles(shadows),
                );
                lamps.draw(&mut stage.gpu, &surface, paint, &[Beam { is_masked: 1.0, ..beam }]);
            }
        }
        lamps.draw(&mut stage.gpu, &surface, paint, beams);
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
