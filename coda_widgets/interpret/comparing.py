"""Several analyses side by side: their coefficients, and their fit where that can be compared."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..data.survival import Survival
from ..design.terms import in_scope, plain_key
from ..errors import CodaError
from ..inference.verdicts import YES
from ..models.model import Terms
from ..models.regression import Regression
from ..names import UNLABELLED
from ..standard import column_names
from ..text import listing, number

Analyses = Mapping[str, Regression]
Row = dict[str, Any]

_NUMBERS = ("estimate", "std_error", "p_value", "ci_low", "ci_high")
_COMPARED = ("balance", "total", "covariate")
_COLLAPSE = 1 / 3


def named(result: Regression, other: Any) -> Analyses:
    """`result` as "current", then another result or a dict of them."""
    others = dict(other) if isinstance(other, Mapping) else {"other": other}
    if not all(isinstance(each, Regression) for each in others.values()):
        raise CodaError("Compare with another result of fit(), or with a dict of named results.")
    if "current" in others:
        raise CodaError("'current' names the result being compared. Give the other another name.")
    return {"current": result} | {str(name): each for name, each in others.items()}


def with_each_total(result: Regression, subset: Any = None) -> Analyses:
    """The analysis under the four totals. The subset is by default its own, or the first part."""
    if result.composition.closed:
        raise CodaError("The parts are closed, so there is no size and no total to compare.")
    if subset is None:
        subset = result.total.parts if result.total.kind == "subset" else result.parts[:1]
    subset = column_names(subset)
    choices = {"geometric": "geometric", "sum": "sum", "subset": subset, "none": None}
    return {name: result.refit_composition(total=choice) for name, choice in choices.items()}


def coefficient_rows(analyses: Analyses) -> list[Row]:
    """Term by term, a row for each analysis that has it.

    Balances are matched by their parts, and take the first analysis's name and direction. `low`
    and `high` bound the interval to trust: Scheffé's, after exploring.
    """
    rows: dict[tuple[str, str], list[Row]] = {}
    numerators: dict[str, set[str]] = {}
    has_groups = any(result.moderator for result in analyses.values())
    for name, result in analyses.items():
        terms = _in_its_group(result)
        balances = (each for sbp in result.partitions.values() for each in sbp.balances)
        sides = {balance.key: set(balance.numerator) for balance in balances}
        for position, (key, kind) in enumerate(zip(terms["key"], terms["kind"], strict=True)):
            if kind not in _COMPARED:
                continue
            row: Row = {column: float(terms[column][position]) for column in _NUMBERS}
            row |= {"p_robust": float(terms["p_robust"][position])}
            row |= {"verdict": terms["verdict"][position]}
            is_searched = result.spec.explored and terms["searched"][position]
            bounds = "scheffe" if is_searched else "ci"
            row |= {end: float(terms[f"{bounds}_{end}"][position]) for end in ("low", "high")}
            row["interval"] = "Scheffé interval" if is_searched else "interval"
            scope = terms["scope"][position]
            side = sides.get(plain_key(key, scope), set())
            key = in_scope(plain_key(key, scope), scope)  # a pooled effect is neither of the two
            if kind == "balance" and numerators.setdefault(key, side) != side:
                flipped = {"estimate": "estimate", "ci_low": "ci_high", "ci_high": "ci_low"}
                flipped |= {"low": "high", "high": "low"}
                row |= {column: -row[mirror] for column, mirror in flipped.items()}
            same = rows.setdefault((kind, key), [])
            label = same[0]["label"] if same else terms["label"][position]
            if kind == "total":
                label = in_scope(f"{terms['composition'][position]} total".strip(), scope)
            term = terms["term"][position]
            names = {"label": label, "analysis": name}
            if has_groups:
                names["where"] = result.group_label if kind in ("balance", "total") else ""
            same.append(names | {"term": term, "kind": kind, "key": key} | row)
    order = sorted(rows, key=lambda term: _COMPARED.index(term[0]))
    return [row for term in order for row in rows[term]]


def _in_its_group(result: Regression) -> Terms:
    """`terms`, with the slopes of the group that the result speaks of."""
    if result.moderator is None:
        return result.terms
    terms = {name: list(column) for name, column in result.terms.items()}
    for each in result.unfocused().each_reading():
        first = terms["term"].index(each.slopes["term"][0])
        for name, column in each.slopes.items():
            terms[name][first : first + len(column)] = column
    return terms


def coefficient_table(analyses: Analyses) -> pd.DataFrame:
    """See `Result.compare`."""
    for_charts = ["kind", "key", "low", "high", "interval"]
    keyed = {name: each.under(UNLABELLED) for name, each in analyses.items()}  # for the index
    table = pd.DataFrame(coefficient_rows(keyed)).drop(columns=for_charts)
    table = table.set_index(["label", "analysis"])
    table.attrs["notes"] = shifts(analyses)
    return table


def same_scale(first: Regression, second: Regression) -> bool:
    """Whether the two analyses' coefficients are in the same units."""
    one, other = first.nested, second.nested
    return (one.family.scale.link, one.response.name, one.response.levels) == (
        other.family.scale.link,
        other.response.name,
        other.response.levels,
    )


