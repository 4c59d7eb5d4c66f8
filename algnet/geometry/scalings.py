"""The check that a design knows all its scalings, before its fibres are compared with them."""

from algnet.checker.witness import gradients, require_plain
from algnet.designs.design import Design
from algnet.dimension.jacobian.sampling import random_witness, usable_prime
from algnet.errors import Undecided
from algnet.linalg.modular.plain import rank_modulo
from algnet.support.randomness import Randomness

_BITS = 62


def require_all_scalings(design: Design) -> None:
    """Raise ``Undecided`` unless it is proved that ``num_symmetries`` misses no scaling.

    The exponents e of a scaling satisfy Σ e(w)·w·∂p/∂w = 0 at all weights and inputs. So a rank of
    those equations at a few of them bounds the dimension of the scalings from above.
    """
    if not design.may_miss_scalings():
        return
    circuit, randomness = design.circuit(), Randomness(0, "scalings")
    require_plain(circuit, circuit.parameters)
    prime = usable_prime(circuit, _BITS, randomness)
    wanted, rank = circuit.parameters - design.num_symmetries(), 0
    rows: list[list[int]] = [[] for _ in range(circuit.parameters)]
    while rank < wanted:
        witness = random_witness(circuit, wanted - rank, prime, randomness)
        for row, weight, own in zip(
            rows, witness.weights, gradients(circuit, witness), strict=True
        ):
            row += [weight * derivative % prime for derivative in own]
        before, rank = rank, rank_modulo(rows, prime)
        if rank == before:
            raise Undecided(
                f"{design} seems to have scalings that were not found, as when terms "
                "cancel; leave such terms out of the formula"
            )
