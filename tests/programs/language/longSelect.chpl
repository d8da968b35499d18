// A long `select` is lowered without nesting, on the host and in a kernel.
proc square(key: int) {
  var total = 0;
  select key {
    when 1 do total = 1;
    when 2 do total = 4;
    when 3 do total = 9;
    when 4 do total = 16;
    when 5 do total = 25;
    when 6 do total = 36;
    when 7 do total = 49;
    when 8 do total = 64;
    when 9 do total = 81;
    when 10 do total = 100;
    when 11 do total = 121;
    when 12 do total = 144;
    when 13 do total = 169;
    when 14 do total = 196;
    when 15 do total = 225;
    when 16 do total = 256;
    when 17 do return -1;
    when 18 do total = 324;
    when 19 do total = 361;
    when 20 do total = 400;
    when 21 do total = 441;
    when 22 do total = 484;
    when 23 do total = 529;
    when 24 do total = 576;
    when 25 do total = 625;
    when 26 do total = 676;
    when 27 do total = 729;
    when 28 do total = 784;
    when 29 do total = 841;
    when 30 do total = 900;
    when 31 do total = 961;
    when 32 do total = 1024;
    when 33 do total = 1089;
    when 34 do total = 1156;
    otherwise total = -2;
  }
  return total + 1;
}

writeln(square(1), " ", square(17), " ", square(34), " ", square(35));
on here.gpus[0] {
  var A: [1..35] int;
  @assertOnGpu forall i in A.domain do A[i] = square(i);
  writeln(+ reduce A);
}
