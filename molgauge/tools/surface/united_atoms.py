"""Radii in Å for heavy atoms that stand for their hydrogens too, by the names of standard residues and atoms.

ProtOr is from J. Tsai, R. Taylor, C. Chothia and M. Gerstein, J. Mol. Biol. 290, 253 (1999). NACCESS's set goes back to
C. Chothia, J. Mol. Biol. 105, 1 (1976). Both give every atom the radius that FreeSASA 2 gives it.
"""

from functools import cache
from math import nan

from molgauge.formats.structure import Names
from molgauge.tools.atoms.names import NUCLEOTIDES, standard_names

# By their bonds: a carbon with four, with three and no hydrogen, or with three and one; an oxygen with one or two.
TETRAHEDRAL, TRIGONAL, AROMATIC, CARBONYL, HYDROXYL = "C4", "C3", "C3H", "O1", "O2"
PROTOR = {TETRAHEDRAL: 1.88, TRIGONAL: 1.61, AROMATIC: 1.76, CARBONYL: 1.42, HYDROXYL: 1.46}
PROTOR |= {"N": 1.64, "S": 1.77, "P": 1.80, "Se": 1.90}
NACCESS = {TETRAHEDRAL: 1.87, TRIGONAL: 1.76, AROMATIC: 1.76, "N": 1.65, "O": 1.40, "S": 1.85, "P": 1.90, "Se": 1.80}
NACCESS_NUCLEIC = {"C": 1.80, "N": 1.60}
NACCESS_AMMONIUM = 1.50

# Each residue's atoms. A mark gives the bonds: "=" trigonal or carbonyl, ":" aromatic; none, tetrahedral or hydroxyl.
PEPTIDE = "N CA C= O= OXT"
SIDE_CHAINS = {
    "GLY": "",
    "ALA": "CB",
    "ARG": "CB CG CD NE CZ= NH1 NH2",
    "ASN": "CB CG= OD1= ND2",
    "ASP": "CB CG= OD1= OD2",
    "ASX": "CB CG=",
    "CYS": "CB SG",
    "GLN": "CB CG CD= OE1= NE2",
    "GLU": "CB CG CD= OE1= OE2",
    "GLX": "CB CG CD=",
    "HIS": "CB CG= ND1 CD2: CE1: NE2",
    "ILE": "CB CG1 CG2 CD1",
    "LEU": "CB CG CD1 CD2",
    "LYS": "CB CG CD CE NZ",
    "MET": "CB CG SD CE",
    "MSE": "CB CG SE CE",
    "PHE": "CB CG= CD1: CD2: CE1: CE2: CZ:",
    "PRO": "CB CG CD",
    "PYL": "CB CG CD CE NZ C2= O2= CA2 CB2 CG2 CD2 CE2: N2",
    "SEC": "CB SE",
    "SER": "CB OG",
    "THR": "CB OG1 CG2",
    "TRP": "CB CG= CD1: CD2= NE1 CE2= CE3: CZ2: CZ3: CH2:",
    "TYR": "CB CG= CD1: CD2: CE1: CE2: CZ= OH",
    "VAL": "CB CG1 CG2",
}
SUGAR_PHOSPHATE = "P OP1= OP2 OP3 O5' C5' C4' O4' C3' O3' C2' O2' C1'"
PURINE, PYRIMIDINE = "N1 N3 C4= C5= C6= N7 C8: N9", "N1 C2= O2= N3 C4= C6:"
BASES = {
    "A": f"{PURINE} C2: N6",
    "G": f"{PURINE} C2= N2 O6=",
    "I": f"{PURINE} C2: O6=",
    "C": f"{PYRIMIDINE} C5: N4",
    "U": f"{PYRIMIDINE} C5: O4=",
    "T": f"{PYRIMIDINE} C5= O4= C7",
}
RESIDUES = {residue: f"{PEPTIDE} {atoms}" for residue, atoms in SIDE_CHAINS.items()}
RESIDUES |= {residue: f"{SUGAR_PHOSPHATE} {BASES[residue[-1]]}" for residue in NUCLEOTIDES}
RESIDUES |= {"ACE": "C: O= CH3", "NH2": "N", "HOH": "O"}
ANY_RESIDUE = f"{PEPTIDE} CB {SUGAR_PHOSPHATE}"  # NACCESS knows these in a modified residue too


@cache
def protor_radius(names: Names) -> float:
    """Return the radius, or NaN for an atom that the table lacks.

    >>> protor_radius(Names("HSD", "CE1", "C"))
    1.76
    """
    residue, atom, element = standard_names(names)
    return PROTOR.get(_sort(RESIDUES.get(residue, ""), atom, element), nan)


@cache
def naccess_radius(names: Names) -> float:
    """Return the radius, or NaN for an atom that the table lacks."""
    residue, atom, element = standard_names(names)
    if not (sort := _sort(f"{RESIDUES.get(residue, '')} {ANY_RESIDUE}", atom, element)):
        return nan
    if (residue in NUCLEOTIDES or atom.endswith("'")) and element in NACCESS_NUCLEIC:
        return NACCESS_NUCLEIC[element]
    return NACCESS_AMMONIUM if (residue, atom) == ("LYS", "NZ") else NACCESS[sort if element == "C" else element]


def atoms_of(residue: str) -> list[str]:
    return [atom.rstrip("=:") for atom in RESIDUES[residue].split()]


def _sort(atoms: str, atom: str, element: str) -> str:
    marked = next((each for each in atoms.split() if each.rstrip("=:") == atom), None)
    if marked is None or element != ("Se" if atom == "SE" else atom[0]):
        return ""
    sorts = {"C": {"": TETRAHEDRAL, "=": TRIGONAL, ":": AROMATIC}, "O": {"": HYDROXYL, "=": CARBONYL}}
    return sorts[element][marked[len(atom) :]] if element in sorts else element
