//! The codecs behind Chapel's `Image` module. `ImageFiles.chpl` is the other side.

#![allow(unsafe_code, reason = "the entry points have fixed names")]

mod decode;

use belfry_parcel::Parcel;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// The error names the cause.
type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const JPEG_QUALITY: u8 = 100;

/// Rows from the top down, with a byte each for a pixel's red, green and blue.
#[repr(C)]
pub struct Picture {
    rows: usize,
    columns: usize,
    samples: Parcel<u8>,
}

/// `failure` stays empty on success.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_image_decode(
    file: &Parcel<u8>,
    picture: &mut Picture,
    failure: &mut Parcel<u8>,
) {
    if let Err(cause) = decode::decode(file, picture) {
        failure.set(cause.to_string().trim().as_bytes());
    }
}

/// `format` is the name of an `imageType`.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_image_encode(
    format: &Parcel<u8>,
    picture: &Picture,
    file: &mut Parcel<u8>,
    failure: &mut Parcel<u8>,
) {
    match encode(format, picture) {
        Ok(bytes) => file.set(&bytes),
        Err(cause) => failure.set(cause.to_string().trim().as_bytes()),
    }
}

fn encode(format: &[u8], picture: &Picture) -> Outcome<Vec<u8>> {
    let (width, height) = (u32::try_from(picture.columns)?, u32::try_from(picture.rows)?);
    let (samples, colors) = (&*picture.samples, ExtendedColorType::Rgb8);
    if samples.len() as u128 != 3 * u128::from(width) * u128::from(height) {
        return Err("its pixels do not match its size".into());
    }
    let mut file = Vec::new();
    match format {
        b"png" => {
            PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive)
                .write_image(samples, width, height, colors)?
        }
        b"jpg" if width.max(height) > u16::MAX.into() => {
            return Err("a side has more than 65535 pixels".into());
        }
        b"jpg" => JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY)
            .write_image(samples, width, height, colors)?,
        _ => return Err("there is no such encoder".into()),
    }
    Ok(file)
}
