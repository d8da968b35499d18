// Signatures are checked even if nothing calls them.
record handle {
  proc deinit() throws { }
  proc ref reset() { }
  proc type empty() do return new handle();
}
record lease { proc deinit(now: bool) { } }
proc deinit { }
proc ref tidy() { }
proc join(left..., right...) { }
operator :(x: handle) do return 0;
operator :(x: handle, type t: int) do return 0;
operator by(x: handle, step: int) do return x;
operator plus(x: handle, y: handle) do return x;
export proc entry(x) { }
extern iter values(): int;
