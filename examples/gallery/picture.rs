//! A still of the gallery, for machines with no screen.

use std::error::Error;
use std::path::Path;

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::panel::Panel;
use crate::shelf::Shelf;
use crate::stage::Stage;

pub async fn save(
    path: &Path,
    kit: &mut Kit,
    shelf: &mut Shelf,
    stage: &mut Stage,
    panel: &mut Panel,
) -> Result<(), Box<dyn Error>> {
    stage.line_up = true;
    shelf.refresh(kit);
    // The panels take a few frames to find their sizes.
    for frame in 0..8 {
        next_frame().await;
        if frame == 4 {
            stage.press(kit, shelf, None);
            (0..30).for_each(|_| stage.update(kit, shelf, 1.0 / 60.0));
            // The picked cue is caught at its start, and its neighbours half a second in.
            kit.play(shelf.picked, on(0).value(42));
        }
        stage.update(kit, shelf, 1.0 / 60.0);
        stage.draw(kit);
        panel.show(kit, shelf, stage);
    }
    let screen = get_screen_data();
    let rows = screen.get_image_data().chunks(screen.width()).rev();
    let bytes: Vec<u8> = rows.flatten().flat_map(|pixel| &pixel[..3]).copied().collect();
    let file =
        std::fs::File::create(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut encoder = png::Encoder::new(file, screen.width.into(), screen.height.into());
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(&bytes)?)
}
