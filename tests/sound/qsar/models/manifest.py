"""The bilinear fits and the regressors that must pass under their claims, by method."""

from tests.sound.qsar.models import bilinear, regressor
from tests.subjects import subjects_in

SOUND = {"bilinear": subjects_in(bilinear), "regressor": subjects_in(regressor)}
