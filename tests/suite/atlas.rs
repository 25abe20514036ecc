//! The stored atlas, against the code that paints it.

use std::fs::File;
use std::io::BufReader;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../feel-render/src/art/atlas.png");

#[test]
fn the_stored_atlas_is_what_the_motifs_paint() {
    let painted = feel_kit::render::art::atlas::picture();
    let greys = Vec::from_iter(painted.bytes.chunks(4).flat_map(|pixel| [pixel[0], pixel[3]]));
    if std::env::var_os("FEEL_STORE_ATLAS").is_some() {
        let (width, height) = (painted.width.into(), painted.height.into());
        let mut encoder = png::Encoder::new(File::create(PATH).unwrap(), width, height);
        encoder.set_color(png::ColorType::GrayscaleAlpha);
        encoder.set_compression(png::Compression::High);
        encoder.write_header().unwrap().write_image_data(&greys).unwrap();
    }
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(PATH).unwrap())).read_info().unwrap();
    let mut stored = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut stored).unwrap();
    // Another platform's sines may round a texel the other way, or put it across a hard edge.
    let changed = stored.iter().zip(&greys).filter(|(old, new)| old.abs_diff(**new) > 1).count();
    assert!(
        stored.len() == greys.len() && changed < 8,
        "the motifs have changed: run this test with `FEEL_STORE_ATLAS=1`"
    );
}
