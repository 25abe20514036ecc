//! Re2D (russiano2d) bundles and pack manifests.

mod look;

use feel::describe::{Json, expected};
use feel::file::{Document, MAX_FILE_BYTES, decode};
use feel::{Error, Name, Problem, excerpt};
use serde_json::json;

use crate::fields::{
    ANY, Fields, LARGEST, MAX_ITEMS, NON_NEGATIVE, Notes, POSITIVE, UNIT, each, object,
};
use crate::job::Job;
use crate::{Importer, View};

/// A bundle has at least one of these.
pub(crate) const TELLING_KEYS: [&str; 8] =
    ["particles", "cards", "trail", "light", "decal", "flash", "shake", "sound"];

/// The description of every bundle's cue.
pub(crate) const ORIGIN: &str = "A Re2D bundle";

const MAX_PER_SPAWN: i64 = 4096;
const MODES: [&str; 4] = ["screen", "billboard", "axis", "floor"];

/// Pixels that the camera moves at a `shake` of 1.
const FULL_SHAKE: f64 = 20.0;

/// Where particles that vanish on the ground start from above, unless the play gives a `height`.
const FALLING_HEIGHT: f64 = 100.0;

/// Loads every bundle that it can, and warns of the rest.
pub(crate) fn manifest(json: &Json, job: &mut Job) -> Result<(), Problem> {
    let notes = Notes::default();
    let entries = object(json, &notes, |fields| {
        fields.choice("format", &["r2d-vfx-pack"])?;
        fields.whole("version", 1, 1.0..=1.0)?;
        let entry =
            |entry: &Fields| Ok((entry.required_text("name")?, entry.required_text("path")?));
        let categories = fields.get("categories", |json| {
            let mut entries = Vec::new();
            for (category, list) in json.as_object().ok_or_else(|| expected("an object", json))? {
                let listed = each(list, |json| object(json, &notes, entry));
                entries.extend(listed.map_err(|problem| problem.at(category))?);
            }
            if entries.len() > MAX_ITEMS {
                return Err(Problem::new(format!("more than {MAX_ITEMS} entries")));
            }
            Ok(entries)
        });
        categories?.ok_or_else(|| Problem::new("the field `categories` is required"))
    })?;
    notes.into_inner().into_iter().for_each(|note| job.warn(note));
    for (name, path) in entries {
        if job.pulled_bytes > MAX_FILE_BYTES {
            return Err(Problem::new("its bundles come to more than the limit of 16 MiB"));
        } else if let Err(error) = listed_bundle(&name, &path, job) {
            job.count_parts(0)?;
            job.left_out.push(Name::new(&name));
            job.warn(format_args!("`{}` is left out: {error}", excerpt(&name)));
        }
    }
    Ok(())
}

fn listed_bundle(name: &str, path: &str, job: &mut Job) -> Result<(), Error> {
    let (found, bytes) =
        job.find(path)?.ok_or_else(|| Error::in_file(excerpt(path), "not found"))?;
    let source = found.display().to_string();
    let text = decode(&source, &bytes)?;
    let document = Document::parse(&source, &text)?;
    bundle(name, document.json(), job).map_err(|problem| document.locate(problem))
}

