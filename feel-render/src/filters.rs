//! Filters: leaves that change how a sprite, a layer or the screen is drawn.
//!
//! Each leaf drives a level on its host. A backend reads the levels back as a sprite's [`Style`],
//! or as the [`Pass`]es to run over a picture of the host.

mod blur;
mod color;
mod custom;
mod edge;
mod layers;
mod overlay;
mod pass;
mod pulse;
mod style;
#[cfg(feature = "macroquad")]
mod style_row;
mod warp;

pub use layers::{bind_layer, layer_host, watch_layers};
pub use pass::{Pass, Shader, gather_passes};
pub use style::{Style, flash_of};
#[cfg(feature = "macroquad")]
pub(crate) use style_row::{StyleRow, StyleSettings};

use std::any::Any;

use std::sync::{Arc, LazyLock};

use feel::curve::{keyframe, keyframes, pulse};
use feel::describe::{Checker, Field, IntoField, Json, Kind, Limits, Reader, marker, tagged};
use feel::{
    Category, Compiler, Contribution, Drive, Easing, Envelope, Leaf, Name, NameId, NodeType, Plan,
    Player, Problem, Property, Registry, Rgba, Role, Value, Vec2, excerpt, suggestion,
};

use crate::draw::Layer;
use leaves::*;
use pass::Live;

/// The filters' leaves, with their builders.
pub mod leaves {
    pub use super::{blur::*, color::*, custom::*, edge::*, overlay::*, pulse::*, warp::*};
}

/// What each built-in filter's leaf has to say.
trait Look: NodeType + Clone + Any + Send + Sync {
    /// Whether two plays of one leaf look different enough to be worth a pass each.
    const STACKS: bool = false;

    /// Its envelope on its level. `held` says whether a `state` holds it.
    fn drive(&self, held: bool) -> Result<Drive, Problem>;

    /// Adds the passes that draw it.
    fn passes(&self, live: &Live, out: &mut Vec<Pass>);

    /// A drive of this leaf's level up to 1, which carries the leaf to whoever draws it.
    fn level(&self, host: &Role, envelope: Envelope) -> Drive {
        let level =
            Drive::new(Property::Level(Self::NAME.into()), Value::Fixed(Vec2::ONE), envelope);
        Drive { settings: Some(Arc::new(self.clone())), ..level.on(host) }
    }

    /// As [`level`](Self::level), with a colour.
    fn tinted(&self, host: &Role, envelope: Envelope, color: &Value<Rgba>) -> Drive {
        Drive { color: Some(color.clone()), ..self.level(host, envelope) }
    }
}

/// A filter with default settings, which is what `animate` drives.
trait Usual: Look {
    fn usual() -> &'static Self;

    fn of<'a>(level: &Contribution<'a>) -> &'a Self {
        level.settings().unwrap_or_else(|| Self::usual())
    }
}

/// The colour that a leaf's `field` had when it began, or its default if `animate` drives the level.
fn color_of<L: Look>(level: &Contribution, field: &Value<Rgba>) -> Rgba {
    match field {
        Value::Fixed(color) => *color,
        _ if level.settings::<L>().is_some() => level.color(),
        _ => field.resolve(&level.play()),
    }
}

/// A field's value for the play behind `level`.
fn number(level: &Contribution, field: &Value<f32>) -> f32 {
    match field {
        Value::Fixed(number) => *number,
        _ => Some(field.resolve(&level.play())).filter(|number| number.is_finite()).unwrap_or(0.0),
    }
}

/// Rises until `peak_at`, stays until `release_at`, and falls. A `state` brings its own timing.
fn plateau(
    held: bool,
    duration: f32,
    [peak_at, release_at]: [f32; 2],
    easings: [&Easing; 2],
) -> Result<Envelope, Problem> {
    if release_at < peak_at {
        return Err(Problem::new(format!("must not be before `peak_at`, which is {peak_at}"))
            .at("release_at"));
    }
    let [rise, fall] = easings.map(Easing::clone);
    let keys = vec![
        keyframe(0.0, 0.0),
        keyframe(peak_at, 1.0).easing(rise),
        keyframe(release_at, 1.0),
        keyframe(1.0, 0.0).easing(fall),
    ];
    Ok(unless_held(held, Envelope::Keyframes(keyframes(keys).duration(duration))))
}

/// Keyframes would repeat inside a `state`, where a pulse simply follows it.
fn unless_held(held: bool, envelope: Envelope) -> Envelope {
    if held { Envelope::Pulse(pulse()) } else { envelope }
}

/// Lets cue files name a filter, and `animate` drive it on the filter's usual host.
fn register<L: Usual + Leaf>(registry: &mut Registry) {
    let category = L::CATEGORY.unwrap_or(Category::Distortion);
    if L::usual().drive(false).is_ok_and(|drive| drive.target == "screen".into()) {
        registry.add::<L>().add_screen_level(L::NAME, category);
    } else {
        registry.add::<L>().add_level(L::NAME, category);
    }
}

