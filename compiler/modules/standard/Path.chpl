// The names of files.

use ChapelSystem, IOFile, List, OS;

param curDir = ".", parentDir = "..", pathSep = "/";

proc isAbsPath(path: string) do return path.startsWith(pathSep);

// The folder and the last component.
proc splitPath(path: string) {
  const end = path.rfind(pathSep): int + 1, folder = path.chpl_between(0, end);
  const trimmed = folder.strip(pathSep, leading = false);
  return (if trimmed.isEmpty() then folder else trimmed, path.chpl_between(end, path.numBytes));
}

proc dirname(path: string) do return splitPath(path)(0);
proc basename(path: string) do return splitPath(path)(1);

// The rest and the extension, with its dot. Dots that start a name begin no extension.
proc splitExt(path: string) {
  const name = basename(path).strip(".", trailing = false), dot = name.rfind("."): int;
  const start = path.numBytes - if dot < 0 then 0 else name.numBytes - dot;
  return (path.chpl_between(0, start), path.chpl_between(start, path.numBytes));
}

proc replaceBasename(path: string, newBasename: string) do
  return joinPath(dirname(path), newBasename);
proc replaceDirname(path: string, newDirname: string) do
  return joinPath(newDirname, basename(path));

proc replaceExt(path: string, newExt: string) throws {
  if basename(path).isEmpty() then throw new IllegalArgumentError(path, "it names no file");
  var isExtension = !newExt.endsWith(".");
  for character in newExt do isExtension &&= character != pathSep && !character.isSpace();
  if !isExtension then
    throw new IllegalArgumentError(newExt, "an extension has no '/', no space and no final '.'");
  return splitExt(path)(0) + if newExt.isEmpty() then "" else "." + newExt.strip(".");
}

// An absolute path discards those before it.
proc joinPath(paths: string ...) do return joinPath(paths);

proc joinPath(paths) where paths.type != string {
  var joined: string;
  for path in paths {
    if isAbsPath(path) then joined = path;
    else joined += if joined.isEmpty() || joined.endsWith(pathSep) then path else pathSep + path;
  }
  return joined;
}

// The components that all start with, as they are written.
proc commonPath(paths: string ...) do return commonStart(paths);
proc commonPath(paths: []) do return commonStart(paths);

private proc commonStart(paths) {
  var common: list(string), isFirst = true;
  for path in paths {
    var count = 0;
    for part in path.split(pathSep) {
      if isFirst then common.pushBack(part);
      if count == common.size || common[count] != part then break;
      count += 1;
    }
    while common.size > count do common.popBack();
    isFirst = false;
  }
  return pathSep.join(common);
}

// `$name` and `${name}` become their values, if the environment has them, and `$$` a `$`.
proc expandVars(path: string) {
  var expanded: string, position = 0;
  while position < path.numBytes {
    const rest = path.chpl_between(position, path.numBytes), plain = rest.find("$"): int;
    if plain < 0 then return expanded + rest;
    const (value, size) = expandFirst(rest.chpl_between(plain, rest.numBytes));
    expanded += rest.chpl_between(0, plain) + value;
    position += plain + size;
  }
  return expanded;
}

// What the `$` that starts `text` stands for, and how many bytes belong to it.
private proc expandFirst(text: string) {
  if text.startsWith("$$") then return ("$", 2);
  const hasBraces = text.startsWith("${");
  var end = if hasBraces then text.find("}"): int + 1 else 1;
  if end == 0 then return (text, text.numBytes);
  while !hasBraces && end < text.numBytes && isInName(text.chpl_byte(end)) do end += 1;
  const name = text.chpl_between(1 + hasBraces, end - hasBraces), value = c_getenv(name.c_str());
  return (if value then stringOf(value) else text.chpl_between(0, end), end);
}

private proc isInName(byte: int) do
  return byte == "_".toByte() || byte < 128 && codepointToString(byte: int(32)).isAlnum();

private proc components(path: string) {
  var parts: list(string);
  for part in path.split(pathSep, ignoreEmpty = true) {
    if part == parentDir && !parts.isEmpty() && parts.last != parentDir then parts.popBack();
    else if part != curDir && !(part == parentDir && isAbsPath(path)) then parts.pushBack(part);
  }
  return parts;
}

proc normPath(path: string) {
  // POSIX lets just two slashes at the start mean something else than one.
  const roots = isAbsPath(path): int + (path.startsWith("//") && !path.startsWith("///"));
  const normal = pathSep * roots + pathSep.join(components(path));
  return if normal.isEmpty() then curDir else normal;
}

proc absPath(path: string) throws do return normPath(joinPath(realPath(curDir), path));

// With every link followed. The file must exist.
proc realPath(path: string) throws {
  const resolved = c_realpath(path.c_str(), nil);
  chpl_checkCall(if resolved then 0 else -1, "realPath", path);
  defer deallocate(resolved);
  return stringOf(resolved);
}

proc absPath(f: file) throws do return f.path;
proc realPath(f: file) throws do return f.path;
proc relPath(f: file, start = curDir) throws do return relPath(f.path, start);

proc relPath(path: string, start = curDir) throws {
  var to = components(absPath(path)), from = components(absPath(start));
  while !to.isEmpty() && !from.isEmpty() && to.first == from.first {
    to.getAndRemove(0);
    from.getAndRemove(0);
  }
  return normPath((parentDir + pathSep) * from.size + pathSep.join(to));
}
