"""The parts of a Method that its author may leave out, worked out from its reference and its inputs."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

from molgauge.declare import shrinking
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args, Seed, arrays_in, with_arrays
from molgauge.declare.blame import DeclarationError
from molgauge.declare.errors import OutsideLimitsError
from molgauge.declare.generic import STATEFUL
from molgauge.declare.inputs import Domain, Values
from molgauge.declare.results import Parts
from molgauge.declare.symmetry import Changed

if TYPE_CHECKING:
    from molgauge.declare.method import Method

REMEMBERED = 20  # answers: enough for one turn of timed calls
REDRAWS = 20
NUDGES = 3  # tries, since one may chance to cross an edge
HARMLESS = 1 / 16  # of the round-off that an exact implementation is allowed


class Inferred:
    def __init__(self, method: Method) -> None:
        self._method = method
        self._truths: dict[bytes, Values] = {}

    def shape(self, *args: Any) -> tuple[int, ...]:
        return self._truth(args).shape

    def read(self, parts: Parts, *args: Any) -> Values:
        """Run a result in several parts together, unless the method gives the shape of one array."""
        if isinstance(parts, list) and is_inferred(self._method.shape):
            return np.concatenate([self.read(part).ravel() for part in parts])
        return cast(Values, parts)

    def size(self, *args: Any) -> int:
        """Count the rows of the first array, or else take the first whole number."""
        counts = [len(array) for array in arrays_in(args) if array.ndim] + [n for n in args if isinstance(n, int)]
        return counts[0] if counts else 1

    def variations(self, rng: Generator, domain: Domain, *args: Any) -> Iterator[tuple[str, Args]]:
        """Draw another input of the same shapes. One that was made up here might not be valid."""
        kinds = [kind for kind in self._method.inputs if kind.tags & STATEFUL]
        for other in (other for _ in range(REDRAWS) for kind in kinds for other in kind.draw(rng, domain)):
            if _layout(other) == _layout(args) and _digest(other) != _digest(args):
                yield "new values", other
                return
        raise OutsideLimitsError("the method draws no second input of the same shapes; give it variations=")

    def disguise(self, rng: Generator, domain: Domain, *args: Any) -> Changed:
        """Take new seeds where the answer is free, and move some numbers by one bit where that leaves it as it is."""
        method = self._method
        if method.answer != "unique" and any(isinstance(each, Seed) for each in args):
            return Changed(tuple(Seed.drawn(rng) if isinstance(each, Seed) else each for each in args), "reseeded")
        # Code in single precision never sees a double's last bit, and learned models use it without saying so.
        single = domain.float32 or domain.realistic_only
        for _ in range(NUDGES * (method.answer == "unique")):
            if changed := self._with_last_bits_changed(rng, args, single):
                return changed
        raise DeclarationError(
            f"{method.name} would be timed on the same input again and again, so a cache would pass for speed. Give "
            'the method disguise=; to allow that, it is lambda rng, domain, *args: Changed(args, "as it is")'
        )

    def shrink(self, args: Args, still_fails: shrinking.Fails, worst: int) -> None:
        """Drop rows of the arrays that are as long as the first, then round. Stay with what the reference accepts."""

        def fails(args: Args) -> bool:
            return self._method.size(*args) > 0 and self._is_valid(args) and still_fails(args)

        rows = {place: len(each) for place, each in enumerate(args) if isinstance(each, np.ndarray) and each.ndim}
        if alike := [place for place, count in rows.items() if count == rows[min(rows)]]:
            args = shrinking.fewer_rows(args, alike, fails)
        reals = [place for place, each in enumerate(args) if not isinstance(each, list) and _is_real(each)]
        shrinking.rounder_numbers(args, fails, reals)

    def _with_last_bits_changed(self, rng: Generator, args: Args, single: bool) -> Changed | None:
        nudged = with_arrays(lambda array: _nudged(rng, array, np.float32 if single else array.dtype), args)
        if _digest(nudged) == _digest(args) or not self._is_valid(nudged):
            return None
        truth, moved = self._truth(args), self._truth(nudged)
        harmless = HARMLESS * self._method.judge(Accuracy(float32=single)).round_off(args, truth)
        if moved.shape != truth.shape or np.any(np.abs(moved - truth) > harmless):
            return None
        return Changed(nudged, "with some last bits changed", lambda answer: answer - moved + truth)

    def _truth(self, args: Args) -> Values:
        key = _digest(args)
        truth = self._truths.pop(key) if key in self._truths else self._method.truth(*args)
        if not np.isfinite(truth).all():
            raise DeclarationError(
                f"the reference of {self._method.name} returned NaN or infinity for a valid input: {args!r:.300}"
            )
        self._truths = dict([*self._truths.items(), (key, truth)][-REMEMBERED:])
        return truth

    def _is_valid(self, args: Args) -> bool:
        try:
            with np.errstate(all="ignore"):
                self._truth(args)
        except DeclarationError:
            return False
        return True


def is_inferred(part: object) -> bool:
    return isinstance(getattr(getattr(part, "unblamed", part), "__self__", None), Inferred)


def _is_real(value: Any) -> bool:
    return np.asarray(value).dtype.kind == "f"


def _nudged(rng: Generator, array: np.ndarray, precision: DTypeLike) -> np.ndarray:
    """Move a few numbers by one bit. Whole ones may be counts or flags, so they stay."""
    if not (_is_real(array) and array.size):
        return array
    nudged, places = array.copy(), rng.integers(array.size, size=16)
    old = array.flat[places]
    new = np.nextafter(old.astype(precision), rng.choice([-np.inf, np.inf], len(places)).astype(precision))
    nudged.flat[places] = np.where(old == np.round(old), old, new)
    return nudged


def _layout(args: Args) -> list[tuple[Any, ...]]:
    return [(array.shape, array.dtype) for array in arrays_in(args)]


def _digest(args: Args) -> bytes:
    contents = with_arrays(lambda array: (array.shape, array.dtype.str, array.tobytes()), args)
    return hashlib.blake2b(pickle.dumps(contents)).digest()
