// The errors of the operating system and of input and output.

module OS {
  use ChapelSystem;

  type errorCode = c_int;

  proc errorToString(err: errorCode) {
    const text = stringOf(describeError(err));
    return if text == "Unknown error " + err: string then "Unknown error" else text;
  }

  private proc withDetails(what: string, details: string) do
    return if details.isEmpty() then what else what + " (" + details + ")";

  class SystemError: Error {
    var err: errorCode;
    var details: string;
    // What it adds to the words for `err`.
    var chpl_reason: string;

    proc init(err: errorCode, details = "") {
      this.err = err;
      this.details = details;
    }

    override proc message() do return withDetails(errorToString(err) + chpl_reason, details);
  }

  class BlockingIoError: SystemError {
    proc init(details = "", err: errorCode = POSIX.EWOULDBLOCK) do super.init(err, details);
  }

  class ChildProcessError: SystemError {
    proc init(details = "", err: errorCode = POSIX.ECHILD) do super.init(err, details);
  }

  class ConnectionError: SystemError {
    proc init(err: errorCode, details = "") do super.init(err, details);
  }

  class BrokenPipeError: ConnectionError {
    proc init(details = "", err: errorCode = POSIX.EPIPE) do super.init(err, details);
  }

  class ConnectionAbortedError: ConnectionError {
    proc init(details = "", err: errorCode = POSIX.ECONNABORTED) do super.init(err, details);
  }

  class ConnectionRefusedError: ConnectionError {
    proc init(details = "", err: errorCode = POSIX.ECONNREFUSED) do super.init(err, details);
  }

  class ConnectionResetError: ConnectionError {
    proc init(details = "", err: errorCode = POSIX.ECONNRESET) do super.init(err, details);
  }

  class FileExistsError: SystemError {
    proc init(details = "", err: errorCode = POSIX.EEXIST) do super.init(err, details);
  }

  class FileNotFoundError: SystemError {
    proc init(details = "", err: errorCode = POSIX.ENOENT) do super.init(err, details);
  }

  class InterruptedError: SystemError {
    proc init(details = "", err: errorCode = POSIX.EINTR) do super.init(err, details);
  }

  class IoError: SystemError {
    proc init(err: errorCode = POSIX.EIO, details = "") do super.init(err, details);
  }

  class IsADirectoryError: SystemError {
    proc init(details = "", err: errorCode = POSIX.EISDIR) do super.init(err, details);
  }

  class NotADirectoryError: SystemError {
    proc init(details = "", err: errorCode = POSIX.ENOTDIR) do super.init(err, details);
  }

  class PermissionError: SystemError {
    proc init(details = "", err: errorCode = POSIX.EPERM) do super.init(err, details);
  }

  class ProcessLookupError: SystemError {
    proc init(details = "", err: errorCode = POSIX.ESRCH) do super.init(err, details);
  }

  class TimeoutError: SystemError {
    proc init(details = "", err: errorCode = POSIX.ETIMEDOUT) do super.init(err, details);
  }

  proc createSystemError(err: int, details = "") do
    return createSystemError(err: errorCode, details);

  proc createSystemError(err: errorCode, details = ""): owned SystemError {
    use POSIX;
    select err {
      when EPIPE do return new BrokenPipeError(details, err);
      when EEXIST do return new FileExistsError(details, err);
      when ENOENT do return new FileNotFoundError(details, err);
      when EIO do return new IoError(err, details);
      when EISDIR do return new IsADirectoryError(details, err);
      when ENOTDIR do return new NotADirectoryError(details, err);
      when EACCES, EPERM do return new PermissionError(details, err);
      when EAGAIN, EALREADY, EINPROGRESS do return new BlockingIoError(details, err);
      when ECHILD do return new ChildProcessError(details, err);
      when ECONNABORTED do return new ConnectionAbortedError(details, err);
      when ECONNREFUSED do return new ConnectionRefusedError(details, err);
      when ECONNRESET do return new ConnectionResetError(details, err);
      when EINTR do return new InterruptedError(details, err);
      when ESRCH do return new ProcessLookupError(details, err);
      when ETIMEDOUT do return new TimeoutError(details, err);
      otherwise do return new SystemError(err, details);
    }
  }

