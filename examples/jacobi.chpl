// Relaxes a one-dimensional array, first on a GPU and then on the CPU, with the same code.

config const n = 10, steps = 20;

proc relax(place: locale) {
  on place {
    // Declared here, these arrays live in that locale's memory.
    var Rod, Next: [0..n+1] real;

    // The left end is held at 100 degrees and the right end at 0.
    Rod[0] = 100;

    for 1..steps {
      forall i in 1..n do Next[i] = (Rod[i-1] + Rod[i+1]) / 2;
      forall i in 1..n do Rod[i] = Next[i];
    }

    writeln(Rod);
  }
}

writeln("on the GPU:");
relax(here.gpus[0]);
writeln("on the CPU:");
relax(here);
