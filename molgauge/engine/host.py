"""The inside of a worker process: loads one implementation, and calls it on request."""

import contextlib
import ctypes
import faulthandler
import fcntl
import functools
import gc
import inspect
import os
import pickle
import re
import resource
import signal
import socket
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from molgauge.declare.arguments import Args, live
from molgauge.declare.errors import UsageError
from molgauge.declare.loading import load
from molgauge.declare.results import MalformedError, copied, realised
from molgauge.declare.routines import Routine
from molgauge.engine.channel import Channel
from molgauge.engine.device import DeviceFault, Gpu
from molgauge.engine.program import Program, ProgramError
from molgauge.engine.signature import Contract, require_fit

LINUX = sys.platform == "linux"


class Raised(NamedTuple):
    """An exception, in a form that the harness can read without the implementation's own classes."""

    manner: str
    summary: str
    detail: str


class Timed(NamedTuple):
    seconds: float
    result: Any
    peak_bytes: int | None
    unhindered: float | None = None  # the seconds less those when another process had the core, if that is known
    transfer_seconds: float | None = None  # for moving the arguments to a GPU and the result back


class Host:
    """The requests that a worker answers."""

    _gpu: Gpu | None = None

    def use_gpu(self) -> None:
        self._gpu = Gpu()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call one of the harness's own functions."""
        return function(*arguments)

    def load(
        self, target: str | bytes, name: str, root: str, options: Mapping[str, Any], contract: Contract, staged: bool
    ) -> None:
        self._target: Any = pickle.loads(target) if isinstance(target, bytes) else load(target, root)
        self._options, self._staged = options, staged and hasattr(self._target, "prepare")
        label = target if isinstance(target, str) else name
        self._require_fit = lambda function: require_fit(function, label, contract, options)
        self._require_fit(self._target)
        self._answered = False

    def run(self, routine: Routine, calls: list[Args]) -> list[Any]:
        if isinstance(self._target, Program):
            return [copied(self._target.launch(args).result) for args in calls]
        function = functools.partial(self._target, **self._options)
        try:
            results = routine(self._gpu.mirrored(function) if self._gpu else function, *map(live, calls))
        except TypeError:
            if not self._answered:  # a decorator hides the signature, and may rightly change it, so look only now
                self._require_fit(inspect.unwrap(self._target))
            raise
        self._answered = True
        return list(map(copied, results))

    def load_program(self, program: Program) -> None:
        self._target = program.found()
        faulthandler.unregister(signal.SIGUSR1)  # at a hang, the program's last lines say more than this one's stack

    def time(self, calls: list[Args], watch_memory: bool) -> list[Timed]:
        if isinstance(self._target, Program):
            launches = (self._target.launch(args, watch_memory) for args in calls)
            return [Timed(each.seconds, copied(each.result), each.peak_bytes) for each in launches]
        return [self._time(live(args), watch_memory) for args in calls]

    def _time(self, args: Args, watch_memory: bool) -> Timed:
        if self._gpu:
            seconds, transfer_seconds, result = self._gpu.time(functools.partial(self._target, **self._options), args)
            return Timed(seconds, copied(result), None, transfer_seconds=transfer_seconds)
        native = self._target.prepare(*args, **self._options) if self._staged else None
        baseline = _reset_peak() if watch_memory else None
        waits, busy = _waits(), time.process_time()
        start = time.perf_counter()
        # Reading the result is timed too, since a lazy one has not been computed yet.
        raw = self._target.compute(native) if self._staged else realised(self._target(*args, **self._options))
        seconds = time.perf_counter() - start
        # A call that never waited for anything was either running or pushed aside.
        unhindered = min(seconds, time.process_time() - busy) if LINUX and _waits() == waits else None
        peak = None if baseline is None else max(_peak() - baseline, 0)
        return Timed(seconds, copied(self._target.collect(raw) if self._staged else raw), peak, unhindered)


def serve(channel: int, lifeline: int, cores: list[int]) -> None:
    """Answer requests until the harness goes away."""
    if sys.platform == "linux":
        # When the harness dies, however it dies, the kernel kills this process group.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        with contextlib.suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
        if cores:
            os.sched_setaffinity(0, cores)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(all_threads=False)
    faulthandler.register(signal.SIGUSR1, all_threads=False)
    # Bytecode is keyed on whole seconds, so a quick edit could be checked as its old self.
    sys.dont_write_bytecode = True
    sys.argv[1:] = []
    os.set_inheritable(channel, False)
    host, connection = Host(), Channel(socket.socket(fileno=channel))
    with contextlib.suppress(EOFError):
        while True:
            request, arguments = connection.receive()
            connection.send(_outcome(getattr(host, request), arguments))


def _outcome(request: Callable[..., Any], arguments: Args) -> Any:
    try:
        return request(*arguments)
    except UsageError as error:
        return Raised("usage", str(error), "")
    except MalformedError as error:
        return Raised("shape", str(error), "")
    except ProgramError as error:
        return Raised(error.manner, error.summary, error.detail)
    except DeviceFault as error:
        return Raised("fault", str(error), _their_frames(error.__cause__ or error))
    except SystemExit as error:
        return Raised("exit", f"called exit({error.code!r})", _their_frames(error))
    except BaseException as error:
        refusal = isinstance(error, ValueError | NotImplementedError)
        manner = "refusal" if refusal else "memory" if isinstance(error, MemoryError) else "exception"
        message = " ".join(str(error).split())[:400]
        return Raised(manner, f"raised {type(error).__name__}{': ' * bool(message)}{message}", _their_frames(error))


def _their_frames(error: BaseException) -> str:
    harness = tuple(str(Path(__file__).parents[1] / folder) for folder in ("engine", "declare"))
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith((*harness, "<frozen"))]
    return "\n".join(f"{frame.filename}:{frame.lineno} in {frame.name}: {frame.line}" for frame in frames[-3:])


def _waits() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def _reset_peak() -> int:
    """Return the level from which the next call's peak memory counts."""
    gc.collect()
    if LINUX:
        # Without this, memory that the allocator kept from earlier calls would be reused unseen.
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
        with contextlib.suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")
    return _peak()


def _peak() -> int:
    if LINUX and (found := re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())):
        return int(found[1]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1024 if LINUX else 1)
