"""A table as LaTeX, shrunk if it is wider than the line."""

import re
import textwrap
import unicodedata

from molgauge.report.pages.document import Cell, Table
from molgauge.report.pages.numbers import SUPERSCRIPTS
from molgauge.report.text import printable

LONGEST_LINE, LONGEST_NOTE_LINE = 32, 42  # characters in a cell

_SYMBOLS = {
    "−": "-", "×": r"\times", "±": r"\pm", "·": r"\cdot", "√": r"\surd", "∞": r"\infty", "≈": r"\approx",
    "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "⟨": r"\langle", "⟩": r"\rangle", "→": r"\rightarrow", "µ": r"\mu",
    "∝": r"\propto", "∂": r"\partial", "∇": r"\nabla", "∑": r"\sum", "<": "<", ">": ">", "|": "|",
}  # fmt: skip
_GREEK = {
    letter: "\\" + (name if letter.islower() else name.title())
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
}
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "`": r"\textasciigrave{}"}  # after \\, a bracket or a star is an option
    | {character: rf"\ensuremath{{{command}}}" for character, command in (_SYMBOLS | _GREEK).items()}
)
_SCRIPTS = {"textsuperscript": SUPERSCRIPTS + "⁺ⁿ", "textsubscript": "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙ"}


def table_latex(table: Table) -> str:
    matrix = table.layout == "matrix"
    sides = ["r" if column.numeric else "c" if matrix and n else "l" for n, column in enumerate(table.columns)]
    headers = [
        rf"\rotatebox{{90}}{{{escaped(column.title)}}}" if side == "c" else _stacked(_lines(column.title), side)
        for column, side in zip(table.columns, sides, strict=True)
    ]
    rows = [[_cell(cell, side, table) for cell, side in zip(row, sides, strict=True)] for row in table.rows]
    # A matrix is written in words here, so its caption, the key to its marks, is left out.
    caption = f"{table.title.removesuffix('.')}. {'' if matrix else table.caption or ''}".strip()
    lines = [
        r"% Needs \usepackage{booktabs, graphicx}",
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{escaped(caption)}}}",
        rf"\label{{tab:{table.name}}}",
        r"\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(sides) or 'l'}}}",
        r"\toprule",
        " & ".join(headers) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        *(rf"\par\footnotesize\textsuperscript{{{key}}}{escaped(text)}" for text, key in table.footnotes.items()),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def escaped(text: str) -> str:
    r"""Make text print as itself.

    >>> print(escaped("5% of √N_1, in Å²"))
    5\% of \ensuremath{\surd}N\_1, in Å\textsuperscript{2}
    """
    text = re.sub("-(?=-)", "-{}", printable(text).translate(_ESCAPES))
    for command, letters in _SCRIPTS.items():
        parts = re.split(f"([{letters}]+)", text)
        parts[1::2] = [rf"\{command}{{{escaped(unicodedata.normalize('NFKC', run))}}}" for run in parts[1::2]]
        text = "".join(parts)
    return text


def _cell(cell: Cell, side: str, table: Table) -> str:
    lines = _lines(cell.text)
    if cell.footnote:
        lines[-1] += rf"\textsuperscript{{{table.footnotes[cell.footnote]}}}"
    if cell.note and table.layout != "matrix":
        lines += [rf"{{\scriptsize {line}}}" for line in _lines(cell.note, LONGEST_NOTE_LINE)]
    return _stacked(lines, side)


def _lines(text: str, width: int = LONGEST_LINE) -> list[str]:
    return list(map(escaped, textwrap.wrap(text, width, break_on_hyphens=False))) or [""]


def _stacked(lines: list[str], side: str) -> str:
    body = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{body}\end{{tabular}}" if len(lines) > 1 else body
