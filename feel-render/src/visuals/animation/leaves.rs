//! Switching a target's sprite clip from a cue.

use std::sync::Arc;

use feel::describe::Limits;
use feel::{Behavior, Clock, Compiler, Context, Leaf, Name, Plan, Problem, Role, leaf};

use super::animator::{ClipMode, OneShot, Request};
use super::clips::Sheet;
use super::rigs::Rigs;

leaf! {
    /// Switches the target to one of its sprite clips. Stopping the cue does not switch it back.
    pub fn sprite_animation(
        /// The clip.
        name: Name,
    ) -> SpriteAnimation {
        /// Whose clip.
        target: Role = "owner",
        /// Gives the target this animation first, if it has another or none.
        animation: Option<Name> = None,
        /// How it takes over from the clip that is playing.
        mode: ClipMode = ClipMode::Play,
        /// For a one-shot: seconds that the lock and this node last. Without it the lock lasts as
        /// long as the clip, and the node takes no time.
        duration: Option<f32> = None => Limits::NON_NEGATIVE,
        /// For a one-shot: the event to raise when its lock runs out.
        on_complete: Option<Name> = None,
        /// For a one-shot: the event to raise if it is cut short.
        on_cancel: Option<Name> = None,
    }
}

impl Leaf for SpriteAnimation {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let extras = [
            ("duration", self.duration.is_some()),
            ("on_complete", self.on_complete.is_some()),
            ("on_cancel", self.on_cancel.is_some()),
        ];
        let misplaced = extras.into_iter().find(|extra| extra.1 && self.mode != ClipMode::OneShot);
        if let Some((field, _)) = misplaced {
            let message = format!("needs the mode `one_shot`, but it is `{}`", self.mode.name());
            return Err(Problem::new(message).at(field));
        }
        self.on_complete.iter().chain(&self.on_cancel).for_each(|event| compiler.raises(event));
        let sheet = self.animation.as_ref().map(|name| {
            let animation = compiler.asset(name).map_err(|problem| problem.at("animation"))?;
            let sheet = Sheet::new(name.clone(), animation);
            match sheet.find(self.name.id()) {
                Some(_) => Ok(Arc::new(sheet)),
                None => Err(Problem::new(animation.unknown(self.name.as_str())).at("name")),
            }
        });
        let switch = Switch { leaf: self.clone(), sheet: sheet.transpose()? };
        compiler.timed(self.duration.unwrap_or(0.0), Arc::new(switch))
    }
}

struct Switch {
    leaf: SpriteAnimation,
    sheet: Option<Arc<Sheet>>,
}

impl Behavior for Switch {
    type State = ();

    fn start(&self, context: &mut Context) {
        let leaf = &self.leaf;
        let Some(target) = context.target(&leaf.target) else { return };
        let Some(slot) = context.slot(target) else { return };
        let shot = OneShot {
            seconds: leaf.duration.and(context.duration()),
            on_complete: leaf.on_complete.as_ref().map(|event| context.event(event)),
            on_cancel: leaf.on_cancel.as_ref().map(|event| context.event(event)),
        };
        let time = context.time();
        let late = f64::from(context.late()).min(time.dt_on(Clock::Owner, target));
        let update = Some(time.updates());
        let Some(rigs) = context.service::<Rigs>() else { return };
        let sheet = self.sheet.as_ref().map(|sheet| rigs.adopt(sheet));
        let (rig, agenda) = rigs.entry(slot, target);
        if let Some(sheet) = sheet {
            rig.wear(sheet, agenda);
        }
        let request = Request { mode: leaf.mode, shot, late, update };
        if let Err(fault) = rig.request(leaf.name.id(), request, agenda) {
            context.report_once(("clip", &leaf.name), || fault.message(leaf.name.as_str()));
        }
    }
}
