//! An emitter made ready to run: its children gathered, its defaults filled in, its curves tabled.

use std::f32::consts::TAU;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::range::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use feel::Overflow;
use feel::describe::{Checker, Field, IntoField, Limits};
use feel::{Error, Interval, Name, Problem, Rgba, Role, Vec2, vec2};
use feel_render::draw::{Blend, Layer, pack_color};
use rustc_hash::FxBuildHasher;

use crate::describe::{
    Ambient, Collision, Emitter, EmitterRef, EmitterSpace, OverLife, Particle, ParticleMode,
    Preset, Stop,
};

/// The most particle types in one emitter, those of its children included.
pub const MAX_TYPES: usize = 32;

/// The most generations of child emitters below one emitter.
pub const MAX_GENERATIONS: usize = 4;

/// The most frames that one particle type may have, over all its images.
pub const MAX_FRAMES: u32 = 4096;

/// The most sways on one particle type.
pub const MAX_SWAYS: usize = 1024;

/// The life of an ambient particle that names none.
pub(crate) const ENDLESS: f32 = 1e9;

/// Entries in a type's table of looks.
pub(crate) const AGES: usize = 256;

/// Finds a named emitter.
pub(crate) type Lookup<'a, 'b> = &'b mut dyn FnMut(&Name) -> Result<&'a Emitter, Problem>;

pub(crate) struct Design {
    /// Equal for equal definitions.
    pub key: u64,
    /// The emitter's own types, then its children's.
    pub types: Vec<Species>,
    pub own: Brood,
    pub rate: f32,
    pub spacing: Option<f32>,
    pub warm_up: f32,
    pub cap: Option<(u32, Overflow)>,
    pub local: bool,
    pub ambient: Option<Ambient>,
    /// What its particles home on, and whether that is placed on the screen.
    pub goal: Option<(Role, bool)>,
    /// A bit for each type whose flight can be put off: with no collider, and with one.
    pub ballistic: [u32; 2],
    /// Seconds for which it can be.
    pub longest_lag: f32,
    /// Whether its missing images have been reported.
    pub images_checked: AtomicBool,
}

/// The types that one emitter gives off.
#[derive(Clone, Copy)]
pub(crate) struct Brood {
    pub types: Range<usize>,
    pub count: [f32; 2],
}

/// A particle type with nothing left to its kind.
pub(crate) struct Species {
    /// For the fields that need no working out.
    pub given: Particle,
    /// Its weight and those before it, as a share of its brood's.
    pub share_up_to: f32,
    pub life: Interval,
    pub speed: Interval,
    pub spread: f32,
    pub gravity: Vec2,
    pub drag: f32,
    pub size: Interval,
    pub rotation: Interval,
    pub spin: Interval,
    pub align: bool,
    pub stretch: f32,
    /// Seconds that it seems to have flown before its birth, for a streak to reach back over.
    pub head_start: f32,
    pub collision: Collision,
    pub bounce: f32,
    pub friction: f32,
    /// The friction of sliding, as a drag.
    pub sliding_drag: f32,
    pub decal: bool,
    pub on_impact: Option<Brood>,
    pub on_death: Option<Brood>,
    pub images: Vec<Name>,
    pub blend: Blend,
    pub layer: Layer,
    pub on_screen: bool,
    /// Whether it has a force with no closed form.
    pub is_pushed: bool,
    /// Whether gravity and drag are all that act on it, and its end has no consequences.
    pub is_ballistic: bool,
    /// Whether it needs [`Extra`](crate::store::Extra).
    pub has_extra: bool,
    /// Whether its particles differ in colour.
    pub is_dyed: bool,
    /// Whether its quads need only the table of looks, a steady spin and perhaps a streak, and
    /// go in one batch.
    pub is_plain: bool,
    pub looks: Box<[Appearance; AGES]>,
}

/// How a type looks at one age.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Appearance {
    pub scale: f32,
    pub color: [u8; 4],
}

