"""Cross-validation, y-scrambling, the applicability domain and the diagnostics."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from molgauge.reference.qsar.ols import regression
from molgauge.reference.qsar.regressor import least_squares
from molgauge.tools.qsar import diagnostics
from molgauge.tools.qsar.domain import ApplicabilityDomain
from molgauge.tools.qsar.stepwise import select
from molgauge.tools.qsar.validation import cross_validate, y_scrambling
from tests.data import data_file


def table(rows=20, columns=3):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    return x, x[:, 0] + rng.normal(0, 0.3, rows)


def test_closed_form_is_refitting_even_for_a_compound_with_its_own_indicator():
    x, y = table()
    x = np.column_stack([x * [1e7, 1, 1e-7], np.arange(20) == 4])
    assert cross_validate(x, y).predictions == pytest.approx(cross_validate(x, y, least_squares).predictions)
    quick, slow = (y_scrambling(x, y, model, rounds=3) for model in (None, least_squares))
    assert [*quick.scrambled_q2, *quick.scrambled_r2] == pytest.approx([*slow.scrambled_q2, *slow.scrambled_r2])
    refusing = cross_validate(x, y, lambda x, y, x_test: regression(x, y).predict(x_test))
    assert refusing.q2 == pytest.approx(quick.q2)


def test_selwood():
    frame = pd.read_csv(data_file("qsar/selwood.csv"))
    y = frame["activity"]
    assert cross_validate(frame[["MOFI_Y", "LOGP", "SUM_F"]], y).q2 == pytest.approx(0.647, abs=5e-4)


@pytest.mark.parametrize("folds", [None, 3])
def test_no_fold_sees_its_own_groups(folds):
    x, groups = np.arange(20.0)[:, None], np.arange(20) // 3

    def spy(x_train, y_train, x_test):
        assert not set(x_train[:, 0] // 3) & set(x_test[:, 0] // 3)
        assert len(x_train) + len(x_test) == 20
        return x_test[:, 0]

    assert cross_validate(x, x[:, 0], spy, folds, groups).q2 == 1


def test_selection_inside_the_folds_exposes_chance_correlation():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(20, 200)), rng.normal(size=20)

    def selecting(x, y, x_test):
        columns = select(x, y, "forward", p_enter=1, most=4).columns
        return least_squares(x[:, columns], y, x_test[:, columns])

    assert cross_validate(x[:, select(x, y, "forward", p_enter=1, most=4).columns], y).q2 > 0.6
    assert cross_validate(x, y, selecting).q2 < 0.3


def test_scrambling_gives_what_theory_expects():
    found = y_scrambling(*table(), rounds=2_000)
    assert found.p == 1 / 2_001
    assert found.scrambled_r2.mean() == pytest.approx(3 / 19, abs=0.012)  # m / (n − 1), to five standard errors


def test_scrambling_keeps_repeats_together():
    seen, groups = [], np.array([0, 1, 0, 2, 1, 3, 3, 4])
    y_scrambling(groups[:, None], groups, lambda x, y, new: seen.append(y) or new[:, 0], 10, groups=groups)
    shuffles = {tuple(y) for y in seen if len(y) == 8}
    assert len(shuffles) > 3
    assert all(len(set(zip(groups, y, strict=True))) == 5 and sorted(y) == sorted(groups) for y in shuffles)


def test_domain_has_three_tests():
    x, y = table(40, 2)
    x[:, 1] = x[:, 0] + 0.1 * x[:, 1]
    domain, new = ApplicabilityDomain.of(x), np.array([[0, 0], [0.7, -0.7], [x[:, 0].max() + 0.01] * 2])
    assert domain.leverages(new) == pytest.approx(regression(x, y).leverages(new))
    assert (domain.leverages(new) > domain.limit).tolist() == [False, True, False]
    assert domain.contains(new).tolist() == [True, False, False]
    line = ApplicabilityDomain.of(x, components=1)
    assert (line.leverages(new[1:2]) < line.limit, line.contains(new[:2]).tolist()) == (True, [True, False])
    assert domain.contains(x).tolist() == (domain.leverages() <= domain.limit).tolist()


def verdicts(x, y):
    return {each.rule: each for each in diagnostics.diagnose(x, y, list("abcdefgh"[: x.shape[1]]))}


@pytest.mark.parametrize(("r", "verdict"), [(0.79, "ok"), (-0.81, "caution"), (0.89, "caution"), (-0.91, "trouble")])
def test_collinearity(r, verdict):
    _, a, b = np.linalg.qr(np.column_stack([np.ones(20), table(20, 2)[0]]))[0].T
    found = verdicts(np.column_stack([a, r * a + np.sqrt(1 - r**2) * b]), a)
    assert (found["collinearity"].verdict, found["collinearity"].value) == (verdict, pytest.approx(abs(r)))
    assert found["inflation"].value == pytest.approx(1 / (1 - r**2))


def test_a_sum_of_columns_passes_the_rule_on_pairs_but_not_inflation():
    x, y = table(200, 5)
    found = verdicts(np.column_stack([x, x[:, :4].sum(axis=1)]), y)
    assert (found["collinearity"].verdict, found["inflation"].columns) == ("ok", (0, 1, 2, 3, 5))


def test_size_and_range_at_their_limits():
    assert [diagnostics.sample_size(rows, 3).verdict for rows in (14, 15)] == ["trouble", "ok"]
    assert [diagnostics.activity_range(np.array([3.1, top])).verdict for top in (4.09, 4.1)] == ["trouble", "ok"]


@pytest.mark.parametrize(("marked", "verdict"), [(0, "ok"), (2, "trouble"), (3, "caution"), (19, "trouble")])
def test_indicators(marked, verdict):
    x, y = table()
    assert verdicts(np.column_stack([x, np.arange(20) < marked]), y)["indicator variables"].verdict == verdict


def test_influence_names_an_outlier_and_a_distant_compound():
    x, y = table(40, 2)
    x[7, 1], y[3] = 12, y[3] + 5
    found = diagnostics.influence(x, regression(x, y).residuals, [f"E{i}" for i in range(40)])
    assert (found.rows, "E3 (residual" in found.message) == ((3, 7), True)


def test_they_need_neither_scikit_learn_nor_numba():
    code = "import sys, molgauge.tools.qsar.diagnostics, molgauge.tools.qsar.validation; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "numba", "scipy"} & set(loaded)
