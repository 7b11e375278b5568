"""The documents of `run`, as text or JSON. In a CSV they are rows like any others."""

import json

from molgauge.declare.document import Document
from molgauge.report.text import one_line, printable


def as_text(document: Document) -> bytes:
    return f"{one_line(document['file'])}\n\n{printable(document.text)}\n\n".encode(errors="backslashreplace")


def as_json(document: Document) -> bytes:
    """It comes after a comma, as a row does."""
    from molgauge.declare.record import jsonable

    return f",\n{json.dumps(jsonable(document), indent=1)}".encode()
