// A variable of the host stays there, as seen from a GPU.
var global = 1;
proc f() {
  var x = 2;
  on here.gpus[0] {
    writeln(global.locale, " ", x.locale);
    on global do writeln(here);
    on x do writeln(here);
  }
}
f();
