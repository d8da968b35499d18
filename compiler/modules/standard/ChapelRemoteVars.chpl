// As with `chpl`, a program may overload `chpl__buildRemoteWrapper` to say what `on ... var` makes
// of its own types. That gets the value in a thunk. Ours has been computed already, on that locale.

record _thunkRecord {
  var value;
}

proc chpl_thunk(in value) do return new _thunkRecord(value);
proc chpl_force(ref thunk: _thunkRecord(?)) ref do return thunk.value;
