//! Filters on the game's own drawing, its own shaders, and lights.

use feel::{Category, Error, Problem, Target};
use feel_render::Placement;
use feel_render::filters::{bind_layer, leaves::ShaderFilter};
use feel_render::lights::Lights;
use macroquad::prelude::{Rect, vec2};

use crate::Kit;

impl Kit {
    /// Runs `draw`, and gives what it draws with macroquad `target`'s pose, opacity and filters.
    ///
    /// `bounds` is the rectangle of the world that it draws in, at rest. The target is placed at
    /// its pivot in that rectangle. A hidden target's `draw` is not run, nor is a headless kit's.
    pub fn draw_posed(&mut self, target: impl Into<Target>, bounds: Rect, draw: impl FnOnce()) {
        let (target, space) = (target.into(), self.player.space());
        let pivot = self.player.pivot(target);
        let position = bounds.center() + space.orient((pivot - vec2(0.5, 0.5)) * bounds.size());
        self.player.place(target, position);
        if let Some(painter) =
            self.drawing.painter.as_mut().filter(|_| self.player.pose(target).visible)
        {
            let placement = Placement { position, size: bounds.size(), pivot, rotation: 0.0 };
            let diversion = painter.begin_posed(&self.player, target, &placement);
            draw();
            painter.end_posed(diversion);
        }
    }

    /// The target that hosts a layer's filters. From now on, cues can name it as `layer:NAME`.
    pub fn add_layer(&mut self, name: &str) -> Target {
        bind_layer(&mut self.player, name)
    }

    /// Runs `draw` and then draws the effects on the layer `name`, all under that layer's filters.
    pub fn draw_on_layer(&mut self, name: &str, draw: impl FnOnce(&mut Self)) {
        let diversion =
            self.drawing.painter.as_mut().and_then(|it| it.open_layer(&self.player, name.into()));
        draw(self);
        if let Some(painter) = &mut self.drawing.painter {
            painter.close_layer(&self.player, name.into(), diversion);
        }
    }

    /// Adds a filter of the game's own, for `shader_filter`, `filter_pulse` and `animate` to play.
    ///
    /// `source` is GLSL 100 that defines `vec4 apply(vec2 p)`. It can call `source(p)`, and read
    /// `Level`, `Seconds`, `Size`, `Center`, `Color`, `A`, `B` and `C`. Adding a name again replaces
    /// its shader, unless the new one fails to compile.
    pub fn add_filter(
        &mut self,
        name: &'static str,
        category: Category,
        source: &str,
    ) -> Result<(), Error> {
        if ShaderFilter::is_reserved(name) {
            return Err(Problem::new(format!("`{name}` is the name of a built-in filter")).into());
        }
        if let Some(painter) = &mut self.drawing.painter {
            painter.add_filter(name, source)?;
        }
        self.player.registry_mut().add_screen_level(name, category);
        Ok(())
    }

    /// The lights that are on, with their budget, the ambient colour and the walls that cast shadows.
    pub fn lights(&self) -> &Lights {
        self.player.service().expect("a kit has lights from the start")
    }

    /// The lights, to set those.
    pub fn lights_mut(&mut self) -> &mut Lights {
        self.player.service_mut().expect("a kit has lights from the start")
    }
}
