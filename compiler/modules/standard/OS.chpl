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

  class BrokenPipeError: SystemError {
    proc init(details = "", err: errorCode = POSIX.EPIPE) do super.init(err, details);
  }

  class FileExistsError: SystemError {
    proc init(details = "", err: errorCode = POSIX.EEXIST) do super.init(err, details);
  }

  class FileNotFoundError: SystemError {
    proc init(details = "", err: errorCode = POSIX.ENOENT) do super.init(err, details);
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
      otherwise do return new SystemError(err, details);
    }
  }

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

  // A part of POSIX, with Linux's numbers.
  module POSIX {
    public use CTypes;

    param EPERM: c_int = 1, ENOENT: c_int = 2, EINTR: c_int = 4, EIO: c_int = 5, EBADF: c_int = 9;
    param EAGAIN: c_int = 11, ENOMEM: c_int = 12, EACCES: c_int = 13, EEXIST: c_int = 17;
    param ENOTDIR: c_int = 20, EISDIR: c_int = 21, EINVAL: c_int = 22, ENOSPC: c_int = 28;
    param ESPIPE: c_int = 29, EPIPE: c_int = 32, EDOM: c_int = 33, ERANGE: c_int = 34;
    param ENOTEMPTY: c_int = 39, EXDEV: c_int = 18;

    inline proc errno {
      import ChapelSystem;
      return ChapelSystem.lastError;
    }

    extern proc getenv(name: c_ptrConst(c_char)): c_ptr(c_char);
    extern proc setenv(name: c_ptrConst(c_char), value: c_ptrConst(c_char),
                       overwrite: c_int): c_int;
    extern proc getpid(): c_int;
    extern proc strerror(errnum: c_int): c_ptrConst(c_char);
    extern proc strlen(s: c_ptrConst(c_char)): c_size_t;
    extern proc memcmp(s1: c_ptrConst(void), s2: c_ptrConst(void), n: c_size_t): c_int;
    extern proc memcpy(dest: c_ptr(void), src: c_ptrConst(void), n: c_size_t): c_ptr(void);
    extern proc memmove(dest: c_ptr(void), src: c_ptrConst(void), n: c_size_t): c_ptr(void);
    extern proc memset(s: c_ptr(void), c: c_int, n: c_size_t): c_ptr(void);
  }
}
