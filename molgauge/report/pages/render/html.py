"""A document as one page, which needs no other file, no script and no network."""

import base64
from collections.abc import Mapping, Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from molgauge.report.pages.document import Column, Document
from molgauge.report.text import printable

LONGEST_UNBROKEN = 32  # characters in a cell


def page(document: Document, drawings: Mapping[str, Sequence[str]], exports: Mapping[str, Mapping[str, str]]) -> str:
    """Lay out a document, given each figure's panels as SVG, and each table's files by their suffix."""
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"kind": lambda block: type(block).__name__, "address": _address, "classes": _classes}
    text = environment.get_template("page.html.jinja").render(
        document=document,
        labels=document.labels(),
        drawings={name: list(map(Markup, panels)) for name, panels in drawings.items()},
        exports=exports,
        style=Markup(files(__package__).joinpath("page.css").read_text(encoding="utf-8")),
    )
    return printable(text)


def _classes(column: Column, *texts: str) -> str | None:
    """Long text may break anywhere, which would spoil short words and numbers."""
    long = any(len(text) > LONGEST_UNBROKEN for text in texts)
    return " ".join(["number"] * column.numeric + ["long"] * long) or None


def _address(text: str) -> str:
    """Put a file in its link, so that the link works wherever the page is sent."""
    return "data:text/plain;charset=utf-8;base64," + base64.b64encode(text.encode()).decode()
