//! World of Goo's `fx.xml`, plain or wrapped in a mod's XSL, in either game's units.

use std::collections::{BTreeSet, HashMap};
use std::f64::consts::{FRAC_PI_2, TAU};
use std::path::Path;

use feel::describe::Json;
use feel::file::folder_of;
use feel::{Error, Name, Problem, excerpt, suggestion};
use feel_particles::ParticleBudget;
use roxmltree::{Document, Node};
use serde_json::json;

use crate::fields::{ANY, Bounds, NON_NEGATIVE, POSITIVE, one_of};
use crate::job::{Job, Run, direction, range};
use crate::paths::inside;
use crate::xml::{self, attribute, tag};
use crate::{GooUnits, ImageFile};

const TICKS: f64 = 50.0;
const EFFECTS: [&str; 2] = ["particleeffect", "ambientparticleeffect"];
const SEQUELS_OWN: [&str; 2] = ["liquidfireparticleeffect", "traileffect"];

/// Seconds for a burst's particles that give no lifespan, which would otherwise never leave.
const LIFE_OF_UNTIMED_BURST: f64 = 10.0;

/// Pixels across a trail whose `size` is 1, which is about a goo ball.
const TRAIL_WIDTH: f64 = 32.0;

/// A motion trail keeps no more points than this.
const TRAIL_POINTS: f64 = 128.0;

const TRAIL_ATTRIBUTES: [&str; 8] = [
    "name",
    "image",
    "size",
    "color",
    "fadetime",
    "fadealphapower",
    "fadescalepower",
    "tesselation",
];

#[rustfmt::skip]
const PARTICLE_ATTRIBUTES: [&str; 14] = [
    "image", "scale", "finalscale", "lifespan", "fade", "additive", "speed", "movedir",
    "movedirvar", "acceleration", "dampening", "directed", "rotation", "rotspeed",
];

pub(crate) fn translate(document: &Document, job: &mut Job) -> Result<(), Error> {
    let root = document.root_element();
    let is_effect = |node: &Node| EFFECTS.contains(&tag(*node).as_str());
    let is_container = ["effects", "transform", "stylesheet"].contains(&tag(root).as_str());
    if !is_container && !root.descendants().any(|node| is_effect(&node)) {
        let message = format!(
            "XML rooted at <{}> is not an effect file; expected <effects>, <particleEmitterConfig> or <plist>",
            excerpt(root.tag_name().name())
        );
        return Err(xml::locate(job.source, root, Problem::new(message)));
    }
    let counted = job.count_parts(root.descendants().filter(Node::is_element).count());
    counted.map_err(|problem| xml::locate(job.source, root, problem))?;
    let units = job.importer.goo_units.unwrap_or_else(|| units_of(root));
    let unit = if units == GooUnits::Sequel { 100.0 } else { 1.0 };
    let mut reader = Reader { job, unit, effect: "", images: BTreeSet::new() };
    for node in root.descendants().filter(Node::is_element) {
        let is_listed = node.parent_element().is_some_and(|parent| tag(parent) == "effects");
        if is_effect(&node) {
            reader.effect(node)?;
        } else if tag(node) == "traileffect" {
            reader.trail(node)?;
        } else if is_listed || SEQUELS_OWN.contains(&tag(node).as_str()) {
            let name = excerpt(attribute(node, "name").unwrap_or_default());
            reader
                .job
                .warn(format_args!("<{}> `{name}` is not supported, and is skipped", tag(node)));
        }
    }
    let ids = reader.images;
    add_images(&ids, job);
    Ok(())
}

fn units_of(root: Node) -> GooUnits {
    let upper =
        |node| ends(attribute(node, "scale")?, &ANY).ok().map(|[one, other]| one.max(other));
    // A scale of 0, which grows to `finalscale`, is the same in both games.
    let mut scales =
        Vec::from_iter(root.descendants().filter_map(upper).filter(|scale| *scale > 0.0));
    scales.sort_by(f64::total_cmp);
    let is_tiny = scales.get(scales.len() / 2).is_some_and(|median| *median < 0.1);
    let has_own = root.descendants().any(|node| SEQUELS_OWN.contains(&tag(node).as_str()));
    if is_tiny || has_own { GooUnits::Sequel } else { GooUnits::First }
}

