"""Implementations for trajectories with one flaw each, which must fail under their claims."""

from tests.faults.surface.frames import each_frame, leaks, precision, size, state
from tests.subjects import subjects_in

FAULTS = {"sasa-frames": subjects_in(each_frame, leaks, size, state, precision)}
