// Operators on records, with compound assignment and promotion.
record Money { var cents: int; }
operator +(a: Money, b: Money) do return new Money(a.cents + b.cents);
operator +=(ref a: Money, b: Money) { a.cents += b.cents; }
operator *(n: int, a: Money) do return new Money(n * a.cents);
operator <(a: Money, b: Money) do return a.cents < b.cents;
operator ==(a: Money, b: Money) do return a.cents / 100 == b.cents / 100;
operator :(a: Money, type t: string) do return "$" + (a.cents / 100): string;
operator !(a: Money) do return a.cents == 0;

var purse = new Money(150);
purse += 2 * purse;
writeln((purse: string, purse == new Money(400), purse < new Money(0), !purse));
var Prices = (1..3) * new Money(100);
Prices += purse;
writeln(Prices: string, " ", + reduce Prices);
writeln((purse, 1) + (purse, 2));

record Tagged : writeSerializable {
  var id: int;
  proc serialize(writer, ref serializer) throws { writer.write("<", id, ">"); }
}
writeln([new Tagged(1), new Tagged(2)], (new Tagged(3),));
