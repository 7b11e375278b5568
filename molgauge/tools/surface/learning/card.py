"""The model card, drawn from a file of weights."""

from collections.abc import Mapping
from typing import Any

from tabulate import tabulate

from molgauge.formats.weights import Weights

CARD = "model-card.md"
SIDES = ("train", "validation", "test")
COUNTS = ("structures", "groups", "residues", "atoms")


def card(weights: Weights, item: str, description: str) -> str:
    about = weights.about
    data, latest, plan = about["data"], about["history"][-1], about["plan"]
    errors = [f"MAE of one {item} (Å²)", "Error of a total (%)", "Its bias (%)", "The worst (%)"]
    scored = [[side, *_errors(about[side])] for side in SIDES[1:] if side in about]
    history = [[f"{row['epochs']:.3g}", f"{row['loss']:.4g}", *_errors(row)[:2]] for row in about["history"]]
    settings = ", ".join(f"{name} = {value}" for name, value in weights.settings.items())
    parts = [
        f"# The model `{weights.model}`",
        description.strip(),
        f"**Its training has not ended:** it is {latest['done']:.0%} done." * (latest["done"] < 1),
        "## Errors",
        "Against exact areas of heavy atoms, with Bondi's radii and a probe of 1.4 Å. A total is one structure's.",
        _table(["Groups", *errors], scored),
        f"Of the weights below, those after {about['validation']['epochs']:.3g} epochs were best on validation. "
        + ("The test groups were then scored once." if "test" in about else "The test groups have not been scored."),
        "## Data",
        f"Relatives lie on one side of the split. They were found by {data['grouping']}.",
        _table(
            ["Side", *map(str.capitalize, COUNTS)], [[side, *(f"{data[side][n]:,}" for n in COUNTS)] for side in SIDES]
        ),
        "## Training",
        "\n".join(f"    {line}" for line in about["command"].splitlines()),
        f"{about['parameters']:,} parameters{f'; {settings}' * bool(settings)}.\n"
        f"{about['steps']:,} steps in {'bfloat16' if plan['bfloat16'] else 'float32'}, from seed {plan['seed']}, on "
        f"{about['device']} with PyTorch {about['torch']}: {about['cpu_seconds'] / 60:.1f} CPU-minutes, and "
        f"{about['seconds'] / 60:.1f} by the clock.",
        _table(["Epochs", "Training loss", *errors[:2]], history),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _errors(scores: Mapping[str, float]) -> list[str]:
    forms = {"mae": ".3f", "protein_error": ".3f", "protein_bias": "+.3f", "worst_protein": ".2f"}
    return [format(scores[name], form) for name, form in forms.items()]


def _table(header: list[str], rows: list[list[Any]]) -> str:
    return tabulate(rows, header, "github", disable_numparse=True)
