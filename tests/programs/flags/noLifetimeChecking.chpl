class Cell { }
var kept: borrowed Cell?;
{
  var brief = new Cell();
  kept = brief.borrow();
}
writeln(kept != nil);