pub(crate) fn bundle(name: &str, json: &Json, job: &mut Job) -> Result<(), Problem> {
    if !(1..=47).contains(&name.len()) {
        return Err(Problem::new(format!("the name `{}` must have 1 to 47 bytes", excerpt(name))));
    }
    let (importer, notes) = (job.importer, Notes::default());
    let mut parts = object(json, &notes, |fields| {
        let mut left = MAX_PER_SPAWN;
        let mut parts =
            fields.objects("particles", |preset| particles(preset, &mut left, importer))?;
        parts.extend(fields.objects("cards", |fields| card(fields, importer))?);
        parts.extend(fields.object("trail", |fields| trail(fields, importer.view))?);
        parts.extend(fields.object("light", light)?);
        parts.extend(fields.object("decal", decal)?.flatten());
        parts.extend(fields.object("flash", flash)?.flatten());
        let shake = fields.number("shake", 0.0, NON_NEGATIVE)?;
        if shake > 0.0 {
            parts.push(json!({"camera_shake": {"amplitude": shake * FULL_SHAKE}}));
        }
        if let Some(mut path) = fields.text("sound")?.filter(|path| !path.is_empty()) {
            while path.len() > 95 {
                path.pop();
            }
            parts.push(json!({"sound": {"alias": path, "lifetime": "sound"}}));
        }
        Ok(parts)
    })?;
    notes.into_inner().into_iter().for_each(|note| job.warn(format_args!("{name}: {note}")));
    if !importer.literal {
        look::dress(name, &mut parts);
    }
    job.count_parts(parts.len())?;
    job.add_cue(name, ORIGIN, json!({"parallel": parts}));
    Ok(())
}

fn color(fields: &Fields) -> Result<String, Problem> {
    let color = fields.get("color", |json| {
        let digits = json.as_str().and_then(|text| text.strip_prefix('#'));
        let digits =
            digits.filter(|hex| hex.len() == 6 && hex.chars().all(|c| c.is_ascii_hexdigit()));
        digits
            .map(|hex| format!("#{hex}"))
            .ok_or_else(|| expected("a colour such as \"#ffd080\"", json))
    });
    Ok(color?.unwrap_or_else(|| "#ffffff".into()))
}

fn blend(fields: &Fields, default: &'static str) -> Result<&'static str, Problem> {
    Ok(match fields.choice("blend", &["masked", "translucent", "additive"])?.unwrap_or(default) {
        "masked" => "cutout",
        "translucent" => "alpha",
        additive => additive,
    })
}

fn distortion(fields: &Fields) -> Result<Option<&'static str>, Problem> {
    fields.choice("distortion", &["heat", "shockwave", "magic"])
}

/// The size at the start and at the end.
fn sizes(fields: &Fields, default: f64) -> Result<[f64; 2], Problem> {
    let start = fields.number("size", default, NON_NEGATIVE)?;
    let end = fields.number("endSize", -1.0, -1.0..=LARGEST)?;
    Ok([start, if end < 0.0 { start } else { end }])
}

/// The opacity at the start and at the end.
fn alphas(fields: &Fields) -> Result<[f64; 2], Problem> {
    let (start, end) = (fields.number("alpha", 1.0, ANY)?, fields.number("endAlpha", -1.0, ANY)?);
    Ok([start, if end < 0.0 { start } else { end }].map(|alpha| alpha.clamp(0.0, 1.0)))
}

/// Along the ground's two axes, and upwards.
fn velocity(fields: &Fields) -> Result<[f64; 3], Problem> {
    let up = fields.number("vh", fields.number("vz", 0.0, ANY)?, ANY)?;
    Ok([fields.number("vx", 0.0, ANY)?, fields.number("vy", 0.0, ANY)?, up])
}

fn project([x, y, up]: [f64; 3], view: View) -> [f64; 2] {
    [x, if view == View::TopDown { y - up } else { -up }]
}

/// The screen's own effects stay where they were played, over lights and distortion.
fn layer(mode: &str) -> &'static str {
    if mode == "screen" { "text" } else { "effects" }
}

/// The part of the game's atlas that a preset shows.
struct AtlasFrames<'a> {
    image: &'a str,
    grid: [u32; 2],
    first: i64,
    count: i64,
}

fn frames<'a>(fields: &Fields, importer: &'a Importer) -> Result<Option<AtlasFrames<'a>>, Problem> {
    let (frame, count) =
        (fields.whole("frame", 0, NON_NEGATIVE)?, fields.whole("frames", 0, NON_NEGATIVE)?);
    if importer.atlas.is_none() && frame + count > 0 {
        fields.note("`frame` and `frames` need the importer's `atlas`; a plain shape stands in");
    }
    Ok(importer.atlas.as_ref().map(|(image, columns, rows)| AtlasFrames {
        image: image.as_str(),
        grid: [*columns, *rows],
        first: if count > 0 { 0 } else { frame },
        count,
    }))
}

