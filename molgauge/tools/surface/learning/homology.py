"""Families of protein sequences, found in the manner of BLAST.

Two sequences that share a short spaced word, in an alphabet of like residues, are compared without gaps around it. If
that scores well they are aligned in full, by Smith and Waterman's method. A family is all that such alignments connect.
The bar for the first comparison rises with the corpus, so each sequence is aligned by chance about as often in any.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.amino_acids import LETTERS
from molgauge.implementations.compiling import kernel, step
from molgauge.reference.arrays import Indices

# The lower triangle, in the order of LETTERS. S. and J. G. Henikoff, Proc. Natl. Acad. Sci. 89, 10915 (1992).
_BLOSUM62 = """
     4
    -1  5
    -2  0  6
    -2 -2  1  6
     0 -3 -3 -3  9
    -1  1  0  0 -3  5
    -1  0  0  2 -4  2  5
     0 -2  0 -1 -3 -2 -2  6
    -2  0  1 -1 -3  0  0 -2  8
    -1 -3 -3 -3 -1 -3 -3 -4 -3  4
    -1 -2 -3 -4 -1 -2 -3 -4 -3  2  4
    -1  2  0 -1 -3  1  1 -2 -1 -3 -2  5
    -1 -1 -2 -3 -1  0 -2 -3 -2  1  2 -1  5
    -2 -3 -3 -3 -2 -3 -3 -3 -1  0  0 -3  0  6
    -1 -2 -2 -1 -3 -1 -1 -2 -2 -3 -3 -1 -2 -4  7
     1 -1  1  0 -1  0  0  0 -1 -2 -2  0 -1 -2 -1  4
     0 -1  0 -1 -1 -1 -1 -2 -2 -1 -1 -1 -1 -2 -1  1  5
    -3 -3 -4 -4 -2 -2 -3 -2 -2 -3 -2 -3 -1  1 -4 -3 -2 11
    -2 -2 -2 -3 -2 -1 -2 -3  2 -1 -1 -2 -1  3 -3 -2 -2  2  7
     0 -3 -3 -3 -1 -2 -2 -3 -3  3  1 -2  1 -1 -2 -2  0 -3 -1  4
