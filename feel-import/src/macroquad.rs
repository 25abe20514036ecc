//! The JSON that macroquad-particles writes of its `EmitterConfig`.

use feel::describe::{Json, expected};
use feel::{Name, Problem};
use serde_json::json;

use crate::ImageFile;
use crate::fields::{ANY, Fields, NON_NEGATIVE, Notes, POSITIVE, UNIT};
use crate::fields::{each, number, object, one_of};
use crate::job::{Job, Run, range};

/// An emitter has at least one of these, and no other format has any.
#[rustfmt::skip]
pub(crate) const TELLING_KEYS: [&str; 9] = [
    "local_coords", "emission_shape", "one_shot", "lifetime", "explosiveness", "amount",
    "initial_direction", "initial_velocity", "colors_curve",
];

/// `angular_damping` acts once a frame, at whatever rate the game runs.
const FRAME_RATE: f64 = 60.0;

/// With births closer than this many seconds, the emitter releases all at once.
const SHORTEST_GAP: f64 = 0.001;

pub(crate) fn translate(json: &Json, job: &mut Job) -> Result<(), Problem> {
    let (name, notes) = (job.stem(), Notes::default());
    // The format leaves the texture out, so an image of the file's own name is taken for it.
    let texture = job.find(&format!("{name}.png")).ok().flatten().map(|(_, bytes)| {
        let image = format!("{name}:texture");
        job.images.push((Name::new(&image), ImageFile::embedding(&bytes)));
        image
    });
    let (emitter, run) = object(json, &notes, |fields| {
        let mut particle = flight(fields, &notes)?;
        look(fields, &notes, texture.as_deref(), &mut particle)?;
        emitter(fields, particle)
    })?;
    notes.into_inner().into_iter().for_each(|note| job.warn(note));
    job.add_emitter(&name, "A macroquad-particles emitter", emitter, run);
    Ok(())
}

fn emitter(fields: &Fields, particle: Json) -> Result<(Json, Run), Problem> {
    let amount = fields.whole("amount", 8, NON_NEGATIVE)? as f64;
    let explosiveness = fields.number("explosiveness", 0.0, ANY)?.min(1.0);
    let cycle = fields.number("lifetime", 1.0, POSITIVE)? * (1.0 - explosiveness);
    let is_sudden = cycle < SHORTEST_GAP * amount;
    // Playing and releasing the cue takes the place of this switch.
    fields.flag("emitting", true)?;
    let emitter = json!({
        "particles": particle, "count": amount, "cap": amount.max(1.0) as u32,
        "rate": if is_sudden || amount == 0.0 { amount * FRAME_RATE } else { amount / cycle },
        "space": if fields.flag("local_coords", false)? { "local" } else { "world" },
    });
    let run = match fields.flag("one_shot", false)? {
        true if is_sudden => Run::Burst,
        true => Run::For(cycle),
        false => Run::Held,
    };
    Ok((emitter, run))
}

