"""The laws in numba's simulator, on inputs that it can afford. `test_cuda.py` runs this file with the simulator on."""

import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest

from molgauge.declare.inputs import Domain, Tag
from molgauge.engine.examination import Effort
from molgauge.implementations.surface import cpu, cuda
from molgauge.implementations.surface.cuda import arcs, batches, points, sieve
from tests.implementations.surface.cuda.harness import METHODS, assert_laws_hold, each_implementation

# isort: split
from numba.cuda.simulator import kernel as simulator  # after the kernels, which make it work with NumPy 2.5

pytestmark = pytest.mark.filterwarnings("ignore:invalid value")  # coaxial circles give a NaN that nothing uses

TINY = Effort(passes=1, draws=1, skips=Tag.COSTLY | Tag.STRETCH | Tag.RACY | Tag.LARGE, patient=True, largest=40)


@pytest.fixture(autouse=True)
def threads_in_turn(monkeypatch):
    """No thread waits for another, so one can do a block's work. The simulator would start each, and spin meanwhile."""

    def run(manager, block, *arguments):
        for place in np.ndindex(*manager._block_dim):
            vars(threading.current_thread()).update(blockIdx=simulator.Dim3(*block), threadIdx=simulator.Dim3(*place))
            manager._f(*arguments)

    with ThreadPoolExecutor(1) as thread:  # with a short stack, which the simulator reads for each shared array
        monkeypatch.setattr(simulator.BlockManager, "run", lambda *args: thread.submit(run, *args).result())
        yield


@each_implementation
def test_laws(monkeypatch, few_repeats, method, implementation):
    cases = assert_laws_hold(monkeypatch, method, implementation, TINY)
    assert all(cases[law] for law in ("reference", "rotation", "inputs-unchanged", "memory-layout", "invalid-input"))


@pytest.mark.parametrize(
    "limits",
    [[(batches, "WIDTH", 3)], [(sieve, "SHARED_CAPS", 2), (points, "SHARED_CAPS", 2)], [(arcs, "SHARED_CIRCLES", 2)]],
    ids=["neighbours", "caps", "circles"],
)
def test_degenerate_input_that_does_not_fit(monkeypatch, limits):
    rng, sasa = np.random.default_rng(0), METHODS["sasa"]
    drawn = [kind.draw(rng, Domain()) for kind in sasa.inputs if kind.tags & Tag.DEGENERATE]
    inputs = [max(each, key=lambda args: len(args[0]) * (len(args[0]) < 20)) for each in drawn]
    sampled = [cuda.point_areas(*args, 40) for args in inputs]
    for limit in limits:
        monkeypatch.setattr(*limit)
    monkeypatch.setattr(batches, "_crowds", crowds := mock.Mock(wraps=batches._crowds))
    for args, expected in zip(inputs, sampled, strict=True):
        np.testing.assert_allclose(cuda.areas(*args), cpu.areas(*args), rtol=0, atol=1e-9)
        assert np.array_equal(cuda.point_areas(*args, 40), expected)
    assert crowds.call_count > 1
