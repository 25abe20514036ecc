//! Makes the README's clip of the arena, and the coin that its cue file names. It needs a display:
//!
//! ```sh
//! xvfb-run -a -s "-screen 0 1280x720x24" cargo run --release --bin arena_media
//! ```

use std::error::Error;
use std::ops::Range;
use std::path::Path;

use arena::{CUES, Game, View, autopilot, coin_png};
use color_quant::NeuQuant;
use feel_kit::prelude::*;
use macroquad::prelude::*;

/// The size of each half of the clip. The window is twice that, for smooth edges.
const WIDTH: usize = 400;
const HEIGHT: usize = 250;
const FPS: u16 = 25;
const UPDATES_A_FRAME: u16 = 3;

/// A wave, its enemies' health, and the frames of it that are shown.
const SCENES: [(usize, u32, Range<u32>); 2] = [(0, 40, 4..38), (3, 20, 12..90)];

/// The camera stands still, which keeps the file small.
const SHOWN: Rect = Rect::new(632.0, 176.0, 496.0, 310.0);

/// How far a pixel may be from its colour, over the three channels, to be left as it was, and to
/// be given its neighbour's.
const TOLERANCE: u32 = 18;
const RUN_TOLERANCE: u32 = 13;
/// The transparent index, which follows the colours.
const CLEAR: u8 = 127;

type Frame = Vec<[u8; 4]>;

fn window() -> Conf {
    Conf { window_width: 2 * WIDTH as i32, window_height: 2 * HEIGHT as i32, ..Default::default() }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = run().await {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

async fn run() -> Result<(), Box<dyn Error>> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR"));
    std::fs::write(examples.join("arena/assets/coin.png"), coin_png())?;
    let (off, on) = (record(false).await?, record(true).await?);
    let side_by_side = |(off, on): (&Frame, &Frame)| {
        let rows = off.chunks(WIDTH).zip(on.chunks(WIDTH));
        rows.flat_map(|(off, on)| [off, on]).collect::<Vec<_>>().concat()
    };
    let frames: Vec<Frame> = off.iter().zip(&on).map(side_by_side).collect();
    Ok(std::fs::write(examples.join("../docs/arena.gif"), encode(&frames)?)?)
}

async fn record(has_feel: bool) -> Result<Vec<Frame>, feel_kit::Error> {
    let (mut kit, view, mut frames) = (Kit::new()?, View::new(), Vec::new());
    kit.audio_mut().set_output(feel_kit::audio::Output::silent());
    kit.load(CUES)?;
    let grabbed = Texture2D::from_image(&get_screen_data());
    kit.set_feel(has_feel);
    for (wave, health, shown) in SCENES {
        let mut game = Game::new(&mut kit);
        game.skip_to_wave(&mut kit, wave, health);
        for frame in 0..shown.end {
            for _ in 0..UPDATES_A_FRAME {
                let input = autopilot(&game);
                game.update(&mut kit, input, 1.0 / f32::from(FPS * UPDATES_A_FRAME));
            }
            view.draw_close_up(&mut kit, &game, SHOWN);
            if shown.contains(&frame) {
                frames.push(halved_screen(&grabbed));
            }
            next_frame().await;
        }
    }
    Ok(frames)
}

fn halved_screen(grabbed: &Texture2D) -> Frame {
    // Changing the camera sends what is queued to the screen.
    set_default_camera();
    grabbed.grab_screen();
    let size = vec2(WIDTH as f32, HEIGHT as f32);
    // Drawn upside down at the bottom, it is upright in the first rows that are read back.
    let params = DrawTextureParams { dest_size: Some(size), ..Default::default() };
    draw_texture_ex(grabbed, 0.0, size.y, WHITE, params);
    let screen = get_screen_data();
    let rows = screen.get_image_data().chunks(2 * WIDTH).take(HEIGHT);
    rows.flat_map(|row| &row[..WIDTH]).map(|&[r, g, b, _]| [r, g, b, 255]).collect()
}

/// One palette serves all the frames, and each holds only the pixels that have changed.
fn encode(frames: &[Frame]) -> Result<Vec<u8>, gif::EncodingError> {
    let distance =
        |a: [u8; 4], b: [u8; 4]| (0..3).map(|i| u32::from(a[i].abs_diff(b[i]))).sum::<u32>();
    // What moves is small and matters most, so the palette is fitted to that and the first frame.
    let mut samples = frames[0].clone();
    for pair in frames.windows(2) {
        let pixels = pair[0].iter().zip(&pair[1]).step_by(23);
        samples.extend(pixels.filter(|(a, b)| distance(**a, **b) > 60).map(|(_, b)| b));
    }
    let palette = NeuQuant::new(3, CLEAR.into(), samples.as_flattened());
    let (width, height) = (2 * WIDTH as u16, HEIGHT as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut shown: Frame = vec![[0, 255, 255, 0]; frames[0].len()];
    for frame in frames {
        let (mut indices, mut last) = (Vec::with_capacity(frame.len()), CLEAR);
        for (at, &pixel) in frame.iter().enumerate() {
            // Runs of one index are what compresses well, so each goes on for as long as it will do.
            let ahead = shown[at..].iter().zip(&frame[at..]);
            let mut run = ahead.take(if last == CLEAR { 1 } else { 8 });
            if run.all(|(shown, pixel)| distance(*shown, *pixel) <= TOLERANCE) {
                last = CLEAR;
            } else {
                if palette.lookup(last.into()).is_none_or(|it| distance(it, pixel) > RUN_TOLERANCE)
                {
                    last = palette.index_of(&pixel) as u8;
                }
                shown[at] = pixel;
            }
            indices.push(last);
        }
        let frame = gif::Frame::from_indexed_pixels(width, height, indices, Some(CLEAR));
        encoder.write_frame(&gif::Frame { delay: 100 / FPS, ..frame })?;
    }
    encoder.into_inner()
}
