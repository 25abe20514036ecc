//! The rules that every part keeps.

use feel::describe::{Field, Json, Kind, Limits};
use feel_kit::particles::Emitter;
use serde_json::json;

use super::*;

fn busy_kit(when_full: Overflow) -> (Kit, Vec<CueId>) {
    let mut kit = Kit::headless();
    kit.set_reporter(|_| {});
    kit.set_particle_budget(ParticleBudget::new(900, when_full)).unwrap();
    kit.set_collider(FloorLine(60.0));
    let cues = kit.load_str("gallery", GALLERY).unwrap();
    (kit, cues)
}

fn churn(kit: &mut Kit, cues: &[CueId], list: &mut DrawList) {
    for (frame, cue) in cues.iter().cycle().take(72).enumerate() {
        let owner = frame as u64 % 5;
        kit.place(owner, (frame as f32, 0.0));
        kit.play(*cue, on(owner));
        kit.update(1.0 / 20.0);
        list.fill(kit);
        while kit.next_event().is_some() {}
    }
}

#[test]
fn a_warm_kit_allocates_nothing() {
    for when_full in [Overflow::DropNewest, Overflow::ReplaceOldest] {
        let ((mut kit, cues), mut list) = (busy_kit(when_full), DrawList::default());
        // The list grows to its busiest frame, which a twin shows it beforehand.
        let (mut twin, _) = busy_kit(when_full);
        (0..2).for_each(|_| churn(&mut twin, &cues, &mut list));
        churn(&mut kit, &cues, &mut list);
        assert_eq!(
            allocation_counter::measure(|| churn(&mut kit, &cues, &mut list)).count_total,
            0
        );
        assert!(kit.particle_counts().overflow() > 0);
    }
}

#[test]
fn the_same_seed_and_calls_give_the_same_bits() {
    let drawn = || {
        let (mut kit, cues) = busy_kit(Overflow::ReplaceOldest);
        churn(&mut kit, &cues, &mut DrawList::default());
        quads(&mut kit)
    };
    assert_eq!(drawn(), drawn());
}

/// A value of this kind, often at the edge of its limits.
fn extreme(kind: &Kind, limits: Limits, name: &str, rng: &mut feel::Rng) -> Json {
    let mut number = || {
        let choices = [0.0, 1e-30, 1e-3, 0.5, 1.0, 3.0, 50.0, 1e9, -1.0, -1e9f32];
        let number = choices[rng.below(10) as usize].clamp(limits.min, limits.max);
        if limits.allow(number) { number } else { 1.0 }
    };
    match kind {
        Kind::Bool => json!(number() > 0.5),
        Kind::Number => json!(number()),
        Kind::Count => json!(number().max(0.0) as u32),
        Kind::Vector => json!([number(), number()]),
        Kind::Interval => {
            let (a, b) = (number(), number());
            json!([a.min(b), a.max(b)])
        }
        Kind::Color => json!("#80ff4080"),
        Kind::Easing => json!("out_elastic"),
        Kind::Text if name.starts_with("on_") => json!("child"),
        Kind::Text => json!(["owner", "sorted", "builtin:smoke"][rng.below(3) as usize]),
        Kind::Choice(names) => json!(names[rng.below(names.len() as u32) as usize]),
        Kind::OneOf(kinds) => {
            extreme(&kinds[rng.below(kinds.len() as u32) as usize], limits, name, rng)
        }
        Kind::Tagged(tag, kind) => json!({ *tag: extreme(kind, Limits::NON_NEGATIVE, name, rng) }),
        Kind::List(kind) => (0..=rng.below(2)).map(|_| extreme(kind, limits, name, rng)).collect(),
        Kind::Record(fields) => Json::Object(
            fields()
                .into_iter()
                .filter_map(|field| {
                    let is_given = field.default.is_none() || rng.below(4) == 0;
                    is_given.then(|| {
                        (field.name.to_owned(), extreme(&field.kind, field.limits, field.name, rng))
                    })
                })
                .collect(),
        ),
        other => unreachable!("an emitter has no {other:?}"),
    }
}

#[test]
fn no_emitter_panics_or_outgrows_the_pool() {
    let (mut kit, mut rng, mut accepted) = (Kit::headless(), feel::Rng::new(1), 0);
    kit.set_reporter(|_| {});
    kit.set_collider((
        FloorLine(30.0),
        TileGrid::new((-40.0, -40.0), (16.0, 16.0), [5, 5], |x, y| x == y),
    ));
    for round in 0..500 {
        kit.clear_level();
        kit.set_particle_budget(ParticleBudget::new(24, Overflow::ALL[round % 2])).unwrap();
        let file = json!({
            "emitters": {"child": {"particles": {"kind": "blood"}}, "a": extreme(&Emitter::kind(), Limits::ANY, "", &mut rng)},
            "cues": {"c": {"particle_emit": {"emitter": "a", "duration": 0.5}}},
        });
        if kit.load_str("fuzz", &file.to_string()).is_err() {
            continue;
        }
        accepted += 1;
        kit.play("c", on(1u64).size([1.0, 1.0, 0.0, 1e9][rng.below(4) as usize]));
        let id = kit.add_emitter("a").unwrap();
        kit.emitter(id).burst(9);
        for step in [0.0, 0.016, 1e-9, 0.25, 1e7, 0.016] {
            kit.place(1u64, (step * 100.0, 0.0));
            (*kit).update(step);
            let drawn = ["effects", "hud", "sorted"].map(|layer| quads_on(&mut kit, layer));
            assert!(
                drawn.concat().len() <= 24 && states(&mut kit).len() == kit.particle_counts().alive,
                "{file}"
            );
            assert!(positions(&mut kit).iter().all(|at| at.is_finite()), "{file}");
        }
    }
    assert!(accepted > 100, "{accepted}");
}
