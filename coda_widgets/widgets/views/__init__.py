"""What the model panel shows. A new view, menu or fallback is a function and a line here."""

from ...api.result import Result
from ..context import Draw, View
from . import compare, confirming, readings
from .columns import choose_columns
from .data import DATA
from .design import ask_for_order, design_menu
from .diagnostics import DIAGNOSTICS
from .intervals import search_note
from .meaning import meaning
from .opening import corrected_file, start, upload_question
from .optimum import optimum
from .overview import overview
from .pins import pinned
from .prepare import prepare_menu, size_offer
from .report_contents import regression_export_menu
from .study import ask_for_time
from .substitutions import substitutions
from .what_if import what_if
from .zeros import zero_pattern, zero_sensitivity


def _has_size(result: Result) -> bool:
    return "classical" in result.models


def _has_unmeasured_values(result: Result) -> bool:
    return result.rivals.has_unmeasured_values


def _can_have_size(result: Result) -> bool:
    return not result.composition.closed


# Tabs appear in the order of their first views. Titles are unique.
VIEWS: list[View] = [
    View("Coefficients", "Balances", overview),
    View("Coefficients", "Per doubling", readings.per_doubling),
    View("Coefficients", "Per part", readings.per_part),
    View("Coefficients", "Pairs", readings.pairs),
    View("Coefficients", "Classical", readings.classical, _has_size),
    View("Meaning", "Meaning", meaning),
    View("What if", "What if", what_if),
    View("What if", "Substitutions", substitutions),
    View("What if", "Optimum", optimum),
    View("Compare", "Totals", compare.totals, _can_have_size),
    View("Compare", "Pinned", pinned),
    *DIAGNOSTICS,
    *DATA,
    View("Zeros", "Sensitivity to zeros", zero_sensitivity, _has_unmeasured_values),
    View(confirming.TITLE, confirming.TITLE, confirming.confirmation, confirming.has_holdout),
]

# The toolbar's menus, by the label of their buttons.
MENUS: dict[str, Draw] = {
    "Prepare": prepare_menu,
    "Design": design_menu,
    "Export": regression_export_menu,
}

# Drawn under the message when there is no result.
FALLBACKS: list[Draw] = [
    start,
    choose_columns,
    zero_pattern,
    ask_for_order,
    ask_for_time,
    corrected_file,
]

# Drawn above everything.
BANNERS: list[Draw] = [upload_question, confirming.holdout_banner, size_offer, search_note]
