// 1 KiB is four pages of 15 pieces. Only whole texts appear, and the next launch starts afresh.
on here.gpus[0] {
  @assertOnGpu foreach 1..1 do
    for i in 1..10 do writeln(i);

  @assertOnGpu foreach 1..1 {
    for i in 1..3 do writeln(i);
    writeln((1, 2, 3, 4, 5, 6, 7, 8));
  }

  @assertOnGpu foreach 1..1 do writeln((1, 2, 3, 4, 5, 6, 7, 8));

  @assertOnGpu foreach i in 1..1 {
    for 1..4 do write("");
    if i == 1 then halt("lost");
  }
}
