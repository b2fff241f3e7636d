"""A result as a page to read, in plain text or HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from ..inference.verdicts import Doubt
from ..models.regression import Regression
from ..text import capitalised, number, p_phrase, p_value
from .questions import model_label, question

_STYLE = {"left": "text-align:left", "right": "text-align:right;white-space:nowrap"}


@dataclass(frozen=True)
class Section:
    """A table of text. The first `text_columns` are set left, and the rest, numbers, right."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1

    def without_empty_numbers(self) -> "Section":
        kept = [
            position
            for position in range(len(self.header))
            if position < self.text_columns or any(row[position] for row in self.rows)
        ]
        header, *rows = (
            [line[position] for position in kept] for line in (self.header, *self.rows)
        )
        return Section(self.title, header, rows, self.text_columns)

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = [
            "  ".join(
                cell.ljust(width) if position < self.text_columns else cell.rjust(width)
                for position, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        ]
        return "\n".join([self.title, *padded])

    def html(self) -> str:
        body = "".join(self._html_row(row, "td") for row in self.rows)
        return (
            f'<table style="margin:0.8em 0"><caption style="{_STYLE["left"]};caption-side:top">'
            f"<b>{escape(self.title)}</b></caption><thead>{self._html_row(self.header, 'th')}"
            f"</thead><tbody>{body}</tbody></table>"
        )

    def _html_row(self, cells: Sequence[str], tag: str) -> str:
        styles = [_STYLE["left" if i < self.text_columns else "right"] for i in range(len(cells))]
        joined = "".join(
            f'<{tag} style="{style}">{escape(cell)}</{tag}>'
            for cell, style in zip(cells, styles, strict=True)
        )
        return f"<tr>{joined}</tr>"


class Summary(str):
    """The summary's text. A notebook shows it as tables; `html` is that markup."""

    html: str

    @classmethod
    def of(cls, title: str, items: Sequence[str | Section]) -> "Summary":
        """A page of paragraphs and tables."""
        texts = [item if isinstance(item, str) else f"\n{item.text()}\n" for item in items]
        summary = cls("\n".join([title, *texts]).replace("\n\n\n", "\n\n").rstrip())
        body = "".join(
            f'<p style="margin:0.2em 0">{escape(item)}</p>'
            if isinstance(item, str)
            else item.html()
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


def statistic_text(test: Mapping[str, Any]) -> str:
    """`F(4, 209) = 46.2` or `χ²(2) = 18.3`, from a row of `Result.tests`."""
    if np.isnan(test["statistic"]):
        return "not testable"
    df = f"{test['df']:.0f}"
    name = f"χ²({df})" if np.isnan(test["df_resid"]) else f"F({df}, {test['df_resid']:.0f})"
    prefix = "Wald " if test["kind"].startswith("Wald") else ""
    return f"{prefix}{name} = {number(test['statistic'])}"


def correction(test: Mapping[str, Any]) -> str:
    """How a test's p-value departs from the textbook's, if it does."""
    return test["kind"].partition(", ")[2]


def evidence_text(test: Mapping[str, Any], with_second_opinion: bool) -> str:
    """`F(4, 209) = 46.2, p < 0.001; second opinion p = 0.002`."""
    method = f" [{correction(test)}]" if correction(test) else ""
    second = f"; second opinion {p_phrase(test['p_robust'])}" if with_second_opinion else ""
    return f"{statistic_text(test)}, {p_phrase(test['p_value'])}{method}{second}"


def doubt_text(test: Mapping[str, Any], doubt: Doubt) -> str:
    """The evidence for an "Unclear": both p-values, the reason, and a remedy."""
    return f"{evidence_text(test, not doubt.of_variance)}, but {doubt.finding}. {doubt}"


def interval(low: float, high: float) -> str:
    """`14.7 to 23.8`, or nothing if there is no interval."""
    return "" if np.isnan(low) else f"{number(low)} to {number(high)}"


def coefficient_section(title: str, table: Any, confidence: float, calibrated: bool) -> Section:
    """A table with the columns of `Result.coefficients`."""
    rows = [
        [
            str(row.Index),
            "" if row.label == row.Index else row.label,
            number(row.estimate, 5),
            number(row.std_error, 4),
            p_value(row.p_value),
            p_value(row.p_robust) if calibrated else "",
            interval(row.ci_low, row.ci_high),
            interval(row.scheffe_low, row.scheffe_high),
        ]
        for row in table.itertuples()
    ]
    header = ["", "", "estimate", "std. error", "p", "robust p"]
    header += [f"{confidence * 100:g}% interval", "Scheffé"]
    return Section(title, header, rows, text_columns=2).without_empty_numbers()


def tests_section(lines: Sequence[tuple[str, Mapping[str, Any], str]], calibrated: bool) -> Section:
    """For each test its question, its row of `tests`, and its answer."""
    rows = [
        [
            asked,
            answer,
            statistic_text(test),
            p_value(test["p_value"]),
            p_value(test["p_robust"]) if calibrated else "",
            correction(test),
        ]
        for asked, test, answer in lines
    ]
    header = ["", "answer", "statistic", "p", "robust p", "p by"]
    return Section("Tests", header, rows, text_columns=2).without_empty_numbers()


def summarise(result: Regression) -> Summary:
    """See `Result.summary`."""
    nested, spec = result.nested, result.spec
    calibrated = nested.errors.calibrated
    verdicts = {name: result.verdict(name) for name in nested.tests}
    tests = [
        (question(result, name), test, verdicts[name].answer) for name, test in nested.tests.items()
    ]
    fits = [
        [model_label(name), str(row["n_params"])]
        + [number(row[column], 6) for column in ("loglik", "aic", "bic")]
        + [f"{row['adj_r2']:.3f}".replace("-", "−")]
        for name, row in nested.comparison.items()
    ]
    measures = ["", "parameters", "log-likelihood", "AIC", "BIC", f"adj. {nested.r2_name}"]
    items: list[str | Section] = [str(result.accounting)]
    items += [
        f"{capitalised(f'{name} {total.label}'.strip())}: {total.formula}."
        for name, total in result.totals.items()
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
    items.append(Section("Models", measures, fits))
    if result.main.theta is not None:
        items.append(f"θ = {number(result.main.theta, 4)}, for the variance μ + μ²/θ.")
    items += [note for note in result.notes if note != str(result.accounting)]
    trust = (
        "The balances were found by exploring, so trust Scheffé's intervals."
        if spec.explored
        else "Trust the ordinary interval for a balance chosen beforehand, and Scheffé's for one "
        "found by exploring."
    )
    items.append(f"{trust} Keep every balance in the model, whatever its p-value.")
    title = f"{nested.family.label} regression of {spec.response} on {len(spec.all_parts)} parts"
    return Summary.of(title, items)
