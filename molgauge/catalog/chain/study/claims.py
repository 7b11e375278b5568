"""What the tutorial prints. A figure agrees if it rounds to the same digits."""

from collections.abc import Callable
from typing import Any

from molgauge.catalog.chain.study.experiment import Results
from molgauge.declare.claim import Claim

Measure = Callable[[Results], Any]

MATHEMATICS = "It is mathematics, and depends on no sample."


def _figure(name: str) -> Measure:
    return lambda results: results["figures by seed"][name]


def _error(text: str, model: str, chains: str, published: float, within: float = 5e-4) -> Claim:
    def measure(results: Results) -> Any:
        return results["errors by range"][chains][model]

    return Claim(text, published=published, measure=measure, within=within, unit="%")


def _identity(text: str, name: str, **terms: Any) -> Claim:
    return Claim(text, measure=lambda got: got["identities"][name], chance=False, regardless=MATHEMATICS, **terms)


CLAIMS = [
    Claim("Size grows as the root of N: exponent", published=0.5026, measure=_figure("exponent of N"), within=5e-5),
    Claim("Size is proportional to b: exponent", published=1.0, measure=_figure("exponent of b"), within=5e-5),
    _error("Linear model's error in range", "linear", "in range", 16.571),
    _error("Network's error in range", "network", "in range", 1.331, within=0.02),
    _error("Scaling model's error in range", "scaling", "in range", 0.143),
    _error("Linear model's error on longer chains", "linear", "longer", 72.159),
    _error("Network's error on longer chains", "network", "longer", 53.823, within=0.1),
    _error("Scaling model's error on longer chains", "scaling", "longer", 0.555),
    Claim("Samples match the exact means: largest z", published=1.978, measure=_figure("largest z"), within=5e-4),
    _identity("Back-propagation matches central differences", "gradient", at_most=1e-7),
    _identity("Rg² from pairs equals Rg² from the centre", "pair form", published=0.0, within=1e-12, unit="nm²"),
    _identity("Rg² of three beads round a corner", "corner", published=4 / 9, within=1e-12, unit="nm²"),
    _identity("Rg² of a closed square", "square", published=0.48, within=1e-12, unit="nm²"),
    _identity("Rg² of two trips there and back", "there and back", published=0.24, within=1e-12, unit="nm²"),
    _identity("Rg² of one segment", "one segment", published=0.25, within=1e-12, unit="nm²"),
]