/// Reads an enum written as `"Point"`, `{"Point": []}` or `{"Rect": {…}}`.
fn variant<T>(
    json: &Json,
    notes: &Notes,
    names: &[&'static str],
    read: impl FnOnce(&str, &Fields) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let empty = json!({});
    let tagged = json
        .as_object()
        .filter(|members| members.len() == 1)
        .and_then(|members| members.iter().next());
    let (name, body) = match (json.as_str(), tagged) {
        (Some(name), _) => (name, &empty),
        (_, Some((name, body))) if body.as_array().is_some_and(Vec::is_empty) => {
            (name.as_str(), &empty)
        }
        (_, Some((name, body))) => (name.as_str(), body),
        _ => return Err(expected(&format!("a variant such as \"{}\"", names[0]), json)),
    };
    let name = one_of(name, names)?;
    object(body, notes, |fields| read(name, fields)).map_err(|problem| problem.at(name))
}

fn vector(fields: &Fields) -> Result<[f64; 2], Problem> {
    Ok([fields.number("x", 0.0, ANY)?, fields.number("y", 0.0, ANY)?])
}

/// A value that its randomness can only lessen, converted.
fn lessened(
    fields: &Fields,
    [key, randomness]: [&'static str; 2],
    default: f64,
    convert: impl Fn(f64) -> f64,
) -> Result<Json, Problem> {
    let full = fields.number(key, default, ANY)?;
    Ok(range(convert(full), convert(full * (1.0 - fields.number(randomness, 0.0, ANY)?))))
}

fn flight(fields: &Fields, notes: &Notes) -> Result<Json, Problem> {
    let area = fields.get("emission_shape", |json| {
        variant(json, notes, &["Point", "Rect", "Sphere"], |name, fields| {
            let length = |key| fields.number(key, 0.0, ANY).map(f64::abs);
            Ok(match name {
                "Rect" => json!({"box": [length("width")?, length("height")?]}),
                "Sphere" => json!({"circle": length("radius")?}),
                _ => json!("point"),
            })
        })
    })?;
    // The direction is not normalised there, so its length is part of the speed.
    let [x, y] = fields.object("initial_direction", vector)?.unwrap_or([0.0, -1.0]);
    let length = x.hypot(y);
    let kept = 1.0 - fields.number("angular_damping", 0.0, UNIT)?;
    let spin_drag = -kept.ln() * FRAME_RATE - fields.number("angular_accel", 0.0, ANY)?;
    let (rotation, spin) = (
        ["initial_rotation", "initial_rotation_randomness"],
        ["initial_angular_velocity", "initial_angular_velocity_randomness"],
    );
    Ok(json!({
        "area": area.unwrap_or_else(|| json!("point")),
        "life": lessened(fields, ["lifetime", "lifetime_randomness"], 1.0, |life| life.max(0.0))?,
        "direction": (length > 1e-6).then(|| [x / length, y / length]),
        "spread": fields.number("initial_direction_spread", 0.0, ANY)?.abs(),
        "speed": lessened(fields, ["initial_velocity", "initial_velocity_randomness"], 50.0, |speed| speed * length)?,
        "drag": -fields.number("linear_accel", 0.0, -1000.0..=32.0)?,
        "gravity": fields.object("gravity", vector)?.unwrap_or_default(),
        "rotation": lessened(fields, rotation, 0.0, |angle| -angle)?,
        "spin": lessened(fields, spin, 0.0, |speed| -speed)?,
        "spin_drag": spin_drag.clamp(-32.0, 1000.0),
    }))
}

fn look(
    fields: &Fields,
    notes: &Notes,
    texture: Option<&str>,
    particle: &mut Json,
) -> Result<(), Problem> {
    let shape = fields.get("shape", |json| {
        variant(json, notes, &["Rectangle", "Circle", "CustomMesh"], |name, fields| match name {
            "Rectangle" => Ok(("builtin:square", fields.number("aspect_ratio", 1.0, POSITIVE)?)),
            "Circle" => {
                if fields.whole("subdivisions", 20, NON_NEGATIVE)? < 8 {
                    fields.note("a circle of few `subdivisions` is drawn round");
                }
                Ok(("builtin:disc", 1.0))
            }
            _ => {
                fields.get("vertices", |_| Ok(()))?;
                fields.get("indices", |_| Ok(()))?;
                fields.note("a custom mesh is drawn as a square");
                Ok(("builtin:square", 1.0))
            }
        })
    })?;
    let (image, aspect) = shape.unwrap_or(("builtin:square", 1.0));
    (particle["image"], particle["aspect"]) = (json!(texture.unwrap_or(image)), json!(aspect));
    // Its sizes are half widths.
    particle["size"] =
        lessened(fields, ["size", "size_randomness"], 10.0, |half| 2.0 * half.abs())?;
    particle["size_curve"] = fields.object("size_curve", |curve| size_curve(curve, notes))?.into();
    particle["gradient"] = fields.object("colors_curve", gradient)?.into();
    particle["alpha_curve"] = json!([1]);
    let blend = |json: &Json| {
        variant(json, notes, &["Alpha", "Additive"], |name, _| Ok(name.to_lowercase()))
    };
    particle["blend"] = fields.get("blend_mode", blend)?.into();
    match (fields.object("atlas", atlas)?, texture) {
        (Some(frames), Some(_)) => particle["frames"] = frames,
        (Some(_), None) => fields.note("its `atlas` needs a PNG of this file's name beside it"),
        (None, _) => {}
    }
    for key in ["material", "post_processing"] {
        if fields.get(key, |_| Ok(()))?.is_some() {
            fields.note(format!("its `{key}` is not carried over"));
        }
    }
    Ok(())
}

fn size_curve(curve: &Fields, notes: &Notes) -> Result<Json, Problem> {
    // Only straight lines are implemented there, and the resolution is that of its table.
    curve.get("interpolation", |json| variant(json, notes, &["Linear"], |_, _| Ok(())))?;
    curve.whole("resolution", 20, NON_NEGATIVE)?;
    let point = |json: &Json| match each(json, |part| number(part, &ANY))?[..] {
        [at, size] => Ok((at.clamp(0.0, 1.0), size.max(0.0))),
        _ => Err(expected("a point such as [0.5, 1]", json)),
    };
    let mut points = curve.get("points", |json| each(json, point))?.unwrap_or_default();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let stops = Vec::from_iter(points.iter().map(|(at, size)| json!({"at": at, "value": size})));
    Ok(if stops.is_empty() { Json::Null } else { stops.into() })
}

fn gradient(curve: &Fields) -> Result<Json, Problem> {
    let color = |color: &Fields| {
        let part = |key| color.number(key, 1.0, ANY).map(|part| part.clamp(0.0, 1.0));
        ["r", "g", "b", "a"].into_iter().map(part).collect::<Result<Json, _>>()
    };
    let stop = |key| Ok(curve.object(key, color)?.unwrap_or_else(|| json!("#ffffff")));
    ["start", "mid", "end"].into_iter().map(stop).collect()
}

fn atlas(atlas: &Fields) -> Result<Json, Problem> {
    let (columns, rows) = (atlas.whole("n", 1, 1.0..=1024.0)?, atlas.whole("m", 1, 1.0..=1024.0)?);
    let total = columns * rows;
    let first = atlas.whole("start_index", 0, 0.0..=(total - 1) as f64)?;
    let end = atlas.whole("end_index", total, NON_NEGATIVE)?.clamp(first + 1, total);
    Ok(json!({"columns": columns, "rows": rows, "first": first, "count": end - first}))
}
