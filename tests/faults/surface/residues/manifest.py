"""Areas from a Cα trace, with one flaw each, which must fail under their claims."""

from tests.faults.surface.residues import flaws
from tests.subjects import subjects_in

FAULTS = {"residue-sasa": subjects_in(flaws)}
