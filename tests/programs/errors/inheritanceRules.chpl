class Base {
  var size = 1;
  proc area() do return 0;
}
class Silent: Base { proc area() do return 1; }
class Misspelt: Base { override proc aera() do return 2; }
class Shadowing: Base { var size = 2; }
class Overloading: Base { proc area(scale: int) do return scale; }
(new Silent(): owned Base).area();
new Misspelt();
new Shadowing();
new Overloading();
