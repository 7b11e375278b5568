"""An answer of `run` that is one whole, such as a fitted model, and no stream of rows."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


class Document(dict[str, Any]):
    """Its items are the answer as JSON, `text` is how people read it, and `rows` is the block that a CSV gets."""

    def __init__(self, fields: Mapping[str, Any], text: str, rows: Mapping[str, Any]) -> None:
        super().__init__(fields)
        self.text, self.rows = text, rows

    def __str__(self) -> str:
        return self.text

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows)
