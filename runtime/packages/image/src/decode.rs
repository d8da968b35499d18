//! Turns a file of any depth and colour type into plain red, green and blue.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::codecs::png::PngDecoder;
use image::ImageDecoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::{Outcome, Picture};

const SIGNATURES: [(&str, &[u8]); 3] = [("bmp", b"BM"), ("png", b"\x89PNG"), ("jpg", b"\xFF\xD8")];

/// A damaged header must not ask for all of the memory.
const MOST_PIXELS: usize = 1 << 29;

pub fn decode(format: &[u8], file: &[u8], picture: &mut Picture) -> Outcome<()> {
    match SIGNATURES.iter().find(|(_, signature)| file.starts_with(signature)) {
        None if file.is_empty() => Err("the file is empty".into()),
        None => Err("the file does not start as one does".into()),
        Some((found, _)) if found.as_bytes() != format => {
            Err(format!("the file holds a {found} image").into())
        }
        Some(("bmp", _)) => decode_by(BmpDecoder::new(Cursor::new(file))?, picture),
        Some(("png", _)) => decode_by(PngDecoder::new(Cursor::new(file))?, picture),
        Some(_) => decode_jpeg(file, picture),
    }
}

fn set_size(picture: &mut Picture, columns: usize, rows: usize) -> Outcome<()> {
    if rows.saturating_mul(columns) > MOST_PIXELS {
        return Err(format!("{columns} by {rows} pixels are too many").into());
    }
    (picture.rows, picture.columns) = (rows, columns);
    Ok(())
}

fn decode_by(decoder: impl ImageDecoder, picture: &mut Picture) -> Outcome<()> {
    let (width, height) = decoder.dimensions();
    set_size(picture, width as usize, height as usize)?;
    let color = decoder.color_type();
    let (step, channels) = (usize::from(color.bytes_per_pixel()), usize::from(color.channel_count()));
    let mut raw = vec![0; usize::try_from(decoder.total_bytes())?];
    decoder.read_image(&mut raw)?;

    // Of a sample of 16 bits, in the host's little-endian order, the higher byte is kept.
    let sample = |pixel: &[u8], channel: usize| pixel[(channel + 1) * (step / channels) - 1];
    let colors = if color.has_color() { [0, 1, 2] } else { [0; 3] };
    let plain = |pixel: &[u8]| {
        let alpha = if color.has_alpha() { sample(pixel, channels - 1) } else { u8::MAX };
        colors.map(|channel| over_white(sample(pixel, channel), alpha))
    };
    picture.samples.set(&raw.chunks_exact(step).flat_map(plain).collect::<Vec<_>>());
    Ok(())
}

fn over_white(sample: u8, alpha: u8) -> u8 {
    let (sample, alpha) = (u32::from(sample), u32::from(alpha));
    (sample * alpha / 255 + 255 - alpha) as u8
}

fn decode_jpeg(file: &[u8], picture: &mut Picture) -> Outcome<()> {
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers()?;
    let (columns, rows) = decoder.dimensions().ok_or("it has no size")?;
    set_size(picture, columns, rows)?;
    let samples = decoder.decode()?;
    if samples.len() != 3 * rows * columns {
        return Err("its colours are not of a known kind".into());
    }
    picture.samples.set(&samples);
    Ok(())
}
