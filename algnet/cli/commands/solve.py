"""algnet solve"""

from functools import partial

import click

from algnet.architecture import Architecture
from algnet.cli import options
from algnet.cli.architecture_options import architecture_options
from algnet.errors import InputError
from algnet.support.output_files import require_output


@click.command("solve", context_settings=options.NEGATIVE_POLYNOMIALS)
@partial(architecture_options, one_word=True)
@options.polynomials_argument("polynomials")
@click.option(
    "--field",
    type=click.Choice(["complex", "real"], case_sensitive=False),
    default="complex",
    show_default=True,
    help="Where the weights may lie.",
)
@click.option("--tolerance", type=float, help="Only come within this relative distance.")
@click.option("--variables", metavar="NAMES", help="The variables in order, as in x,y,z.")
@click.option("--digits", type=click.IntRange(1), help="Print the weights to this many digits.")
@click.option("--certificate", metavar="FILE", help="Also save a proof, for `algnet verify`.")
@click.option("--latex", is_flag=True, help="Print LaTeX.")
@click.option("--seed", default=0, show_default=True, help="Another gives an independent search.")
@options.json_option
def command(
    architecture: Architecture,
    polynomials: tuple[str, ...],
    field: str,
    tolerance: float | None,
    variables: str | None,
    digits: int | None,
    certificate: str | None,
    latex: bool,
    seed: int,
    as_json: bool,
) -> None:
    """Weights with which an architecture computes POLYNOMIALS, one for each output.

    Write WIDTHS as for `algnet dim`, but in one word.

    Example: algnet solve 2,2,2,1 "x^4 + 3x^3y - xy^3 + 2y^4" --digits 30
    """
    if latex and as_json:
        raise InputError("choose one of --latex and --json")
    if certificate is not None:
        if tolerance is not None:
            raise InputError("a fit within a tolerance proves nothing, so it has no certificate")
        require_output(certificate, input=click.get_current_context().params["widths"])
    source = polynomials if len(polynomials) > 1 else polynomials[0]
    solution = architecture.solve(source, field, variables, seed, tolerance=tolerance)
    with options.long_integers():
        if as_json:
            options.echo_json(solution.to_json(digits or 15))
        else:
            click.echo(solution.latex(digits) if latex else solution.text(digits))
        if certificate is not None:
            solution.certificate().save(certificate)
