//! Turns each block of Rust in the manual into code for the tests to compile.

mod pages;

/// What the fragments take to be at hand already. A macro could not give these to them.
const GIVEN: &str = "
    kit: &mut Kit, hit: CueId, hero: u64, slime: u64, ship: u64, door: u64, boss: u64, counter: u64,
    enemy: Enemy, mut world: World, animator: Animator, camera: Camera2D, mut manager: AudioManager,
    texture: Texture2D, sheet: Texture2D, bytes: &[u8], bar: std::sync::Arc<AtomicU32>,
    position: Vec2, velocity: Vec2, aim: Vec2, hand: Vec2, mouse: Vec2, nozzle: Vec2, heading: Vec2,
    x: f32, y: f32, radius: f32, swing: f32, throttle: f32, has_fuel: bool, faces_left: bool,
";

fn main() {
    for path in ["../../docs", "../../README.md"] {
        println!("cargo::rerun-if-changed={path}");
    }
    let mut code = String::new();
    for (index, (page, block)) in pages::blocks("rust").iter().enumerate() {
        let name = format!("{}_{index}", page.to_lowercase());
        code += &match block.contains("fn main(") {
            true => format!("mod {name} {{\n{block}\n}}\n"),
            false => format!("async fn {name}({GIVEN}) -> Outcome {{\n{block}\nOk(()) }}\n"),
        };
    }
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    std::fs::write(folder.join("snippets.rs"), code).unwrap();
}
