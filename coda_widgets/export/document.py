"""What a report is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .table import Table


@dataclass(frozen=True)
class Figure:
    """An Altair chart that holds its data. `name` picks it for saving alone."""

    name: str
    chart: Any
    caption: str


@dataclass(frozen=True)
class Finding:
    """A line of a list: what it is about, a short verdict if there is one, and the reason."""

    subject: str
    verdict: str
    text: str
    concern: bool = False


@dataclass(frozen=True)
class Section:
    """Text is a paragraph, and a list holds findings."""

    title: str
    items: Sequence[str | Table | Figure | list[Finding]]


@dataclass(frozen=True)
class Document:
    """The parts of a report that depend on the kind of analysis."""

    question: str
    answers: list[Finding]
    sections: list[Section]
    methods: list[str]
