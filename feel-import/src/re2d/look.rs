//! Pictures for Re2D's shapes, whose look the format leaves to the renderer.
//!
//! Published bundles are a handful of faint, pixel-sized quads, meant to be spawned again and again.
//! These choices let one spawn be seen and recognised. Counts, lives and colours stay as written.

use std::f64::consts::TAU;

use feel::describe::Json;
use serde_json::json;

/// Pixels to one of the format's units, which brings its effects to the scale of our own.
const ZOOM: f64 = 2.5;

/// Up to this size a particle is a speck, and not a cloud.
const LARGEST_SPECK: f64 = 8.0;

/// Units added to every particle's size, so that the smallest shows.
const PADDING: f64 = 1.0;

/// Pixels of width for each particle of a preset that would otherwise fly as one, and the most.
const SCATTER: [f64; 2] = [64.0, 340.0];

/// Units across the cluster that each of those particles is drawn as, if it is a speck.
const MOTES_SIZE: f64 = 29.0;

/// Units a second at which a cluster's specks are twice as long as they are wide.
const STREAKING_SPEED: f64 = 50.0;

/// A word of a bundle's name, the picture of its specks and sprites, and how much larger that is.
const PICTURES: [(&str, &str, f64); 13] = [
    ("glyph", "builtin:sigil", 1.5),
    ("soul", "builtin:ghost", 2.0),
    ("eye", "builtin:eyes", 4.5),
    ("fire", "builtin:blaze", 2.0),
    ("burning", "builtin:blaze", 2.0),
    ("snow", "builtin:snowflake", 2.0),
    ("shard", "builtin:shard", 2.0),
    ("debris", "builtin:boulder", 1.5),
    ("blood", "builtin:disc", 1.0),
    ("flesh", "builtin:disc", 1.0),
    ("shell", "builtin:casing", 2.0),
    ("drip", "builtin:drop", 2.5),
    ("dripping", "builtin:drop", 2.5),
];

/// A word of a bundle's name, and the picture and colour of its decal.
const MARKS: [(&str, &str, &str); 6] = [
    ("blood", "builtin:splat", "#a00c1c"),
    ("flesh", "builtin:splat", "#a00c1c"),
    ("frost", "builtin:frost", "#b8e4ff"),
    ("ice", "builtin:frost", "#b8e4ff"),
    ("acid", "builtin:splat", "#84d418"),
    ("scorch", "builtin:scorch", "#0c080ce0"),
];

/// A mark's solid middle is about this share of its picture.
const MARK_COVER: f64 = 0.4;

/// Dresses the leaves of the bundle `name`.
pub(super) fn dress(name: &str, leaves: &mut [Json]) {
    let name = name.to_lowercase();
    let says = |word: &str| {
        name.split(|c: char| !c.is_alphabetic())
            .any(|own| own.trim_end_matches('s') == word.trim_end_matches('s'))
    };
    let picture = PICTURES.iter().find(|row| says(row.0)).map(|row| (row.1, row.2));
    for leaf in leaves {
        if let Some(burst) = leaf.get_mut("particle_burst") {
            self::burst(burst, picture);
        } else if let Some(card) = leaf.get_mut("card") {
            self::card(card, picture);
        } else if let Some(trail) = leaf.get_mut("ribbon_trail") {
            enlarge(trail, &["width", "speed", "velocity"], ZOOM);
        } else if let Some(decal) = leaf.get_mut("decal") {
            enlarge(decal, &["size"], ZOOM / MARK_COVER);
            if let Some((_, image, color)) = MARKS.iter().find(|row| says(row.0)) {
                (decal["image"], decal["color"]) = (json!(image), json!(color));
            }
        }
    }
}

fn number(json: &Json) -> f64 {
    json.as_f64().unwrap_or_default()
}

/// Changes a number, or each of a list.
fn adjust(json: &mut Json, change: impl Fn(f64) -> f64 + Copy) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| adjust(item, change)),
        Json::Number(_) => *json = json!(change(number(json))),
        _ => {}
    }
}

fn enlarge(leaf: &mut Json, fields: &[&str], factor: f64) {
    fields.iter().for_each(|field| adjust(&mut leaf[*field], |length| length * factor));
}

fn burst(burst: &mut Json, picture: Option<(&str, f64)>) {
    let count = number(&burst["emitter"]["count"]);
    let particle = &mut burst["emitter"]["particles"];
    // What meets the world keeps its true path, and only its picture grows.
    let collides = particle["collision"].as_str().is_some_and(|mode| mode != "none");
    let scale = if collides { 1.0 } else { ZOOM };
    // Spreads out particles that nothing else would part, as a game does by spawning here and there.
    let is_bunched =
        count > 1.0 && number(&particle["speed"]) == 0.0 && number(&particle["jitter"]) == 0.0;
    if is_bunched {
        let width = (count * SCATTER[0]).min(SCATTER[1]) / scale;
        particle["area"] = json!({"box": [width, width * 0.4]});
    }
    // The game's own atlas is drawn as it is.
    if particle.get("frames").is_none() {
        paint(particle, picture, is_bunched);
    }
    enlarge(particle, &["size", "end_size"], ZOOM / scale);
    burst["scale"] = json!(scale);
}

fn paint(particle: &mut Json, picture: Option<(&str, f64)>, is_bunched: bool) {
    let is_speck = number(&particle["size"]).max(number(&particle["end_size"])) <= LARGEST_SPECK;
    let (image, factor) = match (particle["blend"].as_str(), picture) {
        (Some("alpha"), _) if !is_speck => {
            particle["rotation"] = json!([0, TAU]);
            ("builtin:smoke", 1.3)
        }
        (_, Some(picture)) => {
            // Pictures that add up lose their shapes in white.
            particle["blend"] = json!("alpha");
            picture
        }
        _ if is_speck && is_bunched => {
            (particle["size"], particle["end_size"]) = (json!(MOTES_SIZE), Json::Null);
            ("builtin:motes", 1.0)
        }
        (Some("additive"), _) => ("builtin:soft_disc", 1.5),
        _ => ("builtin:disc", 1.0),
    };
    particle["image"] = json!(image);
    for size in ["size", "end_size"] {
        adjust(
            &mut particle[size],
            |size| if size > 0.0 { (size + PADDING) * factor } else { 0.0 },
        );
    }
    adjust(&mut particle["alpha_curve"], f64::sqrt);
    if image == "builtin:motes" {
        let [across, down] = [0, 1].map(|axis| number(&particle["velocity"][axis]));
        let fall = particle.pointer("/height/speed/0").map_or(down, number);
        let aspect = (1.0 + across.hypot(fall) / STREAKING_SPEED).min(5.0);
        (particle["aspect"], particle["align"]) = (json!(aspect), json!(true));
        enlarge(particle, &["size"], aspect.powf(-0.3));
    } else if is_speck && image.ends_with("disc") {
        particle["stretch"] = json!(0.12);
    } else {
        return;
    }
    particle["mode"] = json!("billboard");
}

fn card(card: &mut Json, picture: Option<(&str, f64)>) {
    enlarge(card, &["size", "end_size", "width", "speed", "velocity"], ZOOM);
    let picture = picture.filter(|_| card["kind"] == "sprite" && card.get("image").is_none());
    if let Some((image, factor)) = picture {
        card["image"] = json!(image);
        enlarge(card, &["size", "end_size"], factor);
    }
}
