// A kernel throws, catches, formats and builds messages, with the host's help.
use Map;
config const way = 0, n = 600;

class TooLarge: Error {
  var value: int;
  override proc message() do return "too large: " + value: string;
}

proc halved(x: int): int throws {
  if x > n - 2 then throw new TooLarge(x);
  if x % 100 == 0 {
    const text = "round: %i".format(x);
    throw new IllegalArgumentError(text);
  }
  return x / 2;
}

on here.gpus[0] {
  var Got: [1..n] int;
  @assertOnGpu forall i in 1..n {
    try {
      Got[i] = halved(i);
    } catch error: TooLarge {
      Got[i] = -error.value;
    } catch error {
      Got[i] = -error.message().size;
    }
  }
  writeln(Got[99..101], " ", Got[n - 2..]);

  try {
    @assertOnGpu forall i in 150..250 do Got[i] = halved(i);
  } catch errors: TaskErrors {
    for error in errors do writeln(error!.message());
  } catch {
    writeln("another error");
  }

  var table: map(int, real);
  table[1] = 0.5;
  @assertOnGpu foreach i in 1..1 {
    writef("%5.2dr|%-4s|%?\n", try! table.get(i, 0), "ab", (i, true));
    writeln("joined " + i: string + "!");
  }

  if way == 1 then @assertOnGpu forall i in 1..n - 2 by 99 do Got[i] = try! halved(i);
  if way == 2 then @assertOnGpu forall i in 1..n do if i == 7 then halt("cell " + i: string + " is bad");
}
