// A serial zip pairs elements in order, so only the sizes must agree.
var Wide: [1..2, 1..3] int = 1..6;
var Tall: [1..3, 1..2] int;
for (to, from) in zip(Tall, Wide) do to = from;
writeln(Tall);