  // These throw unless `error` is 0.

  proc ioerror(error: errorCode, msg: string) throws do
    if error != 0 then throw createSystemError(error, msg);
  proc ioerror(error: errorCode, msg: string, path: string) throws do
    ioerror(error, msg + ' with path "' + path + '"');
  proc ioerror(error: errorCode, msg: string, path: string, offset: int) throws do
    ioerror(error, msg + ' with path "' + path + '" offset ' + offset: string);
  proc ioerror(errstr: string, msg: string, path: string, offset: int) throws do
    ioerror(POSIX.EIO, errstr + " " + msg, path, offset);

  // Throws what `errno` says, if a call of the C library has failed.
  proc chpl_checkCall(outcome: int, call: string, path: string) throws {
    if outcome >= 0 then return;
    const err = lastError;
    throw createSystemError(err, "in " + call + ' with path "' + path + '"');
  }

  class EofError: Error {
    var details: string;

    proc init(details = "", err_msg = "") {
      super.init(withDetails(if err_msg == "" then "end of file" else err_msg, details));
      this.details = details;
    }
  }

  class UnexpectedEofError: Error {
    var details: string;

    proc init(details = "", err_msg = "") {
      super.init(withDetails(if err_msg == "" then "short read or write" else err_msg, details));
      this.details = details;
    }
  }

  class BadFormatError: Error {
    var details: string;

    proc init(details = "", err_msg = "") {
      super.init(withDetails(if err_msg == "" then "bad format" else err_msg, details));
      this.details = details;
    }
  }

  class InsufficientCapacityError: Error {
    var details: string;

    proc init(details = "") {
      super.init(withDetails("insufficient capacity", details));
      this.details = details;
    }
  }

  // With the numbers and the layouts of Linux on x86-64.
  module POSIX {
    public use CTypes;

    private type cString = c_ptrConst(c_char);

    type blkcnt_t = int, blksize_t = int, off_t = int, suseconds_t = int, time_t = int;
    type dev_t = uint, ino_t = uint, nlink_t = uint;
    type gid_t = uint(32), mode_t = uint(32), uid_t = uint(32);

    param E2BIG: c_int = 7, EACCES: c_int = 13, EADDRINUSE: c_int = 98, EADDRNOTAVAIL: c_int = 99;
    param EAFNOSUPPORT: c_int = 97, EAGAIN: c_int = 11, EALREADY: c_int = 114, EBADF: c_int = 9;
    param EBADMSG: c_int = 74, EBUSY: c_int = 16, ECANCELED: c_int = 125, ECHILD: c_int = 10;
    param ECONNABORTED: c_int = 103, ECONNREFUSED: c_int = 111, ECONNRESET: c_int = 104;
    param EDEADLK: c_int = 35, EDESTADDRREQ: c_int = 89, EDOM: c_int = 33, EDQUOT: c_int = 122;
    param EEXIST: c_int = 17, EFAULT: c_int = 14, EFBIG: c_int = 27, EHOSTUNREACH: c_int = 113;
    param EIDRM: c_int = 43, EILSEQ: c_int = 84, EINPROGRESS: c_int = 115, EINTR: c_int = 4;
    param EINVAL: c_int = 22, EIO: c_int = 5, EISCONN: c_int = 106, EISDIR: c_int = 21;
    param ELOOP: c_int = 40, EMFILE: c_int = 24, EMLINK: c_int = 31, EMSGSIZE: c_int = 90;
    param EMULTIHOP: c_int = 72, ENAMETOOLONG: c_int = 36, ENETDOWN: c_int = 100;
    param ENETRESET: c_int = 102, ENETUNREACH: c_int = 101, ENFILE: c_int = 23;
    param ENOBUFS: c_int = 105, ENODEV: c_int = 19, ENOENT: c_int = 2, ENOEXEC: c_int = 8;
    param ENOLCK: c_int = 37, ENOLINK: c_int = 67, ENOMEM: c_int = 12, ENOMSG: c_int = 42;
    param ENOPROTOOPT: c_int = 92, ENOSPC: c_int = 28, ENOSYS: c_int = 38, ENOTCONN: c_int = 107;
    param ENOTDIR: c_int = 20, ENOTEMPTY: c_int = 39, ENOTRECOVERABLE: c_int = 131;
    param ENOTSOCK: c_int = 88, ENOTSUP: c_int = 95, ENOTTY: c_int = 25, ENXIO: c_int = 6;
    param EOPNOTSUPP: c_int = 95, EOVERFLOW: c_int = 75, EOWNERDEAD: c_int = 130;
    param EPERM: c_int = 1, EPIPE: c_int = 32, EPROTO: c_int = 71, EPROTONOSUPPORT: c_int = 93;
    param EPROTOTYPE: c_int = 91, ERANGE: c_int = 34, EROFS: c_int = 30, ESPIPE: c_int = 29;
    param ESRCH: c_int = 3, ESTALE: c_int = 116, ETIMEDOUT: c_int = 110, ETXTBSY: c_int = 26;
    param EWOULDBLOCK: c_int = 11, EXDEV: c_int = 18;

