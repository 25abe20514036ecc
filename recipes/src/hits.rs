//! Recipes for being struck, and for dying of it.

use feel::describe::Limits;
use feel::nodes::{call, parallel, sequence};
use feel::{Compiler, Leaf, Node, PerAxis, Plan, Problem, Rgba, Role, Value, Vec2, leaf, record};
use feel_render::leaves::{dissolve, glow, hit_flash, scale_punch, transform_shake};
use feel_render::visuals::leaves::{DamageNumber, ImpactRing, damage_number, impact_ring};

leaf! {
    /// A recipe for a blow: a flash, a swell, a shake and a ring.
    pub fn impact() -> Impact {
        /// Who is struck.
        target: Role = "owner",
        /// Where the ring is, in the world. The default is the play's position.
        position: Option<Value<Vec2>> = None,
        /// The colour of the flash and the ring.
        color: Value<Rgba> = 0xffffff,
        /// Seconds that the ring lasts. The rest is over within 0.18.
        duration: f32 = 0.3 => Limits::POSITIVE,
        /// The target's scale at the peak.
        scale: Value<PerAxis> = 1.16 => Limits::NON_NEGATIVE,
        /// Pixels that the target shakes by.
        shake: Value<PerAxis> = 4.0,
        /// The ring's radius in pixels, at a scale of 1.
        ring_radius: Value<f32> = 20.0 => Limits::POSITIVE,
        /// The ring's scale at the end.
        ring_expand: Value<f32> = 2.0 => Limits::POSITIVE,
    }
}

impl Leaf for Impact {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let Self { target, position, color, duration, scale, shake, ring_radius, ring_expand } =
            self.clone();
        let jolt = duration.min(0.18);
        let ring = ImpactRing { position, ..impact_ring() };
        let parts = parallel((
            hit_flash().host(target.clone()).color(color.clone()).duration(duration.min(0.12)),
            scale_punch().target(target.clone()).scale(scale).duration(jolt),
            transform_shake().target(target).amplitude(shake).duration(jolt),
            ring.color(color).radius(ring_radius).expand(ring_expand).duration(duration),
        ));
        compiler.expand(&parts.into())
    }
}

leaf! {
    /// A recipe for a blow that does damage: an `impact` and a `damage_number`.
    pub fn damage_impact() -> DamageImpact {
        /// Who is struck.
        target: Role = "owner",
        /// The damage. The default is that of `number`, which reads the play's.
        value: Option<Value<f32>> = None,
        /// Whether the hit is critical. The default is that of `number`, which reads the play's.
        critical: Option<Value<bool>> = None,
        /// Where the ring and the number are, in the world. The default is the play's position.
        position: Option<Value<Vec2>> = None,
        /// The blow's look and duration. Its target and position are this recipe's.
        impact: Impact = impact(),
        /// The number's look and duration. Its position is this recipe's.
        number: DamageNumber = damage_number(),
    }
}

impl Leaf for DamageImpact {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let Self { target, value, critical, position, impact, mut number } = self.clone();
        number.value = value.unwrap_or(number.value);
        number.critical = critical.unwrap_or(number.critical);
        number.position = position.clone();
        compiler.expand(&parallel((Impact { target, position, ..impact }, number)).into())
    }
}

record! {
    /// How the body burns away in an `enemy_death`.
    pub fn death_dissolve() -> DeathDissolve {
        /// The width of the burning edge, as a share of the whole.
        edge_width: f32 = 0.1 => Limits::UNIT,
        /// Higher gives smaller holes.
        noise_scale: f32 = 10.0 => Limits::POSITIVE,
        /// How blurred the holes' rims are.
        softness: f32 = 0.025 => Limits::UNIT,
    }
}

