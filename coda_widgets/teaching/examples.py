"""Copies the example notebooks out of the package."""

import os
import shutil
import warnings
from pathlib import Path

from ..errors import CodaError
from ..export.files import PathLike
from ..text import listing

_PACKAGE = Path(__file__).parents[1]


def example_files(solutions: bool) -> list[Path]:
    """A wheel holds them inside the package, and a checkout beside it."""
    packed = _PACKAGE / "examples"
    source = packed if packed.is_dir() else _PACKAGE.parent / "examples"
    files = [*sorted(source.glob("[0-9][0-9]-*.ipynb")), source / "exercises.py"]
    return [*files, source / "solutions.ipynb"] if solutions else files


def copy_examples(folder: PathLike = "coda-examples", *, solutions: bool = False) -> Path:
    """Copy the example notebooks into `folder`, and return its path. Start with `01-tour.ipynb`.

    A file that is already there is never overwritten; a warning names those that differ from ours.
    `solutions` adds the worked answers to the exercises.
    """
    if not isinstance(folder, str | os.PathLike):
        raise CodaError(f"Give the path of a folder, such as 'class', not {folder!r:.60}.")
    target = Path(folder).expanduser()
    edited = []
    try:
        target.mkdir(parents=True, exist_ok=True)
        for source in example_files(solutions):
            copy = target / source.name
            if not copy.exists():
                shutil.copyfile(source, copy)
            elif copy.read_bytes() != source.read_bytes():
                edited.append(source.name)
    except OSError as error:
        raise CodaError(
            f"Cannot copy the examples to '{folder}': {error.strerror}. Choose another folder."
        ) from error
    if edited:
        warnings.warn(
            f"Kept your own {listing(edited)}. For fresh copies, use another folder.", stacklevel=2
        )
    return target
