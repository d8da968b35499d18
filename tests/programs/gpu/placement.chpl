// A copy lives where it is made, and host loops can work on device arrays.
record Holder { var Items: [1..2] int; }

proc main() {
  var onHost: Holder, LastUse: [1..2] int;
  on here.gpus[0] {
    var onDevice = onHost, Copy = LastUse;
    onDevice.Items += 1;
    onHost = onDevice;
    writeln(onDevice.Items.locale, " ", Copy.locale);

    on Locales[0] { Copy += 2; Copy[1] *= 10; }
    Copy += 1;
    writeln(Copy);
    on Locales[0] do forall i in 1..2 do on here.gpus[0] do Copy[i] = i;
    Copy += 1;
    writeln(Copy);
  }
  writeln(onHost, " ", onHost.Items.locale);
}
