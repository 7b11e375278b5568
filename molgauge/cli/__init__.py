"""The `molgauge` command. Each subcommand imports what it needs only when it runs."""

import signal
import sys
from typing import Annotated

import typer

from molgauge import __version__
from molgauge.cli import bench, check, compare, init, listing, replay, report, reproduce, run, train
from molgauge.cli.options import WithInputs
from molgauge.declare.errors import Stopped, UsageError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 all held; 1 something failed; 2 the call was wrong, or nothing could be checked.",
)
app.command("list")(listing.show)
app.command(cls=WithInputs)(check.check)
app.command()(replay.replay)
app.command(cls=WithInputs)(bench.bench)
app.command()(compare.compare)
app.command()(reproduce.reproduce)
app.command()(report.report)
app.command(context_settings=run.SETTINGS)(run.run)
app.command()(train.train)
app.command()(init.init)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"molgauge {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Check and benchmark code that computes molecular quantities, and reproduce papers."""


def _stop(number: int, frame: object) -> None:
    raise Stopped(number)


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Leave as from Ctrl-C, which stops the workers.
    for stop in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(stop) is signal.SIG_DFL:
            signal.signal(stop, _stop)
    try:
        app(prog_name="molgauge")
    except Stopped as stopped:
        sys.exit(stopped.status)
    except UsageError as error:
        from molgauge.report.text import printable

        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
