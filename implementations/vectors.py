"""SIMD vectors for numba, as LLVM's own vector types.

Arithmetic, comparisons, bit operations, `abs`, `min`, `max`, `math.sqrt`, `math.copysign` and `choose` work lane by
lane, and a number beside a vector is spread over its lanes. Comparisons give masks. `min(a, b)` and `max(a, b)` give b
if either is NaN. float32 products and sums may be fused; float64 ones never are, so they round alike on every CPU.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from llvmlite import ir
from numba import config, types
from numba.core import cgutils, codegen
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from molgauge.implementations.branchless import choose

Vector: TypeAlias = Any  # exists only in compiled code
Lowering: TypeAlias = tuple[Any, Callable[..., ir.Value]]  # what an intrinsic gives numba: a signature and an emitter

FEATURES = (codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
AVX512 = "+avx512f" in FEATURES and "+avx512vl" in FEATURES
SINGLES = 16 if AVX512 else 8  # lanes of 32 bits in a vector
DOUBLES = SINGLES // 2  # lanes of 64 bits
INT = ir.IntType(32)


class VectorType(types.Type):
    def __init__(self, dtype: types.Type, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype} x {lanes})")


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes))


def full_width(dtype: types.Type) -> VectorType:
    """Return the type of vector that fills a register."""
    return VectorType(dtype, SINGLES * 32 // dtype.bitwidth)


def call(builder: ir.IRBuilder, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
    """Emit a call to one of LLVM's intrinsics."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def suffix(kind: ir.VectorType) -> str:
    """Return the name of a vector type in the names of intrinsics, such as v16f32."""
    return f"v{kind.count}{kind.element.intrinsic_name}"


def shuffle(builder: ir.IRBuilder, first: ir.Value, second: ir.Value, lanes: Any) -> ir.Value:
    """Emit a fixed choice of lanes from two vectors laid end to end."""
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT, len(lanes)), list(lanes)))


def permute(builder: ir.IRBuilder, vector: ir.Value, order: ir.Value) -> ir.Value:
    """Emit a choice of lanes that is known only at run time. LLVM makes this one instruction, where there is one."""
    result = vector
    for k in map(INT, range(vector.type.count)):
        result = builder.insert_element(result, builder.extract_element(vector, builder.extract_element(order, k)), k)
    return result


def as_bits(builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
    """Emit a mask as an int64 with one bit for each lane."""
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), ir.IntType(64))


def _spread(context: Any, builder: ir.IRBuilder, value: ir.Value, kind: types.Type, vector: VectorType) -> ir.Value:
    if kind == vector:
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, vector.dtype), INT(0))
    return shuffle(builder, first, empty, [0] * vector.lanes)


def _common(*kinds: types.Type) -> VectorType | None:
    """Return the one vector type among operands that are otherwise numbers."""
    vectors = {kind for kind in kinds if not isinstance(kind, types.Number | types.Boolean)}
    vector = vectors.pop() if len(vectors) == 1 else None
    return vector if isinstance(vector, VectorType) else None


def _define_unary(function: Callable[..., Any], emit: Callable[..., ir.Value]) -> None:
    type_callable(function)(lambda context: lambda a: _common(a))
    lower_builtin(function, VectorType)(lambda context, builder, signature, values: emit(builder, *values))


def _define_binary(function: Callable[..., Any], emit: Callable[..., ir.Value], gives_mask: bool = False) -> None:
    def result(a: types.Type, b: types.Type) -> VectorType | None:
        vector = _common(a, b)
        return VectorType(types.boolean, vector.lanes) if vector and gives_mask else vector

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        vector = _common(*signature.args)
        assert vector is not None
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, value, kind, vector) for value, kind in pairs))

    type_callable(function)(lambda context: result)
    for kinds in (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType):
        lower_builtin(function, *kinds)(lower)


