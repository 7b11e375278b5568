"""Selections, in the part of PyMOL's language that FreeSASA reads too: `chain A and not resn GLY+ALA`."""

import re
from collections import deque
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from molgauge.formats.structure import Kind, Mask, Structure
from molgauge.tools.atoms.names import is_hydrogen, is_main_chain, standard_names

Selection = Callable[[Structure], Mask]

RESIDUE_RANGE = re.compile(r"(-?\d+)([A-Za-z]?)(?:([-:])(?:(-?\d+)([A-Za-z]?))?)?")
NAME_FIELDS = {"resn": 0, "name": 1, "symbol": 2, "elem": 2}  # their places in `Names`


def main_chain(atoms: Structure) -> Mask:
    return atoms.each(is_main_chain) & (atoms.of(Kind.POLYMER))


CLASSES: dict[str, Selection] = {
    "all": lambda atoms: np.ones(len(atoms), bool),
    **{kind.name.lower(): partial(Structure.of, kind=kind) for kind in Kind},
    "backbone": main_chain,
    "sidechain": lambda atoms: (atoms.of(Kind.POLYMER)) & ~main_chain(atoms),
    "hydrogen": lambda atoms: atoms.each(is_hydrogen),
}


@cache
def selection(text: str) -> Selection:
    """Return the function that finds the atoms, or raise `ValueError` if the text cannot be read."""
    words = deque(re.findall(r"[()]|[^\s()]+", re.sub(r"\s*([+,])\s*", "+", text)))
    try:
        found = _either(words)
        if words:
            raise ValueError(f"{words[0]!r} should be 'and' or 'or'")
    except IndexError:
        raise ValueError(f"the selection {text!r} ends too soon") from None
    except RecursionError:
        raise ValueError("the selection is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"in the selection {text!r}, {error}") from None
    return found


def _either(words: deque[str]) -> Selection:
    return _joined(words, "or", np.logical_or, lambda words: _joined(words, "and", np.logical_and, _term))


def _joined(words: deque[str], word: str, join: np.ufunc, part: Callable[[deque[str]], Selection]) -> Selection:
    parts = [part(words)]
    while words and words[0].lower() == word:
        words.popleft()
        parts.append(part(words))
    return lambda atoms: join.reduce([each(atoms) for each in parts])


def _term(words: deque[str]) -> Selection:
    word = words.popleft().lower()
    if word == "not":
        inner = _term(words)
        return lambda atoms: ~inner(atoms)
    if word == "(":
        inner = _either(words)
        if (closing := words.popleft()) != ")":
            raise ValueError(f"{closing!r} should be ')'")
        return inner
    if word in CLASSES:
        return CLASSES[word]
    if word not in ("chain", "resi", *NAME_FIELDS):
        raise ValueError(f"{word!r} is none of chain, resi, {', '.join([*NAME_FIELDS, *CLASSES])}, not")
    values = words.popleft().split("+")
    if word == "chain":
        return lambda atoms: np.isin(atoms.chains, values)
    if word == "resi":
        ranges = [_residues(value) for value in values]
        return lambda atoms: np.logical_or.reduce([each(atoms) for each in ranges])
    wanted, place = {value.upper() for value in values}, NAME_FIELDS[word]
    return lambda atoms: atoms.each(lambda names: bool({names[place].upper(), standard_names(names)[place]} & wanted))


def _residues(text: str) -> Selection:
    if not (found := RESIDUE_RANGE.fullmatch(text.replace("\\", ""))):
        raise ValueError(f"{text!r} is no residue number, or range such as 10-20")
    first, first_code, is_range, last, last_code = found.groups("")
    if not is_range:
        last, last_code = first, first_code

    def inside(atoms: Structure) -> Mask:
        numbers, codes = atoms.residue_numbers, atoms.insertion_codes
        after = (numbers > int(first)) | ((numbers == int(first)) & (codes >= first_code.upper()))
        if not last:
            return after
        last_inside = codes <= last_code.upper() if last_code or not is_range else True
        return after & ((numbers < int(last)) | ((numbers == int(last)) & last_inside))

    return inside
