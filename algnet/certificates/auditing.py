"""Testing upper bounds against ranks, which rest on no rule.

The prover and the checker apply the same rules, so a false rule would deceive both. A rank is a
lower bound on the dimension, so one above a bound refutes it. An audit can only refuse, and
therefore may use the compiled kernels without adding them to what a proof rests on.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from algnet.checker.rules import Step
from algnet.circuits.circuit import Circuit
from algnet.designs.design import Design
from algnet.dimension.jacobian.sampling import sampled_rank, usable_prime
from algnet.errors import InvalidCertificate, LimitError
from algnet.linalg.modular.primes import NARROW_BITS
from algnet.support.progress import Progress
from algnet.support.randomness import Randomness, Seed

# The operations that building may spend on one bound, which is enough for a rank of about 4,000.
# A rule is instant at sizes that no rank reaches, and must stay usable there.
_BUILDING_WORK = 10**11


def audit_steps(steps: Sequence[Step]) -> None:
    """Raise :class:`InvalidCertificate` at the first step whose bound a rank exceeds.

    Each design is ranked whole, so that clamping and cropping are tested too.
    """
    randomness = Randomness(0, "audit")  # fixed, so that a file always gets the same verdict
    with Progress("auditing", len(steps)) as progress:
        for number, step in enumerate(progress.each(steps), 1):
            rank = _rank_past(step.design.circuit(), step.bound, randomness)
            if rank > step.bound:
                raise InvalidCertificate(
                    f"step {number} fails the audit: the rule {step.rule!r} bounds {step.design} "
                    f"by {step.bound}, but it has rank {rank}; please report this bug"
                )


def audit_bounds(bounds: Mapping[Design, int], seed: Seed) -> None:
    """Raise an ``AssertionError``, as a report does, if a rank exceeds one of the bounds.

    A bound that is too large to rank is passed over.
    """
    randomness = Randomness(seed, "audit")
    with Progress("auditing", len(bounds)) as progress:
        for design, bound in progress.each(bounds.items()):
            if bound**3 > _BUILDING_WORK:
                continue
            with suppress(LimitError):
                circuit = design.clamped().core().circuit()
                if bound * (circuit.edges + bound * (bound + circuit.nodes)) > _BUILDING_WORK:
                    continue
                if (rank := _rank_past(circuit, bound, randomness)) > bound:
                    raise AssertionError(
                        f"a rank of {rank} exceeds the bound {bound} on {design}: "
                        "please report this bug"
                    )


def _rank_past(circuit: Circuit, bound: int, randomness: Randomness) -> int:
    """A rank at a random point, with enough samples to exceed the bound."""
    prime = usable_prime(circuit, NARROW_BITS, randomness)
    # No weight is left out as redundant: that would assume the symmetries which are on trial.
    return sampled_rank(circuit._replace(redundant=(), spare=()), bound, prime, randomness)
