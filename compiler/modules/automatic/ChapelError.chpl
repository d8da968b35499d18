// The errors that a program throws, and what the compiler calls to move them.

private extern proc belfry_text_stop(text: chpl_address);

class Error {
  var _message: string;
  var _site: chpl_cString;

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
  override proc message() do return "cannot cast class to type - runtime types not compatible";
}

// One of the errors of several tasks.
class chpl_errorLink {
  var error: owned Error?;
  var next: owned chpl_errorLink?;
}

// What a parallel statement throws: the errors of all its tasks.
class TaskErrors: Error {
  var _first: owned chpl_errorLink?;
  var _count: int;

  proc init() { }
  proc init(in error: owned Error) {
    init this;
    append(error);
  }

  proc init(err: unmanaged Error) do this.init(owned.adopt(err));

  proc size do return _count;
  proc isEmpty() do return _count == 0;

  proc append(in error: owned Error) {
    var last = _first.borrow();
    while last && last!.next do last = last!.next.borrow();
    var link = new chpl_errorLink(error);
    if last then last!.next = link; else _first = link;
    _count += 1;
  }

  proc first() ref: owned Error? {
    for error in these() do return error;
    halt("TaskErrors.first() was called on a group with no errors");
  }

  // The loop may throw one on, which leaves nil in its place.
  iter these() ref: owned Error? {
    var link = _first.borrow();
    while link {
      if link!.error then yield link!.error;
      link = link!.next.borrow();
    }
  }

  iter filter(type t) ref: owned Error? {
    for error in these() do
      if error.borrow(): (t: borrowed class?) then yield error;
  }

  proc contains(type t): bool {
    for filter(t) do return true;
    return false;
  }

  // It names the errors whose descriptions sort first and last.
  override proc message() {
    var least, most: string;
    for error in these() {
      const text = chpl_describeError(error!);
      if least == "" || text < least then least = text;
      if text > most then most = text;
    }
    const others = if _count > 2 || least != most then " ... " + most else "";
    return _count: string + " errors: " + least + if _count > 1 then others else "";
  }

  // One at a time, since a long chain would overflow the stack.
  proc deinit() {
    while _first do _first = _first!.next;
  }
}

proc chpl_errorType() type do return owned Error;
proc chpl_describeError(error: borrowed Error) do return chpl_className(error) + ": " + error.message();

proc chpl_thrown(in error: owned Error?): owned Error {
  if !error then error = new NilThrownError();
  // An error that is thrown again keeps its first position.
  if error!._site == nil then error!._site = chpl_site;
  return __primitive("downcast", error, owned Error);
}

// Of several tasks that get here at once, only the first reports its error.
proc chpl_uncaught(in error: owned Error) {
  belfry_text_stop(chpl_textOf("uncaught ", chpl_describeError(error), "\n  ", error._site,
                               ": thrown here\n  ", chpl_site, ": uncaught here\n"));
  __primitive("unreachable");
}

// The errors of a statement's tasks so far, the latest first.
record chpl_errorList {
  var lock: atomic bool;
  var latest: owned chpl_errorLink?;
}

proc chpl_noErrors() do return new chpl_errorList();

proc chpl_keepError(ref list: chpl_errorList, in error: owned Error) {
  const group = error.borrow(): borrowed TaskErrors?;
  while list.lock.testAndSet() { }
  if group {
    while group!._first do moveFirst(group!._first, list.latest);
  } else {
    list.latest = new chpl_errorLink(error, list.latest);
  }
  list.lock.clear();
}

private proc moveFirst(ref from: owned chpl_errorLink?, ref to: owned chpl_errorLink?) {
  var moved = from;
  from = moved!.next;
  moved!.next = to;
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

proc chpl_grouped(in error: owned Error): owned Error {
  if error.borrow(): borrowed TaskErrors? then return error;
  return chpl_thrown(new TaskErrors(error));
}

// An `on` statement is one task, whose error stays as it is.
inline proc chpl_holdError(ref list: chpl_errorList, in error: owned Error) do
  list.latest = new chpl_errorLink(error);

proc chpl_throwHeld(ref list: chpl_errorList) throws {
  if list.latest then throw list.latest!.error;
}
