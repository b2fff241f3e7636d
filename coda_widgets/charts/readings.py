"""Other readings of a fit as forest plots: per doubling, per part, and the classical model."""

import numpy as np

from ..errors import CodaError
from ..interpret.moves import term_effects
from ..interpret.outcome import Outcome
from ..interpret.parts import part_terms
from ..interpret.sentences import action
from ..interpret.start import Start
from ..models.model import Terms, rows_of
from ..models.regression import Regression
from ..text import listing
from .coefficients import coefficient_plot, coefficient_scale, forest_plot
from .names import abbreviated
from .plot import Plot

_MOST_UNSORTED = 8
_PART_TITLES = {"log_contrast": "Log-contrast", "pivot": "Pivot coefficients"}


def effect_plot(result: Regression, factor: float = 2) -> Plot:
    """What goes with multiplying each ratio, or every part, on the response's own scale."""
    outcome = Outcome.of(result)
    effects = term_effects(outcome, factor, Start.centre(result))
    where = ", from the centre" * (outcome.is_probability and not outcome.ratio)
    return forest_plot(
        _abbreviated(effects, result),
        title=action("a ratio" if result.total.kind == "none" else "a ratio, or all parts", factor),
        axis_title=f"{outcome.effect_title}{where}",
        confidence=result.spec.confidence,
        scheffe=bool(result.spec.explored),
        provisional={balance.key for balance in result.sbp.balances if balance.provisional},
        ratios=outcome.ratio is not None,
    )


def part_plot(result: Regression, kind: str = "log_contrast") -> Plot:
    """The log-contrast or the pivot coefficients. Many parts are put in order of size."""
    terms = part_terms(result, kind)
    if len(result.parts) > _MOST_UNSORTED:
        terms = rows_of(terms, np.argsort(-terms["estimate"]).tolist())
    per = "unit of the log part" if kind == "log_contrast" else "unit of the pivot balance"
    return forest_plot(
        _abbreviated(terms, result),
        title=_PART_TITLES[kind],
        axis_title=f"Change in {coefficient_scale(result)} per {per}",
        confidence=result.spec.confidence,
        scheffe=bool(result.spec.explored),
    )


def classical_plot(result: Regression) -> Plot:
    """The coefficients of the log parts, each with the other parts' amounts held fixed."""
    if "classical" not in result.models:
        raise CodaError("The classical model uses the parts' size, so it needs a fit with a total.")
    model = result.models["classical"]
    terms: Terms = result.judged(model.terms, model.weights, model.name)
    terms = rows_of(terms, [row for row, kind in enumerate(terms["kind"]) if kind == "part"])
    return forest_plot(
        _abbreviated(terms, result),
        title="Classical model",
        axis_title=f"Change in {coefficient_scale(result)} per unit",
        confidence=result.spec.confidence,
    )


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


def _abbreviated(terms: Terms, result: Regression) -> Terms:
    return {**terms, "label": abbreviated(terms["label"], result.parts)}
