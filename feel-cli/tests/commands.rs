//! `feel check`, `feel schema` and `feel trace`, run as a user runs them.

use std::process::Command;

use serde_json::{Value as Json, json};

const CUES: &str = r#"{"cues": {
    "hit": {"description": "A blow", "cooldown": 0.05, "effect": {"parallel": [
        {"hit_stop": {}}, {"hit_flash": {}}, {"delay": {"seconds": 0.1, "effect": {"call": "drop_loot"}}}
    ]}},
    "aim@2": {"state": {"release": 0.5, "effect": {"parallel": [
        {"camera_zoom": {"scale": 1.5}},
        {"animate": {"property": {"value": "fov"}, "to": {"param": "value", "default": 0}}}
    ]}}},
    "shake": {"camera_shake": {}}
}}"#;

/// The exit status, standard output and standard error.
fn feel(arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("good.json"), CUES).unwrap();
    std::fs::write(folder.path().join("bad.json"), CUES.replace("0.1", "-1")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_feel"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(&folder)
        .env_remove("DISPLAY")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn trace(arguments: &str) -> Vec<Json> {
    let (status, out, errors) = feel(&format!("trace --file good.json {arguments}"));
    assert_eq!((status, errors.as_str()), (0, ""));
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn check_lists_the_cues_of_good_files_and_locates_the_fault_of_a_bad_one() {
    let listing = "hit    0.12 s         A blow\naim@2  until release\nshake  0.18 s\n";
    assert_eq!(feel("check good.json"), (0, listing.into(), String::new()));
    let fault =
        "bad.json:3:68: cues.hit.effect.parallel[2].delay.seconds: must be 0 or more, but is -1\n";
    assert_eq!(feel("check bad.json good.json"), (1, listing.into(), fault.into()));
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let bad_input =
        ["check absent.json", "check .", "trace --file good.json hti", "trace --file bad.json hit"];
    let bad_usage = [
        "check",
        "dance",
        "trace",
        "trace hit --fps 0",
        "trace hit --seconds NaN",
        "trace --file good.json hit@soon",
    ];
    for (status, commands) in [(1, &bad_input[..]), (2, &bad_usage[..])] {
        for command in commands {
            let (found, out, errors) = feel(command);
            assert!(found == status && out.is_empty() && !errors.is_empty(), "{command}: {found}");
        }
    }
}

#[test]
fn the_schema_describes_each_leaf() {
    let schema: Json = serde_json::from_str(&feel("schema").1).unwrap();
    let peak_at = &schema["$defs"]["node"]["properties"]["squash"]["properties"]["peak_at"];
    assert_eq!(
        [&peak_at["default"], &peak_at["minimum"], &peak_at["maximum"]],
        [&json!(0.25), &json!(0), &json!(1)]
    );
}

#[test]
fn a_trace_runs_until_nothing_is_live() {
    let frames = trace("hit hit@0.02");
    assert_eq!(frames.len(), 9);
    let events = [0, 2, 6, 8].map(|frame| frames[frame]["events"].clone());
    assert_eq!(
        events,
        ["started:hit", "refused:hit", "call:drop_loot", "completed:hit"]
            .map(|event| json!([event]))
    );
    assert_eq!(
        [&frames[6]["time"], &frames[6]["world_time"], &frames[6]["playing"]],
        [&json!(0.1), &json!(0.05), &json!(1)]
    );
    assert!(
        (frames[3]["target"]["filters"]["hit_flash"].as_f64().unwrap() - 0.05 / 0.06).abs() < 1e-6
    );
    let at_rest = json!({"offset": [0, 0], "rotation": 0, "scale": [1, 1], "opacity": 1, "visible": true, "filters": {}});
    assert_eq!(frames[8]["target"], at_rest);
}

#[test]
fn a_trace_takes_its_options_and_caps_no_step() {
    let frames = trace("aim@2 --fps 2 --release 1 --value 30 --intensity 2");
    assert_eq!(
        Vec::from_iter(frames.iter().map(|frame| frame["camera"]["zoom"].as_f64().unwrap())),
        [2.0, 2.0, 2.0, 1.0]
    );
    assert_eq!(frames[0]["values"], json!({"fov": 60}));
    assert_eq!(trace("aim@2 --fps 10").len(), 101);
    assert_eq!(
        trace("aim@2 --stop 0.1 --seconds 0.2 --fps 10")[1]["events"],
        json!(["stopped:aim@2"])
    );
    assert!(
        trace("shake --seed 1") == trace("shake --seed 1")
            && trace("shake --seed 1") != trace("shake")
    );
}

#[test]
fn the_reference_page_is_current() {
    let page = include_str!("../../docs/reference.md").replace('\r', "");
    assert!(
        page == feel("reference").1,
        "run `cargo run -p feel-cli -- reference > docs/reference.md`"
    );
    assert!(feel("reference squash").1.contains("| `amount` | number † | `0.25` |"));
}

#[test]
fn the_catalogue_is_listed_copied_and_played_with_no_file() {
    let (status, listing, _) = feel("list");
    assert_eq!((status, listing.lines().count()), (0, feel_kit::catalogue::ENTRIES.len()));
    assert!(listing.contains("action       A quick, thin cut"), "{listing}");
    let (_, copy, _) = feel("list --copy rain");
    assert_eq!(feel_kit::Kit::headless().load_str("copy", &copy).unwrap().len(), 1);
    let (status, _, error) = feel("list --copy rian");
    assert!(status == 1 && error.contains("`rain`"), "{error}");
    assert_eq!(feel("trace heavy_slash").0, 0);
}
