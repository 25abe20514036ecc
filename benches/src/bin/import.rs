//! Packing against decoding and encoding, and how loading grows with a file's size.

use std::hint::black_box;

use feel_benches::{Goal, cpu_nanoseconds, goal, interleave};
use feel_kit::Kit;
use feel_kit::feel::{Rgba, Vec2};
use feel_kit::import::pack::{Options, pack};
use feel_kit::import::pixels::{Picture, decode, encode};

fn packing(side: u16) {
    let pitch = Vec2::splat(side.into()) / Vec2::new(5.0, 6.0);
    let sheet = Picture::paint(side, side, false, |point| {
        let glow =
            (1.0 - (point % pitch - pitch / 2.0).length() / (pitch.y * 0.42)).max(0.0).sqrt();
        let swirl = 0.75 + 0.25 * (point.x * 0.07).sin() * (point.y * 0.05).cos();
        Rgba([glow * swirl, glow * glow * swirl, glow.powi(4), 1.0])
    });
    let bytes = encode(&sheet).unwrap();
    let [whole, codec] = interleave([
        &mut || {
            cpu_nanoseconds(|| {
                let packed = pack(&decode(&bytes).unwrap(), &Options::default()).unwrap();
                assert_eq!(packed.frames, 30);
                black_box(encode(&packed.picture).unwrap());
            })
        },
        &mut || cpu_nanoseconds(|| drop(black_box(encode(&decode(&bytes).unwrap())))),
    ]);
    let (ms, ratio) = (whole.median() / 1e6, whole.over(&codec));
    println!("pack {side}x{side}: {ms:.0} ms from PNG to PNG, {ratio:.2}x decoding plus encoding");
    if side == 2048 {
        goal("Packing a 2048x2048 sheet, over decoding plus encoding", ratio, Goal::AtMost(2.0));
    }
}

fn loading(format: &str, usual: usize, [open, close]: [&str; 2], effect: &str) {
    let load = |effects: usize| {
        let effects = (0..effects).map(|index| effect.replace("NAME", &format!("effect{index}")));
        let text = format!("{open}{}{close}", String::from_iter(effects));
        move || {
            let mut kit = Kit::headless();
            kit.set_reporter(|_| {});
            cpu_nanoseconds(|| drop(kit.load_bytes("bench", text.as_bytes()).unwrap()))
        }
    };
    let [small, large] = interleave([&mut load(usual), &mut load(usual * 10)]);
    let (ms, ratio) = (small.median() / 1e6, large.over(&small));
    println!("{format}, {usual} effects: {ms:.2} ms; ten times as many take {ratio:.1}x");
    goal(&format!("Loading ten times the usual file: {format}"), ratio, Goal::None);
}

fn main() {
    let goo = r#"<particleeffect name="NAME" maxparticles="40" rate="0.2">
        <particle image="A" scale="0.2,0.4" lifespan="1,2" speed="2" movedir="90"/></particleeffect>"#;
    loading("fx.xml", 100, ["<effects>", "</effects>"], goo);
    loading(
        "recipes",
        6,
        ["[", "]"],
        r#"{"name": "NAME", "particles": [{}], "light": 2, "shake": 3},"#,
    );
    loading("Re2D bundle", 4, [r#"{"particles": ["#, "]}"], r#"{"count": 9, "spread": 40},"#);
    packing(512);
    packing(2048);
}
