//! Particle Designer's emitters: `.pex` XML with +y down, and `.plist` with +y up.

use std::collections::BTreeMap;
use std::io::Read;

use feel::describe::Json;
use feel::{Error, Name, excerpt, suggestion};
use roxmltree::{Document, Node};
use serde_json::json;

use crate::ImageFile;
use crate::fields::{ANY, Bounds, NON_NEGATIVE};
use crate::images::from_base64;
use crate::job::{Job, MAX_WARNINGS, Run, direction, range};
use crate::pixels;
use crate::xml::{self, tag};

const GL_ONE: f64 = 1.0;
const GL_ONE_MINUS_SRC_ALPHA: f64 = 771.0;

/// Fields that may each have a `Variance`, and then an axis or a part of a colour.
#[rustfmt::skip]
const FIELDS: [&str; 27] = [
    "angle", "blendfuncdestination", "blendfuncsource", "duration", "emittertype", "finishcolor",
    "finishparticlesize", "gravity", "maxparticles", "maxradius", "minradius", "particlelifespan",
    "radialaccel", "radialacceleration", "rotatepersecond", "rotationend", "rotationstart",
    "sourceposition", "speed", "startcolor", "startparticlesize", "tangentialaccel",
    "tangentialacceleration", "texturefilename", "textureimagedata",
    // The editor's own notes.
    "configname", "absoluteposition",
];

/// Both forms as a property list has them: flat keys, here in lower case.
struct Config<'a, 'i> {
    source: &'a str,
    values: BTreeMap<String, (&'a str, Node<'a, 'i>)>,
    /// 1 if the file's +y is down, or else -1.
    down: f64,
}

pub(crate) fn pex(document: &Document, job: &mut Job) -> Result<(), Error> {
    let mut values = BTreeMap::new();
    for node in document.root_element().children() {
        for attribute in node.attributes() {
            let key = match (tag(node), attribute.name().to_ascii_lowercase().as_str()) {
                (field, "name") => field + "filename",
                (field, "data") => field + "imagedata",
                (field, "value") => field,
                (field, part) => field + part,
            };
            values.insert(key, (attribute.value(), node));
        }
    }
    Config { source: job.source, values, down: 1.0 }.translate(job)
}

pub(crate) fn plist(document: &Document, job: &mut Job) -> Result<(), Error> {
    let entries =
        document.root_element().first_element_child().into_iter().flat_map(|dict| dict.children());
    let values = entries.filter(|node| tag(*node) == "key").filter_map(|key| {
        let value = key.next_sibling_element()?;
        Some((key.text()?.trim().to_ascii_lowercase(), (value.text().unwrap_or_default(), value)))
    });
    Config { source: job.source, values: values.collect(), down: -1.0 }.translate(job)
}

impl Config<'_, '_> {
    fn get(&self, key: &str) -> Option<&(&str, Node<'_, '_>)> {
        self.values.get(&key.to_ascii_lowercase()).filter(|(text, _)| !text.trim().is_empty())
    }

    fn within(&self, key: &str, bounds: Bounds) -> Result<f64, Error> {
        let Some((text, node)) = self.get(key) else { return Ok(0.0) };
        xml::number(text, &bounds)
            .map_err(|problem| xml::locate(self.source, *node, problem.at(key)))
    }

    fn number(&self, key: &str) -> Result<f64, Error> {
        self.within(key, ANY)
    }

    /// The least and the most that a field and its variance allow.
    fn varied(&self, key: &str) -> Result<[f64; 2], Error> {
        let variance = key.replace("Acceleration", "Accel") + "Variance";
        let variance =
            if self.get(&variance).is_some() { variance } else { format!("{key}Variance") };
        let (middle, variance) = (self.number(key)?, self.number(&variance)?.abs());
        Ok([middle - variance, middle + variance])
    }

    fn range(&self, key: &str, convert: impl Fn(f64) -> f64) -> Result<Json, Error> {
        let [least, most] = self.varied(key)?.map(convert);
        Ok(range(least, most))
    }

    fn color(&self, key: &str, convert: fn(f64) -> f64) -> Result<Json, Error> {
        let part = |part| Ok(convert(self.number(&format!("{key}{part}"))?).clamp(0.0, 1.0));
        ["Red", "Green", "Blue", "Alpha"].into_iter().map(part).collect()
    }

    /// A missing field is 0, so a misspelt one would otherwise change the effect unnoticed.
    fn warn_of_unknown(&self, job: &mut Job) {
        let is_known = |key: &str| {
            FIELDS.iter().filter_map(|field| key.strip_prefix(field)).any(|rest| {
                let part = rest.strip_prefix("variance").unwrap_or(rest);
                ["", "x", "y", "red", "green", "blue", "alpha"].contains(&part)
            })
        };
        for key in self.values.keys().filter(|key| !is_known(key)).take(MAX_WARNINGS) {
            let hint = suggestion(key, FIELDS);
            job.warn(format_args!("the unknown field `{}` is ignored{hint}", excerpt(key)));
        }
    }

