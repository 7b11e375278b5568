"""The bilinear fits and the regressors that must fail under their claims, by method."""

from tests.faults.qsar.models import bilinear, regressor
from tests.subjects import subjects_in

FAULTS = {"bilinear": subjects_in(bilinear), "regressor": subjects_in(regressor)}