/// Two numbers, or one that stands for both.
fn ends(text: &str, bounds: &Bounds) -> Result<[f64; 2], Problem> {
    let (one, other) = text.split_once(',').unwrap_or((text, text));
    Ok([xml::number(one, bounds)?, xml::number(other, bounds)?])
}

fn scaled([one, other]: [f64; 2], factor: f64) -> Json {
    range(one * factor, other * factor)
}

struct Reader<'a, 'b, 'x> {
    job: &'a mut Job<'b>,
    /// Pixels to one of the file's lengths.
    unit: f64,
    effect: &'x str,
    images: BTreeSet<String>,
}

impl<'x> Reader<'_, '_, 'x> {
    fn get<T>(
        &self,
        node: Node,
        name: &str,
        read: impl FnOnce(&str) -> Result<T, Problem>,
    ) -> Result<Option<T>, Error> {
        attribute(node, name)
            .map(read)
            .transpose()
            .map_err(|problem| self.fault(node, name, problem))
    }

    fn fault(&self, node: Node, name: &str, problem: Problem) -> Error {
        xml::locate(self.job.source, node, problem.at(name).at(self.effect))
    }

    fn number(&self, node: Node, name: &str, bounds: Bounds) -> Result<Option<f64>, Error> {
        self.get(node, name, |text| xml::number(text, &bounds))
    }

    fn range(&self, node: Node, name: &str, bounds: Bounds) -> Result<Option<[f64; 2]>, Error> {
        self.get(node, name, |text| ends(text, &bounds))
    }

    fn flag(&self, node: Node, name: &str) -> Result<bool, Error> {
        let flag =
            self.get(node, name, |text| one_of(&text.to_lowercase(), &["true", "false", "1", "0"]));
        Ok(matches!(flag?, Some("true" | "1")))
    }

    fn warn(&mut self, message: &str) {
        self.job.warn(format_args!("`{}`: {message}", excerpt(self.effect)));
    }

