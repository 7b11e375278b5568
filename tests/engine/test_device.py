"""A user's GPU kernel, with numba's simulator for the device. `on_gpu.py` has the tests that need a real one."""

import pytest

import molgauge
from molgauge import Implementation
from molgauge.declare import devices
from molgauge.engine import timing
from molgauge.engine.candidate import Candidate
from molgauge.engine.worker import Mishap
from molgauge.report.speedups import speedups
from tests.toy import toy

KERNEL = """
import os, time
import numpy as np
from numba import cuda
from tests.toy import lengths

state, queued = {{}}, []

def synchronize():
    if "poisoned" in state:
        raise RuntimeError("CUDA_ERROR_ILLEGAL_ADDRESS")
    while queued:
        queued.pop()()

cuda.synchronize = synchronize

def f(xyz, factor):
    assert xyz.__cuda_ndarray__
    values = np.from_dlpack(xyz)
    result = cuda.to_device(lengths(values, factor)) if len(xyz) else cuda.device_array(0)
    {}
    return result
"""


@pytest.fixture(autouse=True)
def simulator(monkeypatch):
    monkeypatch.setenv("NUMBA_ENABLE_CUDASIM", "1")
    monkeypatch.setattr(timing, "MOST_ROUNDS", timing.FEWEST_ROUNDS)
    devices.DEVICES["cuda"].cache_clear()
    yield
    devices.DEVICES["cuda"].cache_clear()


def on_device(project, line="pass"):
    project.write("kernel.py", KERNEL.format(line))
    return Implementation("mine", "kernel.py:f", device="cuda")


def failed(record):
    return {row["law"] for row in record.implementations[0]["laws"] if row["status"] == "failed"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "law"),
    [
        ("xyz[:] = 0", "inputs-unchanged"),
        ("kept = state.setdefault(len(xyz), result); kept[:] = result; result = kept", "results-kept"),
        ("result = state.setdefault(id(xyz), (xyz, result))[1]", "fresh-answer"),
        ("result = lengths(values.ravel('K').reshape(-1, 3), factor)", "memory-layout"),
    ],
)
def test_state_and_layout_faults_show_through_the_device(project, line, law):
    assert failed(molgauge.check("toy", on_device(project, line), seed=0)) == {law}


def test_fault_costs_the_worker_and_an_exception_does_not(project):
    line = "state.update({'poisoned': 1} if factor == 3 else {}); 1 / (factor - 2)"
    xyz, _ = toy.example()
    with Candidate(toy, on_device(project, line), 30) as candidate:
        with pytest.raises(Mishap, match="ZeroDivisionError"):
            candidate(xyz, 2.0)
        assert candidate.running
        with pytest.raises(Mishap, match="caused a CUDA fault: CUDA_ERROR_ILLEGAL_ADDRESS"):
            candidate(xyz, 3.0)
        assert not candidate.running
        assert candidate(xyz, 1.0) == pytest.approx(toy.reference(xyz, 1.0))


def test_bench_waits_for_the_device_and_gives_speedups(project):
    late = (
        "done, result = result, cuda.device_array(len(xyz)); "
        "queued.append(lambda: (time.sleep(0.01 * (len(xyz) > 40)), result.copy_to_device(done)))"
    )
    baselines = [Implementation(name, "tests.toy:lengths") for name in devices.BASELINES]
    record = molgauge.bench("toy", on_device(project, late), *baselines, seed=0)
    assert record.passed, molgauge.summary(record)
    mine, cpu, _ = (entry["timings"][0] for entry in record.implementations)
    assert 0.01 <= mine["low"] <= mine["seconds"] < mine["seconds_with_transfers"]
    assert "seconds_with_transfers" not in cpu

    without, including = speedups(record)[:2]
    assert (without.seconds, including.seconds) == (mine["seconds"], mine["seconds_with_transfers"])
    assert without.baselines[0] == (cpu["seconds"], False)
    assert "On numba's simulator, not a GPU" in molgauge.summary(record)

    record.implementations[2]["timings"][1]["rank"] = None  # as if the reference were too slow for it
    small = record.implementations[2]["timings"][0]["seconds"]
    assert speedups(record)[2].baselines[1] == (pytest.approx(10 * small), True)
    molgauge.write_report([record], "report")
    page = (project.folder / "report/report.md").read_text(encoding="utf-8")
    assert all(part in page for part in ("Speed-up on the GPU", "× reference", "about "))


@pytest.mark.slow
def test_baselines_are_timed_beside_a_gpu_target(project):
    project.write("kernel.py", "from molgauge.reference.chain.rg import radius_of_gyration as f")
    inputs = {"small": ([[0, 0, 0], [1, 2, 3]], [1, 2])}
    record = molgauge.bench("rg", Implementation("mine", "kernel.py:f", device="cuda"), "cpu", inputs=inputs, seed=0)
    assert [entry["name"] for entry in record.implementations] == ["mine", "cpu", "reference"]
    assert all(baseline for each in speedups(record) for baseline in each.baselines)
