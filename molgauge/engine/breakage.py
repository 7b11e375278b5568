"""The parts of a study that broke. Each costs only itself, since the experiment behind it may have taken hours."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from molgauge.declare.needs import NotTestable
from molgauge.declare.record import Json

LIBRARY = (
    "site-packages",
    "<frozen",
    "contextlib.py",
    "<string>",
    *(str(Path(__file__).parents[1] / name) for name in ("engine", "declare")),
)


class Breakage:
    def __init__(self) -> None:
        self.causes: dict[str, str] = {}  # by part, such as "the figure growth"

    @contextmanager
    def of(self, part: str) -> Iterator[None]:
        """Leave out a part that is not testable, and note one that raises."""
        try:
            yield
        except NotTestable:
            pass
        except Exception as error:
            self.note(part, error)

    def note(self, part: str, error: Exception) -> None:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if not any(n in f.filename for n in LIBRARY)]
        where = "".join(f"\n  {f.filename}:{f.lineno} in {f.name}: {f.line}" for f in frames[-1:])
        self.causes.setdefault(part, f"{type(error).__name__}: {' '.join(str(error).split()):.400}{where}")

    def to_json(self) -> Json:
        """Return what this changes in the study's entry."""
        reason = "\n".join(f"In {part}: {cause}" for part, cause in self.causes.items())
        return {"status": "broken" if self.causes else "done", "reason": reason, "broken_parts": list(self.causes)}
