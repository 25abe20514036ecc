//! The device, a game's own track, and silence.

use feel_kit::audio::kira::backend::{Backend, Renderer};
use feel_kit::audio::kira::track::TrackBuilder;
use feel_kit::audio::kira::{AudioManager, AudioManagerSettings};
use feel_kit::audio::{OfflineBackend, Output};
use feel_kit::prelude::*;

use super::rig::*;

struct Unplugged;

impl Backend for Unplugged {
    type Settings = ();
    type Error = &'static str;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Err("the cable is out")
    }

    fn start(&mut self, _: Renderer) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// The events, and the camera's offset.
type Frame = (Vec<EventKind>, [f32; 2]);

/// Each frame of a cue of sound, shake and a call, with the reports.
fn history(output: Output) -> (Vec<Frame>, Vec<String>) {
    let mut kit = Kit::headless();
    let reports = Reports::of(&mut kit);
    kit.audio_mut().set_output(output);
    let effect = parallel((sound("hit").on_end("over"), camera_shake(), call("hit")));
    let cue = kit.define("cue", effect).unwrap();
    let frames = Vec::from_iter((0..90).map(|frame| {
        if frame % 45 == 0 {
            kit.play(cue, ());
        }
        kit.update(1.0 / 60.0);
        let events = std::iter::from_fn(|| kit.next_event()).map(|event| event.kind).collect();
        (events, kit.camera_pose().offset.into())
    }));
    (frames, reports.lines())
}

#[test]
fn with_no_device_there_is_one_warning_and_cues_keep_their_timing() {
    let (output, _recorder) = Output::offline(48_000);
    let (heard, no_reports) = history(output);
    let completed = heard.iter().filter(|(events, _)| events.contains(&EventKind::Completed));
    assert_eq!((completed.count(), no_reports.len()), (2, 0));
    assert_eq!(history(Output::silent()), (heard.clone(), vec![]));
    let failed = Output::on_backend::<Unplugged>(Default::default());
    assert_eq!(history(failed), (heard, vec!["sound is off: the cable is out".to_owned()]));
}

#[test]
fn a_game_can_hand_over_a_track_of_its_own_manager() {
    let settings = AudioManagerSettings { backend_settings: 44_100, ..Default::default() };
    let mut manager = AudioManager::<OfflineBackend>::new(settings).unwrap();
    let track = manager.add_sub_track(TrackBuilder::new().volume(-20.0)).unwrap();
    let mut rig = Rig::new();
    rig.kit.audio_mut().set_output(Output::on_track(track));
    rig.play("cue", sound("flat"));
    let mut heard = [[0.0; 2]; 441];
    manager.backend_mut().render(&mut heard);
    assert_near(heard[440][0], LEVEL / 10.0, 1e-6);
}

#[test]
fn what_is_playing_moves_to_a_new_output() {
    let mut rig = Rig::new();
    rig.play("cue", sound("flat").channel("music"));
    rig.run(1.5);
    let (output, recorder) = Output::offline(RATE as u32);
    rig.kit.audio_mut().set_output(output);
    rig.recorder = recorder;
    assert_eq!(rig.gain_after(0.45), 0.7);
    assert_eq!(rig.gain_after(0.1), 0.0);
}

#[test]
fn a_stalled_output_is_reported_and_leaves_no_sound_stuck() {
    let mut rig = Rig::new();
    let stuck = rig.play("stuck", state(sound("tone")));
    rig.run(0.05);
    let filler = rig.kit.define("filler", sound("high")).unwrap();
    (0..5000).for_each(|_| assert_eq!(rig.kit.play(filler, ()).refusal(), None));
    rig.kit.stop_cue(filler);
    rig.kit.stop(stuck);
    rig.play("wanted", state(sound("flat")));
    rig.run(0.05);
    assert!(rig.run(0.05).iter().all(|sample| *sample == LEVEL));
    assert!(matches!(&rig.reports.lines()[..], [line] if line.contains("not keeping up")));
}

/// ALSA reads its configuration from the environment, so each case runs in a process of its own.
#[cfg(target_os = "linux")]
mod alsa {
    use std::process::Command;

    use super::*;

    const IN_CHILD: &str = "FEEL_TEST_DEVICE";

    /// Gives the child's standard error, or `None` in the child itself.
    fn run_again(test: &str, configuration: &str) -> Option<String> {
        if std::env::var_os(IN_CHILD).is_some() {
            return None;
        }
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("alsa.conf");
        std::fs::write(&file, configuration).unwrap();
        let child = Command::new(std::env::current_exe().unwrap())
            .args([&format!("sound::outputs::alsa::{test}"), "--exact", "--nocapture"])
            .env(IN_CHILD, "1")
            .env("ALSA_CONFIG_PATH", file)
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&child.stdout).contains("1 passed"), "{child:?}");
        Some(String::from_utf8_lossy(&child.stderr).into_owned())
    }

    #[test]
    fn the_null_device_opens_and_is_fed_the_mix() {
        const TAPPED: &str = "pcm.!default { type file slave.pcm { type null } file tap.raw }";
        if run_again("the_null_device_opens_and_is_fed_the_mix", TAPPED).is_some() {
            return;
        }
        let mut kit = Kit::headless();
        // It is playing from the first sample, since the null device takes them without a pause.
        kit.audio_mut().set_output(Output::offline(48_000).0);
        let hum = kit.define("hum", state(sound("charge"))).unwrap();
        kit.play(hum, ());
        kit.audio_mut().set_output(Output::device());
        assert_eq!(kit.audio().output().failure(), None);
        let is_heard = |_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            std::fs::read("tap.raw").is_ok_and(|tap| tap.iter().any(|byte| *byte != 0))
        };
        assert!((0..500).any(is_heard));
    }

    #[test]
    fn a_missing_device_costs_one_line() {
        match run_again("a_missing_device_costs_one_line", "") {
            Some(errors) => {
                assert!(errors.starts_with("feel: sound is off: "), "{errors}");
                assert_eq!(errors.lines().count(), 1, "{errors}");
            }
            None => {
                let mut kit = Kit::headless();
                kit.audio_mut().set_output(Output::device());
                let cue = kit.define("cue", looped(sound("hit")).gap(0.1)).unwrap();
                kit.play(cue, ());
                (0..30).for_each(|_| assert!(kit.update(0.02) > 0.0));
            }
        }
    }
}
