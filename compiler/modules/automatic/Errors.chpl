// Stopping a program, or its compilation.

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
inline proc halt(message...) do chpl_fail("halt reached - ", (...message));

inline proc assert(test: bool) do __primitive("check", "assert failed", test);

inline proc assert(test: bool, message...) {
  if !test then chpl_fail("assert failed - ", (...message));
}

pragma "rare"
proc warning(message...) do belfry_text_warn(chpl_textOf((...message)), chpl_site);

proc exit(status: int = 0) {
  belfry_exit(status);
  __primitive("unreachable");
}

proc compilerError(param message: string ...) do __primitive("error", 1, (...message));
proc compilerWarning(param message: string ...) do __primitive("warning", 1, (...message));

proc compilerError(param message: string ..., param errorDepth: int) do
  __primitive("error", errorDepth, (...message));
proc compilerWarning(param message: string ..., param errorDepth: int) do
  __primitive("warning", errorDepth, (...message));

proc compilerAssert(param test: bool) {
  if !test then __primitive("error", 1, "assert failed");
}

proc compilerAssert(param test: bool, param message: string ...) {
  if !test then __primitive("error", 1, "assert failed - ", (...message));
}

proc compilerAssert(param test: bool, param message: string ..., param errorDepth: int) {
  if !test then __primitive("error", errorDepth, "assert failed - ", (...message));
}

// Of slicing a string by `byteIndex`es.
class CodepointSplitError: Error {
  proc init(info: string) do super.init("Attempting to split a multi-byte codepoint. " + info);
}
