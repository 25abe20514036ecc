//! Drawing a sprite, a shape or a layer offscreen, so that filters can work on it alone.

use feel::{Player, Target};
use macroquad::prelude::*;

use super::Painter;
use super::gpu::{Surface, window_sizes, with_gl};
use super::layers::space_of;
use super::painter::Stage;
use super::passes::Host;
use super::targets::TARGETS;
use crate::Placement;
use crate::draw::Layer;
use crate::filters::{gather_passes, layer_host};

/// Drawing that is going offscreen. Hand it back to the call that ends that drawing.
#[derive(Clone, Copy)]
#[must_use]
pub struct Diversion {
    host: Host,
    outer: Surface,
    first_pass: usize,
}

/// A rectangle of the world that hosts filters.
pub(super) struct Body {
    /// Top left, top right, bottom right and bottom left.
    pub corners: [Vec2; 4],
    /// The world units that it is drawn beyond them.
    pub margin: f32,
    /// Whether the sprite shader draws its style.
    pub styled: bool,
}

impl Painter {
    /// Starts drawing that takes on `target`'s pose and filters. `placement` is what the game is
    /// about to draw. End it with [`end_posed`](Self::end_posed).
    pub fn begin_posed(
        &mut self,
        player: &Player,
        target: Target,
        placement: &Placement,
    ) -> Option<Diversion> {
        if self.progress.waiting {
            self.draw_before_sprite(player, player.slot(target), placement.position.y);
        }
        let (pose, space) = (player.pose(target), player.space());
        let body = Body {
            corners: placement.corners(&pose, &space),
            margin: 4.0 * space.units_per_pixel,
            styled: false,
        };
        let diversion = self.divert_body(player, target, &body, pose.opacity);
        let posed = Mat4::from_scale_rotation_translation(
            pose.scale.extend(1.0),
            Quat::from_rotation_z(pose.rotation),
            (placement.position + pose.offset).extend(0.0),
        );
        with_gl(|gl| {
            gl.quad_gl
                .push_model_matrix(posed * Mat4::from_translation(-placement.position.extend(0.0)))
        });
        diversion
    }

    /// Ends what [`begin_posed`](Self::begin_posed) started.
    pub fn end_posed(&mut self, diversion: Option<Diversion>) {
        with_gl(|gl| gl.quad_gl.pop_model_matrix());
        self.resume(diversion);
    }

    pub(super) fn divert_body(
        &mut self,
        player: &Player,
        target: Target,
        body: &Body,
        opacity: f32,
    ) -> Option<Diversion> {
        let first_pass = self.gather(player, target, body.styled);
        if self.passes.len() == first_pass && opacity >= 1.0 {
            return None;
        }
        let surface = self.current_surface();
        let world = surface.to_pixels();
        let corners = body.corners.map(|corner| world.transform_point2(corner));
        let frame =
            Affine2::from_cols(corners[1] - corners[0], corners[3] - corners[0], corners[0]);
        let scale = surface.zoom() * player.space().unit() * player.size(target);
        let reach: f32 = self.passes[first_pass..].iter().map(|pass| pass.reach * pass.size).sum();
        let region = surface.around(corners, reach * scale + body.margin * surface.zoom() + 2.0);
        let Some(region) = region.filter(|_| frame.matrix2.determinant().is_normal()) else {
            self.passes.truncate(first_pass);
            return None;
        };
        self.divert(Host { frame, world, scale, region, opaque: false, opacity }, first_pass)
    }

    pub(super) fn divert_layer(&mut self, player: &Player, layer: Layer) -> Option<Diversion> {
        let first_pass = self.gather(player, layer_host(layer.name), false);
        if self.passes.len() == first_pass {
            return None;
        }
        let host = whole_of(self.current_surface(), space_of(player, layer).unit());
        self.divert(Host { opaque: false, ..host }, first_pass)
    }

    /// Runs the screen's filters over all that has been drawn.
    pub(super) fn filter_screen(&mut self, player: &Player) {
        let first_pass = self.gather(player, Target::SCREEN, false);
        if self.passes.len() > first_pass {
            let host = whole_of(self.stage.surface, player.space().unit());
            let scene = self.stage.copy_scene(&host.region);
            self.stage.run_chain(&host, scene, 0, &self.passes[first_pass..]);
            self.passes.truncate(first_pass);
        }
    }

    /// Runs a diversion's filters, and draws the result where the drawing would have gone.
    pub(super) fn resume(&mut self, diversion: Option<Diversion>) {
        let Some(Diversion { host, outer, first_pass }) = diversion else { return };
        let stage = &mut self.stage;
        stage.flush();
        stage.depth -= 1;
        stage.run_chain(
            &host,
            stage.targets.pool[stage.depth].sheet,
            stage.depth,
            &self.passes[first_pass..],
        );
        self.passes.truncate(first_pass);
        stage.surface = outer;
        stage.aim_macroquad();
    }

    /// Adds `host`'s passes to the stack, and gives where they begin.
    fn gather(&mut self, player: &Player, host: Target, styled: bool) -> usize {
        let (first, is_custom) = (self.passes.len(), |name| self.stage.programs.has_custom(name));
        self.stage.gpu.counts.dropped +=
            gather_passes(player, host, styled, is_custom, &mut self.passes) as u64;
        first
    }

    /// Outside a frame, the game may have set any camera on a window of any size.
    fn current_surface(&mut self) -> Surface {
        let stage = &mut self.stage;
        if !stage.is_in_frame && stage.depth == 0 {
            stage.surface = Surface::current();
            stage.targets.fit(window_sizes().0, stage.surface.whole, &mut stage.gpu.counts);
        }
        stage.surface
    }

    fn divert(&mut self, host: Host, first_pass: usize) -> Option<Diversion> {
        let stage = &mut self.stage;
        if stage.depth + 3 > TARGETS {
            stage.gpu.counts.dropped += 1;
            self.passes.truncate(first_pass);
            return None;
        }
        stage.flush();
        stage.clear(&host.region, stage.depth);
        let outer = stage.surface;
        stage.surface = outer.in_pass(stage.targets.pool[stage.depth].pass);
        stage.depth += 1;
        stage.aim_macroquad();
        Some(Diversion { host, outer, first_pass })
    }
}

fn whole_of(surface: Surface, unit: f32) -> Host {
    let (frame, world) = (surface.frame(), surface.to_pixels());
    Host { frame, world, scale: surface.zoom() * unit, region: surface, opaque: true, opacity: 1.0 }
}

impl Stage {
    /// Sends macroquad's own drawing to the current surface.
    pub fn aim_macroquad(&mut self) {
        let Surface { pass, corner, size, whole, .. } = self.surface;
        let viewport = (corner.x as i32, corner.y as i32, size.x as i32, size.y as i32);
        let is_partial = self.depth > 0 || corner != Vec2::ZERO || size != whole;
        with_gl(|gl| {
            gl.quad_gl.render_pass(pass);
            gl.quad_gl.viewport(is_partial.then_some(viewport));
        });
        self.sprites.set_offscreen(self.depth > 0);
    }
}
