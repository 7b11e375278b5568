"""Each finding in docs/peers.md, shown by a call to the peer's own API in a process that runs no molgauge code."""

import json
import math
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from molgauge.reference.surface import exact

VERSIONS = {
    "voronotalt": "1.1.479",
    "freesasa": "2.2.1",
    "zsasa": "0.15.0",
    "rust-sasa-python": "0.7.3",
    "mdtraj": "1.11.1.post2",
    "biotite": "1.6.0",
}

# With its address space capped, a peer that asks for a huge grid fails at once and does not fill the memory.
PREAMBLE = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
xyz, radii, probe, options = json.loads(sys.argv[1])
"""
CALLS = {
    "voronotalt": """
sys.modules.update(pandas=None, biotite=None, gemmi=None)  # optional, and slow to import
from voronotalt import Ball, RadicalTessellation
tessellation = RadicalTessellation([Ball(*centre, radius) for centre, radius in zip(xyz, radii)], probe)
areas = [cell.sas_area for cell in tessellation.cells]
""",
    "freesasa": """
import freesasa
result = freesasa.calcCoord(sum(xyz, []), radii, freesasa.Parameters({"probe-radius": probe, **options}))
areas = [result.atomArea(atom) for atom in range(len(radii))]
""",
    "zsasa": """
import numpy, zsasa
frames = numpy.reshape(xyz, (1, -1, 3))
call, centres = (zsasa.calculate_sasa_batch, frames) if "precision" in options else (zsasa.calculate_sasa, frames[0])
areas = call(centres, radii, probe_radius=probe, n_points=960, n_threads=1, **options).atom_areas.ravel().tolist()
""",
    "rust-sasa-python": """
from rust_sasa_python import calculate_sasa_internal
areas = calculate_sasa_internal([(tuple(xyz[i]), radii[i], i) for i in range(len(radii))], probe, 960, 1)
""",
    "mdtraj": """
import mdtraj, numpy
topology = mdtraj.Topology()
residue = topology.add_residue("UNK", topology.add_chain())
symbols = "CN"[: len(radii)]
for symbol in symbols:
    topology.add_atom(symbol, mdtraj.element.get_by_symbol(symbol), residue)
trajectory = mdtraj.Trajectory(numpy.array([xyz] * options.get("frames", 1)) / 10, topology)
sizes = {symbol: radius / 10 for symbol, radius in zip(symbols, radii)}
areas = (100 * mdtraj.shrake_rupley(trajectory, probe / 10, change_radii=sizes)[-1]).tolist()
""",
    "biotite": """
import biotite.structure, numpy
atoms = biotite.structure.AtomArray(len(radii))
atoms.coord = numpy.reshape(xyz, (-1, 3))
sizes = numpy.array(radii, dtype=numpy.float32)
areas = biotite.structure.sasa(atoms, probe, ignore_ions=False, point_number=960, vdw_radii=sizes).tolist()
""",
}

Outcome = subprocess.CompletedProcess[str]
Check = Callable[[Outcome], None]


@dataclass(frozen=True)
class Spheres:
    """An input with its right areas. Of identical spheres, the first is given the whole."""

    xyz: list[list[float]]
    radii: list[float]
    right: list[float]
    probe: float = 1.4


def call(peer: str, spheres: Spheres, **options: object) -> Outcome:
    if sys.platform != "linux":
        pytest.skip("the findings were made on Linux, where a cap on the address space is enforced")
    try:
        installed = metadata.version(peer)
    except metadata.PackageNotFoundError:
        pytest.skip(f"{peer} is not installed")
    if installed != VERSIONS[peer]:
        pytest.skip(f"the findings are about {peer} {VERSIONS[peer]}, not {installed}")
    program = f"{PREAMBLE}{CALLS[peer]}print(json.dumps(areas))"
    return subprocess.run(
        [sys.executable, "-P", "-c", program, json.dumps([spheres.xyz, spheres.radii, spheres.probe, options])],
        env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
        capture_output=True,
        text=True,
        timeout=60,
    )


def answer(outcome: Outcome) -> np.ndarray:
    assert outcome.returncode == 0, outcome.stderr
    return np.array(json.loads(outcome.stdout))


def gives(*areas: float, within: float = 1e-3) -> Check:
    return lambda outcome: np.testing.assert_allclose(answer(outcome), areas, rtol=0, atol=within, equal_nan=True)


def ends(status: int, message: str = "") -> Check:
    def check(outcome: Outcome) -> None:
        assert outcome.returncode == status, outcome
        assert message in outcome.stdout + outcome.stderr

    return check


def raises(message: str) -> Check:
    return ends(1, message)


def misses(spheres: Spheres, by_over: float) -> Check:
    def check(outcome: Outcome) -> None:
        assert by_over < np.abs(answer(outcome) - spheres.right).max() < 10 * by_over

    return check


def shares_by_rounding(outcome: Outcome) -> None:
    """Every point lies on the twin's surface, so the figure depends on the processor. The fault is in the total."""
    first, second = answer(outcome)
    assert first == second
    assert abs(first + second - SPHERE) > 10


def pair(x: float, y: float = 0.0, z: float = 0.0, right: tuple[float, float] | None = None) -> Spheres:
    return Spheres([ORIGIN, [x, y, z]], [1.7, 1.7], list(right or (SPHERE, SPHERE)))


ORIGIN, SPHERE = [0.0, 0.0, 0.0], 4 * math.pi * 3.1**2
SEGFAULT, ABORT = -signal.SIGSEGV, -signal.SIGABRT

