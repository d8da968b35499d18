// A kernel reaches the fields of an object, wherever that was made.
use GpuDiagnostics;

class Scale { var factor = 10; }

class Vectors {
  const D = {1..4};
  var A, B: [D] int;
  var last: int;
  var scale: owned Scale?;

  proc weight(i) do return if scale then scale!.factor * i else i;

  proc fill() {
    @assertOnGpu forall i in D {
      A[i] = weight(i) + B[i];
      if i == 4 then last = A[i];
    }
  }
}

const fromHost = new Scale();
var none_: owned Vectors?;

on here.gpus[0] {
  var v = new Vectors();
  @assertOnGpu foreach b in v.B do b = fromHost.factor;
  v.fill();
  writeln(v.A, " ", v.last);
  v.scale = new Scale(100);
  v.fill();
  writeln(v.A, " ", v.last, " ", v.locale == here, " ", fromHost.locale == here);
  @assertOnGpu forall i in v.D do if none_ then v.A[i] = none_!.A[i];

  // A different object in each iteration.
  const scales = for i in 1..4 do new unmanaged Scale(i);
  startGpuDiagnostics();
  forall i in v.D do v.A[i] = scales[i].factor;
  stopGpuDiagnostics();
  writeln(v.A, " ", getGpuDiagnostics()[0].kernel_launch);
  delete scales;
}
