// An override counts wherever it is declared, and also if it is for one instantiation alone.
module Shapes {
  class Shape { var side; }
  class Square: Shape { }
}

module Main {
  use Shapes;

  proc Shape.name() do return "shape";
  override proc Square.name() do return "square";

  proc Shape.unit() do return "some";
  proc (borrowed Shape(int)).unit() do return "whole";
  override proc Square.unit() do return "some square";
  override proc (borrowed Square(int)).unit() do return "whole square";

  proc main() {
    const whole: Shape(int) = new Square(2), part: Shape(real) = new Square(0.5);
    writeln(whole.name(), ", ", whole.unit(), ", ", part.unit(), ", ", (new Shape(1)).unit());
  }
}
