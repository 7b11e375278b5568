"""The method `residue-sasa`: each residue's area, from a Cα trace."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from molgauge.catalog import models, motions
from molgauge.catalog.space import placed, turned
from molgauge.catalog.surface.residues import laws, traces
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.files import FileInput
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Domain, InputKind, Tag
from molgauge.declare.method import Method, Workload
from molgauge.declare.symmetry import Changed
from molgauge.formats.amino_acids import NAMES
from molgauge.formats.structure import SUFFIXES
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.surface import residues
from molgauge.tools.surface.learning.examples import Trace


def _moved(rng: Generator, domain: Domain, ca_xyz: Floats, residue_types: Indices) -> Args:
    return placed(domain, turned(rng, ca_xyz) + rng.uniform(-20, 20, 3)), residue_types.copy()


def _kind(name: str, stock: Callable[[], Sequence[Trace]], count: int, tags: Tag) -> InputKind:
    def draw(rng: Generator, domain: Domain) -> Iterator[Args]:
        for chosen in rng.permutation(len(stock()))[:count]:
            yield _moved(rng, domain, *stock()[chosen][:2])

    return InputKind(name, draw, tags | Tag.REALISTIC)


def _variations(rng: Generator, domain: Domain, ca_xyz: Floats, residue_types: Indices) -> Iterator[tuple[str, Args]]:
    yield "the residues in reverse", (ca_xyz[::-1].copy(), residue_types[::-1].copy())
    yield "one residue mutated", (ca_xyz, np.append(residue_types[:-1], (residue_types[-1:] + 10) % len(NAMES)))
    yield "the chain swollen by 1%", (placed(domain, 1.01 * ca_xyz), residue_types)


KINDS = (
    _kind("a protein", traces.chains, 4, Tag.TYPICAL),
    _kind("a protein with gaps", traces.broken, 2, Tag.TYPICAL),
    _kind("a short peptide", traces.peptides, 5, Tag.EDGE),
    _kind("several chains", lambda: [traces.packed(1_000)], 1, Tag.COSTLY | Tag.RACY),
    _kind("a large complex", lambda: [traces.packed(5_000)], 1, Tag.COSTLY),
)

residue_sasa = Method(
    "residue-sasa",
    "Solvent-accessible surface area of each residue, from its Cα and its type (0 to 19: ARNDCQEGHILKMFPSTWYV)",
    reference=residues.areas,
    answer="any",
    known_answer=traces.exact_areas,
    shape=lambda ca_xyz, residue_types: (len(ca_xyz),),
    inputs=KINDS,
    laws=laws.LAWS,
    variations=_variations,
    disguise=lambda rng, domain, *args: Changed(_moved(rng, domain, *args), "after a rigid motion"),
    likely_classes=laws.likely_classes,
    label=lambda index, ca_xyz, residue_types: f"residue {index} ({NAMES[residue_types[index]]})",
    workloads={
        "proteins": Workload(
            "the traces of bundled protein chains, packed together",
            lambda size: traces.packed(size)[:2],
            sizes=traces.PACKED_SIZES,
        )
    },
    implementations=(
        Implementation("cpu", "molgauge.implementations.surface.calpha:areas", Accuracy("tolerance", 10), role="tuned"),
        Implementation(
            "reference", "molgauge.reference.surface.residues:areas", Accuracy("tolerance", 18), role="plain"
        ),
    ),
    starter=Implementation("starter", "molgauge.catalog.surface.residues.starter:areas", Accuracy("tolerance", 25)),
    files=FileInput(SUFFIXES, traces.from_file),
    models=models.RESIDUE_SASA,
    item="residue",
    unit="Å²",
    dimensions={"ca_xyz": 1, "result": 2},
    synonyms={"ca_xyz": ("xyz", "ca", *motions.OTHER_NAMES), "residue_types": ("types", "residues", "sequence", "seq")},
)
