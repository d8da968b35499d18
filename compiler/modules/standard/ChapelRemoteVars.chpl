// `chpl` builds `on ... var` from procedures here, which a program may overload. Ours does not, so no
// value ever has this type, and such overloads are never called.

record _thunkRecord { }
