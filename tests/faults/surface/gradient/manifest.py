"""Gradients with one flaw each, which must fail under their claims."""

from tests.faults.surface.gradient import calculus, constants, geometry, precision, size, state
from tests.subjects import subjects_in

FAULTS = {"sasa-gradient": subjects_in(calculus, constants, geometry, size, state, precision)}
