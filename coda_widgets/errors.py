"""What we tell the user when something is wrong, and what they can do about it."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Remedy:
    """A one-click fix: the arguments of the analysis to change, and the words on its button."""

    label: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Caution:
    """A reason to distrust the numbers of a successful fit. It is shown beside them."""

    text: str
    remedies: tuple[Remedy, ...] = ()


class CodaError(ValueError):
    """Root of every error that this package raises. The message names the culprit and a remedy.

    `in_python` ends it with advice about arguments. `on_screen` lacks that, since there the
    remedies are buttons.
    """

    def __init__(self, message: str, remedies: Iterable[Remedy] = (), in_python: str = "") -> None:
        super().__init__(f"{message} {in_python}" if in_python else message)
        self.on_screen = message
        self.remedies = tuple(remedies)


def invalid(name: str, value: Any, wanted: str) -> CodaError:
    """The refusal of an argument's value. `wanted` follows "give"."""
    return CodaError(f"{name}={value!r:.60} is not valid: give {wanted}.")


def install_command(package: str) -> str:
    """It names this Python: a bare `pip` may belong to another, as when no venv is activated."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install {package}"
