//! Makes the README's clip of the arena, and the coin that its cue file names. It needs a display:
//!
//! ```sh
//! xvfb-run -a -s "-screen 0 1280x720x24" cargo run --release --bin arena_media
//! ```

use std::error::Error;
use std::path::Path;

use arena::{CUES, Game, Input, View, autopilot, coin_png};
use color_quant::NeuQuant;
use feel_kit::prelude::*;
use macroquad::prelude::*;

/// The size of each half of the clip. The window is twice that, for smooth edges.
const WIDTH: usize = 440;
const HEIGHT: usize = 275;
const FPS: u16 = 25;
const UPDATES_A_FRAME: u16 = 3;

/// A wave, and the seconds into it at which the clip cuts in and out.
const SCENES: [(usize, f32, f32); 2] = [(0, 0.5, 4.2), (3, 0.3, 3.0)];

/// The camera stands still, which keeps the file small.
const SHOWN: Rect = Rect::new(480.0, 135.0, 560.0, 350.0);

/// A pixel that has changed by no more than this in all is left as it was.
const TOLERANCE: u32 = 14;
const CLEAR: u8 = 255;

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
    for (wave, cut_in, cut_out) in SCENES {
        let mut game = Game::new(&mut kit);
        game.update(&mut kit, Input { switch_feel: !has_feel, ..Input::default() }, 0.0);
        game.skip_to_wave(&mut kit, wave);
        for frame in 0..(cut_out * f32::from(FPS)) as u32 {
            for _ in 0..UPDATES_A_FRAME {
                let input = autopilot(&game, SHOWN.left() + 130.0..SHOWN.right() - 190.0);
                game.update(&mut kit, input, 1.0 / f32::from(FPS * UPDATES_A_FRAME));
            }
            view.draw_close_up(&mut kit, &game, SHOWN);
            if frame as f32 >= cut_in * f32::from(FPS) {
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
    let palette = NeuQuant::new(1, CLEAR.into(), samples.as_flattened());
    let (width, height) = (2 * WIDTH as u16, HEIGHT as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut shown: Vec<Option<[u8; 4]>> = vec![None; frames[0].len()];
    for frame in frames {
        let index_of = |(pixel, shown): (&[u8; 4], &mut Option<[u8; 4]>)| {
            if shown.is_some_and(|shown| distance(shown, *pixel) <= TOLERANCE) {
                return CLEAR;
            }
            palette.index_of(shown.insert(*pixel)) as u8
        };
        let indices: Vec<u8> = frame.iter().zip(&mut shown).map(index_of).collect();
        let frame = gif::Frame::from_indexed_pixels(width, height, indices, Some(CLEAR));
        encoder.write_frame(&gif::Frame { delay: 100 / FPS, ..frame })?;
    }
    encoder.into_inner()
}
