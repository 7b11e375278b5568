"""Nonlinear models as scikit-learn estimators: Kubinyi's bilinear model, and the back-propagation network."""

import warnings

import numpy as np

from molgauge.implementations.qsar.cpu_network import outputs, train_pass
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.qsar import design
from molgauge.tools.qsar.estimator import Regressor, one_of
from molgauge.tools.qsar.kubinyi import fit_at_bend, fit_bilinear

TARGETS = {"tanh": (-0.8, 0.8), "sigmoid": (0.1, 0.9)}  # the middle 80% of what each can put out
RATES = {"tanh": 0.05, "sigmoid": 1.0}  # the sigmoid's slope is a quarter of tanh's, in each of two layers
STARTING_WEIGHTS = 0.5  # at most, over the root of a unit's number of inputs


class Bilinear(Regressor):
    """Kubinyi's model in either form. The first column is log P or π, and the others, such as σ and Es, enter linearly.

    `search` is "profile", "dfp", "powell", "genetic" or "annealing", and `starts` is "orthogonal" or "uniform": see
    `kubinyi.fit_bilinear`. `fit_` is the `BilinearFit`, with the parameters, their intervals, R, s, F and the optimum.

    Every bend fits three values of log P equally well, as may happen in a fold. It takes the middle one, and warns.
    """

    def __init__(
        self, search: str = "profile", starts: str = "orthogonal", budget: int = 20_000, random_state: int = 0
    ) -> None:
        self.search, self.starts, self.budget, self.random_state = search, starts, budget, random_state

    def _fit(self, x: Floats, y: Floats) -> None:
        if len(levels := np.unique(x[:, 0])) == 3:
            warnings.warn("three values of log P do not decide β; the bend is put at the middle one", stacklevel=3)
            self.fit_ = fit_at_bend(x, y, levels[1])
        else:
            self.fit_ = fit_bilinear(x, y, self.search, self.starts, self.budget, self.random_state)

    def _predict(self, x: Floats) -> Floats:
        return self.fit_.predict(x)


class Network(Regressor):
    """One hidden layer, trained by back-propagation, with "tanh" or "sigmoid" in the hidden and the output layer.

    Inputs are scaled to [−1, 1] by the training rows. Targets go to [−0.8, 0.8] for tanh, and to [0.1, 0.9] for the
    sigmoid, which cannot go negative. So no prediction lies beyond the training range by more than an eighth of it.

    Each of `passes` shows the rows in a new order, and moves the weights after every `batch` of them, down the slope of
    half the squared error. `rate` is for each row of a batch: by default 0.05 for tanh, and 1 for the sigmoid.
    `prune` is the share of the connections to cut, smallest weight first, after which it is trained as long again.

    `hidden_weights_[hidden, m + 1]` and `output_weights_[hidden + 1]` end in the bias. `errors_` has ½ Σ (target −
    output)² over all rows, in scaled units, after each pass. `selected_` lists the columns that still reach the output.
    """

    def __init__(
        self,
        hidden: int = 4,
        activation: str = "tanh",
        batch: int = 8,
        passes: int = 300,
        rate: float | None = None,
        momentum: float = 0.9,
        prune: float = 0.0,
        random_state: int | None = 0,
    ) -> None:
        self.hidden, self.activation, self.batch, self.passes = hidden, activation, batch, passes
        self.rate, self.momentum, self.prune, self.random_state = rate, momentum, prune, random_state

    def _fit(self, x: Floats, y: Floats) -> None:
        self._require_settings()
        self.x_middle_, self.x_half_ = _middle_and_half(x)
        (y_middle, y_half), (low, high) = _middle_and_half(y), TARGETS[self.activation]
        inputs, targets = self._scaled(x), (y - y_middle) / y_half * (high - low) / 2 + (high + low) / 2
        self.y_per_output_ = float(np.ptp(y)) / (high - low)
        self.y_at_zero_ = float(y_middle) - self.y_per_output_ * (high + low) / 2

        rng, width = np.random.default_rng(self.random_state), x.shape[1] + 1
        fan_in = np.repeat([width, self.hidden + 1], [self.hidden * width, self.hidden + 1])
        # A constant column teaches nothing, so its weights are cut from the start.
        alive = np.append(np.tile([*np.isfinite(self.x_half_), 1.0], self.hidden), np.ones(self.hidden + 1))
        self.weights_ = rng.uniform(-STARTING_WEIGHTS, STARTING_WEIGHTS, len(fan_in)) / np.sqrt(fan_in) * alive
        errors = self._train(inputs, targets, alive, rng)
        if self.prune:
            connections = np.setdiff1d(np.flatnonzero(alive)[:-1], np.arange(1, self.hidden + 1) * width - 1)
            cut = connections[np.argsort(np.abs(self.weights_[connections]))[: int(self.prune * len(connections))]]
            self.weights_[cut] = alive[cut] = 0
            errors += self._train(inputs, targets, alive, rng)
        self.errors_ = np.array(errors)
        self.hidden_weights_ = self.weights_[: self.hidden * width].reshape(self.hidden, width)
        self.output_weights_ = self.weights_[self.hidden * width :]
        self.selected_ = np.flatnonzero(self.hidden_weights_[self.output_weights_[:-1] != 0, :-1].any(axis=0))

    def _predict(self, x: Floats) -> Floats:
        design.require_numbers(x_new=x)
        return self.y_at_zero_ + self.y_per_output_ * self._outputs(self._scaled(x))

    def _train(self, inputs: Floats, targets: Floats, alive: Floats, rng: np.random.Generator) -> list[float]:
        rate = RATES[self.activation] if self.rate is None else self.rate
        settings = int(self.batch), self.activation == "tanh", float(rate), float(self.momentum)
        state, errors = (np.zeros(len(alive)), np.empty(self.hidden)), []
        for _ in range(self.passes):
            train_pass(self.weights_, alive, inputs, targets, rng.permutation(len(inputs)), *settings, *state)
            misses = targets - self._outputs(inputs)
            errors.append(float(misses @ misses) / 2)
        return errors

    def _outputs(self, inputs: Floats) -> Floats:
        found, units = np.empty(len(inputs)), (len(self.weights_) - 1) // (inputs.shape[1] + 2)
        outputs(self.weights_, inputs, self.activation == "tanh", np.empty(units), found)
        return found

    def _scaled(self, x: Floats) -> Floats:
        return (x - self.x_middle_) / self.x_half_

    def _require_settings(self) -> None:
        one_of("activation", self.activation, TARGETS)
        for name in "hidden", "batch", "passes":
            whole_number(name, getattr(self, name), lowest=1)
        for name in "momentum", "prune":
            if not 0 <= getattr(self, name) < 1:
                raise ValueError(f"{name} is {getattr(self, name)}; it must be 0 or more, and below 1")
        if self.rate is not None and not 0 < self.rate <= 1000:
            raise ValueError(f"rate is {self.rate}; it must be above 0, and at most 1000")


def _middle_and_half(values: Floats) -> tuple[Floats, Floats]:
    """Return what maps each column to [−1, 1], or a constant one to 0."""
    low, high = values.min(axis=0), values.max(axis=0)
    return (low + high) / 2, np.where(design.flat(values), np.inf, (high - low) / 2)
