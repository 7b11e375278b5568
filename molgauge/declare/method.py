"""A method: a computation with its reference, inputs, laws and workloads."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from molgauge.declare import generic, shrinking
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args, conformed, holds_numbers, live
from molgauge.declare.blame import DeclarationError, blamed, blaming
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.files import FileInput
from molgauge.declare.implementation import ANGSTROMS_PER_UNIT, Implementation
from molgauge.declare.inferred import Inferred, is_inferred
from molgauge.declare.inputs import Domain, InputKind, Tag, Values, vetted_input
from molgauge.declare.judge import Judge, MeanError, Measurement, Objection
from molgauge.declare.law import Law, Trial
from molgauge.declare.results import MalformedError, copied, shaped
from molgauge.declare.runner import Runner
from molgauge.declare.study_fields import is_dict_of, is_list_of, is_whole
from molgauge.declare.symmetry import Changed
from molgauge.declare.trainable import Trainable

INFERRED: Any = None  # a part that the module `inferred` supplies


@dataclass(frozen=True)
class Workload:
    """An input worth timing, in several sizes. `build(size)` gives the same input on every run."""

    description: str
    build: Callable[[int], Args]
    sizes: Sequence[int]

    def __post_init__(self) -> None:
        part = f"the workload {self.description!r}"
        if not (is_list_of(self.sizes, lambda size: is_whole(size, 1)) and self.sizes):
            raise UsageError(f"{part} needs a list of sizes, as in [100, 10_000], not {self.sizes!r}")
        object.__setattr__(self, "build", blamed(self.build, part))


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    reference: Callable[..., Any]  # its parameters without defaults are the contract
    shape: Callable[..., tuple[int, ...]] = INFERRED  # (*args) → the shape of the result
    inputs: Sequence[InputKind] = ()  # at least one
    laws: Sequence[Law] = ()  # beside the generic ones
    # (rng, domain, *args) → what was changed, and an input of the same shapes with another answer
    variations: Callable[..., Iterator[tuple[str, Args]]] = INFERRED
    # (rng, domain, *args) → the same work in a form that no cache has seen, and how to carry its answer *back*
    disguise: Callable[..., Changed] = INFERRED
    workloads: Mapping[str, Workload] = field(default_factory=dict)
    implementations: Sequence[Implementation] = ()
    classes: Mapping[str, type[Judge]] = field(default_factory=lambda: {"exact": Judge, "tolerance": MeanError})
    # Whether one answer is right, or any that keeps the laws, or such an answer that is new for each seed.
    answer: Literal["unique", "any", "random"] = "unique"
    # (*args) → the true answer or None, if the arguments do not decide it, yet it is known for some inputs
    known_answer: Callable[..., Values | None] | None = None
    # (parts, *args) → one array of `shape`, for a result in several parts: see the module `results`
    read: Callable[..., Values] = INFERRED
    label: Callable[..., str] = lambda index, *args: ""  # names a value of that array by its flat index
    item: str = "row"
    size: Callable[..., int] = INFERRED  # the number of items
    unit: str = ""  # of the result
    dimensions: Mapping[str, int] = field(default_factory=dict)  # powers of length, by parameter and for "result"
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)  # what other people call the parameters
    added_to: Mapping[str, str] = field(default_factory=dict)  # parameter → the one to add it to, for code without it
    factors: Mapping[float, str] = field(default_factory=dict)  # constant factors with a usual cause
    quick_reference: Callable[..., Values] | None = None  # the reference's answer, found sooner
    degenerate: Callable[..., bool] = lambda *args: False  # whether a valid input may be refused
    # (args, fails, the row that was most wrong): see the module `shrinking`
    shrink: Callable[[Args, shrinking.Fails, int], object] = INFERRED
    # (trial, rng, its claim) → the classes that an implementation's errors look like, strictest first
    likely_classes: Callable[[Trial, Generator, Accuracy], Iterator[Accuracy]] = lambda *_: iter(())
    starter: Implementation | None = None  # `init` copies its target's file, which must stand alone, and its claim
    files: FileInput | None = None  # for `--input`
    runner: Runner | None = None  # for `run`. Those of the catalog's methods are kept apart, so that they load quickly
    models: Sequence[Trainable] = ()  # for `train`

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise UsageError(f"the method {self.name!r} {problem}")
        inferred = Inferred(self)
        for name in "shape", "read", "size", "variations", "disguise", "shrink", "label", "degenerate":
            part = getattr(self, name)
            # A copy made by `replace` infers its parts anew, from its own reference.
            if part is INFERRED or is_inferred(part):
                part = getattr(inferred, name)
            vet = (lambda change: change) if name == "variations" else None
            object.__setattr__(self, name, blamed(part, f"{name}= of the method {self.name}", vet))

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        declared = inspect.signature(self.reference).parameters.values()
        return tuple(parameter.name for parameter in declared if parameter.default is parameter.empty)

    @property
    def own_laws(self) -> tuple[Law, ...]:
        """The laws that say whether an answer is right."""
        return (*[generic.agreement] * (self.answer == "unique"), *self.laws)

    @cached_property
    def all_laws(self) -> dict[str, Law]:
        laws = (*generic.GUARDS, *self.own_laws, *generic.STATE_LAWS, generic.rejects_invalid)
        return {law.name: law for law in laws}

    def with_laws(self, laws: Iterable[Law]) -> "Method":
        """Return the method with someone else's laws beside its own."""
        method = self
        for law in laws:
            if method.all_laws.get(law.name, law) is not law:
                raise UsageError(f"{self.name} already has a law named {law.name!r}: give the new one another name")
            if law.name not in method.all_laws:
                method = replace(method, laws=(*method.laws, law))
        return method

    def truth(self, *args: Any) -> Values:
        part = f"the reference of {self.name}"
        try:
            with blaming(part):
                return self.read(copied((self.quick_reference or self.reference)(*live(args))), *args)
        except MalformedError as error:
            raise DeclarationError(f"{part} {error}") from None

    def standard(self, *args: Any) -> Values | None:
        """Return what errors are measured from, if there is such a thing."""
        if self.answer == "unique":
            return self.truth(*args)
        with blaming(f"known_answer= of the method {self.name}"):
            return self.known_answer(*args) if self.known_answer else None

    def require_sound(self) -> None:
        """Try the parts on the first input, so that a mistake in them is not laid at an implementation's door."""
        args = self.example()
        if len(args) != len(self.parameters):
            raise DeclarationError(
                f"the input kind {self.inputs[0].name!r} gives {len(args)} values, "
                f"but the reference takes ({', '.join(self.parameters)})"
            )
        for name, value in zip(self.parameters, args, strict=True):
            if not holds_numbers(value):
                raise DeclarationError(
                    f"the input kind {self.inputs[0].name!r} gives {name} as {value!r:.60}, but an argument is a "
                    "number, an array of numbers, a list of those or a Seed. Give text as codes, such as atomic numbers"
                )
        try:
            shaped(self.truth(*args), self.shape(*args))
        except MalformedError as error:
            raise DeclarationError(f"the reference of {self.name} {error} by shape=") from None
        if is_inferred(self.disguise):  # it may refuse to time, which may not be what is asked for
            return
        if not isinstance(self.disguise(np.random.default_rng(0), Domain(), *args), Changed):
            raise DeclarationError(f"disguise= of the method {self.name} must return a molgauge.Changed")

    def audited(self, judge: Judge, args: Args, answer: Values) -> Iterator[tuple[Law, Measurement]]:
        """Measure one answer by every law that needs no other."""
        for law in self.own_laws:
            for measurement in law.audit(self, judge, answer, *args) if law.audit else ():
                yield law, measurement

    def objection(self, judge: Judge, args: Args, answer: Values) -> tuple[Law, Objection] | None:
        """Return the first law that one answer breaks, and how."""
        for law, measurement in self.audited(judge, args, answer):
            if objection := law.judge(judge, measurement):
                return law, objection
        return None

    def example(self) -> Args:
        """Return the plainest input, whose types are the contract's."""
        for args in self.inputs[0].draw(np.random.default_rng(0), Domain()):
            return args
        raise DeclarationError(f"the input kind {self.inputs[0].name!r} yields no input")

    def conformed(self, args: Sequence[Any]) -> Args:
        """Return a user's arguments in the contract's types."""
        return conformed(args, self.example())

    def workload_inputs(self) -> dict[str, Args]:
        sizes = ((name, workload, size) for name, workload in self.workloads.items() for size in workload.sizes)
        return {f"{name}-{size}": vetted_input(each.build(size), f"the workload {name}") for name, each, size in sizes}

    def smallest_workload(self) -> tuple[str, int]:
        sizes = ((name, size) for name, workload in self.workloads.items() for size in workload.sizes)
        return min(sizes, key=lambda pair: pair[1])

    def quantities(self, args: Args) -> dict[str, Any]:
        """Return what an implementation may set limits on: each argument, and the number of items."""
        return {**dict(zip(self.parameters, args, strict=True)), f"{self.item}s": self.size(*args)}

    def in_unit(self, args: Args, length_unit: str) -> Args:
        """Convert arguments from ångström."""
        if length_unit == "angstrom":
            return args
        named = zip(self.parameters, args, strict=True)
        return tuple(
            value / self.scale(name, length_unit) if name in self.dimensions else value for name, value in named
        )

    def scale(self, name: str, length_unit: str) -> float:
        """Return what converts a parameter, or "result", to ångström."""
        return ANGSTROMS_PER_UNIT[length_unit] ** self.dimensions.get(name, 0)

    def kinds_for(self, law: Law) -> Sequence[InputKind]:
        return [kind for kind in self.inputs if kind.tags & law.on] if isinstance(law.on, Tag) else law.on

    def judge(self, accuracy: Accuracy) -> Judge:
        if accuracy.name not in self.classes:
            raise unknown(f"keyword or accuracy class for {self.name}:", accuracy.name, self.classes)
        return self.classes[accuracy.name](accuracy)

    def domain(self, implementation: Implementation) -> Domain:
        accuracy = implementation.accuracy
        return Domain(implementation.limits, accuracy.float32, self.judge(accuracy).realistic_only)

    def validate(self, implementation: Implementation) -> None:
        """Raise a `UsageError` if the declaration names something that this method does not have."""
        self.judge(implementation.accuracy)
        if implementation.length_unit not in ANGSTROMS_PER_UNIT:
            raise unknown("length-unit", implementation.length_unit, ANGSTROMS_PER_UNIT)
        limitable = [*self.parameters, f"{self.item}s"]
        for name, (low, high) in implementation.limits.items():
            if name not in limitable:
                raise unknown("limit", name, limitable)
            if not low <= high:
                raise UsageError(f"the limits on {name} must be [lowest, highest], not [{low}, {high}]")
            if name == limitable[-1] and low == high:
                raise UsageError(f"the limit on {name} needs both ends, as in [0, {high:g}]")
        if implementation.limits:
            try:
                self.truth(*next(self.inputs[0].draw(np.random.default_rng(0), self.domain(implementation))))
            except (ValueError, OverflowError) as error:
                raise UsageError(f"the limits leave no valid input: {error.__cause__ or error}") from None
        for name, reason in implementation.waive.items():
            if name not in self.all_laws:
                raise unknown("law to waive", name, self.all_laws)
            if not isinstance(reason, str) or not reason.strip():
                raise UsageError(f"the waiver of {name} needs its reason, as text")

    def _problem(self) -> str:
        if not (isinstance(self.name, str) and self.name and isinstance(self.summary, str)):
            return "needs a name and a summary, both as text"
        if not callable(self.reference):
            return "needs reference=FUNCTION"
        if not (is_list_of(self.inputs, lambda kind: isinstance(kind, InputKind)) and self.inputs):
            return 'needs inputs=[KIND, ...], each a generator function under @input_kind("NAME")'
        if self.inputs[0].tags & Tag.INVALID:
            return "needs a valid kind of input first in inputs="
        if not is_list_of(self.laws, lambda law: isinstance(law, Law)):
            return "takes laws=[LAW, ...], each made by @law, @audit or invariant"
        if self.answer not in (answers := ("unique", "any", "random")):
            return f"has an {unknown('answer', str(self.answer), answers)}"
        if not self.own_laws:
            return f"has answer={self.answer!r}, so it needs laws= that say whether an answer is right"
        laws = [*generic.GUARDS, *self.own_laws, *generic.STATE_LAWS, generic.rejects_invalid]
        for names, what in ([law.name for law in laws], "laws"), ([kind.name for kind in self.inputs], "input kinds"):
            if twice := [name for name in names if names.count(name) > 1]:
                return f"has two {what} named {twice[0]!r}"
        if not is_dict_of(self.workloads, Workload):
            return "takes workloads={NAME: Workload(DESCRIPTION, BUILD, SIZES), ...}"
        if not is_list_of(self.implementations, lambda each: isinstance(each, Implementation)):
            return "takes implementations=[Implementation(NAME, TARGET), ...]"
        if not isinstance(self.files, FileInput | None):
            return "takes files=FileInput(SUFFIXES, ARGUMENTS)"
        if self.runner is not None and not (isinstance(self.runner, Runner) and self.runner.method == self.name):
            return f"takes runner=Runner({self.name!r}, SUMMARY, answer=FUNCTION, suffixes=[...])"
        if not is_list_of(self.models, lambda each: isinstance(each, Trainable)):
            return "takes models=[Trainable(NAME, SUMMARY, TRAIN, IMPLEMENTATION), ...]"
        if "exact" not in self.classes:
            return 'needs "exact" among its classes='
        for name in self.dimensions.keys() - {*self.parameters, "result"}:
            return f"has an {unknown('name in dimensions:', name, [*self.parameters, 'result'])}"
        return ""
