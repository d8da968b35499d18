// A module that is no prototype must handle errors, and a strict one must mark them too.
module Relaxed {
  proc risky() throws { throw new Error(); }
  proc careless() { risky(); }
  proc partial() { try { risky(); } catch e: IllegalArgumentError { } }
  proc careful() { try { risky(); } catch { } try! risky(); }
  proc raises() { throw new Error(); }
  proc main() throws { careless(); partial(); careful(); raises(); risky(); import Strict, Loose; Strict.run(); Loose.run(); }
}
pragma "error mode strict" module Strict {
  import Relaxed.risky;
  proc run() throws { try risky();
    risky(); }
}
prototype module Loose {
  import Relaxed.risky;
  proc run() { risky(); }
}
