//! Emitters that the game runs by hand.

use std::sync::Arc;

use feel::describe::{Checker, Field, IntoField, Limits};
use feel::random::derive;
use feel::{
    Clock, Error, Event, EventKind, Handle, Name, Player, Problem, Rgba, Role, Space, Target, Vec2,
    excerpt, suggestion, vec2,
};
use feel_render::draw::Canvas;
use slotmap::new_key_type;

use super::{EffectId, Moment, Particles};
use crate::design::Design;
use crate::effect::{Effect, Setting};
use crate::{Emitter, EmitterRef};

new_key_type! {
    /// Names an emitter that the game runs by hand. Using it after the emitter is gone is harmless.
    pub struct EmitterId;
}

pub(super) struct Hand {
    pub effect: EffectId,
    definition: EmitterRef,
    is_on: bool,
    /// Whether it has been given a position yet.
    is_placed: bool,
    /// Whether it has an owner or a goal, which each update must look for.
    has_targets: bool,
}

fn design_of(definition: &EmitterRef, player: &mut Player) -> Result<Arc<Design>, Problem> {
    let design = Design::resolve(definition, &mut |name: &Name| {
        player.asset::<Emitter>(name).map(|(emitter, _)| emitter).ok_or_else(|| {
            let hint = suggestion(name.as_str(), player.asset_names::<Emitter>().map(Name::as_str));
            Problem::new(format!("unknown emitter `{}`{hint}", excerpt(name.as_str())))
        })
    })?;
    design.events().for_each(|event| player.name_event(event));
    Ok(design)
}

impl Particles {
    /// Adds an emitter for the game to run, switched off. With an `owner` it follows that target
    /// and its time, and is the one that the owner's cues use for the same definition.
    ///
    /// It lasts until it or its owner is removed, or the level is cleared. A named one follows reloads.
    pub fn add_emitter(
        player: &mut Player,
        emitter: impl Into<EmitterRef>,
        owner: Option<Target>,
    ) -> Result<EmitterId, Error> {
        let definition = emitter.into();
        let design = design_of(&definition, player)?;
        let size = owner.map_or(1.0, |owner| player.size(owner));
        let follows = owner.map(|owner| {
            player.claim(owner).ok_or_else(|| Problem::new("the emitter's owner has been removed"))
        });
        let goal = design
            .goal
            .as_ref()
            .and_then(|(role, _)| if *role == Role::Owner { owner } else { bound(role, player) });
        let (handle, position) =
            (Handle::default(), owner.and_then(|owner| player.position(owner)).unwrap_or_default());
        let setting = Setting {
            clock: Clock::Effects,
            owner: owner.unwrap_or(Target::WORLD),
            follows: follows.transpose()?.map(|slot| (slot, Vec2::ZERO)),
            position,
            moved: Vec2::ZERO,
            direction: Vec2::X,
            height: 0.0,
            unit: unit_of(player.space(), size),
            screen_unit: size,
            tint: Rgba::WHITE,
            hue: Rgba([0.0; 4]),
            flow: 1.0,
            comfort: player.comfort().particles,
            goal,
            goal_position: goal.and_then(|goal| player.position(goal)),
            event: Some(Event {
                kind: EventKind::Started,
                handle,
                owner,
                position,
                value: 0.0,
                tag: 0,
            }),
        };
        let seed = player.seed();
        let particles = Self::of(player);
        particles.hands_made += 1;
        let twin = particles
            .hands
            .values()
            .map(|hand| (hand, &particles.effects[hand.effect].effect.design))
            .find(|(hand, twin)| twin.key == design.key && hand.definition == definition);
        let design = twin.map_or(design, |(_, twin)| twin.clone());
        let effect = particles.hold(&design, setting, derive(!seed, particles.hands_made));
        let effect =
            effect.ok_or_else(|| Problem::new("the budget of particle effects is spent"))?;
        let has_targets = owner.is_some() || design.goal.is_some();
        let hand = Hand { effect, definition, is_on: false, is_placed: false, has_targets };
        Ok(particles.hands.insert(hand))
    }

