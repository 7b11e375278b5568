"""Raw pointers, and moving vectors to and from them. Nothing here checks bounds or keeps an array alive."""

from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from molgauge.implementations.vectors import (
    AVX512,
    DOUBLES,
    INT,
    Lowering,
    VectorType,
    as_bits,
    call,
    full_width,
    permute,
    shuffle,
    suffix,
)

Pointer: TypeAlias = Any  # exists only in compiled code, where it is indexed like a flat array
ROW = VectorType(types.float64, 4)


def _vector_at(builder: ir.IRBuilder, start: ir.Value, index: ir.Value, kind: ir.Type) -> ir.Value:
    return builder.bitcast(builder.gep(start, [index]), kind.as_pointer())


def _loader(vector: VectorType, start: Any) -> Lowering:
    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return builder.load(_vector_at(builder, values[0], values[1], context.get_value_type(vector)), align=4)

    return vector(start, types.int64), emit


@intrinsic
def pointer(typing: Any, array: Any, index: Any) -> Lowering:
    """Return a pointer to an element of a C-ordered array, counted as if the array were flat."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])

    return types.CPointer(array.dtype)(array, types.int64), emit


@intrinsic
def view(typing: Any, start: Any, dtype: Any) -> Lowering:
    """Return the same address as a pointer to another NumPy type."""
    result = types.CPointer(dtype.instance_type)
    return result(start, dtype), lambda context, builder, _, values: builder.bitcast(
        values[0], context.get_value_type(result)
    )


@intrinsic
def load(typing: Any, start: Any, index: Any) -> Lowering:
    """Return the full vector that begins at `start[index]`."""
    return _loader(full_width(start.dtype), start)


@intrinsic
def load_row(typing: Any, start: Any, index: Any) -> Lowering:
    """Return the four float64 that begin at `start[index]`."""
    return _loader(ROW, start)


@intrinsic
def store(typing: Any, start: Any, index: Any, vector: Any) -> Lowering | None:
    """Write a vector at `start[index]`."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        builder.store(values[2], _vector_at(builder, values[0], values[1], values[2].type), align=4)

    return (types.none(start, types.int64, vector), emit) if start.dtype == vector.dtype else None


@intrinsic
def store_chosen(typing: Any, start: Any, index: Any, vector: Any, mask: Any) -> Lowering | None:
    """Write the chosen lanes side by side at `start[index]`, and anything after them, up to a whole vector."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        packed = _packed(context, builder, values[2], values[3])
        builder.store(packed, _vector_at(builder, values[0], values[1], packed.type), align=4)

    return (types.none(start, types.int64, vector, mask), emit) if start.dtype == vector.dtype else None


def _packed(context: Any, builder: ir.IRBuilder, vector: ir.Value, mask: ir.Value) -> ir.Value:
    kind = vector.type
    if AVX512:
        return call(builder, f"llvm.x86.avx512.mask.compress.{suffix(kind)}", kind, vector, vector, mask)
    # Look the order of the 32-bit words up by the mask.
    width = context.get_abi_sizeof(kind.element) // 4
    words = ir.VectorType(INT, kind.count * width)
    orders = [sorted(range(words.count), key=lambda k: ~bits >> k // width & 1) for bits in range(2**kind.count)]
    table = ir.Constant(ir.ArrayType(words, len(orders)), [ir.Constant(words, order) for order in orders])
    table = context.insert_unique_const(builder.module, f"packing.{kind.count}.{width}", table)
    order = builder.load(builder.gep(table, [INT(0), as_bits(builder, mask)]), align=4)
    return builder.bitcast(permute(builder, builder.bitcast(vector, words), order), kind)


def _columns(builder: ir.IRBuilder, rows: list[ir.Value]) -> ir.Value:
    """Emit the transpose of rows of four, as a tuple of four vectors."""
    while len(rows) > 4:
        pairs = zip(rows[::2], rows[1::2], strict=True)
        rows = [shuffle(builder, a, b, range(2 * a.type.count)) for a, b in pairs]
    for _ in range(2):
        pairs = zip(rows[::2], rows[1::2], strict=True)
        halves = [[shuffle(builder, a, b, range(odd, 2 * DOUBLES, 2)) for odd in (0, 1)] for a, b in pairs]
        rows = [half[odd] for odd in (0, 1) for half in halves]
    return cgutils.pack_array(builder, rows)


@intrinsic
def load_columns(typing: Any, table: Any, first: Any) -> Lowering:
    """Return as four vectors the columns of a float64 table [n, 4], from row `first` on."""
    vector = full_width(types.float64)

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        start = builder.gep(values[0], [builder.mul(values[1], values[1].type(4))])
        places = [_vector_at(builder, start, INT(k * DOUBLES), context.get_value_type(vector)) for k in range(4)]
        return _columns(builder, [builder.load(place, align=8) for place in places])

    return types.UniTuple(vector, 4)(table, types.int64), emit


@intrinsic
def gather_columns(typing: Any, table: Any, rows: Any, first: Any) -> Lowering:
    """Return as four vectors the columns of a float64 table [n, 4], in the rows listed from `rows[first]` on."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        listed = builder.gep(values[1], [values[2]])
        numbers = [builder.zext(builder.load(builder.gep(listed, [INT(k)])), ir.IntType(64)) for k in range(DOUBLES)]
        start = builder.bitcast(values[0], context.get_value_type(ROW).as_pointer())
        return _columns(builder, [builder.load(builder.gep(start, [number]), align=8) for number in numbers])

    return types.UniTuple(full_width(types.float64), 4)(table, rows, types.int64), emit
