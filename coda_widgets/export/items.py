"""One table or chart as a file of its own."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..charts.plot import Plot
from ..errors import CodaError
from ..table import AS_GIVEN, Column, Table
from ..text import listing
from .document import Figure
from .images import image_of
from .table_formats import as_csv, as_excel, as_latex, as_markdown

_TABLE_WRITERS: dict[str, Callable[[Table], bytes]] = {
    ".xlsx": lambda table: as_excel([table]),
    ".csv": lambda table: as_csv(table).encode("utf-8-sig"),
    ".md": lambda table: as_markdown(table).encode(),
    ".tex": lambda table: as_latex(table).encode(),
}
_PICTURES = (".png", ".svg")


def item_file(item: Table | Plot, suffix: str, notes: Sequence[str] = ()) -> bytes:
    """A chart is a picture, also in Word; in a format for tables it is its table view."""
    suffix = suffix.lower()
    if isinstance(item, Plot) and suffix in _PICTURES:
        return image_of(item, notes, png=suffix == ".png")
    if suffix == ".docx":
        return word_file([item], notes)
    if suffix not in _TABLE_WRITERS:
        suffixes = [".docx", *_TABLE_WRITERS, *(_PICTURES if isinstance(item, Plot) else ())]
        raise CodaError(
            f"This cannot be exported as '{suffix}'. End the file's name with "
            f"{listing(suffixes, most=12, last='or')}."
        )
    table = table_view(item) if isinstance(item, Plot) else item
    return _TABLE_WRITERS[suffix](_annotated(table, notes))


def word_file(items: Sequence[Table | Plot], notes: Sequence[str] = ()) -> bytes:
    from .word.writing import items_docx

    return items_docx(
        [
            Figure([item], " ".join([f"{item.title}.", *notes]))
            if isinstance(item, Plot)
            else _annotated(item, notes)
            for item in items
        ]
    )


def _annotated(table: Table, notes: Sequence[str]) -> Table:
    """A note that the table has already, perhaps after a model's name, is not said again."""
    new = [note for note in notes if not any(own.endswith(note) for own in table.notes)]
    return replace(table, notes=[*new, *table.notes])


def table_view(plot: Plot) -> Table:
    """The numbers behind a chart."""
    if not plot.columns:
        raise CodaError(f"The chart '{plot.title}' has no table. Export it as a picture.")
    rows = plot.tables["rows"]
    return Table(plot.title, [_column(head, rows[field]) for field, head in plot.columns.items()])


def _column(header: str, cells: Sequence[object]) -> Column:
    values = list(map(_cell, cells))
    if any(isinstance(value, int | float) for value in values):
        return Column(header, values, AS_GIVEN)
    return Column(header, list(map(str, values)))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else value
