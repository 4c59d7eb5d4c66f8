"""Auditing the corners of a long list on several cores. Each corner takes a rank."""

from collections.abc import Mapping
from itertools import islice

from algnet.certificates.auditing import audit_bounds
from algnet.designs.design import Design
from algnet.experiments.workers import Workers
from algnet.support.progress import Progress
from algnet.support.randomness import Seed

# Ranks with fewer operations than this, all together, take less time than starting workers.
_LEAST_WORK = 2 * 10**10
_BATCH = 100


def audit_corners(workers: Workers, bounds: Mapping[Design, int], seed: Seed) -> None:
    """As :func:`audit_bounds`, on the workers if the user chose them or if that pays."""
    if workers.is_default and sum(bound**3 for bound in bounds.values()) < _LEAST_WORK:
        workers = Workers(jobs=1)
    left = iter(bounds.items())
    with workers, Progress("auditing the corners", len(bounds)) as progress:
        while True:
            while workers.pending < workers.capacity and (batch := dict(islice(left, _BATCH))):
                workers.submit(_audit_batch, batch, seed)
            if not workers.pending:
                return
            progress.advance(workers.next_result(progress))


def _audit_batch(bounds: Mapping[Design, int], seed: Seed) -> int:
    audit_bounds(bounds, seed)
    return len(bounds)
