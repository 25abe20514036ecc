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
