// When `main` returns a status, its tasks still finish, and then the modules end.
record noisy {
  proc deinit() do writeln("ended");
}

var global: noisy;

proc main(): int {
  begin writeln("task");
  return 0;
}
