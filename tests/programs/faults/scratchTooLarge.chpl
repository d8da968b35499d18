// No GPU has room for even one block's scratch arrays.
config const size = 2 ** 40;

on here.gpus[0] {
  var Last: [1..4] real;
  forall i in 1..4 {
    var few: [1..size / 2 ** 30] real;
    var many: [1..size] real;
    Last[i] = many[size] + few[1];
  }
}
