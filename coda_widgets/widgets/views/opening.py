"""Getting data into an explorer without code: an upload, or a teaching set."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from ...data import datasets
from ...data.columns import CellError
from ...data.datasets.catalogue import Dataset
from ...data.reading import SUFFIXES, read_upload
from ...data.reading.spreadsheets import OTHER_SHEETS
from ...data.tables import as_table
from ...errors import CodaError
from ...export.escaping import python_literal
from ...text import counted, listing
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context
from ..saving.snapshot import Snapshot


@dataclass(frozen=True)
class _Question:
    """What an upload left to be decided. An answer is called with the explorer."""

    text: str
    answers: dict[str, Callable[[Any], object]]
    dismissal: str = "Cancel"


_READER = "cw.read_table"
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


def corrected_file(ui: Context) -> Blocks:
    """Shown if an upload has spoiled cells, or a fault that no button can put right."""
    app = ui.app
    uploaded = app.data_code.startswith(_READER)
    if not uploaded or app.failure is None or not app.is_complete():
        return []
    if app.failure.remedies and not isinstance(app.failure, CellError):
        return []
    hint = "If the fault is in the file, correct it there. Your choices carry over."
    return [blocks.row(upload_button(ui, "Open the corrected file…"), blocks.text(hint, "muted"))]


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
    code = f"cw.datasets.load({python_literal(info.name)})"
    return blocks.stack(
        blocks.button(
            info.title, lambda: _load(datasets.load(info.name), code, ui.app, **arguments)
        ),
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
    stated = "".join(f", {option}={python_literal(value)}" for option, value in options.items())
    load = partial(_load, table, f"{_READER}({python_literal(name)}{stated})")
    needed = app.spec.columns
    if lacking := [column for column in needed if column not in as_table(table, needed)]:
        text = f"'{name}' has no {listing(lacking, last='or')}, so this analysis cannot move to it."
        _QUESTIONS[app] = _Question(text, {"Discard it and start again": load})
        return
    spec, said = app.spec, []
    # Rows are excluded by position, which holds only while the same rows are there.
    if not Snapshot.of(spec, app.data).has_same_rows(as_table(table, needed)):
        said.append(
            f"The {counted(len(spec.exclude), 'row')} that you had excluded cannot be found in "
            f"'{name}', so none is excluded now."
        )
        spec = spec.replace(exclude=())
    load(app, spec=spec)
    sheets = table.attrs.get(OTHER_SHEETS, ())
    if sheets:
        said.append(f"This is the first table in '{name}', which has other sheets.")
    if said:
        others = {f"Open {sheet}": again(sheet=sheet) for sheet in sheets[:12]}
        dismissal = "Keep this one" if sheets else "Dismiss"
        _QUESTIONS[app] = _Question(" ".join(said), dict(others), dismissal)
        app.redraw()


def _load(table: pd.DataFrame, code: str, app: Any, **arguments: Any) -> None:
    app.load(table, **arguments)
    app.data_code = code
    app.redraw()
