// Fields that get their values in blocks and branches, and what `this` is until they all have.
record Loud {
  var n = 0;
  proc init(n = 0) { this.n = n; writeln("init ", n); }
  proc init=(other: Loud) { n = other.n; writeln("copy ", n); }
}
operator =(ref target: Loud, value: Loud) { target.n = value.n; writeln("assign ", value.n); }

class Leaf { const size: int; }

class Base {
  proc init() { writeln("parent first"); }
  proc name() do return "base";
}

class Branching: Base {
  type t;
  const first: Loud;
  var leaf: owned Leaf;
  var last: t = 9;

  proc init(x: ?t, large: bool) {
    this.t = t;
    if large then first = new Loud(1);
    writeln(name());
    if large {
      leaf = new Leaf(100);
      last = x;
    } else {
      { leaf = new Leaf(1); }
    }
    init this;
    writeln(name());
  }

  proc init(small: bool) {
    if small then this.init(0.5, false); else this.init(0.25, true);
  }

  override proc name() do return "branching";
}

writeln(new Branching(3, true));
writeln(new Branching(true));

// The elements of an array are initialised from its value, not assigned.
var row: [1..1] Loud = [i in 1..1] new Loud(5);

record Outer {
  enum mode { fast, slow }
  record Inner { var how = mode.slow; }
  var inner: Inner;
  proc fresh() do return new Inner(mode.fast);
}
writeln(new Outer(), " ", new Outer().fresh(), " ", new Outer.Inner().how == Outer.mode.slow);
