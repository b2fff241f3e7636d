"""What the model panel shows. A new view, menu or fallback is a function and a line here."""

from ..context import Draw, View
from .columns import choose_columns
from .design import ask_for_order, design_menu
from .opening import start, upload_question
from .overview import overview
from .prepare import prepare_menu, size_offer
from .zeros import has_imputed_values, zero_pattern, zero_sensitivity

# Tabs appear in the order of their first views. Titles are unique.
VIEWS: list[View] = [
    View("Coefficients", "Balances", overview),
    View("Zeros", "Sensitivity to zeros", zero_sensitivity, has_imputed_values),
]

# The toolbar's menus, by the label of their buttons.
MENUS: dict[str, Draw] = {
    "Prepare": prepare_menu,
    "Design": design_menu,
}

# Drawn under the message when there is no result.
FALLBACKS: list[Draw] = [
    start,
    choose_columns,
    zero_pattern,
    ask_for_order,
]

# Drawn above everything.
BANNERS: list[Draw] = [upload_question, size_offer]
