"""A worker process, from the outside. Nothing that happens in it can take the harness down."""

import contextlib
import math
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any, NoReturn

import psutil

from molgauge.engine.channel import Channel
from molgauge.engine.host import Raised

THREAD_VARIABLES = (
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
POLL_SECONDS = 0.05
KEPT_OUTPUT_BYTES = 4000


class Mishap(Exception):
    """A call that gave no usable answer.

    The manner is one of: exception, refusal, crash, fault, exit, hang, memory, shape, finite, untimed, usage.
    """

    def __init__(self, manner: str, summary: str, detail: str = "") -> None:
        super().__init__(summary)
        self.manner, self.summary, self.detail = manner, summary, detail


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else list(range(os.cpu_count() or 1))


def _resident_bytes(process: psutil.Process) -> int:
    """Return the memory of the largest process in a family. A sum would count the pages that forks share."""
    sizes = [process.memory_info().rss]
    with contextlib.suppress(psutil.Error):
        sizes += [child.memory_info().rss for child in process.children(recursive=True)]
    return max(sizes)


class Worker:
    def __init__(
        self, cores: Sequence[int] = (), threads: int = 0, scratch: str = "", poll_seconds: float = POLL_SECONDS
    ) -> None:
        """Start a process, held to `cores` and as many threads if any are given, or else to `threads` if given.

        Its temporary files go to `scratch`, since a worker that is killed cannot clear up. Its memory is looked
        up after each `poll_seconds` of waiting, which takes a millisecond or so.
        """
        near_end, far_end = socket.socketpair()
        self._channel = Channel(near_end)
        lifeline, self._lifeline = os.pipe()
        start = (
            f"import sys; sys.path[:] = {[str(folder) for folder in sys.path]!r}; "
            f"from molgauge.engine.host import serve; serve({far_end.fileno()}, {lifeline}, {list(cores)})"
        )
        threads = len(cores) or threads
        settings = dict.fromkeys(THREAD_VARIABLES, str(threads)) if threads else {}
        settings |= {"TMPDIR": scratch} if scratch else {}
        self._process = subprocess.Popen(
            [sys.executable, "-u", "-c", start],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=(far_end.fileno(), lifeline),
            env={**os.environ, **settings},
            start_new_session=True,  # so that whatever it starts can be killed with it
        )
        far_end.close()
        os.close(lifeline)
        self._output, self._paused, self._poll_seconds = b"", False, poll_seconds
        self._reader = threading.Thread(target=self._keep_last_output, daemon=True)
        self._reader.start()

    @property
    def alive(self) -> bool:
        return not self._channel.closed

    def ask(self, request: str, *arguments: Any, seconds: float, memory: float = math.inf) -> Any:
        """Return the answer of `Host.request(*arguments)`, or raise a `Mishap`.

        The process may grow by `memory` bytes, and never beyond half of the machine's.
        """
        self._output = b""
        try:
            if self._paused:
                self._paused = False
                os.killpg(self._process.pid, signal.SIGCONT)
            self._channel.send((request, arguments))
            self._wait(seconds, memory)
            reply = self._channel.receive()
        except (EOFError, OSError, psutil.Error):
            self._report_death()
        if isinstance(reply, Raised):
            if reply.manner == "fault":  # the process can no longer use its GPU
                self.close()
            raise Mishap(*reply)
        return reply

    def pause(self) -> None:
        """Freeze the process until its next request, so that its idle threads cannot slow another's turn."""
        if self.alive:
            self._paused = True
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGSTOP)

    def kill(self) -> None:
        """From another thread, make a request end as a crash."""
        self._process.kill()

    def close(self) -> None:
        """Kill the process and everything that it started."""
        if not self.alive:
            return
        strays = []
        with contextlib.suppress(psutil.Error):
            strays = psutil.Process(self._process.pid).children(recursive=True)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        for stray in strays:  # those that left the process group
            with contextlib.suppress(psutil.Error):
                stray.kill()
        self._process.wait()
        self._channel.close()
        os.close(self._lifeline)
        self._reader.join(timeout=1)

    def _wait(self, seconds: float, memory: float) -> None:
        deadline, ceiling = time.monotonic() + seconds, psutil.virtual_memory().total / 2
        while not self._channel.ready(self._poll_seconds):
            if self._process.poll() is not None:
                raise EOFError
            resident = _resident_bytes(psutil.Process(self._process.pid))
            ceiling = min(ceiling, resident + memory)
            if resident > ceiling:
                self._give_up("memory", f"took more than {ceiling / 1e9:.1f} GB of memory")
            if time.monotonic() > deadline:
                self._process.send_signal(signal.SIGUSR1)  # it prints where it is
                time.sleep(POLL_SECONDS)
                self._give_up("hang", f"timed out: no answer within {seconds:.3g} s")

    def _report_death(self) -> NoReturn:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=2)
        status = self._process.returncode
        if status is None:
            self._give_up("crash", "crashed its worker by closing the channel to the harness")
        if status >= 0:
            self._give_up("exit", f"ended its process with exit status {status}")
        self._give_up("crash", f"crashed: {signal.strsignal(-status)} (signal {-status})")

    def _give_up(self, manner: str, summary: str) -> NoReturn:
        self.close()
        lines = self._output.decode(errors="replace").splitlines()
        ours = ("molgauge/engine/", "molgauge/declare/", '"<string>"', "Extension modules:")
        theirs = [line.strip()[:200] for line in lines if line.strip() and not any(part in line for part in ours)]
        raise Mishap(manner, summary, "\n".join(theirs[-6:]))

    def _keep_last_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while chunk := os.read(stream.fileno(), 1 << 16):
                self._output = (self._output + chunk)[-KEPT_OUTPUT_BYTES:]
