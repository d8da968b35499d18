// The names of files.

use ChapelSystem, List, OS;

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

private proc components(path: string) {
  var parts: list(string);
  for part in path.split(pathSep, ignoreEmpty = true) {
    if part == parentDir && !parts.isEmpty() && parts.last != parentDir then parts.popBack();
    else if part != curDir && !(part == parentDir && isAbsPath(path)) then parts.pushBack(part);
  }
  return parts;
}

proc normPath(path: string) {
  const normal = (if isAbsPath(path) then pathSep else "") + pathSep.join(components(path));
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

proc relPath(path: string, start = curDir) throws {
  var to = components(absPath(path)), from = components(absPath(start));
  while !to.isEmpty() && !from.isEmpty() && to.first == from.first {
    to.getAndRemove(0);
    from.getAndRemove(0);
  }
  return normPath((parentDir + pathSep) * from.size + pathSep.join(to));
}
