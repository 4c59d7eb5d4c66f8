"""algnet search"""

from typing import Any

import click

from algnet.cli import options
from algnet.cli.running_options import running_options
from algnet.families import minimal_filling
from algnet.support.output_files import require_output


@click.command("search")
@click.option("--inputs", type=int, required=True, help="The input width d0.")
@click.option("--outputs", type=int, default=1, show_default=True, help="The output width.")
@click.option("--depth", type=int, required=True, help="The number of weight matrices.")
@options.degree_option
@options.bias_option
@click.option("--certificate", metavar="OUT", help="Save a proof of the whole list.")
@running_options
@options.seed_option
@options.json_option
def command(certificate: str | None, as_json: bool, **search: Any) -> None:
    """Find every minimal filling architecture, and prove that the list is complete."""
    if certificate is not None:
        require_output(certificate, store=search["store"])
    try:
        result = minimal_filling(**search)
    except KeyboardInterrupt as interruption:
        if search["store"] is None and (partial := getattr(interruption, "partial", ())):
            click.echo("The list is incomplete. With --store, a search can resume.", err=True)
            widths = [list(architecture.widths) for architecture in partial]
            if as_json:
                options.echo_json({"partial": widths})
            else:
                click.echo("\n".join(map(str, widths)))
        raise
    if as_json:
        options.echo_json(result.to_json())
    else:
        click.echo(result.describe())
    if certificate is not None:
        shared = {name: search[name] for name in ("seed", "jobs", "client")}
        result.certificate(**shared).save(certificate)
