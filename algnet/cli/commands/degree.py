"""algnet degree"""

from typing import Unpack

import click

from algnet.architecture import Architecture
from algnet.checker.counts.quantities import QUANTITIES
from algnet.cli import options
from algnet.cli.architecture_options import architecture_options
from algnet.cli.running_options import running_options
from algnet.experiments.counts import CountOptions, run_count
from algnet.geometry.counts.count import COUNT_ALGORITHMS, MOST_SOLUTIONS
from algnet.support.output_files import require_output


@click.command("degree", context_settings=options.NEGATIVE_WIDTHS)
@architecture_options
@click.option(
    "--count",
    "quantity",
    type=click.Choice(list(QUANTITIES)),
    default="degree",
    show_default=True,
    help="What to count.",
)
@click.option("--algorithm", type=click.Choice(COUNT_ALGORITHMS), default="auto", show_default=True)
@click.option("--most", default=MOST_SOLUTIONS, show_default=True, help="Give up past this count.")
@click.option("--certificate", metavar="FILE", help="Also save a proof of the lower bound.")
@running_options
@click.option("--seed", default=0, show_default=True, help="Another gives an independent run.")
@options.json_option
def command(
    architecture: Architecture,
    quantity: str,
    certificate: str | None,
    as_json: bool,
    **method: Unpack[CountOptions],
) -> None:
    """The degree of an architecture's variety, an ED degree, or the number of solutions.

    Write WIDTHS as for `algnet dim`.
    """
    if certificate is not None:
        widths = " ".join(click.get_current_context().params["widths"])
        require_output(certificate, input=widths, store=method.get("store"))
    count = run_count(architecture.design, quantity, **method)
    if as_json:
        options.echo_json(architecture.to_json() | count.to_json())
    else:
        click.echo(f"The {QUANTITIES[quantity]} of {architecture} is {count}.")
    if certificate is not None:
        count.certificate().save(certificate)
