// Tasks and `sync` variables.

private extern proc belfry_tasks_new(): chpl_address;
private extern proc belfry_tasks_join(group: chpl_address);
private extern proc belfry_tasks_enter_sync(): chpl_address;
private extern proc belfry_tasks_leave_sync(outer: chpl_address);
private extern proc belfry_tasks_is_serial(): int;
private extern proc belfry_tasks_set_serial(isSerial: int): int;
private extern proc belfry_tasks_wait_for_all();
private extern proc belfry_tasks_running(node: int): int;
private extern proc belfry_task_yield();
private extern proc belfry_task_start(site: chpl_cString, group: chpl_address, entry: chpl_address,
                                      argument: chpl_address, size: int);

private extern proc belfry_sync_new(size: int): chpl_address;
private extern proc belfry_sync_free(variable: chpl_address);
private extern proc belfry_sync_reductions(): chpl_address;
private extern proc belfry_sync_lock(variable: chpl_address, once: int): chpl_address;
private extern proc belfry_sync_unlock(variable: chpl_address, state: int);
private extern proc belfry_sync_is_full(variable: chpl_address): int;

// What a `sync` variable is waited for, or left as.
private param empty = 0, full = 1, either = 2;

// The compiler keeps one of these four for as long as a statement lasts.

record chpl_taskGroup {
  const group: chpl_address;
  proc deinit() do belfry_tasks_join(group);
}

record chpl_syncBlock {
  var outer: chpl_address;
  proc deinit() do belfry_tasks_leave_sync(outer);
}

record chpl_serialBlock {
  var outer: int;
  proc deinit() do belfry_tasks_set_serial(outer);
}

private extern proc belfry_forbid_messages(areForbidden: int): int;

record chpl_localBlock {
  var outer: int;
  inline proc deinit() {
    if chpl_inEligibleLoop() != 0 { } else if outer >= 0 then belfry_forbid_messages(outer);
  }
}

inline proc chpl_enterLocal(condition: bool) {
  var outer = -1;
  if boundsChecking && __primitive("names nodes") && condition {
    if chpl_inEligibleLoop() != 0 { } else outer = belfry_forbid_messages(1);
  }
  return new chpl_localBlock(outer);
}

record chpl_exclusion {
  var lock: chpl_address;
  proc deinit() do belfry_sync_unlock(lock, either);
}

inline proc chpl_newTaskGroup() do return new chpl_taskGroup(belfry_tasks_new());
inline proc chpl_enterSync() do return new chpl_syncBlock(belfry_tasks_enter_sync());
inline proc chpl_enclosingSync() do return __primitive("zero", chpl_address);

inline proc chpl_startTask(group: chpl_address, entry: chpl_address, argument: chpl_address,
                           size: int) do
  belfry_task_start(chpl_site, group, entry, argument, size);

inline proc chpl_isSerial() do return belfry_tasks_is_serial() != 0;

proc chpl_enterSerial(condition: bool) do
  return new chpl_serialBlock(belfry_tasks_set_serial(condition || chpl_isSerial()));

proc chpl_excludeOtherTasks() {
  belfry_sync_lock(belfry_sync_reductions(), either);
  return new chpl_exclusion(belfry_sync_reductions());
}

// A task's part in a reduce intent on an array or an associative domain.
inline proc chpl_emptyShare(param op: string, const total) {
  if isArray(total) then if total.isRectangular() then if atomicUpdateOf(op, total.eltType) != "" then
    __primitive("share", atomicUpdateOf(op, total.eltType), total, chpl_reduceStart(op, total.eltType));
  return chpl_newShare(op, total);
}

// What a GPU may do to the elements themselves instead, if anything.
private proc atomicUpdateOf(param op: string, type t) param: string {
  if isHomogeneousTupleType(t) then return if op == "+" then atomicUpdateOf(op, t(0)) else "";
  else if isComplexType(t) then return if op == "+" then "add" else "";
  else if !isIntegralType(t) && !isRealType(t) then return "";
  else if op == "+" then return "add";
  else if op == "min" || op == "max" then return if isUintType(t) then "u" + op else op;
  else return if op == "&" then "and" else if op == "|" then "or" else if op == "^" then "xor" else "";
}

proc chpl_newShare(param op: string, const total) {
  if isArray(total) {
    // A task must read back what it has stored, which it might not through fluff.
    param hasFluff = total.domain.chpl_dealt == chpl_dealing.halos;
    var share: [if hasFluff then total.indices else total.domain] total.eltType =
      chpl_reduceStart(op, total.eltType);
    return share;
  } else {
    if op != "+" && op != "|" then compilerError("a domain cannot be reduced with '", op, "'");
    var share: total.type;
    return share;
  }
}

