// A parallel loop needs an end.
forall i in 1.. do writeln(i);
