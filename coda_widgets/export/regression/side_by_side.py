"""Several models as one table: a row for each term, and a column for each model."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...interpret.comparing import Analyses, Row, coefficient_rows, fit_rows
from ...models.regression import Regression
from ...table import (
    AS_GIVEN,
    COUNT,
    ESTIMATE,
    P_VALUE,
    Column,
    Layout,
    Table,
    by_field,
    decimals,
    laid_out,
)
from ...text import capitalised, level_text, listing
from ..notes import standing_notes
from .effect_cells import MARKS, MARKS_NOTE, with_intervals

_BOUNDS = ("estimate", "low", "high")
_IN_FULL: Layout = {
    "label": ("Term", None),
    "analysis": ("Model", None),
    "response": ("Response", None),
    "where": ("Where", None),
    "estimate": ("Estimate", ESTIMATE),
    "std_error": ("Std. error", ESTIMATE),
    "low": ("Lower", ESTIMATE),
    "high": ("Upper", ESTIMATE),
    "ratio": ("Kind of ratio", None),
    "estimate_ratio": ("Ratio", ESTIMATE),
    "low_ratio": ("Ratio, lower", ESTIMATE),
    "high_ratio": ("Ratio, upper", ESTIMATE),
    "p_value": ("p-value", P_VALUE),
    "verdict": ("Clear effect?", None),
    "n": ("Rows used", COUNT),
}


def side_by_side_table(analyses: Analyses) -> Table:
    """On a page, a log-scale coefficient is printed as its ratio."""
    rows = [_in_full(row, analyses[row["analysis"]]) for row in coefficient_rows(analyses)]
    labels = {(row["kind"], row["key"]): row["label"] for row in rows}
    cells = _cells(rows)
    facts = _facts(analyses)
    page = [Column("Term", [*labels.values(), *facts])]
    for position, name in enumerate(analyses):
        terms = [cells.get((name, *term), "") for term in labels]
        page.append(Column(name, [*terms, *(line[position] for line in facts.values())], AS_GIVEN))
    columns = laid_out(by_field(rows), _IN_FULL)
    return Table(_caption(analyses), columns, _notes(analyses), "models", page)


def _in_full(row: Row, result: Regression) -> Row:
    ratio = result.nested.family.scale.ratio or ""
    with np.errstate(over="ignore"):
        ratios = {f"{x}_ratio": float(np.exp(row[x])) if ratio else math.nan for x in _BOUNDS}
    return row | ratios | {"ratio": ratio, "n": result.n, "response": _response(result)}


def _cells(rows: Sequence[Row]) -> dict[tuple[str, str, str], str]:
    """By model and term. A term has the same decimals in all models that measure it alike."""
    alike: defaultdict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in rows:
        alike[row["kind"], row["key"], row["ratio"], row["response"]].append(row)
    cells = {}
    for (kind, key, ratio, _), own in alike.items():
        bounds = [[row[f"{name}_ratio" if ratio else name] for name in _BOUNDS] for row in own]
        for row, text in zip(own, with_intervals(bounds, bool(ratio)), strict=True):
            cells[row["analysis"], kind, key] = text + MARKS.get(row["verdict"], "")
    return cells


def _measure(result: Regression) -> str:
    return result.nested.family.scale.ratio or "coefficient"


def _response(result: Regression) -> str:
    return result.names.titled(result.spec.response)


def _event(result: Regression) -> str:
    levels = result.nested.response.levels
    return "" if not levels or result.nested.family.has_thresholds else str(levels[1])


def _column_for(role: str) -> Callable[[Regression], str]:
    return lambda result: result.names(name) if (name := getattr(result.spec, role)) else ""


def _level(result: Regression) -> str:
    return level_text(result.spec.confidence)


def _total(result: Regression) -> str:
    kinds = {
        name: result.names.listing(total.parts) if total.kind == "subset" else total.kind
        for name, total in result.totals.items()
    }
    return "; ".join(f"{name}: {kind}" if name else kind for name, kind in kinds.items())


# What a reader must be told of each model, if the models differ in it.
_SETTINGS: dict[str, Callable[[Regression], str]] = {
    "Response": _response,
    "Event": _event,
    "Time": _column_for("time"),
    "Entry": _column_for("entry"),
    "Model": lambda result: result.nested.family.label,
    "Hazard strata": _column_for("hazard_strata"),
    "Random intercept": _column_for("random"),
    "Measure": _measure,
    "Kind of total": _total,
    "Slopes where": lambda result: result.group_label,
    "Level": _level,
}


def _facts(analyses: Analyses) -> dict[str, list[str]]:
    """The lines under the terms, each with a cell for every model."""
    results, fits = list(analyses.values()), fit_rows(analyses)
    settings = {name: list(map(read, results)) for name, read in _SETTINGS.items()}
    facts = {name: line for name, line in settings.items() if len(set(line)) > 1}
    facts["Rows used"] = [f"{result.n:,}" for result in results]
    for kind in dict.fromkeys(result.nested.r2_name for result in results):
        values = [
            fit["adj_r2"] if result.nested.r2_name == kind else math.nan
            for fit, result in zip(fits, results, strict=True)
        ]
        facts[f"Adjusted {kind}"] = _texts(values, 3)
    if not any(fit["not_comparable"] for fit in fits):
        facts["AIC"] = _texts([fit["aic"] for fit in fits], 1)
    return {name: line for name, line in facts.items() if any(line)}


def _texts(values: Sequence[Any], places: int) -> list[str]:
    return Column("", values, decimals(places)).texts


def _shared(analyses: Analyses, read: Callable[[Regression], str]) -> str:
    """What all of the models have alike, or nothing."""
    found = set(map(read, analyses.values()))
    return found.pop() if len(found) == 1 else ""


def _caption(analyses: Analyses) -> str:
    response, level = _shared(analyses, _response), _shared(analyses, _level)
    models = f"Models of {response}" if response else "Models"
    measure = capitalised(_shared(analyses, _measure) or "estimate")
    return f"{models}, side by side. {measure}s for one unit more of each term, with " + (
        f"{level} intervals." if level else "intervals."
    )


def _for_each(analyses: Analyses, read: Callable[[Regression], Sequence[str]]) -> list[str]:
    """Each note once, after the names of its models unless it is true of them all."""
    owners: dict[str, list[str]] = {}
    for name, result in analyses.items():
        for note in read(result):
            owners.setdefault(result.names.in_message(note), []).append(name)
    return [
        note if len(names) == len(analyses) else f"{listing(names, most=30, quote=False)}: {note}"
        for note, names in owners.items()
    ]


def _own_notes(result: Regression) -> list[str]:
    notes = standing_notes(result)
    notes.append(f"Standard errors are {result.nested.errors.description}.")
    if result.moderator:
        notes.append(f"Slopes are those where {result.group_label}; products are not listed.")
    if result.spec.curved:
        notes.append("Slopes are those at the centre of the data; squares are not listed.")
    if result.spec.explored:
        notes.append("The balances were found by exploring, so their intervals are Scheffé's.")
    return notes


def _notes(analyses: Analyses) -> list[str]:
    notes = [*_for_each(analyses, _own_notes), MARKS_NOTE]
    if reason := next(filter(None, (fit["not_comparable"] for fit in fit_rows(analyses))), ""):
        notes.append(f"AIC cannot be compared: {reason}.")
    return notes
