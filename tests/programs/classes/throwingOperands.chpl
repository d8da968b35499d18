// What has been made for a call, a tuple or a 'new' is destroyed if a later operand throws.
record noisy {
  var name: string;
  proc deinit() do writeln("deinit ", name);
}
class Box { var part: noisy; var size: int; }
class Crate { var size: int; proc init(in part: noisy, size: int) do this.size = size; }
record pair { var part: noisy; var size: int; }

proc keep(in part: noisy, size: int) { }
proc size(fails: bool) throws {
  if fails then throw new Error("no size");
  return 1;
}

for fails in [true, false] {
  try { keep(new noisy("argument"), size(fails)); } catch { writeln("caught"); }
  try { const t = (new noisy("part"), size(fails)); } catch { writeln("caught"); }
  try { const p = new pair(new noisy("field"), size(fails)); } catch { writeln("caught"); }
  try { const b = new Box(new noisy("boxed"), size(fails)); } catch { writeln("caught"); }
  try { const c = new shared Crate(new noisy("given"), size(fails)); } catch { writeln("caught"); }
}
