"""Each atom's element, from the file or from its name. A coarse-grained bead has none."""

import re
from dataclasses import replace
from functools import cache

import gemmi
import numpy as np

from molgauge.formats.structure import Mask, Names, Structure
from molgauge.tools.atoms.names import CAPS, WATERS, ion_element, is_monomer, symbol

VIRTUAL = "-"  # the "element" of a site that carries only a charge or a mass
MARTINI_BEAD = re.compile(r"BB\d*|SC\d+|BAS")
MARTINI_WATERS = "W", "WF", "WN", "PW", "SW", "TW", "WT4"
VIRTUAL_SITE = re.compile(r"(LP|EP)\w*|MW\d?|DUM\w*")
LIGHT = "CNOHSPFID"
# Symbols that seldom begin the name of a lighter atom, as CA, CD, NE and HG do.
PLAIN_SYMBOLS = frozenset("CL BR FE ZN MG MN SE SI LI AL CU NI PT RU IR AU AG MO".split())
NUMBERED_NAME = re.compile(r"[CNOHS][A-Z]\d+")  # as CD1 and HG21 are
NOBLE_GASES = "HE", "NE", "AR", "KR", "XE"
LONGEST_BOND = 2.1  # Å, between the atoms of an organic molecule
FEWEST_BEADS = 4  # fewer atoms with no bond among them are no evidence


def with_elements(model: Structure) -> Structure:
    if not model.names[0].residue and (labelled := _labelled_by_elements(model)):
        return replace(model, names=labelled)
    names = tuple(map(_with_element, model.names))
    if names == model.names:
        return model
    guessed = np.array([not old.element and _may_be_bead(new) for old, new in zip(model.names, names, strict=True)])
    model = replace(model, names=names)
    if not guessed.any():
        return model
    beads = zip(names, _unbonded(model, guessed), strict=True)
    return replace(model, names=tuple(each._replace(element="") if is_bead else each for each, is_bead in beads))


def is_virtual(names: Names) -> bool:
    return names.element == VIRTUAL


@cache
def _with_element(names: Names) -> Names:
    residue, atom = names.residue.upper(), names.atom.upper()
    if residue in MARTINI_WATERS or (MARTINI_BEAD.fullmatch(atom) and (is_monomer(residue) or names.element != "Sc")):
        return names._replace(element="")  # whatever element a converter guessed
    if names.element == "X":
        return names._replace(element=VIRTUAL if _names_virtual_site(residue, atom) else "")
    return names._replace(element=symbol(names.element) or _named_element(names, residue, atom))


def _named_element(names: Names, residue: str, atom: str) -> str:
    if _names_virtual_site(residue, atom):
        return VIRTUAL
    if ion := ion_element(names):
        return ion
    letters = re.match(r"\d*([A-Z]*)", atom)[1]  # type: ignore[index]
    is_known = is_monomer(residue) or residue in WATERS or residue in CAPS
    if letters[:2] in PLAIN_SYMBOLS and (len(letters) == 2 or letters[:2] in ("CL", "BR", "FE")):
        return letters[:2].capitalize()
    if letters == residue and letters in NOBLE_GASES:
        return letters.capitalize()
    if letters[:1] and letters[0] in LIGHT and (is_known or letters[0] != "D") and residue != "UNX":
        return letters[0]
    return ""


def _names_virtual_site(residue: str, atom: str) -> bool:
    return bool(VIRTUAL_SITE.fullmatch(atom)) or (atom[:1] == "M" and (residue in WATERS or is_monomer(residue)))


def _labelled_by_elements(model: Structure) -> tuple[Names, ...]:
    """Read labels that stand alone, as in an XYZ file, as symbols or atomic numbers, unless they are atoms' names."""
    labels = {names.atom for names in model.names}
    if {"N", "CA", "C"} <= labels or labels == {"CA"}:
        return ()
    named = []
    for names in model.names:
        number = int(names.atom) if names.atom.isdecimal() else 0
        element = gemmi.Element(number).name if 0 < number < 119 else symbol(names.atom.rstrip("0123456789+-"))
        if not element or (NUMBERED_NAME.fullmatch(names.atom) and names.atom[:2] not in PLAIN_SYMBOLS):
            return ()
        named.append(names._replace(element=element))
    return tuple(named)


def _may_be_bead(names: Names) -> bool:
    """A lone ion, a water's oxygen and the atoms of a trace have no bonds either."""
    is_trace = is_monomer(names.residue) and names.atom.upper() in ("CA", "P")
    return not (
        is_trace
        or names.element in ("", VIRTUAL)
        or names.residue.upper() in {*WATERS, *NOBLE_GASES}
        or ion_element(names)
    )


def _unbonded(model: Structure, suspects: Mask) -> Mask:
    """Return which of the suspected names belong to residues whose atoms mostly lie too far apart to be bonded."""
    nearest = np.full(len(model), np.inf)
    for step in range(1, 5):  # a bonded atom is listed close by, as a rule
        apart = np.linalg.norm(model.xyz[step:] - model.xyz[:-step], axis=1)
        for end in nearest[step:], nearest[:-step]:
            np.minimum(end, apart, out=end)
    _, sorts = np.unique([names.residue for names in model.names], return_inverse=True)
    atoms = suspects[model.types]
    counts = np.bincount(sorts[model.types[atoms]], minlength=len(sorts))
    bonded = np.bincount(sorts[model.types[atoms]], nearest[atoms] < LONGEST_BOND, len(sorts))
    has_metal = np.bincount(sorts, [gemmi.Element(names.element).is_metal for names in model.names], len(sorts)) > 0
    return suspects & ((counts >= FEWEST_BEADS) & (bonded < counts / 4) & ~has_metal)[sorts]