def _arithmetic(on_floats: str, on_integers: str, builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    if isinstance(a.type.element, ir.IntType):
        return getattr(builder, on_integers)(a, b)
    return getattr(builder, on_floats)(a, b, flags=["contract"] if a.type.element == ir.FloatType() else [])


def _compare(symbol: str, builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    if isinstance(a.type.element, ir.IntType):
        return builder.icmp_signed(symbol, a, b)
    return (builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered)(symbol, a, b)


def _extreme(symbol: str, builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    # Unlike llvm.minnum, this form is one instruction on x86.
    return builder.select(_compare(symbol, builder, a, b), a, b)


def _shift_left(builder: ir.IRBuilder, bits: ir.Value, places: ir.Value) -> ir.Value:
    """Emit a shift that gives 0 where LLVM's own is undefined: for a negative number of places, or too many."""
    width = ir.Constant(bits.type, [bits.type.element.width] * bits.type.count)
    return builder.select(builder.icmp_unsigned("<", places, width), builder.shl(bits, places), bits.type(None))


def _builtin(name: str, builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
    return call(builder, f"llvm.{name}.{suffix(values[0].type)}", values[0].type, *values)


for _name, _on_floats, _on_integers in [
    ("add", "fadd", "add"),
    ("sub", "fsub", "sub"),
    ("mul", "fmul", "mul"),
    ("truediv", "fdiv", ""),
    ("and", "", "and_"),
    ("or", "", "or_"),
]:
    for _form in f"__{_name}__", f"__i{_name}__":
        _define_binary(getattr(operator, _form), partial(_arithmetic, _on_floats, _on_integers))
for _name, _symbol in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    _define_binary(getattr(operator, _name), partial(_compare, _symbol), gives_mask=True)
_define_binary(operator.lshift, _shift_left)
_define_binary(min, partial(_extreme, "<"))
_define_binary(max, partial(_extreme, ">"))
_define_binary(math.copysign, partial(_builtin, "copysign"))
_define_unary(math.sqrt, partial(_builtin, "sqrt"))
_define_unary(abs, partial(_builtin, "fabs"))
_define_unary(operator.neg, ir.IRBuilder.fneg)
_define_unary(operator.invert, ir.IRBuilder.not_)


@type_callable(choose)
def _type_choose(context: Any) -> Callable[..., VectorType | None]:
    def result(condition: types.Type, if_true: types.Type, if_false: types.Type) -> VectorType | None:
        if not isinstance(condition, VectorType):
            return None
        return _common(if_true, if_false) or VectorType(types.unliteral(if_true), condition.lanes)

    return result


@lower_builtin(choose, VectorType, types.Any, types.Any)
def _lower_choose(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    options = (_spread(context, builder, values[k], signature.args[k], signature.return_type) for k in (1, 2))
    return builder.select(values[0], *options)


@intrinsic
def spread(typing: Any, number: Any) -> Lowering:
    """Return a vector with the number in every lane."""
    vector = full_width(number)
    return vector(number), lambda context, builder, _, values: _spread(context, builder, values[0], number, vector)


@intrinsic
def lane_numbers(typing: Any, dtype: Any) -> Lowering:
    """Return 0, 1, 2, ... as a full vector of a NumPy integer type."""
    vector = full_width(dtype.instance_type)
    return vector(dtype), lambda context, *_: ir.Constant(context.get_value_type(vector), list(range(vector.lanes)))


@intrinsic
def convert(typing: Any, vector: Any, dtype: Any) -> Lowering:
    """Narrow float64 lanes to `np.float32`, or int64 lanes to `np.int32`."""
    result = VectorType(dtype.instance_type, vector.lanes)
    name = {types.int32: "trunc", types.float32: "fptrunc"}[result.dtype]

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return getattr(builder, name)(values[0], context.get_value_type(result))

    return result(vector, dtype), emit


@intrinsic
def bits_of(typing: Any, vector: Any) -> Lowering:
    """Return the bits of float32 lanes as int32."""
    kind = ir.VectorType(INT, vector.lanes)
    return VectorType(types.int32, vector.lanes)(vector), lambda _, builder, __, values: builder.bitcast(*values, kind)


@intrinsic
def count_true(typing: Any, mask: Any) -> Lowering:
    """Return how many lanes of a mask are true."""
    return types.int64(mask), lambda context, builder, _, values: builder.ctpop(as_bits(builder, values[0]))


@intrinsic
def any_true(typing: Any, mask: Any) -> Lowering:
    """Return whether any lane of a mask is true."""
    return types.boolean(mask), lambda _, builder, __, values: cgutils.is_true(builder, as_bits(builder, values[0]))


@intrinsic
def lane(typing: Any, vector: Any, number: Any) -> Lowering:
    """Return one lane."""
    return vector.dtype(vector, types.int32), lambda context, builder, _, values: builder.extract_element(*values)


@intrinsic
def pick(typing: Any, vectors: Any, numbers: Any) -> Lowering:
    """Return the lanes with these int64 numbers, modulo the width, from a float64 vector or nested tuples of them."""

    def picked(builder: ir.IRBuilder, kind: Any, value: ir.Value, order: ir.Value) -> ir.Value:
        if isinstance(kind, types.BaseTuple):
            for k, member in enumerate(kind):
                value = builder.insert_value(value, picked(builder, member, builder.extract_value(value, k), order), k)
            return value
        if AVX512:
            return call(builder, "llvm.x86.avx512.permvar.df.512", value.type, value, order)
        return permute(builder, value, builder.and_(order, ir.Constant(order.type, [DOUBLES - 1] * DOUBLES)))

    return vectors(vectors, numbers), lambda context, builder, _, values: picked(builder, vectors, *values)


@intrinsic
def rotate_left(typing: Any, bits: Any, places: Any) -> Lowering:
    """Rotate the bits in each lane, by a number of places that is taken modulo their width."""
    return bits(bits, places), lambda context, builder, _, values: _builtin("fshl", builder, values[0], *values)


@intrinsic
def rough_inverse_sqrt(typing: Any, vector: Any) -> Lowering:
    """Return 1/√x for a full float32 vector, to a relative error of 4e-4."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        (x,) = values
        if AVX512:
            return call(builder, "llvm.x86.avx512.rsqrt14.ps.512", x.type, x, x, ir.IntType(16)(-1))
        if "+avx" in FEATURES:
            return call(builder, "llvm.x86.avx.rsqrt.ps.256", x.type, x)
        return builder.fdiv(ir.Constant(x.type, [1.0] * SINGLES), _builtin("sqrt", builder, x))

    return vector(vector), emit
