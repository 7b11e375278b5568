"""Runs one study's experiment, and turns its results into the study's entry in a record."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from molgauge.declare.claim import Claim, Estimate
from molgauge.declare.needs import Need, NotTestable
from molgauge.declare.record import Json
from molgauge.declare.run import Run, Store
from molgauge.declare.study import SCALES, Scale, Study
from molgauge.engine import verdicts
from molgauge.engine.exhibits import figures_of, tables_of
from molgauge.engine.records import Progress, part_of


def declared(study: Study, seed: int | None) -> Json:
    """Return the part of the entry that is known before anything runs."""
    return {
        "name": study.name,
        "title": study.title or study.name,
        "source": study.source,
        "seed": study.seed_for(seed),
        "seeds": [study.seed_for(seed)],
        "claims": list(map(_row, study.claims)),
        "choices": [{"question": question, "choice": choice} for question, choice in study.choices.items()],
    }


@dataclass(frozen=True)
class Conduct:
    study: Study
    scale: Scale
    seed: int
    data: Path | None
    progress: Progress
    store: Store

    def results(self) -> Json:
        """Return the rest of the entry."""
        start, run = time.perf_counter(), Run(self.seed, self._share(self.study.repeats - 1), self.store)
        try:
            self._require(self.study.needs)
            # The run's own seed goes last, because its tables are needed whole and may not suit a checkpoint.
            others = [self._repeat(run, turn, seed) for turn, seed in enumerate(run.seeds(self.study.repeats)[1:])]
            tables = self.study.perform(self.scale, self.seed, self.data, run)
        except NotTestable as lack:
            return {"claims": [_untested(claim, claim.untestable or str(lack)) for claim in self.study.claims]}
        conditions = verdicts.Conditions([*self._reduced(), *run.departures], self.seed, self.study.seed)
        measured = zip(self.study.claims, self._measure(tables), *others, strict=True)
        return {
            "claims": [_judged(claim, outcomes, conditions) for claim, *outcomes in measured],
            "findings": self._findings(tables),
            "tables": tables_of(self.study, tables),
            "figures": figures_of(self.study, tables),
            "seeds": run.seeds_used,
            "departures": conditions.departures,
            "resumed": run.resumed,
            "seconds": time.perf_counter() - start + run.earlier_seconds,
        }

    def _repeat(self, run: Run, turn: int, seed: int) -> list[Any]:
        """Run the whole experiment on another seed, and return only its measurements."""

        def compute() -> list[Any]:
            own = Run(seed, self._share(turn), _Shelf(self.store, f"seed {seed}"))
            own.progress(f"seed {turn + 1} of {self.study.repeats}", 0)
            outcomes = self._measure(self.study.perform(self.scale, seed, self.data, own))
            run.absorb(own)
            return [outcome if isinstance(outcome, str) else _single(outcome[0]) for outcome in outcomes]

        return [outcome if isinstance(outcome, str) else (outcome,) for outcome in run.step(f"seed {seed}", compute)]

    def _measure(self, tables: Any) -> list[str | tuple[Any]]:
        """Return, for each claim, why it cannot be tested, or a tuple that holds what its measure returned."""
        outcomes: list[str | tuple[Any]] = []
        for claim in self.study.claims:
            try:
                if claim.untestable or claim.measure is None:
                    raise NotTestable(claim.untestable)
                self._require(claim.needs)
                outcomes.append((claim.measure(tables),))
            except NotTestable as lack:
                outcomes.append(str(lack))
        return outcomes

    def _findings(self, tables: Any) -> list[str]:
        sentences = []
        for write in self.study.findings:
            with suppress(NotTestable):
                sentences.append(write(tables))
        return [str(sentence) for sentence in sentences if sentence]

    def _require(self, needs: Sequence[Need]) -> None:
        if lacks := [lack for need in needs if (lack := need.missing(self.data))]:
            raise NotTestable("; ".join(lacks))

    def _reduced(self) -> list[str]:
        theirs = self.study.paper_scale
        if theirs is None:
            return ["the scale or the data differ from the authors'"]
        reduced = SCALES.index(self.scale) < SCALES.index(theirs)
        return ["the scale is below the authors', which --scale full matches"] if reduced else []

    def _share(self, turn: int) -> Progress:
        return part_of(self.progress, turn / self.study.repeats, 1 / self.study.repeats)


@dataclass(frozen=True)
class _Shelf:
    """A part of a store, so that each repeat can use the same names for its checkpoints."""

    store: Store
    prefix: str

    def save(self, name: str, value: Any) -> None:
        self.store.save(f"{self.prefix}/{name}", value)

    def load(self, name: str, default: Any) -> Any:
        return self.store.load(f"{self.prefix}/{name}", default)


def _single(result: Any) -> float:
    values = np.asarray(result.value if isinstance(result, Estimate) else result)
    if values.dtype.kind not in "fiub" or values.size != 1:
        raise TypeError(f"with repeats, a measure returns one number, not {result!r:.60}")
    return float(values.item())


def _judged(claim: Claim, outcomes: list[Any], conditions: verdicts.Conditions) -> Json:
    """Judge a claim by its outcome on each seed."""
    for outcome in outcomes:
        if isinstance(outcome, str):
            return _untested(claim, outcome)
    try:
        result = outcomes[0][0] if len(outcomes) == 1 else [_single(result) for (result,) in outcomes]
        found = verdicts.measurement(result, conditions)
    except (TypeError, ValueError) as error:
        raise TypeError(f"for the claim {claim.text!r}: {error}") from None
    verdict, reason = verdicts.judge(claim, found, conditions)
    # A record's measurements are numbers or null; the reason tells of a NaN.
    value = found.value if np.isfinite(found.value) else None
    interval = found.interval if found.interval and np.isfinite(found.interval).all() else None
    return _row(claim) | {"measured": value, "interval": interval, "verdict": verdict, "reason": reason}


def _untested(claim: Claim, reason: str) -> Json:
    return _row(claim) | {"reason": reason}


def _row(claim: Claim) -> Json:
    return {
        "claim": claim.text,
        "published": claim.stated,
        "measured": None,
        "interval": None,
        "unit": claim.unit,
        "agreement": claim.agreement,
        "verdict": verdicts.NOT_TESTABLE,
        "reason": "The study broke.",  # which stands only if nothing replaces it
    }
