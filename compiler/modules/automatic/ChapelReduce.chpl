// The reduction operators, each known to the compiler only by its name.

// Where `op reduce` starts for elements of type `t`. Its type is that of the result.
inline proc chpl_reduceIdentity(param op: string, type t) {
  if op == "&&" || op == "||" then return chpl_reduceStart(op, bool);
  else if op == "minmax" then return chpl_reduceStart(op, 2 * t);
  else if op == "+" && t == bool then return chpl_reduceStart(op, int);
  else return chpl_reduceStart(op, t);
}

// Where an accumulator of type `t` starts.
inline proc chpl_reduceStart(param op: string, type t): t {
  if isArrayType(t) then chpl_unsupported("this reduction or scan, whose elements are arrays");
  var zero: t;
  select op {
    when "+", "|", "^", "||" do return zero;
    when "*" do return if isTupleType(t) then zero + 1: t(0) else 1: t;
    when "&&" do return true;
    when "&" do return if t == bool then true else ~zero;
    when "min", "minloc" do return max(t);
    when "max" do return min(t);
    when "maxloc" do return (min(t(0)), max(t(1)));
    when "minmax" do return (max(t(0)), min(t(1)));
  }
}

inline proc chpl_reduceCombine(param op: string, a, b): a.type {
  select op {
    when "+" do return a + b;
    when "*" do return a * b;
    when "&&" do return a && b;
    when "||" do return a || b;
    when "&" do return a & b;
    when "|" do return a | b;
    when "^" do return a ^ b;
    when "min" do return min(a, b);
    when "max" do return max(a, b);
    when "minmax" do return (min(a(0), b(0)), max(a(1), b(1)));
    when "minloc" do return if b(0) < a(0) || winsTie(b, a) then b else a;
    when "maxloc" do return if b(0) > a(0) || winsTie(b, a) then b else a;
  }
}

// Of values that are not ordered, a NaN wins, and then the one at the lower index.
private inline proc winsTie(b, a) {
  if isReal(b(0)) then if isNan(b(0)) then return !isNan(a(0)) || b(1) < a(1);
  return b(0) == a(0) && b(1) < a(1);
}

inline proc chpl_reduceAccumulate(param op: string, ref total, element) {
  total = chpl_reduceCombine(op, total, if op == "minmax" then (element, element) else element);
}

// The arrays are combined element by element, over the domain of the first.
proc chpl_reduceArrays(param op: string, arrays: []) {
  if arrays.isEmpty() then halt("a reduction of no arrays has no domain");
  var total = chpl_newShare(op, arrays.first);
  for array in arrays do
    forall (sum, part) in zip(total, array) do sum = chpl_reduceCombine(op, sum, part);
  return total;
}

// The values of a loop expression that filters, from its pairs of whether to keep one and the value.
inline proc chpl_filter(pairs: []) where pairs.rank > 1 do
  return chpl_filter([order in 0..<pairs.size] pairs[pairs.domain.orderToIndex(order)]);

inline proc chpl_filter(pairs: []) {
  const kept = + scan [pair in pairs] pair(0);
  // The `min` shows a kernel how much room that may take.
  var values: [0..<(if kept.isEmpty() then 0 else min(kept.last, kept.size))] pairs.eltType(1);
  forall (pair, number) in zip(pairs, kept) do if pair(0) then values[number - 1] = pair(1);
  return values;
}

iter chpl_filterInOrder(pairs) {
  for pair in pairs do if pair(0) then yield pair(1);
}

// The user's operators, which take the elements in order.

class ReduceScanOp { }

proc chpl_reduceBy(type op, elements: []) {
  const total = new (op: owned)(elements.eltType);
  for element in elements do total.accumulate(element);
  return total.generate();
}

proc chpl_scanBy(type op, elements: []) {
  const total = new (op: owned)(elements.eltType);
  proc after(element) {
    total.accumulate(element);
    return total.generate();
  }
  return for element in elements do after(element);
}
