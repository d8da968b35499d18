var x: sync int;
x = 2;
