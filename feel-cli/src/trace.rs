//! `feel trace`.

use std::io::Write;

use feel_kit::Player;
use feel_kit::feel::describe::decimal;
use feel_kit::feel::{Property, Vec2};
use feel_kit::prelude::*;
use serde_json::{Map, Value as Json, json};

use crate::Failure;
use crate::stage::{Script, Stage};

pub fn run(script: &Script, out: &mut impl Write) -> Result<(), Failure> {
    let mut stage = Stage::new(script, Kit::headless_with)?;
    loop {
        writeln!(out, "{}", frame(&mut stage))?;
        if !stage.advance() {
            return Ok(());
        }
    }
}

fn frame(stage: &mut Stage) -> Json {
    let mut events = Vec::new();
    while let Some(event) = stage.kit.next_event() {
        events.extend(describe(&stage.kit, event));
    }
    let live = stage.census();
    let player: &Player = &stage.kit;
    let (pose, camera, counts) = (player.pose(stage.target), player.camera_pose(), player.counts());
    json!({
        "frame": stage.frame,
        "time": number(rounded(stage.time())),
        "world_time": number(rounded(player.time().elapsed())),
        "playing": counts.playing,
        "events": events,
        "target": {
            "offset": pair(pose.offset),
            "rotation": single(pose.rotation),
            "scale": pair(pose.scale),
            "opacity": single(pose.opacity),
            "visible": pose.visible,
            "filters": filters(player, stage.target),
        },
        "camera": { "offset": pair(camera.offset), "rotation": single(camera.rotation), "zoom": single(camera.zoom) },
        "screen": { "filters": filters(player, Target::SCREEN) },
        "values": values(player, stage.target),
        "counts": {
            "particles": live.particles,
            "decals": live.decals,
            "lights": live.lights,
            "callouts": live.callouts,
            "voices": live.voices,
            "dropped": live.dropped,
        },
    })
}

fn describe(player: &Player, event: Event) -> Option<String> {
    let cue = player.cue_name(event.cue());
    Some(match event.kind {
        EventKind::Started => format!("started:{cue}"),
        EventKind::Completed => format!("completed:{cue}"),
        EventKind::Stopped => format!("stopped:{cue}"),
        EventKind::Refused(_) => format!("refused:{cue}"),
        EventKind::Call(name) => format!("call:{}", player.event_name(name)),
        EventKind::Withheld(leaf) => {
            format!("withheld:{}", player.withheld_leaf(leaf)?.type_name())
        }
        _ => return None,
    })
}

fn filters(player: &Player, host: Target) -> Map<String, Json> {
    player
        .levels(host)
        .map(|(name, _)| (name.to_string(), single(player.level(host, name))))
        .collect()
}

/// The game's own live values. A colour is shown over transparent black.
fn values(player: &Player, owner: Target) -> Map<String, Json> {
    let hosts = [Target::WORLD, Target::SCREEN, Target::CAMERA, owner];
    let parts = hosts
        .into_iter()
        .flat_map(|host| player.contributions(host).map(move |part| (host, part.property)));
    let value = |(host, property): (Target, &Property)| match property {
        Property::Number(name) => Some((name.to_string(), single(player.value(host, name)))),
        Property::Vector(name) => Some((name.to_string(), pair(player.vector(host, name)))),
        Property::Tint(name) => {
            Some((name.to_string(), player.color(host, name, [0.0; 4]).map(single).into()))
        }
        _ => None,
    };
    parts.filter_map(value).collect()
}

/// To the nanosecond, which hides the rounding of sums of frames.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e9).round() / 1e9
}

fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn single(value: f32) -> Json {
    number(decimal(value))
}

fn pair(vector: Vec2) -> Json {
    json!([single(vector.x), single(vector.y)])
}
