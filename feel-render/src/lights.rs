//! Lights that cues switch on for a moment, and the walls that shadow them.

use std::sync::Arc;

use feel::describe::Limits;
use feel::{
    Behavior, Compiler, Context, Error, FlashGate, Leaf, Plan, Player, Problem, Rgba, Service,
    Value, Vec2, leaf,
};
use slab::Slab;

leaf! {
    /// Lights the scene around a point, and dies away. In a `state` it shines until released.
    pub fn light() -> Light in Flash {
        /// How far it reaches, in pixels.
        radius: Value<f32> = 200.0 => Limits::POSITIVE,
        /// How bright it is at first. At 1 it about doubles what is near.
        intensity: Value<f32> = 2.0 => Limits::NON_NEGATIVE,
        /// Its colour.
        color: Value<Rgba> = 0xffffff,
        /// Seconds until it has died away.
        life: f32 = 0.1 => Limits::POSITIVE,
        /// With no slot free, it puts out a light of lower priority, or else is refused.
        priority: f32 = 0.0,
        /// Whether the game's walls block it.
        shadow: bool = false,
        /// Pixels from the play's position.
        offset: Value<Vec2> = Vec2::ZERO,
        /// Keeps up with the owner as it moves. One in a `state` always does.
        follow: bool = false,
        /// How much it wavers, as a flame does. The flash limiter damps this in a large light.
        flicker: f32 = 0.0 => Limits::UNIT,
    }
}

/// A light that is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it is.
    pub position: Vec2,
    /// How far it reaches, in world units.
    pub radius: f32,
    /// Its colour.
    pub color: Rgba,
    /// How bright it is now.
    pub brightness: f32,
    /// Its claim on its slot.
    pub priority: f32,
    /// Whether walls block it.
    pub shadow: bool,
}

/// The service that holds the lights.
pub struct Lights {
    /// Multiplies the scene where no light falls. Darken it for a night or a cave.
    pub ambient: Rgba,
    /// The segments that cast shadows, in world units. Clearing the level empties it.
    pub walls: Vec<[Vec2; 2]>,
    /// Multiplies every light's brightness.
    pub gain: f32,
    /// Each with the serial number of the run that holds it.
    slots: Slab<(u64, Lamp)>,
    budget: usize,
    lit: u64,
    refused: u64,
    stolen: u64,
}

impl Default for Lights {
    fn default() -> Self {
        Self {
            ambient: Rgba::WHITE,
            walls: Vec::new(),
            gain: 1.0,
            slots: Slab::with_capacity(Self::DEFAULT_BUDGET),
            budget: Self::DEFAULT_BUDGET,
            lit: 0,
            refused: 0,
            stolen: 0,
        }
    }
}

impl Service for Lights {
    fn clear_level(&mut self, _: &mut Player) {
        self.walls.clear();
    }
}

impl Lights {
    /// How many lights may be on at once, until the game says otherwise.
    pub(crate) const DEFAULT_BUDGET: usize = 16;

    /// The greatest budget.
    const MOST: usize = 4096;

    /// The lights that are on.
    pub fn lamps(&self) -> impl Iterator<Item = &Lamp> {
        self.slots.iter().map(|(_, (_, lamp))| lamp)
    }

    /// How many lights may be on at once.
    pub fn budget(&self) -> usize {
        self.budget
    }

    /// Sets the budget, which is 16 at first, to at most 4,096. Lights past it go out, the lowest
    /// priority first.
    pub fn set_budget(&mut self, budget: usize) -> Result<(), Error> {
        if budget > Self::MOST {
            let problem =
                Problem::new(format!("must be from 0 to {}, but is {budget}", Self::MOST));
            return Err(problem.at("light budget").into());
        }
        self.budget = budget;
        while let Some((slot, _)) = self.weakest().filter(|_| self.slots.len() > self.budget) {
            self.slots.remove(slot);
        }
        self.slots.reserve(self.budget - self.slots.len());
        Ok(())
    }

    /// Puts every light out.
    pub fn clear(&mut self) {
        self.slots.clear();
    }

    /// The lights that found no slot. A budget of 0 switches lights off, and counts none.
    pub fn refused(&self) -> u64 {
        self.refused
    }

    /// The lights that one of higher priority has put out.
    pub fn stolen(&self) -> u64 {
        self.stolen
    }

