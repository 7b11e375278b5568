"""Runs one study's experiment, and turns its results into the study's entry in a record."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from molgauge.declare.claim import Claim, Estimate
from molgauge.declare.needs import Need, NotTestable
from molgauge.declare.record import Json
from molgauge.declare.run import Run, Store
from molgauge.declare.study import SCALES, Scale, Study
from molgauge.engine import verdicts
from molgauge.engine.breakage import Breakage
from molgauge.engine.exhibits import figures_of, findings_of, tables_of
from molgauge.engine.records import Progress, part_of

# How many seeds, in all, show whether a miss is the same on every seed; and how many give an interval if it is not.
SEEDS_TO_TELL, SEEDS_FOR_INTERVAL = 5, 10

Outcome = str | tuple[Any]  # why a claim cannot be tested, or what its measure returned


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
    budget: float | None = None
    _breakage: Breakage = field(default_factory=Breakage)

    def results(self) -> Json:
        """Return the rest of the entry."""
        study, start = self.study, time.perf_counter()
        run = Run(self.seed, self._share(study.repeats - 1, study.repeats), self.store, self._budget_for_one())
        try:
            self._require(study.needs)
            # The run's own seed goes last, because its tables are needed whole and may not suit a checkpoint.
            seeds = run.seeds(study.repeats)[1:]
            others = [self._repeat(run, seed, turn, study.repeats) for turn, seed in enumerate(seeds)]
            tables = study.perform(self.scale, self.seed, self.data, run)
        except NotTestable as lack:
            return {"claims": [_untested(claim, claim.untestable or str(lack)) for claim in study.claims]}
        own = self._measure(tables, study.claims, bool(others))
        rows = [self._judged(claim, each, run) for claim, *each in zip(study.claims, own, *others, strict=True)]
        return {
            "claims": rows if others or study.seed is not None else self._allowing_for_chance(rows, own, run),
            "findings": findings_of(study, tables, self._breakage),
            "tables": tables_of(study, tables, self._breakage),
            "figures": figures_of(study, tables, self._breakage),
            "seeds": run.seeds_used,
            "departures": [*self._reduced(), *run.departures],
            "resumed": run.resumed,
            "seconds": time.perf_counter() - start + run.earlier_seconds,
        } | self._breakage.to_json()

    def _allowing_for_chance(self, rows: list[Json], own: list[Outcome], run: Run) -> list[Json]:
        """Before one draw is held against a paper, find out on further seeds whether it is only chance."""
        claims = self.study.claims
        lone = [
            place
            for place, row in enumerate(rows)
            if claims[place].chance is None and row["measured"] is not None and row["interval"] is None
        ]
        missed = [place for place in lone if rows[place]["verdict"] == verdicts.NOT_REPRODUCED]
        if not missed:
            return rows
        draws: dict[int, list[Outcome]] = {place: [(rows[place]["measured"],)] for place in lone}
        rows, done, asked = list(rows), 1, [claims[place] for place in lone]
        try:
            for count in SEEDS_TO_TELL, SEEDS_FOR_INTERVAL:
                for turn, seed in enumerate(run.seeds(count)[done:], done):
                    for place, outcome in zip(lone, self._repeat(run, seed, turn, count, asked), strict=True):
                        draws[place].append(outcome)
                done = count
                if all(len(set(draws[place])) == 1 for place in missed):
                    break
        except Exception as error:
            if not isinstance(error, NotTestable):
                self._breakage.note("the experiment on a further seed", error)
            for place in missed:
                rows[place] = self._judged(replace(claims[place], chance=True), [own[place]], run)
            return rows
        for place in lone:
            if len(set(draws[place])) > 1:
                rows[place] = self._judged(claims[place], draws[place], run)
            elif place in missed:
                rows[place]["reason"] += f" It is the same on {done} seeds."
        return rows

    def _repeat(self, run: Run, seed: int, turn: int, count: int, claims: Sequence[Claim] = ()) -> list[Outcome]:
        """Run the whole experiment on another seed, and return only its measurements, by default of every claim."""

        def compute() -> tuple[list[Outcome], dict[str, str]]:
            own = Run(seed, self._share(turn, count), _Shelf(self.store, f"seed {seed}"), self._budget_for_one())
            own.progress(f"seed {turn + 1} of {count}", 0)
            tables = self.study.perform(self.scale, seed, self.data, own)
            run.absorb(own)
            return self._measure(tables, claims or self.study.claims, True), self._breakage.causes

        outcomes, causes = run.step(f"the whole experiment on seed {seed}", compute)
        self._breakage.causes.update(causes)  # of a step that was skipped on resuming
        return outcomes

    def _measure(self, tables: Any, claims: Sequence[Claim], one_number: bool) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for claim in claims:
            try:
                if claim.untestable or claim.measure is None:
                    raise NotTestable(claim.untestable)
                self._require(claim.needs)
                result = claim.measure(tables)
                outcomes.append((_single(result) if one_number else result,))
            except NotTestable as lack:
                outcomes.append(str(lack))
            except Exception as error:
                outcomes.append(self._broke(claim, error))
        return outcomes

    def _judged(self, claim: Claim, outcomes: list[Any], run: Run) -> Json:
        """Judge a claim by its outcome on each seed."""
        for outcome in outcomes:
            if isinstance(outcome, str):
                return _untested(claim, outcome)
        results = [result for (result,) in outcomes]
        conditions = verdicts.Conditions([*self._reduced(), *run.departures], self.seed, self.study.seed)
        try:
            found = verdicts.measurement(results if len(results) > 1 else results[0], conditions)
        except Exception as error:
            return _untested(claim, self._broke(claim, error))
        verdict, reason = verdicts.judge(claim, found, conditions)
        # A record's measurements are numbers or null; the reason tells of a NaN.
        value = found.value if np.isfinite(found.value) else None
        interval = found.interval if found.interval and np.isfinite(found.interval).all() else None
        return _row(claim) | {"measured": value, "interval": interval, "verdict": verdict, "reason": reason}

    def _broke(self, claim: Claim, error: Exception) -> str:
        self._breakage.note(f"the measure of {claim.text!r}", error)
        return "Its measure broke."

    def _require(self, needs: Sequence[Need]) -> None:
        if lacks := [lack for need in needs if (lack := need.missing(self.data))]:
            raise NotTestable("; ".join(lacks))

    def _reduced(self) -> list[str]:
        theirs = self.study.paper_scale
        if theirs is None:
            return ["the scale or the data differ from the authors'"]
        reduced = SCALES.index(self.scale) < SCALES.index(theirs)
        return ["the scale is below the authors', which --scale full matches"] if reduced else []

    def _budget_for_one(self) -> float | None:
        return None if self.budget is None else self.budget / self.study.repeats

    def _share(self, turn: int, count: int) -> Progress:
        return part_of(self.progress, turn / count, 1 / count)


@dataclass(frozen=True)
class _Shelf:
    """A part of a store, so that each repeat can use the same names for its checkpoints."""

    store: Store
    prefix: str

    def save(self, name: str, value: Any) -> None:
        self.store.save(f"{self.prefix}/{name}", value)

    def load(self, name: str, default: Any) -> Any:
        return self.store.load(f"{self.prefix}/{name}", default)

    def folder(self, name: str) -> Path | None:
        return self.store.folder(f"{self.prefix}/{name}")


def _single(result: Any) -> float:
    values = np.asarray(result.value if isinstance(result, Estimate) else result)
    if values.dtype.kind not in "fiub" or values.size != 1:
        raise TypeError(f"over several seeds, a measure returns one number, not {result!r:.60}")
    return float(values.item())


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
