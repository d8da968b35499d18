// Its state is not its result, so the total must be made once, at the end.
class RootOfSquares: ReduceScanOp {
  type eltType;
  var squares: eltType;

  proc identity do return 0: eltType;
  proc accumulate(state) { squares += state; }
  proc accumulateOntoState(ref state, x) { state += x * x; }
  proc initialAccumulate(x) { squares += x * x; }
  proc combine(other) { squares += other.squares; }
  proc generate() do return sqrt(squares);
  proc clone() do return new unmanaged RootOfSquares(eltType);
}

var norm = 5.0;
forall i in 1..144 with (RootOfSquares reduce norm) do norm reduce= 1.0;
writeln(norm);

norm = 0;
coforall x in (3.0, 4.0) with (RootOfSquares(real) reduce norm) do norm reduce= x;
writeln(norm);

const op = new RootOfSquares(real);
cobegin with (op reduce norm) { norm reduce= 12; norm reduce= 0; }
writeln(norm, " ", op.squares);

var stars = "", least = 50;
forall i in 1..5 with (+ reduce stars, MinReduceScanOp(int) reduce least) {
  stars += "*";
  least reduce= 10 - i;
}
writeln(stars, " ", least);
