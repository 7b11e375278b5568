"""`molgauge run`. Each method has options of its own, so the command is put together once the method is known."""

import atexit
import dataclasses
import gc
import inspect
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from molgauge.cli import options
from molgauge.declare.errors import UsageError

if TYPE_CHECKING:
    from molgauge.declare.runner import Setting

# All that follows METHOD is left for the method's own command to parse.
SETTINGS = {"allow_interspersed_args": False}
METAVARS = {int: "N", float: "X", str: "TEXT", Path: "FILE"}


def run(
    context: typer.Context,
    method: options.MethodName,
    words: Annotated[list[str] | None, Argument(metavar="FILE... [OPTIONS]", help="Files, folders or globs.")] = None,
) -> None:
    """Answer a method for your own files, from one to a whole database.

    `molgauge run METHOD --help` lists the options, which follow METHOD.
    """
    atexit.register(gc.freeze)  # collecting numba's objects at exit takes longer than a small protein does
    from molgauge.run_api import runner_of

    runner = runner_of(method)

    def command(**given: Any) -> None:
        _answer(method, **given)

    ours = [each for each in inspect.signature(_answer).parameters.values() if each.kind is each.KEYWORD_ONLY]
    parameters = [ours[0], *map(_parameter, runner.settings.values()), *ours[1:]]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(
        help=runner.summary,
        epilog=f"A folder is searched for {', '.join(runner.suffixes)}, with or without .gz. "
        "Exit status: 0 all answered; 1 some files were bad; 2 all were, or the call was wrong.",
        context_settings={"help_option_names": context.help_option_names},
    )(command)
    app(words or [], prog_name=f"{context.command_path} {method}")


def _answer(
    method: str,
    *,
    files: Annotated[list[str], Argument(metavar="FILE", help="Files, folders or globs.")],
    using: Annotated[str | None, Option(metavar="TARGET", help="Compute with this implementation.")] = None,
    format: Annotated[str | None, Option(metavar="table|csv|json", help="Default: by --out, or table.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", callback=options.writable, help="Write the rows here.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="The limit for one file.")] = None,
    all_notes: Annotated[bool, Option("--all-notes", help="Show every note, however many the files.")] = False,
    **own: Any,
) -> None:
    from molgauge.cli.rows import write_rows
    from molgauge.engine.sweep.sweeping import Where
    from molgauge.run_api import Request, runner_of

    settings = runner_of(method).settings
    given = {name: _chosen(settings[name], value) for name, value in own.items() if value is not None}
    request = Request(method, files, given, using, Where(jobs, scheduler), timeout)
    try:
        raise typer.Exit(write_rows(request, format, out or sys.stdout.buffer, all_notes))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would complain as it exits
        raise typer.Exit(128 + signal.SIGPIPE) from None
    except OSError as error:
        raise UsageError(f"the rows could not be written: {error}") from None


def _parameter(setting: "Setting") -> inspect.Parameter:
    """An option that is not given is None, and is left to its class's default."""
    flag, default = "--" + setting.name.replace("_", "-"), setting.default
    required = default is dataclasses.MISSING
    kind: Any = str if setting.choices else setting.kind
    if setting.kind is bool:
        option = Option(flag if default is False else f"{flag}/--no-{flag[2:]}", help=setting.help)
    else:
        usual = "" if required or default in (None, (), "") else ", ".join(map(str, _listed(default)))
        said = usual and "default" not in setting.help.lower()
        help_text = f"{setting.help} Default: {usual}.".strip() if said else setting.help
        metavar = setting.metavar or "|".join(map(str, setting.choices)) or METAVARS[setting.kind]
        option = Option(flag, metavar=metavar, help=help_text)
    annotation = Annotated[(list[kind] if setting.repeats else kind) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        setting.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if required else None,
        annotation=annotation,
    )


def _chosen(setting: "Setting", value: Any) -> Any:
    """Turn words back into the choices that they spell."""
    choices = {str(choice): choice for choice in setting.choices}
    return [choices.get(each, each) for each in value] if setting.repeats else choices.get(value, value)


def _listed(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)
