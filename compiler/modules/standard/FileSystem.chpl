// Files and folders, by name.

public use OS;
public use OS.POSIX only S_IRUSR, S_IWUSR, S_IXUSR, S_IRWXU, S_IRGRP, S_IWGRP, S_IXGRP, S_IRWXG,
                         S_IROTH, S_IWOTH, S_IXOTH, S_IRWXO, S_ISUID, S_ISGID, S_ISVTX;
private use ChapelSystem, IO, Path;

// The facts are all zero if there is no such file.
private proc statusOf(path: string, call: string, flags = 0, mustExist = false) throws {
  var facts: status;
  const outcome = c_statx(workingDirectory, path.c_str(), flags: c_int, basicFacts, facts);
  if mustExist || lastError != POSIX.ENOENT && lastError != POSIX.ENOTDIR then
    chpl_checkCall(outcome, call, path);
  return facts;
}

proc exists(name: string) throws do return statusOf(name, "exists").kind != 0;
proc isFile(name: string) throws do return statusOf(name, "isFile").kind == regularFile;
proc isDir(name: string) throws do return statusOf(name, "isDir").kind == directory;
proc isSymlink(name: string) throws do
  return statusOf(name, "isSymlink", noFollowing).kind == symbolicLink;

// Its parent is on another device, or is itself.
proc isMount(name: string) throws {
  if !isDir(name) || isSymlink(name) then return false;
  const own = statusOf(name, "isMount"), parent = statusOf(joinPath(name, parentDir), "isMount");
  return own.device != parent.device || own.inode == parent.inode;
}

proc getFileSize(name: string) throws do
  return statusOf(name, "getFileSize", mustExist = true).size;
proc getMode(name: string) throws do
  return statusOf(name, "getMode", mustExist = true).mode: int & 0o7777;
proc getUid(name: string) throws do return statusOf(name, "getUid", mustExist = true).user: int;
proc getGid(name: string) throws do return statusOf(name, "getGid", mustExist = true).group: int;

proc sameFile(file1: string, file2: string) throws {
  const a = statusOf(file1, "sameFile", mustExist = true),
        b = statusOf(file2, "sameFile", mustExist = true);
  return (a.device, a.inode) == (b.device, b.inode);
}

proc mkdir(name: string, mode = 0o777, parents = false): void throws {
  const parent = dirname(name.strip(pathSep, leading = false));
  if parents && !parent.isEmpty() && !isDir(parent) then mkdir(parent, 0o777, true);
  if parents && isDir(name) then return;
  chpl_checkCall(c_mkdir(name.c_str(), mode: c_uint), "mkdir", name);
}

// A file, or an empty folder.
proc remove(name: string) throws do chpl_checkCall(c_remove(name.c_str()), "remove", name);

proc rmTree(root: string): void throws {
  statusOf(root, "rmTree", mustExist = true);
  if !isDir(root) || isSymlink(root) then
    throw createSystemError(POSIX.ENOTDIR, 'in rmTree with path "' + root + '"');
  for name in listDir(root, hidden = true) {
    const path = joinPath(root, name);
    if isDir(path) && !isSymlink(path) then rmTree(path); else remove(path);
  }
  remove(root);
}

proc rename(oldname: string, newname: string) throws do
  chpl_checkCall(c_rename(oldname.c_str(), newname.c_str()), "rename", oldname);
proc symlink(oldName: string, newName: string) throws do
  chpl_checkCall(c_symlink(oldName.c_str(), newName.c_str()), "symlink", newName);
proc chmod(name: string, mode: int) throws do
  chpl_checkCall(c_chmod(name.c_str(), mode: c_uint), "chmod", name);
proc chown(name: string, uid: int, gid: int) throws do
  chpl_checkCall(c_chown(name.c_str(), uid: c_uint, gid: c_uint), "chown", name);

// Into `dest`, if that is a folder.
proc copy(src: string, dest: string, metadata = false, permissions = true) throws {
  const target = if isDir(dest) then joinPath(dest, basename(src)) else dest;
  const facts = statusOf(src, "copy", mustExist = true);
  if facts.kind == directory then ioerror(POSIX.EISDIR, "in copy", src);
  if exists(target) && sameFile(src, target) then ioerror(POSIX.EINVAL, "in copy", src);
  const reader = openReader(src), writer = openWriter(target);
  var piece: bytes;
  while reader.readBytes(piece, 1 << 20) do writer.writeBytes(piece);
  writer.close();
  if metadata then copyMetadata(facts, target);
  if permissions then chmod(target, getMode(src));
}

