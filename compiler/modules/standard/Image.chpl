// Arrays of pixels, their files, and films made of them.

public use ImageFiles only readImage, writeImage, mediaPipe;

config type pixelType = int;
config param bitsPerColor = 8;

param colorMask = (1 << bitsPerColor) - 1;
type colorType = uint(bitsPerColor);

enum imageType { bmp, png, jpg }

// In the order of their bits in a pixel, from the lowest.
enum rgbColor { red = 0, green = 1, blue = 2 }

proc colorOffset(param color) param do return color: int * bitsPerColor;

inline proc colorOffset(color) {
  if !isIntegralType(pixelType) then compilerError("pixelType must be an integral type");
  else if 3 * bitsPerColor > numBits(pixelType) then
    compilerError("pixelType '", pixelType: string, "' isn't big enough to store ",
                  bitsPerColor: string, " bits per color");
  return color: int * bitsPerColor;
}

private inline proc part(pixel: pixelType, color: rgbColor) do
  return pixel >> colorOffset(color) & colorMask: pixelType;
private inline proc placed(level, color: rgbColor) do
  return (level: pixelType & colorMask: pixelType) << colorOffset(color);

private inline proc checkFormat(param caller: string, format: 3 * rgbColor) {
  if format(0) == format(1) || format(1) == format(2) || format(0) == format(2) then
    halt(caller, ": format must be a permutation of (red, green, blue)");
}

proc colorToPixel(colors: [?d] 3 * pixelType,
                  format: 3 * rgbColor = (rgbColor.red, rgbColor.green, rgbColor.blue))
where d.isRectangular() && d.rank == 2 {
  checkFormat("colorToPixel", format);
  var pixels: [d] pixelType;
  forall (pixel, levels) in zip(pixels, colors) do
    for param i in 0..2 do pixel |= placed(levels(i), format(i));
  return pixels;
}

proc pixelToColor(pixels: [?d] pixelType,
                  format: 3 * rgbColor = (rgbColor.red, rgbColor.green, rgbColor.blue))
where d.isRectangular() && d.rank == 2 {
  checkFormat("pixelToColor", format);
  var colors: [d] 3 * pixelType;
  forall (levels, pixel) in zip(colors, pixels) do
    for param i in 0..2 do levels(i) = part(pixel, format(i));
  return colors;
}

private proc extremes(arr: []) do return minmax reduce arr;

// How far `x` is on the way from `low` to `high`. Where those are the same, it has not set out.
private inline proc progress(x, low, high) do
  return if low == high then 0.0 else (x: real - low: real) / (high: real - low: real);

// The ends of `colorRange` become `colorA` and `colorB`, as does what lies beyond them.
proc interpolateColor(arr: [?d], colorA: pixelType, colorB: pixelType, colorRange = extremes(arr)) {
  const (low, high) = colorRange;
  var pixels: [d] pixelType;
  forall (pixel, x) in zip(pixels, arr) {
    const way = progress(x, low, high), t = if way > 0 then min(way, 1.0) else 0.0;
    for color in (rgbColor.red, rgbColor.green, rgbColor.blue) {
      const from = part(colorA, color): real, to = part(colorB, color): real;
      pixel |= placed(if from == to then from else from * (1 - t) + to * t, color);
    }
  }
  return pixels;
}

// Stretches the values so that they run from `newMin` to `newMax`.
proc downSample(arr: [?d], newMin: int = 0, newMax: int = 0xFFFFFF)
where d.isRectangular() && d.rank == 2 {
  const (low, high) = extremes(arr);
  var levels: [d] int = [x in arr] ((newMax - newMin) * progress(x, low, high) + newMin): int;
  return levels;
}

// Each element becomes a square with a side of `factor`.
proc scale(arr: [?d], factor: int) where d.isRectangular() && d.rank == 2 {
  if factor < 1 then halt("scale: factor must be greater than 0");
  const (rows, columns) = d.dims(), top = rows.lowBound: int, left = columns.lowBound: int;
  var scaled: [top..#rows.size * factor, left..#columns.size * factor] arr.eltType;
  forall ((i, j), element) in zip(scaled.domain, scaled) do
    element = arr[rows.orderToIndex((i - top) / factor), columns.orderToIndex((j - left) / factor)];
  return scaled;
}
