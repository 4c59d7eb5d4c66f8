"""Users' numbers and lists as gmpy2 rationals, and those back as Python's numbers and text."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

from gmpy2 import mpfr, mpq

from algnet.errors import InputError, brief
from algnet.exact import lists
from algnet.exact.scalars import rational, to_latex, to_python

Rational = Any  # an mpq; at the end of an interval, also an infinite float
Window = tuple[Rational, Rational]
Exact = int | Fraction

ZERO, HALF, ONE = mpq(0), mpq(1, 2), mpq(1)
INFINITY = math.inf
WHOLE_LINE: Window = (-INFINITY, INFINITY)
_MOST_AXES = 4  # of nested lists: batch, channel, row and column


def number(value: Any, name: str) -> Rational:
    kind = type(value)
    if kind is mpq:
        return value
    if kind is int or (kind is float and math.isfinite(value)):
        return mpq(value)
    exact = rational(value, name)
    return mpq(int(exact.p), int(exact.q))


def is_list(value: Any) -> bool:
    """Here an iterator is a list too, since each is read once."""
    return lists.is_list(value, sized=False)


def items(value: Any, name: str) -> list[Any]:
    """The entries of a list, or the rows of an array, a tensor or a matrix."""
    if not is_list(value):
        raise InputError(f"{name} must be a list, not {brief(value)}")
    if hasattr(value, "detach"):
        try:
            return (value.to_dense() if hasattr(value, "to_dense") else value).detach().tolist()
        except (RuntimeError, ValueError) as error:  # as on PyTorch's meta device
            raise InputError(f"cannot read the numbers in {name}: {error}") from None
    if hasattr(value, "to_numpy"):  # a pandas table, whose own iteration gives its header
        value = value.to_numpy(dtype=object)
    return list(value.tolist() if hasattr(value, "tolist") else value)


def numbers(values: Any, name: str) -> tuple[Rational, ...]:
    entry = f"each entry of {name}"
    return tuple([number(value, entry) for value in items(values, name)])


def vector(values: Any, name: str) -> tuple[Rational, ...]:
    """From a list, a single number, or a matrix of one row or one column."""
    if not is_list(values):
        return (number(values, name),)
    entries = items(values, name)
    if entries and is_list(entries[0]):
        rows = list(map(_row, entries))
        if len(rows) == 1 or all(len(row) == 1 for row in rows):
            entries = [entry for row in rows for entry in row]
    return numbers(entries, name)


def flattened(values: Any, name: str) -> tuple[Rational, ...]:
    """From a number, or an array of any shape in the order of its rows."""
    if not is_list(values):
        return (number(values, name),)
    entries = items(values, name)
    for _ in range(getattr(values, "ndim", _MOST_AXES) - 1):
        if entries and is_list(entries[0]):
            entries = [entry for row in entries for entry in _row(row)]
    return numbers(entries, name)


def increasing(values: Any, name: str) -> tuple[Rational, ...]:
    xs = numbers(values, name)
    for a, b in pairwise(xs):
        if a >= b:
            raise InputError(f"{name} must increase strictly, but {show(b)} follows {show(a)}")
    return xs


def pairs(values: Any, name: str, shape: str) -> list[Any]:
    """A list of pairs; ``shape`` shows one in an error."""
    rows = [row if type(row) is tuple else _row(row) for row in items(values, name)]
    for row in rows:
        if len(row) != 2:
            raise InputError(f"{name} must be pairs {shape}, but one is {brief(row)}")
    return rows


def _row(value: Any) -> list[Any]:
    return items(value, "a row") if is_list(value) else [value]


def window(lower: Any, upper: Any) -> Window:
    """The ends of an interval, where ``None`` and infinity leave it unbounded."""
    if upper is None and isinstance(lower, tuple | list) and len(lower) == 2:
        lower, upper = lower
    ends = _end(lower, -INFINITY, "the lower end"), _end(upper, INFINITY, "the upper end")
    if ends[0] >= ends[1]:
        raise InputError(
            f"the lower end must be below the upper, not {' and '.join(map(show, ends))}"
        )
    return ends


def _end(value: Any, endless: float, name: str) -> Rational:
    try:
        return endless if value is None else number(value, name)
    except InputError:
        try:
            if math.isinf(end := float(value)):
                return end
        except (TypeError, ValueError):
            pass
        raise


def is_infinite(value: Rational) -> bool:
    return type(value) is float


def public(value: Rational) -> Any:
    """An ``int`` or a ``Fraction``; infinity stays a float."""
    return value if is_infinite(value) else to_python(value)


def show(value: Rational) -> str:
    """The number; a long fraction as a decimal, and a long integer without its middle."""
    if len(text := str(value)) <= 40:
        return text
    if value.denominator > 1:
        return f"≈{mpfr(value, 64):.10g}"
    return f"{text[:12]}...{text[-4:]} ({len(text.lstrip('-'))} digits)"


def latex(value: Rational) -> str:
    if is_infinite(value):
        return r"\infty" if value > 0 else r"-\infty"
    text = show(value)
    if text.startswith("≈"):
        return rf"{{\approx}}\text{{{text[1:]}}}"
    return rf"\text{{{text}}}" if "..." in text else to_latex(value)
