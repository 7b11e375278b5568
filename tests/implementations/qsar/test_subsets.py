"""The search for the best subsets, against trying every one."""

import shutil
import signal
from itertools import combinations

import numpy as np
import pytest

from molgauge.implementations.qsar.best_subset import best_subset, best_subsets
from molgauge.implementations.qsar.ols import regression
from molgauge.implementations.qsar.peers import leaps
from molgauge.implementations.qsar.subsets import driver
from molgauge.reference.qsar import best_subset as reference
from tests.data import data_file

pytestmark = pytest.mark.slow  # the search takes seconds to compile


def noise(rng, x):
    return x, rng.normal(size=len(x))


def correlated(rng, x):
    x = x @ rng.normal(size=(x.shape[1],) * 2)
    return x, x @ rng.normal(size=x.shape[1]) + rng.normal(size=len(x))


def duplicates(rng, x):
    x[:, 1], x[:, 5], x[:, 6] = x[:, 0], 3 - 2 * x[:, 0], x[:, 4]
    return x, x[:, :5].sum(axis=1) + rng.normal(size=len(x))


def sums(rng, x):
    x[:, 2], x[:, 7] = x[:, 0] + x[:, 1], x[:, 3:7].sum(axis=1)
    return noise(rng, x)


def hidden_in_a_difference(rng, x):
    """Only two columns that agree to many digits explain y, and only together."""
    y = rng.normal(size=len(x))
    x[:, 1], x[:, 3] = x[:, 0] + 10 ** -rng.uniform(4, 10) * y, x[:, 2] + 1e-9 * x[:, 4]
    return x, y + 0.3 * rng.normal(size=len(x))


def powers(rng, x):
    t = rng.uniform(1, 3, len(x))
    return t[:, None] ** np.arange(1, x.shape[1] + 1), np.sin(4 * t) + 1e-3 * rng.normal(size=len(x))


def close_fit(rng, x):
    return x, x[:, :2].sum(axis=1) + rng.choice([0, 1e-10, 1e-7]) * rng.normal(size=len(x))


def indicators(rng, x):
    groups = [rng.permutation(len(x)) % 3 for _ in range(x.shape[1] // 3)]
    return np.hstack([np.identity(3)[group] for group in groups]), rng.integers(4, size=len(x)) + x[:, 0].round()


def low_rank(rng, x):
    return noise(rng, x[:, :4] @ rng.normal(size=(4, x.shape[1])))


KINDS = [noise, correlated, duplicates, sums, hidden_in_a_difference, powers, close_fit, indicators, low_rank]


def assert_best(x, y, found):
    table, size = reference.reduced(x, y), len(found)
    assert found.tolist() == sorted(set(found.tolist()))
    least = reference.residual_sums(table, np.array(list(combinations(range(x.shape[1]), size))))[0].min()
    (left,), _ = reference.residual_sums(table, found[None])
    coef = np.linalg.lstsq(table[:, found], table[:, -1], rcond=1e-13)[0]
    assert left**0.5 <= least**0.5 + 1e-14 * (np.linalg.norm(y) + np.abs(coef).sum())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("rows", "columns"), [(8, 10), (14, 9), (60, 11)])
def test_every_size_is_exact(request, kind, rows, columns):
    for seed in range(request.config.getoption("seeds") or 2):
        rng = np.random.default_rng(seed)
        x, y = kind(rng, rng.normal(size=(rows, columns)))
        x = rng.permutation(x, axis=1)
        for size, found in enumerate(best_subsets(x, y, x.shape[1]), 1):
            assert len(found) == size
            assert_best(x, y, found)
        assert_best(x, y, best_subset(x, y, int(rng.integers(2, 8))))


@pytest.mark.parametrize("kind", [noise, correlated, hidden_in_a_difference])
@pytest.mark.parametrize(("rows", "columns", "size"), [(20, 70, 2), (15, 27, 3), (50, 19, 4), (40, 20, 17)])
def test_exact_across_vectors_and_turns(monkeypatch, kind, rows, columns, size):
    monkeypatch.setattr(driver, "FIRST_TURN", 100.0)
    monkeypatch.setattr(driver, "TURN", 500.0)
    monkeypatch.setattr(driver, "FIRST_ESTIMATE", 2e3)
    rng = np.random.default_rng(columns)
    x, y = kind(rng, rng.normal(size=(rows, columns)))
    assert_best(x, y, best_subset(x, y, size))


@pytest.mark.parametrize("search", [best_subset, reference.best_subset])
def test_selwood(search):
    table = np.genfromtxt(data_file("qsar/selwood.csv"), delimiter=",", names=True)
    names = table.dtype.names[1:-1]
    x, y = np.column_stack([table[name] for name in names]), table["activity"]
    found = search(x, y, 3)
    assert [names[j] for j in found] == ["MOFI_Y", "LOGP", "SUM_F"]
    fit = regression(x[:, found], y)
    q2 = 1 - np.mean((fit.residuals / (1 - fit.leverages())) ** 2) / y.var()
    assert (round(fit.r, 3), round(fit.s, 3), round(fit.f, 2), round(q2, 3)) == (0.849, 0.460, 23.27, 0.647)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with leaps")
@pytest.mark.parametrize(("kind", "rows", "columns", "size"), [(correlated, 80, 26, 9), (noise, 25, 36, 5)])
def test_leaps_finds_the_same(kind, rows, columns, size):
    rng = np.random.default_rng(0)
    x, y = kind(rng, rng.normal(size=(rows, columns)))
    leaps.best_subset(x, y, size)
    assert list(map(list, leaps.subsets(size))) == list(map(list, best_subsets(x, y, size)))


@pytest.mark.parametrize(("rows", "columns"), [(40, 300), (600, 200)])
def test_a_search_that_cannot_end_is_refused(rows, columns):
    x, y = noise(rng := np.random.default_rng(0), rng.normal(size=(rows, columns)))
    with pytest.raises(ValueError, match=f"search for 25 of {columns} columns would take about"):
        best_subset(x, y, 25)


def test_a_search_that_bounds_make_short_is_not_refused():
    x, y = noise(rng := np.random.default_rng(0), rng.normal(size=(600, 200)))
    assert best_subset(x, x[:, :25].sum(axis=1) + y, 25).tolist() == list(range(25))


def test_a_signal_ends_a_search():
    x, y = noise(rng := np.random.default_rng(0), rng.normal(size=(40, 300)))
    best_subset(x, y, 2)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    with pytest.raises(KeyboardInterrupt):
        best_subset(x, y, 25, most_seconds=np.inf)
    signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("search", [best_subset, reference.best_subset])
def test_sizes_at_and_past_the_ends(search):
    x, y = noise(rng := np.random.default_rng(0), rng.normal(size=(9, 3)))
    assert search(x, y, 0).tolist() == []
    assert search(x, y, 3).tolist() == [0, 1, 2]
    assert len(search(x, 0 * y, 2)) == 2
    for size, message in (4, "at most 3"), (-1, "whole number"), (1.5, "whole number"):
        with pytest.raises(ValueError, match=message):
            search(x, y, size)


def test_too_many_columns_for_memory_are_refused():
    x, y = noise(rng := np.random.default_rng(0), rng.normal(size=(6, 20_000)))
    with pytest.raises(ValueError, match="GB"):
        best_subset(x, y, 2)
    assert best_subset(x, y, 1) == np.argmax(np.abs((x - x.mean(axis=0)).T @ y) / x.std(axis=0))
