// Stopping a program, or its compilation.

public import ChapelError.{Error, IllegalArgumentError, NilThrownError, NilClassError,
                           ClassCastError, TaskErrors};

private extern proc belfry_text_fail(text: chpl_address, site: chpl_cString);
private extern proc belfry_text_warn(text: chpl_address, site: chpl_cString);
private extern proc belfry_exit(status: int);

// Stops the program with `file:line: error: ` and then `parts`.
pragma "rare"
proc chpl_fail(parts...) {
  belfry_text_fail(chpl_textOf((...parts)), chpl_site);
  __primitive("unreachable");
}

inline proc halt() {
  __primitive("check", "halt reached", false);
  __primitive("unreachable");
}

pragma "rare"
inline proc halt(args...) do chpl_fail("halt reached - ", (...args));

inline proc assert(test: bool) do __primitive("check", "assert failed", test);

inline proc assert(test: bool, args...) {
  if !test then chpl_fail("assert failed - ", (...args));
}

pragma "rare"
proc warning(args...) do belfry_text_warn(chpl_textOf((...args)), chpl_site);
inline proc warning(msg: string) do warning(msg, "");

proc exit(status: int = 0) {
  belfry_exit(status);
  __primitive("unreachable");
}

proc compilerError(param msg: string ...) do __primitive("error", 1, (...msg));
proc compilerWarning(param msg: string ...) do __primitive("warning", 1, (...msg));

proc compilerError(param msg: string ..., param errorDepth: int) do
  __primitive("error", errorDepth, (...msg));
proc compilerWarning(param msg: string ..., param errorDepth: int) do
  __primitive("warning", errorDepth, (...msg));

proc compilerAssert(param test: bool) {
  if !test then __primitive("error", 1, "assert failed");
}

proc compilerAssert(param test: bool, param msg: string ...) {
  if !test then __primitive("error", 1, "assert failed - ", (...msg));
}

proc compilerAssert(param test: bool, param msg: string ..., param errorDepth: int) {
  if !test then __primitive("error", errorDepth, "assert failed - ", (...msg));
}

// Of slicing a string by `byteIndex`es.
class CodepointSplitError: Error {
  proc init(info: string) do super.init("Attempting to split a multi-byte codepoint. " + info);
}

// Of `tryCreateArray` and `tryCopy`.
class ArrayOomError: Error {
  override proc message() do return "out of memory allocating array elements";
}