proc chpl_mergeShare(param op: string, ref total, const share) {
  if isArray(total) then
    for (element, part) in zip(total, share) do element = chpl_reduceCombine(op, element, part);
  else total += share;
}

inline proc chpl_waitForTasks() do belfry_tasks_wait_for_all();

record chpl_currentTask { }
inline proc currentTask do return new chpl_currentTask();
inline proc chpl_currentTask.yieldExecution() do belfry_task_yield();
inline proc chpl_task_yield() do belfry_task_yield();
inline proc locale.runningTasks() do return belfry_tasks_running(_node);

proc chpl_syncType(type t, param writtenOnce: bool) type {
  if isArrayType(t) || isDomainType(t) || isSyncType(t) then
    compilerError("a 'sync' variable cannot hold a value of type '", t: string, "'");
  return _sync(t, writtenOnce);
}

// The value and its state are the runtime's, so tasks change them through a constant.
record _sync {
  type valType;
  // Whether it was declared `single`, as Chapel 1 allowed.
  param writtenOnce: bool;
  const _variable: chpl_address;

  proc init(type valType, param writtenOnce) {
    this.valType = valType;
    this.writtenOnce = writtenOnce;
    _variable = belfry_sync_new(__primitive("size of", valType));
    init this;
    if chpl_keepsValue then reset();
  }

  proc init=(in value) {
    if isSync(value) then
      compilerError("a 'sync' variable cannot be copied; read it with 'readFE' or 'readFF'");
    this.init(this.type.valType, this.type.writtenOnce);
    writeEF(value);
  }

  proc deinit() {
    chpl_drop(chpl_lock(either));
    belfry_sync_free(_variable);
  }

  proc readFE() {
    defer belfry_sync_unlock(_variable, empty);
    return __primitive("take", chpl_lock(full));
  }

  proc readFF() {
    chpl_checkCopies("readFF");
    defer belfry_sync_unlock(_variable, full);
    return chpl_lock(full);
  }

  proc readXX() {
    chpl_checkCopies("readXX");
    defer belfry_sync_unlock(_variable, either);
    ref value = chpl_lock(either);
    if chpl_keepsValue || isFull then return value;
    var initial: valType;
    return initial;
  }

  proc writeFF(in val: valType) do chpl_write(full, val, full);
  proc writeXF(in val: valType) do chpl_write(either, val, full);
  proc isFull do return belfry_sync_is_full(_variable) != 0;

  proc writeEF(in val: valType) {
    if writtenOnce && isFull then halt("single var already defined");
    chpl_write(empty, val, full);
  }

  proc reset() {
    if chpl_keepsValue {
      var initial: valType;
      chpl_write(either, initial, empty);
    } else {
      chpl_drop(chpl_lock(either));
      belfry_sync_unlock(_variable, empty);
    }
  }

  // Any other holds a value only while it is full.
  proc chpl_keepsValue param do return isPODType(valType) && isDefaultInitializable(valType);

  proc chpl_checkCopies(param method: string) param {
    if isOwnedClassType(valType) then
      compilerError("'", method, "' would copy an 'owned' value; take it with 'readFE'");
  }

  proc chpl_lock(once: int) ref {
    const value = belfry_sync_lock(_variable, once);
    return __primitive("dereference",
                       __primitive("convert", value, __primitive("pointer type", valType)), 0);
  }

  proc chpl_drop(ref value: valType) {
    if __primitive("needs destructor", valType) then if isFull then chpl_destroy(value);
  }

  proc chpl_write(once: int, in value: valType, after: int) {
    ref slot = chpl_lock(once);
    chpl_drop(slot);
    __primitive("initialize", slot, value);
    belfry_sync_unlock(_variable, after);
  }
}

operator =(ref target: _sync(?), value) where !isArray(value) do
  compilerError("a 'sync' variable cannot be assigned to; use 'writeEF'");

proc chpl_show(text: chpl_address, x: _sync(?)) do
  compilerError("a 'sync' variable cannot be written out; read it with 'readFE' or 'readFF'");

// Whether a variable that is `@functionStatic` has its value. No bit is set at first.
record chpl_once {
  var isBegun, isDone: atomic bool;
}

proc chpl_onceType() type do return chpl_once;
proc chpl_wasDone(ref once: chpl_once) do return once.isDone.read();
proc chpl_finishOnce(ref once: chpl_once) do once.isDone.write(true);

// A later task waits for the first.
proc chpl_isFirstTime(ref once: chpl_once) {
  if !once.isBegun.testAndSet() then return true;
  once.isDone.waitFor(true);
  return false;
}
