"""Decorators for compiled kernels, and their cache.

numba's own cache lies beside the source, and goes stale when a helper in another file changes. This one lies in the
user's cache folder, under a hash of all the source that a kernel can draw on.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.extending import register_jitable

from molgauge.implementations.vectors import FEATURES

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached where the folder allows."""
    dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # the user has no home folder
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """Compile a function that only kernels call, inlined into each."""
    return cast(Function, register_jitable(forceinline=True, **OPTIONS)(function))


def cache_folder(source: Path) -> Path:
    """Return the folder for the compiled kernels of the module at `source`."""
    root = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (root if root.is_absolute() else Path.home() / ".cache") / "molgauge" / _source_hash(source.parent)


@cache
def _source_hash(package: Path) -> str:
    """Hash the modules of a kernel's package, and of the packages that hold it, up to this one."""
    here, package = Path(__file__).resolve().parent, package.resolve()
    folders = {package, here, *(folder for folder in package.parents if folder.is_relative_to(here))}
    digest = hashlib.sha256(numba.__version__.encode())
    for folder in sorted(folders):
        for module in sorted(folder.glob("*.py")):
            digest.update(module.read_bytes())
    return digest.hexdigest()[:16]


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self._py_file = source
        self._folder = cache_folder(Path(source))
        self._line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        return cls(function, source)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        # Machines that share a home folder must not share a file: numba's index of CPUs is not safe from races.
        return f"{self._line}-{zlib.crc32(repr((numba.config.CPU_NAME, FEATURES)).encode()):08x}"


class _Files(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    """A cache whose failures cost only time."""

    _impl_class = _Files

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # The public method first imports all that numba can compile, SciPy too, which takes half a second.
            return self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise nearly anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)
