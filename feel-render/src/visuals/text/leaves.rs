//! `floating_text` and `damage_number`.

use std::f32::consts::TAU;
use std::sync::Arc;

use feel::describe::Limits;
use feel::{
    Compiler, Context, Leaf, Name, NameId, Plan, Problem, Rgba, Value, Vec2, choice, param, record,
    vec2,
};

use super::callout::{Callout, Flight, Pen};
use super::glyphs::{Face, REACH_IN_EMS, hand_over};
use super::line::{Block, Letters, MOST_LETTERS};
use crate::draw::Canvas;
use crate::visuals::anchor::Anchor;
use crate::visuals::pool::{Entry, Key, Life};
use crate::visuals::service::Visuals;
use crate::visuals::spawn::{Spawns, add, checked, visual};

/// The pixels to each of the pixel face's, for an em of `pixels`. It doubles early, at 8, so that
/// a critical number stands out.
fn pixel_face_scale(pixels: f32) -> f32 {
    (2.0 + (pixels - 8.0) / 9.6).floor()
}

/// In pixel art, the smallest em at which outlines can be read.
const SMALLEST_EM: f32 = 11.0;

choice! {
    /// Which part of each line is at the position.
    pub enum TextAlign {
        /// Its start.
        Left = "left",
        /// Its middle.
        Center = "center",
        /// Its end.
        Right = "right",
    }
}

choice! {
    /// What a text does about one that its owner showed in the same place a moment before.
    pub enum Stacking {
        /// Pushes it up, so that both can be read.
        Stack = "stack",
        /// Takes its place and shows their sum, if they look alike. Otherwise it stacks.
        Merge = "merge",
        /// Is drawn over it.
        Overlap = "overlap",
    }
}

record! {
    /// How text looks. What it leaves out comes from the leaf.
    pub fn text_style() -> TextStyle {
        /// A font that the game has added.
        font: Option<Name> = None,
        /// Pixels to the em.
        size: Option<Value<f32>> = None => Limits::POSITIVE,
        /// The colour of the letters.
        color: Option<Value<Rgba>> = None,
        /// The colour that they shade to at their feet.
        bottom_color: Option<Value<Rgba>> = None,
        /// The colour of the outline.
        outline_color: Option<Value<Rgba>> = None,
        /// Pixels of outline, up to a fifth of the size.
        outline_width: Option<f32> = None => Limits::NON_NEGATIVE,
        /// Ems by which the strokes grow on each side. Negative is lighter.
        weight: Option<f32> = None => Limits::between(-0.05, 0.05),
        /// Which part of each line is at the position.
        align: Option<TextAlign> = None,
    }
}

impl TextStyle {
    /// This style, with what it leaves out taken from `base`.
    fn over(&self, base: &Self) -> Self {
        let (own, base) = (self.clone(), base.clone());
        Self {
            font: own.font.or(base.font),
            size: own.size.or(base.size),
            color: own.color.or(base.color),
            bottom_color: own.bottom_color.or(base.bottom_color),
            outline_color: own.outline_color.or(base.outline_color),
            outline_width: own.outline_width.or(base.outline_width),
            weight: own.weight.or(base.weight),
            align: own.align.or(base.align),
        }
    }
}

