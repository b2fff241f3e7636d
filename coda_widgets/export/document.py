"""What a report is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..charts.plot import Plot
from ..table import Table


@dataclass(frozen=True)
class Options:
    """See `Result.to_html`."""

    title: str | None = None
    rows: bool = False
    also: Sequence[Table] = ()
    amounts: Any = None  # of the substitutions: some, or a dict of them by composition
    parts: Any = None


@dataclass(frozen=True)
class Figure:
    """One chart across the page, or several in two columns."""

    plots: Sequence[Plot]
    caption: str


@dataclass(frozen=True)
class Finding:
    """A line of a list: what it is about, a short verdict if there is one, and the reason."""

    subject: str
    verdict: str
    text: str
    concern: bool = False


# Text is a paragraph, and a list holds findings.
Item = str | Table | Figure | list[Finding]


@dataclass(frozen=True)
class Section:
    title: str
    items: Sequence[Item]


@dataclass(frozen=True)
class Document:
    """The parts of a report that depend on the kind of analysis."""

    question: str
    answers: list[Finding]
    sections: list[Section]
    methods: list[str]


@dataclass(frozen=True)
class Report:
    """All that a report says, in whatever format. `question` is there if the title is another."""

    title: str
    question: str | None
    subtitle: str
    accounting: str
    cautions: list[str]
    answers: list[Finding]
    sections: list[Section]
    methods: str
    references: Sequence[str]
    appendix: Table | None
    colophon: str
