"""The solvation energy Σ σᵢAᵢ, and its forces."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.surface.cpu import derivatives
from molgauge.reference.arrays import Floats

# In kcal/mol/Å², for heavy atoms, from D. Eisenberg and A. D. McLachlan, "Solvation energy in protein folding and
# binding", Nature 319, 199 (1986).
EISENBERG_MCLACHLAN: Mapping[str, float] = MappingProxyType(
    {"C": 0.016, "N": -0.006, "O": -0.006, "S": 0.021, "O-": -0.024, "N+": -0.050}
)
# The atoms that share a side chain's charge at pH 7. Giving it to the more exposed one would put kinks in the energy.
CHARGED = {
    "ASP": ("O-", ("OD1", "OD2")),
    "GLU": ("O-", ("OE1", "OE2")),
    "LYS": ("N+", ("NZ",)),
    "ARG": ("N+", ("NH1", "NH2")),
}


class Solvation(NamedTuple):
    """In kcal/mol and Å, if the parameters are."""

    energy: float
    forces: Floats  # [n, 3]: minus the energy's gradient
    areas: Floats  # [n]


def solvation(
    xyz: ArrayLike, radii: ArrayLike, probe: float, sigmas: ArrayLike, threads: int | None = None
) -> Solvation:
    """Return the energy Σ σᵢAᵢ, its forces and the areas, for each atom's solvation parameter in `sigmas[n]`.

    >>> round(solvation([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4, [0.016, 0.016]).energy, 6)
    2.399674
    """
    if np.shape(sigmas) != np.shape(radii):
        raise ValueError(
            f"sigmas must have a number for each atom, as radii do: their shapes are {np.shape(sigmas)} and "
            f"{np.shape(radii)}. `solvation_parameters` makes them from a table"
        )
    areas, gradient, _ = derivatives(xyz, radii, probe, sigmas, threads)
    return Solvation(float(np.sum(areas * np.asarray(sigmas))), -gradient, areas)


def solvation_parameters(
    elements: Iterable[str],
    atom_names: Iterable[str],
    residue_names: Iterable[str],
    table: Mapping[str, float] = EISENBERG_MCLACHLAN,
) -> Floats:
    """Return each atom's σ from a table by element, in which "O-" and "N+" are the atoms of charged side chains.

    >>> solvation_parameters(["C", "N", "O"], ["CA", "NZ", "OD1"], ["LYS", "LYS", "ASP"]).round(3).tolist()
    [0.016, -0.05, -0.015]
    """
    columns = [list(column) for column in (elements, atom_names, residue_names)]
    if len({*map(len, columns)}) > 1:
        raise ValueError("there are {} elements, {} atom names and {} residue names".format(*map(len, columns)))
    rows = zip(*columns, strict=True)
    sigmas = np.array([solvation_parameter(element, name, residue, table) for element, name, residue in rows], float)
    for atom in np.flatnonzero(np.isnan(sigmas)):
        kind = next(kind for kind in _kinds(*(column[atom] for column in columns)) if kind not in table)
        raise ValueError(f"no solvation parameter for {kind!r} of atom {atom}; the table has {', '.join(table)}")
    return sigmas


def solvation_parameter(
    element: str, name: str, residue: str, table: Mapping[str, float] = EISENBERG_MCLACHLAN
) -> float:
    """Return one atom's σ, or NaN if the table lacks it."""
    kinds = _kinds(element, name, residue)
    return sum(table.get(kind, np.nan) for kind in kinds) / len(kinds)


def _kinds(element: str, name: str, residue: str) -> list[str]:
    kinds = [element.strip().capitalize()]
    ion, sharing = CHARGED.get(residue.strip().upper(), ("", ()))
    return [ion, *kinds * (len(sharing) - 1)] if name.strip().upper() in sharing else kinds
