"""What `molgauge run` answers for a table. Every run imports this, so the models are imported only when called."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from molgauge.declare.document import Document
from molgauge.declare.runner import Runner
from molgauge.formats.tables import SUFFIXES
from molgauge.tools.qsar.run import options as takes


def _answer(name: str, path: Path, options: Any, compute: Callable[..., Any] | None) -> Iterator[Document | str]:
    try:
        if name in ("discriminant", "cluster"):
            from molgauge.tools.qsar.run import grouping

            answer = getattr(grouping, name)(path, options)
        else:
            from molgauge.tools.qsar.run import regression

            fit = (
                getattr(regression, name)
                if name in ("bilinear", "regressor")
                else partial(regression.named_model, name)
            )
            answer = fit(path, options, compute)
    except ImportError as error:  # it says what to install
        raise ValueError(str(error)) from None
    yield from answer.notes
    yield Document(answer.facts, answer.text, answer.rows)


TABLE_RUNNERS = tuple(
    Runner(name, summary, answer=partial(_answer, name), suffixes=SUFFIXES, options=options, document=True)
    for name, summary, options in [
        ("ols", "A Hansch equation, by least squares on a table's columns.", takes.FitOptions),
        ("pls", "An equation by partial least squares, for many or correlated descriptors.", takes.LatentOptions),
        ("pcr", "An equation by principal component regression.", takes.LatentOptions),
        ("best-subset", "The equation of the descriptors that fit best, of all subsets.", takes.SubsetOptions),
        ("bilinear", "Kubinyi's bilinear equation in log P or π.", takes.BilinearOptions),
        ("regressor", "A model of your choice: linear, stepwise or a network.", takes.RegressorOptions),
        (
            "discriminant",
            "Linear discriminant analysis of classes, such as active and inactive.",
            takes.DiscriminantOptions,
        ),
        ("cluster", "Groups of like compounds.", takes.ClusterOptions),
    ]
)
