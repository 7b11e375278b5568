"""The parts of a study that broke. Each costs only itself, since the experiment behind it may have taken hours."""

from collections.abc import Iterator
from contextlib import contextmanager

from molgauge.declare.blame import described
from molgauge.declare.needs import NotTestable
from molgauge.declare.record import Json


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
        self.causes.setdefault(part, described(error))

    def to_json(self) -> Json:
        """Return what this changes in the study's entry."""
        reason = "\n".join(f"In {part}: {cause}" for part, cause in self.causes.items())
        return {"status": "broken" if self.causes else "done", "reason": reason, "broken_parts": list(self.causes)}
