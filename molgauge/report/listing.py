"""Declarations, as text."""

from collections.abc import Callable, Iterable

from molgauge.declare.command import program_of
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Tag
from molgauge.declare.method import Method
from molgauge.declare.registry import Registry
from molgauge.report.checks import limits_text
from molgauge.report.text import paragraphs, table

ROLES = {"tuned": "tuned", "plain": "plain", "peer": "peer", "user": "yours"}
USES = {
    Tag.DEGENERATE: "degenerate: may be refused",
    Tag.STRETCH: "may be refused, or run out of time or memory",
    Tag.INVALID: "invalid: should be refused",
    Tag.REALISTIC: "realistic: used for a claim of tolerance too",
}


def methods_table(registry: Registry) -> str:
    rows = [
        [_call(method), method.summary, len(method.all_laws), len(registry.implementations(method))]
        for method in registry.methods.values()
    ]
    models = [[each.name, name, each.summary] for name, method in registry.methods.items() for each in method.models]
    return paragraphs(
        table(["method", "computes", "laws", "implementations"], rows, right=["laws", "implementations"]),
        "`molgauge list METHOD` describes one.",
        table(["model to train", "method", "is"], models),
    )


def method_page(registry: Registry, method: Method) -> str:
    return _page(method, registry.implementations(method).values(), _obstacle, "simple")


def method_markdown(method: Method) -> str:
    """Return the method's page in the docs, which does not depend on what is installed."""
    return paragraphs(f"# {method.name}", _page(method, method.implementations, lambda each: "", "github"))


def _page(
    method: Method, implementations: Iterable[Implementation], missing: Callable[[Implementation], str], style: str
) -> str:
    laws = [[law.name, law.statement, ", ".join(law.classes)] for law in method.all_laws.values()]
    inputs = [[kind.name, next((use for tag, use in USES.items() if kind.tags & tag), "")] for kind in method.inputs]
    claims = [[each.name, ROLES[each.role], each.accuracy, missing(each) or _terms(each)] for each in implementations]
    workloads = [
        [name, "; ".join(f"{size:,}" for size in workload.sizes), workload.description]
        for name, workload in method.workloads.items()
    ]
    return paragraphs(
        f"`{_call(method)}`: {method.summary}{f', in {method.unit}' * bool(method.unit)}.",
        f"Accuracy classes: {', '.join(method.classes)}.",
        table(["law", "says", "only for"], laws, style=style),
        table(["kind of input", "note"], inputs, style=style),
        table(["implementation", "kind", "claim", "note"], claims, style=style),
        table(["workload", f"{method.item}s", "is"], workloads, style=style),
    )


def _call(method: Method) -> str:
    return f"{method.name}({', '.join(method.parameters)})"


def _obstacle(implementation: Implementation) -> str:
    try:
        if implementation.command:
            program_of(implementation.command, implementation.root)
    except UsageError as error:
        return str(error)
    return implementation.missing


def _terms(implementation: Implementation) -> str:
    waivers = [f"waives {law}: {reason}" for law, reason in implementation.waive.items()]
    runs = f"runs {' '.join(implementation.command)}" * bool(implementation.command)
    return "; ".join(filter(None, [runs, limits_text(implementation.to_json()).strip(), *waivers]))
