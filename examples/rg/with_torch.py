"""The radius of gyration in PyTorch."""

import torch


def rg(xyz, masses, device="cpu"):
    xyz, masses = torch.as_tensor(xyz, device=device), torch.as_tensor(masses, device=device)
    weights = masses / masses.sum()
    offsets = xyz - xyz[weights.argmax()]  # so that a distant origin costs no digits
    offsets = offsets - weights @ offsets
    return (weights @ offsets.square().sum(dim=1)).sqrt()
