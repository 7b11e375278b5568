"""What `molgauge run` answers. Every run imports this, so it imports no method, and nothing that is slow to load."""

from collections.abc import Iterator
from typing import Any

from molgauge.catalog.qsar.runners import TABLE_RUNNERS
from molgauge.declare.runner import Block, Runner
from molgauge.formats.structure import SUFFIXES
from molgauge.tools.chain import answer as rg
from molgauge.tools.markov import answer as forecast
from molgauge.tools.markov import transitions
from molgauge.tools.surface import residue_areas
from molgauge.tools.surface.options import SasaOptions


def _sasa(*arguments: Any) -> Iterator[Block | str]:
    from molgauge.tools.surface.answer import answer

    return answer(*arguments)


RUNNERS: tuple[Runner, ...] = (
    Runner("sasa", "Exact solvent-accessible areas in Å².", answer=_sasa, suffixes=SUFFIXES, options=SasaOptions),
    Runner(
        "residue-sasa",
        "Solvent-accessible areas in Å² for Bondi's radii, estimated from the Cα atoms alone.",
        answer=residue_areas.answer,
        suffixes=SUFFIXES,
        options=residue_areas.ResidueOptions,
    ),
    Runner("rg", "Radii of gyration in Å.", answer=rg.answer, suffixes=SUFFIXES, options=rg.RgOptions),
    Runner(
        "forecast",
        "How much of a trajectory each forecast gets right, in percent. Guided ones see the true frames; blind do not.",
        answer=forecast.answer,
        suffixes=SUFFIXES,
        options=forecast.ForecastOptions,
    ),
    Runner(
        "transition-matrix",
        "Transition probabilities, from a row or a column of whole numbers.",
        answer=transitions.answer,
        suffixes=transitions.SUFFIXES,
        options=transitions.TransitionOptions,
    ),
    *TABLE_RUNNERS,
)
