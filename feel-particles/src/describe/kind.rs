//! Ready-made particles.

use std::f32::consts::TAU;

use feel::choice;
use feel_render::draw::Blend;

use super::Collision;

choice! {
    /// A ready-made look and behaviour.
    pub enum ParticleKind {
        /// A soft white disc that drifts and fades, with no forces.
        Plain = "plain",
        /// A hot streak along its velocity, which falls and bounces.
        Spark = "spark",
        /// A solid fragment that spins, falls and bounces.
        Chip = "chip",
        /// A soft puff that swells and slows.
        Dust = "dust",
        /// A round glow.
        Orb = "orb",
        /// A dark red drop that stains the floor.
        Blood = "blood",
        /// A green drop that stains the floor.
        Ichor = "ichor",
        /// A charcoal drop that stains the floor.
        Oil = "oil",
    }
}

/// What a kind gives the fields that are left out.
pub(crate) struct Preset {
    pub life: [f32; 2],
    pub speed: [f32; 2],
    pub spread: f32,
    /// Downwards.
    pub gravity: f32,
    pub drag: f32,
    pub size: [f32; 2],
    /// Up to this fast either way, from a random angle.
    pub spin: f32,
    pub stretch: f32,
    pub image: &'static str,
    /// Used only if the particle names no colour of any sort.
    pub gradient: &'static [u32],
    pub size_curve: &'static [f32],
    pub alpha_curve: &'static [f32],
    pub blend: Blend,
    pub collision: Collision,
    pub bounce: f32,
    pub decal: bool,
}

const PLAIN: Preset = Preset {
    life: [0.5, 1.0],
    speed: [40.0, 120.0],
    spread: TAU,
    gravity: 0.0,
    drag: 0.0,
    size: [10.0, 16.0],
    spin: 0.0,
    stretch: 0.0,
    image: "builtin:soft_disc",
    gradient: &[0xffffff],
    size_curve: &[1.0],
    alpha_curve: &[1.0, 1.0, 0.0],
    blend: Blend::Alpha,
    collision: Collision::None,
    bounce: 0.4,
    decal: false,
};

const LIQUID: Preset = Preset {
    life: [0.9, 1.3],
    speed: [90.0, 380.0],
    spread: 1.7,
    gravity: 900.0,
    size: [2.5, 6.5],
    stretch: 0.014,
    image: "builtin:disc",
    alpha_curve: &[1.0, 1.0, 1.0, 1.0, 0.0],
    collision: Collision::Bounce,
    bounce: 0.0,
    decal: true,
    ..PLAIN
};

impl ParticleKind {
    pub(crate) fn preset(self) -> Preset {
        match self {
            Self::Plain => PLAIN,
            Self::Spark => Preset {
                life: [0.3, 0.7],
                speed: [180.0, 520.0],
                spread: 1.6,
                gravity: 700.0,
                drag: 1.5,
                size: [4.5, 8.0],
                stretch: 0.05,
                image: "builtin:soft_disc",
                gradient: &[0xfff6c8, 0xffd060, 0xffa038, 0xff6018],
                size_curve: &[1.0, 0.9, 0.65],
                alpha_curve: &[1.0, 1.0, 1.0, 0.0],
                blend: Blend::Additive,
                collision: Collision::Bounce,
                bounce: 0.45,
                ..PLAIN
            },
            Self::Chip => Preset {
                life: [0.7, 1.2],
                speed: [120.0, 320.0],
                spread: 2.0,
                gravity: 900.0,
                size: [8.0, 17.0],
                spin: 14.0,
                image: "builtin:shard",
                gradient: &[0xa89c8c],
                alpha_curve: LIQUID.alpha_curve,
                collision: Collision::Bounce,
                ..PLAIN
            },
            Self::Dust => Preset {
                life: [0.45, 0.85],
                speed: [40.0, 150.0],
                gravity: -30.0,
                drag: 4.5,
                size: [20.0, 34.0],
                spin: 1.5,
                image: "builtin:smoke",
                gradient: &[0xd8cfc0],
                size_curve: &[0.5, 1.0, 1.25, 1.4, 1.5],
                alpha_curve: &[0.8, 0.55, 0.25, 0.0],
                ..PLAIN
            },
            Self::Orb => Preset {
                life: [0.6, 1.1],
                speed: [50.0, 170.0],
                drag: 2.5,
                size: [18.0, 32.0],
                image: "builtin:glow",
                gradient: &[0xe8fbff, 0x80d8ff, 0x4888ff],
                size_curve: &[1.0, 0.85, 0.3],
                blend: Blend::Additive,
                ..PLAIN
            },
            Self::Blood => Preset { gradient: &[0xa80f1a], ..LIQUID },
            Self::Ichor => Preset { gradient: &[0x4ca81e], ..LIQUID },
            Self::Oil => Preset { gradient: &[0x26262c], ..LIQUID },
        }
    }
}
