"""Implementations for trajectories that must pass under their claims."""

from tests.sound.surface.frames import habits
from tests.subjects import subjects_in

SOUND = {"sasa-frames": subjects_in(habits)}
