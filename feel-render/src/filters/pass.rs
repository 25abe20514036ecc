//! A host's levels as the shader passes that draw them.

use feel::{Contribution, NameId, Player, Rgba, Target, Value, Vec2};
use smallvec::SmallVec;

use super::{Rank, ShaderFilter, built_in};

/// The most filters that one host shows at once. The newest are kept.
const MOST_FILTERS: usize = 16;

/// The program of a [`Pass`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for the filter that it draws")]
pub enum Shader {
    /// Mixes toward a colour, for flashes and fades.
    Wash,
    Colorize,
    Outline,
    Glow,
    Dissolve,
    HeatHaze,
    Shockwave,
    Implosion,
    ZoomBlur,
    AxisBlur,
    /// Leaves the picture alone, and hands its result to the next pass.
    BloomPrepare,
    Bloom,
    Pixelate,
    Glitch,
    Chromatic,
    SpeedLines,
    Vignette,
    Letterbox,
    /// One of the game's own, by name.
    Custom(NameId),
}

/// One run of a shader over a host. Lengths are authored pixels, +y down from the host's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    /// What runs.
    pub shader: Shader,
    /// The filter's level.
    pub level: f32,
    /// Authored seconds since the leaf began.
    pub seconds: f32,
    /// The filter's colour.
    pub color: Rgba,
    /// The shader's own numbers.
    pub values: [f32; 12],
    /// Where it is centred in the host, if the leaf says.
    pub local_center: Option<Vec2>,
    /// Otherwise where it is centred in the world. With neither, it is the host's middle.
    pub world_center: Option<Vec2>,
    /// The play's size, which multiplies every length.
    pub size: f32,
    /// How far it can spread the host's pixels.
    pub reach: f32,
}

/// One filter that is live on a host.
pub(super) struct Live<'a> {
    pub level: Contribution<'a>,
    name: NameId,
    /// Whether its play says where it happens, or has an owner that has been placed.
    pub has_place: bool,
}

impl Live<'_> {
    pub fn amount(&self) -> f32 {
        self.level.amount.x
    }

    pub fn number(&self, field: &Value<f32>) -> f32 {
        super::number(&self.level, field)
    }

    /// A pass with this filter's level and time, centred on its play.
    pub fn pass(&self, shader: Shader, numbers: &[f32]) -> Pass {
        let play = self.level.play();
        let mut values = [0.0; 12];
        values.iter_mut().zip(numbers).for_each(|(value, number)| *value = *number);
        Pass {
            shader,
            level: self.amount(),
            seconds: (self.level.seconds() % 3600.0) as f32,
            color: Rgba::WHITE,
            values,
            local_center: None,
            world_center: origin_of(&play).filter(|_| self.has_place),
            size: play.size(),
            reach: 0.0,
        }
    }

    /// As [`pass`](Self::pass), centred where the leaf says if it does.
    pub fn centered(&self, shader: Shader, numbers: &[f32], center: &Option<Value<Vec2>>) -> Pass {
        let local_center = center.as_ref().map(|center| center.resolve(&self.level.play()));
        Pass {
            local_center: local_center.filter(|at| at.is_finite()),
            ..self.pass(shader, numbers)
        }
    }
}

/// Where a play happens, unless it has neither a position nor an owner with a place.
pub(super) fn origin_of(play: &feel::Play) -> Option<Vec2> {
    let is_placed = |owner| ![Target::SCREEN, Target::CAMERA].contains(&owner);
    play.given_position()
        .or(play.owner().filter(|owner| is_placed(*owner)).map(|_| play.position()))
}

/// How to turn one kind of level into passes.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub rank: usize,
    pub stacks: bool,
    pub passes: fn(&Live, &mut Vec<Pass>),
    /// The same for all plays of one leaf.
    pub source: fn(&Contribution) -> usize,
}

/// The game's own shaders run after the built-in ones that move pixels, and before the overlays.
const CUSTOM: Reading = Reading {
    rank: Rank::Chromatic as usize,
    stacks: true,
    passes: |live, out| out.push(ShaderFilter::pass(live, live.name)),
    source: |_| 0,
};

/// Adds the passes for `host`'s filters to `out`, and gives how many filters there was no room for.
///
/// With `styled`, those that a [`Style`](super::Style) draws are left out. Of several plays of one
/// leaf only the strongest shows, unless each has a centre of its own.
pub fn gather_passes(
    player: &Player,
    host: Target,
    styled: bool,
    is_custom: impl Fn(NameId) -> bool,
    out: &mut Vec<Pass>,
) -> usize {
    let mut shown = SmallVec::<(Reading, Live), MOST_FILTERS>::new();
    let mut left_out = 0;
    for (name, level) in player.levels(host).filter(|(_, level)| level.amount.x != 0.0) {
        let play = level.play();
        let is_nowhere = |owner| player.has_target(owner) && !player.is_placed(owner);
        let has_place = play.given_position().is_some() || !play.owner().is_some_and(is_nowhere);
        let live = Live { level, name: name.id(), has_place };
        let reading = built_in(live.name).or_else(|| is_custom(live.name).then_some(CUSTOM));
        let Some(reading) = reading.filter(|it| !styled || it.rank > Rank::Dissolve as usize)
        else {
            continue;
        };
        let twin = shown.iter().position(|(_, other)| {
            !reading.stacks
                && other.name == live.name
                && (reading.source)(&other.level) == (reading.source)(&level)
        });
        match twin {
            Some(index) if shown[index].1.amount().abs() < live.amount().abs() => {
                shown[index].1 = live
            }
            Some(_) => {}
            None if shown.len() < MOST_FILTERS => shown.push((reading, live)),
            None => {
                // Overlays go last and matter most, so a crowd of shockwaves cannot undo a fade.
                let lowest =
                    shown.iter().enumerate().rev().min_by_key(|(_, (other, _))| other.rank);
                if let Some((index, _)) = lowest.filter(|(_, (other, _))| other.rank < reading.rank)
                {
                    shown.remove(index);
                    shown.push((reading, live));
                }
                left_out += 1;
            }
        }
    }
    while let Some((index, _)) = shown.iter().enumerate().rev().min_by_key(|(_, (it, _))| it.rank) {
        let (reading, live) = shown.remove(index);
        (reading.passes)(&live, out);
    }
    left_out
}
