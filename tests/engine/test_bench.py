"""These assert what is ranked and what is reported. The subjects sleep, so that no machine can reorder them."""

from dataclasses import replace

import numpy as np
import pytest

import molgauge
from molgauge import Implementation, UsageError
from molgauge.catalog.chain.chain import chain
from molgauge.engine import timing


@pytest.fixture(autouse=True)
def few_rounds(monkeypatch):
    monkeypatch.setattr(timing, "MOST_ROUNDS", timing.FEWEST_ROUNDS)


def bench(project, settings=(), **bodies):
    targets = [Implementation(name, project.kernel(body, f"{name}.py")) for name, body in bodies.items()]
    record = molgauge.bench("toy", *targets, seed=0, **dict(settings))
    return record, record.to_frame().set_index(["implementation", "size"])


def test_wrong_on_a_timed_input_has_no_rank_but_another_broken_law_has(project):
    record, frame = bench(project, wrong="if len(xyz) > 100: factor *= 1.001", untidy="xyz *= -1")
    assert frame.loc["wrong", "rank"].isna().all()
    assert frame.loc["untidy", "rank"].tolist() == [1, 1]
    assert frame.loc[("wrong", 500), "mean_error"] > 1e-4
    assert "untidy breaks inputs-unchanged" in molgauge.summary(record)
    assert record.exit_status == 1
    assert molgauge.replay(record).implementations[0]["verdict"] == "failed"


def test_honest_cache_gains_nothing_and_careless_one_is_wrong(project):
    honest = "if len(xyz) > 40 and xyz.tobytes() not in state: state[xyz.tobytes()] = time.sleep(0.02)"
    careless = "if len(xyz) > 40: return state.setdefault(len(xyz), lengths(xyz, factor))"
    _, frame = bench(project, honest=honest, careless=careless)
    assert (frame.loc["honest", "low"] >= 0.02).all()
    assert frame.loc["careless", "status"].tolist() == ["wrong", "wrong"]


def test_lazy_result_is_timed_and_first_call_of_each_size_is_not(project):
    lazy = """
        class Later:
            def __array__(self, *args, **kwargs):
                time.sleep(0.02 * (len(xyz) > 40))
                return lengths(xyz, factor)
        return Later()
    """
    compiling = "if len(xyz) > 40 and len(xyz) not in state: state[len(xyz)] = time.sleep(1)"
    record, frame = bench(project, lazy=lazy, compiling=compiling)
    assert (frame.loc["lazy", "low"] >= 0.02).all()
    assert all(max(row["samples"]) < 1 for row in record.implementations[1]["timings"])


def test_turns_are_shuffled_on_one_thread(project):
    body = """
        assert os.environ['OMP_NUM_THREADS'] == '1'
        if len(xyz) == 500: open('turns', 'a').write('{}'); time.sleep(0.01)
    """
    bench(project, a=body.format("a"), b=body.format("b"))
    turns = (project.folder / "turns").read_text()
    assert {turns[start : start + 2] for start in range(0, len(turns), 2)} == {"ab", "ba"}


def test_peak_memory_counts_what_a_call_frees_again(project):
    _, frame = bench(project, hungry="if len(xyz) == 500: np.ones(10_000_000)")
    assert frame.loc[("hungry", 500), "peak_bytes"] == pytest.approx(8e7, rel=0.1)


def test_crash_and_hang_on_a_large_input_spare_the_others(project):
    bodies = {
        "crash": "if len(xyz) == 500: os.abort()",
        "slow": "time.sleep({50: 0.05, 500: 60}.get(len(xyz), 0))",
        "fine": "pass",
    }
    _, frame = bench(project, {"timeout": 1.5}, **bodies)
    assert frame.xs(500, level="size")["status"].to_dict() == {"crash": "wrong", "slow": "not timed", "fine": "timed"}


def test_own_inputs(project):
    _, frame = bench(project, {"inputs": {"mine": ([[1, 2, 3], [4, 5, 6]], 2.0)}}, fine="pass")
    assert frame["input"].tolist() == ["mine"]
    with pytest.raises(UsageError, match=r"'mine'.*not finite"):
        bench(project, {"inputs": {"mine": ([[np.nan, 0, 0]], 2.0)}}, fine="pass")


def test_more_threads_than_cores_is_refused(project):
    with pytest.raises(UsageError, match="threads must be from 1"):
        bench(project, {"threads": 10_000}, fine="pass")


@pytest.mark.parametrize("count", [6, 9, 25])
def test_interval_covers_the_median(count):
    intervals = np.array([timing.median_interval(row) for row in np.random.default_rng(0).normal(size=(4000, count))])
    assert 0.945 < np.mean((intervals[:, 0] < 0) & (intervals[:, 1] > 0)) < 0.99


def test_random_method_gives_no_rank_to_a_stored_answer(project):
    stored = """
        from functools import cache
        import numpy as np
        from molgauge.reference.chain.freely_jointed import chains
        remembered = cache(lambda *shape: chains(*shape, np.random.default_rng(0)))
        f = lambda segments, length, count, rng: remembered(segments, length, count).copy()
    """
    project.write("stored.py", stored)
    quick = replace(chain, inputs=chain.inputs[:1])
    record = molgauge.bench(quick, "stored.py:f", "reference", inputs={"small": (20, 1.0, 30, 0)}, seed=0)
    assert record.to_frame()["status"].tolist() == ["wrong", "timed"]
