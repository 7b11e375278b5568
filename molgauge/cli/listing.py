"""`molgauge list`."""

from typing import Annotated

from typer import Argument


def show(method: Annotated[str | None, Argument(metavar="[METHOD]", help="Describe this one.")] = None) -> None:
    """List the methods, or one method's laws and implementations."""
    from molgauge import catalog
    from molgauge.declare.registry import Registry
    from molgauge.report.listing import method_page, methods_table

    registry = Registry(catalog.methods())
    print(methods_table(registry) if method is None else method_page(registry, registry.method(method)))
