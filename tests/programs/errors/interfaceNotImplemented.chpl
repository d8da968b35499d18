interface Shape {
  proc Self.area(): real;
}

record blob: Shape { }
