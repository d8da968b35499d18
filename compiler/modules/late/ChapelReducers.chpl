// Reduce intents whose operator is an object. A reducer lasts for the whole statement, and each
// task has a share with a clone of the operator.

class chpl_reducer {
  const op;
  const ownsOp: bool;
  var isBusy: atomic bool;

  proc deinit() do if ownsOp then delete op;
}

proc chpl_newReducer(type op, const ref target) {
  if !isClassType(op) then compilerError("'", op: string, "' is not a reduction's class");
  type made = op: unmanaged;
  return started(if isGenericType(made) then new made(target.type) else new made(), true, target);
}

proc chpl_newReducer(param op: string, const ref target) do
  return chpl_newReducer(chpl_builtInOp(op, target.type), target);

proc chpl_newReducer(op: borrowed class, const ref target) do
  return started(op: unmanaged, false, target);

private proc started(op, ownsOp: bool, const ref target) {
  if __primitive("method resolves", op, "initialAccumulate", target) then op.initialAccumulate(target);
  else op.accumulate(target);
  return new chpl_reducer(op, ownsOp);
}

proc chpl_reducerTotal(reducer) do return reducer.op.generate();

class chpl_share {
  const reducer;
  const op;
  var state;

  proc deinit() {
    op.accumulate(state);
    while reducer.isBusy.testAndSet() do currentTask.yieldExecution();
    reducer.op.combine(op);
    reducer.isBusy.clear();
    delete op;
  }
}

proc chpl_reducerShare(reducer) {
  const op = reducer.op.clone();
  return new chpl_share(reducer.borrow(): unmanaged, op, op.identity);
}

inline proc chpl_reducerState(share) ref do return share.state;

inline proc chpl_reduceAccumulate(share: borrowed chpl_share(?), ref state, element) do
  share.op.accumulateOntoState(state, element);

class chpl_builtInOp: ReduceScanOp {
  param symbol: string;
  type eltType;
  var value = chpl_reduceStart(symbol, eltType);

  proc identity do return chpl_reduceStart(symbol, eltType);
  proc accumulate(x) do accumulateOntoState(value, x);
  proc accumulateOntoState(ref state, x) do chpl_reduceAccumulate(symbol, state, x);
  proc combine(other) do accumulate(other.value);
  proc generate() do return value;
  proc clone() do return new unmanaged chpl_builtInOp(symbol, eltType);
}

type SumReduceScanOp = chpl_builtInOp("+", ?), ProductReduceScanOp = chpl_builtInOp("*", ?);
type MinReduceScanOp = chpl_builtInOp("min", ?), MaxReduceScanOp = chpl_builtInOp("max", ?);
type LogicalAndReduceScanOp = chpl_builtInOp("&&", ?);
type LogicalOrReduceScanOp = chpl_builtInOp("||", ?);
type BitwiseAndReduceScanOp = chpl_builtInOp("&", ?);
type BitwiseOrReduceScanOp = chpl_builtInOp("|", ?);
type BitwiseXorReduceScanOp = chpl_builtInOp("^", ?);
