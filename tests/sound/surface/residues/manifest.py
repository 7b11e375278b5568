"""Areas from a Cα trace that must pass under their claims."""

from tests.sound.surface.residues import honest
from tests.subjects import subjects_in

SOUND = {"residue-sasa": subjects_in(honest)}
