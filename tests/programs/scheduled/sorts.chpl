// `sort` of a GPU's array gives what the host's gives.
use Sort;
config const n = 20011;

record byLastDigit: keyComparator { proc key(x) do return x % 10; }
record byMagnitude: relativeComparator { proc compare(x, y) do return abs(x) - abs(y); }

proc scattered(i) do return (i * 2654435761) % 1000003 - 500000;

proc agrees(const Data, comparator: ? = new defaultComparator(), param stable = false) {
  var Expected = Data, Found = Data;
  sort(Expected, comparator, stable=stable);
  on here.gpus[0] {
    var OnGpu = Data;
    sort(OnGpu, comparator, stable=stable);
    Found = OnGpu;
  }
  return Found.equals(Expected) && isSorted(Found, comparator);
}

const Numbers = [i in 3..#n] scattered(i);
writeln((agrees(Numbers), agrees(Numbers: int(32)), agrees(Numbers: int(8)), agrees(Numbers: uint)));
writeln((agrees(Numbers / 7.0), agrees((Numbers / 7.0): real(32)), agrees(Numbers * 0)));
writeln((agrees(Numbers, new reverseComparator()), agrees(Numbers, new byLastDigit(), stable=true),
         agrees(Numbers, new byMagnitude(), stable=true), agrees([x in Numbers] (x % 5, x))));
