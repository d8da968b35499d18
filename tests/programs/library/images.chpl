use Image, IO;

const heat = reshape([0.0, 1.0, 2.0, 4.0], {1..2, 1..2});
const pixels = interpolateColor(heat, 0x0000FF, 0x804000);
writeln(pixelToColor(pixels));
writeln(colorToPixel(pixelToColor(pixels), (rgbColor.blue, rgbColor.green, rgbColor.red)));
writeln(scale(downSample(heat, 0, 8), 2));

proc written(format: imageType, pixels) throws {
  const f = openMemFile();
  writeImage(f.writer(), format, pixels);
  return f.reader().readAll();
}

for byte in written(imageType.bmp, pixels) do writef("%02xu", byte);
writeln();

const large = scale(pixels, 8);
for format in imageType {
  const contents = written(format, large);
  const colors = pixelToColor(readImage(openBytesReader(contents), format));
  const error = max reduce [(a, b) in zip(colors, pixelToColor(large))]
                           max((...(a - b)), (...(b - a)));
  writeln(format, " ", colors.domain, " ", error <= if format == imageType.jpg then 2 else 0);

  try { readImage(openBytesReader(contents[..<contents.size / 2]), format); }
  catch e { writeln(e); }
}

try { readImage(openBytesReader(b"GIF89a"), imageType.png); } catch e { writeln(e); }
