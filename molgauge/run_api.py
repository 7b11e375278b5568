"""`run`: a method's answers for people's own files. It starts quickly, so it imports only what the call needs."""

import io
import math
import os
import pickle
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from molgauge.catalog.runners import RUNNERS
from molgauge.declare import defaults
from molgauge.declare.document import Document
from molgauge.declare.errors import UsageError
from molgauge.declare.runner import Runner
from molgauge.engine.answering import Answering, Layout
from molgauge.engine.fingerprints import files_named
from molgauge.engine.sweep.outcomes import Outcome
from molgauge.engine.sweep.sources import find_sources
from molgauge.engine.sweep.sweeping import Where, swept, swept_here
from molgauge.report.notes import Notes, to_standard_error
from molgauge.report.progress import ShownIfSlow
from molgauge.report.rows import PickledRows

if TYPE_CHECKING:
    import pandas as pd

    from molgauge.declare.method import Method
    from molgauge.declare.registry import Target
    from molgauge.engine.stand_in import StandIn

Place = str | os.PathLike[str]

FEW_FILES, FEW_BYTES = 20, 2_000_000  # which take less time to answer than workers take to start


def run(
    method: "str | Method",
    *files: Place,
    using: "Target | None" = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    progress: bool = False,
    all_notes: bool = False,
    **options: Any,
) -> "pd.DataFrame | Document | list[Document]":
    """Answer a method for files, folders and patterns, with the method's own options as keywords.

    The frame has the command's rows. Its `attrs` hold `notes`, a list of lines, and `bad_files`, a reason for each
    name. Bad files give one warning, or a `UsageError` if no file is good.

    A method whose answer is a document, such as `ols`, gives that for one named file, and otherwise a list of them.
    """
    import numpy as np
    import pandas as pd

    request = Request(method, files, options, using, Where(jobs, scheduler), timeout)
    lines: list[str] = []
    blocks: list[Any] = []
    notes, bad = Notes(lines.append, len(request.sources), all_notes), {}
    with request.outcomes(PickledRows, None, progress) as outcomes:
        for outcome in outcomes:
            if outcome.problem:
                bad[outcome.name] = outcome.problem
            for note in outcome.facts.get("notes", ()):
                notes.add(outcome.name, note)
            stream = io.BytesIO(b"".join(outcome.chunks()))
            while stream.tell() < outcome.size:
                block = pickle.load(stream)
                if not request.runner.document:
                    block = {"file": np.full(len(next(iter(block.values()))), outcome.name, object)} | block
                blocks.append(block)
    notes.finish()
    if bad:
        first = ": ".join(next(iter(bad.items())))
        if len(bad) == len(request.sources):
            raise UsageError(first if len(bad) == 1 else f"all {len(bad):,} files are bad. The first is {first}")
        tally = f"{len(bad):,} of {len(request.sources):,} files could not be answered"
        tally += "" if request.runner.document else "; see attrs['bad_files']"
        warnings.warn(f"{tally}. The first is {first}", stacklevel=2)
    if request.runner.document:
        return blocks[0] if request.wants_one_document else blocks
    frame = _frame(blocks) if blocks else pd.DataFrame({"file": []})
    frame.attrs = {"notes": lines, "bad_files": bad}
    return frame


def runner_of(method: "str | Method") -> Runner:
    name = method if isinstance(method, str) else method.name
    if own := getattr(method, "runner", None) or next((each for each in RUNNERS if each.method == name), None):
        return own
    from molgauge.api import registered

    if runner := registered(method)[1].runner:
        return runner
    raise UsageError(
        f"{name} has no runner. Built in are those of {', '.join(each.method for each in RUNNERS)}; "
        "a method of your own takes runner=molgauge.Runner(...)"
    )


