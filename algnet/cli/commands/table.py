"""algnet table"""

import sys
from typing import TYPE_CHECKING, Unpack

import click

from algnet.architecture import Architecture
from algnet.cli import options
from algnet.cli.running_options import running_options
from algnet.dimension.bounds import ALGORITHMS, ERROR_BOUND, Method, Options
from algnet.errors import AlgnetError, InputError, NotProved
from algnet.experiments.tables.count_columns import MOST_IN_A_TABLE, CountColumns
from algnet.experiments.tables.grids import degree_choices
from algnet.experiments.tables.reading import Worklist, read_worklist
from algnet.experiments.tables.sweep import run_sweep
from algnet.experiments.tables.table import FORMATS, check_columns, format_of, named_apart
from algnet.experiments.workers import Workers
from algnet.families import worklist_of
from algnet.linalg.loading import expect_one_question
from algnet.support.output_files import require_output

if TYPE_CHECKING:
    from distributed import Client

# So few rows are often done before the compiled kernels would have loaded.
_FEW_ROWS = 80


@click.command("table")
@click.argument("file", required=False)
@click.option("--grid", multiple=True, metavar="WIDTHS", help="In place of FILE, as in 2,2..5,1.")
@click.option(
    "-r",
    "r",
    multiple=True,
    metavar="R",
    help="For rows without a degree: 3, a range 2..6, or 2,3 for two hidden layers.  [default: 2]",
)
@options.bias_option
@click.option("--format", "style", type=click.Choice(FORMATS, case_sensitive=False))
@click.option("--columns", metavar="NAMES", help="Write only these, as in architecture,dimension.")
@click.option("-o", "--output", metavar="OUT", help="Write here; its ending implies the format.")
@click.option("--counts", metavar="NAMES", help="Add these counts, as in degree,ed_degree.")
@click.option("--most", default=MOST_IN_A_TABLE, show_default=True, help="Give up past this count.")
@running_options
@click.option("--algorithm", type=click.Choice(ALGORITHMS), default="auto", show_default=True)
@click.option("--error-bound", default=ERROR_BOUND, show_default=True, help="For each row.")
@options.device_option
@options.proof_option
@options.seed_option
@options.json_option
def command(
    file: str | None,
    grid: tuple[str, ...],
    r: tuple[str, ...],
    bias: bool,
    style: str | None,
    columns: str | None,
    output: str | None,
    counts: str | None,
    most: int,
    as_json: bool,
    algorithm: str,
    jobs: int | None,
    store: str | None,
    client: "Client | None",
    **method: Unpack[Options],
) -> None:
    """The dimensions of many architectures, as CSV, Markdown, LaTeX or JSON.

    FILE has one architecture on each line, or is a table with a column "architecture" and,
    if you like, "r" (or "exponent") and "bias". Other columns are copied. FILE - is standard input.
    """
    if as_json and style not in (None, "json"):
        raise InputError(f"--json contradicts --format {style}")
    output = None if output == "-" else output
    style = "json" if as_json else style or format_of(output or "")
    worklist = _worklist(file, grid, r, bias)
    if output is not None:
        require_output(output, input="/dev/stdin" if file == "-" else file, store=store)
    counted = CountColumns.read(counts or (), method.get("seed"), most)
    if columns is not None:
        others = [*((name, ()) for name in counted.names()), *worklist.notes]
        check_columns(columns, named_apart(others))
    if worklist.overruled:
        click.echo("Rows that have their own r or bias keep it.", err=True)
    if len(worklist.architectures) <= _FEW_ROWS:
        expect_one_question()
    try:
        workers = Workers(jobs, client)
        table = run_sweep(worklist, Method(algorithm, **method), workers, store, counted)
    except (KeyboardInterrupt, AlgnetError) as stop:
        partial = getattr(stop, "partial", None)
        if partial and (store is None or isinstance(stop, NotProved)):
            # Never to the output file, where a part would replace a whole table or pass for one.
            advice = "" if isinstance(stop, NotProved) else " With --store, a sweep can resume."
            click.echo(f"The table is incomplete.{advice}", err=True)
            click.echo(partial.to_text(style, None if counts else columns).encode(), nl=False)
        raise
    if output is None:
        click.echo(table.to_text(style, columns).encode(), nl=False)
    else:
        table.save(output, style, columns)


def _worklist(file: str | None, grid: tuple[str, ...], r: tuple[str, ...], bias: bool) -> Worklist:
    if (file is None) != bool(grid):
        raise InputError("give either a FILE or --grid")
    if file != "-":
        return worklist_of(grid or file, r or None, bias or None)
    if sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    degrees, biases = degree_choices(r) if r else [], [True] if bias else []
    return read_worklist(sys.stdin.buffer.read(), "standard input", Architecture, degrees, biases)
