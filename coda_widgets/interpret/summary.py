"""A result as a page to read, in plain text or HTML."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from ..models.regression import Regression
from ..table import COUNT, Column, Layout, Table, by_field, decimals, digits, laid_out
from ..text import capitalised
from .evidence import doubt_text
from .layouts import BRIEF_ESTIMATES, BRIEF_TESTS, estimate_columns, nested_test_columns
from .questions import model_label, question

_LEFT, _RIGHT = "text-align:left", "text-align:right;white-space:nowrap"


def _as_text(table: Table) -> str:
    columns = []
    for column in table.columns:
        cells, pad = [column.header, *column.texts], str.rjust if column.style else str.ljust
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    lines = ("  ".join(line).rstrip() for line in zip(*columns, strict=True))
    return "\n".join([table.caption, *lines])


def _as_html(table: Table) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        joined = "".join(
            f'<{tag} style="{_RIGHT if column.style else _LEFT}">{escape(cell)}</{tag}>'
            for cell, column in zip(cells, table.columns, strict=True)
        )
        return f"<tr>{joined}</tr>"

    body = "".join(line(row, "td") for row in table.rows)
    return (
        f'<table style="margin:0.8em 0"><caption style="{_LEFT};caption-side:top">'
        f"<b>{escape(table.caption)}</b></caption><thead>{line(table.header, 'th')}"
        f"</thead><tbody>{body}</tbody></table>"
    )


class Summary(str):
    """The summary's text. A notebook shows it as tables; `html` is that markup."""

    html: str

    @classmethod
    def of(cls, title: str, items: Sequence[str | Table]) -> "Summary":
        """A page of paragraphs and tables."""
        texts = [item if isinstance(item, str) else f"\n{_as_text(item)}\n" for item in items]
        summary = cls("\n".join([title, *texts]).replace("\n\n\n", "\n\n").rstrip())
        body = "".join(
            f'<p style="margin:0.2em 0">{escape(item)}</p>'
            if isinstance(item, str)
            else _as_html(item)
            for item in items
        )
        # The classes keep MathJax from reading dollar signs in names as formulas.
        summary.html = (
            f'<div class="tex2jax_ignore mathjax_ignore"><h4>{escape(title)}</h4>{body}</div>'
        )
        return summary

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


class Summarised(ABC):
    """Printed, and shown in a notebook, as its summary."""

    @abstractmethod
    def summary(self) -> Summary: ...

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().html


def coefficient_section(
    title: str, frame: pd.DataFrame, confidence: float, calibrated: bool
) -> Table:
    """`frame` has the columns of `Result.coefficients`."""
    labels = ["" if label == term else label for term, label in frame["label"].items()]
    numbers = estimate_columns(dict(frame), confidence, calibrated, BRIEF_ESTIMATES)
    return Table(title, [Column("", frame.index.tolist()), Column("", labels), *numbers])


def tests_section(lines: Sequence[tuple[str, Mapping[str, Any], str]], calibrated: bool) -> Table:
    """For each test its question, its row of `tests`, and its answer."""
    questions, tests, answers = zip(*lines, strict=True)
    columns = nested_test_columns(tests, answers, calibrated, BRIEF_TESTS)
    return Table("Tests", [Column("", questions), *columns])


def _models_section(result: Regression) -> Table:
    fits = result.nested.comparison
    layout: Layout = {
        "n_params": ("Parameters", COUNT),
        "loglik": ("Log-likelihood", digits(6)),
        "aic": ("AIC", digits(6)),
        "bic": ("BIC", digits(6)),
        "adj_r2": (f"Adj. {result.nested.r2_name}", decimals(3)),
    }
    names = Column("", [model_label(result, name) for name in fits])
    return Table("Models", [names, *laid_out(by_field(fits.values()), layout)])


def summarise(result: Regression) -> Summary:
    """See `Result.summary`."""
    nested, spec = result.nested, result.spec
    calibrated = nested.errors.calibrated
    verdicts = {name: result.verdict(name) for name in nested.tests}
    tests = [
        (question(result, name), test, verdicts[name].answer) for name, test in nested.tests.items()
    ]
    totals = {name: total.shown(result.names) for name, total in result.totals.items()}
    items: list[str | Table] = [str(result.accounting)]
    items += [
        f"{capitalised(f'{name} {total.label}'.strip())}: {total.formula}."
        for name, total in totals.items()
        if total.kind != "none"
    ]
    items += [f"Caution: {caution.text}" for caution in result.cautions]
    for title, table in (
        ("Coefficients", result.main.coefficients),
        ("Thresholds", result.main.thresholds),
    ):
        if table is not None:
            items.append(coefficient_section(title, table, spec.confidence, calibrated))
    items.append(tests_section(tests, calibrated))
    items += [
        f"{question(result, name)} Unclear: {doubt_text(nested.tests[name], verdict.doubt)}"
        for name, verdict in verdicts.items()
        if verdict.doubt
    ]
    items.append(_models_section(result))
    items += result.nested.family.other_parameters(result.nested.main)
    items += [note for note in result.notes if note != str(result.accounting)]
    trust = (
        "The balances were found by exploring, so trust Scheffé's intervals."
        if spec.explored
        else "Trust the ordinary interval for a balance chosen beforehand, and Scheffé's for one "
        "found by exploring."
    )
    items.append(f"{trust} Keep every balance in the model, whatever its p-value.")
    response = result.names(spec.response)
    title = f"{nested.family.label} regression of {response} on {len(spec.all_parts)} parts"
    return Summary.of(title, result.names.in_messages(items))
