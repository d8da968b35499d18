module Inner {
  import super.super.outer;
  proc inner() do return outer + 2;
}
