//! The flash limiter, judged from the pixels by the thresholds of WCAG 2.3.1.

use feel_kit::prelude::*;
use macroquad::prelude::*;

crate::tests![twenty_flashes_a_second_are_limited_and_without_the_limiter_are_not];

const FPS: usize = 40;

/// Five cues take turns, 20 times a second for 6 seconds. Gives the picture's mean linear colour
/// in each frame.
fn film(limit_flashes: bool) -> Vec<Vec3> {
    let mut kit = Kit::new().unwrap();
    kit.set_mixing(Mixing { limit_flashes, ..Default::default() }).unwrap();
    let flash = |color: u32| screen_flash().color(color).alpha(1.0).duration(0.025).peak_at(0.0);
    let cues: [Node; 5] = [
        flash(0xffffff).into(),
        flash(0xff0000).into(),
        hit_flash().host("screen").color(0xffe080).duration(0.025).peak_at(0.0).into(),
        light().radius(2000.0).intensity(4.0).life(0.025).into(),
        hit_flash().host("screen").color(0xff1000).duration(0.025).peak_at(0.0).into(),
    ];
    let cues = cues.map(|node| kit.define(&format!("{node:?}"), node).unwrap());
    let frame = |frame: usize| {
        kit.update(1.0 / FPS as f32);
        if frame.is_multiple_of(2) {
            kit.play(cues[frame / 2 % 5], at((320.0, 180.0)));
        }
        kit.begin();
        clear_background(Color::new(0.35, 0.35, 0.4, 1.0));
        kit.end();
        let screen = get_screen_data();
        let linear = |pixel: &[u8; 4]| {
            Vec3::from([0, 1, 2].map(|part| (f32::from(pixel[part]) / 255.0).powf(2.2)))
        };
        let samples = screen.get_image_data().iter().step_by(997).map(linear);
        samples.clone().sum::<Vec3>() / samples.count() as f32
    };
    (0..6 * FPS).map(frame).collect()
}

/// The most flashes in any 1 second and in any 5: pairs of opposite swings of at least `threshold`.
fn most_flashes(signal: impl Iterator<Item = f32>, threshold: f32) -> [usize; 2] {
    let (mut swings, mut turn, mut rising) = (Vec::new(), None, None);
    for (frame, level) in signal.enumerate() {
        let change = level - *turn.get_or_insert(level);
        if rising == Some(change > 0.0) {
            turn = Some(level);
        } else if change.abs() >= threshold {
            (turn, rising) = (Some(level), Some(change > 0.0));
            swings.push(frame);
        }
    }
    let within = |frames: usize, first: usize| {
        swings[first..].iter().filter(|frame| **frame <= swings[first] + frames).count() / 2
    };
    [FPS, 5 * FPS]
        .map(|frames| (0..swings.len()).map(|first| within(frames, first)).max().unwrap_or(0))
}

fn twenty_flashes_a_second_are_limited_and_without_the_limiter_are_not() {
    let count = |frames: &[Vec3]| {
        let luminance = frames.iter().map(|color| color.dot(vec3(0.2126, 0.7152, 0.0722)));
        let red = frames.iter().map(|color| (color.x - color.y - color.z).max(0.0) * 320.0);
        (most_flashes(luminance, 0.1), most_flashes(red, 20.0))
    };
    let is_safe = |[in_one, in_five]: [usize; 2]| in_one <= 3 && in_five < 10;
    let (limited, unlimited) = (count(&film(true)), count(&film(false)));
    println!(
        "most flashes in [1 s, 5 s], by luminance and by red: {limited:?} limited, {unlimited:?} not"
    );
    assert!(is_safe(limited.0) && is_safe(limited.1) && limited.0[1] >= 3);
    assert!(!is_safe(unlimited.0) && !is_safe(unlimited.1));
}