    /// The children named `child`, with a warning for any other, and for each unknown attribute.
    fn children<'i>(
        &mut self,
        node: Node<'x, 'i>,
        child: &str,
        known: &[&str],
    ) -> Vec<Node<'x, 'i>> {
        for name in node.attributes().map(|attribute| attribute.name().to_ascii_lowercase()) {
            if !known.contains(&name.as_str()) {
                let hint = suggestion(&name, known.iter().copied());
                self.warn(&format!("the unknown attribute `{}` is ignored{hint}", excerpt(&name)));
            }
        }
        let elements = node.children().filter(Node::is_element);
        let (wanted, others): (Vec<_>, Vec<_>) = elements.partition(|node| tag(*node) == child);
        for other in others {
            self.warn(&format!("the unknown element <{}> is ignored", excerpt(&tag(other))));
        }
        wanted
    }

    fn effect(&mut self, node: Node<'x, '_>) -> Result<(), Error> {
        self.effect = attribute(node, "name").unwrap_or_default();
        let mut types =
            self.children(node, "particle", &["name", "maxparticles", "rate", "margin"]);
        let listed = types.len();
        types.retain(|node| attribute(*node, "image").is_some());
        if self.effect.is_empty() || types.is_empty() {
            self.warn("an effect with no name, or no particle with an image, is skipped");
            return Ok(());
        } else if types.len() < listed {
            self.warn("a particle with no image is skipped");
        }
        let wanted = self.number(node, "maxparticles", NON_NEGATIVE)?.unwrap_or(1.0).round();
        let most = wanted.clamp(1.0, ParticleBudget::DEFAULT.particles as f64);
        if most != wanted {
            self.warn(&format!("`maxparticles` is taken as {most}"));
        }
        let rate = self.number(node, "rate", 0.0..=10_000.0)?.filter(|rate| *rate > 0.0);
        let (mut emitter, run, untimed) = match rate.map(|rate| rate * TICKS) {
            _ if tag(node) == "ambientparticleeffect" => {
                let margin = self.number(node, "margin", ANY)?.unwrap_or(50.0);
                (json!({"ambient": {"count": most as u32, "margin": margin}}), Run::Held, None)
            }
            // With no lifespan, a particle lasts until its turn comes to be replaced.
            Some(rate) => (
                json!({"rate": rate, "cap": most as u32, "when_full": "replace_oldest"}),
                Run::Held,
                Some((most / rate).min(1e6)),
            ),
            None => (json!({"count": most}), Run::Burst, Some(LIFE_OF_UNTIMED_BURST)),
        };
        let particles = types.into_iter().map(|node| self.particle(node, untimed));
        emitter["particles"] = particles.collect::<Result<_, _>>()?;
        self.job.add_emitter(self.effect, "A World of Goo effect", emitter, run);
        Ok(())
    }

    /// A ribbon behind the owner. It has no picture, and our own curves of fading and narrowing.
    fn trail(&mut self, node: Node<'x, '_>) -> Result<(), Error> {
        self.effect = attribute(node, "name").unwrap_or_default();
        self.children(node, "", &TRAIL_ATTRIBUTES);
        if self.effect.is_empty() {
            self.warn("a trail with no name is skipped");
            return Ok(());
        } else if let Some(image) = attribute(node, "image") {
            self.warn(&format!("the trail is a plain ribbon, without `{}`", excerpt(image)));
        }
        let color = self.get(node, "color", |text| {
            let parts = text.split([' ', ',', '\t']).filter(|part| !part.is_empty());
            let parts = parts.map(|part| Ok(xml::number(part, &(0.0..=255.0))? / 255.0));
            match parts.collect::<Result<Vec<_>, Problem>>()?[..] {
                [red, green, blue] => Ok([red, green, blue, 1.0]),
                [red, green, blue, alpha] => Ok([red, green, blue, alpha]),
                _ => Err(Problem::new("expected red, green, blue and alpha, from 0 to 255")),
            }
        });
        let [red, green, blue, alpha] = color?.unwrap_or([1.0; 4]);
        let seconds = self.number(node, "fadetime", POSITIVE)?.unwrap_or(1.0);
        let trail = json!({"motion_trail": {
            "duration": "held", "lifetime": seconds, "color": [red, green, blue], "alpha": alpha,
            "width": self.number(node, "size", POSITIVE)?.unwrap_or(1.0) * TRAIL_WIDTH,
            "taper": self.number(node, "fadescalepower", NON_NEGATIVE)? != Some(0.0),
            "max_points": TRAIL_POINTS as u32, "sample_interval": (seconds / (TRAIL_POINTS - 2.0)).max(1.0 / 60.0),
        }});
        self.job.add_cue(self.effect, "A World of Goo trail", trail);
        Ok(())
    }

    fn particle(&mut self, node: Node<'x, '_>, untimed: Option<f64>) -> Result<Json, Error> {
        let listed = attribute(node, "image").unwrap_or_default().split(',').map(str::trim);
        let images = Vec::from_iter(listed.filter(|id| !id.is_empty()));
        self.job
            .count_parts(images.len().saturating_sub(1))
            .map_err(|problem| self.fault(node, "image", problem))?;
        self.images.extend(images.iter().map(|id| Name::new(id).as_str().to_owned()));
        let sways = self.children(node, "axialsinoffset", &PARTICLE_ATTRIBUTES);
        let sways = sways.into_iter().map(|node| self.sway(node)).collect::<Result<Json, _>>()?;

        // Ticks slow a particle before they move it. `lag` gives a steady drag the same reach and
        // the same terminal speed.
        let kept = self.number(node, "dampening", 0.0..=1.5)?.unwrap_or(1.0).max(1e-6);
        let lag = if kept == 1.0 { 1.0 } else { -kept.ln() * kept / (1.0 - kept) };
        let pace = self.unit * TICKS * lag;
        let [across, up] = self.range(node, "acceleration", ANY)?.unwrap_or_default();
        if attribute(node, "acceleration").is_some_and(|text| !text.contains(',')) && up != 0.0 {
            return Err(self.fault(node, "acceleration", Problem::new("expected `x,y`")));
        }
        let heading = self.number(node, "movedir", ANY)?.unwrap_or(0.0).to_radians();
        let half_cone = self.number(node, "movedirvar", ANY)?.unwrap_or(0.0).abs().min(180.0);
        let lifespan = self.range(node, "lifespan", NON_NEGATIVE)?.filter(|ends| *ends != [0.0; 2]);
        let end_size =
            self.number(node, "finalscale", NON_NEGATIVE)?.filter(|_| lifespan.is_some());
        let fades = self.flag(node, "fade")? && lifespan.is_some();
        let mut particle = json!({
            "image": images, "native_size": true, "sways": sways,
            "size": scaled(self.range(node, "scale", NON_NEGATIVE)?.unwrap_or([1.0 / self.unit; 2]), self.unit),
            "end_size": end_size.map(|scale| scale * self.unit),
            "life": lifespan.or(untimed.map(|life| [life; 2])).map(|ends| scaled(ends, 1.0)),
            "alpha_curve": if fades { json!([1, 0]) } else { json!([1]) },
            "blend": if self.flag(node, "additive")? { "additive" } else { "alpha" },
            "speed": scaled(self.range(node, "speed", ANY)?.unwrap_or_default(), pace),
            "direction": direction(-heading), "spread": 2.0 * half_cone.to_radians(),
            "gravity": [across * pace * TICKS, -up * pace * TICKS], "drag": -kept.ln() * TICKS,
        });
        if self.flag(node, "directed")? {
            (particle["align"], particle["rotation"]) = (json!(true), json!(FRAC_PI_2));
        } else {
            let degrees = self.range(node, "rotation", ANY)?.unwrap_or_default();
            particle["rotation"] = scaled(degrees.map(f64::to_radians), -1.0);
            particle["spin"] = scaled(self.range(node, "rotspeed", ANY)?.unwrap_or_default(), -1.0);
        }
        Ok(particle)
    }

    fn sway(&self, node: Node) -> Result<Json, Error> {
        let missing = |name| self.fault(node, name, Problem::new("is required"));
        let required = |name| self.range(node, name, ANY)?.ok_or_else(|| missing(name));
        let axis = self.get(node, "axis", |text| one_of(&text.to_lowercase(), &["x", "y"]))?;
        Ok(json!({
            "axis": if axis.ok_or_else(|| missing("axis"))? == "x" { [1, 0] } else { [0, -1] },
            "amplitude": scaled(required("amp")?, self.unit),
            "frequency": scaled(required("freq")?, 1.0 / TAU),
            "phase": scaled(required("phaseshift")?, 1.0),
        }))
    }
}