visual! {
    /// Words that pop up, drift away and fade.
    pub fn floating_text(
        /// What it says, in up to 64 characters. `{value}` stands for `value`, and a line break
        /// starts another line.
        text: String,
    ) -> FloatingText in Text
    [offset (0.0, -16.0), facing false, follow false, layer "text", lifetime_of Own] {
        /// How it looks. By default it is bold, 24 pixels, white, centred and outlined in black.
        style: TextStyle = text_style(),
        /// The number that `{value}` shows.
        value: Value<f32> = param("value", 0.0),
        /// The most decimal places of that number.
        decimals: u32 = 1 => Limits::between(0.0, 6.0),
        /// Pixels that it drifts.
        travel: Value<Vec2> = (0.0, -48.0),
        /// Pixels across that its start is scattered over.
        spread: f32 = 8.0 => Limits::NON_NEGATIVE,
        /// Pixels that it swings from side to side.
        sway: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// Seconds from start to end.
        duration: f32 = 0.75 => Limits::NON_NEGATIVE,
        /// When it starts to fade, as a share of the duration, below 1.
        fade_at: f32 = 0.4 => Limits::UNIT,
        /// Its scale at the start.
        start_scale: f32 = 0.7 => Limits::POSITIVE,
        /// Its scale at the height of its pop.
        peak_scale: f32 = 1.12 => Limits::POSITIVE,
        /// When that is, as a share of the duration.
        peak_at: f32 = 0.15 => Limits::UNIT,
        /// When it has settled to a scale of 1, as a share of the duration.
        settle_at: f32 = 0.35 => Limits::UNIT,
        /// What it does about the text before it.
        stacking: Stacking = Stacking::Stack,
        /// Seconds after a text appears in which another can merge with it.
        merge_window: f32 = 0.4 => Limits::NON_NEGATIVE,
    }
}

visual! {
    /// The play's value as a bold, outlined number that leaps up. Quick hits stack or merge.
    pub fn damage_number() -> DamageNumber in Text
    [offset (0.0, -16.0), facing false, follow false, layer "text", lifetime_of Own] {
        /// The number.
        value: Value<f32> = param("value", 0.0),
        /// Makes it larger, in its own colour, with a harder pop.
        critical: Value<bool> = param("critical", false),
        /// Text before the number.
        prefix: String = "",
        /// Text after the number.
        suffix: String = "",
        /// The whole text, with `{value}` for the number, in place of the prefix and suffix.
        format: Option<String> = None,
        /// The most decimal places.
        decimals: u32 = 1 => Limits::between(0.0, 6.0),
        /// Its colour.
        color: Value<Rgba> = 0xffffff,
        /// Its colour when critical.
        critical_color: Value<Rgba> = 0xffd54a,
        /// Pixels to the em.
        font_size: Value<f32> = 24.0 => Limits::POSITIVE,
        /// Multiplies the size when critical.
        critical_size: f32 = 1.35 => Limits::POSITIVE,
        /// The colour of the outline.
        outline_color: Value<Rgba> = 0x000000,
        /// Pixels of outline, up to a fifth of the size.
        outline_width: f32 = 3.0 => Limits::NON_NEGATIVE,
        /// Overrides the look above.
        style: TextStyle = text_style(),
        /// Overrides `style` when critical.
        critical_style: TextStyle = text_style(),
        /// Pixels that it rises.
        rise: Value<f32> = 52.0,
        /// Pixels across that its start is scattered over.
        spread: f32 = 18.0 => Limits::NON_NEGATIVE,
        /// Pixels that it swings from side to side.
        sway: f32 = 4.0 => Limits::NON_NEGATIVE,
        /// Seconds from start to end.
        duration: f32 = 0.8 => Limits::NON_NEGATIVE,
        /// When it starts to fade, as a share of the duration, below 1.
        fade_at: f32 = 0.35 => Limits::UNIT,
        /// What it does about the number before it.
        stacking: Stacking = Stacking::Stack,
        /// Seconds after a number appears in which another can merge with it.
        merge_window: f32 = 0.4 => Limits::NON_NEGATIVE,
    }
}

impl FloatingText {
    /// `text_field` is the field that the text was written in.
    fn validate(&self, text_field: &str) -> Result<(), Problem> {
        let letters = self.text.chars().count();
        let (field, message) = if letters > MOST_LETTERS {
            (text_field, format!("the text can have {MOST_LETTERS} characters, but has {letters}"))
        } else if self.fade_at == 1.0 {
            ("fade_at", "must be below 1".into())
        } else if self.peak_at == 0.0 || self.peak_at >= self.settle_at {
            ("peak_at", format!("must be more than 0 and below `settle_at`, {}", self.settle_at))
        } else {
            return Ok(());
        };
        Err(Problem::new(message).at(field))
    }
}

impl Leaf for FloatingText {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.validate("text")?;
        Callouts { usual: self.clone(), critical: None }.timed(
            compiler,
            self.duration,
            self.lifetime_of,
        )
    }
}

