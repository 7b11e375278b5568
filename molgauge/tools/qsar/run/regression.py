"""`molgauge run` for the regression methods, for one table."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from molgauge.formats.tables import Table
from molgauge.reference.qsar import design
from molgauge.tools.qsar.run import assessment, roles
from molgauge.tools.qsar.run.answer import Answer, columns_of, plain, records
from molgauge.tools.qsar.run.compounds import Compounds, columns_named, compounds_of, table_in
from molgauge.tools.qsar.run.models import Compute, Fit, Model, bilinear_model, model_of, users_model
from molgauge.tools.qsar.run.options import BilinearOptions, FitOptions, RegressorOptions
from molgauge.tools.qsar.run.wording import model_text


def named_model(name: str, path: Path, options: FitOptions, compute: Compute | None) -> Answer:
    compounds = compounds_of(table_in(path, options, options.y), options, options.y)
    # Least squares has a coefficient for each column that it is given, so there a constant one is an error.
    compounds = compounds if name == "ols" else compounds.without_constants()
    model = users_model(compute) if compute and name == "regressor" else model_of(name, options, compute)
    return _answer(name, model, compounds, path, options)


def regressor(path: Path, options: RegressorOptions, compute: Compute | None) -> Answer:
    if compute and options.model:
        raise ValueError("give --model or --using, not both")
    return named_model("regressor" if compute else options.model or "pls", path, options, compute)


def bilinear(path: Path, options: BilinearOptions, compute: Compute | None) -> Answer:
    table = table_in(path, options, options.y)
    further = columns_named(table, options.x)
    logp = table.find(options.logp) if options.logp else _lipophilicity(table, options, further)
    if logp is None:
        options = replace(options, descriptors=("MolLogP", *options.descriptors))
    compounds = compounds_of(table, options, options.y, [*dict.fromkeys([logp, *further] if logp else further)])
    if (logp or "MolLogP") not in compounds.names:
        raise ValueError(f"the bilinear model cannot do without {logp or 'MolLogP'}")
    first = compounds.names.index(logp or "MolLogP")
    compounds = compounds.keeping([first, *(j for j in range(len(compounds.names)) if j != first)])
    if unused := [name for name in _measured(table, options) if name not in compounds.names]:
        table.notes.append(
            f"not in the model, unless --x names them: {', '.join(unused[:12])}{', ...' * (len(unused) > 12)}"
        )
    model = bilinear_model(options.search, options.starts, options.seed, compute)
    return _answer("bilinear", model, compounds, path, options)


def _measured(table: Table, options: FitOptions) -> list[str]:
    others = {*roles.label_columns(table), *(table.find(name) for name in (options.y, options.label) if name)}
    others |= set(columns_named(table, options.without, strict=False))
    return [name for name, cells in table.columns.items() if name not in others and roles.holds_numbers(cells)]


def _lipophilicity(table: Table, options: BilinearOptions, further: list[str]) -> str | None:
    """Return the column of log P, or None to have it computed."""
    if options.smiles:
        return None
    measured = _measured(table, options)
    columns = list(filter(roles.is_logp, measured)) or [name for name in measured if name not in further] or further
    if len(columns) > 1:
        raise ValueError(f"name the column of log P or π with --logp: it may be {', '.join(columns[:12])}")
    return columns[0] if columns else None


def _answer(name: str, model: Model, compounds: Compounds, path: Path, options: FitOptions) -> Answer:
    x, y, others = compounds.x, compounds.activities(), compounds.to_predict(path, options)
    try:
        fit = model.fit(x, y)
    except design.ColumnError as error:
        raise error.named(compounds.names) from None
    names = [compounds.names[j] for j in fit.used]
    facts: dict[str, Any] = {
        "model": name,
        "y": compounds.target,
        "label": compounds.label,
        "n": len(y),
        "columns": names,
    }
    if fit.terms and name != "bilinear":
        facts |= {"coef": fit.terms.values[:-1], "intercept": fit.terms.values[-1]}
    validation, held_out = assessment.validation(model, fit, compounds, y, options)
    domain = assessment.domain_of(fit, compounds)
    fitted = records(assessment.fitted_compounds(fit, domain, compounds, y, held_out))
    predicted, external_r2 = assessment.new_compounds(fit, domain, others) if others else ({}, None)
    facts |= fit.facts | assessment.statistics(fit, x, y) | validation
    facts |= {
        "descriptors": compounds.names,
        "terms": _terms(fit, ["a", "b", "log_beta", *names[1:], "c"] if name == "bilinear" else [*names, "intercept"]),
        "diagnostics": assessment.rules(fit, compounds, y),
        "leverage_limit": domain.limit,
        "outside_domain": [each["compound"] for each in fitted if not each["inside"]],
        "compounds": fitted,
        "predictions": records(predicted),
        "external_r2": external_r2,
    }
    facts = plain(facts)
    return Answer(compounds.table.notes, facts, model_text(model.title, facts), _rows(facts, options))


def _terms(fit: Fit, names: list[str]) -> list[dict[str, Any]]:
    if not (terms := fit.terms):
        return []
    ends = {"low": terms.values - terms.margins, "high": terms.values + terms.margins}
    tests = {"partial_f": terms.partial_f, "partial_p": terms.partial_p}
    tested = {key: [None] * len(names) if each is None else [*each, None] for key, each in tests.items()}
    return records({"term": names, "coef": terms.values, "margin": terms.margins, **ends, **tested})


def _rows(facts: dict[str, Any], options: FitOptions) -> dict[str, list[Any]]:
    if options.per == "term" and not facts["terms"]:
        raise ValueError("this model has no equation, and so no terms: give --per compound")
    if options.per == "term" or (options.per is None and facts["terms"] and not facts["predictions"]):
        return columns_of([each | {key: facts[key] for key in ("n", "r", "s", "f", "q2")} for each in facts["terms"]])
    return columns_of(facts["predictions"] or facts["compounds"])
