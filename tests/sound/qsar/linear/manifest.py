"""The linear methods' implementations that must pass under their claims, by method."""

from tests.sound.qsar.linear import best_subset, latent, ols
from tests.subjects import subjects_in

SOUND = {
    "ols": subjects_in(ols),
    "pls": [each for each in subjects_in(latent) if ":pls" in each.target],
    "pcr": [each for each in subjects_in(latent) if ":pcr" in each.target],
    "best-subset": subjects_in(best_subset),
}
