import os
import threading

import pytest

from molgauge.implementations.threads import share, thread_count


def test_request_comes_before_the_environment(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "5")
    assert (thread_count(), thread_count(3)) == (5, 3)


def test_default_is_the_usable_cores(monkeypatch):
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {2, 5, 7}, raising=False)
    assert thread_count() == 3


@pytest.mark.parametrize("setting", ["0", "-1", "many", "1.5"])
def test_bad_setting(monkeypatch, setting):
    monkeypatch.setenv("NUMBA_NUM_THREADS", setting)
    with pytest.raises(ValueError, match=f"NUMBA_NUM_THREADS is '{setting}'"):
        thread_count()


@pytest.mark.parametrize("threads", [1, 4])
def test_threads_run_together_do_each_task_once_and_end(threads):
    done, barrier, before = [], threading.Barrier(threads), threading.active_count()

    def work(tasks):
        barrier.wait(timeout=30)
        done.extend(list(tasks))

    share(work, range(1000), threads)
    assert sorted(done) == list(range(1000))
    assert threading.active_count() == before


def test_error_on_another_thread_reaches_the_caller():
    caller = threading.current_thread()

    def work(tasks):
        if threading.current_thread() is not caller:
            raise MemoryError("no room")

    with pytest.raises(MemoryError, match="no room"):
        share(work, range(10), 2)
