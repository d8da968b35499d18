"""The peers of `kernels.chpl` that `torch.compile` makes."""

from typing import Any

import torch


def _stencil(u: Any, v: Any, rate: float) -> None:
    around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
    v[1:-1, 1:-1] = u[1:-1, 1:-1] + rate * (around - 4 * u[1:-1, 1:-1])


def _softmax(x: Any, y: Any) -> None:
    y.copy_(torch.softmax(x, dim=1))


def _nbody(bodies: Any, velocities: Any, dt: float) -> None:
    d = [bodies[None, :, k] - bodies[:, None, k] for k in range(3)]
    weight = bodies[None, :, 3] * torch.rsqrt(d[0] ** 2 + d[1] ** 2 + d[2] ** 2 + 0.01) ** 3
    velocities += dt * torch.stack([(part * weight).sum(dim=1) for part in d], dim=1)


stencil, softmax, nbody = map(torch.compile, (_stencil, _softmax, _nbody))
