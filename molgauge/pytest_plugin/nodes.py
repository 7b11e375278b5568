"""What laws and claims share as test items: their names, how they end, and which of them reports a failure."""

import contextlib
import re
import shlex
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NoReturn

import pytest

from molgauge.pytest_plugin import ledger_folder
from molgauge.pytest_plugin.ledger import Ledger
from molgauge.report.text import paragraphs, printable


def node_names(names: Iterable[str]) -> list[str]:
    """Return distinct names that `-k` and a node id can spell.

    >>> node_names(["rg", "mine [fast]", "mine::fast"])
    ['rg', 'mine-fast', 'mine-fast-2']
    """
    taken: list[str] = []
    for name in names:
        plain = re.sub(r"[^\w.+]+", "-", name).strip("-.") or "unnamed"
        spellings = (plain, *(f"{plain}-{number}" for number in range(2, len(taken) + 2)))
        taken.append(next(spelling for spelling in spellings if spelling not in taken))
    return taken


class Subject(pytest.Collector):
    """An implementation or a study."""

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(Path(ledger_folder(self.config)), f"{self.path} {self.nodeid}")

    @cached_property
    def selected(self) -> set[str]:
        """The topics of its items that this run includes."""
        return {item.topic for item in self.session.items if isinstance(item, Item) and item.parent is self}

    def from_here(self, command: str) -> str:
        """Make a command for the project's folder work in the folder where pytest was started."""
        folder, start = self.path.parent, self.config.invocation_params.dir
        if folder == start:
            return command
        place = f"./{folder.relative_to(start)}" if folder.is_relative_to(start) else str(folder)
        return f"(cd {shlex.quote(place)} && {command})"


class Item(pytest.Item):
    parent: Subject

    def __init__(self, *, name: str, parent: Subject, topic: str) -> None:
        super().__init__(name=name, parent=parent)
        self.topic = topic

    def runtest(self) -> None:
        with contextlib.chdir(self.path.parent):
            self.judge()

    def judge(self) -> None:
        raise NotImplementedError

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, " ".join(self.nodeid.split("::")[1:])

    def answer_for(self, failures: Mapping[str, str]) -> None:
        """Fail with the texts of failures, by topic, that are this item's to report.

        Each is reported once: by its own item or, if that is not in the run, by the first that meets it.
        """
        subject = self.parent
        texts = [
            text
            for topic, text in failures.items()
            if topic == self.topic or (topic not in subject.selected and self.reporter_of(topic) == self.name)
        ]
        if texts:
            pytest.fail(printable(paragraphs(*texts)), pytrace=False)

    def reporter_of(self, topic: str) -> str:
        return str(self.parent.ledger.once(f"reporter of {topic}", lambda: self.name))

    def skip(self, reason: str) -> NoReturn:
        skipped = pytest.skip.Exception(printable(f"{self.parent.name}: {reason}"))
        skipped._use_item_location = True  # as a skip mark does, or the summary would point at this line
        raise skipped