record! {
    /// The glow of an `enemy_death`.
    pub fn death_glow() -> DeathGlow {
        /// Pixels that it reaches.
        distance: Value<f32> = 12.0 => Limits::NON_NEGATIVE,
        /// Its strength outside the body.
        outer_strength: Value<f32> = 4.0 => Limits::NON_NEGATIVE,
        /// Its strength inside the body.
        inner_strength: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
    }
}

record! {
    /// The ring of an `enemy_death`.
    pub fn death_ring() -> DeathRing {
        /// Its radius in pixels, at a scale of 1.
        radius: Value<f32> = 28.0 => Limits::POSITIVE,
        /// Its scale at the end.
        expand: Value<f32> = 1.8 => Limits::POSITIVE,
        /// The width of its stroke in pixels.
        thickness: Value<f32> = 3.0 => Limits::POSITIVE,
        /// Spikes around it.
        spikes: Value<u32> = 10 => Limits::between(0.0, 1024.0),
        /// Pixels from the foot of a spike to its tip.
        spike_length: Value<f32> = 10.0 => Limits::NON_NEGATIVE,
    }
}

leaf! {
    /// A recipe for a death: a last blow, a glowing dissolve, and then an event.
    pub fn enemy_death() -> EnemyDeath {
        /// Who dies.
        target: Role = "owner",
        /// What runs last, unless the cue is stopped. The target is whole again by then, so the
        /// game should hide or remove it.
        on_complete: Node = call("dead"),
        /// Where the ring is, in the world. The default is the play's position.
        position: Option<Value<Vec2>> = None,
        /// The colour of the ring, the burning edge and the glow.
        color: Value<Rgba> = 0x67e8f9,
        /// Seconds for the blow.
        impact_duration: f32 = 0.22 => Limits::POSITIVE,
        /// Seconds for the dissolve.
        dissolve_duration: f32 = 0.6 => Limits::POSITIVE,
        /// The target's scale at the peak of the blow.
        scale: Value<PerAxis> = 1.12 => Limits::NON_NEGATIVE,
        /// Pixels that the target shakes by.
        shake: Value<PerAxis> = 3.0,
        /// The look of the dissolve.
        dissolve: DeathDissolve = death_dissolve(),
        /// The look of the glow.
        glow: DeathGlow = death_glow(),
        /// The look of the ring, or `null` for none.
        ring: Option<DeathRing> = death_ring(),
    }
}

impl EnemyDeath {
    fn blow(&self) -> Vec<Node> {
        let Self { target, position, color, impact_duration, scale, shake, ring, .. } =
            self.clone();
        let swell = scale_punch().scale(scale).peak_at(0.3);
        let tremble = transform_shake().amplitude(shake).frequency(30.0).decay(1.8);
        let mut parts = vec![
            hit_flash().host(target.clone()).duration(impact_duration.min(0.14)).into(),
            swell.target(target.clone()).duration(impact_duration).into(),
            tremble.target(target).duration(impact_duration).into(),
        ];
        parts.extend(ring.map(|DeathRing { radius, expand, thickness, spikes, spike_length }| {
            let ring = ImpactRing {
                position,
                radius,
                expand,
                thickness,
                spikes,
                spike_length,
                ..impact_ring()
            };
            ring.color(color).duration(impact_duration).into()
        }));
        parts
    }
}

impl Leaf for EnemyDeath {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let Self {
            target, on_complete, color, dissolve_duration, dissolve: holes, glow: halo, ..
        } = self.clone();
        let burn = dissolve().edge_color(color.clone()).edge_width(holes.edge_width);
        let burn = burn.noise_scale(holes.noise_scale).softness(holes.softness);
        let shine = glow().color(color).distance(halo.distance).peak_at(0.18);
        let shine = shine.outer_strength(halo.outer_strength).inner_strength(halo.inner_strength);
        let fade = parallel((
            burn.target(target.clone()).duration(dissolve_duration),
            shine.target(target).duration(dissolve_duration),
        ));
        compiler.expand(&sequence((parallel(self.blow()), fade, on_complete)).into())
    }
}
