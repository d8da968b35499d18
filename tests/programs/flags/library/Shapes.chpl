module Shapes {
  config const height = 1;
  proc area(width: int) do return width * height;
}