impl Design {
    pub fn resolve(emitter: &EmitterRef, lookup: Lookup) -> Result<Arc<Self>, Problem> {
        match emitter {
            EmitterRef::Inline(emitter) => Self::of(emitter, lookup),
            EmitterRef::Named(name) => {
                let mut design = Self::of(lookup(name)?, lookup).map_err(within(name))?;
                design.key = FxBuildHasher.hash_one((design.key, name.id()));
                Ok(design)
            }
        }
        .map(Arc::new)
    }

    pub fn of(emitter: &Emitter, lookup: Lookup) -> Result<Self, Problem> {
        let mut builder =
            Builder { lookup, types: Vec::new(), trail: Vec::new(), text: String::new() };
        let own = builder.add(emitter)?;
        let local = emitter.space == EmitterSpace::Local;
        if emitter.ambient.is_some() && (local || emitter.cap.is_some()) {
            let message =
                "an ambient emitter has its own `count`, and cannot have a `cap` or be `local`";
            return Err(Problem::new(message).at("ambient"));
        }
        let mut goals = builder.types.iter().filter_map(|species| species.given.attract.as_ref());
        let goal = goals.next().map(|attract| (attract.target.clone(), attract.screen));
        if goals.any(|other| Some((other.target.clone(), other.screen)) != goal) {
            let message = "an emitter's particles, and its children's, must all home on one target";
            return Err(Problem::new(message).at("particles"));
        }
        let ballistic = [false, true].map(|has_collider| {
            builder.types.iter().rev().fold(0, |kinds, species| {
                let collides =
                    has_collider && species.collision != Collision::None && !species.on_screen;
                kinds << 1 | u32::from(species.is_ballistic && !collides)
            })
        });
        let most_drag = builder.types.iter().map(|species| species.drag.abs()).fold(2.0, f32::max);
        Ok(Self {
            ballistic,
            longest_lag: most_drag.recip(),
            key: FxBuildHasher.hash_one(&builder.text),
            types: builder.types,
            own,
            rate: emitter.rate.unwrap_or(if emitter.spacing.is_some() { 0.0 } else { 30.0 }),
            spacing: emitter.spacing,
            warm_up: emitter.warm_up,
            cap: emitter.cap.map(|cap| (cap, emitter.when_full)),
            local,
            ambient: emitter.ambient.clone(),
            goal,
            images_checked: AtomicBool::new(false),
        })
    }

    /// The type of `brood` that stands at `share` of the way through its weights.
    #[inline]
    pub fn pick(&self, brood: &Brood, share: f32) -> usize {
        let mut earlier = brood.types.start..brood.types.end - 1;
        earlier.find(|index| share < self.types[*index].share_up_to).unwrap_or(brood.types.end - 1)
    }

    /// The events that its particles raise.
    pub fn events(&self) -> impl Iterator<Item = &Name> {
        self.types.iter().filter_map(|species| species.given.attract.as_ref()?.event.as_ref())
    }
}

/// The path goes on in another emitter, so it becomes part of the message.
fn within(name: &Name) -> impl Fn(Problem) -> Problem {
    move |problem| Problem::new(format!("in `{name}`: {}", Error::from(problem)))
}

struct Builder<'a, 'b> {
    lookup: Lookup<'a, 'b>,
    types: Vec<Species>,
    /// The children that have led here.
    trail: Vec<Name>,
    /// Every definition met, written out.
    text: String,
}

