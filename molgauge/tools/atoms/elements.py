"""Each atom's element, from the file or from its name. A coarse-grained bead has none."""

import re
from dataclasses import replace
from functools import cache

import gemmi
import numpy as np

from molgauge.formats.structure import Names, Structure
from molgauge.tools.atoms.beads import unbonded
from molgauge.tools.atoms.names import CAPS, NOBLE_GASES, WATER_BEADS, WATERS, ion_element, is_monomer, symbol

VIRTUAL = "-"  # the "element" of a site that carries only a charge or a mass
MARTINI_BEAD = re.compile(r"BB\d*|SC\d+|BAS")
VIRTUAL_SITE = re.compile(r"(LP|EP)\w*|MW\d?|DUM\w*")
LIGHT = "CNOHSPFID"
# Symbols that seldom begin the name of a lighter atom, as CA, CD, NE and HG do.
PLAIN_SYMBOLS = frozenset("CL BR FE ZN MG MN SE SI LI AL CU NI PT RU IR AU AG MO".split())
NUMBERED_NAME = re.compile(r"[CNOHS][A-Z]\d+")  # as CD1 and HG21 are


def with_elements(model: Structure) -> Structure:
    given = (not model.names[0].residue and _labelled_by_elements(model)) or model.names
    names = tuple(map(_with_element, given))
    model = model if names == model.names else replace(model, names=names)
    beads = unbonded(model, np.array([not each.element for each in given]))
    if not beads.any():
        return model
    return replace(model, names=tuple(each._replace(element="") if beads[k] else each for k, each in enumerate(names)))


def is_virtual(names: Names) -> bool:
    return names.element == VIRTUAL


@cache
def _with_element(names: Names) -> Names:
    residue, atom = names.residue.upper(), names.atom.upper()
    if residue in WATER_BEADS or (MARTINI_BEAD.fullmatch(atom) and (is_monomer(residue) or names.element != "Sc")):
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
    are_types = labels == {str(number + 1) for number in range(len(labels))}  # as LAMMPS writes them
    if are_types or {"N", "CA", "C"} <= labels or labels == {"CA"}:
        return ()
    named = []
    for names in model.names:
        number = int(names.atom) if names.atom.isdecimal() else 0
        element = gemmi.Element(number).name if 0 < number < 119 else symbol(names.atom.rstrip("0123456789+-"))
        if not element or (NUMBERED_NAME.fullmatch(names.atom) and names.atom[:2] not in PLAIN_SYMBOLS):
            return ()
        named.append(names._replace(element=element))
    return tuple(named)
