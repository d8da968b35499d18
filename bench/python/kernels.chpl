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

record body { var x, y, z, mass: real(32); }

// Each row of `rows` is a body. As a record, that takes a kernel one load rather than four.
export proc nbody(rows: [] real(32), ref velocities: [] real(32), dt: real(32))
where rows.rank == 2 && velocities.rank == 2 {
  const bodies = [i in rows.dim(0)] new body(rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3]);
  forall (own, i) in zip(bodies, bodies.domain) {
    var pull: 3 * real(32);
    for other in bodies {
      const d = (other.x - own.x, other.y - own.y, other.z - own.z);
      const inverse = 1 / sqrt(d(0) * d(0) + d(1) * d(1) + d(2) * d(2) + 0.01: real(32));
      pull += d * (other.mass * inverse * inverse * inverse);
    }
    for param k in 0..2 do velocities[i, k] += dt * pull(k);
  }
}
