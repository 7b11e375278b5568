"""What the archive and the common force fields call residues and atoms."""

import re
from functools import cache

import gemmi

from molgauge.formats.amino_acids import NAMES, STANDARD_NAMES
from molgauge.formats.structure import Names


def _each(groups: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in groups.items() for name in names.split()}


AMINO_ACIDS = frozenset(NAMES)
NUCLEOTIDES = frozenset("A C G U T I DA DC DG DT DU DI".split())
END_CAPS = "NME", "NMA", "NH2", "NHE"
CAPS = frozenset(["ACE", "FOR", *END_CAPS])
TRACE_ATOMS = "CA", "P"
WATER_BEADS = frozenset("W WF WN PW SW TW WT4".split())
WATERS = WATER_BEADS | frozenset(
    "HOH DOD WAT H2O D2O OH2 SOL TIP TIP2 TIP3 TIP4 TIP5 TIP3P TIP4P TIP5P TP3 TP3M TP4 TP4E TP5 T3P T4P T4E T5P "
    "SPC SPCE OPC OPC3 HO4 HO5 SWM4 SWM6".split()
)
NOBLE_GASES = "HE", "NE", "AR", "KR", "XE"
SEVERAL_ATOM_IONS = frozenset("SO4 PO4 NO3 CO3 NH4 OH H3O".split())
ION_ELEMENTS = _each({"Na": "SOD", "K": "POT", "Cl": "CLA", "Ca": "CAL C0", "Cs": "CES", "Li": "LIT", "Rb": "RUB"})
ION_ELEMENTS |= {"BAR": "Ba", "IOD": "I"}
HALOGENS = "F", "Cl", "Br", "I"

RESIDUE_SYNONYMS = STANDARD_NAMES | {"ADE": "A", "CYT": "C", "GUA": "G", "URA": "U", "THY": "DT"}
AMINO_ATOM_SYNONYMS = _each({"O": "OT1 OC1 O1 1OCT", "OXT": "OT2 OC2 O2 OT 2OCT"})
NUCLEIC_ATOM_SYNONYMS = {"O1P": "OP1", "O2P": "OP2", "O3P": "OP3", "C5M": "C7"}
MAIN_CHAIN = frozenset("N CA C O OXT P OP1 OP2 OP3 O5' C5' C4' O4' C3' O3' C2' C1' BB".split())


@cache
def standard_residue(name: str) -> str:
    """Return the archive's name for a residue that a force field names by its protons or its place in the chain.

    >>> [standard_residue(name) for name in ("HSD", "NALA", "DA5", "RU", "HEM")]
    ['HIS', 'ALA', 'DA', 'U', 'HEM']
    """
    name = name.upper()
    if found := re.fullmatch(r"(?:R?([ACGU])|(D[ACGT]))[35N]?", name):
        return found[1] or found[2]
    return RESIDUE_SYNONYMS.get(name, name)


@cache
def standard_names(names: Names) -> Names:
    residue, atom = standard_residue(names.residue), names.atom.upper().replace("*", "'")
    if residue in AMINO_ACIDS:
        atom = "CD1" if (residue, atom) == ("ILE", "CD") else AMINO_ATOM_SYNONYMS.get(atom, atom)
    elif residue in WATERS and names.element == "O":
        residue, atom = "HOH", "O"
    elif residue in NUCLEOTIDES:
        atom = NUCLEIC_ATOM_SYNONYMS.get(atom, atom)
    return Names(residue, atom, names.element)


@cache
def is_monomer(residue: str) -> bool:
    """Return whether a residue is a known amino acid or nucleotide, modified or not."""
    known = gemmi.find_tabulated_residue(standard_residue(residue))
    return known.is_amino_acid() or known.is_nucleic_acid() or standard_residue(residue) in NUCLEOTIDES


@cache
def is_main_chain(names: Names) -> bool:
    return standard_names(names).atom in MAIN_CHAIN


def is_hydrogen(names: Names) -> bool:
    return names.element in ("H", "D")


@cache
def symbol(text: str) -> str:
    """Return the element with this symbol, in any case, or nothing."""
    found = gemmi.Element(text) if text.isalpha() and len(text) <= 2 else gemmi.Element(0)
    return found.name if found.atomic_number else ""


@cache
def forms_ions(element: str) -> bool:
    return element in HALOGENS or (bool(element) and gemmi.Element(element).is_metal)


def ion_element(names: Names) -> str:
    """Return the element of an atom that its names show to be a lone ion, such as SOD in SOD or NA in NA+."""
    residue, atom = (_ion_named(name.upper()) for name in names[:2])
    return atom if atom == residue or names.residue.upper() == "ION" else ""


@cache
def _ion_named(name: str) -> str:
    element = ION_ELEMENTS.get(name) or ION_ELEMENTS.get(bare := name.rstrip("+-0123456789")) or symbol(bare)
    return element if forms_ions(element) and name not in WATERS else ""
