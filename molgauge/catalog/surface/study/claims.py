"""What the paper says. Its data and radii cannot be matched exactly, so a figure agrees if it is near."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from molgauge.catalog.surface.study import published, traditional
from molgauge.catalog.surface.study.experiment import Results
from molgauge.catalog.surface.study.intervals import over_groups
from molgauge.catalog.surface.study.names import ATOMS, NETWORK, RESIDUES, STAND_IN, TORCH, VORONOTA
from molgauge.catalog.surface.study.other_radii import BONDI
from molgauge.declare.claim import Claim, Estimate
from molgauge.declare.needs import NotTestable
from molgauge.tools.surface.learning.paper.protocol import ATOMS_IN_BATCH

Measure = Callable[[Results], Any]

MARGIN = 0.1  # of a published figure
WIDE_MARGIN = 0.3  # for those that hang on a few tenths of an ångström in the radii
FEWEST_SEEN = 10_000_000  # atoms, over all epochs: 0.3% of what the paper's network saw
CLEARLY = 1.05  # a ratio of two trainings' errors


def require_trained(results: Results) -> None:
    """A network that has hardly learned can show any trend or ratio, the paper's among them."""
    training = results["trainings"].loc[ATOMS]
    if (seen := training["items"] * training.epochs) < FEWEST_SEEN:
        raise NotTestable(
            f"The network has seen {seen:,.0f} atoms in all, too few for the pattern of its errors to say anything. "
            f"--scale full tests it, with data and a budget for {FEWEST_SEEN:,}."
        )


def slope(results: Results) -> float:
    curve = results["learning-curve"]
    return float(-np.polyfit(np.log10(curve.atoms), curve.MAE, 1)[0])


def typical_seconds(results: Results) -> pd.Series:
    """Return each contender's median time for 1,000 atoms."""
    return results["seconds"].query("atoms == 1000").median()


def _area(text: str, kind: str, figure: str, value: float, margin: float = MARGIN) -> Claim:
    return Claim(
        text,
        published=value,
        within=round(margin * value, 2),
        measure=lambda results: results["areas"].loc[(BONDI, kind), figure],
        unit="%" if figure.endswith("%") else "Å²",
        chance=False,
    )


def _of_network(text: str, measure: Measure, **terms: Any) -> Claim:
    return Claim(text, measure=measure, chance=True, **{"needs": [TORCH], **terms})


def _error(text: str, value: float, unit: str, measure: Measure) -> Claim:
    return _of_network(text, measure, published=value, at_most=round((1 + MARGIN) * value, 3), unit=unit)


def _pattern(text: str, measure: Measure, **terms: Any) -> Claim:
    def guarded(results: Results) -> Any:
        require_trained(results)
        return measure(results)

    return _of_network(text, guarded, **terms)


def _tested(network: str, statistic: Callable[[Any], float]) -> Measure:
    return lambda results: over_groups(results[network]["proteins"], statistic)


def _unfolded(statistic: Callable[[Any], float]) -> Measure:
    return lambda results: over_groups(results["unfolded"], statistic)


def _of_total(rows: Any) -> float:
    return float(np.abs(rows.percent).mean())


def _within_100(rows: Any) -> float:
    return float(100 * np.mean(np.abs(rows.predicted - rows.exact) <= 100))


def _trend(rows: Any) -> float:
    return float(pd.DataFrame({"size": rows["items"], "error": np.abs(rows.percent)}).corr("spearman").iloc[0, 1])


def _unevenness(results: Results) -> float:
    return float(results[ATOMS]["by area"].max() / results[ATOMS]["by area"].min())


def _without_sum(figure: str) -> Measure:
    return lambda results: (
        results["sum-loss"].loc["MSE alone", figure] / results["sum-loss"].loc["with the sum", figure]
    )


def _calpha_ratio(results: Results) -> float:
    return _of_total(results[RESIDUES]["proteins"]) / _of_total(results[ATOMS]["proteins"])


def _exponent(results: Results) -> Estimate:
    rounds = results["seconds"].groupby("round")
    exponents = [np.polyfit(np.log(rows.atoms), np.log(rows[NETWORK]), 1)[0] for _, rows in rounds]
    return Estimate(*np.quantile(exponents, [0.5, 0, 1]).tolist())


def _tools(text: str, column: str) -> Claim:
    return Claim(
        text,
        published=published.TOOLS_ERROR,
        within=round(WIDE_MARGIN * published.TOOLS_ERROR, 2),
        measure=lambda results: results["tools"].loc[list(traditional.TOOLS), column].mean(),
        unit="%",
        chance=True,  # other tools than the authors', on other proteins
        needs=traditional.NEEDS,
    )