    /// The controls of an emitter that was [added](Self::add_emitter) to `player`.
    pub fn emitter(player: &mut Player, id: EmitterId) -> EmitterControl<'_> {
        EmitterControl { player, id }
    }

    fn between_updates(&self) -> Moment {
        Moment { update: self.update, step: 0.0, late: 0.0 }
    }

    fn hold(&mut self, design: &Arc<Design>, setting: Setting, seed: u64) -> Option<EffectId> {
        let id = self.instance(design, setting, seed, &self.between_updates())?;
        self.effects[id].effect.source.holders += 1;
        Some(id)
    }

    fn switch(&mut self, id: EmitterId, on: bool) {
        let Some(hand) = self.hands.get_mut(id).filter(|hand| hand.is_on != on) else { return };
        hand.is_on = on;
        let (effect, moment) = (hand.effect, self.between_updates());
        if on { self.request(effect, &moment) } else { self.release(effect, &moment) }
    }

    /// Finds targets that were not bound yet, and removes the emitters whose owners are gone.
    pub(super) fn tend_hands(&mut self, player: &mut Player) {
        self.hands.retain(|_, hand| {
            if !hand.has_targets {
                return true;
            }
            let effect = &mut self.effects[hand.effect].effect;
            if let (Some((role, _)), None) = (&effect.design.goal, effect.setting.goal) {
                effect.setting.goal = bound(role, player);
                if effect.setting.goal.is_none() && effect.live() > 0 {
                    player.report_once(("goal", effect.design.key), || {
                        "an emitter has no target to home on; bind its role, or call `home_on`"
                            .into()
                    });
                }
            }
            let is_orphan =
                effect.setting.follows.is_some_and(|(slot, _)| !player.has_target(slot));
            if is_orphan {
                effect.source.holders -= 1;
                if hand.is_on {
                    effect.release(0.0);
                }
            }
            !is_orphan
        });
    }

    /// Moves each emitter whose definition has changed to an effect of the new one.
    pub(super) fn reload_hands(&mut self, player: &mut Player) {
        for id in self.hands.keys().collect::<Vec<_>>() {
            let Hand { effect, is_on, ref definition, .. } = self.hands[id];
            let old = &self.effects[effect].effect;
            let (key, setting, flow) = (old.design.key, old.setting, old.source.flow);
            let design = match design_of(definition, player) {
                Ok(design) if design.key == key => continue,
                Ok(design) => design,
                Err(problem) => {
                    let error = Error::from(problem);
                    player.report_once(key, || {
                        format!("an emitter keeps its old definition: {error}")
                    });
                    continue;
                }
            };
            self.hands_made += 1;
            let Some(new) = self.hold(&design, setting, derive(key, self.hands_made)) else {
                continue;
            };
            self.effects[new].effect.source.flow = flow;
            self.switch(id, false);
            self.effects[effect].effect.source.holders -= 1;
            self.hands[id].effect = new;
            self.hands[id].has_targets |= design.goal.is_some();
            self.switch(id, is_on);
        }
    }
}

fn bound(role: &Role, player: &Player) -> Option<Target> {
    if let Role::Named(name) = role { player.bound(name) } else { None }
}

fn unit_of(space: Space, size: f32) -> Vec2 {
    vec2(1.0, space.down()) * (space.unit() * size).min(1e12)
}

/// The controls of one emitter, which chain. A value that is out of range is reported and ignored.
pub struct EmitterControl<'a> {
    player: &'a mut Player,
    id: EmitterId,
}

