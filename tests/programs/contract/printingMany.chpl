// Texts of several pages from many threads stay whole. The .prediff counts each distinct line.
on here.gpus[0] {
  @assertOnGpu forall i in 1..3000 {
    const d = i % 3;
    writeln((d, d, d, d, d, d, d, d, d, d, d, d, d, d, d, d, d, d, d, d));
  }
}
