"""The twenty amino acids, numbered from 0, and the other residues that stand for them."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

LETTERS = "ARNDCQEGHILKMFPSTWYV"
NAMES = (
    *("ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU", "GLY", "HIS", "ILE"),
    *("LEU", "LYS", "MET", "PHE", "PRO", "SER", "THR", "TRP", "TYR", "VAL"),
)
CODES = {name: code for names in (LETTERS, NAMES) for code, name in enumerate(names)}
NO_PARENT = -1

# Force fields' names for states of protonation.
_STATES = {
    "ARG": "ARN ARGN",
    "ASN": "ASN1",
    "ASP": "ASH ASPH ASPP",
    "CYS": "CYX CYM CYSH CYS1 CYS2",
    "GLU": "GLH GLUH GLUP",
    "HIS": "HID HIE HIP HSD HSE HSP HISD HISE HISH HISA HISB HIS1",
    "LYS": "LYN LYP LSN LYSH LYSN",
}
# The archive's name for each of those, and for Amber's ends of a chain, such as NALA.
STANDARD_NAMES = {
    end + name: standard
    for standard in NAMES
    for name in (standard, *_STATES.get(standard, "").split())
    for end in (("", "N", "C") if len(name) == 3 else ("",))
}
_PARENTS = STANDARD_NAMES | {"MSE": "MET", "SEC": "CYS", "PYL": "LYS"}


def codes_of(residue_types: ArrayLike) -> NDArray[Any]:
    """Turn one- and three-letter names, or one string of letters, into codes. Leave numbers as they are.

    >>> codes_of(["A", "arg", "MSE"]).tolist(), codes_of("ARM").tolist()
    ([0, 1, 12], [0, 1, 12])
    """
    given = np.asarray(list(residue_types) if isinstance(residue_types, str) else residue_types)
    if given.dtype == object:  # as pandas holds text
        given = np.array(given.tolist())
    if given.dtype.kind not in "US" or given.ndim != 1:
        return given
    names = [name.strip().upper() for name in given.astype(np.str_).tolist()]
    codes = [CODES[name] if name in CODES else _parent(name) for name in names]
    if NO_PARENT in codes:
        row = codes.index(NO_PARENT)
        raise ValueError(
            f"residue_types[{row}] is {names[row]!r}: not one of {LETTERS}, nor a known modification of one"
        )
    return np.array(codes, dtype=np.int64)


def parent_codes(residue_names: ArrayLike) -> NDArray[np.int64]:
    """Return the code of each residue, or of the amino acid that it is a modification of, or else `NO_PARENT`.

    >>> parent_codes(["ALA", "MSE", "HSD"]).tolist()
    [0, 12, 8]
    """
    names, name_of_row = np.unique(np.asarray(residue_names, dtype=np.str_), return_inverse=True)
    return np.array([_parent(name) for name in names.tolist()], dtype=np.int64)[name_of_row]


@cache
def _parent(name: str) -> int:
    if name in _PARENTS:
        return CODES[_PARENTS[name]]
    import gemmi

    known = gemmi.find_tabulated_residue(name)
    return CODES.get(known.one_letter_code.upper(), NO_PARENT) if known and known.is_amino_acid() else NO_PARENT
