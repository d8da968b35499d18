// The errors that a program throws, and what the compiler calls to move them.

private extern proc belfry_text_print(text: chpl_address, descriptor: int);
private param standardError = 2;

class Error {
  var _message: string;
  var _site: chpl_cString;
  // The one that another task of the same loop threw.
  var _next: owned Error?;

  proc init() { }
  proc init(msg: string) { _message = msg; }

  proc message(): string do return _message;

  proc serialize(writer, ref serializer) throws do writer.write(chpl_describeError(this));
}

class IllegalArgumentError: Error {
  proc init() { }
  proc init(msg: string) { super.init(msg); }
  proc init(formal: string, info: string) {
    super.init("illegal argument '" + formal + "': " + info);
  }
}

class NilThrownError: Error {
  override proc message() do return "thrown error was nil";
}

class NilClassError: Error {
  override proc message() do return "cannot convert nil class to non nilable type";
}

class ClassCastError: Error {
  override proc message() do return "cannot cast class to type - class is not a subtype";
}

// What a parallel statement throws: the errors of all its tasks.
class TaskErrors: Error {
  var _first: owned Error?;
  var _count: int;

  proc init() { }
  proc init(in error: owned Error) {
    init this;
    append(error);
  }

  proc size do return _count;
  proc isEmpty() do return _count == 0;

  proc append(in error: owned Error) {
    var last = _first.borrow();
    while last && last!._next do last = last!._next.borrow();
    if last then last!._next = error; else _first = error;
    _count += 1;
  }

  proc first() ref do return _first;

  // The loop may throw one on, which takes it out of the group.
  iter these() ref: owned Error? {
    var rest = _first, kept: owned Error?;
    _count = 0;
    defer {
      while kept do moveFirst(kept, rest);
      while rest { moveFirst(rest, kept); _count += 1; }
      while kept do moveFirst(kept, _first);
    }
    while rest {
      var error: owned Error?;
      moveFirst(rest, error);
      defer if error then moveFirst(error, kept);
      yield error;
    }
  }

  iter filter(type t) {
    var error = _first.borrow();
    while error {
      if const match = error: (t: borrowed class?) then yield match;
      error = error!._next.borrow();
    }
  }

  proc contains(type t): bool {
    for filter(t) do return true;
    return false;
  }

  // It names the errors whose descriptions sort first and last.
  override proc message() {
    var least, most: string;
    for error in filter(Error) {
      const text = chpl_describeError(error);
      if least == "" || text < least then least = text;
      if text > most then most = text;
    }
    const others = if _count > 2 || least != most then " ... " + most else "";
    return _count: string + " errors: " + least + if _count > 1 then others else "";
  }

  // One at a time, since a long chain would overflow the stack.
  proc deinit() {
    while _first do _first = _first!._next;
  }
}

proc chpl_errorType() type do return owned Error;
proc chpl_describeError(error: borrowed Error) do return chpl_className(error) + ": " + error.message();

proc chpl_thrown(in error: owned Error?): owned Error {
  if !error then error = new NilThrownError();
  error!._site = chpl_site;
  return __primitive("downcast", error, owned Error);
}

proc chpl_uncaught(in error: owned Error) {
  belfry_text_print(chpl_textOf("uncaught ", chpl_describeError(error), "\n  ", error._site,
                                ": thrown here\n  ", chpl_site, ": uncaught here\n"), standardError);
  exit(1);
}

// The errors of a statement's tasks so far, the latest first.
record chpl_errorList {
  var lock: atomic bool;
  var latest: owned Error?;
}

proc chpl_noErrors() do return new chpl_errorList();

proc chpl_keepError(ref list: chpl_errorList, in error: owned Error) {
  const group = error.borrow(): borrowed TaskErrors?;
  while list.lock.testAndSet() { }
  if group {
    while group!._first do moveFirst(group!._first, list.latest);
  } else {
    error._next = list.latest;
    list.latest = error;
  }
  list.lock.clear();
}

private proc moveFirst(ref from: owned Error?, ref to: owned Error?) {
  var moved = from;
  from = moved!._next;
  moved!._next = to;
  to = moved;
}

proc chpl_throwAll(ref list: chpl_errorList) throws {
  if !list.latest then return;
  var group = new TaskErrors();
  while list.latest {
    moveFirst(list.latest, group._first);
    group._count += 1;
  }
  throw group;
}

// An `on` statement is one task, whose error stays as it is.
inline proc chpl_holdError(ref list: chpl_errorList, in error: owned Error) do list.latest = error;

proc chpl_throwHeld(ref list: chpl_errorList) throws {
  if list.latest then throw list.latest;
}
