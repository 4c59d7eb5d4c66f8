"""The lower bound: the rank modulo a prime of gradients at sample points, in plain Python."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat, starmap, takewhile
from operator import eq, mul, setitem
from typing import Any, NamedTuple

from flint import fmpz_mod, fmpz_mod_poly, fmpz_mod_poly_ctx, nmod, nmod_mat, nmod_poly

from algnet.circuits.backpropagation import Trace, forward, gradient
from algnet.circuits.circuit import Circuit, Gate
from algnet.linalg.modular.plain import rank_modulo
from algnet.support.sizes import require

_MEMORY_CAP = 2**32
_STEPS_AT_ONCE = 8 * 10**9  # half a second, for which FLINT ignores Ctrl-C
_long_polynomials = lru_cache(maxsize=4)(fmpz_mod_poly_ctx)

Residue = int | nmod | fmpz_mod
Vector = nmod_poly | fmpz_mod_poly


class Witness(NamedTuple):
    """Weights, and as many points as covectors, all modulo a prime."""

    prime: int
    weights: Sequence[int]
    points: Sequence[Sequence[int]]
    covectors: Sequence[Sequence[int]]


class Samples:
    """One residue for each sample point, so that one backpropagation serves all points.

    They are the coefficients of a polynomial, which FLINT adds and scales all at once. Zeros
    at the end may be left out, here and in every list of residues.
    """

    def __init__(self, residues: Sequence[Residue] | Vector, prime: int) -> None:
        self.vector: Any = _polynomial(residues, prime) if isinstance(residues, list) else residues
        self.prime = prime

    def __iter__(self) -> Iterator[Residue]:
        return iter(self.vector.coeffs())

    @cached_property
    def values(self) -> list[Residue]:
        return list(self)

    def __add__(self, other: "Samples") -> "Samples":
        return Samples(self.vector + other.vector, self.prime)

    def __rmul__(self, scalar: int) -> "Samples":
        return Samples(self.vector * scalar, self.prime)

    def __mul__(self, other: "Samples") -> "Samples":
        return Pointwise(mul, self, other.values)

    def __pow__(self, exponent: int) -> "Samples":
        return self * self if exponent == 2 else Pointwise(pow, self, repeat(exponent))


class Pointwise(Samples):
    """An operation at each point, which is put off until the result is read.

    Most products are derivatives that go straight into the matrix, and never become polynomials.
    """

    def __init__(
        self, operation: Callable[..., Residue], left: Samples, right: Iterable[Residue]
    ) -> None:
        self._parts, self.prime = (operation, left.values, right), left.prime

    def __iter__(self) -> Iterator[Residue]:
        return map(*self._parts)

    @cached_property
    def vector(self) -> Vector:
        return _polynomial(self.values, self.prime)


def _polynomial(residues: list[Any], prime: int) -> Vector:
    return nmod_poly(residues, prime) if prime < 2**63 else _long_polynomials(prime)(residues)


class ForwardPasses:
    """Forward passes that reuse the values of the first gates of the pass before.

    Equal gates at the same witness have equal values, and neighbours in a sorted list of
    architectures differ only in their last layers.
    """

    def __init__(self) -> None:
        self._witness: Witness | None = None
        self._gates: tuple[Gate, ...] = ()
        self._trace: Trace[Samples] = Trace([], {})

    def trace(self, circuit: Circuit, weights: list[int], witness: Witness) -> Trace[Samples]:
        """The values of all nodes at all points. ``weights`` are the witness's, then constants."""
        # Fixed weights are numbered after the trainable ones, so equal gates may differ in them.
        if witness is self._witness and not circuit.constants:
            pairs = zip(circuit.gates[:-1], self._gates, strict=False)
            shared = sum(takewhile(bool, starmap(eq, pairs)))
            known = self._trace
        else:
            with_ones = [[1, *point] for point in witness.points]
            shared, known = 0, Trace(_columns(with_ones, witness.prime), {})
        one, *inputs = known.values[: circuit.gates[shared].start]
        rest = circuit._replace(gates=circuit.gates[shared:])
        earlier = iter(known.values[circuit.gates[shared].start :])

        def add(terms: Iterable[Samples], start: Samples) -> Samples:
            # A layer whose width changed keeps its first sums. Reusing them saves listing residues.
            total, old = sum(terms, start), next(earlier, None)
            return old if old is not None and old.vector == total.vector else total

        values, lower = forward(rest, weights, inputs, one, add)
        self._trace = Trace(values, known.lower | lower)
        self._witness, self._gates = witness, () if circuit.constants else circuit.gates
        return self._trace


def _columns(rows: Sequence[Sequence[int]], prime: int) -> list[Samples]:
    return [Samples(list(column), prime) for column in zip(*rows, strict=True)]


def _rows(circuit: Circuit, witness: Witness, passes: ForwardPasses | None = None) -> list[Samples]:
    """For each weight, its derivative at all points, from one backpropagation."""
    weights = [*witness.weights[: circuit.parameters], *constants(circuit, witness.prime)]
    trace = (passes or ForwardPasses()).trace(circuit, weights, witness)
    return gradient(circuit, weights, trace, _columns(witness.covectors, witness.prime))


def gradients(circuit: Circuit, witness: Witness) -> list[list[int]]:
    """A row for each weight: the derivative by it of covector · outputs, at each point."""
    return _integers(_rows(circuit, witness), len(witness.points))


def witnessed_rank(
    circuit: Circuit,
    witness: Witness,
    enough: int | None = None,
    passes: ForwardPasses | None = None,
) -> int:
    """The rank of the gradients, a lower bound on the dimension; it may stop at ``enough``."""
    points = len(witness.points)
    require_plain(circuit, points)
    rows = _rows(circuit, witness, passes)
    if enough is not None:
        # Leaving rows out cannot raise a rank, and leaving these out seldom lowers it.
        spare = set(circuit.needless_columns())
        kept = [row for index, row in enumerate(rows) if index not in spare]
        if (rank := _rank(kept, points, witness.prime)) >= enough:
            return rank
    return _rank(rows, points, witness.prime)


def _rank(rows: list[Samples], points: int, prime: int) -> int:
    if prime >= 2**63 or len(rows) * points * min(len(rows), points) > _STEPS_AT_ONCE:
        return rank_modulo(_integers(rows, points), prime)
    matrix: Any = nmod_mat(len(rows), points, prime)
    columns = list(range(points))  # a range would make each integer again for each row
    for index, row in enumerate(rows):
        # matrix[index, j] = row[j] for each j, with no loop in Python.
        deque(map(setitem, repeat(matrix), zip(repeat(index), columns), row), maxlen=0)
    return int(matrix.rank())


def _integers(rows: list[Samples], points: int) -> list[list[int]]:
    return [list(islice(chain(map(int, row), repeat(0)), points)) for row in rows]


def require_plain(circuit: Circuit, points: int) -> None:
    """Refuse a rank that is too large. Work counts at the speed of the compiled kernels."""
    job = f"a rank at {points:,} points without the compiled kernels"
    require("memory", 64 * points * (circuit.parameters + 3 * circuit.nodes), job, _MEMORY_CAP)
    elimination = points * circuit.parameters * min(points, circuit.parameters)
    require("work", 10**4 * points * circuit.edges + 100 * elimination, job)


def constants(circuit: Circuit, prime: int) -> list[int]:
    """The fixed weights; a ``ValueError`` if the prime divides a denominator."""
    return [top * pow(bottom, -1, prime) % prime for top, bottom in circuit.constants]
