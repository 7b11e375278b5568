"""Surface area implementations with one flaw each, which must fail under their claims."""

from tests.faults.surface import constants, geometry, precision, process, sampling, size, state
from tests.subjects import subjects_in

FAULTS = {"sasa": subjects_in(constants, geometry, size, state, precision, sampling, process)}
