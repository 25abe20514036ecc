//! Combat recipes, the `FXRecipe2D` JSON format: read, written and translated.

use feel::describe::{Json, expected};
use feel::file::{Document, pretty};
use feel::{Error, Name, Problem, excerpt};
use serde::Serialize;
use serde_json::json;

use crate::fields::{ANY, Fields, NON_NEGATIVE, Notes, POSITIVE, UNIT};
use crate::fields::{each, number, object, one_or_each};
use crate::job::Job;

/// A recipe has a `name`. The rest tell one that lacks it from a Re2D bundle.
pub(crate) const TELLING_KEYS: [&str; 7] =
    ["name", "sprite", "shakeTime", "lightTime", "lightRadius", "postTime", "slowMotion"];

const MAX_BYTES: usize = 128 << 10;
const MAX_RECIPES: usize = 64;
const MAX_GROUPS: usize = 8;
const KINDS: [&str; 7] = ["spark", "chip", "dust", "orb", "blood", "ichor", "oil"];

/// Pixels between red and green at a `chromatic` of 1.
const FULL_SEPARATION: f64 = 12.0;

/// The share of the way to the hit that a `radialBlur` of 1 streaks.
const FULL_STREAK: f64 = 0.25;

/// One named effect, all of whose parts start together. Times are seconds, and colours 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    /// What it is played by.
    pub name: String,
    /// Up to 8 bursts.
    pub particles: Vec<Group>,
    /// A picture that grows and fades.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite: Option<Sprite>,
    /// The name of a sound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<String>,
    /// Pixels that the camera shakes along the hit.
    pub shake: f64,
    /// How long it shakes.
    pub shake_time: f64,
    /// The light's peak brightness.
    pub light: f64,
    /// How long it shines.
    pub light_time: f64,
    /// Pixels that it reaches.
    pub light_radius: f64,
    /// Its colour.
    pub color: [f64; 3],
    /// Colour fringing, from 0 to 1.
    pub chromatic: f64,
    /// Zoom blur about the hit, from 0 to 1.
    pub radial_blur: f64,
    /// How long those two last.
    pub post_time: f64,
    /// The game speed asked for, from 0.05 to 1.
    pub slow_motion: f64,
    /// For how long, up to 2.
    pub slow_time: f64,
}

/// One burst of a [`Recipe`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// `spark`, `chip`, `dust`, `orb`, `blood`, `ichor` or `oil`.
    pub kind: &'static str,
    /// How many, up to 200.
    pub count: u32,
    /// Pixels a second. Each particle takes from half of it to all.
    pub speed: f64,
    /// Degrees across the whole cone.
    pub spread: f64,
    /// Pixels a second squared, downwards.
    pub gravity: f64,
    /// The share of its speed into a surface that it keeps.
    pub bounce: f64,
    /// Seconds.
    pub life: f64,
    /// Pixels.
    pub size: f64,
    /// The tint. Without it, a liquid has its own colour and the rest are white.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<[f64; 3]>,
    /// Whether it adds light.
    pub additive: bool,
}

/// The picture of a [`Recipe`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sprite {
    /// Its name.
    pub image: String,
    /// Pixels across at the start.
    pub size: f64,
    /// Seconds.
    pub life: f64,
    /// Its size at the end, over its size at the start.
    pub growth: f64,
    /// The tint.
    pub color: [f64; 3],
    /// Whether it adds light.
    pub additive: bool,
}

/// Reads one recipe or a list of them, and gives them with a warning for each unknown field.
pub fn parse(source: &str, text: &str) -> Result<(Vec<Recipe>, Vec<String>), Error> {
    check_size(source, text.len())?;
    let (document, notes) = (Document::parse(source, text)?, Notes::default());
    let recipes = read_all(document.json(), &notes).map_err(|problem| document.locate(problem))?;
    Ok((recipes, notes.into_inner()))
}

/// Writes recipes in their own format, which [`parse`] reads back.
pub fn to_json(recipes: &[Recipe]) -> String {
    pretty(&if let [only] = recipes { json!(only) } else { json!(recipes) }, 100) + "\n"
}

pub(crate) fn check_size(source: &str, bytes: usize) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        return Err(Error::in_file(source, "is larger than the limit of 128 KiB for recipes"));
    }
    Ok(())
}

pub(crate) fn translate(json: &Json, job: &mut Job) -> Result<(), Problem> {
    let notes = Notes::default();
    for recipe in read_all(json, &notes)? {
        job.add_cue(&recipe.name, "A combat recipe", recipe.effect())["withhold"] = json!(["time"]);
    }
    notes.into_inner().into_iter().for_each(|note| job.warn(note));
    Ok(())
}

fn read_all(json: &Json, notes: &Notes) -> Result<Vec<Recipe>, Problem> {
    if json.as_array().is_some_and(|recipes| recipes.len() > MAX_RECIPES) {
        return Err(Problem::new(format!("more than {MAX_RECIPES} recipes")));
    }
    let mut names = Vec::new();
    one_or_each(json, |json| {
        let recipe = object(json, notes, Recipe::read)?;
        let name = Name::new(&recipe.name);
        if names.contains(&name) {
            return Err(
                Problem::new(format!("`{}` is given twice", excerpt(&recipe.name))).at("name")
            );
        }
        names.push(name);
        Ok(recipe)
    })
}

fn color(fields: &Fields) -> Result<Option<[f64; 3]>, Problem> {
    fields.get("color", |json| {
        let wrong = || expected("a colour such as [1, 0.8, 0.3]", json);
        let parts = if json.is_array() { each(json, |part| number(part, &UNIT))? } else { vec![] };
        parts.try_into().map_err(|_| wrong())
    })
}

