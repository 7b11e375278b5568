"""The method `sasa`."""

import numpy as np

from molgauge.catalog import files, models, motions
from molgauge.catalog.surface import degenerate, ordinary, transforms
from molgauge.catalog.surface.judges import Exact, Points, Slices
from molgauge.catalog.surface.laws import LAWS
from molgauge.catalog.surface.likely import likely_classes
from molgauge.catalog.surface.molecules import WATER, assembly
from molgauge.catalog.surface.shrink import shrink
from molgauge.catalog.surface.survey import survey
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.implementation import ANGSTROMS_PER_UNIT, Implementation, peer
from molgauge.declare.judge import MeanError
from molgauge.declare.method import Method, Workload
from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.surface import exact

POINTS, POINTS_32, SLICES = Accuracy("points", 960), Accuracy("points", 960, float32=True), Accuracy("slices", 20)
LEARNED = Accuracy("tolerance", 0.1)  # Å²


def _plain(name: str, module: str, accuracy: Accuracy) -> Implementation:
    return Implementation(name, f"molgauge.reference.surface.{module}:areas", accuracy, role="plain")


def on_gpu(name: str, function: str, accuracy: Accuracy | None = None) -> Implementation:
    target = f"molgauge.implementations.surface.cuda:{function}"
    return Implementation(name, target, accuracy or Accuracy(), role="tuned", device="cuda")


def _neural(name: str, function: str, device: str) -> Implementation:
    target = f"molgauge.implementations.surface.neural:{function}"
    return Implementation(name, target, LEARNED, role="tuned", requires="torch", distribution="torch", device=device)


def _peer(name: str, accuracy: Accuracy, *package: str) -> Implementation:
    return peer(name, f"molgauge.implementations.surface.peers.{name.replace('-', '_')}:areas", accuracy, *package)


sasa = Method(
    "sasa",
    "Solvent-accessible surface area of each atom",
    reference=exact.areas,
    quick_reference=lambda *args: survey(*args).areas,
    shape=lambda xyz, radii, probe: (len(xyz),),
    inputs=(*ordinary.SMALL, *degenerate.DEGENERATE, *ordinary.LARGE, *degenerate.INVALID),
    degenerate=lambda *args: survey(*args).degenerate,
    laws=LAWS,
    variations=transforms.variations,
    disguise=transforms.disguise,
    shrink=shrink,
    classes={"exact": Exact, "points": Points, "slices": Slices, "tolerance": MeanError},
    likely_classes=likely_classes,
    workloads={
        "proteins": Workload(
            "bundled protein chains packed together, with Bondi's radii and a probe of 1.4 Å",
            lambda atoms: (*assembly(bundled_proteins(), atoms), WATER),
            sizes=(609, 5_000, 50_000),
        )
    },
    implementations=(
        Implementation("cpu", "molgauge.implementations.surface.cpu:areas", role="tuned"),
        Implementation("cpu-points", "molgauge.implementations.surface.cpu.points:areas", POINTS, role="tuned"),
        on_gpu("cuda", "areas"),
        on_gpu("cuda-points", "point_areas", POINTS),
        _neural("neural", "areas", "cpu"),
        _neural("neural-cuda", "cuda_areas", "cuda"),
        _plain("reference", "exact", Accuracy()),
        _plain("shrake-rupley", "shrake_rupley", POINTS),
        _plain("lee-richards", "lee_richards", SLICES),
        _peer("voronota-lt", Accuracy(), "voronotalt"),
        _peer("freesasa", SLICES),
        _peer("zsasa", POINTS_32),
        _peer("rustsasa", POINTS_32, "rust_sasa_python", "rust-sasa-python"),
        _peer("mdtraj", POINTS_32),
        _peer("biotite", POINTS_32),
    ),
    files=files.spheres,
    starter=Implementation("starter", "molgauge.catalog.surface.starter:areas", Accuracy("points", 200)),
    models=models.SASA,
    item="atom",
    unit="Å²",
    dimensions={"xyz": 1, "radii": 1, "probe": 1, "result": 2},
    synonyms={
        "xyz": motions.OTHER_NAMES,
        "radii": ("radius", "r", "rad", "vdw"),
        "probe": ("solvent", "water"),
    },
    added_to={"probe": "radii"},
    factors={
        0.01: 'the areas are in nm²: multiply by 100, or declare length-unit = "nm"',
        100.0: "the areas were converted from nm² although they were in Å²",
        ANGSTROMS_PER_UNIT["bohr"] ** -2: "the areas are in bohr²",
        1 / (4 * np.pi): "a factor of 4π is missing",
        1 / np.pi: "a factor of π is missing",
        3.14 / np.pi: "π is taken as 3.14",
        3.1416 / np.pi: "π is taken as 3.1416",
        3.14159 / np.pi: "π is taken as 3.14159",
    },
)
