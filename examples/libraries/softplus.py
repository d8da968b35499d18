"""A function for PyTorch's autograd whose two directions are written in Chapel."""

from pathlib import Path
from typing import Any

import belfry
import torch

kernels = belfry.load(Path(__file__).with_suffix(".chpl"))


class Softplus(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, x: Any) -> Any:
        context.save_for_backward(x)
        return torch.from_dlpack(kernels.forward(x.detach()))

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        (x,) = context.saved_tensors
        return torch.from_dlpack(kernels.backward(x.detach(), gradient.detach()))


device = "cuda" if torch.cuda.is_available() else "cpu"
x = torch.linspace(-5, 5, 1000, device=device, requires_grad=True)
Softplus.apply(x).sum().backward()
print("The gradient is right:", torch.allclose(x.grad, torch.sigmoid(x)))