CLAIMS = [
    _area("Atoms with no area", "atoms", "buried, %", 40),
    _area("Median area of an atom", "atoms", "median", 0.49, WIDE_MARGIN),
    _area("Mean area of an atom", "atoms", "mean", published.MEAN_AREA),
    _area("Deviation of atoms' areas", "atoms", "deviation", 12.5),
    _area("Largest area of an atom", "atoms", "largest", 90.3),
    Claim(
        "Atoms with at most 56 neighbours hold the area",
        published=99,
        at_least=99,
        measure=lambda results: results["held by 56"],
        unit="%",
        chance=False,
    ),
    _area("Mean area of a hydrophilic residue", "hydrophilic", "mean", 70.9),
    _area("Mean area of a hydrophobic residue", "hydrophobic", "mean", 35.4),
    _area("Hydrophilic residues that are buried", "hydrophilic", "buried, %", 2.5, WIDE_MARGIN),
    _area("Hydrophobic residues that are buried", "hydrophobic", "buried, %", 12.2, WIDE_MARGIN),
    _error("MAE of an atom", published.MAE, "Å²", _tested(ATOMS, lambda rows: rows.off.sum() / rows["items"].sum())),
    _error(
        "MAE of an exposed atom", 0.5, "Å²", _tested(ATOMS, lambda rows: rows.exposed_off.sum() / rows.exposed.sum())
    ),
    _pattern("That MAE is alike at every area: worst bin over best", _unevenness, at_most=2),
    _error("Error of a protein's total", published.PROTEIN_ERROR, "%", _tested(ATOMS, _of_total)),
    _pattern(
        "Bias of a protein's total",
        _tested(ATOMS, lambda rows: rows.percent.mean()),
        published=0.08,
        within=0.1,
        unit="%",
    ),
    _of_network("Totals within 100 Å²", _tested(ATOMS, _within_100), published=97, at_least=97, unit="%"),
    _pattern("That error has no trend with size: correlation", _tested(ATOMS, _trend), published=0, within=0.15),
    _pattern(
        "Fall in MAE for ten times the data",
        slope,
        published=published.FALL_PER_DECADE,
        within=round(WIDE_MARGIN * published.FALL_PER_DECADE, 2),
        unit="Å²",
    ),
    _error("Error of a batch's sum", published.BATCH_ERROR, "Å²", lambda results: results[ATOMS]["batch error"]),
    Claim(
        "That 14.8 Å² is 2.3% of a batch's area",
        published=2.3,
        within=0.23,
        measure=lambda results: 100 * published.BATCH_ERROR / (ATOMS_IN_BATCH * published.MEAN_AREA),
        unit="%",
        chance=False,
        regardless="It is arithmetic on the paper's own figures: a batch has 1,000 atoms of 6.95 Å² each.",
    ),
    _pattern("MSE alone gives a larger MAE: ratio", _without_sum("MAE"), at_least=CLEARLY),
    _pattern("MSE alone gives a larger error of the sum: ratio", _without_sum("batch error"), at_least=CLEARLY),
    _error("Error of an unfolded chain's total", 1.0, "%", _unfolded(lambda rows: _of_total(rows[rows.degree > 0]))),
    _pattern(
        "Unfolding raises that error: ratio",
        _unfolded(lambda rows: _of_total(rows[rows.degree > 0]) / _of_total(rows[rows.degree == 0])),
        published=2,
        within=2 * WIDE_MARGIN,
    ),
    _error("Cα model's error of a total", 2.6, "%", _tested(RESIDUES, _of_total)),
    _pattern("Cα model is ten times less accurate: ratio", _calpha_ratio, published=10, at_least=5, at_most=20),
    _pattern(
        "Cα model is over 10% off for some: the worst",
        lambda results: results[RESIDUES]["proteins"].percent.abs().max(),
        at_least=10,
        unit="%",
    ),
    _of_network(
        "Speed-up over ARVO, for which Voronota-LT stands in",
        lambda results: typical_seconds(results)[STAND_IN] / typical_seconds(results)[NETWORK],
        published=80,
        at_least=80 * (1 - MARGIN),
        needs=[TORCH, VORONOTA],
    ),
    _error("Time for 1,000 atoms", 0.05, "s", lambda results: typical_seconds(results)[NETWORK]),
    _of_network("Time is linear in size: exponent", _exponent, published=1, within=0.15),
    _tools("Traditional tools' error, with their own radii", traditional.OWN),
    _tools("Traditional tools' error, with equal radii", traditional.EQUAL),
]