/// Lists the filters, in the order that their passes run.
macro_rules! filters {
    ($($leaf:ident = $usual:expr,)*) => {
        /// A filter with its settings, or the name of one, for [`filter_pulse`].
        #[derive(Clone, Debug, PartialEq)]
        pub enum Filter {
            /// A built-in filter with its defaults, or one of the game's own.
            Named(Name),
            $(#[doc = concat!("See [`", stringify!($leaf), "`].")] $leaf($leaf),)*
        }

        /// Each filter's place in the order of passes.
        #[derive(Clone, Copy)]
        enum Rank { $($leaf,)* }

        const NAMES: &[&str] = &[$($leaf::NAME),*];

        $(
            impl Usual for $leaf {
                fn usual() -> &'static Self {
                    static USUAL: LazyLock<$leaf> = LazyLock::new(|| $usual);
                    &USUAL
                }
            }

            impl Leaf for $leaf {
                fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
                    compiler.drive(self.drive(compiler.is_held())?)
                }
            }

            impl IntoField<Filter, marker::Same> for $leaf {
                fn into_field(self) -> Filter {
                    Filter::$leaf(self)
                }
            }
        )*

        pub(crate) fn install(player: &mut Player) {
            let registry = player.registry_mut();
            $(register::<$leaf>(registry);)*
            registry.add::<FilterPulse>().add::<ShaderFilter>();
            for name in Layer::BUILT_IN.into_iter().filter(|name| !Layer::from(*name).is_sorted()) {
                bind_layer(player, name);
            }
        }

        /// The built-in filter whose level is `name`.
        fn built_in(name: NameId) -> Option<pass::Reading> {
            $(if name == const { NameId::ascii($leaf::NAME) } {
                let passes = |live: &Live, out: &mut Vec<Pass>| $leaf::of(&live.level).passes(live, out);
                let source = |level: &Contribution| std::ptr::from_ref($leaf::of(level)).addr();
                return Some(pass::Reading { rank: Rank::$leaf as usize, stacks: $leaf::STACKS, passes, source });
            })*
            None
        }

        impl Filter {
            /// Its drive and category, and whether its timing is the default. `None` for the game's own.
            fn unpack(&self) -> Option<Result<(Drive, Option<Category>, bool), Problem>> {
                fn parts<L: Usual>(leaf: &L) -> Result<(Drive, Option<Category>, bool), Problem> {
                    let drive = leaf.drive(false)?;
                    let untimed = drive.envelope == L::usual().drive(false)?.envelope;
                    Ok((drive, L::CATEGORY, untimed))
                }
                match self {
                    $(Self::$leaf(leaf) => Some(parts(leaf)),)*
                    $(Self::Named(name) if name.as_str() == $leaf::NAME => Some(parts($leaf::usual())),)*
                    Self::Named(_) => None,
                }
            }
        }

        impl Field for Filter {
            fn kind() -> Kind {
                Kind::OneOf(vec![Kind::Text, $(Kind::Tagged($leaf::NAME, Box::new($leaf::kind()))),*])
            }

            fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
                let Some(object) = json.as_object() else { return Name::read(json, reader).map(Self::Named) };
                match object.iter().next().filter(|_| object.len() == 1) {
                    $(Some((key, fields)) if key == $leaf::NAME => {
                        $leaf::read(fields, reader).map(Self::$leaf).map_err(|problem| problem.at($leaf::NAME))
                    })*
                    Some((key, _)) => {
                        let hint = suggestion(key, NAMES.iter().copied());
                        Err(Problem::key(key, format!("unknown filter `{}`{hint}", excerpt(key))))
                    }
                    None => Err(Problem::new("must be a filter's name, or an object with that as its one key")),
                }
            }

            fn write(&self) -> Result<Json, Problem> {
                match self {
                    Self::Named(name) => name.write(),
                    $(Self::$leaf(leaf) => leaf.write().map(|fields| tagged($leaf::NAME, fields)),)*
                }
            }

            fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
                match self {
                    Self::Named(name) => name.check(limits, checker),
                    $(Self::$leaf(leaf) => leaf.check(limits, checker).map_err(|problem| problem.at($leaf::NAME)),)*
                }
            }
        }
    };
}

filters! {
    Colorize = colorize(0xff4040),
    HitFlash = hit_flash(),
    Outline = outline(),
    Glow = glow(),
    Dissolve = dissolve(),
    HeatHaze = heat_haze(),
    Shockwave = shockwave(),
    Implosion = implosion(),
    ZoomBlur = zoom_blur(),
    AxisBlur = axis_blur(),
    Bloom = bloom(),
    Desaturate = desaturate(),
    Pixelate = pixelate(),
    Glitch = glitch(),
    Chromatic = chromatic(),
    SpeedLines = speed_lines(),
    Vignette = vignette(),
    ScreenFlash = screen_flash(),
    Letterbox = letterbox(),
    Fade = fade(),
}

impl IntoField<Filter, marker::Same> for Filter {
    fn into_field(self) -> Self {
        self
    }
}

impl IntoField<Filter, marker::Same> for &str {
    fn into_field(self) -> Filter {
        Filter::Named(self.into())
    }
}
