"""Declarations, as text."""

from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.registry import Registry
from molgauge.report.checks import limits_text
from molgauge.report.text import paragraphs, table

ROLES = {"tuned": "tuned", "plain": "plain", "peer": "peer", "user": "yours"}


def methods_table(registry: Registry) -> str:
    rows = [
        [_call(method), method.summary, len(method.all_laws), len(registry.implementations(method))]
        for method in registry.methods.values()
    ]
    return paragraphs(
        table(["method", "computes", "laws", "implementations"], rows, right=["laws", "implementations"]),
        "`molgauge list METHOD` describes one.",
    )


def method_page(registry: Registry, method: Method) -> str:
    laws = [[law.name, law.statement, ", ".join(law.classes)] for law in method.all_laws.values()]
    implementations = [
        [name, ROLES[each.role], each.accuracy, _note(each)] for name, each in registry.implementations(method).items()
    ]
    workloads = [
        [name, "; ".join(f"{size:,}" for size in workload.sizes), workload.description]
        for name, workload in method.workloads.items()
    ]
    return paragraphs(
        f"{_call(method)}: {method.summary}{f', in {method.unit}' * bool(method.unit)}.",
        f"Accuracy classes: {', '.join(method.classes)}.",
        table(["law", "says", "only for"], laws),
        table(["implementation", "kind", "claim", "note"], implementations),
        table(["workload", f"{method.item}s", "is"], workloads),
    )


def _call(method: Method) -> str:
    return f"{method.name}({', '.join(method.parameters)})"


def _note(implementation: Implementation) -> str:
    waivers = [f"waives {law}: {reason}" for law, reason in implementation.waive.items()]
    limits = limits_text(implementation.to_json()).strip()
    return "; ".join(filter(None, [implementation.missing, limits, *waivers]))
