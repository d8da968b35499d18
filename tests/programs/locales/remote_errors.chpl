// Three locales: errors thrown inside `on`, from one task and from a `coforall`, caught on the first.
use Sort;

class Diverged: Error {
  const node: int, residual: real;
  override proc message() do return "node " + node: string + " diverged";
}

proc relax() throws {
  defer writeln("cleaning up on ", here.id);
  if here.id == 2 then throw new Diverged(here.id, 1.5);
}

try {
  for loc in Locales do on loc do relax();
  writeln("converged");
} catch e: Diverged {
  writeln("caught on ", here.id, ": ", e.message(), " at ", e.residual);
} catch {
  writeln("unexpected");
}

try {
  coforall loc in Locales do on loc do
    if here.id > 0 then throw new Diverged(here.id, 0.5 * here.id);
} catch errors: TaskErrors {
  var Messages = for e in errors do e!.message();
  sort(Messages);
  for m in Messages do writeln(m);
} catch {
  writeln("unexpected");
}