/// Embeds the image of each id, by way of the resource manifest beside the effects.
fn add_images(ids: &BTreeSet<String>, job: &mut Job) {
    let folder = folder_of(job.source);
    let mut root = folder;
    for holders in [&["properties"][..], &["merge", "res"]] {
        if holders.iter().any(|holder| root.ends_with(holder)) {
            root = root.parent().unwrap_or(root);
        }
    }
    let root = job.importer.root.as_deref().unwrap_or(root);
    let mut paths = HashMap::new();
    for name in ["resources.xml", "resources.xml.xsl"] {
        let Some((path, bytes)) = job.read(folder, Path::new(name)) else { continue };
        let text = xml::decode(&bytes, job);
        match xml::parse(&path.display().to_string(), &text) {
            Ok(manifest) => list_images(&manifest, &mut paths),
            Err(error) => job.warn(error),
        }
    }
    for id in ids {
        let found = paths.get(id).ok_or_else(|| "no `resources.xml` lists it".to_owned()).and_then(
            |path| {
                let relative = inside(path).map_err(|problem| Error::from(problem).message)?;
                // A mod keeps its own files under `override`.
                let places = [Path::new("override").join(&relative), relative];
                let found = places.iter().find_map(|place| job.read(root, place));
                found.ok_or_else(|| format!("`{}` is not found", excerpt(path)))
            },
        );
        let image = found.map(|(_, bytes)| ImageFile::embedding(&bytes)).unwrap_or_else(|why| {
            job.warn(format_args!(
                "a built-in picture stands in for the image `{}`: {why}",
                excerpt(id)
            ));
            ImageFile::stand_in()
        });
        job.images.push((Name::new(id), image));
    }
}

fn list_images(manifest: &Document, paths: &mut HashMap<String, String>) {
    let (mut folder, mut prefix) = ("", "");
    for node in manifest.descendants() {
        let get = |name| attribute(node, name).unwrap_or_default();
        match tag(node).as_str() {
            "resources" => (folder, prefix) = ("", ""),
            "setdefaults" => (folder, prefix) = (get("path"), get("idprefix")),
            "image" => {
                let path = get("path").trim_end_matches(".png");
                paths.insert(format!("{prefix}{}", get("id")), format!("{folder}/{path}.png"));
            }
            _ => {}
        }
    }
}