    param SIGABRT: c_int = 6, SIGALRM: c_int = 14, SIGBUS: c_int = 7, SIGCHLD: c_int = 17;
    param SIGCONT: c_int = 18, SIGFPE: c_int = 8, SIGHUP: c_int = 1, SIGILL: c_int = 4;
    param SIGINT: c_int = 2, SIGKILL: c_int = 9, SIGPIPE: c_int = 13, SIGQUIT: c_int = 3;
    param SIGSEGV: c_int = 11, SIGSTOP: c_int = 19, SIGTERM: c_int = 15, SIGTRAP: c_int = 5;
    param SIGTSTP: c_int = 20, SIGTTIN: c_int = 21, SIGTTOU: c_int = 22, SIGURG: c_int = 23;
    param SIGUSR1: c_int = 10, SIGUSR2: c_int = 12, SIGXCPU: c_int = 24, SIGXFSZ: c_int = 25;

    param O_ACCMODE: c_int = 0o3, O_APPEND: c_int = 0o2000, O_CLOEXEC: c_int = 0o2000000;
    param O_CREAT: c_int = 0o100, O_DIRECTORY: c_int = 0o200000, O_DSYNC: c_int = 0o10000;
    param O_EXCL: c_int = 0o200, O_NOCTTY: c_int = 0o400, O_NOFOLLOW: c_int = 0o400000;
    param O_NONBLOCK: c_int = 0o4000, O_RDONLY: c_int = 0o0, O_RDWR: c_int = 0o2;
    param O_SYNC: c_int = 0o4010000, O_TRUNC: c_int = 0o1000, O_WRONLY: c_int = 0o1;

    param S_IRWXU: mode_t = 0o700, S_IRUSR: mode_t = 0o400, S_IWUSR: mode_t = 0o200;
    param S_IXUSR: mode_t = 0o100, S_IRWXG: mode_t = 0o70, S_IRGRP: mode_t = 0o40;
    param S_IWGRP: mode_t = 0o20, S_IXGRP: mode_t = 0o10, S_IRWXO: mode_t = 0o7;
    param S_IROTH: mode_t = 0o4, S_IWOTH: mode_t = 0o2, S_IXOTH: mode_t = 0o1;
    param S_ISUID: mode_t = 0o4000, S_ISGID: mode_t = 0o2000, S_ISVTX: mode_t = 0o1000;

    inline proc errno {
      import ChapelSystem;
      return ChapelSystem.lastError;
    }

    // Files

    record struct_stat {
      var st_dev: dev_t, st_ino: ino_t, st_nlink: nlink_t;
      var st_mode: mode_t, st_uid: uid_t, st_gid: gid_t;
      var st_rdev: dev_t, st_size: off_t, st_blksize: blksize_t, st_blocks: blkcnt_t;
      var st_atim, st_mtim, st_ctim: struct_timespec;
      var _reserved: 3 * int;
    }

