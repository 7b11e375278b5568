"""Runs a program, and writes its exit status and peak memory to a file: `python -IS weigh.py FILE PROGRAM WORD...`.

The kernel starts a child's peak at the size of the process that forked it. So the parent must be small, which is why
this is a script that imports next to nothing.
"""

import os
import sys

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    if not (child := os.fork()):
        os.execv(command[0], command)
    _, status, usage = os.wait4(child, 0)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(report, "w") as file:  # noqa: PTH123
        print(os.waitstatus_to_exitcode(status), peak_bytes, file=file)
