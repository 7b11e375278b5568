"""The public functions. `weights` is a trained model's folder, or its file of weights; by default the shipped one."""

import math
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from molgauge.formats.weights import read_weights, stamped
from molgauge.implementations.surface.cpu.tree import build_tree
from molgauge.implementations.surface.neural.caps import surroundings
from molgauge.implementations.surface.neural.domain import PROBE, admitted, require_molecular
from molgauge.implementations.surface.neural.network import Network, Pooled
from molgauge.implementations.surface.neural.pooling import Singles, batches
from molgauge.reference.arrays import Floats

MODEL = "neural"
GPU_BATCH = 16_384  # atoms, which take under 1 GB

Place = str | PathLike[str] | None


def areas(xyz: ArrayLike, radii: ArrayLike, probe: float, weights: Place = None) -> Floats:
    """Return each atom's predicted area in Å², for centres `xyz[n, 3]`, Bondi's `radii[n]` and a probe of 1.4 Å."""
    centres, sizes = admitted(xyz, radii, probe)
    result, nearest = tuned_areas(*loaded(weights, torch.device("cpu")), centres, sizes)
    require_molecular(nearest)
    return result


def cuda_areas(xyz: Any, radii: Any, probe: float, weights: Place = None) -> Any:
    """Do what `areas` does on a GPU. For coordinates that are a tensor or a device array, the result is a tensor.

    The work is done, and that result lies, on their device.
    """
    stays = _is_device_array(xyz)
    device = _tensor(xyz).device if stays else torch.device("cuda")
    # The input is checked on the host, as for the CPU.
    centres, sizes = admitted(_on_host(xyz), _on_host(radii), probe)
    result, nearest = plain_areas(loaded(weights, device)[0], centres, sizes, GPU_BATCH)
    require_molecular(nearest.numpy(force=True))
    return result if stays else result.numpy(force=True)


@torch.inference_mode()
def tuned_areas(network: Network, table: Singles, xyz: Floats, radii: Floats) -> tuple[Floats, Singles]:
    """Return the areas, and each atom's distance to its nearest neighbour, for a network on the CPU and its table."""
    result, nearest = np.empty(len(radii)), np.empty(len(radii), np.float32)
    for batch in batches(build_tree(xyz, radii, PROBE), table) if len(radii) else ():
        shares = network.shares(Pooled(*map(torch.from_numpy, batch[:4]))).numpy()
        result[batch.atoms] = 4 * math.pi * (radii[batch.atoms] + PROBE) ** 2 * shares
        nearest[batch.atoms] = batch.nearest
    return result, nearest


@torch.no_grad()
def plain_areas(network: Network, xyz: Floats, radii: Floats, batch: int) -> tuple[Tensor, Tensor]:
    """Return what `tuned_areas` does, by PyTorch alone, on the network's device."""
    centres, grown = (torch.tensor(each, device=network.points.device) for each in (xyz, radii + PROBE))
    shares, nearest = (torch.empty_like(grown, dtype=torch.float32) for _ in range(2))
    for each in surroundings(centres, grown, batch) if len(radii) else ():
        shares[each.atoms], nearest[each.atoms] = network(each.planes), each.nearest
    return 4 * math.pi * grown.square() * shares, nearest


def table_of(network: Network) -> Singles:
    directions, weights = network.directions()
    return torch.cat([directions.T, weights[None]])[:, : len(weights) // 2].contiguous().numpy(force=True)


def loaded(weights: Place, device: torch.device) -> tuple[Network, Singles]:
    """Return a network and its table, from memory unless the file has changed."""
    return _read(*stamped(weights, MODEL), device)


@lru_cache(maxsize=8)
def _read(file: Path, modified: int, device: torch.device) -> tuple[Network, Singles]:
    weights = read_weights(file, MODEL)
    try:
        with torch.random.fork_rng(devices=[]):
            network = Network(**weights.settings).float()
        network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.arrays.items()})
    except (TypeError, RuntimeError) as error:
        raise ValueError(f"the weights in {file} do not fit this version of {MODEL}: {error}") from None
    return network.to(device), table_of(network)


def _is_device_array(array: Any) -> bool:
    return hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray)


def _tensor(array: Any) -> Tensor:
    return array if torch.is_tensor(array) else torch.from_dlpack(array)


def _on_host(array: Any) -> Any:
    return _tensor(array).numpy(force=True) if _is_device_array(array) else array
