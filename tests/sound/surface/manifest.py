"""Surface area implementations that must pass under their claims."""

from tests.sound.surface import empirical, exact, sampled
from tests.subjects import subjects_in

SOUND = {"sasa": subjects_in(exact, sampled, empirical)}
