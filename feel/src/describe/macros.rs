//! The macros that turn one declaration into a struct, a builder, a JSON form and a schema.

/// Declares a group of fields, with a function that builds it and a setter for each field.
///
/// Required fields go in the parentheses and the rest in the braces, each with its default.
/// `=>` gives a field's [`Limits`](crate::describe::Limits). Doc comments reach the schema.
///
/// ```
/// use feel::describe::Limits;
///
/// feel::record! {
///     /// How a rope hangs.
///     pub fn rope(
///         /// Pixels from end to end.
///         length: f32 => Limits::POSITIVE,
///     ) -> Rope {
///         /// How far it droops, as a share of its length.
///         slack: f32 = 0.1 => Limits::UNIT,
///     }
/// }
///
/// assert_eq!(rope(80.0).slack(0.3), Rope { length: 80.0, slack: 0.3 });
/// ```
#[macro_export]
macro_rules! record {
    (
        $(#[doc = $doc:literal])*
        $vis:vis fn $builder:ident(
            $($(#[doc = $required_doc:literal])* $required:ident: $required_type:ty $(=> $required_limits:expr)?,)*
        ) -> $name:ident {
            $($(#[doc = $field_doc:literal])* $field:ident: $type:ty = $default:expr $(=> $limits:expr)?,)*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name {
            $($(#[doc = $required_doc])* pub $required: $required_type,)*
            $($(#[doc = $field_doc])* pub $field: $type,)*
        }

        $(#[doc = $doc])*
        #[must_use]
        #[allow(non_camel_case_types)]
        $vis fn $builder<$($required),*>(
            $($required: impl $crate::describe::IntoField<$required_type, $required>),*
        ) -> $name {
            $name::__with_defaults($($required.into_field()),*)
        }

        #[allow(dead_code)]
        impl $name {
            #[inline(never)]
            fn __with_defaults($($required: $required_type),*) -> Self {
                Self { $($required,)* $($field: $crate::__default!($type, $default),)* }
            }

            $(
                $(#[doc = $field_doc])*
                ///
                #[doc = concat!("Default: `", stringify!($default), "`.")]
                #[must_use]
                pub fn $field<M>(mut self, $field: impl $crate::describe::IntoField<$type, M>) -> Self {
                    self.$field = $field.into_field();
                    self
                }
            )*
        }

        impl $crate::describe::IntoField<$name, $crate::describe::marker::Same> for $name {
            fn into_field(self) -> Self {
                self
            }
        }

        // There are hundreds of records, so each field gets one call, to code that its type shares.
        #[allow(unused_variables, unused_mut)]
        impl $crate::describe::Field for $name {
            fn kind() -> $crate::describe::Kind {
                use $crate::describe::{Declared, Field, Kind};
                Kind::Record(|| Declared::describe(const { &[
                    $(Declared {
                        name: stringify!($required),
                        doc: &[$($required_doc),*],
                        kind: <$required_type as Field>::kind,
                        limits: $crate::__limits!($($required_limits)?),
                        default: None,
                    },)*
                    $(Declared {
                        name: stringify!($field),
                        doc: &[$($field_doc),*],
                        kind: <$type as Field>::kind,
                        limits: $crate::__limits!($($limits)?),
                        default: Some(|| Declared::written($crate::__default!($type, $default))),
                    },)*
                ] }))
            }

            fn read(
                json: &$crate::describe::Json,
                reader: &mut $crate::describe::Reader,
            ) -> ::std::result::Result<Self, $crate::Problem> {
                let members = $crate::describe::Members::new(
                    json,
                    &[$(stringify!($required)),*],
                    &[$(stringify!($field)),*],
                )?;
                let mut record = Self::__with_defaults($(members.required(stringify!($required), reader)?),*);
                $(members.read_over(stringify!($field), &mut record.$field, reader)?;)*
                Ok(record)
            }

            fn write(&self) -> ::std::result::Result<$crate::describe::Json, $crate::Problem> {
                use $crate::describe::write_member;
                let usual = Self::__with_defaults($(self.$required.clone()),*);
                let mut object = $crate::describe::Json::Object(Default::default());
                $(write_member(&mut object, stringify!($required), &self.$required, None)?;)*
                $(write_member(&mut object, stringify!($field), &self.$field, Some(&usual.$field))?;)*
                Ok(object)
            }

            fn check(
                &self,
                _: $crate::describe::Limits,
                checker: &mut $crate::describe::Checker,
            ) -> ::std::result::Result<(), $crate::Problem> {
                use $crate::describe::check_member;
                $(check_member(stringify!($required), &self.$required, $crate::__limits!($($required_limits)?), checker)?;)*
                $(check_member(stringify!($field), &self.$field, $crate::__limits!($($limits)?), checker)?;)*
                Ok(())
            }
        }
    };
}

/// Declares a node of the cue tree: a [`record!`] with a name and a category.
///
/// Then implement [`Leaf`](crate::Leaf) to say what it does, and
/// [register](crate::Registry::add) it so that cue files can name it.
///
/// After the type come `as "name"` if the JSON name differs from the builder's, then `in` and the
/// [`Category`](crate::Category). `with pulse(duration)`, `with pulse(duration, peak_at, easing)`,
/// `with spring()` or `with shake(duration, frequency)` adds that envelope's fields with these
/// defaults, and an `envelope` method.
///
/// ```
/// use feel::{Compiler, Drive, Leaf, Plan, Problem, Property, Value, vec2};
///
/// feel::leaf! {
///     /// Sinks into the ground and rises again.
///     pub fn sink() -> Sink in Motion with pulse(0.4) {
///         /// Pixels at the deepest.
///         depth: Value<f32> = 6.0,
///     }
/// }
///
/// impl Leaf for Sink {
///     fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
///         let down = self.depth.map(|depth| vec2(0.0, depth));
///         compiler.drive(Drive::new(Property::Position, down, self.envelope()))
///     }
/// }
///
/// let mut player = feel::Player::new();
/// player.registry_mut().add::<Sink>();
/// player.load_str("mud.json", r#"{"cues": {"mud": {"sink": {"depth": 10}}}}"#)?;
/// # Ok::<(), feel::Error>(())
/// ```
#[macro_export]
macro_rules! leaf {
    (
        $(#[doc = $doc:literal])*
        $vis:vis fn $builder:ident $required:tt -> $name:ident $(as $key:literal)? $(in $category:ident)?
        $(with $envelope:ident $defaults:tt)? { $($fields:tt)* }
    ) => {
        $crate::__enveloped! {
            [$($envelope $defaults)?]
            [$(#[doc = $doc])* $vis fn $builder $required ->] $name { $($fields)* }
        }

        impl $crate::NodeType for $name {
            const NAME: &'static str = [$($key,)? stringify!($builder)][0];
            const DOC: &'static [&'static str] = &[$($doc),*];
            const CATEGORY: Option<$crate::Category> = [$(Some($crate::Category::$category),)? None][0];
        }
    };
}

/// Declares a [`record!`] that also has the fields of an envelope. They are written here once.
#[doc(hidden)]
#[macro_export]
macro_rules! __enveloped {
    ([] [$($head:tt)*] $name:ident $fields:tt) => {
        $crate::record! { $($head)* $name $fields }
    };
    ([pulse($duration:expr)] $($rest:tt)*) => {
        $crate::__enveloped! { [pulse($duration, 0.25, $crate::Easing::OutQuad)] $($rest)* }
    };
    ([pulse($duration:expr, $peak_at:expr, $easing:expr)] $head:tt $name:ident { $($fields:tt)* }) => {
        $crate::__enveloped! { [] $head $name {
            $($fields)*
            /// Seconds from start to end.
            duration: f32 = $duration => $crate::describe::Limits::NON_NEGATIVE,
            /// When it is strongest, as a share of the duration. Lower feels snappier.
            peak_at: f32 = $peak_at => $crate::describe::Limits::UNIT,
            /// The way up to the peak.
            attack_easing: $crate::Easing = $easing,
            /// The way back down.
            release_easing: $crate::Easing = $easing,
        } }
        $crate::__enveloped!(@method $name Pulse duration peak_at attack_easing release_easing);
    };
    ([spring()] $head:tt $name:ident { $($fields:tt)* }) => {
        $crate::__enveloped! { [] $head $name {
            $($fields)*
            /// Seconds from start to end.
            duration: f32 = 0.5 => $crate::describe::Limits::NON_NEGATIVE,
            /// Full swings before it rests.
            oscillations: f32 = 2.5 => $crate::describe::Limits::POSITIVE,
            /// How quickly the swings die away. Higher feels stiffer.
            decay: f32 = 2.0 => $crate::describe::Limits::POSITIVE,
        } }
        $crate::__enveloped!(@method $name Spring duration oscillations decay);
    };
    ([shake($duration:expr, $frequency:expr)] $head:tt $name:ident { $($fields:tt)* }) => {
        $crate::__enveloped! { [] $head $name {
            $($fields)*
            /// Seconds from start to end.
            duration: f32 = $duration => $crate::describe::Limits::NON_NEGATIVE,
            /// Swings a second. Low feels heavy, high feels like a buzz.
            frequency: f32 = $frequency => $crate::describe::Limits::POSITIVE,
            /// How quickly it fades: 0 never, 1 evenly, higher mostly at first.
            decay: f32 = 1.0 => $crate::describe::Limits::NON_NEGATIVE,
            /// Irregular or regular swings.
            wave: $crate::Waveform = $crate::Waveform::Noise,
            /// Shakes along this line only, and kicks this way first. `"trigger"` is the play's.
            direction: Option<$crate::Direction> = None,
        } }
        $crate::__enveloped!(@method $name Shake duration frequency decay wave direction);
    };
    (@method $name:ident $envelope:ident $($field:ident)*) => {
        impl $name {
            /// The envelope that the timing fields describe.
            pub fn envelope(&self) -> $crate::Envelope {
                let Self { $($field,)* .. } = self.clone();
                $crate::Envelope::$envelope($crate::curve::$envelope { $($field),* })
            }
        }
    };
}

/// Declares an enum whose JSON form is one of a few strings.
///
/// ```
/// feel::choice! {
///     /// Which hand strikes.
///     pub enum Hand {
///         /// The left.
///         Left = "left",
///         /// The right.
///         Right = "right",
///     }
/// }
///
/// assert_eq!(Hand::Left.name(), "left");
/// ```
#[macro_export]
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name { $($(#[$variant_meta])* $variant,)* }

        #[allow(dead_code)]
        impl $name {
            /// Every choice, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its spelling in a cue file.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }

        impl $crate::describe::IntoField<$name, $crate::describe::marker::Same> for $name {
            fn into_field(self) -> Self {
                self
            }
        }

        impl $crate::describe::Field for $name {
            fn kind() -> $crate::describe::Kind {
                $crate::describe::Kind::Choice(vec![$($text),*])
            }

            fn read(
                json: &$crate::describe::Json,
                _: &mut $crate::describe::Reader,
            ) -> ::std::result::Result<Self, $crate::Problem> {
                $crate::describe::choose(json, &[$(($text, Self::$variant)),*])
            }

            fn write(&self) -> ::std::result::Result<$crate::describe::Json, $crate::Problem> {
                Ok(self.name().into())
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __default {
    ($type:ty, $default:expr) => {
        $crate::describe::IntoField::<$type, _>::into_field($default)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __limits {
    () => {
        $crate::describe::Limits::ANY
    };
    ($limits:expr) => {
        $limits
    };
}
