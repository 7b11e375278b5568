"""The options of the runners that take a table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

MOST_SCRAMBLES = 100_000

Components = Annotated[int | None, "How many components. Default: by cross-validation, up to 10."]
Size = Annotated[int | None, "How many descriptors to keep. Default: by the extended BIC, up to n/5."]
Model = Literal["ols", "pls", "pcr", "best-subset", "forward", "backward", "stepwise", "remove", "network"]

STEPWISE = "forward", "backward", "stepwise", "remove"
MODELS_THAT_TAKE = {
    "components": ("pls", "pcr"),
    "size": ("best-subset", *STEPWISE),
    "p_enter": ("forward", "stepwise"),
    "p_remove": ("backward", "stepwise", "remove"),
    **dict.fromkeys(("hidden", "activation", "passes", "prune"), ("network",)),
}
LEAST = {"components": 1, "size": 1, "hidden": 1, "passes": 1, "clusters": 1, "folds": 2, "scrambles": 0, "seed": 0}


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    x: Annotated[tuple[str, ...], "The descriptors, between commas. Default: all columns of numbers.", "COLUMNS"] = ()
    without: Annotated[tuple[str, ...], "Descriptors to leave out, between commas.", "COLUMNS"] = ()
    label: Annotated[str | None, "The column that names the compounds. Default: recognised.", "COLUMN"] = None
    smiles: Annotated[str | None, "Compute descriptors from this column, with RDKit.", "COLUMN"] = None
    descriptors: Annotated[tuple[str, ...], "RDKit's names between commas, basic (the default) or all.", "NAMES"] = ()
    sheet: Annotated[str | None, "A workbook's sheet. Default: the one with the table.", "NAME|N"] = None
    decimal: Annotated[Literal["point", "comma"] | None, "The decimal mark, where 1,234 could mean either."] = None
    seed: Annotated[int, "For all that is drawn at random."] = 0

    def __post_init__(self) -> None:
        for name, least in LEAST.items():
            if (value := getattr(self, name, None)) is not None and value < least:
                raise ValueError(f"--{name} must be {least} or more, not {value}")


@dataclass(frozen=True, kw_only=True)
class _Target:
    y: Annotated[str, "The column to explain.", "COLUMN"]


@dataclass(frozen=True, kw_only=True)
class SupervisedOptions(TableOptions, _Target):
    predict: Annotated[Path | None, "A second table, whose compounds are predicted.", "TABLE"] = None
    predict_sheet: Annotated[str | None, "Its sheet; without --predict, a sheet of the first.", "NAME|N"] = None
    folds: Annotated[int | None, "For cross-validation. Default: leave one out, or 10 beyond 100 compounds."] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.predict and not self.predict.is_file():
            raise ValueError(f"--predict names {self.predict}, which is no file")


@dataclass(frozen=True, kw_only=True)
class FitOptions(SupervisedOptions):
    scrambles: Annotated[int | None, "Rounds of y-scrambling. Default: 100, or 20 for a model that searches."] = None
    per: Annotated[
        Literal["term", "compound"] | None, "What a row of the CSV is. Default: a term, or with --predict a compound."
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.scrambles or 0) > MOST_SCRAMBLES:
            raise ValueError(f"--scrambles must be at most {MOST_SCRAMBLES:,}, not {self.scrambles}")


@dataclass(frozen=True, kw_only=True)
class LatentOptions(FitOptions):
    components: Components = None


@dataclass(frozen=True, kw_only=True)
class SubsetOptions(FitOptions):
    size: Size = None


@dataclass(frozen=True, kw_only=True)
class BilinearOptions(FitOptions):
    x: Annotated[tuple[str, ...], "Descriptors that enter linearly, such as σ and Es.", "COLUMNS"] = ()
    logp: Annotated[str | None, "The column of log P or π. Default: the one so named, or the only one.", "COLUMN"] = (
        None
    )
    search: Annotated[
        Literal["profile", "dfp", "powell", "genetic", "annealing"], "How to fit. profile searches along β alone."
    ] = "profile"
    starts: Annotated[Literal["orthogonal", "uniform"], "The design of starts, for dfp and powell."] = "orthogonal"


@dataclass(frozen=True, kw_only=True)
class RegressorOptions(FitOptions):
    model: Annotated[Model | None, "Default: pls, or the target of --using."] = None
    components: Components = None
    size: Annotated[int | None, "How many descriptors best-subset keeps, or the most for a stepwise form."] = None
    p_enter: Annotated[float | None, "The largest p at which a descriptor enters. Default: 0.05.", "P"] = None
    p_remove: Annotated[float | None, "The p above which it leaves. Default: 0.1.", "P"] = None
    hidden: Annotated[int | None, "The network's hidden units. Default: 4."] = None
    activation: Annotated[Literal["tanh", "sigmoid"] | None, "The network's. Default: tanh."] = None
    passes: Annotated[int | None, "How often the network sees each compound. Default: 300."] = None
    prune: Annotated[float | None, "The share of its connections to cut. Default: 0.", "SHARE"] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, models in MODELS_THAT_TAKE.items():
            if getattr(self, name) is not None and (self.model or "pls") not in models:
                raise ValueError(f"--{name.replace('_', '-')} is for --model {' or '.join(models)}")


@dataclass(frozen=True, kw_only=True)
class DiscriminantOptions(SupervisedOptions):
    threshold: Annotated[float | None, "Make two classes of a column of numbers: below this, and the rest."] = None


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(TableOptions):
    y: Annotated[str | None, "An activity, which is no descriptor, to average in each cluster.", "COLUMN"] = None
    clusters: Annotated[int, "How many."] = 2
    linkage: Annotated[Literal["ward", "average", "complete", "single", "k-means"], "How to group."] = "ward"
