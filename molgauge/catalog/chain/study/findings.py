"""Which conclusions are robust. Each is put to every seed, and is robust only if it holds on all of them."""

import math

import pandas as pd
from scipy.special import stdtrit

from molgauge.catalog.chain.study.experiment import FRESH, LOG, MODELS, Results


def network_interpolates(results: Results) -> str:
    errors = results["errors by range"]["in range"]
    holds = errors[["network", FRESH]].max(axis=1) < errors["linear"]
    return _tested("in range, the network beats the linear model", holds, _medians(errors, "network", "linear"))


def network_fails_beyond(results: Results) -> str:
    errors = results["errors by range"]
    growth = (errors["longer"] / errors["in range"])[["network", FRESH]]
    evidence = f"The median factor is {growth['network'].median():.0f}."
    return _tested("on longer chains, the network's error grows over tenfold", growth.min(axis=1) > 10, evidence)


def scaling_wins(results: Results) -> str:
    errors = results["errors by range"]
    rivals = [model for model in MODELS if model not in ("scaling", "analytic")]
    wins = pd.DataFrame({name: each["scaling"] < each[rivals].min(axis=1) for name, each in errors.items()})
    evidence = _medians(errors["far longer"], "scaling", "network", "linear", where=" at N = 1,024 to 4,096")
    return _tested("the scaling model is the best fitted one in every range", wins.all(axis=1), evidence)


def scaling_within_a_percent(results: Results) -> str:
    longer, far = (results["errors by range"][name]["scaling"] for name in ("longer", "far longer"))
    evidence = f"Its worst is {longer.max():.2f}% there, and {far.max():.2f}% at N = 1,024 to 4,096."
    return _tested("on longer chains, the scaling model stays within 1%", longer < 1, evidence)


def network_beats_linear_beyond(results: Results) -> str:
    errors = results["errors by range"]["longer"]
    evidence = f"From fresh starts its error runs from {errors[FRESH].min():.0f}% to {errors[FRESH].max():.0f}%."
    holds = errors[["network", FRESH]].max(axis=1) < errors["linear"]
    return _tested("on longer chains, the network still beats the linear model", holds, evidence)


def log_inputs_help(results: Results) -> str:
    errors = results["errors by range"]["longer"]
    holds = errors[LOG] < errors["network"] / 2
    return _tested("log inputs halve the network's error on longer chains", holds, _medians(errors, LOG, "network"))


def log_inputs_suffice(results: Results) -> str:
    errors = results["errors by range"]["far longer"]
    statement = "with log inputs, the network is within 10% at N = 1,024 to 4,096"
    return _tested(statement, errors[LOG] < 10, _medians(errors, LOG, "scaling"))


def exponent_is_a_half(results: Results) -> str:
    exponents = results["figures by seed"]["exponent of N"]
    count, mean = len(exponents), exponents.mean()
    reach = stdtrit(count - 1, 0.975) * exponents.std() / math.sqrt(count)
    evidence = f"Its mean is {mean:.4f} ± {reach:.4f} (95%), and one seed's deviation is {exponents.std():.4f}."
    return _tested("the exponent of N is within 0.01 of 1/2", (exponents - 0.5).abs() < 0.01, evidence)


def z_stays_low(results: Results) -> str:
    z = results["figures by seed"]["largest z"]
    evidence = f"The largest of the 32 has median {z.median():.2f}, and reaches {z.max():.2f}."
    return _tested("every sampled mean is within two standard errors of the exact one", z < 2, evidence)


FINDINGS = [
    exponent_is_a_half,
    network_interpolates,
    network_fails_beyond,
    scaling_wins,
    scaling_within_a_percent,
    network_beats_linear_beyond,
    log_inputs_help,
    log_inputs_suffice,
    z_stays_low,
]


def _tested(statement: str, holds: pd.Series, evidence: str) -> str:
    standing = "Robust" if holds.all() else "Depends on the seed" if holds.any() else "Never seen"
    return f"{standing} ({holds.sum()} of {len(holds)} seeds): {statement}. {evidence}"


def _medians(errors: pd.DataFrame, *models: str, where: str = "") -> str:
    return f"Median errors{where}: {', '.join(f'{errors[model].median():.1f}% ({model})' for model in models)}."
