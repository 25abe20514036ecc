//! The JSON entries that describe flipbook sheets.

use feel::describe::Json;
use feel::{Name, Problem, excerpt};
use serde_json::json;

use crate::ImageFile;
use crate::fields::{Fields, Notes, POSITIVE, object, one_or_each};
use crate::job::Job;
use crate::pixels;

pub(crate) fn translate(json: &Json, job: &mut Job) -> Result<(), Problem> {
    let notes = Notes::default();
    one_or_each(json, |json| object(json, &notes, |fields| entry(fields, job)))?;
    notes.into_inner().into_iter().for_each(|note| job.warn(note));
    Ok(())
}

fn layout(fields: &Fields) -> Result<[i64; 3], Problem> {
    let (columns, rows) =
        (fields.whole("cols", 5, 1.0..=256.0)?, fields.whole("rows", 6, 1.0..=256.0)?);
    Ok([columns, rows, fields.whole("total", columns * rows, 1.0..=(columns * rows) as f64)?])
}

/// Milliseconds, whether it squashes, and its blend.
fn physics(fields: &Fields) -> Result<(f64, bool, &'static str), Problem> {
    let blend = fields.choice("blendMode", &["lighter", "source-over", "screen"])?;
    if blend == Some("screen") {
        fields.note("the blend mode `screen` is drawn as `lighter`");
    }
    Ok((
        fields.number("duration", 500.0, POSITIVE)?,
        fields.choice("scaleCurve", &["squash", "none"])? == Some("squash"),
        if blend == Some("source-over") { "alpha" } else { "additive" },
    ))
}

fn entry(fields: &Fields, job: &mut Job) -> Result<(), Problem> {
    let (id, src) = (fields.required_text("id")?, fields.required_text("src")?);
    if job.cues.contains_key(Name::new(&id).as_str()) {
        return Err(Problem::new(format!("`{}` is given twice", excerpt(&id))).at("id"));
    }
    let [columns, rows, total] = fields.object("layout", layout)?.unwrap_or([5, 6, 30]);
    let (ms, squash, blend) =
        fields.object("physics", physics)?.unwrap_or((500.0, false, "additive"));
    let rate = total as f64 * 1000.0 / ms;
    if judders(rate) {
        let smooth = total as f64 * 1000.0 / 60.0;
        let id = excerpt(&id);
        fields.note(format!(
            "`{id}`: {rate:.0} frames a second judders at 60 Hz; {smooth:.0} ms is smooth"
        ));
    }
    let mut leaf = json!({"image": id, "duration": ms / 1000.0, "blend": blend});
    if squash {
        leaf["squash"] = json!(0.3);
    }
    let found = job.find(&src).map_err(|problem| problem.at("src"))?;
    let sheet = found.ok_or_else(|| "is not found".to_owned());
    let image = match sheet.and_then(|(_, bytes)| Ok((pixels::measure(&bytes)?, bytes))) {
        Ok(([width, height], bytes)) => {
            leaf["size"] = json!((width as f64 / columns as f64).max(height as f64 / rows as f64));
            (leaf["grid"], leaf["frames"]) = (json!([columns, rows]), json!(total));
            ImageFile { key_black: true, ..ImageFile::embedding(&bytes) }
        }
        Err(why) => {
            fields
                .note(format!("a built-in picture stands in for `{}`, which {why}", excerpt(&src)));
            ImageFile::stand_in()
        }
    };
    job.images.push((Name::new(&id), image));
    job.add_cue(&id, "A flipbook", json!({"flipbook": leaf}));
    Ok(())
}

/// Near 60 a second, a frame is skipped or held just often enough to be seen. Much faster reads
/// as a blur, and much slower as steps.
fn judders(rate: f64) -> bool {
    (35.0..58.0).contains(&rate) || (62.0..90.0).contains(&rate)
}