impl EmitterControl<'_> {
    fn effect(&self) -> Option<(EffectId, &Effect)> {
        let particles = self.player.service::<Particles>()?;
        let id = particles.hands.get(self.id)?.effect;
        Some((id, &particles.effects[id].effect))
    }

    fn edit(self, change: impl FnOnce(&mut Hand, &mut Effect)) -> Self {
        let particles = Particles::of(self.player);
        if let Some(hand) = particles.hands.get_mut(self.id) {
            change(hand, &mut particles.effects[hand.effect].effect);
        }
        self
    }

    fn set<T: Field>(
        self,
        what: &str,
        value: T,
        limits: Limits,
        change: impl FnOnce(&mut Hand, &mut Effect, T),
    ) -> Self {
        match value.check(limits, &mut Checker::default()) {
            Ok(()) => self.edit(|hand, effect| change(hand, effect, value)),
            Err(problem) => {
                let message =
                    || format!("an emitter's {what} was ignored: {}", Error::from(problem));
                self.player.report_once(("emitter", what), message);
                self
            }
        }
    }

    /// Switches it on.
    pub fn start(self) -> Self {
        self.running(true)
    }

    /// Switches it off. Its particles see out their lives.
    pub fn stop(self) -> Self {
        self.running(false)
    }

    /// Switches it on or off. Saying the same again changes nothing.
    pub fn running(self, on: bool) -> Self {
        let view = Canvas::of(self.player).view;
        let particles = Particles::of(self.player);
        particles.look_through(view);
        particles.switch(self.id, on);
        self
    }

    /// Emits `count` particles now, whether it is on or off. An ambient emitter cannot burst.
    pub fn burst(self, count: u32) -> Self {
        let Some((id, effect)) = self.effect() else { return self };
        if effect.design.ambient.is_some() {
            self.player.report_once("ambient burst", || "an ambient emitter cannot burst".into());
            return self;
        }
        let Setting { mut position, mut moved, clock, owner, .. } = effect.setting;
        if let Some(followed) = effect.setting.followed(self.player) {
            (position, moved) = followed;
        }
        let step = self.player.time().dt_on(clock, owner) as f32;
        let count = (f64::from(count) * f64::from(self.player.comfort().particles)).round() as u32;
        let particles = Particles::of(self.player);
        let effect = &mut particles.effects[id].effect;
        effect.setting.position = position;
        effect.burst(
            &mut particles.shared,
            count,
            if step > 0.0 { moved / step } else { Vec2::ZERO },
        );
        particles.keep_to_budget();
        self
    }

    /// Moves it, in world units. The next update spreads its births along the way. For one with an
    /// owner, this is its offset from the owner.
    pub fn place(self, position: impl Into<[f32; 2]>) -> Self {
        self.set("position", Vec2::from(position.into()), Limits::ANY, |hand, effect, position| {
            let setting = &mut effect.setting;
            if let Some((_, offset)) = &mut setting.follows {
                setting.position += position - std::mem::replace(offset, position);
            } else if std::mem::replace(&mut hand.is_placed, true) {
                setting.moved += position - std::mem::replace(&mut setting.position, position);
            } else {
                setting.position = position;
            }
        })
    }

    /// Moves it without leaving particles on the way. For one with an owner, teleport the owner.
    pub fn teleport(self, position: impl Into<[f32; 2]>) -> Self {
        self.place(position).edit(|_, effect| effect.setting.moved = Vec2::ZERO)
    }

    /// Aims it, in the world's axes, for particles with no direction of their own. It starts at +x.
    pub fn aim(self, direction: impl Into<[f32; 2]>) -> Self {
        let direction = self.player.space().orient(direction.into().into());
        self.set("direction", direction, Limits::ANY, |_, effect, direction| {
            effect.setting.direction = direction
        })
    }

    /// Raises it by so many pixels, for particles with a `height`.
    pub fn height(self, height: f32) -> Self {
        self.set("height", height, Limits::ANY, |_, effect, height| effect.setting.height = height)
    }

    /// Multiplies its rate, or an ambient emitter's count: a throttle, or rain that eases off.
    pub fn flow(self, flow: f32) -> Self {
        self.set("flow", flow, Limits::NON_NEGATIVE, |_, effect, flow| effect.source.flow = flow)
    }

    /// Sets what its lengths and speeds are multiplied by, in place of its owner's size.
    pub fn scale(self, scale: f32) -> Self {
        let space = self.player.space();
        self.set("scale", scale, Limits::NON_NEGATIVE, |_, effect, scale| {
            (effect.setting.unit, effect.setting.screen_unit) = (unit_of(space, scale), scale);
        })
    }

    /// Multiplies the colours of its particles, the live ones too.
    pub fn color<M>(self, color: impl IntoField<Rgba, M>) -> Self {
        self.set("colour", color.into_field(), Limits::ANY, |_, effect, tint| {
            effect.setting.tint = tint
        })
    }

    /// Sets the time that it runs on. On [`Clock::Ui`] it also outlives a change of level.
    pub fn clock(self, clock: Clock) -> Self {
        self.edit(|_, effect| effect.setting.clock = clock)
    }

    /// Sets what its particles home on, in place of the target that their role was bound to.
    pub fn home_on(self, target: impl Into<Target>) -> Self {
        self.edit(|_, effect| effect.setting.goal = Some(target.into()))
    }

    /// Fixes every random draw from here on.
    pub fn seed(self, seed: u64) -> Self {
        self.edit(|_, effect| effect.source.reseed(seed))
    }

    /// Removes its live particles.
    pub fn clear(self) -> Self {
        if let Some((id, _)) = self.effect() {
            let particles = Particles::of(self.player);
            particles.effects[id].effect.clear(&mut particles.shared.store);
        }
        self
    }

    /// Its live particles, or `None` if it has been removed.
    pub fn alive(&self) -> Option<usize> {
        self.effect().map(|(_, effect)| effect.live() as usize)
    }

    /// Removes it. Its particles see out their lives.
    pub fn remove(self) {
        let Self { player, id } = self.stop().edit(|_, effect| effect.source.holders -= 1);
        Particles::of(player).hands.remove(id);
    }
}
