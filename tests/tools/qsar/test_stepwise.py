import numpy as np
import pytest

from molgauge.reference.qsar.ols import regression
from molgauge.tools.qsar.stepwise import FORMS, select

each_seed = pytest.mark.parametrize("seed", range(5))


def correlated(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 7)) + rng.normal(size=(30, 1))
    return rng, x, x[:, :3] @ [1, -0.6, 0.3] + rng.normal(0, 0.7, 30)


def p_values(x, y, columns):
    return regression(x[:, list(columns)], y).partial_p


@each_seed
@pytest.mark.parametrize("form", ["forward", "backward", "stepwise"])
def test_each_step_is_the_best_and_none_is_left_to_take(form, seed):
    _, x, y = correlated(seed)
    selection, chosen = select(x, y, form), list(range(7)) * (form == "backward")

    def entering():
        return {j: p_values(x, y, [*chosen, j])[-1] for j in range(7) if j not in chosen}

    for step in selection.steps:
        tests = entering() if step.entered else dict(zip(chosen, p_values(x, y, chosen), strict=True))
        assert step.column == (min if step.entered else max)(tests, key=tests.get)
        assert step.p == pytest.approx(tests[step.column])
        assert step.p <= 0.05 if step.entered else step.p > 0.1
        (chosen.append if step.entered else chosen.remove)(step.column)
    assert selection.columns.tolist() == sorted(chosen)
    assert form == "backward" or min(entering().values()) > 0.05
    assert form == "forward" or p_values(x, y, chosen).max() <= 0.1


@each_seed
def test_remove_takes_a_block_in_one_step(seed):
    _, x, y = correlated(seed)
    assert select(x, y, "remove").columns.tolist() == np.flatnonzero(p_values(x, y, range(7)) <= 0.1).tolist()
    assert select(x, y, "remove", block=[0, 5]).columns.tolist() == [1, 2, 3, 4, 6]


@each_seed
@pytest.mark.parametrize("form", FORMS)
def test_units_and_order_do_not_matter(form, seed):
    rng, x, y = correlated(seed)
    rows, columns = rng.permutation(30), rng.permutation(7)
    changed = (x + 100) * rng.choice([-1e6, 1e-6, 1], 7)
    found = select(changed[rows][:, columns], -1e3 * y[rows], form).columns
    assert sorted(columns[found]) == select(x, y, form).columns.tolist()


@pytest.mark.parametrize("form", FORMS)
def test_perfect_fit_takes_no_spare_or_constant_column(form):
    x = np.insert(correlated(0)[1], 0, 3, axis=1)
    y = x[:, 2] - 0.9 * x[:, 5]
    assert select(x, y, form).columns.tolist() == [2, 5]
    assert len(select(x, y, form, most=1).columns) == 1


def test_stepwise_drops_a_proxy_that_forward_selection_keeps():
    a, b, blur, noise = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 4)))[0].T
    x, y = np.column_stack([a, b, a + b + 0.5 * blur]), a + b + 0.05 * noise
    assert [select(x, y, form).columns.tolist() for form in ("forward", "stepwise")] == [[0, 1, 2], [0, 1]]


def test_more_columns_than_rows():
    x = np.random.default_rng(0).normal(size=(8, 20))
    x[:, 9] = x[:, 4]
    assert select(x, x[:, 4]).columns.tolist() == [4]
    assert len(select(x, np.arange(8), "forward", p_enter=1).columns) == 6
    with pytest.raises(ValueError, match="needs 22 rows"):
        select(x, x[:, 4], "backward")
