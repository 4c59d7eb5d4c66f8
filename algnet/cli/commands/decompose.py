"""``algnet decompose``: polynomials as a sum of powers, or as the weights of a network."""

from typing import TYPE_CHECKING

import click

from algnet.architecture import Architecture
from algnet.cli.options import (
    NEGATIVE_POLYNOMIALS,
    bias_option,
    echo_json,
    json_option,
    long_integers,
    parse_degree,
    polynomials_argument,
)
from algnet.errors import InputError
from algnet.support.output_files import require_output

if TYPE_CHECKING:
    from algnet.waring.decomposition import Decomposition
    from algnet.waring.numerical_sums import NumericalSum


@click.command(context_settings=NEGATIVE_POLYNOMIALS)
@polynomials_argument("polynomials")
@click.option(
    "--architecture", metavar="WIDTHS", help="Find weights for these widths, as in 2,5,1."
)
@click.option("--network", is_flag=True, help="Build a network, as deep and wide as is needed.")
@click.option("--power", "-r", "r", metavar="R", help="The exponent, or the activation degree.")
@bias_option
@click.option(
    "--field",
    type=click.Choice(["complex", "real", "rational"], case_sensitive=False),
    default="complex",
    show_default=True,
    help="Where the numbers may lie.",
)
@click.option("--numerical", is_flag=True, help="Allow a shorter sum, proved to exist in balls.")
@click.option("--tolerance", type=float, help="Fit the fewest terms within this relative error.")
@click.option("--variables", metavar="NAMES", help="The variables in order, as in x,y,z.")
@click.option("--digits", type=int, help="Also print the terms of a sum to this many digits.")
@click.option("--certificate", metavar="FILE", help="Save a proof of the result for verify.")
@click.option("--latex", is_flag=True, help="Print LaTeX.")
@click.option("--seed", type=int, default=0, help="The same seed gives the same result.")
@json_option
def command(
    polynomials: tuple[str, ...],
    architecture: str | None,
    network: bool,
    r: str | None,
    bias: bool,
    field: str,
    numerical: bool,
    tolerance: float | None,
    variables: str | None,
    digits: int | None,
    certificate: str | None,
    latex: bool,
    seed: int,
    as_json: bool,
) -> None:
    """Write POLYNOMIALS as a sum of powers, or as a network with exact weights.

    Several polynomials share their linear forms, as the outputs of a network do.

    Example: algnet decompose "x^4*y" --architecture 2,5,1 -r 5
    """
    from algnet.network import Network
    from algnet.waring import sum_of_powers, waring_decomposition

    _refuse_clashes(click.get_current_context().params)
    if certificate is not None:
        require_output(certificate)
    source = list(polynomials) if len(polynomials) > 1 else polynomials[0]
    degree = 2 if r is None else parse_degree(r)
    result: Network | Decomposition | NumericalSum
    with long_integers():
        if architecture is not None:
            result = Architecture(architecture, degree, bias).represent(
                source, field, variables, seed
            )
        elif network:
            result = Network.from_polynomials(source, degree, bias or None, variables, seed)
        elif r is None:
            result = waring_decomposition(
                source, field, variables, seed, exact=not numerical, tolerance=tolerance
            )
        elif isinstance(degree, list):
            raise InputError("a sum of powers has one exponent; a list needs --network")
        else:
            result = sum_of_powers(source, degree, field, variables, seed, exact=not numerical)
        if certificate is not None:
            result.certificate().save(certificate)
        if latex:
            click.echo(result.latex())
        elif not isinstance(result, Network):
            _echo_sum(result, field, digits, as_json)
        elif as_json:
            echo_json(result.to_json())
        else:
            click.echo(result.text())


def _refuse_clashes(options: dict[str, object]) -> None:
    given = {name for name, value in options.items() if value is not None and value is not False}
    is_network = bool(given & {"architecture", "network"})
    for name in ("digits", "numerical", "tolerance"):
        if name in given and is_network:
            raise InputError(f"--{name} is for sums of powers, not for networks")
    if "bias" in given and not is_network:
        raise InputError("--bias needs --architecture or --network")
    for names, flags in (
        ({"latex", "as_json"}, "--latex and --json"),
        ({"architecture", "network"}, "--architecture and --network"),
        ({"tolerance", "numerical"}, "--tolerance and --numerical"),
        ({"tolerance", "certificate"}, "--tolerance and --certificate"),
        ({"tolerance", "r"}, "--tolerance and -r"),
    ):
        if names <= given:
            raise InputError(f"choose one of {flags}")


def _echo_sum(
    found: "Decomposition | NumericalSum", field: str, digits: int | None, as_json: bool
) -> None:
    terms = [] if digits is None else [list(map(str, term)) for term in found.numerical(digits)]
    if as_json:
        echo_json(found.to_json() | ({} if digits is None else {"numerical": terms}))
        return
    if found.is_minimal:
        status = "minimal"
    elif len(found) == found.lower_bound:
        status = f"minimal among {field} sums"
    else:
        status = f"not proved minimal; at least {found.lower_bound} are needed"
    click.echo(str(found))
    click.echo(f"{len(found)} {'term' if len(found) == 1 else 'terms'}, {found.field}, {status}")
    for weight, form in terms:
        click.echo(f"({weight}) * ({form})^{found.power}")
