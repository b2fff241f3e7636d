"""Getting data into an explorer without code: an upload, or a teaching set."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from ...data import datasets
from ...data.columns import CellError, are_rows
from ...data.datasets.catalogue import Dataset
from ...data.given import as_table
from ...data.origin import ALWAYS_TURNED, OTHER_SHEETS, Reading, reading_of
from ...data.reading import SUFFIXES, read_table
from ...data.reading.sources import Upload, file_name
from ...errors import CodaError, Remedy
from ...export.escaping import python_literal
from ...state.saving.reading import as_before
from ...state.saving.snapshot import Snapshot
from ...text import counted, listing
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import App, Context


@dataclass(frozen=True)
class _Question:
    """What an upload left to be decided. An answer is called with the explorer."""

    text: str
    answers: dict[str, Callable[[App], object]]
    dismissal: str = "Cancel"
    joinable: Reading | None = None  # a file that a second one could complete


_READER = "cw.read_table"
_MOST_SHEETS = 12
_QUESTIONS: WeakKeyDictionary[App, _Question] = WeakKeyDictionary()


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
    formats = (
        "CSV, Excel, SPSS, Stata, R, BIOM and more: a row for each case, a column for each part."
    )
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
    app = ui.app
    return _upload(label, lambda upload: _open(app, Reading(upload)), primary)


def open_file(app: App, file: Path) -> None:
    """As an upload would, but read as it was for the saved work. A refusal becomes a banner."""
    saved = app.journal.saved_reading
    reading = as_before(file, saved)
    if saved and saved.join and not reading.join and saved.source == file.name:
        text = f"Your saved work also needs '{saved.join.source}', which is not in this folder."
        _QUESTIONS[app] = _Question(text, {"Go on without it": _opener(reading)}, joinable=reading)
    else:
        _open_or_say_why_not(app, reading)
    app.redraw()


def _open_or_say_why_not(app: App, reading: Reading) -> None:
    try:
        _open(app, reading)
    except CodaError as error:
        plain = Reading(reading.source)
        afresh = {} if reading == plain else {"Read it afresh": _opener(plain)}
        _QUESTIONS[app] = _Question(error.on_screen, dict(afresh), "Dismiss")


def file_tools(ui: Context) -> Blocks:
    """Ways to read the open file again: another sheet, turned, or joined to a second file."""
    app = ui.app
    if app.data is None or (reading := reading_of(app.analysis.whole_table)) is None:
        return []
    sheets = _other_sheets(reading, app.data)
    choice = Bound(None, lambda sheet: sheet and sheets[sheet](app))
    label, turn = _turning(reading)
    hint = "Swaps its rows and columns"
    asked = are_rows(app.data, _lacking(app.data, app.spec.columns))
    unjoin = partial(_open, app, replace(reading, join=None))
    return [
        blocks.select("Another sheet", choice, {None: "Choose…"} | {s: s for s in sheets})
        if sheets
        else None,
        None
        if ALWAYS_TURNED in app.data.attrs
        else blocks.button(label, partial(turn, app), primary=asked, hint=hint),
        blocks.button(f"Take out {file_name(reading.join.source)}", unjoin)
        if reading.join
        else _join_button(app, reading),
    ]


def corrected_file(ui: Context) -> Blocks:
    """Shown if a file lacks columns, has spoiled cells, or has a fault that no button can mend."""
    app = ui.app
    if app.data is None or app.failure is None or not app.is_complete():
        return []
    if _lacking(app.data, app.spec.columns) and (tools := file_tools(ui)):
        return [blocks.row(*tools)]
    if not app.data_code.startswith(_READER):
        return []
    if app.failure.remedies and not isinstance(app.failure, CellError):
        return []
    hint = "If the fault is in the file, correct it there. Your choices carry over."
    return [blocks.row(upload_button(ui, "Open the corrected file…"), blocks.text(hint, "muted"))]


def upload_question(ui: Context) -> Blocks:
    """A banner with whatever must be asked about the last upload."""
    if (question := _QUESTIONS.get(ui.app)) is None:
        return []

    def answer(action: Callable[[App], object] | None) -> None:
        del _QUESTIONS[ui.app]
        if action:
            action(ui.app)

    answers = {**question.answers, question.dismissal: None}
    buttons = [blocks.button(label, partial(answer, action)) for label, action in answers.items()]
    if question.joinable:
        buttons.insert(len(buttons) - 1, _join_button(ui.app, question.joinable))
    return [blocks.note(question.text, *buttons)]


def _teaching_set(ui: Context, info: Dataset, arguments: dict[str, Any]) -> Block:
    code = f"cw.datasets.load({python_literal(info.name)})"
    return blocks.stack(
        blocks.button(
            info.title, lambda: _load(datasets.load(info.name), code, ui.app, **arguments)
        ),
        blocks.text(info.description.partition(". ")[0].rstrip(".") + ".", "muted"),
    )


def _upload(label: str, on_file: Callable[[Upload], object], primary: bool = False) -> Block:
    def receive(name: str, content: bytes) -> None:
        on_file(Upload(name, bytes(content)))

    return blocks.upload(label, receive, ",".join(SUFFIXES), primary=primary)


def _join_button(app: App, reading: Reading) -> Block:
    return _upload(
        "Join a second file…", lambda upload: _open(app, replace(reading, join=Reading(upload)))
    )


def _opener(reading: Reading) -> Callable[[App], None]:
    return partial(_open, reading=reading)


def _turning(reading: Reading) -> tuple[str, Callable[[App], None]]:
    """Turning changes what a row is, so a joined file no longer applies."""
    alone = replace(reading, join=None)
    if reading.options.get("parts_in_rows"):
        return "Turn the table back", _opener(alone.changed(parts_in_rows=None))
    return "Turn the table", _opener(alone.changed(parts_in_rows=True))


def _other_sheets(reading: Reading, table: pd.DataFrame) -> dict[str, Callable[[App], None]]:
    return {
        sheet: _opener(reading.changed(sheet=sheet, header=None))
        for sheet in table.attrs.get(OTHER_SHEETS, ())
    }


def _lacking(table: pd.DataFrame, needed: Any) -> list[str]:
    present = as_table(table.iloc[:0], needed).columns
    return [column for column in needed if column not in present]


def _call(reading: Reading) -> str:
    """The code that reads the same table, given the uploaded files beside the notebook."""

    def path(source: Any) -> str:
        return python_literal(source.name if isinstance(source, Upload) else os.fspath(source))

    arguments = [f"{name}={python_literal(value)}" for name, value in reading.options.items()]
    if second := reading.join:
        plain = not (second.options or second.join)
        arguments.append(f"join={path(second.source) if plain else _call(second)}")
    return f"{_READER}({', '.join([path(reading.source), *arguments])})"


def _read(reading: Reading) -> pd.DataFrame:
    """The table. The remedies of a refusal hold the whole `reading` to try next."""
    try:
        second = _read(reading.join) if reading.join else None
    except CodaError as error:
        raise _amended(error, lambda join: replace(reading, join=join["reading"])) from error
    try:
        return read_table(reading.source, **reading.options, join=second)
    except CodaError as error:
        raise _amended(error, lambda options: reading.changed(**options)) from error


def _amended(error: CodaError, amend: Callable[[Any], Reading]) -> CodaError:
    remedies = [Remedy(each.label, {"reading": amend(each.changes)}) for each in error.remedies]
    return CodaError(error.on_screen, remedies)


def _open(app: App, reading: Reading) -> None:
    _QUESTIONS.pop(app, None)
    try:
        table = _read(reading)
    except CodaError as error:
        if not error.remedies:
            raise
        answers = {remedy.label: _opener(**remedy.changes) for remedy in error.remedies}
        _QUESTIONS[app] = _Question(error.on_screen, dict(answers))
        return
    name, needed = file_name(reading.source), app.spec.columns
    load = partial(_load, table, _call(reading))
    sheets = list(_other_sheets(reading, table).items())[:_MOST_SHEETS]
    offers: dict[str, Any] = {f"Open {sheet}": action for sheet, action in sheets}
    lacking = _lacking(table, needed)
    # A turned table with the parts is a step forward, though its response is yet to be joined.
    is_turned = "parts_in_rows" in reading.options or ALWAYS_TURNED in table.attrs
    has_parts = is_turned and len(lacking) < len(needed)
    if lacking and not (has_parts and app.result is None):
        text = f"'{name}' has no {listing(lacking, last='or')}, so this analysis cannot move to it."
        if in_rows := are_rows(table, lacking):
            text = f"'{name}' has the parts in its rows, and not in its columns."
            offers = dict([_turning(reading)]) | offers
        else:
            text += " It has other sheets." if sheets else ""
            offers["Discard it and start again"] = load
        joinable = not (in_rows or reading.join) and len(lacking) < len(needed)
        _QUESTIONS[app] = _Question(text, offers, joinable=reading if joinable else None)
        return
    spec, said = app.spec, []
    # Rows are excluded by position, which holds only while the same rows are there.
    if not Snapshot.of(spec, app.analysis.whole_table).has_same_rows(as_table(table, needed)):
        said.append(
            f"The {counted(len(spec.exclude), 'row')} that you had excluded cannot be found in "
            f"'{name}', so none is excluded now."
        )
        spec = spec.replace(exclude=())
    load(app, spec=spec)
    chosen = reading.join or reading.options.keys() & {"sheet", "parts_in_rows"}
    has_resumed = app.spec.columns and not needed  # saved work says that this is the sheet
    if unasked := bool(sheets) and not (chosen or has_resumed):
        said.append(f"This is the first table in '{name}', which has other sheets.")
    if said:
        dismissal = "Keep this one" if unasked else "Dismiss"
        _QUESTIONS[app] = _Question(" ".join(said), offers if unasked else {}, dismissal)
        app.redraw()


def _load(table: pd.DataFrame, code: str, app: App, **arguments: Any) -> None:
    app.load(table, **arguments)
    app.data_code = code
    app.redraw()