BONDED = pair(1.5, right=(74.989817, 74.989817))
TWINS = pair(0.0, right=(SPHERE, 0.0))
GRAZING = pair(6.19999999)
DISTANT = pair(7e3, 7e3, 7e3)
LONE = Spheres([ORIGIN], [1.7], [SPHERE])
NO_PROBE = Spheres([ORIGIN], [1.7], [36.316811], probe=0.0)
POINTS = Spheres([ORIGIN, [3.0, 1.0, 0.0]], [0.0, 0.0], [0.0, 0.0], probe=0.0)
CONCENTRIC = Spheres([ORIGIN, ORIGIN], [2.2, 1.0], [162.860163, 0.0])
ONE_CIRCLE = Spheres([[-4.0, 0.0, 0.0], ORIGIN, [4.0, 0.0, 0.0]], [3.6, 1.6, 3.6], [282.743339, 0.0, 282.743339])
ONE_POINT = Spheres([list(site) for site in product([0.0, 4.0], repeat=3)], [12**0.5 - 1.4] * 8, [65.296777] * 8)
PAIR_AND_DISTANT = Spheres([*BONDED.xyz, [1e5, 1e5, 1e5]], [1.7] * 3, [*BONDED.right, SPHERE])
FIVE_OF_1OR4 = Spheres(
    [
        [43.539, 91.806, 5.922],
        [43.137, 90.888, 5.195],
        [44.761, 93.103, 3.22],
        [41.618, 93.383, 3.965],
        [42.559, 91.434, 2.125],
    ],
    [1.7, 1.52, 1.52, 1.55, 1.55],
    [52.7280726, 32.6719377, 54.0742160, 52.7712634, 54.5105936],  # a million slices agree to 1e-7
)
FAR_OUT = Spheres(
    np.add([ORIGIN, [2.6108, -0.1365, 2.5507], [3.3171, 1.0649, 3.1827], [-0.3917, 0.8472, 2.8978]], 5e5).tolist(),
    [1.52, 1.7, 1.7, 1.55],
    [68.94543834, 43.65269607, 68.56595478, 60.55975663],
)

FINDINGS: list[tuple[str, str, Spheres, dict[str, object], Check]] = [
    ("voronotalt", "lone", LONE, {}, raises("RuntimeError: No contacts constructed")),
    ("voronotalt", "grazing", GRAZING, {}, gives(0, 0)),
    ("voronotalt", "one-circle", ONE_CIRCLE, {}, gives(251.327, 0, 251.327)),
    ("voronotalt", "one-point", ONE_POINT, {}, gives(*[0] * 8)),
    ("voronotalt", "distant", DISTANT, {}, ends(ABORT, "bad_alloc")),
    ("voronotalt", "more-distant", pair(2e4, 2e4, 2e4), {}, ends(ABORT, "length_error")),
    ("voronotalt", "pair-and-distant", PAIR_AND_DISTANT, {}, ends(SEGFAULT)),
    ("voronotalt", "five-of-1or4", FIVE_OF_1OR4, {}, misses(FIVE_OF_1OR4, by_over=2e-5)),
    ("voronotalt", "far-out", FAR_OUT, {}, misses(FAR_OUT, by_over=1e-6)),
    ("freesasa", "twins", TWINS, {}, gives(math.nan, math.nan)),
    ("freesasa", "distant", DISTANT, {}, raises("Exception: Error calculating SASA")),
    ("freesasa", "points", POINTS, {}, ends(SEGFAULT)),
    ("freesasa", "apart-by-points", pair(30.0), {"algorithm": "ShrakeRupley"}, ends(SEGFAULT)),
    ("zsasa", "twins", TWINS, {}, shares_by_rounding),
    ("zsasa", "twins-in-float32", TWINS, {"precision": "f32"}, shares_by_rounding),
    ("zsasa", "no-probe", NO_PROBE, {}, raises("ValueError: probe_radius must be positive")),
    ("rust-sasa-python", "twins", TWINS, {}, gives(SPHERE, SPHERE)),
    ("rust-sasa-python", "distant", DISTANT, {}, ends(ABORT, "memory allocation of")),
    ("rust-sasa-python", "more-distant", pair(2e5, 2e5, 2e5), {}, raises("PanicException: index out of bounds")),
    ("rust-sasa-python", "points", POINTS, {}, raises("PanicException: index out of bounds")),
    ("mdtraj", "twins", TWINS, {}, ends(1, "QUITTING NOW")),
    ("mdtraj", "concentric", CONCENTRIC, {}, ends(1, "QUITTING NOW")),
    ("mdtraj", "tenth-frame", LONE, {"frames": 10}, gives(120.915)),
    ("biotite", "twins", TWINS, {}, gives(SPHERE, SPHERE)),
    ("biotite", "concentric", CONCENTRIC, {}, gives(162.860, 72.382)),
    ("biotite", "distant", DISTANT, {}, raises("MemoryError: Unable to allocate")),
]


@pytest.mark.parametrize(
    ("peer", "spheres", "options", "check"),
    [pytest.param(peer, *rest, id=f"{peer}-{name}") for peer, name, *rest in FINDINGS],
)
def test_finding(peer, spheres, options, check):
    np.testing.assert_allclose(exact.areas(spheres.xyz, spheres.radii, spheres.probe), spheres.right, rtol=0, atol=1e-6)
    check(call(peer, spheres, **options))


@pytest.mark.parametrize("peer", VERSIONS)
def test_the_same_call_is_right_on_a_bonded_pair(peer):
    """So no finding comes from the call itself or from the cap."""
    gives(*BONDED.right, within=1.0)(call(peer, BONDED))


def test_the_page_names_these_versions():
    page = (Path(__file__).parents[3] / "docs" / "peers.md").read_text(encoding="utf-8")
    assert [peer for peer, version in VERSIONS.items() if f"`{peer}` {version} " not in page] == []
