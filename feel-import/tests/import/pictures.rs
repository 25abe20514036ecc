//! Image files, in the layouts that editors save.

use std::io::Cursor;

use feel_import::pixels::decode;
use tiff::tags::Tag;

/// A TIFF of two pixels. Several strips are one for each channel.
fn tiff_of(channels: u16, strips: &[&[u8]], more: Option<(Tag, u16)>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.image_directory().unwrap();
    let places = Vec::from_iter(strips.iter().map(|it| image.write_data(*it).unwrap() as u32));
    let lengths = Vec::from_iter(strips.iter().map(|strip| strip.len() as u32));
    image.write_tag(Tag::StripOffsets, &places[..]).unwrap();
    image.write_tag(Tag::StripByteCounts, &lengths[..]).unwrap();
    let mut tags = vec![
        (Tag::ImageWidth, 2),
        (Tag::ImageLength, 1),
        (Tag::BitsPerSample, 8),
        (Tag::SamplesPerPixel, channels),
        (Tag::PhotometricInterpretation, if channels < 3 { 1 } else { 2 }),
        (Tag::PlanarConfiguration, if strips.len() > 1 { 2 } else { 1 }),
    ];
    tags.extend(more);
    tags.into_iter().for_each(|(tag, value)| image.write_tag(tag, value).unwrap());
    image.finish().unwrap();
    file.into_inner()
}

#[test]
fn a_tiff_gives_the_same_pixels_however_its_channels_are_stored() {
    let pixels = |channels: u16, strips: &[&[u8]]| {
        let alpha = channels.is_multiple_of(2).then_some((Tag::ExtraSamples, 2));
        decode(&tiff_of(channels, strips, alpha)).unwrap().bytes
    };
    assert_eq!(pixels(4, &[&[1, 2, 3, 4, 5, 6, 7, 8]]), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(pixels(4, &[&[1, 5], &[2, 6], &[3, 7], &[4, 8]]), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(pixels(3, &[&[1, 5], &[2, 6], &[3, 7]]), [1, 2, 3, 255, 5, 6, 7, 255]);
    assert_eq!(pixels(2, &[&[1, 4, 5, 8]]), [1, 1, 1, 4, 5, 5, 5, 8]);
}

#[test]
fn a_tiff_that_could_be_misread_is_refused() {
    let read = |channels: u16, tag| {
        decode(&tiff_of(channels, &[&vec![9; 2 * usize::from(channels)]], tag))
    };
    let fault = |channels, tag| read(channels, Some(tag)).err().unwrap();
    assert!(fault(4, (Tag::ExtraSamples, 0)).contains("not marked as transparency"));
    assert!(fault(3, (Tag::SampleFormat, 2)).contains("8-bit grey or RGB"));
    assert!(fault(3, (Tag::Compression, 7)).starts_with("cannot be read"));
    assert_eq!(read(4, None).unwrap().bytes, [9; 8]);
}
