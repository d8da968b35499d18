// Loops whose geometry no GPU could have.
use GPU;

config param mistake = 0;

foreach i in 1..4 {
  if mistake == 1 then setBlockSize(i);
  if mistake == 2 { setBlockSize(2); setBlockSize(4); }
  if mistake == 3 { createSharedArray(real, 6000)[i] = 1; createSharedArray(int(8), 1153)[i] = 1; }
  if mistake == 4 then __primitive("gpu set blockSize", 1.5);
}
