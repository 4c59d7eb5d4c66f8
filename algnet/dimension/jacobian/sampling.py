"""The sampling algorithm: gradients at random points have the Jacobian's rank."""

from algnet.checker.witness import Witness, require_plain, witnessed_rank
from algnet.circuits.circuit import Circuit
from algnet.linalg.loading import kernels_pay
from algnet.linalg.modular.primes import WIDE_BITS, random_prime
from algnet.support.randomness import Randomness
from algnet.support.sizes import require

# Measured: a smaller rank is done sooner on the CPU.
_LEAST_GPU_RANK = 1200
# Work counts at the speed of the CPU's kernels.
_GPU_SPEED = 100
# Whoever asks for one dimension at a prompt tends to ask for many.
_EXPECTED_CALLS = 16


def sampled_rank(
    circuit: Circuit, upper: int, prime: int, randomness: Randomness, device: str = "cpu"
) -> int:
    """A lower bound on a dimension that is known to be at most ``upper``."""
    if not circuit.parameters:
        return 0
    count, job = sample_count(circuit, upper, prime), f"a rank of up to {upper:,}"
    if device == "cuda":
        from algnet.linalg.cuda.device import require_gpu

        require_gpu()
        if count >= _LEAST_GPU_RANK and not prime >> WIDE_BITS:
            require("work", count**3 // _GPU_SPEED, job)
            from algnet.dimension.jacobian import cuda

            return cuda.sampled_rank(circuit, count, prime, randomness)
    require("work", count**3, job)
    plain_seconds = 1.6e-7 * count * circuit.edges + 0.005
    if prime >> WIDE_BITS or not kernels_pay(plain_seconds, _EXPECTED_CALLS):
        require_plain(circuit, count)
        return witnessed_rank(circuit, random_witness(circuit, count, prime, randomness))
    from algnet.dimension.jacobian import tuned

    return tuned.sampled_rank(circuit, count, prime, randomness)


def sample_count(circuit: Circuit, upper: int, prime: int) -> int:
    """A few more points than the rank can be, because two random points may be equal modulo p.

    That is likely only with one or two inputs, whose points up to scale lie on a line.
    """
    upper = min(upper, circuit.parameters - len(circuit.needless_columns()))
    return upper + 1 if circuit.inputs > 2 else upper + 2 + 2 * upper**2 // prime


def random_witness(circuit: Circuit, count: int, prime: int, randomness: Randomness) -> Witness:
    """The same numbers that the tuned path draws."""
    weights = randomness.residues(circuit.parameters, prime)
    size = circuit.inputs + len(circuit.outputs)
    flat = randomness.residues(count * size, prime)
    rows = [flat[start : start + size] for start in range(0, len(flat), size)]
    points = [row[: circuit.inputs] for row in rows]
    return Witness(prime, weights, points, [row[circuit.inputs :] for row in rows])


def is_usable(prime: int, circuit: Circuit) -> bool:
    """Whether the fixed weights exist modulo the prime."""
    return not circuit.constants or all(bottom % prime for _, bottom in circuit.constants)


def usable_prime(circuit: Circuit, bits: int, randomness: Randomness) -> int:
    """A random prime of that size, modulo which the fixed weights exist."""
    while not is_usable(prime := random_prime(bits, randomness), circuit):
        continue
    return prime
