"""What the numbers say beyond the verdicts, in sentences and figures."""

from molgauge.catalog.qsar.study import activities
from molgauge.catalog.qsar.study.experiment import Results, table
from molgauge.catalog.qsar.study.simulations import GOOD_R2, HIDDEN, SERIES
from molgauge.declare.exhibits import Figure, Panel, Series

GOOD = f"fits with R² ≥ {GOOD_R2}, %"


def count_the_candidates(results: Results) -> str:
    good = results["chance-selected"].set_index("candidates")["good fits, %"]
    return (
        f"With {SERIES} compounds and {SERIES // 5} descriptors, noise reaches R² = {GOOD_R2} in {good[6]:.1f}% of "
        f"tables if they are given, and in {good[50]:.0f}% if they are chosen from 50. So m must count the candidates."
    )


def collinearity_spares_predictions(results: Results) -> str:
    apart, close, hidden = (results["collinearity"].loc[row] for row in ("two, r = 0", "two, r = 0.99", HIDDEN))
    return (
        f"From r = 0 to 0.99, a coefficient's error goes from {apart['coefficient error']:.2f} to "
        f"{close['coefficient error']:.2f}, and a prediction's from {apart['prediction error']:.2f} to "
        f"{close['prediction error']:.2f}. Five descriptors with no r above {hidden['largest r']:.2f} can multiply a "
        f"coefficient's error by {hidden['times that without correlation']:.1f}, which the inflation factor shows."
    )


def selection_flatters(results: Results) -> str:
    sizes, best = table(results, "selection"), table(results, "remedies").loc["best subset, 3"]
    missed = sizes["size"][sizes["best subset"] != sizes["forward subset"]]
    return (
        f"On Selwood, forward selection misses the best subset at {len(missed)} of {len(sizes)} sizes. The best three "
        f"have Q² = {best['Q², choice held fixed']:.3f}, or {best['Q²']:.3f} if they are chosen anew in each fold."
    )


def hardest_problems(results: Results) -> str:
    problems = table(results, "trials").groupby("problem")[["solved", "in the box"]].any()
    unsolved = ", ".join(problems.index[~problems.solved])
    return (
        f"Some search solves {problems.solved.sum()} of {len(problems)} nonlinear problems"
        f"{f'; none solves {unsolved}' * bool(unsolved)}. "
        f"The box that is searched holds the answer to {problems['in the box'].sum()}."
    )


def fewest_digits(results: Results) -> str:
    found = table(results, "digits")
    worst = (f"{name} {column.min():.1f} ({column.idxmin()})" for name, column in found.items())
    return f"Fewest correct digits on NIST's linear problems: {', '.join(worst)}."


def network_needs_data(results: Results) -> str:
    wins = activities.summary(table(results, "splits"))["network best, %"]
    shares = ", ".join(f"{share:.0f}% with {compounds}" for compounds, share in wins.items())
    return f"The share of splits in which the network beats both linear models is {shares} compounds to learn from."


def chance_correlation(results: Results) -> Figure:
    given = [
        Series("line", rows["n/m"], rows["good fits, %"], f"n = {n}") for n, rows in results["chance"].groupby("n")
    ]
    chosen = results["chance-selected"]
    selected = Series("line", chosen.candidates, chosen["good fits, %"], low=chosen["from"], high=chosen["to"])
    panels = [
        Panel(given, "n/m", GOOD, title="The descriptors are given"),
        Panel([selected], "candidates", GOOD, title=f"{SERIES // 5} are chosen, for {SERIES} compounds"),
    ]
    return Figure("Good fits to pure noise", panels)


def collinearity(results: Results) -> Figure:
    pairs = results["collinearity"].drop(HIDDEN)
    lines = [
        Series("line", pairs["largest r"], pairs[name], name) for name in ("coefficient error", "prediction error")
    ]
    return Figure("Errors against the correlation of two descriptors", [Panel(lines, "r", "root mean square error")])


def learning_curves(results: Results) -> Figure:
    medians = activities.summary(table(results, "splits"))
    lines = [Series("line", medians.index, medians[model], model) for model in activities.MODELS]
    return Figure("Prediction of real activities", [Panel(lines, "compounds to learn from", "median R²", x_log=True)])


FINDINGS = [
    count_the_candidates,
    collinearity_spares_predictions,
    selection_flatters,
    hardest_problems,
    fewest_digits,
    network_needs_data,
]
FIGURES = [chance_correlation, collinearity, learning_curves]