impl Leaf for DamageNumber {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let grown = self.critical_size;
        let look = |color: &Value<Rgba>, size| {
            let plain = text_style().color(color.clone()).outline_color(self.outline_color.clone());
            self.style
                .over(&TextStyle { size: Some(size), ..plain.outline_width(self.outline_width) })
        };
        let joined = || format!("{}{{value}}{}", self.prefix, self.suffix);
        let usual = FloatingText {
            text: self.format.clone().unwrap_or_else(joined),
            style: look(&self.color, self.font_size.clone()),
            value: self.value.clone(),
            decimals: self.decimals,
            travel: self.rise.map(|rise| vec2(0.0, -rise)),
            spread: self.spread,
            sway: self.sway,
            duration: self.duration,
            fade_at: self.fade_at,
            start_scale: 0.7,
            peak_scale: 1.1,
            peak_at: 0.14,
            settle_at: 0.34,
            stacking: self.stacking,
            merge_window: self.merge_window,
            ..floating_text("").lifetime_of(self.lifetime_of).placed(self.spot())
        };
        let longer = if self.prefix.len() > self.suffix.len() { "prefix" } else { "suffix" };
        usual.validate(if self.format.is_some() { "format" } else { longer })?;
        let style = look(&self.critical_color, self.font_size.map(move |size| size * grown));
        let loud =
            usual.clone().style(self.critical_style.over(&style)).start_scale(0.55).peak_scale(1.2);
        let callouts = Callouts { usual, critical: Some((self.critical.clone(), loud)) };
        callouts.timed(compiler, self.duration, self.lifetime_of)
    }
}

/// A text, and the one that takes its place in a critical play.
#[derive(Clone)]
struct Callouts {
    usual: FloatingText,
    critical: Option<(Value<bool>, FloatingText)>,
}

impl Spawns for Callouts {
    type Item = Callout;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let critical = leaf.critical.as_ref().filter(|(critical, _)| context.resolve(critical));
        critical.map_or(&leaf.usual, |(_, text)| text).show(context, life)
    }
}

impl FloatingText {
    fn show(&self, context: &mut Context, life: Life) -> Option<Key> {
        let anchor = self.spot().anchor(context)?;
        let mut flight = self.flight(context, &anchor)?;
        // A field is an `f32`, which would round the play's own value above 16 million.
        let (rounded, exact) = (checked(context, &self.value)?, context.play().value());
        let mut value = if exact as f32 == rounded { exact } else { rounded.into() };
        let mut letters = Letters::new(&self.text, value, self.decimals);
        let (face, pen) = self.pen(context, &anchor, &letters)?;
        let Visuals { callouts, glyphs, threads, .. } = context.service::<Visuals>()?;

        let is_near = |other: &Entry<Callout>| {
            let apart = (other.anchor.position - anchor.position).abs();
            other.life.owner == life.owner
                && other.item.stacks
                && apart
                    .cmplt(other.item.room() + vec2(self.spread * anchor.axes.unit(), 0.0))
                    .all()
        };
        let stacks = self.stacking != Stacking::Overlap;
        let (owner, oldest) = (life.owner.map(|(_, slot)| slot), callouts.entries.front());
        let earlier = threads.of(owner, oldest.map_or(Key::MAX, |entry| entry.key));
        let mut nearby = earlier
            .filter_map(|key| Some(&callouts.entries[callouts.place(key)?]))
            .filter(|other| is_near(other));
        let template = (self.stacking == Stacking::Merge).then(|| NameId::new(&self.text));
        let merged = template.and_then(|template| {
            let is_fresh =
                |other: &&Entry<_>| other.life.age - life.age <= self.merge_window.into();
            nearby.clone().filter(is_fresh).find_map(|other| {
                let total =
                    other.item.total.filter(|total| total.0 == template && other.item.pen == pen);
                Some((other.key, total?.1, other.item.flight.shift, other.item.pushes))
            })
        });
        let is_kept = |key: &Key| merged.is_none_or(|merged| merged.0 != *key);
        let pushes =
            if stacks { nearby.by_ref().map(|other| other.key).find(is_kept) } else { None };
        drop(nearby);
        if let Some((key, total, shift, its_older)) = merged {
            (value, flight.shift) = (value + total, shift);
            letters = Letters::new(&self.text, value, self.decimals);
            callouts.remove(key);
            let above = callouts.entries.iter_mut().filter(|other| other.item.pushes == Some(key));
            above.for_each(|other| other.item.pushes = its_older);
        }

        let block =
            Block::new(&letters, face, self.style.align.unwrap_or(TextAlign::Center), glyphs);
        if let Some(edit) = glyphs.take_edit() {
            let published = hand_over(edit, context.service::<Canvas>()?);
            context.service::<Visuals>()?.glyphs.published = Some(published);
        }
        if !block.is_whole {
            context.report_once("glyphs", || {
                "too many different characters are showing at once, so some were left out".into()
            });
        }
        let total = template.map(|template| (template, value));
        let callout = Callout { pen, flight, stacks, pushes, lift: 0.0, total, block };
        let key = add(context, life, anchor, callout)?;
        context.service::<Visuals>()?.threads.add(owner, key);
        Some(key)
    }

