"""The notebook that the command opens. Whatever is already in the folder stays as it is."""

import re
import warnings
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from zlib import crc32

import nbformat

from ..data.reading.sources import require_file
from ..errors import CodaError
from ..export.escaping import python_literal
from ..state.saving.document import Document
from ..state.saving.file import StateFile
from ..teaching.examples import copy_examples, example_files

_MOST_NAME_BYTES = 120
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_ADVICE = """\
Every change is saved, and comes back when you run the same command again. The button at the
explorer's top right fills the window.

In a cell below, `app.result` is the fit on screen."""


@dataclass(frozen=True)
class Start:
    """A notebook, and the code of the one cell that may be run unasked, because it is ours."""

    notebook: Path
    code: str


def for_file(file: Path) -> Start:
    """The explorer on this file, with its notebook and its saved work beside it."""
    if file.is_dir() or file.suffix.lower() == ".ipynb":
        raise CodaError(f"'{file.name}' is no table. Give a file of data, or use jupyter lab.")
    try:
        require_file(file)
    except FileNotFoundError as error:
        raise CodaError(str(error)) from None
    return _explorer(
        file.parent, _plain(file.name), f"app.open_file({python_literal(file.name)})\n"
    )


def for_upload(folder: Path) -> Start:
    return _explorer(folder, "coda-widgets", "")


def for_tour(folder: Path) -> Start:
    with warnings.catch_warnings(action="ignore"):  # that a notebook has changed is no news here
        copies = copy_examples(folder / "coda-examples")
    tour = example_files(solutions=False)[0]
    return Start(copies / tour.name, _code_cells(tour)[0])


def _explorer(folder: Path, name: str, opening: str) -> Start:
    state = StateFile(folder / f"{name}.analysis.json")
    with state.reading("resume from") as content:
        if content:
            Document.parse(content, "explore")
    call = f"cw.explore(state={python_literal(state.path.name)}, fill_window=True)"
    code = f"import coda_widgets as cw\n\napp = {call}\n{opening}app"
    numbered = (folder / f"{name}{'' if n == 1 else f'.{n}'}.ipynb" for n in count(1))
    notebook = next(each for each in numbered if _create(each, code) or code in _code_cells(each))
    return Start(notebook, code)


def _plain(name: str) -> str:
    """A name that Jupyter serves on any system, and that no other file's gives."""
    plain = re.sub(r"[^\w .,()+&-]", "_", name).lstrip(". ")
    plain = plain.encode()[:_MOST_NAME_BYTES].decode(errors="ignore")
    return name if plain == name else f"{plain}-{crc32(ascii(name).encode()):08x}"


def _create(path: Path, code: str) -> bool:
    """False if the name is taken."""
    cells = [nbformat.v4.new_code_cell(code), nbformat.v4.new_markdown_cell(_ADVICE)]
    try:
        with path.open("x", encoding="utf-8") as file:
            nbformat.write(
                nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL}), file
            )
    except FileExistsError:
        return False
    except OSError as error:
        raise CodaError(
            f"Cannot write in '{path.parent}': {error.strerror}. Work in another folder."
        ) from error
    return True


def _code_cells(path: Path) -> list[str]:
    """None, if it is no notebook."""
    try:
        cells = nbformat.read(path, as_version=4).cells
        return [cell.source for cell in cells if cell.cell_type == "code"]
    except (AttributeError, OSError, TypeError, ValueError, nbformat.ValidationError):
        return []
