"""What the kernel remembers of edited explorers, for when their cells run again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .document import Document

_MOST_REMEMBERED = 100


@dataclass(frozen=True, eq=False)
class Origin:
    """Where an explorer was made. `cell` and `run` are None outside Jupyter."""

    cell: str | None
    run: str | None


_edited: dict[Origin, Document] = {}


def remember(origin: Origin, document: Document) -> None:
    _edited.pop(origin, None)
    _edited[origin] = document
    if len(_edited) > _MOST_REMEMBERED:
        del _edited[next(iter(_edited))]


def recall(origin: Origin, opened_by: str, called_with: Mapping[str, Any]) -> list[Document]:
    """The work of earlier runs of this cell: that of the same call first, and latest first.

    Where cells cannot be told apart, only the same call counts.
    """
    found = [
        document
        for earlier, document in reversed(_edited.items())
        if document.opened_by == opened_by
        and earlier.cell == origin.cell
        and (earlier.run != origin.run if origin.cell else document.called_with == called_with)
    ]
    return sorted(found, key=lambda document: document.called_with != called_with)
