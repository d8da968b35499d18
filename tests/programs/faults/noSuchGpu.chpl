// An index outside `here.gpus` stops the program, with checks or without.
config const k = 0;
on here.gpus[k] do writeln("on ", here);
