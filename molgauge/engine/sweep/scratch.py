"""A temporary folder that goes when this process does, even by SIGKILL."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack

# Its standard input is a pipe from this process, which the kernel closes.
JANITOR = "import sys; sys.stdin.read(); import shutil; shutil.rmtree(sys.argv[1], ignore_errors=True)"


class Scratch:
    def __init__(self) -> None:
        self._folder, self._stack = "", ExitStack()

    def folder(self) -> str:
        """It is made on first use, since most runs of one file need none."""
        if not self._folder:
            made = tempfile.TemporaryDirectory(prefix="molgauge-", ignore_cleanup_errors=True)
            janitor = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", JANITOR, made.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            self._stack.enter_context(janitor)
            self._stack.callback(janitor.kill)
            self._folder = self._stack.enter_context(made)
        return self._folder

    def close(self) -> None:
        self._stack.close()
