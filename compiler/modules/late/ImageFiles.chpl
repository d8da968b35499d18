// The files of `Image`. All but the writing of BMP is left to `runtime/packages/image`.

use ChapelParcel, IO;
use Image only colorMask, colorOffset, imageType, pixelType;
import Subprocess;

// The package's `Picture`.
private record picture {
  var rows, columns: int;
  var samples: parcel(uint(8));
}

private extern proc chpl_image_decode(const ref file: parcel(uint(8)), ref decoded: picture,
                                      ref failure: parcel(uint(8)));
private extern proc chpl_image_encode(const ref format: parcel(uint(8)), const ref source: picture,
                                      ref file: parcel(uint(8)), ref failure: parcel(uint(8)));

// A file has 8 bits for each colour, whatever a pixel has.
private inline proc sampleOf(pixel: pixelType, color: int) do
  return (((pixel >> colorOffset(color)): int & colorMask) * 255 / colorMask): uint(8);
private inline proc pixelPart(sample: uint(8), color: int) do
  return (sample: int * colorMask / 255): pixelType << colorOffset(color);

// Reading

// `image` is a path or a `fileReader`.
proc readImage(image, format: imageType) throws {
  var file: bytes;
  if isString(image) then openReader(image).readAll(file); else image.readAll(file);
  var decoded: picture, failure: parcel(uint(8));
  chpl_image_decode(new parcel(file), decoded, failure);
  if failure.size > 0 {
    const source = if isString(image) then ' from "' + image + '"' else "";
    throw new BadFormatError("while reading a " + format: string + " image" + source,
                             "bad format: " + failure.toString());
  }
  var pixels: [0..<decoded.rows, 0..<decoded.columns] pixelType;
  for (pixel, start) in zip(pixels, 0.. by 3) do
    for param color in 0..2 do pixel |= pixelPart(decoded.samples[start + color], color);
  return pixels;
}

// Writing

// `image` is a path or a `fileWriter`.
proc writeImage(image, format: imageType, pixels: [] pixelType) throws {
  if format == imageType.bmp then save(image, asBitmap(pixels));
  else save(image, encoded(pixels, format));
}

// So a program that only writes BMP does without the package.
proc writeImage(image, param format: imageType, pixels: [] pixelType) throws
where format == imageType.bmp do
  save(image, asBitmap(pixels));

private proc save(image, const ref file: parcel(uint(8))) throws {
  const contents = new bytes(file.address, file.size, false);
  if isString(image) {
    const writer = openWriter(image);
    writer.writeLiteral(contents);
    writer.close();
  } else {
    image.writeLiteral(contents);
  }
}

// The elements in a plain array of this node's.
private proc gathered(pixels: []) throws {
  if !pixels.isRectangular() || pixels.rank != 2 then
    compilerError("'pixels' must be a 2D array of colors");
  if pixels.isEmpty() then throw new IllegalArgumentError("pixels", "an image cannot be empty");
  var near: [0..<pixels.dim(0).size, 0..<pixels.dim(1).size] pixelType = pixels;
  return near;
}

private proc encoded(pixels: [], format: imageType) throws {
  const near = gathered(pixels);
  var source = new picture((...near.shape), new parcel(uint(8), 3 * near.size));
  for (pixel, start) in zip(near, 0.. by 3) do
    for param color in 0..2 do source.samples[start + color] = sampleOf(pixel, color);
  var file, failure: parcel(uint(8));
  chpl_image_encode(new parcel(format: string), source, file, failure);
  if failure.size > 0 then
    throw new IllegalArgumentError("cannot write this as a " + format: string + " image: " +
                                   failure.toString());
  return file;
}

private proc asBitmap(pixels: []) throws {
  param headerSize = 54, infoSize = 40, planes = 1, depth = 24, pixelsPerMetre = 2835;
  const near = gathered(pixels), (rows, columns) = near.shape;
  const pitch = 4 * divCeil(3 * columns, 4), size = headerSize + rows * pitch;
  if size > max(uint(32)) then
    throw new IllegalArgumentError("cannot write this as a bmp image: it would exceed 4 GiB");

  // After the signature, in words of four bytes. A negative height puts the top row first.
  const header = (size, 0, headerSize, infoSize, columns, -rows, planes | depth << 16, 0,
                  rows * pitch, pixelsPerMetre, pixelsPerMetre);
  var file = new parcel(uint(8), size);
  file[0] = "B".toByte();
  file[1] = "M".toByte();
  for i in 0..<4 * header.size do file[2 + i] = (header(i / 4) >> 8 * (i % 4)): uint(8);
  for (i, j) in near.domain do
    for param color in 0..2 do
      file[headerSize + i * pitch + 3 * j + 2 - color] = sampleOf(near[i, j], color);
  return file;
}

// Films

// What the copies of a `mediaPipe` share.
private class film {
  const path: string;
  var ffmpeg: Subprocess.subprocess(locking = true);
  var isFinished = false;

  proc deinit() do try! finish();

  proc finish() throws {
    if isFinished then return;
    isFinished = true;
    on this do ffmpeg.wait();
    if ffmpeg.exitCode != 0 then
      throw new IoError(details = 'ffmpeg could not make "' + path + '"');
  }
}

// The program `ffmpeg` makes a film of its frames. They travel as BMP, whatever `imgType` is.
record mediaPipe {
  var _film: shared film?;

  proc init(image: string, imgType: imageType, framerate: int = 30, rateFactor: int = 1) throws {
    init this;
    const words = ["ffmpeg", "-y", "-loglevel", "error",
                   "-f", "image2pipe", "-r", framerate: string, "-c:v", "bmp", "-i", "-",
                   "-c:v", "libx264", "-crf", rateFactor: string, "-pix_fmt", "yuv420p", image];
    _film = new shared film(image, Subprocess.spawn(words, stdin = Subprocess.pipeStyle.pipe));
  }

  proc writeFrame(pixelData: [] pixelType) throws {
    try {
      save(_film!.ffmpeg.stdin, asBitmap(pixelData));
    } catch broken: BrokenPipeError {
      // So that the caller can catch the failure, which `deinit` could only halt on.
      finish();
      throw broken;
    }
  }

  proc finish() throws do _film!.finish();
}
