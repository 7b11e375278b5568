"""The chain family's implementations that must fail under their claims, by method."""

from tests.faults.chain import chain, mlp_gradient, rg, split
from tests.subjects import subjects_in

FAULTS = {
    "rg": subjects_in(rg),
    "chain": subjects_in(chain),
    "mlp-gradient": subjects_in(mlp_gradient),
    "split": subjects_in(split),
}
