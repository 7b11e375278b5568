"""The estimators keep scikit-learn's interface, and the laws that fit each."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

pytest.importorskip("sklearn")

from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from molgauge.catalog.qsar.regressor import regressor, table
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.inputs import Domain
from molgauge.tools.qsar.linear import PCR, PLS, BestSubset, Hansch, Stepwise
from molgauge.tools.qsar.nonlinear import Bilinear, Network
from molgauge.tools.qsar.patterns import METHODS, Clusters, Discriminant
from molgauge.tools.qsar.regressors import answering
from molgauge.tools.qsar.stepwise import FORMS

DEFAULTS = [Hansch(), PLS(), PCR(), Stepwise(), BestSubset(), Bilinear(), Network(), Discriminant(), Clusters()]
VARIANTS = [
    *(Stepwise(form) for form in FORMS if form != "stepwise"),
    Network(activation="sigmoid", passes=50),
    Network(batch=1, prune=0.4, passes=20),
    Bilinear("dfp", budget=100),
    Bilinear("powell", "uniform", budget=100),
    Bilinear("genetic", budget=200),
    Bilinear("annealing", budget=200),
]


@pytest.mark.filterwarnings("ignore:three values of log P")
@pytest.mark.parametrize(
    "estimator",
    [
        *DEFAULTS,
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in [*VARIANTS[:4], Discriminant("auto"), Clusters(method="k-means")]
        ),
    ],
    ids=repr,
)
def test_scikit_learns_checks(estimator):
    check_estimator(estimator, on_skip=None)


@pytest.mark.parametrize("estimator", VARIANTS, ids=repr)
def test_variant_keeps_the_laws_of_a_regressor(estimator):
    rng, judge, predict = np.random.default_rng(0), regressor.judge(Accuracy()), answering(estimator)
    args, trial = table(rng, 20, 3, 6), partial(predict)
    vars(trial).update(method=regressor, judge=judge, domain=Domain())
    assert np.array_equal(predict(*args), predict(*args))
    measurements = [each for law in regressor.laws for each in law.measure(trial, rng, *args)]
    assert [judge.objection(each) for each in measurements] == [None] * 5


def test_latent_models_agree_with_scikit_learn_and_skip_a_constant_column():
    x, y, x_test = table(np.random.default_rng(0), 15, 20, 4)
    for ours, theirs in (
        (PLS(3), PLSRegression(3)),
        (PCR(3), make_pipeline(StandardScaler(), PCA(3), LinearRegression())),
    ):
        found = ours.fit(np.insert(x, 1, 7, axis=1), y).predict(np.insert(x_test, 1, 9, axis=1))
        assert found == pytest.approx(theirs.fit(x, y).predict(x_test), rel=1e-9)
        assert 1 not in ours.selected_


def test_components_and_size_are_chosen_from_the_data():
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(80, 3))
    x = factors @ rng.normal(size=(3, 12)) + rng.normal(0, 0.01, (80, 12))
    y = factors.sum(axis=1) + rng.normal(0, 0.1, 80)
    assert (PLS().fit(x, y).n_components_, PCR().fit(x, y).n_components_) == (3, 3)
    x = rng.normal(size=(80, 12))
    assert BestSubset().fit(x, x[:, 2] - x[:, 7] + rng.normal(0, 0.1, 80)).selected_.tolist() == [2, 7]


def test_noise_gets_no_variable_and_the_mean():
    x, y = [[1, 1], [-1, 1], [1, -1], [-1, -1]] * 3, [1, 0, 0, 1] * 3
    for model in Stepwise().fit(x, y), BestSubset().fit(x, y):
        assert (model.regression_, model.predict([[5, 5]]).tolist()) == (None, [0.5])


@pytest.mark.parametrize("estimator", [Hansch(), Stepwise("backward"), Bilinear()], ids=repr)
def test_dependent_columns_are_named(estimator):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=["pi", "MR", "sigma"])
    with pytest.raises(ValueError, match="pi, sigma and both are linearly dependent"):
        estimator.fit(frame.assign(both=frame.pi + frame.sigma), np.arange(12))


def test_bilinear_bends_at_the_middle_of_three_values_and_warns():
    x, y = np.repeat([[0.0], [1], [4]], 2, axis=0), [1, 1.2, 3, 3.2, 2, 2.2]
    with pytest.warns(UserWarning, match="do not decide"):
        model = Bilinear().fit(x, y)
    assert (model.fit_.log_beta, model.predict(x[::2])) == (-1, pytest.approx([1.1, 3.1, 2.1]))


@pytest.mark.parametrize(("activation", "low", "high"), [("tanh", -0.8, 0.8), ("sigmoid", 0.1, 0.9)])
def test_a_step_of_the_network_follows_the_slope_of_half_the_squared_error(activation, low, high):
    x, y, _ = table(np.random.default_rng(0), 10, 3, 0)
    inputs, targets = 2 * (x - x.min(axis=0)) / np.ptp(x, axis=0) - 1, low + (high - low) * (y - y.min()) / np.ptp(y)
    squash = np.tanh if activation == "tanh" else lambda total: 1 / (1 + np.exp(-total))

    def error(weights):
        first, second = weights[:8].reshape(2, 4), weights[8:]
        hidden = squash(inputs @ first[:, :3].T + first[:, 3])
        return np.sum((targets - squash(hidden @ second[:2] + second[2])) ** 2) / 2

    before, after = (Network(2, activation, 10, passes, rate=0.3, momentum=0).fit(x, y) for passes in (5, 6))
    slope = [(error(before.weights_ + step) - error(before.weights_ - step)) / 2e-6 for step in 1e-6 * np.eye(11)]
    assert (before.weights_ - after.weights_) * 10 / 0.3 == pytest.approx(slope, abs=1e-8)
    assert after.errors_[-1] == pytest.approx(error(after.weights_))


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
def test_network_learns_a_peak_in_any_units(activation):
    x, y, x_test = table(np.random.default_rng(0), 100, 2, 100)
    truth, found = regressor.standard(x, y, x_test), Network(activation=activation).fit(x, y).predict(x_test)
    assert np.mean((found - truth) ** 2) < np.mean((Hansch().fit(x, y).predict(x_test) - truth) ** 2) / 4
    rescaled = Network(activation=activation).fit(x * [1e3, 1e-3] + 5, 10 * y - 3).predict(x_test * [1e3, 1e-3] + 5)
    assert rescaled == pytest.approx(10 * found - 3, abs=1e-4)


def test_pruning_cuts_the_smallest_connections_for_good():
    x, y, _ = table(np.random.default_rng(0), 60, 6, 0)
    whole, pruned = (
        np.append(model.hidden_weights_[:, :-1], model.output_weights_[:-1])
        for model in (Network(prune=share).fit(x, y) for share in (0, 0.5))
    )
    assert set(np.flatnonzero(pruned == 0)) == set(np.argsort(np.abs(whole))[:14])


def blobs(seed, apart):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(45) % 3)
    return rng, apart * np.eye(3)[labels] + rng.normal(size=(45, 3)), labels


@pytest.mark.parametrize("seed", range(5))
def test_discriminant_ignores_axes_order_names_and_the_batch(seed):
    rng, x, labels = blobs(seed, apart=2)
    model, x_new = Discriminant().fit(x, labels), rng.normal(size=(8, 3))
    chances, mixing, order = model.predict_proba(x_new), rng.normal(size=(3, 3)) * [1e3, 1, 1e-3], rng.permutation(45)
    changed = Discriminant().fit((x @ mixing + 4)[order], np.array(["c", "b", "a"])[labels][order])
    assert changed.predict_proba(x_new @ mixing + 4)[:, ::-1] == pytest.approx(chances, abs=1e-7)
    assert model.predict_proba(x_new[:1]) == pytest.approx(chances[:1])
    assert x_new @ model.coef_.T + model.intercept_ == pytest.approx(model.decision_function(x_new))


@pytest.mark.parametrize("seed", range(5))
def test_two_classes_get_fishers_direction(seed):
    _, x, labels = blobs(seed, apart=2)
    active, rest = x[labels == 0], x[labels != 0]
    scatter = (len(active) - 1) * np.cov(active.T) + (len(rest) - 1) * np.cov(rest.T)
    ratios = Discriminant().fit(x, labels == 0).coef_[0] / np.linalg.solve(scatter, active.mean(0) - rest.mean(0))
    assert ratios == pytest.approx([abs(ratios[0])] * 3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_clusters_are_found_in_any_units_and_order(method, seed):
    rng, x, labels = blobs(seed, apart=20)
    for order in np.arange(45), rng.permutation(45):
        model = Clusters(3, method).fit(x[order] * [1e6, 1, 1e-6] + 1)
        assert model.labels_.tolist() == pd.factorize(labels[order])[0].tolist()
        assert model.labels_[model.representatives_].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (Network(activation="relu"), "one of tanh, sigmoid"),
        (Network(prune=1), "prune is 1"),
        (Network(hidden=0), "hidden is 0"),
        (Network(rate=0), "rate is 0"),
        (Bilinear("newton"), "one of profile, dfp"),
        (Bilinear(starts="random"), "one of orthogonal, uniform"),
        (Stepwise(p_enter=0.2), "could cycle"),
        (PLS(4), "at most 3"),
        (BestSubset(4), "at most 3"),
        (Clusters(21), "at most 20"),
        (Clusters(method="median"), "one of ward"),
    ],
    ids=repr,
)
def test_wrong_setting_is_named(estimator, cause):
    with pytest.raises(ValueError, match=cause):
        estimator.fit(*table(np.random.default_rng(0), 20, 3, 0)[:2])
