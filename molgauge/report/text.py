"""Tables, numbers and other people's words, as plain text."""

import re
from collections.abc import Iterable, Sequence

_UNITS = (1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NEGATIVE = re.compile(r"-(inf|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)")


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal, or that XML forbids."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def inert(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    text = printable(text)
    return "'" + text if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = (), style: str = "simple"
) -> str:
    """Lay out rows, leaving out any column that is empty throughout."""
    from tabulate import tabulate  # which `run` starts without

    cells = [[printable(str(cell)).replace("\n", " ") for cell in row] for row in rows]
    used = [column for column in range(len(headers)) if any(row[column] for row in cells)]
    laid_out = tabulate(
        [[row[column] for column in used] for row in cells],
        [headers[column] for column in used],
        tablefmt=style,
        disable_numparse=True,
        colalign=["right" if headers[column] in right else "left" for column in used],
    )
    return "\n".join(line.rstrip() for line in laid_out.splitlines())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    """Write a time to three figures.

    >>> duration(0.00123456), duration(0.9999), duration(1234.5)
    ('1.23 ms', '1.00 s', '1,230 s')
    """
    rounded = float(f"{seconds:.3g}")
    size, unit = next(((size, unit) for size, unit in _UNITS if rounded >= size), _UNITS[-1])
    return f"{figures(rounded / size)} {unit}"


def figures(value: float) -> str:
    """Write a number to about three figures, with no exponent."""
    return f"{value:,.{2 if value < 9.995 else 1 if value < 99.95 else 0}f}"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
