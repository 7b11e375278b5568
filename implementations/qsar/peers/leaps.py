"""R's leaps, in an R that stays running, so that neither its start nor the transfer of the table is timed."""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Indices

# A request is a line: "fit", "subsets", or the size, rows, columns and file of a table. So is each reply.
SERVER = """
library(leaps); requests <- file("stdin", "r")
answer <- function(request) switch(request,
    fit = { capture.output(fit <<- regsubsets(x, y, nvmax = size, really.big = TRUE)); NULL },
    subsets = as.integer(fit$xnames[unlist(lapply(1:size,
        function(k) setdiff(fit$lopt[k * (k + 1) / 2 + 1 + 0:k], 1)))]),
    {
        n <- scan(text = request, n = 3, quiet = TRUE)
        table <- matrix(readBin(sub("^([0-9]+ ){3}", "", request), "double", n[2] * (n[3] + 1)), n[2])
        size <<- n[1]; y <<- table[, n[3] + 1]; x <<- table[, 1:n[3], drop = FALSE]; colnames(x) <<- 1:n[3] - 1; NULL
    })
while (length(request <- readLines(requests, 1))) {
    reply <- tryCatch(c("ok", suppressWarnings(answer(request))), error = function(e) conditionMessage(e))
    writeLines(gsub("[[:space:]]", " ", paste(reply, collapse = " "))); flush(stdout())
}
"""


@functools.cache
def server(owner: int) -> subprocess.Popen[str]:
    """Return the R of the process with this id. It ends when that process does, and closes its input."""
    command = ["Rscript", "--vanilla", "-e", SERVER.strip()]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _ask(request: str) -> list[str]:
    process = server(os.getpid())
    print(request, file=process.stdin, flush=True)
    words = process.stdout.readline().split() if process.stdout else []
    if not words:
        server.cache_clear()
        raise RuntimeError("R has ended; it needs the package leaps, which Debian calls r-cran-leaps")
    if words[0] != "ok":
        raise ValueError(f"leaps: {' '.join(words)}")
    return words[1:]


def prepare(x: ArrayLike, y: ArrayLike, size: int) -> int:
    table = np.column_stack([x, y]).astype(np.float64)
    with tempfile.TemporaryDirectory(prefix="molgauge-") as folder:
        table.T.tofile(path := Path(folder, "table"))
        _ask(f"{size} {len(table)} {table.shape[1] - 1} {path}")
    return size


def compute(size: int) -> int:
    _ask("fit")
    return size


def subsets(largest: int) -> list[Indices]:
    """Return the last search's best subset of each size."""
    members = np.array(_ask("subsets"), np.intp)
    return [np.sort(each) for each in np.split(members, np.cumsum(range(1, largest)))]


best_subset = Staged(prepare, compute, lambda size: subsets(size)[-1])
