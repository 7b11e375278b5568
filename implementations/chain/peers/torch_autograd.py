"""PyTorch: the network's forward pass in float64 on the CPU, and autograd for the gradients."""

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats

Result = tuple[torch.Tensor, Sequence[torch.Tensor]]


def prepare(parameters: Sequence[ArrayLike], x: ArrayLike, y: ArrayLike) -> Callable[[], Result]:
    return partial(_differentiate, [_tensor(values).requires_grad_() for values in parameters], _tensor(x), _tensor(y))


def collect(result: Result) -> tuple[float, list[Floats]]:
    loss, gradients = result
    return loss.item(), [gradient.numpy() for gradient in gradients]


def _tensor(values: ArrayLike) -> torch.Tensor:
    return torch.from_numpy(np.array(values, dtype=np.float64, order="C"))


def _differentiate(parameters: list[torch.Tensor], x: torch.Tensor, y: torch.Tensor) -> Result:
    w1, c1, w2, c2 = parameters
    loss = torch.nn.functional.mse_loss(torch.addmm(c2, torch.addmm(c1, x, w1).relu_(), w2), y)
    return loss, torch.autograd.grad(loss, parameters)


loss_and_gradients = Staged(prepare, operator.call, collect)
