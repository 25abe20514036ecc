use feel_kit::prelude::*;
use macroquad::prelude::*;

#[macroquad::main("hit")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    let hit = kit.define("hit", parallel((
        squash().amount(0.2),
        hit_flash(),
        hit_stop().duration(0.05),
        camera_shake().amplitude(5.0),
        damage_number(),
        use_cue("heavy_slash"), // one of 80 ready cues
    )))?;
    let slime = kit.add_target();
    let texture = kit.builtin_texture("slime");
    loop {
        let _dt = kit.update(get_frame_time()); // game time: zero during a hit-stop
        if is_key_pressed(KeyCode::Space) {
            kit.play(hit, on(slime).direction((1.0, 0.0)).value(42));
        }
        kit.begin(); // or begin_with(&camera)
        clear_background(DARKGRAY);
        kit.draw_sprite(slime, &texture, vec2(400.0, 300.0));
        kit.end(); // particles, callouts, lights and screen filters
        next_frame().await;
    }
}
