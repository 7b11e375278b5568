"""The chain family's implementations that must pass under their claims, by method."""

from tests.sound.chain import chain, mlp_gradient, rg, split
from tests.subjects import subjects_in

SOUND = {
    "rg": subjects_in(rg),
    "chain": subjects_in(chain),
    "mlp-gradient": subjects_in(mlp_gradient),
    "split": subjects_in(split),
}
