// Results that other tasks are still working out.

// What a future's copies share with its task.
private class outcome {
  type retType;
  var value: retType;
  var isReady: sync bool;
}

record Future {
  type retType;
  var _outcome: shared outcome(retType)?;

  proc init(type retType) {
    this.retType = retType;
  }

  proc init=(const ref other: Future(?)) {
    this.retType = other.retType;
    this._outcome = other._outcome;
  }

  inline proc isValid() do return _outcome != nil;

  proc isReady(): bool {
    if !isValid() then halt("isReady() called on invalid future");
    return _outcome!.isReady.isFull;
  }

  proc get(): retType {
    if !isValid() then halt("get() called on invalid future");
    _outcome!.isReady.readFF();
    return _outcome!.value;
  }

  proc andThen(in taskFn) {
    if !isValid() then halt("andThen() called on invalid future");
    const earlier = this, later = pending(taskFn(get()).type);
    begin with (in taskFn, in earlier, in later) fulfil(later, taskFn(earlier.get()));
    return later;
  }
}

operator Future.=(ref lhs: Future(?), const ref rhs: lhs.type) do lhs._outcome = rhs._outcome;

private proc pending(type retType) {
  var future: Future(retType);
  future._outcome = new shared outcome(retType);
  return future;
}

private proc fulfil(const ref future: Future(?), in value: future.retType) {
  future._outcome!.value = value;
  future._outcome!.isReady.writeEF(true);
}

proc async(in taskFn) {
  const future = pending(taskFn().type);
  begin with (in taskFn, in future) fulfil(future, taskFn());
  return future;
}

proc async(in taskFn, args...) {
  // The task may outlast the caller's values.
  const future = pending(taskFn((...args)).type), kept = args;
  begin with (in taskFn, in future, in kept) fulfil(future, taskFn((...kept)));
  return future;
}

private proc resultsOf(first: Future(?)) do return (first.get(),);
private proc resultsOf(first: Future(?), rest...) do
  return (first.get(), (...resultsOf((...rest))));

// A future of the tuple of their results.
proc waitAll(futures...) {
  const kept = futures, all = pending(resultsOf((...futures)).type);
  begin with (in kept, in all) fulfil(all, resultsOf((...kept)));
  return all;
}