def shifts(analyses: Analyses) -> dict[str, str]:
    """For each later analysis, the clear balances of the first that it reverses or collapses."""
    (first_name, first), *others = analyses.items()
    rows = [row for row in coefficient_rows(analyses) if row["kind"] == "balance"]
    before = {row["key"]: row for row in rows if row["analysis"] == first_name}
    found = {}
    for name, other in others:
        if not same_scale(first, other):
            continue
        changes = []
        for row in rows:
            old = before.get(row["key"])
            if row["analysis"] == name and old and (verb := _shift(old, row)):
                values = f"from {number(old['estimate'])} to {number(row['estimate'])}"
                changes.append(f"{verb} {old['term']} {values}")
        if changes:
            found[name] = listing(changes, most=3, quote=False)
    return found


def _shift(old: Row, new: Row) -> str | None:
    was_clear, is_clear = (row["verdict"] == YES for row in (old, new))
    if was_clear and abs(new["estimate"]) < _COLLAPSE * abs(old["estimate"]) and not is_clear:
        return "collapses"
    return "reverses" if (was_clear or is_clear) and old["estimate"] * new["estimate"] < 0 else None


def why_incomparable(first: Regression, second: Regression) -> str:
    """Why the two likelihoods are not of the same thing; or nothing."""
    one, other = first.sample, second.sample
    if one.survey_weights is not None or other.survey_weights is not None:
        return "survey weights leave no true likelihood"
    for each in (first, second):
        if np.isnan(each.main.loglik):
            return f"{each.nested.family.label} regression has no likelihood"
    if one is not other:
        if one.response_name != other.response_name:
            return "the responses differ"
        if not one.index.equals(other.index):
            return "the rows differ"
        if not _equal(one.response, other.response):
            return "the response's values differ"
        if not (_equal(one.frequencies, other.frequencies) and _equal(one.trials, other.trials)):
            return "the frequencies or trials differ"
        if not _have_same_risk_sets(one.survival, other.survival):
            return "the times or hazard strata differ"
    if one.survival and not _equal(first.nested.response.values, second.nested.response.values):
        return "the events differ"
    if (first.main.fit.deviance is None) != (second.main.fit.deviance is None):
        return "one family gives a density and the other a probability"
    return ""


def _have_same_risk_sets(one: Survival | None, other: Survival | None) -> bool:
    if one is None or other is None:
        return one is other
    return all(map(_equal, vars(one).values(), vars(other).values()))


def _equal(one: Any, other: Any) -> bool:
    if isinstance(one, pd.Categorical) and isinstance(other, pd.Categorical):
        return one.categories.equals(other.categories) and np.array_equal(one.codes, other.codes)
    return np.array_equal(one, other)


def fit_rows(analyses: Analyses) -> list[Row]:
    """The fit of each analysis. Criteria that cannot be set against the first's are NaN."""
    first = next(iter(analyses.values()))
    rows: list[Row] = []
    for name, result in analyses.items():
        nested, reason = result.nested, why_incomparable(first, result)
        fit = nested.comparison[nested.main_name]
        totals = ", ".join(
            f"{x} {total.shown(result.names).label}".strip() for x, total in result.totals.items()
        )
        rows.append(
            {"analysis": name, "family": result.family, "total": totals, "n": result.n}
            | {column: fit[column] for column in ("n_params", "adj_r2")}
            | {column: np.nan if reason else fit[column] for column in ("loglik", "aic", "bic")}
            | {"not_comparable": reason}
        )
    for column in ("aic", "bic"):
        known = [row[column] for row in rows if not row["not_comparable"]]
        for row in rows:
            row[f"delta_{column}"] = row[column] - min(known) if len(known) > 1 else np.nan
    return rows


def fit_table(analyses: Analyses) -> pd.DataFrame:
    """See `Result.compare_fit`."""
    table = pd.DataFrame(fit_rows(analyses)).set_index("analysis")
    return table[[*table.columns.drop("not_comparable"), "not_comparable"]]