    fn translate(&self, job: &mut Job) -> Result<(), Error> {
        self.warn_of_unknown(job);
        let most = self.within("maxParticles", NON_NEGATIVE)?.round();
        let [shortest, longest] = self.varied("particleLifespan")?;
        if most == 0.0 || longest <= 0.0 {
            let message = "is not a Particle Designer emitter that shows anything: `maxParticles` and `particleLifespan` must be more than 0";
            return Err(Error::in_file(self.source, message));
        }
        let name = job.stem();
        let at_least_0 = |length: f64| length.max(0.0);
        let keeps_size = self.number("finishParticleSize")? == -1.0;
        let side = |key| self.number(key).map(|half| 2.0 * half.abs());
        let mut particle = json!({
            "image": self.texture(&name, job), "blend": self.blend(job)?,
            "life": [shortest.max(0.0), longest],
            "size": self.range("startParticleSize", at_least_0)?,
            "end_size": if keeps_size { Json::Null } else { self.range("finishParticleSize", at_least_0)? },
            "gradient": [self.color("startColor", |part| part)?, self.color("finishColor", |part| part)?],
            "color_variance": self.color("startColorVariance", f64::abs)?,
            "end_color_variance": self.color("finishColorVariance", f64::abs)?, "alpha_curve": [1],
            "rotation": self.range("rotationStart", f64::to_radians)?,
            "end_rotation": self.range("rotationEnd", f64::to_radians)?,
        });
        let clockwise = |degrees: f64| degrees.to_radians() * self.down;
        let is_radial = self.within("emitterType", 0.0..=1.0)? != 0.0;
        if is_radial {
            particle["speed"] = json!(0);
            particle["orbit"] = json!({
                "radius": self.range("maxRadius", |radius| radius)?,
                "end_radius": self.range("minRadius", |radius| radius)?,
                "speed": self.range("rotatePerSecond", clockwise)?,
                "angle": self.range("angle", |degrees| clockwise(degrees + 180.0))?,
            });
        } else {
            let heading = clockwise(self.number("angle")?);
            particle["area"] = json!({"box": [side("sourcePositionVariancex")?, side("sourcePositionVariancey")?]});
            particle["direction"] = json!(direction(heading));
            particle["spread"] = json!(side("angleVariance")?.min(360.0).to_radians());
            particle["speed"] = self.range("speed", |speed| speed)?;
            particle["gravity"] =
                json!([self.number("gravityx")?, self.number("gravityy")? * self.down]);
            particle["radial"] = self.range("radialAcceleration", |push| push)?;
            particle["tangential"] =
                self.range("tangentialAcceleration", |push| push * self.down)?;
        }
        // Those that would draw a life of 0 or less are not born.
        let born = if shortest < 0.0 { longest / (longest - shortest) } else { 1.0 };
        let lifespan = Some(self.number("particleLifespan")?).filter(|life| *life > 0.0);
        let rate = (most / lifespan.unwrap_or(longest / 2.0) * born).min(1e6);
        let emitter = json!({
            "particles": particle, "rate": rate, "count": most, "cap": most as u32,
            "space": if is_radial { "local" } else { "world" },
        });
        let run = match self.number("duration")? {
            0.0 => {
                job.warn("its `duration` is 0, so it bursts once");
                Run::Burst
            }
            ..0.0 => Run::Held,
            seconds => Run::For(seconds),
        };
        job.add_emitter(&name, "A Particle Designer emitter", emitter, run);
        Ok(())
    }

    fn blend(&self, job: &mut Job) -> Result<&'static str, Error> {
        let (source, destination) =
            (self.number("blendFuncSource")?, self.number("blendFuncDestination")?);
        // One minus the source's colour screens, and the destination's alpha is 1 on a screen.
        let blend =
            if [GL_ONE, 769.0, 772.0].contains(&destination) { "additive" } else { "alpha" };
        if ![GL_ONE, GL_ONE_MINUS_SRC_ALPHA].contains(&destination)
            || ![GL_ONE, 770.0].contains(&source)
        {
            job.warn(format_args!(
                "the blend functions {source} and {destination} are drawn as `{blend}`"
            ));
        }
        Ok(blend)
    }

    /// Embeds the texture, and gives its name.
    fn texture(&self, effect: &str, job: &mut Job) -> String {
        let written = self.get("textureFileName").map(|(text, _)| *text).unwrap_or_default();
        let found = match (job.find(written), self.get("textureImageData")) {
            (Ok(Some((_, bytes))), _) => Ok(bytes),
            (_, Some((data, _))) => unpack(data).map_err(|why| format!("the embedded data {why}")),
            (Ok(None), None) => Err(format!("`{}` is not found", excerpt(written))),
            (Err(problem), None) => Err(Error::from(problem).message),
        };
        let checked = found.and_then(|bytes| {
            pixels::decode(&bytes).map(|_| bytes).map_err(|why| format!("it {why}"))
        });
        let image = checked.map(|bytes| ImageFile::embedding(&bytes)).unwrap_or_else(|why| {
            job.warn(format_args!("a built-in picture stands in for the texture: {why}"));
            ImageFile::stand_in()
        });
        let name = format!("{effect}:texture");
        job.images.push((Name::new(&name), image));
        name
    }
}

/// An embedded image is in base64, and usually gzipped.
fn unpack(data: &str) -> Result<Vec<u8>, String> {
    let packed = from_base64(data)?;
    let reader: Box<dyn Read> = match packed[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        [0x78, ..] => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        _ => Box::new(&packed[..]),
    };
    let (mut bytes, limit) = (Vec::new(), 8_usize << 20);
    let read = reader.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| format!("is damaged: {error}"))? > limit {
        return Err("unpacks to more than the limit of 8 MiB".into());
    }
    Ok(bytes)
}
