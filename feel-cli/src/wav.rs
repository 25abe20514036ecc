//! `feel render` to a `.wav`: the mix, as 16-bit stereo.

use std::io;
use std::path::Path;

use feel_kit::Kit;
use feel_kit::audio::Output;

use crate::Failure;
use crate::stage::{Script, Stage};

const SAMPLE_RATE: u32 = 48_000;
const LONGEST_SECONDS: f64 = 1200.0;

/// The run may end in mid-sound, so this many of its last frames are faded.
const CLOSING_FRAMES: usize = 192;

pub fn run(script: &Script, path: &Path) -> Result<(), Failure> {
    let frames = record(script)?;
    write(&frames, path)
        .map_err(|error| Failure::Output(io::Error::other(format!("{}: {error}", path.display()))))
}

fn record(script: &Script) -> Result<Vec<[f32; 2]>, Failure> {
    let (output, mut recorder) = Output::offline(SAMPLE_RATE);
    let mut stage = Stage::new(script, |settings| {
        let mut kit = Kit::headless_with(settings)?;
        kit.audio_mut().set_output(output);
        Ok(kit)
    })?;
    let frames_in = |seconds: f64| (seconds * f64::from(SAMPLE_RATE)).round() as usize;
    let mut frames = Vec::new();
    // As on a device, a frame's sound is heard before the update that ends the frame.
    loop {
        let heard = frames.len();
        frames.resize(frames_in(stage.time() + 1.0 / script.fps), [0.0; 2]);
        recorder.render(&mut frames[heard..]);
        if !stage.advance() {
            frames.truncate(heard);
            break;
        } else if stage.time() > LONGEST_SECONDS {
            return Err(Failure::Usage(format!(
                "a .wav may last {LONGEST_SECONDS} seconds at most"
            )));
        }
    }
    if frames.iter().all(|frame| *frame == [0.0; 2]) {
        eprintln!("nothing was heard, so the file is silent");
    }
    for (from_end, frame) in frames.iter_mut().rev().take(CLOSING_FRAMES).enumerate() {
        *frame = frame.map(|sample| sample * from_end as f32 / CLOSING_FRAMES as f32);
    }
    Ok(frames)
}

fn write(frames: &[[f32; 2]], path: &Path) -> hound::Result<()> {
    let format = hound::WavSpec {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, format)?;
    for sample in frames.as_flattened() {
        writer.write_sample((sample * f32::from(i16::MAX)).round() as i16)?;
    }
    writer.finalize()
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::Arguments;

    /// Runs `feel render` with a cue `beep` of 0.2 s, and gives the left side of what it wrote.
    fn render(arguments: &str) -> Vec<i16> {
        let folder = tempfile::tempdir().unwrap();
        let [cues, wav] = ["cues.json", "out.wav"].map(|name| folder.path().join(name));
        let beep = r#"[{"wave": "sine", "attack": 0.01, "hold": 0.18, "decay": 0.01}]"#;
        let text =
            format!(r#"{{"sounds": {{"b": {beep}}}, "cues": {{"beep": {{"sound": "b"}}}}}}"#);
        std::fs::write(&cues, text).unwrap();
        let start =
            ["feel", "render", "--file", cues.to_str().unwrap(), "-o", wav.to_str().unwrap()];
        let command = Arguments::parse_from(start.into_iter().chain(arguments.split(' '))).command;
        assert!(crate::run(command).is_ok());
        let reader = hound::WavReader::open(wav).unwrap();
        assert_eq!((reader.spec().channels, reader.spec().sample_rate), (2, SAMPLE_RATE));
        reader.into_samples().step_by(2).map(Result::unwrap).collect()
    }

    fn peak(samples: &[i16]) -> i16 {
        samples.iter().map(|sample| sample.abs()).max().unwrap()
    }

    #[test]
    fn each_play_is_heard_at_its_time_for_as_long_as_is_asked() {
        let heard = render("beep beep@0.5 --seconds 1");
        assert_eq!(heard.len(), 48_000);
        assert!(peak(&heard[..9600]) > 5000 && peak(&heard[24_000..33_600]) > 5000);
        assert_eq!((peak(&heard[9700..24_000]), peak(&heard[33_700..])), (0, 0));
        assert!(heard == render("beep beep@0.5 --seconds 1 --fps 24"));
    }

    #[test]
    fn a_run_that_ends_in_mid_sound_ends_at_zero() {
        let heard = render("beep --seconds 0.1");
        assert!(peak(&heard[4400..4600]) > 5000 && peak(&heard[4795..]) < 200);
    }
}
