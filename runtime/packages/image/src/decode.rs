//! Turns a file of any depth and colour type into plain red, green and blue.

use std::error::Error;
use std::hint::black_box;
use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::codecs::png::PngDecoder;
use image::{ImageDecoder, ImageError, ImageResult};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::{Outcome, Picture};

/// A damaged header must not ask for all of the memory.
const MOST_PIXELS: usize = 1 << 29;

/// Of a pixel, in all of the buffers that it passes through.
const MOST_BYTES: usize = 16;

/// The contents decide the format, as files are often misnamed.
pub fn decode(file: &[u8], picture: &mut Picture) -> Outcome<()> {
    let outcome = match file {
        [] => return Err("the file is empty".into()),
        [b'B', b'M', ..] => decode_by(BmpDecoder::new(Cursor::new(file)), picture),
        [0x89, b'P', b'N', b'G', ..] => decode_by(PngDecoder::new(Cursor::new(file)), picture),
        [0xFF, 0xD8, ..] => decode_jpeg(file, picture),
        _ => return Err("it is not BMP, PNG or JPEG".into()),
    };
    outcome.map_err(
        |cause| if is_early_end(&*cause) { "the file ends too soon".into() } else { cause },
    )
}

/// The file is in memory, so reading it can fail in no other way.
fn is_early_end(cause: &(dyn Error + 'static)) -> bool {
    matches!(cause.downcast_ref(), Some(ImageError::IoError(_)))
        || matches!(
            cause.downcast_ref(),
            Some(DecodeErrors::IoErrors(_) | DecodeErrors::ExhaustedData)
        )
}

fn set_size(picture: &mut Picture, columns: usize, rows: usize) -> Outcome<()> {
    let (pixels, mut trial) = (rows.saturating_mul(columns), Vec::<[u8; MOST_BYTES]>::new());
    if pixels > MOST_PIXELS || black_box(&mut trial).try_reserve_exact(pixels).is_err() {
        return Err(format!("{columns} by {rows} pixels are too many").into());
    }
    (picture.rows, picture.columns) = (rows, columns);
    Ok(())
}

fn decode_by(decoder: ImageResult<impl ImageDecoder>, picture: &mut Picture) -> Outcome<()> {
    let decoder = decoder?;
    let (width, height) = decoder.dimensions();
    set_size(picture, width as usize, height as usize)?;
    let color = decoder.color_type();
    let (step, channels) =
        (usize::from(color.bytes_per_pixel()), usize::from(color.channel_count()));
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
