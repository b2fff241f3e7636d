"""Getting data into an explorer without code: an upload, or a teaching set."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from ...data import datasets
from ...data.datasets.catalogue import Dataset
from ...data.reading import SUFFIXES, read_upload
from ...data.reading.spreadsheets import OTHER_SHEETS
from ...data.tables import as_table
from ...errors import CodaError
from ...text import listing
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context


@dataclass(frozen=True)
class _Question:
    """What an upload left to be decided. An answer is called with the explorer."""

    text: str
    answers: dict[str, Callable[[Any], object]]
    dismissal: str = "Cancel"


_QUESTIONS: WeakKeyDictionary[Any, _Question] = WeakKeyDictionary()


def start(ui: Context) -> Blocks:
    """The first page of an explorer without data."""
    return _first_page(ui, lambda info: info.suggested)


def start_compositions(ui: Context) -> Blocks:
    """The same, for models with a composition on both sides."""
    return _first_page(ui, lambda info: info.suggested_compositions)


def _first_page(ui: Context, suggest: Callable[[Dataset], dict[str, Any]]) -> Blocks:
    if ui.app.data is not None:
        return []
    infos = map(datasets.info, datasets.names())
    offers = [_teaching_set(ui, info, suggest(info)) for info in infos if suggest(info)]
    formats = "CSV, Excel, Parquet, SPSS or Stata: a row for each case, a column for each part."
    return [
        blocks.heading("Your own data"),
        blocks.row(
            upload_button(ui, "Upload a file…", primary=True), blocks.text(formats, "muted")
        ),
        blocks.heading("Or a teaching set"),
        blocks.row(*offers, fill=True),
    ]


def upload_button(ui: Context, label: str, *, primary: bool = False) -> Block:
    """Asks for a file, and opens it in this explorer."""
    return blocks.upload(label, partial(_open, ui.app), ",".join(SUFFIXES), primary=primary)


def upload_question(ui: Context) -> Blocks:
    """A banner with whatever must be asked about the last upload."""
    if (question := _QUESTIONS.get(ui.app)) is None:
        return []

    def answer(action: Callable[[Any], object] | None) -> None:
        del _QUESTIONS[ui.app]
        if action:
            action(ui.app)

    answers = {**question.answers, question.dismissal: None}
    buttons = [blocks.button(label, partial(answer, action)) for label, action in answers.items()]
    return [blocks.note(question.text, *buttons)]


def _teaching_set(ui: Context, info: Dataset, arguments: dict[str, Any]) -> Block:
    return blocks.stack(
        blocks.button(info.title, lambda: ui.app.load(datasets.load(info.name), **arguments)),
        blocks.text(info.description.partition(". ")[0].rstrip(".") + ".", "muted"),
    )


def _open(app: Any, name: str, content: bytes, **options: Any) -> None:
    def again(**changes: Any) -> Callable[[Any], None]:
        return partial(_open, name=name, content=content, **options | changes)

    _QUESTIONS.pop(app, None)
    try:
        table = read_upload(name, content, **options)
    except CodaError as error:
        if not error.remedies:
            raise
        answers = {remedy.label: again(**remedy.changes) for remedy in error.remedies}
        _QUESTIONS[app] = _Question(str(error).partition(" Pass ")[0], dict(answers))
        return
    needed = app.spec.columns
    if lacking := [column for column in needed if column not in as_table(table, needed)]:
        text = f"'{name}' has no {listing(lacking, last='or')}, so this analysis cannot move to it."
        _QUESTIONS[app] = _Question(text, {"Discard it and start again": partial(_load, table)})
        return
    if sheets := table.attrs.get(OTHER_SHEETS):
        others = {f"Open {sheet}": again(sheet=sheet) for sheet in sheets[:12]}
        text = f"This is the first table in '{name}', which has other sheets."
        _QUESTIONS[app] = _Question(text, dict(others), "Keep this one")
    # Rows are excluded by position, which means nothing in another file.
    app.load(table, app.spec.replace(exclude=()))


def _load(table: pd.DataFrame, app: Any) -> None:
    app.load(table)
