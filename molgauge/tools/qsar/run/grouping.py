"""`molgauge run discriminant` and `molgauge run cluster`, for one table."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from molgauge.formats.tables.numbers import is_number
from molgauge.reference.qsar import design
from molgauge.tools.qsar.domain import ApplicabilityDomain
from molgauge.tools.qsar.patterns import Clusters, Discriminant
from molgauge.tools.qsar.run.answer import Answer, columns_of, plain, records
from molgauge.tools.qsar.run.assessment import folds_for
from molgauge.tools.qsar.run.compounds import Compounds, compounds_of, table_in
from molgauge.tools.qsar.run.options import ClusterOptions, DiscriminantOptions
from molgauge.tools.qsar.run.wording import how_left_out, laid_out, listed, number, paragraphs, sum_of

# isort: split
from sklearn.model_selection import KFold, cross_val_predict

FEWEST_IN_CLASS = 3  # so that a fold still has two, and a spread
UNKNOWN = {"", "n/a", "na", "nan", "?", "#n/a"}  # "-" may be the class of the inactive


def discriminant(path: Path, options: DiscriminantOptions) -> Answer:
    compounds = compounds_of(table_in(path, options, options.y), options, options.y).without_constants()
    x, classes, others = compounds.x, _classes(compounds, options.threshold), compounds.to_predict(path, options)
    model = Discriminant()
    if design.rank(x) < x.shape[1] or len(x) <= x.shape[1] + len(set(classes)):
        model = Discriminant(shrinkage="auto")
        compounds.table.notes.append("the covariance is shrunk, since the descriptors are too many or dependent")
    folds = folds_for(len(x), options.folds)
    held_out = cross_val_predict(model, x, classes, cv=KFold(folds or len(x), shuffle=True, random_state=options.seed))
    fitted = {"observed": classes, "predicted": model.fit(x, classes).predict(x), "cross_validated": held_out}
    facts: dict[str, Any] = _basics("discriminant", compounds) | {
        "classes": model.classes_,
        "coef": model.coef_,
        "intercept": model.intercept_,
        "accuracy": np.mean(fitted["predicted"] == classes),
        "cross_validated_accuracy": np.mean(held_out == classes),
        "largest_class_share": max(Counter(classes).values()) / len(x),
        "folds": folds,
        "confusion": [[np.sum(held_out[classes == row] == each) for each in model.classes_] for row in model.classes_],
        "compounds": records(compounds.identities | fitted),
        "predictions": [],
    }
    if others:
        found = {"predicted": model.predict(others.x), "probability": model.predict_proba(others.x).max(axis=1)}
        inside = ApplicabilityDomain.of(x).contains(others.x)
        facts["predictions"] = records(others.identities | found | {"inside": inside})
    facts = plain(facts)
    rows = columns_of(facts["predictions"] or facts["compounds"])
    return Answer(compounds.table.notes, facts, _discriminant_text(facts), rows)


def cluster(path: Path, options: ClusterOptions) -> Answer:
    compounds = compounds_of(table_in(path, options, options.y), options, options.y).without_constants()
    found = Clusters(options.clusters, options.linkage, options.seed).fit(compounds.x)
    labels, y = np.array(compounds.labels), compounds.activities() if options.y else None
    clusters = [
        {
            "cluster": place + 1,
            "members": labels[found.labels_ == place],
            "representative": labels[found.representatives_[place]],
            "centre": centre,
            "mean_y": None if y is None else y[found.labels_ == place].mean(),
        }
        for place, centre in enumerate(found.centres_)
    ]
    members = records(compounds.identities | {"cluster": found.labels_ + 1})
    facts = plain(
        _basics("cluster", compounds) | {"linkage": options.linkage, "clusters": clusters, "compounds": members}
    )
    return Answer(compounds.table.notes, facts, _cluster_text(facts), columns_of(members))


def _basics(model: str, compounds: Compounds) -> dict[str, Any]:
    return {
        "model": model,
        "y": compounds.target,
        "label": compounds.label,
        "n": len(compounds.x),
        "columns": compounds.names,
    }


def _classes(compounds: Compounds, threshold: float | None) -> np.ndarray:
    table, name = compounds.table, str(compounds.target)
    if threshold is not None:
        cells = np.where(compounds.activities() < threshold, f"below {threshold:g}", f"{threshold:g} or more").tolist()
    else:
        spellings: dict[str, str] = {}
        cells = [spellings.setdefault(cell.casefold(), " ".join(cell.split())) for cell in table.text(name)]
    for line, cell in zip(table.lines, cells, strict=True):
        if cell.casefold() in UNKNOWN:
            raise ValueError(f"row {line}, column {name} has no class")
    rarest, count = Counter(cells).most_common()[-1]
    if count == len(cells):
        raise ValueError(f"every compound is in the class {rarest!r}")
    if count < FEWEST_IN_CLASS:
        advice = ". To split a column of numbers in two, give --threshold" * all(map(is_number, cells))
        raise ValueError(f"a class needs {FEWEST_IN_CLASS} compounds or more, and {rarest!r} has {count}{advice}")
    return np.array(cells)


def _discriminant_text(facts: dict[str, Any]) -> str:
    classes, two = facts["classes"], len(facts["classes"]) == 2
    functions = [
        sum_of(
            f"D({name})",
            [(value, None, term) for value, term in zip([*coef, constant], [*facts["columns"], ""], strict=True)],
        )
        for name, coef, constant in zip(classes[two:], facts["coef"], facts["intercept"], strict=True)
    ]
    rule = (
        f"A compound is {classes[1]!r} if D > 0, and else {classes[0]!r}."
        if two
        else "The class with the largest D wins."
    )
    headers = [f"called {name}" for name in classes]
    new = [
        [each["compound"], each["predicted"], f"{each['probability']:.3f}", "inside" if each["inside"] else "OUTSIDE"]
        for each in facts["predictions"]
    ]
    return paragraphs(
        f"Linear discriminant analysis of {facts['y']}. {rule}",
        "\n".join(functions),
        f"n = {facts['n']}. Right: {facts['accuracy']:.1%} as fitted, and {facts['cross_validated_accuracy']:.1%} "
        f"{how_left_out(facts['folds'])}. Always naming the largest class gets {facts['largest_class_share']:.1%}.",
        laid_out(
            ["when left out", *headers],
            ([name, *row] for name, row in zip(classes, facts["confusion"], strict=True)),
            headers,
        ),
        laid_out(["compound", "predicted", "probability", "domain"], new, ["probability"]) if new else "",
    )


def _cluster_text(facts: dict[str, Any]) -> str:
    mean = [f"mean {facts['y']}"] * bool(facts["y"])
    rows = (
        [
            each["cluster"],
            len(each["members"]),
            *[number(each["mean_y"])] * len(mean),
            each["representative"],
            listed(each["members"]),
        ]
        for each in facts["clusters"]
    )
    return paragraphs(
        f"Cluster analysis ({facts['linkage']}) of {facts['n']} compounds, on autoscaled {listed(facts['columns'])}",
        laid_out(["cluster", "size", *mean, "nearest the centre", "members"], rows, ["cluster", "size", *mean]),
    )