@dataclass
class Request:
    """A call of `run`. Whatever is wrong with it is found before any work."""

    method: "str | Method"
    paths: Sequence[Place]
    given: Mapping[str, Any]
    target: "Target | None"
    where: Where
    timeout: float | None

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise UsageError(f"the timeout must be a positive number of seconds, not {self.timeout}")
        self.runner = runner_of(self.method)
        self.options = self.runner.options_from(self.given)
        self.sources = find_sources(self.paths, self.runner.suffixes)
        self.runner.vet_files(self.options, len(self.sources))
        self.using = None if self.target is None else self._stand_in(self.target)

    @property
    def command(self) -> object:
        return self.runner.method, list(map(str, self.paths)), self._values, self.using and self.using.identity

    @property
    def wants_one_document(self) -> bool:
        """A folder or a pattern gives a list, however few files it holds."""
        return self.runner.document and len(self.paths) == 1 and Path(self.paths[0]).is_file()

    def refuse_overwriting(self, out: Path) -> None:
        if out.is_file():
            size = out.stat().st_size
            inputs = [source.name for source in self.sources if source.size == size and not source.problem]
            for name in filter(out.samefile, [*inputs, *self._other_files()]):
                raise UsageError(f"{name} is an input of this run: write the rows to another file")
        for name, value in self._values.items():
            if isinstance(value, Path) and value.resolve() == out.resolve():
                raise UsageError(f"{out} is named both for the rows and by the option {name}")

    @contextmanager
    def outcomes(
        self, layout: Callable[[str], Layout], kept: tuple[Path, str] | None, progress: bool, on_screen: bool = False
    ) -> Iterator[Iterator[Outcome]]:
        """`kept` is the journal's path, and the layout's name. Rows that go `on_screen` take the place of the bar."""
        job, report = Answering(self.runner, self.options, layout, self.using), ShownIfSlow(progress)
        if self._needs_no_workers():
            with closing(swept_here(replace(job, progress=report), self.sources)) as outcomes:
                yield outcomes
            return
        from molgauge.engine.copying import pickled
        from molgauge.engine.sweep.journal import Journal

        path, layout_key = kept if kept and len(self.sources) > 1 else (None, None)
        # What was handed over in Python may be in no file that a worker can import.
        copied: list[Callable[..., Any]] = []
        if not isinstance(self.method, str):
            copied += self.runner.answer, self.method.reference
        if self.using and callable(self.using.implementation.target):
            copied.append(self.using.implementation.target)
        try:
            sent = pickled(job, copied)
        except Exception as error:
            raise UsageError(f"{self.runner.method} cannot be sent to a worker: {error}") from None
        usual = defaults.FILE_LIMIT if len(self.sources) > 1 else (math.inf, 0.0)
        limit = usual if self.timeout is None else (self.timeout, 0.0)
        identity = self.runner.method, self._values, self.using and self.using.identity, layout_key
        with Journal(path, identity, to_standard_error) as journal, closing(report):
            journal.depend_on(self._other_files())
            journal.announce(self.sources)
            with closing(swept(sent, limit, self.sources, self.where, journal, report)) as outcomes:
                yield _each_after(report.close, outcomes) if on_screen else outcomes

    @property
    def _values(self) -> dict[str, Any]:
        return {name: getattr(self.options, name) for name in self.runner.settings}

    def _other_files(self) -> set[str]:
        named = (each for value in self._values.values() for each in (value if isinstance(value, tuple) else [value]))
        return files_named(named, Path.cwd()) | (self.using.files if self.using else set())

    def _needs_no_workers(self) -> bool:
        """One file has no other to lose; and our own code is trusted with a few."""
        if self.where != Where() or self.timeout is not None:
            return False
        few = len(self.sources) <= FEW_FILES and sum(source.size for source in self.sources) <= FEW_BYTES
        return len(self.sources) == 1 or (few and self.runner in RUNNERS and self.using is None)

    def _stand_in(self, target: "Target") -> "StandIn":
        from molgauge.api import registered
        from molgauge.declare.accuracy import Accuracy
        from molgauge.engine.stand_in import StandIn

        registry, method = registered(self.method)
        (implementation,) = registry.resolve(method, [target], Accuracy())
        # A cluster's workers may have a package or a GPU that this machine lacks.
        if not self.where.scheduler and (missing := implementation.missing):
            raise UsageError(f"{implementation.name} is {missing}")
        return StandIn(method, implementation, math.inf)  # the sweep has the time limit


def _each_after(step: Callable[[], None], outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        step()
        yield outcome


def _frame(blocks: list[dict[str, Any]]) -> "pd.DataFrame":
    """Join runs of like blocks column by column: a frame for each block would take longer than its science."""
    from itertools import chain, groupby

    import numpy as np
    import pandas as pd

    def joined(parts: list[Any]) -> Any:
        if all(isinstance(part, np.ndarray) and part.dtype.kind == parts[0].dtype.kind for part in parts):
            return np.concatenate(parts)
        return list(chain.from_iterable(part.tolist() if isinstance(part, np.ndarray) else part for part in parts))

    runs = (list(run) for _, run in groupby(blocks, key=list))
    frames = [pd.DataFrame({name: joined([block[name] for block in run]) for name in run[0]}) for run in runs]
    return pd.concat(frames, ignore_index=True)
