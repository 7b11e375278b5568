"""`molgauge list`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from molgauge.declare.errors import UsageError, unknown

if TYPE_CHECKING:
    from molgauge.declare.study import Study


def show(name: Annotated[str | None, Argument(metavar="[METHOD|STUDY]", help="Describe this one.")] = None) -> None:
    """List the methods and studies, or one method's laws and implementations, or one study's claims."""
    from molgauge import catalog
    from molgauge.catalog.studies import studies
    from molgauge.declare.registry import Registry
    from molgauge.report.listing import method_page, methods_table
    from molgauge.report.studies import studies_table, study_page

    registry = Registry(catalog.methods())
    targets, root = studies(registry.project), str(registry.project.root)
    if name is None:
        loaded = {study: _loaded(target, root) for study, target in targets.items()}
        print(methods_table(registry), studies_table(loaded), sep="\n\n")
    elif name in registry.names:
        print(method_page(registry, registry.method(name)))
    elif name not in targets:
        raise unknown("method or study", name, [*registry.names, *targets])
    elif isinstance(study := _loaded(targets[name], root), str):
        with registry.project.studies[name].blamed() if name in registry.project.studies else nullcontext():
            raise UsageError(f"{name} {study}")
    else:
        print(study_page(study))


def _loaded(target: str, root: str) -> "Study | str":
    """Return the study, or why it cannot be loaded."""
    from molgauge.engine.loading_studies import load_study

    try:
        return load_study(target, root)
    except Exception as error:
        return f"cannot be loaded: {error}"