impl Builder<'_, '_> {
    fn add(&mut self, emitter: &Emitter) -> Result<Brood, Problem> {
        // One that was looked up by name may not have been checked yet.
        emitter.check(Limits::ANY, &mut Checker::default())?;
        let particles = &emitter.particles;
        let types = self.types.len()..self.types.len() + particles.0.len();
        if types.end > MAX_TYPES {
            let message =
                format!("more than {MAX_TYPES} particle types, those of children included");
            return Err(Problem::new(message).at("particles"));
        }
        let _ = write!(self.text, "{emitter:?}");
        let place = |index, problem| particles.place(index, problem).at("particles");
        let total: f32 = particles.0.iter().map(|particle| particle.weight).sum();
        let mut so_far = 0.0;
        for (index, particle) in particles.0.iter().enumerate() {
            check_particle(particle).map_err(|problem| place(index, problem))?;
            so_far += particle.weight;
            let ambient = emitter.ambient.is_some() && self.trail.is_empty();
            self.types.push(Species::new(particle, so_far / total, &emitter.layer, ambient));
        }
        for (index, particle) in particles.0.iter().enumerate() {
            let parent = types.start + index;
            let mut child = |field: &str, name: &Option<Name>| {
                let brood = name.as_ref().map(|name| self.add_child(name, parent));
                brood.transpose().map_err(|problem| place(index, problem.at(field)))
            };
            let broods =
                (child("on_impact", &particle.on_impact)?, child("on_death", &particle.on_death)?);
            (self.types[parent].on_impact, self.types[parent].on_death) = broods;
        }
        Ok(Brood { types: types.into(), count: [emitter.count.min, emitter.count.max] })
    }

    fn add_child(&mut self, name: &Name, parent: usize) -> Result<Brood, Problem> {
        if self.trail.contains(name) {
            return Err(Problem::new(format!("`{name}` cannot be its own descendant")));
        } else if self.trail.len() == MAX_GENERATIONS {
            return Err(Problem::new(format!(
                "children are nested more than {MAX_GENERATIONS} deep"
            )));
        }
        let emitter = (self.lookup)(name)?;
        self.trail.push(name.clone());
        let brood = self.add(emitter).map_err(within(name))?;
        self.trail.pop();
        let on_screen = self.types[parent].on_screen;
        if self.types[brood.types].iter().any(|child| child.on_screen != on_screen) {
            return Err(Problem::new(format!(
                "`{name}` must be in `screen` mode exactly if its parent is"
            )));
        }
        Ok(brood)
    }
}

/// What the fields' own limits cannot check.
fn check_particle(particle: &Particle) -> Result<(), Problem> {
    let refuse = |field, message: &str| Err(Problem::new(message).at(field));
    if let Some(frames) = &particle.frames {
        let total = frames.columns * frames.rows;
        let end = frames.first.saturating_add(frames.count.unwrap_or(1));
        let images = particle.image.as_ref().map_or(1, |images| images.0.len());
        if end > total {
            return refuse("frames", &format!("needs {end} frames, but the grid has {total}"));
        } else if frames.in_use().len() * images > MAX_FRAMES as usize {
            return refuse(
                "frames",
                &format!("more than {MAX_FRAMES} frames, over all the images"),
            );
        }
    }
    let collides =
        particle.collision.unwrap_or(particle.kind.preset().collision) != Collision::None;
    if particle.sways.len() > MAX_SWAYS {
        refuse("sways", &format!("more than {MAX_SWAYS} sways"))
    } else if particle.spin.is_some() && particle.end_rotation.is_some() {
        refuse("end_rotation", "give `spin` or `end_rotation`, not both")
    } else if particle.on_impact.is_some() && !collides {
        refuse("on_impact", "needs a `collision` other than `none`")
    } else if particle.decal == Some(true) && !collides {
        refuse("decal", "needs a `collision` other than `none`")
    } else {
        Ok(())
    }
}

