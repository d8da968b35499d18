// Every variable is on the locale where it was declared, whoever asks.
record Box { var size: int; var Data: [1..2] int; }
proc home(const ref x) do return x.locale;
proc byDefault(box: Box) { on Locales[0] do show(home(box.size)); }
proc show(place) do write(place, " ");
proc Box.visit() do on this do write(here, " ");

const gpu = here.gpus[0], other = here.gpus[1];
var global = 1;
on other var remote: [1..3] int = 1..3;

proc run() {
  var outside = 1, pair = (1, 2);
  on gpu var count = here.gpuId + 10, box: Box;
  on gpu {
    var inside = 2.0;
    ref alias = outside, element = remote[2];
    on other {
      writeln((global.locale, outside.locale, inside.locale, pair(outside).locale, (1 + 2).locale));
      writeln((alias.locale, element.locale, home(inside), home(outside), home(remote[1])));
      on inside do write(here, " ");
      on outside do writeln(here);
    }
  }
  byDefault(box);
  box.visit();
  writeln((count, count.locale, box.Data.locale, remote.locale));
  for x in remote[1..1] do writeln(x.locale);
  for i in 1..2 {
    on here.gpus[i - 1] var Fresh: [1..i] int = i;
    on Fresh do writeln(here, " ", + reduce Fresh);
  }
}
run();
