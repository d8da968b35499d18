// A kernel that fills the print buffer, here of 256 pieces, waits until the host has emptied it.
on here.gpus[0] {
  @assertOnGpu foreach 1..1 do
    for i in 1..2000 do if i % 500 == 0 then writeln(i); else write("");

  // One text may be longer than the buffer.
  var Blanks: [1..1000] string;
  Blanks[1000] = "end";
  @assertOnGpu foreach 1..1 do writeln(Blanks);

  @assertOnGpu forall i in 1..100_000 do write(if i % 25_000 == 0 then "tick\n" else "");

  @assertOnGpu foreach i in 1..1 {
    for 1..1000 do write("");
    if i == 1 then halt("kept");
  }
}
