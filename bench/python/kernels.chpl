// What `compare.py` calls, on the host and on a GPU.

use Math;

export proc first(a: [] real) do return a[0];

export proc stencil(u: [] real, ref v: [] real, rate: real) where u.rank == 2 && v.rank == 2 {
  forall (i, j) in u.domain.expand(-1) do
    v[i, j] = u[i, j] + rate * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j]);
}

export proc softmax(x: [] real(32), ref y: [] real(32)) where x.rank == 2 && y.rank == 2 {
  forall i in x.dim(0) {
    const largest = max reduce x[i, ..];
    const total = + reduce exp(x[i, ..] - largest);
    for j in x.dim(1) do y[i, j] = exp(x[i, j] - largest) / total;
  }
}

// Each row of `bodies` is a position and a mass.
export proc nbody(bodies: [] real(32), ref velocities: [] real(32), dt: real(32))
where bodies.rank == 2 && velocities.rank == 2 {
  forall i in bodies.dim(0) {
    var pull: 3 * real(32);
    for j in bodies.dim(0) {
      const d = (bodies[j, 0] - bodies[i, 0], bodies[j, 1] - bodies[i, 1], bodies[j, 2] - bodies[i, 2]);
      const inverse = 1 / sqrt(d(0) * d(0) + d(1) * d(1) + d(2) * d(2) + 0.01: real(32));
      pull += d * (bodies[j, 3] * inverse * inverse * inverse);
    }
    for param k in 0..2 do velocities[i, k] += dt * pull(k);
  }
}
