"""The slides' advice, each piece turned into a number that could contradict it."""

from collections.abc import Callable, Sequence

import pandas as pd
from scipy import stats

from molgauge.catalog.qsar.study import nist
from molgauge.catalog.qsar.study.activities import LATENT, LINEAR, NETWORK, TRAINED_ON
from molgauge.catalog.qsar.study.experiment import Results, table
from molgauge.catalog.qsar.study.needs import NIST_LINEAR, NIST_NONLINEAR, RDKIT, SELWOOD, SKLEARN
from molgauge.catalog.qsar.study.simulations import HIDDEN
from molgauge.declare.claim import Claim, Estimate

GENERAL = "The rule is general, so it needs no particular data."
RARELY, TWICE, PREDICTIVE = 5, 2, 0.5


def _good_fits(name: str, column: str, value: float, pick: str = "idxmax") -> Callable[[Results], Estimate]:
    def measure(results: Results) -> Estimate:
        rows = results[name][results[name][column] == value]
        return Estimate(*rows.loc[getattr(rows["good fits, %"], pick)(), ["good fits, %", "from", "to"]])

    return measure


def _growth(descriptors: str) -> Callable[[Results], float]:
    return lambda results: results["collinearity"].loc[descriptors, "times that without correlation"]


def _more_solved(searches: Sequence[str]) -> Callable[[Results], float]:
    def measure(results: Results) -> float:
        solved = table(results, "trials").groupby("search").solved.sum()
        return solved[list(searches)].mean() - solved[list(nist.SINGLE)].mean()

    return measure


def _gain_of_best(results: Results) -> float:
    return (results["selection"]["best R"] - results["selection"]["forward R"]).max()


def _gain_of_network(results: Results) -> Estimate:
    splits: pd.DataFrame = table(results, "splits").query(f"compounds == {TRAINED_ON[-1]}")
    gains = splits[NETWORK] - splits[max(LINEAR, LATENT, key=lambda model: splits[model].mean())]
    return Estimate(gains.mean(), *stats.ttest_1samp(gains, 0).confidence_interval())


CLAIMS = [
    Claim(
        "At n/m = 5, noise seldom fits well",
        measure=_good_fits("chance", "n/m", 5),
        at_most=RARELY,
        unit="%",
        regardless=GENERAL,
    ),
    Claim(
        "At n/m = 2, it often does",
        measure=_good_fits("chance", "n/m", 2, "idxmin"),
        at_least=RARELY,
        unit="%",
        regardless=GENERAL,
    ),
    Claim(
        "Selecting from 50 descriptors until n/m = 5 is as safe",
        measure=_good_fits("chance-selected", "candidates", 50),
        at_most=RARELY,
        unit="%",
        regardless=GENERAL,
    ),
    *(
        Claim(
            f"{text}: growth of a coefficient's error",
            measure=_growth(row),
            chance=False,
            regardless=GENERAL,
            at_least=least,
            at_most=most,
        )
        for text, row, least, most in [
            ("r = 0.8 is safe", "two, r = 0.8", None, TWICE),
            ("r = 0.9 is trouble", "two, r = 0.9", TWICE, None),
            ("Five descriptors with every r under 0.8 are safe", HIDDEN, None, TWICE),
        ]
    ),
    Claim(
        "Best subsets find what greedy selection misses: largest gain in R on Selwood",
        measure=_gain_of_best,
        at_least=0.01,
        chance=False,
        needs=[SELWOOD],
    ),
    Claim(
        "PLS, PCR or selection copes with n/m under 5: best Q² on Selwood",
        measure=lambda results: results["remedies"]["Q²"].max(),
        at_least=PREDICTIVE,
        chance=False,
        needs=[SELWOOD, SKLEARN],
    ),
    *(
        Claim(
            f"{text} one start: more of NIST's problems solved",
            measure=_more_solved(searches),
            at_least=1,
            chance=random,
            needs=[NIST_NONLINEAR],
        )
        for text, searches, random in [
            ("Starts from a design beat", nist.MULTIPLE, False),
            ("A genetic algorithm beats", ["genetic"], True),
            ("Annealing beats", ["annealing"], True),
        ]
    ),
    Claim(
        "Any program gives the least-squares coefficients: fewest correct digits on NIST's problems",
        measure=lambda results: table(results, "digits").min(axis=None),
        at_least=3,
        chance=False,
        needs=[NIST_LINEAR],
    ),
    Claim(
        "Where the form is unknown, a network beats a linear model: gain in R² on 800 compounds",
        measure=_gain_of_network,
        at_least=0,
        needs=[RDKIT, SKLEARN],
    ),
]