    fn flight(&self, context: &mut Context, anchor: &Anchor) -> Option<Flight> {
        let (intensity, unit) = (context.play().intensity(), anchor.axes.unit());
        let scaled = |scale: f32| (1.0 + (scale - 1.0) * intensity).max(0.0001);
        Some(Flight {
            travel: anchor.axes.map(checked(context, &self.travel)?) * intensity,
            shift: context.rng().between(-0.5, 0.5) * self.spread * unit,
            sway: self.sway * intensity * unit,
            phase: context.rng().between(0.0, TAU),
            start_scale: scaled(self.start_scale),
            peak_scale: scaled(self.peak_scale),
            peak_at: self.peak_at,
            settle_at: self.settle_at,
            fade_at: self.fade_at,
        })
    }

    fn face(&self, context: &mut Context) -> Option<Face> {
        let glyphs = &context.service::<Visuals>()?.glyphs;
        let (usual, Some(name)) = (glyphs.default_face(), &self.style.font) else {
            return Some(glyphs.default_face());
        };
        glyphs.face_named(name.id()).or_else(|| {
            context.report_once(("font", name), || format!("there is no font named `{name}`"));
            Some(usual)
        })
    }

    fn pen(
        &self,
        context: &mut Context,
        anchor: &Anchor,
        letters: &Letters,
    ) -> Option<(Face, Pen)> {
        fn or<T: feel::describe::Bindable>(
            context: &mut Context,
            value: &Option<Value<T>>,
            usual: T,
        ) -> Option<T> {
            value.as_ref().map_or(Some(usual), |value| checked(context, value))
        }
        let (style, unit, pixel) = (&self.style, anchor.axes.unit(), anchor.space.units_per_pixel);
        let mut face = self.face(context)?;
        let mut em = or(context, &style.size, 24.0)?.max(0.0) * unit;
        let mut outline_width = style.outline_width.unwrap_or(3.0) * unit;
        if anchor.space.snap && face == Face::BUILT_IN && letters.fit_pixel_face() {
            (face, em) = (Face::Pixels, pixel_face_scale(em / pixel) * pixel);
            outline_width = if outline_width > 0.0 { em } else { 0.0 };
        } else {
            if anchor.space.snap {
                em = em.max(SMALLEST_EM * pixel);
                outline_width = (outline_width / pixel).ceil() * pixel;
            }
            outline_width =
                outline_width.min((0.8 * REACH_IN_EMS - style.weight.unwrap_or(0.0)) * em);
        }
        let color = or(context, &style.color, Rgba::WHITE)?;
        let pen = Pen {
            em,
            is_pixels: face == Face::Pixels,
            fill: [color, or(context, &style.bottom_color, color)?],
            outline: or(context, &style.outline_color, Rgba::hex(0))?,
            outline_width,
            weight: style.weight.unwrap_or(0.0) * em,
        };
        Some((face, pen))
    }
}
