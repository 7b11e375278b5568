"""What a sweep says about its files, a line at a time."""

import re
import sys
from collections import Counter
from collections.abc import Callable

from molgauge.report.text import counted, one_line

FEW_FILES = 100  # up to which every note is shown
OF_A_KIND, MOST_KINDS = 3, 10


def to_standard_error(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)


class Notes:
    """Of many files' notes, shows the first few of each kind, so that a rare one is not lost among the common."""

    def __init__(self, say: Callable[[str], None], files: int, all_notes: bool) -> None:
        self._say, self._all = say, all_notes or files <= FEW_FILES
        self._kinds: Counter[tuple[str, ...]] = Counter()
        self._unshown = 0

    def add(self, name: str, note: str) -> None:
        note = note.removeprefix(f"{name}: ")
        if self._all or self._is_fresh(tuple(re.findall(r"\b[a-z]{2,}\b", note)[:2])):
            self._say(f"{name}: {note}")
        else:
            self._unshown += 1

    def finish(self) -> None:
        if self._unshown:
            self._say(f"{counted(self._unshown, 'more note')}, which --all-notes shows")

    def _is_fresh(self, kind: tuple[str, ...]) -> bool:
        if kind not in self._kinds and len(self._kinds) >= MOST_KINDS:
            return False
        self._kinds[kind] += 1
        return self._kinds[kind] <= OF_A_KIND
