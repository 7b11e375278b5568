"""All that a referee asks of a fitted model, as plain values."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy import special

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design
from molgauge.reference.qsar.equation import summary
from molgauge.tools.qsar import diagnostics
from molgauge.tools.qsar.domain import ApplicabilityDomain
from molgauge.tools.qsar.run import roles
from molgauge.tools.qsar.run.compounds import Compounds
from molgauge.tools.qsar.run.models import Fit, Model
from molgauge.tools.qsar.run.options import FitOptions
from molgauge.tools.qsar.validation import cross_validate, explained, y_scrambling

Facts = dict[str, Any]

LEAVE_ONE_OUT_UP_TO, FOLDS, SCRAMBLING_FOLDS = 100, 10, 5
SCRAMBLES, SCRAMBLES_OF_A_SEARCH = 100, 20
FEWEST_GROUPS = 3
TELLING_DESCRIPTORS = 4  # different compounds often agree in fewer


def statistics(fit: Fit, x: Floats, y: Floats) -> Facts:
    """R, s and F. Where the degrees of freedom are unknown, s is the root mean square error and there is no F."""
    total, left = float(np.sum(design.centred(y) ** 2)), float(np.sum((y - fit.predict(x)) ** 2))
    freedom = len(y) if fit.variables is None else len(y) - fit.variables - 1
    if fit.regression:
        found = fit.regression.summary
    else:
        found = summary(np.empty(fit.variables or 1), 0, max(total - left, 0), left, max(freedom, 1))
    r, s, f = (found[name] for name in ("r", "s", "f"))
    if fit.variables is None or freedom < 1:
        return {"r": r, "s": s if freedom > 0 else None, "f": None, "p": None, "freedom": None}
    return {"r": r, "s": s, "f": f, "p": special.fdtrc(fit.variables, freedom, f), "freedom": [fit.variables, freedom]}


def folds_for(rows: int, asked: int | None) -> int | None:
    """None stands for leaving one out."""
    folds = asked or (FOLDS if rows > LEAVE_ONE_OUT_UP_TO else rows)
    return None if folds >= rows else folds


def validation(model: Model, fit: Fit, compounds: Compounds, y: Floats, options: FitOptions) -> tuple[Facts, Any]:
    """Return Q² and y-scrambling, and each compound's prediction from the others."""
    x, notes = compounds.x, compounds.table.notes
    shared, groups = _replicates(compounds)
    if groups is not None:
        notes.append(f"rows with the same {shared} are left out together in cross-validation")
    closed_form = model.refit is None and groups is None and options.folds is None
    folds = None if closed_form else folds_for(len(y), options.folds)
    facts: Facts = {"q2": None, "sdep": None, "folds": folds, "scrambling": None}
    try:
        held_out = cross_validate(x, y, model.refit, folds, groups, options.seed)
    except ValueError as error:
        notes.append(f"there is no Q², since the model cannot be fitted with compounds left out: {error}")
        return facts, np.full(len(y), math.nan)
    facts |= {"q2": held_out.q2, "sdep": held_out.sdep}
    if "indices" in fit.facts:
        facts["q2_fixed"] = cross_validate(x[:, fit.used], y, None, folds, groups, options.seed).q2
    usual = SCRAMBLES_OF_A_SEARCH if model.searches else SCRAMBLES
    if rounds := usual if options.scrambles is None else options.scrambles:
        folds = None if closed_form else folds_for(len(y), options.folds or SCRAMBLING_FOLDS)
        try:
            found = y_scrambling(x, y, model.refit, rounds, folds, groups, options.seed)
        except ValueError as error:
            notes.append(f"there is no y-scrambling, since the model cannot be fitted in its folds: {error}")
        else:
            chance = {"r2": found.scrambled_r2, "q2": found.scrambled_q2}
            facts["scrambling"] = {"rounds": rounds, "folds": folds, "p": found.p, "true_q2": found.q2, **chance}
    return facts, held_out.predictions


def _replicates(compounds: Compounds) -> tuple[str, list[Any] | None]:
    """Return what shows rows to be of one compound, and each row's value of it. A twin in training would flatter Q²."""
    table = compounds.table
    naming = [*roles.label_columns(table), *filter(roles.is_structure, table.names)]
    marks: dict[str, list[Any]] = {str(compounds.label): compounds.labels}
    marks |= {name: table.text(name) for name in naming if name != compounds.label and all(table.text(name))}
    if len(compounds.names) >= TELLING_DESCRIPTORS:
        marks["descriptors"] = np.unique(compounds.x, axis=0, return_inverse=True)[1].tolist()
    counts = {name: count for name, each in marks.items() if FEWEST_GROUPS <= (count := len(set(each))) < len(each)}
    shared = min(counts, key=counts.__getitem__, default="")
    return shared, marks.get(shared)


def rules(fit: Fit, compounds: Compounds, y: Floats) -> list[Facts]:
    x, names = compounds.x[:, fit.used], [compounds.names[j] for j in fit.used]
    if fit.components:  # which are uncorrelated, however the descriptors are
        found = [diagnostics.sample_size(len(y), fit.components), diagnostics.activity_range(y)]
    else:
        found = diagnostics.diagnose(x, y, names)
        found[0] = diagnostics.sample_size(len(y), fit.variables or len(names))
    found.append(diagnostics.influence(x, y - fit.predict(compounds.x), compounds.labels, fit.components))
    return [{key: asdict(each)[key] for key in ("rule", "verdict", "value", "message")} for each in found]


def domain_of(fit: Fit, compounds: Compounds) -> ApplicabilityDomain:
    return ApplicabilityDomain.of(compounds.x[:, fit.used], fit.components)


def fitted_compounds(fit: Fit, domain: ApplicabilityDomain, compounds: Compounds, y: Floats, held_out: Floats) -> Facts:
    """A compound is outside the domain if its leverage is past the limit, as in a Williams plot."""
    leverages = domain.leverages()
    found = {"observed": y, "predicted": fit.predict(compounds.x), "cross_validated": held_out}
    return compounds.identities | found | {"leverage": leverages, "inside": leverages <= domain.limit}


def new_compounds(fit: Fit, domain: ApplicabilityDomain, others: Compounds) -> tuple[Facts, float | None]:
    """Return the predictions, and their R² if the table has enough activities to compare them with."""
    x, observed = others.x[:, fit.used], others.known_activities()
    predicted, known = fit.predict(others.x), np.isfinite(observed)
    found = {"observed": observed, "predicted": predicted}
    if fit.regression:
        found["margin"] = fit.regression.prediction_margins(x)
    r2 = explained(observed[known], predicted[known]) if known.any() and not design.flat(observed[known]) else None
    return others.identities | found | {"leverage": domain.leverages(x), "inside": domain.contains(x)}, r2
