// What the standard modules call in Linux's C library.

public use CTypes;

type cString = c_ptrConst(c_char);

extern "__errno_location" proc errnoAddress(): c_ptr(c_int);
inline proc lastError do return errnoAddress().deref();
extern "strerror" proc describeError(number: c_int): cString;

// A copy of a C string.
proc stringOf(text: cString) do return chpl_copyString(text._raw, strLen(text));

// Descriptors

param readOnly = 0, writeOnly = 1, readWrite = 2;
param creating = 0o100, truncating = 0o1000, appending = 0o2000, closeOnExec = 0o2000000;
param fromCurrent = 1, fromEnd = 2;
param getFlags = 3, accessMode = 3;

extern "open" proc c_open(path: cString, flags: c_int, permissions: c_uint): c_int;
extern "close" proc c_close(descriptor: c_int): c_int;
extern "read" proc c_read(descriptor: c_int, data: chpl_cString, size: int): int;
extern "pread" proc c_pread(descriptor: c_int, data: chpl_cString, size: int, offset: int): int;
extern "lseek" proc c_lseek(descriptor: c_int, offset: int, origin: c_int): int;
extern "fcntl" proc c_fcntl(descriptor: c_int, command: c_int): c_int;
extern "fsync" proc c_fsync(descriptor: c_int): c_int;
extern "memfd_create" proc c_memfd_create(name: cString, flags: c_uint): c_int;
extern "mkstemp" proc c_mkstemp(pattern: c_ptr(c_uchar)): c_int;

// Paths

// The start of `struct statx`, which is the same on every processor.
record status {
  var known, blockSize: uint(32);
  var attributes: uint;
  var links, user, group: uint(32);
  var mode, spare: uint(16);
  var inode, size: int;
  var blocks, knownAttributes: int;
  // Each is seconds and nanoseconds.
  var accessed, born, changed, modified: 2 * int;
  var special, device: int;
  var rest: 14 * int;

  proc kind do return mode: int & 0o170000;
}

param regularFile = 0o100000, directory = 0o040000, symbolicLink = 0o120000;
param workingDirectory = -100, noFollowing = 0x100, ofDescriptor = 0x1000, basicFacts = 0x7FF;

extern "statx" proc c_statx(from: c_int, path: cString, flags: c_int, wanted: c_uint,
                            ref facts: status): c_int;
extern "mkdir" proc c_mkdir(path: cString, permissions: c_uint): c_int;
extern "remove" proc c_remove(path: cString): c_int;
extern "rename" proc c_rename(from: cString, to: cString): c_int;
extern "symlink" proc c_symlink(target: cString, link: cString): c_int;
extern "chmod" proc c_chmod(path: cString, permissions: c_uint): c_int;
extern "chown" proc c_chown(path: cString, user: c_uint, group: c_uint): c_int;
extern "utimensat" proc c_setTimes(from: c_int, path: cString, const ref times: 4 * int,
                                   flags: c_int): c_int;
extern "umask" proc c_umask(mask: c_uint): c_uint;
extern "chdir" proc c_chdir(path: cString): c_int;
extern "realpath" proc c_realpath(path: cString, resolved: c_ptr(c_char)): c_ptr(c_char);
extern "getenv" proc c_getenv(name: cString): cString;

// `glob_t`
record matches {
  var count: int;
  var paths: c_ptr(cString);
  var rest: 7 * int;
}

param withHidden = 0x80;

extern "glob" proc c_glob(pattern: cString, flags: c_int, onError: c_ptr(void),
                          ref found: matches): c_int;
extern "globfree" proc c_globfree(ref found: matches);
