"""A result as a page to read, in plain text or HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from ..text import number, p_value

MODEL_LABELS = {
    "classical": "Classical (log parts)",
    "full": "Full",
    "composition_only": "Composition only",
    "total_only": "Total only",
    "null": "Null",
}

_STYLE = {"left": "text-align:left", "right": "text-align:right;white-space:nowrap"}


@dataclass(frozen=True)
class Section:
    """A table of text. The first `text_columns` are set left, and the rest, numbers, right."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1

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
    return f"{'Wald ' * (test['kind'] == 'Wald')}{name} = {number(test['statistic'])}"


def question(name: str, total_kind: str) -> str:
    """What one of the nested tests asks, which depends on the total."""
    if name == "total":
        return "Does size matter?"
    if name == "global":
        return "Do shares matter?" if total_kind == "none" else "Do shares or size matter?"
    if total_kind == "geometric":
        return "Do shares matter?"
    return f"Do shares matter, given {'the sum' if total_kind == 'sum' else 'this total'}?"


def interval(low: float, high: float) -> str:
    """`14.7 to 23.8`, or nothing if there is no interval."""
    return "" if np.isnan(low) else f"{number(low)} to {number(high)}"


def coefficient_section(title: str, table: Any, confidence: float) -> Section:
    """A table with the columns of `Result.coefficients`."""
    rows = [
        [
            str(row.Index),
            "" if row.label == row.Index else row.label,
            number(row.estimate, 5),
            number(row.std_error, 4),
            p_value(row.p_value),
            interval(row.ci_low, row.ci_high),
            interval(row.scheffe_low, row.scheffe_high),
        ]
        for row in table.itertuples()
    ]
    header = ["", "", "estimate", "std. error", "p", f"{confidence * 100:g}% interval", "Scheffé"]
    shown = len(header) if any(row[-1] for row in rows) else -1
    return Section(title, header[:shown], [row[:shown] for row in rows], text_columns=2)


def summarise(result: Any) -> Summary:
    """See `Result.summary`."""
    nested, spec, total = result.nested, result.spec, result.total
    tests = [
        [question(name, total.kind), statistic_text(test), p_value(test["p_value"])]
        for name, test in nested.tests.items()
    ]
    fits = [
        [MODEL_LABELS[name], str(row["n_params"])]
        + [number(row[column], 6) for column in ("loglik", "aic", "bic")]
        + [f"{row['adj_r2']:.3f}".replace("-", "−")]
        for name, row in nested.comparison.items()
    ]
    measures = ["", "parameters", "log-likelihood", "AIC", "BIC", f"adj. {nested.r2_name}"]
    items: list[str | Section] = [str(result.accounting)]
    if total.kind != "none":
        items.append(f"T{total.label[1:]}: {total.formula}.")
    items += [f"Caution: {caution.text}" for caution in result.cautions]
    items.append(coefficient_section("Coefficients", result.coefficients, spec.confidence))
    if result.thresholds is not None:
        items.append(coefficient_section("Thresholds", result.thresholds, spec.confidence))
    items += [Section("Tests", ["", "statistic", "p"], tests), Section("Models", measures, fits)]
    if result.main.theta is not None:
        items.append(f"θ = {number(result.main.theta, 4)}, for the variance μ + μ²/θ.")
    items += [note for note in result.notes if note != str(result.accounting)]
    items.append(
        "Trust the ordinary interval for a balance chosen beforehand, and Scheffé's for one found "
        "by exploring. Keep every balance in the model, whatever its p-value."
    )
    title = f"{nested.family.label} regression of {spec.response} on {len(result.parts)} parts"
    return Summary.of(title, items)
