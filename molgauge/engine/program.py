"""An implementation that is a command. Each call launches it, with a new folder for its input and its output."""

import os
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from molgauge.declare.arguments import Args
from molgauge.declare.command import filled, program_of
from molgauge.declare.errors import UsageError
from molgauge.declare.results import MalformedError
from molgauge.engine import exchange, stopwatch

REFUSAL = os.EX_DATAERR  # 65. Runtimes take the low statuses for their own errors.
KEPT_BYTES, KEPT_LINES = 4000, 6
POLL_SECONDS = 0.05
WEIGH = Path(__file__).with_name("weigh.py")


class ProgramError(RuntimeError):
    """A launch that gave no usable answer. The parts are those of a `Mishap`."""

    def __init__(self, manner: str, summary: str, detail: str = "") -> None:
        super().__init__(f"the program {summary}\n{detail}".strip())
        self.manner, self.summary, self.detail = manner, summary, detail


class Launched(NamedTuple):
    result: Any
    readings: tuple[int, int]
    numbers: int  # in both files
    peak_bytes: int | None

    @property
    def seconds(self) -> float:
        """The time of its computation alone."""
        if why := stopwatch.why_useless(self.readings, self.numbers):
            raise ProgramError("untimed", why)
        return (self.readings[1] - self.readings[0]) / 1e9


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    options: Mapping[str, Any]
    root: str  # the folder that it runs in
    example: Args  # arguments of the contract's types
    scratch: str | None = None  # where its files go
    echo: bool = False  # whether its printing is passed on, so that it can be shown if it has to be killed

    def found(self) -> Self:
        """Return itself, or raise a `UsageError` if there is no such program."""
        program_of(self.command, self.root)
        return self

    def __call__(self, *args: Any) -> Any:
        """Act as a plain function, which raises `ValueError` for an input that it refuses."""
        try:
            return self.launch(args).result
        except ProgramError as error:
            if error.manner == "refusal":
                raise ValueError(str(error)) from None
            raise

    def launch(self, args: Args, watch_memory: bool = False) -> Launched:
        with tempfile.TemporaryDirectory(prefix="molgauge-", dir=self.scratch, ignore_cleanup_errors=True) as folder:
            given, answer, weight = (Path(folder, name) for name in ("input", "output", "weight"))
            with given.open("wb") as file:
                exchange.write_input(file, args, self.example)
                given_bytes = file.tell()
            words = filled(self.command[1:], {**self.options, "input": given, "output": answer})
            weigher = [sys.executable, "-IS", str(WEIGH), str(weight)] * watch_memory
            start = stopwatch.Moment.now()
            status, printed = self._run([*weigher, program_of(self.command, self.root), *words])
            end, peak = stopwatch.Moment.now(), None
            if watch_memory and not status:
                status, peak = map(int, weight.read_text().split())
            _require_success(status, printed)
            if not answer.is_file():
                raise ProgramError("exit", "ended without writing the file {output}", printed)
            content = answer.read_bytes()
        try:
            result, readings = exchange.read_output(content)
        except MalformedError as error:
            raise ProgramError("shape", str(error), printed) from None
        if why := stopwatch.why_impossible(readings, start, end):
            raise ProgramError("shape", why, printed)
        return Launched(result, readings, (given_bytes + len(content)) // exchange.WORD, peak)

    def _run(self, words: list[str]) -> tuple[int, str]:
        """Return the exit status, and the last lines printed."""
        try:
            process = subprocess.Popen(
                words, cwd=self.root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
        except OSError as error:
            raise UsageError(
                f"{words[0]} cannot be started: {error.strerror}. A script needs a sound #! line"
            ) from None
        with process:
            try:
                lines = self._last_printed(process).decode(errors="replace").splitlines()
            except BaseException:
                process.kill()
                raise
        return process.returncode, "\n".join([line.strip()[:200] for line in lines if line.strip()][-KEPT_LINES:])

    def _last_printed(self, process: subprocess.Popen[bytes]) -> bytes:
        """Read until the program ends, though something that it started may keep the pipe open."""
        assert process.stdout
        kept, pipe = b"", process.stdout.fileno()
        while True:
            ended = process.poll() is not None
            if select.select([pipe], [], [], 0 if ended else POLL_SECONDS)[0]:
                if not (chunk := os.read(pipe, 1 << 16)):
                    return kept
                kept = (kept + chunk)[-KEPT_BYTES:]
                if self.echo:
                    sys.stdout.buffer.write(chunk[-KEPT_BYTES:])
            if ended:
                return kept


def _require_success(status: int, printed: str) -> None:
    if status == REFUSAL:
        raise ProgramError("refusal", f"refused the input (exit status {REFUSAL})", printed)
    if status > 0:
        raise ProgramError("exit", f"ended with exit status {status}", printed)
    if status < 0:
        raise ProgramError("crash", f"crashed: {signal.strsignal(-status)} (signal {-status})", printed)