fn blend(additive: bool) -> &'static str {
    if additive { "additive" } else { "alpha" }
}

impl Recipe {
    fn read(fields: &Fields) -> Result<Self, Problem> {
        let name = fields.required_text("name")?;
        let particles = fields.objects("particles", Group::read)?;
        if particles.len() > MAX_GROUPS {
            return Err(Problem::new(format!("more than {MAX_GROUPS} groups")).at("particles"));
        }
        Ok(Self {
            name,
            particles,
            sprite: fields.object("sprite", Sprite::read)?,
            sound: fields.text("sound")?.filter(|sound| !sound.is_empty()),
            shake: fields.number("shake", 0.0, NON_NEGATIVE)?,
            shake_time: fields.number("shakeTime", 0.15, NON_NEGATIVE)?,
            light: fields.number("light", 0.0, NON_NEGATIVE)?,
            light_time: fields.number("lightTime", 0.1, NON_NEGATIVE)?,
            light_radius: fields.number("lightRadius", 120.0, NON_NEGATIVE)?,
            color: color(fields)?.unwrap_or([1.0; 3]),
            chromatic: fields.number("chromatic", 0.0, UNIT)?,
            radial_blur: fields.number("radialBlur", 0.0, UNIT)?,
            post_time: fields.number("postTime", 0.1, NON_NEGATIVE)?,
            slow_motion: fields.number("slowMotion", 1.0, 0.05..=1.0)?,
            slow_time: fields.number("slowTime", 0.0, 0.0..=2.0)?,
        })
    }

    fn effect(&self) -> Json {
        let mut parts = Vec::from_iter(self.particles.iter().map(Group::effect));
        parts.extend(self.sprite.as_ref().map(Sprite::effect));
        parts.extend(
            self.sound
                .as_ref()
                .map(|sound| json!({"sound": {"alias": sound, "lifetime": "sound"}})),
        );
        if self.shake * self.shake_time > 0.0 {
            parts.push(json!({"camera_shake": {
                "amplitude": self.shake, "duration": self.shake_time, "direction": "trigger",
            }}));
        }
        if self.light * self.light_time * self.light_radius > 0.0 {
            parts.push(json!({"light": {
                "intensity": self.light, "life": self.light_time, "radius": self.light_radius,
                "color": self.color,
            }}));
        }
        let post = [
            ("chromatic", "separation", self.chromatic * FULL_SEPARATION),
            ("zoom_blur", "strength", self.radial_blur * FULL_STREAK),
        ];
        for (leaf, field, peak) in post.into_iter().filter(|post| post.2 * self.post_time > 0.0) {
            parts.push(json!({leaf: {
                field: peak, "duration": self.post_time, "peak_at": 0, "release_easing": "linear",
            }}));
        }
        if self.slow_motion < 1.0 && self.slow_time > 0.0 {
            parts.push(
                json!({"slow_motion": {"scale": self.slow_motion, "duration": self.slow_time}}),
            );
        }
        json!({"parallel": parts})
    }
}

impl Group {
    fn read(fields: &Fields) -> Result<Self, Problem> {
        let kind = fields.choice("kind", &KINDS)?.unwrap_or("spark");
        Ok(Self {
            kind,
            count: fields.whole("count", 12, 0.0..=200.0)? as u32,
            speed: fields.number("speed", 200.0, NON_NEGATIVE)?,
            spread: fields.number("spread", 90.0, 0.0..=360.0)?,
            gravity: fields.number("gravity", 0.0, ANY)?,
            bounce: fields.number("bounce", 0.0, UNIT)?,
            life: fields.number("life", 0.5, POSITIVE)?,
            size: fields.number("size", 4.0, POSITIVE)?,
            color: color(fields)?,
            additive: fields.flag("additive", matches!(kind, "spark" | "orb"))?,
        })
    }

    fn effect(&self) -> Json {
        let is_liquid = matches!(self.kind, "blood" | "ichor" | "oil");
        let mut particle = json!({
            "kind": self.kind, "life": self.life, "size": self.size,
            "speed": [self.speed / 2.0, self.speed], "spread": self.spread.to_radians(),
            "gravity": [0, self.gravity], "collision": "bounce", "bounce": self.bounce,
            "color": self.color.or((!is_liquid).then_some([1.0; 3])),
            "alpha_curve": [1, 0], "blend": blend(self.additive),
        });
        if self.kind != "dust" {
            (particle["drag"], particle["size_curve"]) = (json!(0), json!([1]));
        }
        json!({"particle_burst": {"emitter": {"particles": particle, "count": self.count}}})
    }
}

impl Sprite {
    fn read(fields: &Fields) -> Result<Self, Problem> {
        let image = fields.text("image")?.filter(|image| !image.is_empty());
        Ok(Self {
            image: image.unwrap_or_else(|| "builtin:sparkle".into()),
            size: fields.number("size", 64.0, POSITIVE)?,
            life: fields.number("life", 0.2, POSITIVE)?,
            growth: fields.number("growth", 1.0, NON_NEGATIVE)?,
            color: color(fields)?.unwrap_or([1.0; 3]),
            additive: fields.flag("additive", true)?,
        })
    }

    fn effect(&self) -> Json {
        json!({"growing_sprite": {
            "image": self.image, "size": self.size, "duration": self.life, "growth": self.growth,
            "color": self.color, "blend": blend(self.additive),
        }})
    }
}
