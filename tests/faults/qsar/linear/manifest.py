"""The linear methods' implementations that must fail under their claims, by method."""

from tests.faults.qsar.linear import best_subset, latent, ols
from tests.subjects import subjects_in

FAULTS = {
    "ols": subjects_in(ols),
    "pls": [each for each in subjects_in(latent) if each.target.endswith("_pls")],
    "pcr": [each for each in subjects_in(latent) if each.target.endswith("_pcr")],
    "best-subset": subjects_in(best_subset),
}