impl Species {
    fn new(given: &Particle, share_up_to: f32, layer: &Name, ambient: bool) -> Self {
        let preset = given.kind.preset();
        let range = |[min, max]: [f32; 2]| Interval { min, max };
        let collision = given.collision.unwrap_or(preset.collision);
        let stretch =
            given.stretch.unwrap_or(if given.align == Some(false) { 0.0 } else { preset.stretch });
        let layer = if given.mode == ParticleMode::Screen { Layer::HUD } else { layer.into() };
        let friction =
            given.friction.unwrap_or(if collision == Collision::Bounce { 0.2 } else { 0.0 });
        let still = range([0.0; 2]);
        let turns = given.radial != still || given.tangential != still;
        let is_pushed = turns || given.turbulence.is_some() || given.attract.is_some();
        let has_extra = turns || given.height.is_some();
        let fall = if given.height.is_some() { 0.0 } else { preset.gravity };
        let any_angle = if preset.spin > 0.0 { TAU } else { 0.0 };
        let align = stretch > 0.0 || given.align.unwrap_or(preset.stretch > 0.0);
        let strays = given.color_variance.is_some() || given.end_color_variance.is_some();
        let is_dyed = strays || !given.palette.is_empty();
        let is_offset = !given.sways.is_empty() || given.orbit.is_some() || given.height.is_some();
        let is_turned = given.spin_drag != 0.0
            || matches!(given.mode, ParticleMode::Axis | ParticleMode::Floor);
        Self {
            given: given.clone(),
            share_up_to,
            life: given.life.unwrap_or(range(if ambient { [ENDLESS; 2] } else { preset.life })),
            speed: given.speed.unwrap_or(range(preset.speed)),
            spread: given.spread.unwrap_or(preset.spread).min(TAU),
            gravity: given.gravity.unwrap_or(vec2(0.0, fall)),
            drag: given.drag.unwrap_or(preset.drag),
            size: given.size.unwrap_or(range(preset.size)),
            rotation: given.rotation.unwrap_or(range([0.0, any_angle])),
            spin: given.spin.unwrap_or(range([-preset.spin, preset.spin])),
            align,
            stretch,
            head_start: if ambient { stretch } else { 0.0 },
            collision,
            bounce: given.bounce.unwrap_or(preset.bounce),
            friction,
            sliding_drag: (-60.0 * (1.0 - friction).ln()).min(1e6),
            decal: given.decal.unwrap_or(preset.decal),
            on_impact: None,
            on_death: None,
            images: given.image.clone().map_or_else(|| vec![preset.image.into()], |list| list.0),
            blend: given.blend.unwrap_or(preset.blend),
            layer,
            on_screen: layer.is_screen_space(),
            is_pushed,
            is_ballistic: !(is_pushed || has_extra || ambient || given.on_death.is_some()),
            has_extra,
            is_dyed,
            is_plain: !(is_dyed
                || is_offset
                || is_turned
                || given.end_size.is_some()
                || layer.is_sorted()),
            looks: looks(given, &preset),
        }
    }
}

fn looks(given: &Particle, preset: &Preset) -> Box<[Appearance; AGES]> {
    fn even<T, M>(values: &[impl IntoField<T, M> + Copy]) -> OverLife<T> {
        OverLife(values.iter().map(|value| Stop::new((*value).into_field())).collect())
    }
    let is_colored = given.color.is_some() || !given.palette.is_empty();
    let own_gradient = if is_colored { &[0xffffff] } else { preset.gradient };
    let gradient = given.gradient.clone().unwrap_or_else(|| even(own_gradient));
    let sizes = given.size_curve.clone().unwrap_or_else(|| even(preset.size_curve));
    let alphas = given.alpha_curve.clone().unwrap_or_else(|| even(preset.alpha_curve));
    let lerp = |from, to, share| from + (to - from) * share;
    let (color_at, size_at, alpha_at) =
        (gradient.sampler(Rgba::mix), sizes.sampler(lerp), alphas.sampler(lerp));
    let tint = given.color.unwrap_or(Rgba::WHITE).0;
    Box::new(std::array::from_fn(|age| {
        let share = age as f32 / (AGES - 1) as f32;
        let color = color_at(share).0;
        let mut color: [f32; 4] = std::array::from_fn(|part| color[part] * tint[part]);
        color[3] *= alpha_at(share);
        Appearance { scale: size_at(share).max(0.0), color: pack_color(Rgba(color)) }
    }))
}
