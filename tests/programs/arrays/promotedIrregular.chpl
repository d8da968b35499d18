// However a promotion nests, its result is over the domain of the array that leads it.
var Keys = {2, 1, 0};
var tens, ones: [Keys] int;
for key in Keys do (tens[key], ones[key]) = (key, key + 1);

proc doubled(values) {
  var result = values * 2;
  return result;
}

const nested = tens * 10 + ones, deeper = (tens * 10 + ones) * 2 + tens;
const ofResult = doubled(tens) + ones, alone = doubled(tens) + 1;
for key in 0..2 do writeln((nested[key], deeper[key], ofResult[key], alone[key]));

var Few: sparse subdomain({1..9}) = [2, 5];
var weights: [Few] int = 2;
const tripled = weights * 2 + weights;
writeln(tripled[5], " ", tripled[4]);