fn particles(fields: &Fields, left: &mut i64, importer: &Importer) -> Result<Json, Problem> {
    let wanted = fields.whole("count", 1, 0.0..=MAX_PER_SPAWN as f64)?;
    let count = wanted.min(*left);
    *left -= count;
    if count < wanted {
        fields.note(format!("a preset is cut to {count}, at the limit of {MAX_PER_SPAWN} a spawn"));
    }
    let mode = fields.choice("mode", &MODES)?.unwrap_or("billboard");
    let collision = fields.choice("collision", &["none", "floor", "wall", "bounce", "despawn"])?;
    let ([size, end_size], blend) = (sizes(fields, 4.0)?, blend(fields, "masked")?);
    let mut particle = json!({
        "life": fields.number("life", 0.5, POSITIVE)?, "size": size,
        "end_size": (end_size != size).then_some(end_size),
        "color": color(fields)?, "alpha_curve": alphas(fields)?, "blend": blend,
        "image": "builtin:disc",
        "mode": if mode == "screen" { "billboard" } else { mode }, "spread": 0,
        "drag": fields.number("drag", 0.0, ANY)?.clamp(0.0, 32.0),
        "collision": collision, "bounce": fields.number("bounce", 0.0, UNIT)?, "friction": 0,
        "radius": fields.number("radius", 0.0, NON_NEGATIVE)?,
    });
    if let Some(AtlasFrames { image, grid: [columns, rows], first, count }) =
        frames(fields, importer)?
    {
        particle["image"] = json!(image);
        particle["frames"] =
            json!({"columns": columns, "rows": rows, "first": first, "count": count.max(1)});
    }
    let gravity = fields.number("gravity", 0.0, ANY)? * f64::from(mode != "screen");
    launch(fields, gravity, importer.view, &mut particle)?;
    let mut burst =
        json!({"emitter": {"particles": particle, "count": count, "layer": layer(mode)}});
    if importer.view == View::TopDown {
        let default = if collision == Some("despawn") { FALLING_HEIGHT } else { 0.0 };
        burst["height"] = json!({"param": "height", "default": default});
    }
    Ok(json!({"particle_burst": burst}))
}

fn launch(fields: &Fields, gravity: f64, view: View, particle: &mut Json) -> Result<(), Problem> {
    let (x, y) = (fields.number("dirX", 0.0, ANY)?, fields.number("dirY", 0.0, ANY)?);
    let up = fields.number("dirZ", fields.number("dirH", 0.0, ANY)?, ANY)?;
    let jitter = fields.number("spread", 0.0, NON_NEGATIVE)?;
    let [vx, vy, vh] = velocity(fields)?;
    // With no way along the ground of its own, it takes the play's, which has a length of 1.
    let is_aimed = x.hypot(y) > 1e-6;
    let ground = if is_aimed { x.hypot(y) } else { 1.0 };
    let per_unit = fields.number("speed", 0.0, NON_NEGATIVE)? / ground.hypot(up);
    let own = if is_aimed { per_unit } else { 0.0 };
    let rise = vh + up * per_unit;
    particle["speed"] = json!(per_unit - own);
    particle["jitter"] = json!(jitter);
    match view {
        View::Side => {
            particle["velocity"] = json!([vx + x * own, -rise]);
            particle["gravity"] = json!([0, gravity]);
        }
        View::TopDown => {
            particle["velocity"] = json!([vx + x * own, vy + y * own]);
            particle["height"] =
                json!({"speed": [rise - jitter, rise + jitter], "gravity": gravity});
        }
    }
    Ok(())
}

