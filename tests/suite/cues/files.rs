//! Reading and writing cue files.

use feel::CueFile;
use feel::describe::{Field, Kind};

use super::support::*;

pub const SAMPLE: &str = r##"{
  "version": 1, // optional
  "cues": {
    "éclair": {
      "overlap": "allow", "cooldown": 0.05, "intensity": [0.9, 1.1],
      "effect": { "parallel": [
        { "squash": { "amount": 0.2 } },
        { "hit_stop": {} }, /* the owner too */
        { "delay": { "seconds": 0.1, "effect": { "call": "drop_loot" } } },
        { "repeat": { "times": 3, "gap": 0.05, "effect": { "hit_flash": { "color": "#ffe0c0" } } } },
        { "use": "heartbeat" },
      ] }
    },
    "charge": { "sequence": [
      { "state": { "attack": 0.3, "effect": { "hit_flash": { "color": "gold" } } } },
      { "position_punch": { "offset": [12, 0], "attack_easing": [0.2, 0, 0.4, 1.5] } }
    ] },
    "heartbeat": { "effect": { "loop": { "gap": 0.6, "effect": { "scale_punch": {} } } } },
  }
}
"##;

fn parsed(bytes: &[u8]) -> CueFile {
    let text = feel::file::decode("cues.json", bytes).unwrap();
    CueFile::parse("cues.json", &text, Kit::headless().registry()).unwrap()
}

#[test]
fn a_file_says_what_the_builder_says() {
    let hit = parallel((
        squash().amount(0.2),
        hit_stop(),
        delay(0.1).effect(call("drop_loot")),
        repeat(3, hit_flash().color(0xffe0c0)).gap(0.05),
        use_cue("heartbeat"),
    ));
    let charge = sequence((
        state(hit_flash().color(0xffd700)).attack(0.3),
        position_punch((12.0, 0.0)).attack_easing(Easing::Bezier([0.2, 0.0, 0.4, 1.5])),
    ));
    let built = [
        ("éclair".into(), cue(hit).overlap(Overlap::Allow).cooldown(0.05).intensity(0.9..=1.1)),
        ("charge".into(), charge.into()),
        ("heartbeat".into(), looped(scale_punch()).gap(0.6).into()),
    ];
    assert_eq!(parsed(SAMPLE.as_bytes()).cues, built);
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let utf16 = format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 6] = [
        format!("\u{feff}{SAMPLE}").into(),
        SAMPLE.replace('\n', "\r\n").into(),
        SAMPLE.replace('é', "e\u{301}").into(),
        SAMPLE.replace('é', "\\u00e9").replace("  ", "\t").into(),
        SAMPLE.replace("0.2 ", ".2 ").replace(": 3,", ": 3.0,").replace("ffe0c0", "FFE0C0").into(),
        utf16,
    ];
    for bytes in variants {
        assert_eq!(parsed(&bytes), parsed(SAMPLE.as_bytes()));
        let mut rig = Rig::new();
        rig.load_bytes("cues.json", &bytes).unwrap();
        assert_eq!(
            ["éclair", "e\u{301}clair"].map(|name| rig.play(name, on(name.len() as u64)).refusal()),
            [None; 2]
        );
    }
}

#[test]
fn a_cue_written_out_reads_back_equal() {
    let mut file = parsed(SAMPLE.as_bytes());
    let keys = keyframes([keyframe(0.0, 0.1), keyframe(1.0, -2.5).easing(Easing::OutBounce)]);
    let odd = parallel((
        animate(named_value("sky \"1\"\\"), [0.1, 0.2, 0.3, 0.4]).envelope(keys).target("world"),
        animate("camera_position", param("kick", (1.0, 1e-7)))
            .envelope(shake().direction(Direction::Trigger)),
        slow_motion().target("owner").key("k").label("l"),
        hit_stop().exclude_updates(["a", "b"]),
        recoil().direction(param("aim", (0.0, 1.0))),
        scale_punch().scale((1.5, 0.5)),
        delay(1e9),
        sequence(()),
    ));
    file.cues.push(("odd </script>".into(), cue(odd).description("two\nlines").clock(Clock::Ui)));
    assert_eq!(parsed(file.to_json().unwrap().as_bytes()), file);
}

#[test]
fn every_default_in_the_schema_reads_as_leaving_the_field_out() {
    let kit = Kit::headless();
    for node in kit.registry().nodes() {
        let fields = node.fields();
        assert!(
            !node.doc().is_empty() && fields.iter().all(|field| !field.doc.is_empty()),
            "{}",
            node.name
        );
        let Some(defaults) = fields
            .iter()
            .map(|field| Some((field.name.to_owned(), field.default.clone()?)))
            .collect()
        else {
            continue;
        };
        let read = |body: serde_json::Map<_, _>| {
            Node::read(
                &serde_json::json!({ node.name: body }),
                &mut feel::describe::Reader::new(kit.registry()),
            )
            .unwrap()
        };
        assert_eq!(read(defaults), read(Default::default()));
    }
    assert!(matches!(Cue::kind(), Kind::Record(fields) if fields()[0].name == "effect"));
}

#[test]
fn a_closure_cannot_be_written() {
    let file = CueFile {
        cues: vec![("a".into(), parallel((bounce(), call_fn("x", |_| {}))).into())],
        ..Default::default()
    };
    let error = file.to_json().unwrap_err().to_string();
    assert_eq!(error, "cues.a.effect.parallel[1].call: a closure cannot be written to a cue file");
}

feel::record! {
    /// A height that cues share.
    fn height(
        /// Pixels.
        pixels: f32 => feel::describe::Limits::POSITIVE,
    ) -> Height {}
}

impl feel::Asset for Height {
    const SECTION: &str = "heights";
    const NOUN: &str = "height";
}

feel::leaf! {
    /// Hops by a shared height.
    fn hop(
        /// The height's name.
        by: feel::Name,
    ) -> Hop in Motion {}
}

impl feel::Leaf for Hop {
    fn lower(&self, compiler: &mut feel::Compiler) -> Result<feel::Plan, feel::Problem> {
        let pixels = compiler.asset::<Height>(&self.by).map_err(|problem| problem.at("by"))?.pixels;
        compiler.expand(&bounce().distance(pixels).into())
    }
}

#[test]
fn assets_stand_beside_cues_and_their_changes_reach_the_cues_that_use_them() {
    let mut rig = Rig::new();
    rig.registry_mut().add::<Hop>().add_section::<Height>();
    let text =
        r#"{"cues": {"high": {"state": {"effect": {"hop": "high"}}}}, "heights": {"high": 20}}"#;
    assert_eq!(rig.load_str("a.json", text).unwrap().len(), 1);
    rig.again("high");
    rig.define_asset("high", height(30.0)).unwrap();
    assert_eq!(rig.owner_pose().offset.y, -30.0);

    let file = CueFile::parse("a.json", text, rig.registry()).unwrap();
    assert_eq!(CueFile::parse("b.json", &file.to_json().unwrap(), rig.registry()).unwrap(), file);
    let error = |rig: &mut Rig, text| rig.load_str("c.json", text).unwrap_err().to_string();
    assert_eq!(
        error(&mut rig, r#"{"heights": {"low": -1}}"#),
        "c.json:1:21: heights.low.pixels: must be more than 0, but is -1"
    );
    assert!(
        error(&mut rig, r#"{"cues": {"a": {"hop": "hihg"}}}"#)
            .ends_with("unknown height `hihg`; did you mean `high`?")
    );
    assert_eq!(rig.define("b", hop("none")).unwrap_err().path, "cues.b.effect.hop.by");
}
