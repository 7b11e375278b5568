"""What an experiment gets if it has a parameter named `run`: progress, checkpoints, a budget, and notes."""

import shutil
import tempfile
import time
import weakref
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from molgauge.declare.errors import UsageError

Value = TypeVar("Value")

_enclosing: ContextVar[tuple[str, ...]] = ContextVar("enclosing steps", default=())


class Store(Protocol):
    def save(self, name: str, value: Any) -> None: ...

    def load(self, name: str, default: Any) -> Any: ...

    def folder(self, name: str) -> Path | None: ...


class Run:
    """One run of an experiment. Without a store, as when a study is called directly, nothing is kept."""

    def __init__(
        self,
        seed: int,
        progress: Callable[[str, float], None] | None = None,
        store: Store | None = None,
        budget: float | None = None,
    ) -> None:
        self.budget = budget  # seconds of processor time to plan for; None leaves that to the study
        self._progress, self._store = progress, store
        self._steps: set[tuple[str, ...]] = set()
        self._folders: dict[str, Path] = {}  # those that last only as long as this does
        self.seeds_used = [seed]
        self.departures: list[str] = []
        self.resumed = 0  # checkpoints taken from an interrupted run
        self.earlier_seconds = 0.0  # the time that their steps took then

    def progress(self, activity: str, done: float) -> None:
        """Show what is being done, and the fraction of the work behind."""
        if self._progress:
            self._progress(activity, done)

    def seeds(self, count: int) -> list[int]:
        """Return the run's seed and then others drawn from it, `count` in all, and note them for the record."""
        # Not seed + 1 and so on, for then runs with neighbouring seeds would share nearly all their results.
        own = self.seeds_used[0]
        seeds = [own, *np.random.SeedSequence(own).generate_state(count - 1).tolist()]
        self._note(seeds, [])
        return seeds

    def departs(self, how: str) -> None:
        """Note that this run falls short of the authors' protocol, so that a miss is not held against them."""
        self._note([], [how])

    def step(self, name: str, compute: Callable[[], Value]) -> Value:
        """Return `compute()`, or what it gave before an interruption. No two steps side by side share a name."""
        # Repeats are refused, since their numbers would shift when a resumed run skips some of them.
        if (path := (*_enclosing.get(), str(name))) in self._steps:
            raise UsageError(
                f"two steps are named {name!r}. Give each its own name, as in run.step(f'{name} {{i}}', ...)"
            )
        self._steps.add(path)
        token = _enclosing.set(path)
        try:
            return self._once(f"step {path}", compute)
        except BaseException:
            self._steps.remove(path)  # it left nothing, so it may be tried again
            raise
        finally:
            _enclosing.reset(token)

    def _once(self, key: str, compute: Callable[[], Value]) -> Value:
        if (kept := self.load(key)) is None:
            start = time.perf_counter()
            value = compute()
            # A step that is skipped on resuming must still leave its notes.
            self.save(key, (value, time.perf_counter() - start, self.seeds_used, self.departures))
            return value
        value, seconds, seeds, departures = kept
        self.earlier_seconds += seconds
        self._note(seeds, departures)
        return value

    def save(self, name: str, value: Any) -> None:
        """Keep numbers, text, arrays, series and frames, in lists, tuples and dicts, until the run completes."""
        if self._store is not None:
            self._store.save(name, value)

    def load(self, name: str, default: Any = None) -> Any:
        """Return what an interrupted run last saved under this name, or else `default`."""
        value = default if self._store is None else self._store.load(name, default)
        self.resumed += value is not default
        return value

    def folder(self, name: str) -> Path:
        """Return a folder for files of any kind, which lasts as the checkpoints do."""
        if self._store is not None and (kept := self._store.folder(name)):
            return kept
        if name not in self._folders:
            self._folders[name] = Path(tempfile.mkdtemp(prefix="molgauge-"))
            weakref.finalize(self, shutil.rmtree, self._folders[name], ignore_errors=True)
        return self._folders[name]

    def absorb(self, part: "Run") -> None:
        """Take over the notes of a run that was part of this one."""
        self.resumed += part.resumed
        self.earlier_seconds += part.earlier_seconds
        self._note(part.seeds_used, part.departures)

    def _note(self, seeds: list[int], departures: list[str]) -> None:
        self.seeds_used = list(dict.fromkeys([*self.seeds_used, *seeds]))
        self.departures = list(dict.fromkeys([*self.departures, *departures]))
