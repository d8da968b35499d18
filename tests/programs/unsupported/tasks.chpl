// Tasks.
coforall i in 1..2 do writeln(i);