    /// The slot and priority of the first light of the lowest priority.
    fn weakest(&self) -> Option<(usize, f32)> {
        let lit = self.slots.iter().map(|(slot, (_, lamp))| (slot, lamp.priority));
        lit.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn claim(&mut self, lamp: Lamp) -> Option<Claim> {
        if self.slots.len() >= self.budget {
            let (slot, priority) = self.weakest()?;
            if lamp.priority <= priority {
                self.refused += 1;
                return None;
            }
            self.stolen += 1;
            self.slots.remove(slot);
        }
        self.lit += 1;
        Some(Claim { slot: self.slots.insert((self.lit, lamp)), serial: self.lit })
    }

    /// `None` if it has been put out.
    fn lamp_of(&mut self, claim: Claim) -> Option<&mut Lamp> {
        let (holder, lamp) = self.slots.get_mut(claim.slot)?;
        (*holder == claim.serial).then_some(lamp)
    }
}

/// One run's hold on a slot.
#[derive(Clone, Copy)]
struct Claim {
    slot: usize,
    serial: u64,
}

/// The flash limiter watches lights of this many authored pixels' radius or more.
const LARGE_RADIUS: f32 = 160.0;

/// The brightness at which a light turns what is near it white.
const BLINDING: f32 = 4.0;

struct Shine {
    light: Light,
    held: bool,
}

struct Shining {
    claim: Claim,
    peak: f32,
    /// From the owner.
    offset: Option<Vec2>,
    /// Seconds into the flicker.
    phase: f64,
    /// `None` for a light that is too small to count as a flash.
    gate: Option<FlashGate>,
}

impl Leaf for Light {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let held = compiler.is_held();
        let shine = Arc::new(Shine { light: self.clone(), held });
        if held { Ok(compiler.held(shine)) } else { compiler.timed(self.life, shine) }
    }
}

impl Behavior for Shine {
    type State = Option<Shining>;

    fn start(&self, context: &mut Context) -> Self::State {
        let Light { radius, intensity, color, priority, shadow, offset, follow, .. } = &self.light;
        let position = context.play().position()
            + context.space().orient(context.resolve(offset)) * context.unit();
        let peak = context.resolve(intensity) * context.play().intensity();
        let lamp = Lamp {
            position,
            radius: context.resolve(radius) * context.unit(),
            color: context.resolve(color),
            brightness: 0.0,
            priority: *priority,
            shadow: *shadow,
        };
        if !(peak > 0.0 && lamp.radius > 0.0 && (position + peak + lamp.radius).is_finite()) {
            return None;
        }
        let offset =
            owner_position(context).filter(|_| *follow || self.held).map(|owner| position - owner);
        let phase = context.rng().between(0.0, 100.0).into();
        let gate = (lamp.radius >= LARGE_RADIUS * context.space().unit()).then(FlashGate::default);
        Some(Shining {
            gate,
            claim: context.service::<Lights>()?.claim(lamp)?,
            peak,
            offset,
            phase,
        })
    }

    fn update(&self, state: &mut Self::State, context: &mut Context, progress: f32, dt: f32) {
        let Some(shining) = state else { return };
        shining.phase += f64::from(dt);
        let level = if self.held { progress } else { (1.0 - progress) * (1.0 - progress).sqrt() };
        let mut brightness = shining.peak * level;
        if self.light.flicker > 0.0 {
            let waves = [13.0, 23.7, 41.3].map(|rate| (shining.phase * rate).sin() as f32);
            brightness *= 1.0 - self.light.flicker * (waves.iter().sum::<f32>() / 6.0 + 0.5);
        }
        if let Some(gate) = &mut shining.gate {
            brightness = context.limit_flash(gate, brightness / BLINDING) * BLINDING;
        }
        let position = shining.offset.and_then(|offset| Some(owner_position(context)? + offset));
        if let Some(lamp) = context.service::<Lights>().and_then(|it| it.lamp_of(shining.claim)) {
            lamp.brightness = brightness;
            lamp.position = position.unwrap_or(lamp.position);
        }
    }

    fn finish(&self, state: Self::State, context: &mut Context, _: bool) {
        if let Some((Shining { claim, .. }, lights)) = state.zip(context.service::<Lights>())
            && lights.lamp_of(claim).is_some()
        {
            lights.slots.remove(claim.slot);
        }
    }
}

fn owner_position(context: &Context) -> Option<Vec2> {
    context.position_of(context.owner_slot()?.into())
}
