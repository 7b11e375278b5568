"""A study: a paper's experiment, with its claims."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal

from molgauge.declare.claim import Claim
from molgauge.declare.errors import UsageError
from molgauge.declare.exhibits import Figure, Table
from molgauge.declare.needs import Need
from molgauge.declare.run import Run
from molgauge.declare.study_fields import is_dict_of, is_list_of, is_whole, not_text

Scale = Literal["quick", "full"]
SCALES = ("quick", "full")


@dataclass(frozen=True)
class Study:
    """The experiment takes `(scale, seed, data)`, and also `run` if it has that parameter. It returns a dict of tables,
    which is handed to each measure, figure and finding."""

    name: str
    experiment: Callable[..., Any]
    claims: Sequence[Claim]
    _: KW_ONLY
    figures: Sequence[Callable[[Any], Figure]] = ()
    title: str = ""
    source: str = ""  # the authors, and their subject
    seed: int | None = None  # the authors' own, if they give one
    paper_scale: Scale | None = "full"  # the least scale that matches the authors'; None if neither does
    repeats: int = 1  # how many seeds the whole experiment is run on
    needs: Sequence[Need] = ()
    choices: Mapping[str, str] = field(default_factory=dict)  # what the paper left open → what is done here
    tables: Mapping[str, Table] | None = None  # those to show; by default, every frame
    findings: Sequence[Callable[[Any], str]] = ()  # each writes one conclusion from the tables

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise UsageError(f"the study {self.name!r} {problem}")

    def __call__(
        self, scale: Scale = "quick", seed: int | None = None, data: Path | None = None, budget: float | None = None
    ) -> Any:
        """Run the experiment once in this process, as under a debugger, and return its tables."""
        seed = self.seed_for(seed)
        return self.perform(scale, seed, data, Run(seed, budget=budget))

    def perform(self, scale: Scale, seed: int, data: Path | None, run: Run) -> Any:
        return self.experiment(scale, seed, data, **self._extras(run))

    def seed_for(self, asked: int | None) -> int:
        return (self.seed or 0) if asked is None else asked

    @property
    def all_needs(self) -> list[Need]:
        return list(dict.fromkeys([*self.needs, *(need for claim in self.claims for need in claim.needs)]))

    def _extras(self, run: Run | None) -> dict[str, Any]:
        return {"run": run} if "run" in inspect.signature(self.experiment).parameters else {}

    def _fits(self) -> bool:
        try:
            inspect.signature(self.experiment).bind("quick", 0, None, **self._extras(None))
        except (TypeError, ValueError):
            return False
        return True

    def _problem(self) -> str:
        if not isinstance(self.name, str) or not self.name:
            return "needs a name"
        if not (callable(self.experiment) and self._fits()):
            return "needs experiment=FUNCTION, which takes (scale, seed, data)"
        if not (is_list_of(self.claims, lambda claim: isinstance(claim, Claim)) and self.claims):
            return "needs claims=[Claim(...), ...]"
        if not (is_list_of(self.figures, callable) and is_list_of(self.findings, callable)):
            return "takes figures and findings as lists of functions of the tables"
        if not is_list_of(self.needs, lambda need: isinstance(need, Need)):
            return "takes needs=[DataSet(...), Package(...)]"
        if self.paper_scale not in (*SCALES, None):
            return f"takes paper_scale='quick', 'full' or None, not {self.paper_scale!r}"
        if not is_dict_of(self.choices, str):
            return "takes choices as a dict from each open question to what was chosen, both as text"
        if self.tables is not None and not is_dict_of(self.tables, Table):
            return "takes tables={NAME: Table(TITLE), ...}"
        if self.seed is not None and not is_whole(self.seed, 0):
            return f"needs a whole number from 0 up for seed=, not {self.seed!r}"
        if not is_whole(self.repeats, 1):
            return f"needs a whole number from 1 up for repeats=, not {self.repeats!r}"
        return not_text(self, "title", "source")
