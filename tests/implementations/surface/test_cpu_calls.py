"""Calling the tuned kernel: arguments, threads, processes, memory and other CPUs."""

import multiprocessing
import os
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from molgauge.implementations.surface.cpu import areas, driver
from tests.implementations.surface.scratch import soil

RNG = np.random.default_rng(0)
XYZ, RADII = RNG.uniform(-25, 25, (5000, 3)), RNG.uniform(1, 2, 5000)
XYZ.flags.writeable = RADII.flags.writeable = False


@pytest.fixture(scope="module")
def expected():
    return areas(XYZ, RADII, 1.4, threads=1)


def test_any_layout(expected):
    spaced = np.repeat(XYZ, 2, axis=1)[:, ::2], np.repeat(RADII, 3)[::3]
    reversed_twice = XYZ[::-1].copy()[::-1], RADII[::-1].copy()[::-1]
    swapped = XYZ.astype(">f8"), RADII.astype(">f8")
    for xyz, radii in spaced, reversed_twice, swapped, (np.asfortranarray(XYZ), RADII), (XYZ.tolist(), RADII.tolist()):
        np.testing.assert_array_equal(areas(xyz, radii, 1.4), expected)


def test_leaves_its_input_and_earlier_results_alone(expected):
    xyz, radii = XYZ.copy(), RADII.copy()
    first = areas(xyz, radii, 1.4)
    np.testing.assert_array_equal(xyz, XYZ)
    np.testing.assert_array_equal(radii, RADII)
    xyz *= 2
    assert areas(xyz, radii, 1.4).sum() > first.sum()
    np.testing.assert_array_equal(first, expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, np.nan, 0]], [1], 1.4), r"xyz\[0, 1\] is nan"),
        (([[0, 0, 0]], [-1], 1.4), r"radii\[0\] is -1"),
        (([[0, 0, 0]], [1, 1], 1.4), "radii must have shape"),
        (([[0, 0, 0]], [1], -1), "probe is -1"),
        (([[0, 0, 0]], [1], 1.4, 0), "threads is 0"),
    ],
)
def test_invalid_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        areas(*arguments)


@pytest.mark.parametrize("threads", [2, 3, 64])
def test_threads_change_no_bit(expected, threads):
    np.testing.assert_array_equal(areas(XYZ, RADII, 1.4, threads), expected)


def test_small_inputs_stay_on_one_thread(monkeypatch):
    used = []
    monkeypatch.setattr(driver, "share", lambda work, tasks, threads: used.append(threads))
    for count in (1000, 5000):
        areas(XYZ[:count], RADII[:count], 1.4, threads=2)
    assert used == [1, 2]


def test_concurrent_callers():
    probes = np.linspace(0, 2, 12)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda probe: areas(XYZ, RADII, probe, threads=2), probes))
    np.testing.assert_array_equal(together, [areas(XYZ, RADII, probe, threads=1) for probe in probes])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_fork(expected):
    areas(XYZ, RADII, 1.4, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(areas, (XYZ, RADII, 1.4, 2)).get(timeout=60), expected)


@pytest.mark.parametrize("word", [0, 0x7FFFFFFF, 0x3F000000])  # 0; NaN, or a wild index; a plausible cosine
def test_scratch_memory_is_written_before_it_is_trusted_and_never_overrun(expected, monkeypatch, word):
    guards = soil(monkeypatch, word)
    np.testing.assert_array_equal(areas(XYZ, RADII, 1.4), expected)
    assert len(guards) > 1
    assert all((guard == word).all() for guard in guards)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_million_atoms_take_under_400_megabytes():
    script = """if True:
        import pathlib, numpy
        from molgauge.implementations.surface.cpu import areas
        areas(numpy.random.default_rng(0).uniform(-140, 140, (10**6, 3)), numpy.full(10**6, 1.7), 1.4, threads=2)
        print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    """
    kibibytes = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert int(kibibytes) * 1024 < 400e6


@pytest.mark.parametrize(("name", "features"), [("generic", ""), ("haswell", "+avx,+avx2,+fma,+popcnt")])
@pytest.mark.slow
def test_other_cpus(name, features):
    """Each takes a compilation the first time."""
    binding = pytest.importorskip("llvmlite.binding")
    if features and not (platform.machine() in ("x86_64", "AMD64") and binding.get_host_cpu_features()["avx2"]):
        pytest.skip("needs AVX2")
    here = Path(__file__).parent
    tests = [here / "test_cpu.py", here / "test_cpu_steps.py", here / "test_cpu_gradient.py"]
    chosen = "lattice or ring or twins or one_circle or all_cross or totals or bins"
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", chosen, *tests],
        env={**os.environ, "NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