fn card(fields: &Fields, importer: &Importer) -> Result<Json, Problem> {
    let kinds = ["sprite", "streak", "ring", "flash", "decal", "light_pulse"];
    let kind = fields.choice("kind", &kinds)?.unwrap_or("sprite");
    let mode = fields.choice("mode", &MODES)?.unwrap_or("billboard");
    let ([size, end_size], [alpha, end_alpha]) = (sizes(fields, 32.0)?, alphas(fields)?);
    let mut card = json!({
        "kind": kind, "blend": blend(fields, "additive")?, "color": color(fields)?,
        "duration": fields.number("life", 0.3, POSITIVE)?,
        "size": size, "end_size": end_size, "size_easing": "linear",
        "alpha": alpha, "end_alpha": end_alpha, "alpha_easing": "linear",
        "width": fields.number("width", 2.0, NON_NEGATIVE)?,
        "rotation": fields.number("rotation", 0.0, ANY)?, "spin": fields.number("spin", 0.0, ANY)?,
        "speed": fields.number("speed", 0.0, NON_NEGATIVE)?,
        "velocity": project(velocity(fields)?, importer.view),
        "flatten": if mode == "floor" { 0.5 } else { 1.0 },
        "distortion": distortion(fields)?, "layer": layer(mode),
    });
    if let Some(frames) = frames(fields, importer)?.filter(|_| kind == "sprite") {
        (card["image"], card["grid"]) = (json!(frames.image), json!(frames.grid));
        (card["frame"], card["frames"]) = (json!(frames.first), json!(frames.count));
    }
    Ok(json!({"card": card}))
}

fn trail(fields: &Fields, view: View) -> Result<Json, Problem> {
    Ok(json!({"ribbon_trail": {
        "duration": fields.number("life", 0.3, POSITIVE)?,
        "width": fields.number("width", 4.0, NON_NEGATIVE)?,
        "spacing": fields.number("spacing", 0.02, POSITIVE)?,
        "speed": fields.number("speed", 0.0, NON_NEGATIVE)?,
        "velocity": project(velocity(fields)?, view), "color": color(fields)?, "glow": 0,
        "blend": blend(fields, "additive")?, "distortion": distortion(fields)?,
    }}))
}

fn light(fields: &Fields) -> Result<Json, Problem> {
    Ok(json!({"light": {
        "radius": fields.number("radius", 200.0, POSITIVE)?,
        "intensity": fields.number("intensity", 2.0, NON_NEGATIVE)?,
        "color": color(fields)?, "life": fields.number("life", 0.1, POSITIVE)?,
        "priority": fields.whole("priority", 0, ANY)?, "shadow": fields.flag("shadow", false)?,
    }}))
}

fn decal(fields: &Fields) -> Result<Option<Json>, Problem> {
    let size = [fields.number("width", 16.0, POSITIVE)?, fields.number("height", 16.0, POSITIVE)?];
    let life = fields.number("life", 0.0, NON_NEGATIVE)?;
    // The format accepts these two and gives them no meaning.
    fields.number("u", 0.0, ANY)?;
    fields.number("v", 0.0, ANY)?;
    let material = fields.whole("material", 0, NON_NEGATIVE)?;
    if material != 0 {
        fields.note(format!("the decal is left out: only material 0 is in use, not {material}"));
        return Ok(None);
    }
    Ok(Some(
        json!({"decal": {"size": size, "life": life, "fade": (life / 4.0).min(3.0), "variation": 0, "grow": 0}}),
    ))
}

fn flash(fields: &Fields) -> Result<Option<Json>, Problem> {
    let (color, ms) = (color(fields)?, fields.number("ms", 60.0, 0.0..=100_000.0)?.trunc());
    Ok((ms > 0.0)
        .then(|| json!({"screen_flash": {"color": color, "duration": ms / 1000.0, "alpha": 0.35}})))
}
