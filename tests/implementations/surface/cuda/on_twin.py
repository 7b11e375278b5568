"""The check itself, on the twin. `test_cuda.py` runs this file."""

from dataclasses import replace

from molgauge.engine.examination import BRIEF, USUAL
from tests.implementations.surface.cuda.harness import assert_laws_hold, each_implementation


@each_implementation
def test_laws(monkeypatch, method, implementation):
    # Frames go through the same kernels, and their whole check takes the twin minutes.
    effort = replace(BRIEF, largest=5000) if method.name == "sasa-frames" else USUAL
    assert assert_laws_hold(monkeypatch, method, implementation, effort)["reference"] > 20
