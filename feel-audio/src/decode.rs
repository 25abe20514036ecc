//! Sound files to samples. Symphonia is called directly, since kira's loader has no bound on length.

use std::io::Cursor;
use std::panic::catch_unwind;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::recording::Clip;

/// Ten minutes at 48 kHz.
const MAX_FRAMES: usize = 28_800_000;

/// A float file may be louder than full scale, but not without bound.
const LOUDEST_SAMPLE: f32 = 16.0;

/// The fault reads on from the file's name.
pub(crate) fn decode(bytes: &[u8]) -> Result<Clip, String> {
    catch_unwind(|| read(bytes)).unwrap_or_else(|_| Err("is damaged".into()))
}

fn read(bytes: &[u8]) -> Result<Clip, String> {
    let unreadable = |error: Error| match error {
        Error::IoError(_) => "is cut short, or is not a WAV, Ogg Vorbis, MP3 or FLAC file".into(),
        Error::Unsupported(_) => "is not a WAV, Ogg Vorbis, MP3 or FLAC file".into(),
        other => format!("is damaged: {other}"),
    };
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(unreadable)?;
    let track = reader.default_track(TrackType::Audio).ok_or("holds no sound")?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
        return Err("holds no sound".into());
    };
    let sample_rate = (parameters.sample_rate.filter(|rate| (1000..=768_000).contains(rate)))
        .ok_or("must have a sample rate from 1 kHz to 768 kHz")?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(|_| "uses a codec other than PCM, Vorbis, MP3 and FLAC")?;

    let (track, mut frames, mut samples) = (track.id, Vec::new(), Vec::<f32>::new());
    while let Some(packet) = reader.next_packet().map_err(unreadable)? {
        if packet.track_id != track {
            continue;
        }
        let buffer = decoder.decode(&packet).map_err(unreadable)?;
        let channels = buffer.num_planes();
        buffer.copy_to_vec_interleaved(&mut samples);
        if !(1..=2).contains(&channels) {
            return Err(format!("has {channels} channels; it must be mono or stereo"));
        } else if !samples.iter().all(|sample| sample.abs() <= LOUDEST_SAMPLE) {
            return Err("is damaged: a sample is far out of range, or is not a number".into());
        }
        frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]));
        if frames.len() > MAX_FRAMES {
            return Err("is longer than the limit of 10 minutes at 48 kHz".into());
        }
    }
    if frames.is_empty() {
        return Err("holds no sound".into());
    }
    frames.shrink_to_fit();
    Ok(Clip { sample_rate, frames })
}
