// Two names for one thing reach the same memory in a kernel. Each loop has one iteration, so none races.
record Pair { var first, second: int; }
record Grid { var step: int; var inner: Pair; var Cells: [1..2] int; }
class Counter { var count, limit: int; var next: unmanaged Counter?; }
class Timer: Counter { }

proc bumpBoth(ref a: int, ref b: int) {
  @assertOnGpu forall 1..1 with (ref a, ref b) { a += 1; b += 10; }
}

proc partAndWhole(ref part: int, ref whole: Pair) {
  @assertOnGpu forall 1..1 with (ref part, ref whole) { part += 1; whole.first = whole.second * 2; }
}

proc elementAndArray(ref element: int, ref A: [] int) {
  forall 1..1 with (ref element, ref A) { element += 1; A[1] *= 10; element += 1; A[2] = element; }
}

proc elementThenRead(ref element: int, const ref A: [] int, ref Seen: [] int) {
  forall 1..1 with (ref element, ref Seen) { element += 1; Seen[1] = A[1]; }
}

proc fieldOfRecord(ref field: int, ref grid: Grid) {
  @assertOnGpu forall 1..1 with (ref field, ref grid) {
    field += 1;
    grid.Cells[1] = grid.step;
    grid.Cells[2] = grid.inner.second;
  }
}

proc fieldOfObject(ref field: int, counter: borrowed Counter, ref Seen: [] int) {
  @assertOnGpu forall 1..1 with (ref field, ref Seen) { field += 1; Seen[1] = counter.count; }
}

proc twoBorrows(one: borrowed Counter, other: borrowed Timer, ref Seen: [] int) {
  @assertOnGpu forall 1..1 with (ref Seen) { one.count += 1; other.count *= 10; Seen[1] = one.count; }
}

proc relink(ref link: unmanaged Counter?, to: unmanaged Counter, from: unmanaged Counter, ref Seen: [] int) {
  forall 1..1 with (ref link, ref Seen) { link = to; Seen[1] = from.next!.limit; }
}

proc addThenRaise(ref a: atomic int, ref b: atomic int) {
  @assertOnGpu forall 1..1 { a.add(1); b.max(5); a.add(1); }
}

proc takeTickets(ref a: atomic int, ref b: atomic int, ref Tickets: [] int) {
  @assertOnGpu forall ticket in Tickets do ticket = a.fetchAdd(1) + b.fetchAdd(1);
}

proc countThenReset(ref element: atomic int, ref Counts: [] atomic int) {
  @assertOnGpu forall 1..1 { element.add(1); Counts[1].write(7); element.add(1); }
}

var OnHost: [1..2] int;

on here.gpus[0] {
  var Seen: [1..1] int, x, y: int;
  bumpBoth(x, x);
  bumpBoth(x, y);
  writeln(x, " ", y);

  var pair = new Pair(0, 3);
  partAndWhole(pair.second, pair);
  writeln(pair);

  var A: [1..2] int;
  elementAndArray(A[1], A);
  elementThenRead(A[1], A, Seen);
  bumpBoth(A[2], A[2]);
  writeln(A, " ", Seen);
  elementThenRead(OnHost[1], OnHost, Seen);
  writeln(OnHost, " ", Seen);

  var grid: Grid;
  fieldOfRecord(grid.step, grid);
  fieldOfRecord(grid.inner.second, grid);
  writeln(grid.Cells);

  const timer = new Timer();
  fieldOfObject(timer.count, timer.borrow(), Seen);
  writeln(Seen);
  twoBorrows(timer.borrow(), timer.borrow(), Seen);
  writeln(Seen, " ", timer.count);

  const head = new unmanaged Counter(limit = 1), tail = new unmanaged Counter(limit = 2);
  head.next = head;
  relink(head.next, tail, head, Seen);
  writeln(Seen);
  delete head, tail;

  var level, next: atomic int, Tickets: [1..100] int, Counts: [1..2] atomic int;
  addThenRaise(level, level);
  takeTickets(next, next, Tickets);
  countThenReset(Counts[1], Counts);
  writeln(level.read(), " ", next.read(), " ", + reduce Tickets, " ", Counts[1].read());
}
