"""The peers of `kernels.chpl` on the host."""

from typing import Any

import numba
import numpy


def _first(a: Any) -> Any:
    return a[0]


def _stencil(u: Any, v: Any, rate: float) -> None:
    for i in numba.prange(1, u.shape[0] - 1):
        for j in range(1, u.shape[1] - 1):
            around = u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]
            v[i, j] = u[i, j] + rate * (around - 4 * u[i, j])


def _softmax(x: Any, y: Any) -> None:
    for i in numba.prange(x.shape[0]):
        largest, total = x[i, 0], numpy.float32(0)
        for j in range(x.shape[1]):
            largest = max(largest, x[i, j])
        for j in range(x.shape[1]):
            total += numpy.exp(x[i, j] - largest)
        for j in range(x.shape[1]):
            y[i, j] = numpy.exp(x[i, j] - largest) / total


def _nbody(bodies: Any, velocities: Any, dt: float) -> None:
    for i in numba.prange(bodies.shape[0]):
        x = y = z = numpy.float32(0)
        for j in range(bodies.shape[0]):
            dx, dy = bodies[j, 0] - bodies[i, 0], bodies[j, 1] - bodies[i, 1]
            dz = bodies[j, 2] - bodies[i, 2]
            inverse = numpy.float32(1) / numpy.sqrt(
                dx * dx + dy * dy + dz * dz + numpy.float32(0.01)
            )
            weight = bodies[j, 3] * inverse * inverse * inverse
            x, y, z = x + dx * weight, y + dy * weight, z + dz * weight
        velocities[i, 0] += dt * x
        velocities[i, 1] += dt * y
        velocities[i, 2] += dt * z


first = numba.njit(_first)
stencil, softmax, nbody = map(numba.njit(parallel=True), (_stencil, _softmax, _nbody))
