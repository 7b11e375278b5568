"""A table as LaTeX, which needs only the package booktabs."""

import re
import unicodedata

from molgauge.report.pages.document import Cell, Table
from molgauge.report.pages.numbers import SUPERSCRIPTS
from molgauge.report.text import printable

LONGEST_UNWRAPPED = 28  # characters in a cell
CHARACTERS_IN_A_LINE = 72  # in an article's small type, with some to spare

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
    headers = [escaped(column.title) for column in table.columns]
    if table.layout == "matrix":
        headers[1:] = [rf"\rotatebox{{90}}{{{header}}}" for header in headers[1:]]
    rows = [[_cell(cell, table.layout == "matrix") for cell in row] for row in table.rows]
    caption = table.title.removesuffix(".") + "." + f" {table.caption}" * (table.layout != "matrix")
    return "\n".join(
        [
            "% Needs \\usepackage{booktabs" + ", graphicx" * (table.layout == "matrix") + "}",
            r"\begin{table}",
            r"\centering\small" if table.layout != "matrix" else r"\centering\scriptsize\setlength{\tabcolsep}{2pt}",
            rf"\caption{{{escaped(caption.strip())}}}",
            rf"\label{{tab:{table.name}}}",
            rf"\begin{{tabular}}{{{_alignments(table) or 'l'}}}",
            r"\toprule",
            " & ".join(headers) + r" \\",
            r"\midrule",
            *(" & ".join(row) + r" \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )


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


def _cell(cell: Cell, brief: bool) -> str:
    return escaped(cell.text if brief else _with_note(cell))


def _with_note(cell: Cell) -> str:
    return cell.text + f" ({cell.note})" * bool(cell.note)


def _alignments(table: Table) -> str:
    """Let the columns of long text share, and wrap within, what the others leave of the line."""
    if table.layout == "matrix":
        return "l" + "c" * (len(table.columns) - 1)
    lengths = [
        max([len(column.title), *(len(_with_note(row[position])) for row in table.rows)])
        for position, column in enumerate(table.columns)
    ]
    long = [length**0.5 * (length > LONGEST_UNWRAPPED) for length in lengths]
    used = sum(2.5 + length * (not weight) for length, weight in zip(lengths, long, strict=True))
    left = max(1 - used / CHARACTERS_IN_A_LINE, 0.15 * sum(map(bool, long)))
    return "".join(
        rf"p{{{left * weight / sum(long):.2f}\linewidth}}" if weight else "r" if column.numeric else "l"
        for column, weight in zip(table.columns, long, strict=True)
    )
