// Diffusion on a grid whose edges stay as they are.

// Advances `u` by one step.
export proc step(ref u: [] real, rate = 0.1) where u.rank == 2 {
  const old = u;
  forall (i, j) in u.domain.expand(-1) do
    u[i, j] = old[i, j] + rate * (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1] - 4 * old[i, j]);
}

// The total of each row.
export proc rowSums(u: [] real) where u.rank == 2 do return [i in u.dim(0)] + reduce u[i, ..];

// The temperature at a point, which must be in the grid.
export proc at(u: [] real, i: int, j: int) where u.rank == 2 do return u[i, j];
