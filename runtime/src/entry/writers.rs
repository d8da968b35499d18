//! The buffers of `fileWriter`s. A function that writes returns 0, or else an `errno`.

use std::io;
use std::sync::Arc;

use super::elements;
use crate::writers::Writer;

/// The `offset` of a stream is -1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_writer_new(
    descriptor: i32,
    offset: i64,
    path: *const u8,
    path_size: i64,
) -> *const Writer {
    // SAFETY: a string's bytes.
    let path = String::from_utf8_lossy(&unsafe { elements(path, path_size) }).into_owned();
    Arc::into_raw(Writer::open(descriptor, offset.try_into().ok(), path))
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_writer_free(writer: *const Writer) {
    // SAFETY: the caller's reference becomes ours.
    unsafe { Arc::from_raw(writer) }.close();
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_writer_put(
    writer: &Writer,
    start: *const u8,
    size: i64,
) -> i32 {
    // SAFETY: a string's bytes.
    errno_of(writer.put(&unsafe { elements(start, size) }))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_writer_set_partial(writer: &Writer, byte: i64) {
    writer.set_partial(byte as u8);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_writer_flush(writer: &Writer) -> i32 {
    errno_of(writer.flush())
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_writer_seek(writer: &Writer, offset: u64) {
    writer.seek(offset);
}

fn errno_of(outcome: io::Result<()>) -> i32 {
    outcome.err().map_or(0, |error| error.raw_os_error().unwrap_or(libc::EIO))
}