"""
OTHER, END = 20, 21  # codes for any other residue, and for the place between two sequences
LIKE = ("LVIM", "C", "A", "G", "ST", "P", "FYW", "EDNQ", "KR", "H")
WORDS = ((0, 1, 2, 4, 7), (0, 1, 3, 4, 5), (0, 2, 3, 6, 7))  # the places that must be alike
MOST_SHARERS = 5_000  # of one word, that a sequence is compared with: repeats would cost without end
GAP_FIRST, GAP_NEXT, DROP = 12, 1, 16
# Karlin and Altschul's λ and K for these scores: K m n exp(−λ S) matches reach the score S by chance.
UNGAPPED, GAPPED = (0.318, 0.134), (0.267, 0.041)
CHANCE_ALIGNMENTS, CHANCE_RELATIVES = 100.0, 0.01  # for each sequence
SHORT_IDENTITY = 0.6  # of the shorter's score with itself, which is enough where that is below the bar

Codes = NDArray[np.uint8]


def scores() -> NDArray[np.int64]:
    table = np.full((END + 1, END + 1), -1)
    rows, columns = np.tril_indices(len(LETTERS))
    table[rows, columns] = table[columns, rows] = np.array(_BLOSUM62.split(), dtype=np.int64)
    table[END], table[:, END] = -1000, -1000
    return table


def families(sequences: Sequence[bytes]) -> Indices:
    """Return a number for each sequence of codes, which its relatives share."""
    text = np.frombuffer(bytes([END]).join([b"", *sequences, bytes([END]) * 8]), np.uint8)
    lengths, table = np.array([len(each) for each in sequences]), scores()
    starts = np.cumsum([1, *lengths + 1])
    owner = np.repeat(np.arange(len(sequences), dtype=np.int32), lengths + 1)  # of the place after each
    promising, related = (
        np.log(k * lengths * lengths.sum() / chance) / scale
        for (scale, k), chance in ((UNGAPPED, CHANCE_ALIGNMENTS), (GAPPED, CHANCE_RELATIVES))
    )
    own_scores = np.add.reduceat(np.maximum(table.diagonal(), 0)[text], starts[:-1])
    enough = np.maximum(SHORT_IDENTITY * own_scores, 30.0)
    kinds = np.array([next(kind for kind, like in enumerate(LIKE) if letter in like) for letter in LETTERS] + [-1, -1])
    family, scratch = np.arange(len(sequences)), np.empty((2, lengths.max()), np.int64)
    for word in WORDS:
        keys = _keys(kinds.astype(np.int8)[text], word)
        places = np.argsort(keys, kind="stable")
        firsts, tried = np.searchsorted(keys[places], np.arange(len(LIKE) ** len(word) + 1)), np.full(len(family), -1)
        for one in range(len(sequences)):
            index, bars = (keys, places, firsts, owner), (promising[one], related[one], enough)
            _join_relatives(one, text, starts, table, index, bars, tried, family, scratch)
    while (family[family] != family).any():
        family = family[family]
    return family


def _keys(kinds: NDArray[np.int8], word: Sequence[int]) -> NDArray[np.int32]:
    """Return the word that starts at each place as a number, or −1."""
    keys = np.zeros(len(kinds) - max(word), np.int32)
    for offset in word:
        letters = kinds[offset : offset + len(keys)]
        keys = np.where((letters < 0) | (keys < 0), np.int32(-1), keys * len(LIKE) + letters)
    return keys


@kernel
def _join_relatives(
    one: int,
    text: Codes,
    starts: Indices,
    table: Indices,
    index: tuple[NDArray[np.int32], Indices, Indices, NDArray[np.int32]],
    bars: tuple[float, float, NDArray[np.float64]],
    tried: Indices,
    family: Indices,
    scratch: Indices,
) -> None:
    """Join one sequence with its relatives among those before it."""
    (keys, places, firsts, owner), (promising, related, enough) = index, bars
    for here in range(starts[one], starts[one + 1] - 1):
        if keys[here] < 0:
            continue
        first = firsts[keys[here]]
        for there in places[first : min(firsts[keys[here] + 1], first + MOST_SHARERS)]:
            if there >= starts[one]:
                break
            score = _extension(text, table, here, there, 1) + _extension(text, table, here - 1, there - 1, -1)
            other = owner[there - 1]
            if score < promising or tried[other] == one or _root(family, other) == _root(family, one):
                continue
            tried[other] = one
            a, b = text[starts[one] : starts[one + 1] - 1], text[starts[other] : starts[other + 1] - 1]
            if _alignment(a, b, table, scratch[0], scratch[1]) >= min(related, max(enough[one], enough[other])):
                family[_root(family, one)] = _root(family, other)


@step
def _extension(text: Codes, table: Indices, here: int, there: int, direction: int) -> int:
    best = score = 0
    while score > best - DROP:
        score += table[text[here], text[there]]
        best, here, there = max(best, score), here + direction, there + direction
    return best


@step
def _alignment(a: Codes, b: Codes, table: Indices, above: Indices, gap_above: Indices) -> int:
    """Return the score of the best local alignment."""
    for column in range(len(b)):
        above[column] = gap_above[column] = 0
    best = 0
    for residue in a:
        diagonal = left = gap_left = 0
        for column in range(len(b)):
            gap_left = max(gap_left - GAP_NEXT, left - GAP_FIRST)
            gap_above[column] = max(gap_above[column] - GAP_NEXT, above[column] - GAP_FIRST)
            left = max(0, diagonal + table[residue, b[column]], gap_above[column], gap_left)
            diagonal, above[column], best = above[column], left, max(best, left)
    return best


@step
def _root(family: Indices, member: int) -> int:
    while family[member] != member:
        family[member] = family[family[member]]
        member = family[member]
    return member
