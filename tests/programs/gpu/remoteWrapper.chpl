// A program says what `on ... var` makes of its own type, as `chpl` lets it.
use ChapelRemoteVars;

class Held { var value; }
record wrapper { var held; proc ref get() ref do return held; }

proc chpl__buildRemoteWrapper(where_: locale, type t: owned Held(?), in thunk: _thunkRecord) {
  var held: t?;
  on where_ do held = new Held(__primitive("force thunk", thunk));
  return new wrapper(try! held: t);
}

{
  on here.gpus[0] var x: owned Held(int) = 6 * 7;
  on here.gpus[0] var y: int = 5;
  writeln(x.value, " ", y);
}
