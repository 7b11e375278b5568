"""Exact solvent-accessible areas as a differentiable PyTorch function. It needs the extra `torch`."""

from typing import Any, NoReturn

import numpy as np
import torch
from numpy.typing import ArrayLike

from molgauge.implementations.surface import cpu
from molgauge.reference.arrays import Floats


def areas(xyz: torch.Tensor, radii: ArrayLike, probe: float | torch.Tensor, threads: int | None = None) -> torch.Tensor:
    """Return the areas [..., n] in Å², for centres `xyz[..., n, 3]`, `radii[n]` or `[..., n]`, and a probe radius in Å.

    Gradients flow to all three. The work is done on the CPU in float64; the result has the type and device of `xyz`.
    """
    if not (torch.is_tensor(xyz) and xyz.is_floating_point()):
        found = xyz.dtype if torch.is_tensor(xyz) else type(xyz).__name__
        raise ValueError(f"xyz must be a tensor of floats, not {found}")
    if xyz.ndim < 2 or xyz.shape[-1] != 3:
        raise ValueError(f"xyz must have shape (..., n, 3), not {tuple(xyz.shape)}")
    sizes, solvent = _doubles(radii), _doubles(probe)
    if sizes.shape not in (xyz.shape[-2:-1], xyz.shape[:-1]):
        raise ValueError(f"radii of shape {tuple(sizes.shape)} do not fit xyz of shape {tuple(xyz.shape)}")
    if solvent.ndim:
        raise ValueError(f"probe must be one number, not of shape {tuple(solvent.shape)}")
    return _Areas.apply(_doubles(xyz), sizes.expand(xyz.shape[:-1]), solvent, threads).to(xyz)


def _doubles(values: Any) -> torch.Tensor:
    return values.cpu().double() if torch.is_tensor(values) else torch.from_numpy(np.array(values, dtype=np.float64))


def _arrays(*tensors: torch.Tensor) -> list[Floats]:
    return [tensor.numpy(force=True) for tensor in tensors]


class _Areas(torch.autograd.Function):
    @staticmethod
    def forward(xyz: torch.Tensor, radii: torch.Tensor, probe: torch.Tensor, threads: int | None) -> torch.Tensor:
        centres, sizes = _arrays(xyz, radii)
        result = np.empty(sizes.shape)
        for one in np.ndindex(sizes.shape[:-1]):
            try:
                result[one] = cpu.areas(centres[one], sizes[one], probe.item(), threads)
            except ValueError as error:  # its indices count within one structure
                raise ValueError(f"in structure {list(one)} of the batch, " * bool(one) + str(error)) from None
        return torch.from_numpy(result)

    @staticmethod
    def setup_context(context: Any, inputs: tuple[Any, ...], output: torch.Tensor) -> None:
        *tensors, context.threads = inputs
        context.save_for_backward(*tensors)

    @staticmethod
    def backward(context: Any, weights: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        by_xyz, by_radii = _Derivatives.apply(*context.saved_tensors, weights, context.threads)
        return by_xyz, by_radii, by_radii.sum(), None


class _Derivatives(torch.autograd.Function):
    """A function of its own, because `once_differentiable` would let second derivatives be silently left out."""

    @staticmethod
    def forward(
        xyz: torch.Tensor, radii: torch.Tensor, probe: torch.Tensor, weights: torch.Tensor, threads: int | None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        centres, sizes, factors = _arrays(xyz, radii, weights)
        by_xyz, by_radii = np.full(centres.shape, np.nan), np.full(sizes.shape, np.nan)
        for one in np.ndindex(sizes.shape[:-1]):
            if np.isfinite(factors[one]).all():  # a loss that overflows gives NaN, which loss scaling looks for
                _, by_xyz[one], by_radii[one] = cpu.derivatives(
                    centres[one], sizes[one], probe.item(), factors[one], threads
                )
        return torch.from_numpy(by_xyz), torch.from_numpy(by_radii)

    @staticmethod
    def setup_context(context: Any, inputs: tuple[Any, ...], output: Any) -> None:
        """Keep nothing."""

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> NoReturn:
        raise NotImplementedError("the areas have no second derivatives here: their gradient cannot be differentiated")
