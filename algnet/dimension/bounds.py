"""Close in on a dimension: ranks until they meet the proved upper bound or are unlikely to."""

from collections.abc import Callable
from typing import NamedTuple, TypedDict

from algnet.circuits.circuit import Circuit
from algnet.designs.design import Design
from algnet.dimension.chance import Trials, cheapest_trials, miss_chance, miss_numerator
from algnet.dimension.formulas import known_dimension
from algnet.dimension.jacobian.sampling import is_usable, sampled_rank
from algnet.dimension.prover import Prover
from algnet.errors import InputError, NotProved, brief
from algnet.linalg.modular.primes import NARROW_BITS, random_prime
from algnet.support.randomness import Randomness, Seed

ERROR_BOUND = 1e-9
ALGORITHMS = ("auto", "sampling", "interpolation", "ring")
DEVICES = ("cpu", "cuda")

# Up to this size a rank takes about as long as the prover, and often makes it unnecessary.
_QUICK_RANK = 1000

Trial = Callable[[int, int], int]
"""From a proved upper bound and a prime to a rank at a fresh random point."""


class Bounds(NamedTuple):
    """Proved bounds. The dimension is ``lower``, except with chance at most ``error_bound``."""

    lower: int
    upper: int
    error_bound: float = 0.0
    theorem: str | None = None


class Options(TypedDict, total=False):
    """The keywords of :class:`Method`, for the functions that pass them on."""

    proof: bool
    seed: Seed
    error_bound: float
    device: str


class Method(NamedTuple):
    """The options that every question about a dimension takes."""

    algorithm: str = "auto"
    proof: bool = False
    seed: Seed = None
    error_bound: float = ERROR_BOUND
    device: str = "cpu"

    @property
    def samples(self) -> bool:
        return self.algorithm in ("auto", "sampling")

    def check(self) -> None:
        for name, choices in (("algorithm", ALGORITHMS), ("device", DEVICES)):
            if not isinstance(chosen := getattr(self, name), str) or chosen not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {brief(chosen)}")
        if self.device != "cpu" and not self.samples:
            raise InputError(f"the algorithm {self.algorithm} runs only on the device cpu")
        try:
            in_range = bool(1e-250 <= self.error_bound < 1)
        except TypeError:
            in_range = False
        if not in_range:
            shown = brief(self.error_bound)
            raise InputError(f"error_bound must be a number from 1e-250 to below 1, not {shown}")


def dimension_bounds(
    design: Design, method: Method, prover: Prover | None = None, thorough: bool = False
) -> Bounds:
    """Bounds on dim V(design). A ``prover`` carries what it has proved from call to call.

    The search for symmetries takes longer than further ranks. It runs only if the method asks for
    a proof, or if the caller is ``thorough``.
    """
    method.check()
    prover = Prover() if prover is None else prover
    randomness = Randomness(method.seed, "dimension")
    narrow = design.clamped().core()
    likely = design.likely_dimension()
    upper = prover.get(design) or likely or narrow.expected_dimension()
    if upper > _QUICK_RANK and not likely:
        upper = prover[design]
        if method.algorithm == "auto" and (known := known_dimension(design)):
            return Bounds(known[0], known[0], theorem=known[1])
    if method.algorithm == "auto" and narrow.probe() != narrow:
        probe = narrow.probe().circuit()
        trial = _sampling(probe, method, randomness)
        if _best_rank(probe, trial, upper, Trials(NARROW_BITS, 1), randomness) == upper:
            return Bounds(upper, upper)
    if method.samples:
        circuit, first_bits = narrow.circuit(), NARROW_BITS
        trial = _sampling(circuit, method, randomness)
    else:
        # Interpolation needs more field elements than the degree.
        circuit, first_bits = design.core().circuit(), 62
        trial = _on_coefficients(design.core(), method.algorithm, randomness)
    lower = _best_rank(circuit, trial, upper, Trials(first_bits, 1), randomness)
    if lower < upper:
        upper = (prover.sharpen if thorough or method.proof else prover.meet)(design, lower)
    bounds = _confirm(circuit, trial, Bounds(lower, upper), first_bits, method, randomness)
    if method.proof and bounds.lower < bounds.upper:
        raise NotProved(describe_gap(design, bounds))
    return bounds


def circuit_bounds(circuit: Circuit, upper: int, method: Method) -> Bounds:
    """Bounds on the dimension of any circuit's variety, given a proved upper bound."""
    randomness = Randomness(method.seed, "dimension")
    trial = _sampling(circuit, method, randomness)
    lower = _best_rank(circuit, trial, upper, Trials(NARROW_BITS, 1), randomness)
    return _confirm(circuit, trial, Bounds(lower, upper), NARROW_BITS, method, randomness)


def is_filling(design: Design, method: Method, prover: Prover | None = None) -> bool:
    """Whether the variety is the whole ambient space."""
    return reaches(design, design.ambient_dimension(), method, prover)


def reaches(design: Design, most: int, method: Method, prover: Prover | None = None) -> bool:
    """Whether the dimension is ``most``, which bounds it; a rule may say no with no rank."""
    method.check()
    prover = Prover() if prover is None else prover
    if design.expected_dimension() < most or prover[design] < most:
        return False
    return dimension_bounds(design, method, prover).lower == most


def describe_gap(design: Design, bounds: Bounds) -> str:
    return (
        f"the dimension of {design} is proved to lie between {bounds.lower} and {bounds.upper}; "
        f"it is {bounds.lower} with high probability, but no rule shows that"
    )


def _sampling(circuit: Circuit, method: Method, randomness: Randomness) -> Trial:
    return lambda upper, prime: sampled_rank(circuit, upper, prime, randomness, method.device)


def _on_coefficients(design: Design, algorithm: str, randomness: Randomness) -> Trial:
    from algnet.dimension.jacobian.coefficients import interpolation_rank, ring_rank

    rank = ring_rank if algorithm == "ring" else interpolation_rank
    return lambda _upper, prime: rank(design, prime, randomness)


def _confirm(
    circuit: Circuit,
    trial: Trial,
    first: Bounds,
    first_bits: int,
    method: Method,
    randomness: Randomness,
) -> Bounds:
    """After a first rank, run as many more as the error bound needs."""
    lower, upper = first[:2]
    if lower < upper:
        numerator = miss_numerator(circuit, upper)
        chance = miss_chance(numerator, Trials(first_bits, 1))
        if chance > method.error_bound:
            trials = cheapest_trials(numerator, float(method.error_bound) / chance)
            if first_bits > NARROW_BITS:  # FLINT is as quick with a large prime
                trials = trials._replace(bits=max(trials.bits, first_bits))
            lower = max(lower, _best_rank(circuit, trial, upper, trials, randomness))
            chance *= miss_chance(numerator, trials)
        if lower < upper:
            return Bounds(lower, upper, max(chance, 1e-300))
    if lower > upper:
        raise AssertionError(f"a rank of {lower} exceeds the bound {upper}: please report this bug")
    return Bounds(lower, upper)


def _best_rank(
    circuit: Circuit, trial: Trial, upper: int, trials: Trials, randomness: Randomness
) -> int:
    best = 0
    for _ in range(trials.number):
        if best >= upper:
            break
        prime = random_prime(trials.bits, randomness)
        if is_usable(prime, circuit):
            best = max(best, trial(upper, prime))
    return best
