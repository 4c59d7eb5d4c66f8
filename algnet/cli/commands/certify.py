"""algnet certify"""

import click

from algnet.architecture import Architecture
from algnet.certificates.building import CLAIMS
from algnet.cli import options
from algnet.cli.architecture_options import architecture_options
from algnet.linalg.loading import expect_one_question
from algnet.support.output_files import require_output


@click.command("certify", context_settings=options.NEGATIVE_WIDTHS)
@architecture_options
@click.option("--claim", type=click.Choice(CLAIMS), default="dimension", show_default=True)
@click.option("--circuit", is_flag=True, help="State the bare circuit, not the architecture.")
@click.option("-o", "--output", metavar="FILE", help="Where to save it; else it is printed.")
@options.seed_option
@options.json_option
def command(
    architecture: Architecture,
    claim: str,
    circuit: bool,
    output: str | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Prove a claim about an architecture, as a certificate that `algnet verify` checks."""
    if output is not None:
        require_output(output, input=" ".join(click.get_current_context().params["widths"]))
    expect_one_question()
    certificate = architecture.certificate(claim, seed=seed, circuit=circuit)
    if output is None:
        click.echo(certificate.text, nl=False)
        return
    certificate.save(output)
    if as_json:
        options.echo_json(certificate.claim)
    else:
        click.echo(certificate)
