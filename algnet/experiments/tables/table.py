"""The result of a sweep."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, overload

from algnet.designs.design import HasDesign
from algnet.dimension.report import Report
from algnet.errors import InputError, brief
from algnet.experiments.tables import formats
from algnet.experiments.tables.grids import is_dense
from algnet.support.files import FilePath
from algnet.support.markup import html_table, text_table
from algnet.support.output_files import require_output, write_text

if TYPE_CHECKING:
    from pandas import DataFrame, Series

FORMATS = ("csv", "markdown", "latex", "json")
_SUFFIXES = {".csv": "csv", ".md": "markdown", ".tex": "latex", ".json": "json"}

_USUAL = (
    *("dimension", "expected_dimension", "ambient_dimension", "defect", "is_filling"),
    *("proved", "error_bound"),
)
_COUNTS = ("depth", "output_degree", "num_parameters")
_OWN = ("architecture", "r", "bias", *_USUAL, "lower", "upper", *_COUNTS)
_MOST_ROWS_SHOWN = 30
_WIDEST_CELL = 60

Names = str | Sequence[str] | None
Notes = Iterable[tuple[str, Sequence[object]]]


class Table(Sequence[Report]):
    """A sequence of reports, with the counts that were asked for and the other columns of a file.

    Each export takes ``columns``, the names to write and their order.

    >>> from algnet import sweep
    >>> table = sweep([[3, 2, 1], [2, 3, 2]])
    >>> [report.dimension for report in table], table[1].is_filling
    ([5, 6], True)
    """

    __slots__ = ("_notes", "_reports", "_source")

    def __init__(
        self, reports: Iterable[Report], notes: Notes = (), source: str | None = None
    ) -> None:
        self._source = source
        self._reports = tuple(reports)
        self._notes = {name: tuple(texts) for name, texts in named_apart(notes).items()}

    def __len__(self) -> int:
        return len(self._reports)

    def __iter__(self) -> Iterator[Report]:
        return iter(self._reports)

    @overload
    def __getitem__(self, index: int) -> Report: ...

    @overload
    def __getitem__(self, index: slice) -> "Table": ...

    def __getitem__(self, index: int | slice) -> "Report | Table":
        if isinstance(index, slice):
            notes = ((name, texts[index]) for name, texts in self._notes.items())
            return Table(self._reports[index], notes, self._source)
        return self._reports[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        return (self._reports, self._notes) == (other._reports, other._notes)

    def __hash__(self) -> int:
        return hash(self._reports)

    def to_csv(self, columns: Names = None) -> str:
        """CSV text, which :func:`algnet.sweep` reads again.

        >>> from algnet import sweep
        >>> print(sweep([[3, 2, 1]]).to_csv(["architecture", "r", "dimension"]))
        architecture,r,dimension
        "[3, 2, 1]",2,5
        """
        return formats.as_csv(self._columns(columns))

    def to_markdown(self, columns: Names = None) -> str:
        """A Markdown table.

        >>> from algnet import sweep
        >>> print(sweep([[3, 2, 1]]).to_markdown(["architecture", "dimension"]))
        | architecture | dimension |
        | --- | ---: |
        | (3, 2, 1) | 5 |
        """
        return formats.as_markdown(self._columns(columns))

    def to_latex(self, columns: Names = None) -> str:
        r"""A ``tabular`` for every 40 rows, which needs no LaTeX package.

        >>> from algnet import sweep
        >>> print(sweep([[3, 2, 1]]).to_latex(["architecture", "dimension"]))
        \begin{tabular}{lr}
        \hline
        architecture & dimension \\
        \hline
        (3, 2, 1) & 5 \\
        \hline
        \end{tabular}
        """
        return formats.as_latex(self._columns(columns))

    def to_json(self, columns: Names = None) -> list[dict[str, object]]:
        """Each report as plain lists and numbers, with its reasons.

        >>> from algnet import sweep
        >>> sweep([[3, 2, 1]]).to_json(["architecture", "dimension"])
        [{'architecture': [3, 2, 1], 'dimension': 5}]
        """
        records = [{} if columns is not None else report.to_json() for report in self]
        for name, values in (self._notes if columns is None else self._columns(columns)).items():
            for record, value in zip(records, values, strict=True):
                record[name] = list(value) if isinstance(value, tuple) else value
        return records

    def to_pandas(self, columns: Names = None) -> "DataFrame":
        """A pandas frame. Integers past 64 bits stay exact, as Python objects.

        >>> from algnet import sweep
        >>> sweep([[3, 2, 1]], r=range(2, 5)).to_pandas()["dimension"].tolist()
        [5, 6, 6]
        """
        try:
            import pandas
        except ImportError:
            raise InputError("a frame needs pandas: pip install 'algnet[notebooks]'") from None

        def series(values: Sequence[object]) -> "Series":
            long = any(type(value) is int and value >> 63 for value in values)
            return pandas.Series(list(values), dtype=object if long else None)

        return pandas.DataFrame({n: series(v) for n, v in self._columns(columns).items()})

    def to_text(self, format: str, columns: Names = None) -> str:
        """The table in the format ``"csv"``, ``"markdown"``, ``"latex"`` or ``"json"``.

        >>> from algnet import sweep
        >>> print(sweep([[3, 2, 1]]).to_text("json", ["dimension"]))
        [{"dimension": 5}]
        """
        if format not in FORMATS:
            shown = brief(format)
            raise InputError(f"format must be one of {', '.join(FORMATS)}, not {shown}")
        if format == "json":
            return formats.as_json(self.to_json(columns))
        return str(getattr(self, f"to_{format}")(columns))

    def save(self, path: FilePath, format: str | None = None, columns: Names = None) -> None:
        """Write a file, in the format that ``.csv``, ``.md``, ``.tex`` or ``.json`` stands for.

        The file that the rows came from, a store and a read-only file are never replaced.

        >>> from algnet import sweep
        >>> sweep([[3, 2, 1]]).save("table.tex")
        """
        require_output(path, input=self._source)
        write_text(path, self.to_text(format or format_of(path), columns))

    def _columns(self, names: Names) -> formats.Columns:
        descriptions = [_described(report.architecture) for report in self]
        if names is None:
            names = ["architecture", "r", "bias", *_USUAL, *self._notes]

        def column(name: str) -> Sequence[object]:
            if name in self._notes:
                return self._notes[name]
            if name in _COUNTS:
                return [getattr(report.architecture, name)() for report in self]
            if name in (*_USUAL, "lower", "upper"):
                return list(map(attrgetter(name), self))
            values = (description.get(name) for description in descriptions)
            return [tuple(value) if isinstance(value, list) else value for value in values]

        return {name: column(name) for name in check_columns(names, self._notes)}

    def _shown_rows(self) -> list[Sequence[str]]:
        if len(self) <= _MOST_ROWS_SHOWN:
            rows = formats.for_reading(self._columns(None))
        else:
            ends = [*range(10), *range(-10, 0)]
            notes = ((name, [texts[i] for i in ends]) for name, texts in self._notes.items())
            rows = Table((self[i] for i in ends), notes)._shown_rows()
            rows.insert(11, ["..."] * len(rows[0]))
        return [list(map(_shortened, row)) for row in rows]

    def _caption(self) -> str:
        return f"{len(self):,} rows" if len(self) > _MOST_ROWS_SHOWN else ""

    def __repr__(self) -> str:
        header, *rows = self._shown_rows()
        return f"{text_table(header, rows)}\n{self._caption()}".rstrip()

    def _repr_html_(self) -> str:
        header, *rows = self._shown_rows()
        return html_table(header, rows, self._caption())

    def _latex_(self) -> str:
        return self.to_latex()


def named_apart(notes: Notes) -> dict[str, Sequence[object]]:
    """The user's columns, under names that differ from each other and from algnet's."""
    named: dict[str, Sequence[object]] = {}
    for heading, texts in notes:
        name = heading or "note"
        if name in (*_OWN, "widths", "reasons"):
            name = f"given_{name}"
        if name in named:
            name += f"_{len(named) + 1}"
        while name in named:
            name += "_"
        named[name] = texts
    return named


def check_columns(names: str | Sequence[str], others: Iterable[str]) -> Sequence[str]:
    """The names, from a list or from text with commas, if each is that of a column."""
    names = [name.strip() for name in names.split(",")] if isinstance(names, str) else names
    known = dict.fromkeys([*_OWN, *others])
    for name in names:
        if name not in known:
            shown = brief(name)
            raise InputError(f"there is no column {shown}; choose from {', '.join(known)}")
    return names


def format_of(path: FilePath) -> str:
    """The format that a file's name stands for."""
    suffix = Path(path).suffix.lower()
    if suffix not in (*_SUFFIXES, "", ".txt"):
        raise InputError(
            f"cannot tell a format from {suffix}; name one, or use {', '.join(_SUFFIXES)}"
        )
    return _SUFFIXES.get(suffix, "csv")


def _described(architecture: HasDesign) -> dict[str, object]:
    """Widths, degree and biases, or words for an architecture that these do not determine."""
    description = architecture.to_json()
    if not is_dense(architecture):
        return {"architecture": str(architecture)}
    return {"architecture": description["widths"], **description}


def _shortened(cell: str) -> str:
    cell = " ".join(cell.split())
    return cell if len(cell) <= _WIDEST_CELL else f"{cell[: _WIDEST_CELL - 3]}..."
