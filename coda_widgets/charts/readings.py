"""Other readings of a fit as forest plots: per doubling, per part, and the classical model."""

import numpy as np

from ..design.group_means import WITHIN
from ..errors import CodaError
from ..interpret.moves import term_effects
from ..interpret.outcome import Outcome
from ..interpret.parts import log_contrast, part_terms
from ..interpret.sentences import action
from ..interpret.start import Start
from ..models.model import Terms, rows_of
from ..models.regression import Regression
from ..text import listing
from .coefficients import (
    coefficient_plot,
    coefficient_scale,
    forest_plot,
    grouped_title,
    provisional_keys,
    side_by_side,
    where_curved,
)
from .names import abbreviated
from .plot import Plot
from .ratios import with_ratios

_MOST_UNSORTED = 8
_PART_TITLES = {"log_contrast": "Log-contrast", "pivot": "Pivot coefficients"}


def effect_plot(result: Regression, factor: float = 2) -> Plot:
    """What goes with multiplying each ratio, or every part, on the response's own scale."""
    outcome = Outcome.of(result)
    effects = side_by_side(
        result, lambda each: term_effects(Outcome.of(each), factor, Start.centre(each))
    )
    depends_on_start = result.spec.curved or (outcome.is_probability and not outcome.ratio)
    where = ", from the centre" if depends_on_start else ""
    return forest_plot(
        effects,
        title=grouped_title(
            action("a ratio, or all parts" if result.nested.has_size else "a ratio", factor), result
        ),
        axis_title=f"{outcome.effect_title}{where}",
        confidence=result.spec.confidence,
        scheffe=bool(result.spec.explored),
        provisional=provisional_keys(result),
        ratios=outcome.ratio is not None,
    )


def part_plot(result: Regression, kind: str = "log_contrast") -> Plot:
    """The log-contrast or the pivot coefficients. Many parts are put in order of size."""

    def read(each: Regression) -> Terms:
        terms = part_terms(each, kind)
        if len(each.parts) <= _MOST_UNSORTED:
            return terms
        # Every group keeps the order of the first.
        each = each.of(WITHIN) if each.scope else each
        first = log_contrast(each.at(each.moderator.groups[0]) if each.moderator else each)
        return rows_of(terms, np.argsort(-first.values).tolist())

    per = "unit of the log part" if kind == "log_contrast" else "unit of the pivot balance"
    plot = forest_plot(
        side_by_side(result, read),
        title=grouped_title(_PART_TITLES[kind], result),
        axis_title=f"Change in {coefficient_scale(result)} per {per}{where_curved(result)}",
        confidence=result.spec.confidence,
        scheffe=bool(result.spec.explored),
    )
    return with_ratios(plot, result)


def classical_plot(result: Regression) -> Plot:
    """The coefficients of the log parts, each with the other parts' amounts held fixed."""
    if "classical" not in result.models:
        raise CodaError(
            "The classical model is that of one composition's log parts. It needs a fit with a "
            "total, and without a moderator or a curve."
        )
    model = result.models["classical"]
    terms: Terms = result.judged(model.terms, model.weights, model.name)
    terms = rows_of(terms, [row for row, kind in enumerate(terms["kind"]) if kind == "part"])
    plot = forest_plot(
        {**terms, "label": abbreviated(terms["label"], result.parts)},
        title="Classical model",
        axis_title=f"Change in {coefficient_scale(result)} per unit",
        confidence=result.spec.confidence,
    )
    return with_ratios(plot, result)


def reading_plot(result: Regression, view: str, factor: float) -> Plot:
    """See `Result.plot_coefficients`."""
    plots = {
        "balances": lambda: coefficient_plot(result),
        "effects": lambda: effect_plot(result, factor),
        "log_contrast": lambda: part_plot(result, view),
        "pivot": lambda: part_plot(result, view),
        "classical": lambda: classical_plot(result),
    }
    if not isinstance(view, str) or view not in plots:
        raise CodaError(f"There is no view '{view}'. Use {listing(plots, last='or')}.")
    return plots[view]()