// The owner and the times.
private proc copyMetadata(facts: status, path: string) throws {
  chown(path, facts.user, facts.group);
  const times = ((...facts.accessed), (...facts.modified));
  chpl_checkCall(c_setTimes(workingDirectory, path.c_str(), times, 0), "copy", path);
}

proc copyTree(src: string, dest: string, copySymbolically = false, metadata = false): void throws {
  if exists(dest) then ioerror(POSIX.EEXIST, "in copyTree", dest);
  if !isDir(src) then ioerror(POSIX.ENOTDIR, "in copyTree", src);
  // Before `dest` is there, since that may be inside.
  const facts = statusOf(src, "copyTree"), names = listDir(src, hidden = true);
  mkdir(dest, parents = true);
  for name in names {
    const from = joinPath(src, name), to = joinPath(dest, name);
    if copySymbolically && isSymlink(from) then symlink(realPath(from), to);
    else if isDir(from) then copyTree(from, to, copySymbolically, metadata);
    else copy(from, to, metadata);
  }
  if metadata then copyMetadata(facts, dest);
  chmod(dest, getMode(src));
}

proc moveDir(src: string, dest: string) throws {
  if !isDir(src) then throw createSystemError(POSIX.ENOTDIR, 'in moveDir with path "' + src + '"');
  if exists(dest) {
    if sameFile(src, dest) then throw new IllegalArgumentError("src", "it is the same as 'dest'");
    throw createSystemError(if isDir(dest) then POSIX.EISDIR else POSIX.ENOTDIR,
                            'in moveDir with path "' + dest + '"');
  }
  if c_rename(src.c_str(), dest.c_str()) == 0 then return;
  if lastError != POSIX.EXDEV then chpl_checkCall(-1, "moveDir", src);
  copyTree(src, dest, copySymbolically = true);
  rmTree(src);
}

proc locale.cwd() throws {
  var folder: string;
  on parent do folder = realPath(curDir);
  return folder;
}

proc locale.chdir(name: string) throws do
  on parent {
    const near = name;
    chpl_checkCall(c_chdir(near.c_str()), "chdir", name);
  }

// Returns the mask that it had.
proc locale.umask(mask: int) {
  var earlier: int;
  on parent do earlier = c_umask(mask: c_uint);
  return earlier;
}

// Each of these yields in sorted order.

iter glob(pattern = "*") do for path in matching(pattern, 0) do yield path;

private iter matching(pattern: string, flags: int) {
  var found: matches;
  c_glob(pattern.c_str(), flags: c_int, nil, found);
  defer c_globfree(found);
  for i in 0..<found.count do yield stringOf(found.paths[i]);
}

iter listDir(path = ".", hidden = false, dirs = true, files = true, listlinks = true) {
  var facts: status;
  const cause = if c_statx(workingDirectory, path.c_str(), 0, basicFacts, facts) < 0 then lastError
                else if facts.kind != directory then POSIX.ENOTDIR else 0: c_int;
  // An iterator that threw could not be used in a procedure that does not.
  if cause != 0 {
    try! stderr.writeln("error in listDir(): ", path, ": ", errorToString(cause));
    return;
  }
  var literal: string;
  for character in path do
    literal += if "*?[\\".contains(character) then "\\" + character else character;
  for entry in matching(joinPath(literal, "*"), if hidden then withHidden else 0) {
    const name = basename(entry), isWanted = if (try! isDir(entry)) then dirs else files;
    if isWanted && name != curDir && name != parentDir &&
        (listlinks || !(try! isSymlink(entry))) then
      yield name;
  }
}

iter walkDirs(path = ".", topdown = true, depth = max(int), hidden = false, followlinks = false,
              sort = false): string {
  if topdown then yield path;
  if depth > 0 then
    for name in listDir(path, hidden, files = false, listlinks = followlinks) do
      for inner in walkDirs(path + "/" + name, topdown, depth - 1, hidden, followlinks) do
        yield inner;
  if !topdown then yield path;
}

iter findFiles(startdir = ".", recursive = false, hidden = false) {
  for folder in walkDirs(startdir, depth = if recursive then max(int) else 0, hidden = hidden) do
    for name in listDir(folder, hidden, dirs = false) do yield folder + "/" + name;
}
