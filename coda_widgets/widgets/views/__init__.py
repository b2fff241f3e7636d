"""What the model panel shows. A new view, menu or fallback is a function and a line here."""

from ..context import Draw, View
from .overview import overview

# Tabs appear in the order of their first views. Titles are unique.
VIEWS: list[View] = [
    View("Coefficients", "Balances", overview),
]

# The toolbar's menus, by the label of their buttons.
MENUS: dict[str, Draw] = {}

# Drawn under the message when there is no result.
FALLBACKS: list[Draw] = []