    inline proc open(path: cString, oflag: c_int, mode: mode_t = 0) {
      import ChapelSystem;
      return ChapelSystem.c_open(path, oflag, mode);
    }

    inline proc creat(path: cString, mode: mode_t = 0) do
      return open(path, O_CREAT | O_WRONLY | O_TRUNC, mode);

    extern proc chmod(path: cString, mode: mode_t): c_int;
    extern proc stat(path: cString, buf: c_ptr(struct_stat)): c_int;
    extern proc close(fildes: c_int): c_int;
    extern proc pipe(fildes: c_ptr(void)): c_int;
    extern proc read(fildes: c_int, buf: c_ptr(void), size: c_size_t): c_ssize_t;
    extern proc write(fildes: c_int, buf: c_ptrConst(void), size: c_size_t): c_ssize_t;

    param FD_SETSIZE: c_int = 1024;

    record fd_set { var _bits: (FD_SETSIZE / 64) * uint; }

    private proc bitOf(fd: c_int) do return 1: uint << (fd % 64);

    proc FD_ZERO(fdset: c_ptr(fd_set)) do fdset.deref() = new fd_set();
    proc FD_SET(fd: c_int, fdset: c_ptr(fd_set)) do fdset.deref()._bits(fd / 64) |= bitOf(fd);
    proc FD_CLR(fd: c_int, fdset: c_ptr(fd_set)) do fdset.deref()._bits(fd / 64) &= ~bitOf(fd);
    proc FD_ISSET(fd: c_int, fdset: c_ptr(fd_set)) do
      return (fdset.deref()._bits(fd / 64) & bitOf(fd) != 0): c_int;

    extern "select" proc select_posix(nfds: c_int, readfds: c_ptr(fd_set), writefds: c_ptr(fd_set),
                                      errorfds: c_ptr(fd_set),
                                      timeout: c_ptr(struct_timeval)): c_int;

    // Time

    record struct_timespec { var tv_sec: time_t, tv_nsec: c_long; }
    record struct_timeval { var tv_sec: time_t, tv_usec: suseconds_t; }
    record struct_timezone { var tz_minuteswest, tz_dsttime: c_int; }

    record struct_tm {
      var tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst: c_int;
      var _zone: 2 * int;
    }

    extern proc gettimeofday(tp: c_ptr(struct_timeval), tzp: c_ptr(struct_timezone)): c_int;
    extern proc time(tloc: c_ptr(time_t)): time_t;
    extern proc localtime(timer: c_ptrConst(time_t)): c_ptr(struct_tm);
    extern proc localtime_r(timer: c_ptrConst(time_t), result: c_ptr(struct_tm)): c_ptr(struct_tm);
    extern proc asctime(timeptr: c_ptrConst(struct_tm)): c_ptr(c_char);
    extern proc asctime_r(timeptr: c_ptrConst(struct_tm), buf: c_ptr(c_char)): c_ptr(c_char);

    // The process, and memory

    extern proc getenv(name: cString): c_ptr(c_char);
    extern proc setenv(name: cString, value: cString, overwrite: c_int): c_int;
    extern proc unsetenv(name: cString): c_int;
    extern proc getpid(): c_int;
    extern proc strerror(errnum: c_int): cString;
    extern proc strlen(s: cString): c_size_t;
    extern proc memcmp(s1: c_ptrConst(void), s2: c_ptrConst(void), n: c_size_t): c_int;
    extern proc memcpy(dest: c_ptr(void), src: c_ptrConst(void), n: c_size_t): c_ptr(void);
    extern proc memmove(dest: c_ptr(void), src: c_ptrConst(void), n: c_size_t): c_ptr(void);

    inline proc memset(s: c_ptr(void), c: integral, n: c_size_t) {
      extern "memset" proc fill(s: c_ptr(void), c: c_int, n: c_size_t): c_ptr(void);
      return fill(s, c: c_int, n);
    }
  }
}
