"""Fixtures that make a check cheaper, for a test that is not about the part they leave out."""

from dataclasses import replace

import pytest

from molgauge.declare import generic
from molgauge.engine import candidate, check
from molgauge.engine.worker import Worker
from tests.subjects import forget_subjects


@pytest.fixture
def few_repeats(monkeypatch):
    """Repeat a call only a few times. A check waits a second for a race, on each kind of input."""
    monkeypatch.setattr(generic, "SECONDS_OF_REPEATS", 0.02)


@pytest.fixture
def small_inputs(monkeypatch):
    monkeypatch.setattr(check, "USUAL", replace(check.USUAL, largest=300))


class Borrowed:
    """Stands in for a new worker, with an old one that has forgotten its subjects."""

    def __init__(self, worker):
        worker.ask("call", forget_subjects, seconds=60)
        self._worker, self.ask = worker, worker.ask

    @property
    def alive(self):
        return self._worker is not None and self._worker.alive

    def close(self):
        self._worker = None


@pytest.fixture(scope="session")
def borrow_worker():
    workers = []

    def borrow(cores):
        if not (workers and workers[-1].alive):
            workers.append(Worker())
        return Borrowed(workers[-1])

    yield borrow
    for worker in workers:
        worker.close()


@pytest.fixture
def warm_worker(borrow_worker, monkeypatch):
    """Load subjects, one at a time, into a worker that has its kernels ready. A start costs more than most checks."""
    monkeypatch.setattr(candidate, "Worker", borrow_worker)
