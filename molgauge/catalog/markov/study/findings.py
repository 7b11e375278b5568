"""Conclusions, each written from the tables."""

from typing import Any

from molgauge.catalog.markov.study.claims import STEPS, VALUES, by_run
from molgauge.catalog.markov.study.experiment import LONGEST, Results
from molgauge.tools.markov.choices import RULES


def _mean(results: Results, what: str, label: str, kind: str = "guided") -> float:
    return float(by_run(results, what, label, kind).mean())


def _at(results: Results) -> str:
    first, *others = results["judged"]
    return "over all the files" if others else f"at {first}" if results["finest"] else f"in {first}"


def _listed(percentages: Any) -> str:
    return ", ".join(f"{value:.0f}% ({group})" for group, value in percentages.items())


def origin(results: Results) -> str:
    files, has_folder = results["origin"]
    runs = results["scores"].run.nunique()
    own = f"{runs} runs of CO₂ in the study's own force field" + ", since the data folder has no XYZ file" * has_folder
    why = "" if results["finest"] else ", since no time step is given"
    data = f"{files} XYZ file{'s' * (files > 1)}" if files else own
    return f"The data are {data}. Unless a claim says otherwise, it is judged {_at(results)}{why}."


def rules(results: Results) -> str:
    stay, commonest = (
        "{:.0f}% of values and {:.0f}% of steps".format(
            *(_mean(results, f"{what}_right", f"improved, {rule}") for what in ("values", "steps"))
        )
        for rule in RULES
    )
    return (
        f"Guided by the true frames, {_at(results)}, the improved algorithm gets {stay} right if it stays in a state "
        f"never left, and {commonest} if it proposes the commonest state."
    )


def where_it_holds(results: Results) -> str:
    values, steps = (results[name].set_index("forecaster") for name in ("guided-values", "guided"))
    holds, variants = (values > VALUES) & (steps > STEPS), results["variants"].set_index("choice")
    groups, choices = [], []
    for rule in RULES:
        groups.append(", ".join(holds.columns[holds.loc[f"improved, {rule}"]]) or "none")
        met = (variants[f"values, {rule}"] > VALUES) & (variants[f"steps, {rule}"] > STEPS)
        choices.append("all" if met.all() else ", ".join(f"“{each}”" for each in variants.index[met]) or "none")
    return (
        f"Both of the paper's figures, {VALUES}% of values and {STEPS}% of steps, are passed here: {groups[0]} "
        f"when staying put, and {groups[1]} with the commonest state. Of the open choices, {_at(results)}, these pass "
        f"them: {choices[0]} when staying put, and {choices[1]} with the commonest state."
    )


def baselines(results: Results) -> str:
    table = results["guided"].set_index("forecaster")
    markov, repeat = table[table.index.str.contains(",")].max(), table.loc["last-displacement"]
    return (
        f"Guided too, repeating the last true displacement gets these steps right: {_listed(repeat)}. The best Markov "
        f"forecast does better in {(markov > repeat + 1e-9).sum()} of those {len(repeat)}. The autoregressive model "
        f"gets {_listed(table.loc['autoregressive'])}."
    )


def unseen(results: Results) -> str:
    return f"Of the states to forecast, these shares were never met in learning: {_listed(results['unseen'])}."


def savings(results: Results) -> str:
    table = results["saved"].set_index("forecaster")
    guided = table[table.index.str.startswith("guided")].to_numpy().max()
    improved, repeat, model = (
        LONGEST * _mean(results, "saved", label, "blind") / 100
        for label in ("improved, stay", "last-displacement", "autoregressive")
    )
    return (
        f"The guided forecasts save {guided:.0f}% of their frames. With no true frame, {_at(results)}, "
        f"the positions stay right for {improved:.1f} of {LONGEST} frames by the improved algorithm, {repeat:.1f} by "
        f"repeating the last displacement, and {model:.1f} by the autoregressive model. That is the most that each "
        "could save."
    )


def clusters(results: Results) -> str:
    clustered, grid = (_mean(results, "values_right", f"{name}, stay") for name in ("clustered", "improved"))
    return (
        f"Guided, and staying put, clustered states get {clustered:.0f}% of values right {_at(results)}, and the "
        f"paper's states {grid:.0f}%."
    )


FINDINGS = [origin, rules, where_it_holds, baselines, unseen, savings, clusters]
