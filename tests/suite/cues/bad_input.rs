//! A bad file gets a located error, and changes nothing.

use super::files::SAMPLE;
use super::support::*;

/// Loads `bytes` over a good version of the same file, and gives the error.
#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let mut rig = Rig::new();
    rig.load_str("f.json", r#"{"cues": {"good": {"state": {"effect": {"bounce": {}}}}}}"#).unwrap();
    let handle = rig.again("good");
    let error = rig.load_bytes("f.json", bytes.as_ref()).unwrap_err();
    assert_eq!(Vec::from_iter(rig.cues().map(|cue| rig.cue_name(cue))), ["good"]);
    assert!(rig.is_active(handle) && rig.owner_pose().offset.y == -8.0);
    error.to_string()
}

/// A file in which a good cue comes first, and `cue` is named `hit` and starts line 2.
fn with_hit(cue: &str) -> String {
    format!("{{\"cues\": {{\"good\": {{\"delay\": 1}}, \"hit\":\n{cue}}}}}")
}

#[test]
fn a_fault_in_a_cue_is_located() {
    let cases = [
        (
            r#"{"effect": {"parallel": [{"squash": {"amout": 1}}]}}"#,
            "2:38: cues.hit.effect.parallel[0].squash.amout: unknown field `amout`; did you mean `amount`?",
        ),
        (r#"{"sqash": {}}"#, "2:2: cues.hit.sqash: unknown node `sqash`; did you mean `squash`?"),
        (
            r#"{"efect": {"squash": {}}}"#,
            "2:2: cues.hit.efect: unknown field `efect`; did you mean `effect`?",
        ),
        (
            r#"{"sequence": [{"hit_stop": {"duration": -1}}]}"#,
            "2:41: cues.hit.sequence[0].hit_stop.duration: must be 0 or more, but is -1",
        ),
        (
            r#"{"squash": {"amount": 1e39}}"#,
            "2:23: cues.hit.squash.amount: must be finite and at most 1e9 in size, but is 1e39",
        ),
        (r#"{"delay": 1e999}"#, "2:11: cues.hit.delay: must be finite"),
        (
            r#"{"squash": {"amount": "0.2"}}"#,
            "2:23: cues.hit.squash.amount: expected a number, but found the text \"0.2\"",
        ),
        (
            r#"{"squash": {"amount": 1, "amount": 2}}"#,
            "2:26: cues.hit.squash.amount: `amount` is given twice",
        ),
        (
            r#"{"hit_flash": {"color": "bad"}}"#,
            "2:25: cues.hit.hit_flash.color: `bad` is not a colour",
        ),
        (
            r#"{"hit_flash": {"color": [255, 0, 0]}}"#,
            "2:25: cues.hit.hit_flash.color: a colour's parts go from 0 to 1, but one is 255",
        ),
        (
            r#"{"bounce": {"attack_easing": "easeOutBack"}}"#,
            "2:30: cues.hit.bounce.attack_easing: unknown value `easeOutBack`; did you mean `out_back`?",
        ),
        (
            r#"{"position_punch": {}}"#,
            "2:20: cues.hit.position_punch: the field `offset` is required",
        ),
        (
            r#"{"repeat": {"times": 2.5, "effect": {"delay": 1}}}"#,
            "2:22: cues.hit.repeat.times: expected a whole number",
        ),
        (
            r#"{"effect": {"squash": {}, "bounce": {}}}"#,
            "2:27: cues.hit.effect.bounce: expected one node",
        ),
        (r#"{"cooldown": 1, "squash": {}}"#, "2:17: cues.hit.squash: a bare node stands alone"),
        (
            r#"{"intensity": [2, 1], "effect": {"delay": 1}}"#,
            "2:15: cues.hit.intensity: the range [2, 1] must give its lower end first",
        ),
        (r#"{"loop": {"effect": {"call": "x"}}}"#, "2:10: cues.hit.loop.gap: must be more than 0"),
        (r#"{"use": "god"}"#, "2:9: cues.hit.use: unknown cue `god`; did you mean `good`?"),
        (
            r#"{"use": "other"}, "other": {"use": "hit"}"#,
            "2:9: cues.hit.use: in `other`: use: cues cannot use themselves: hit > other > hit",
        ),
        (
            r#"{"use": "other"}, "other": {"delay": -1}"#,
            "2:38: cues.other.delay.seconds: must be 0 or more",
        ),
        (r#"{"delay": 1}, "hit": {"delay": 2}"#, "2:15: cues.hit: `hit` is given twice"),
        (r#"{"squash": {"amount": 0,2}}"#, "2:25: "),
    ];
    let wrong: Vec<_> = (cases.iter().map(|(cue, expected)| (refusal(with_hit(cue)), expected)))
        .filter(|(error, expected)| !error.starts_with(&format!("f.json:{expected}")))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_fault_in_the_file_as_a_whole_names_its_cause() {
    assert_eq!(refusal(" \n"), "f.json:1:1: the file is empty");
    assert_eq!(refusal("{}"), "f.json:1:1: the field `cues` is required");
    assert!(
        refusal(r#"{"version": 2, "new": 1}"#)
            .starts_with("f.json:1:13: version: version 2 needs a later release")
    );
    assert!(refusal(r#"{"cuse": {}}"#).ends_with("did you mean `cues`?"));
    assert_eq!(
        refusal(b"{\"cues\":\n {\"\xe9clair\": 1}}"),
        "f.json:2:4: this is not UTF-8 text; save the file as UTF-8"
    );
    assert!(refusal("{“cues”: {}}").contains('“'));
}

#[test]
fn every_half_of_a_file_is_refused_with_a_position() {
    let (mut kit, whole) = (Kit::headless(), SAMPLE.trim_end().as_bytes());
    for length in 0..whole.len() {
        assert!(kit.load_bytes("f.json", &whole[..length]).unwrap_err().position.is_some());
    }
    assert_eq!(kit.cues().count(), 0);
}

#[test]
fn each_limit_is_refused() {
    let arrays = refusal(with_hit(&("[".repeat(10_000) + &"]".repeat(10_000))));
    assert!(arrays.starts_with("f.json:2:") && arrays.contains("nesting"), "{arrays}");

    let nested = |depth: usize| {
        with_hit(&format!(
            "{}{{\"delay\": 1}}{}",
            "{\"parallel\": [".repeat(depth - 1),
            "]}".repeat(depth - 1)
        ))
    };
    assert!(Kit::headless().load_str("f.json", &nested(64)).is_ok());
    assert!(refusal(nested(65)).ends_with("nodes are nested more than 64 deep"));

    let doubling = |level: usize| {
        format!(r#""c{level}": {{"parallel": [{{"use": "c{0}"}}, {{"use": "c{0}"}}]}}"#, level + 1)
    };
    let bomb = format!(
        r#"{{"cues": {{{}, "c30": {{"delay": 1}}}}}}"#,
        Vec::from_iter((0..30).map(doubling)).join(",")
    );
    assert!(refusal(bomb).contains("more than 10000 nodes"));

    let wide = format!(r#"{{"parallel": [{}]}}"#, [r#"{"parallel": []}"#; 9000].join(","));
    let users =
        Vec::from_iter((0..200).map(|index| format!(r#""u{index}": {{"use": "hit"}}"#))).join(",");
    assert!(
        refusal(with_hit(&format!("{wide}, {users}")))
            .contains("the file has more than 1000000 nodes")
    );

    assert_eq!(refusal(vec![b' '; (16 << 20) + 1]), "f.json: is larger than the limit of 16 MiB");
}

#[test]
fn mutated_files_never_panic() {
    let (mut kit, mut rng) = (Kit::headless(), feel::Rng::new(7));
    kit.set_reporter(|_| {});
    let pieces =
        ["{", "}", "[", "]", "\"", ",", ":", "-", "0", "9e9", "null", "é", "\\", "/*", "\0"];
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        let at = rng.below(bytes.len() as u32 - 2) as usize;
        bytes.splice(
            at..at + rng.below(3) as usize,
            pieces[rng.below(pieces.len() as u32) as usize].bytes(),
        );
        for cue in kit.load_bytes("f.json", &bytes).unwrap_or_default() {
            loaded += 1;
            kit.play(cue, on(1));
            kit.update(0.1);
            kit.stop_all();
        }
    }
    assert!(loaded > 50);
}
