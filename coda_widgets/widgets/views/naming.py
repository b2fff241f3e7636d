"""The part of the Prepare menu that gives columns their labels and units."""

from functools import partial

from ...names import Names
from ...page.block import group
from .. import blocks
from ..blocks import Block, Bound
from ..context import Context

_MOST_IN_VIEW = 16


def naming(ui: Context) -> Block:
    """Boxes for the model's columns. If those are many or none, a list picks one of the table's."""
    app, spec = ui.app, ui.app.spec
    columns = list(dict.fromkeys([*spec.all_parts, *spec.columns, *_colour(ui)]))
    picker = None
    if not 0 < len(columns) <= _MOST_IN_VIEW:
        columns = list(dict.fromkeys([*columns, *app.data.columns]))
        chosen = ui.option("named column", columns[0], among=columns)
        picker, columns = blocks.select("Column", chosen, columns), [chosen.value]
    own = Names.of(app.data)

    def box(argument: str, column: str, what: str) -> Block:
        from_file = getattr(own, argument).get(column, "")
        text = getattr(spec, argument).get(column, from_file)
        write = partial(set_text, argument, column, from_file)
        return blocks.entry(f"{what} of {column}", Bound(text, write), what.lower())

    def set_text(argument: str, column: str, from_file: str, text: str) -> None:
        texts = {**getattr(app.spec, argument), column: text}
        if text.strip() == from_file:
            del texts[column]
        app.update(**{argument: texts})

    cells = [
        cell
        for column in columns
        for cell in (
            blocks.text(column),
            box("labels", column, "Label"),
            box("units", column, "Unit"),
        )
    ]
    return blocks.details("Labels and units", [picker, group("naming", cells)])


def _colour(ui: Context) -> list[str]:
    """The column that groups the Data tab, where there is one, is named there."""
    colour = getattr(ui.app, "colour", None)
    return [colour] if colour in ui.app.column_kinds() else []
