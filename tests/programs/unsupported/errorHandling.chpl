// Catching errors.
try { writeln("1": int); } catch { writeln("bad"); }
