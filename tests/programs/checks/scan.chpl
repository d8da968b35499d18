// The tiles after one that fails a check do not wait for it for ever.
config const last = 50_000;
on here.gpus[0] {
  const A: [1..last] int;
  writeln((+ scan [i in 1..last] A[if i == 5376 then 0 else i]).last);
}
