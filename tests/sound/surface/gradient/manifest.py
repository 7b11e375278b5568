"""Gradients that must pass under their claims."""

from tests.sound.surface.gradient import habits
from tests.subjects import subjects_in

SOUND = {"sasa-gradient": subjects_in(habits)}
