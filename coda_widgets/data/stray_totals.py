"""The words that announce a row of totals or other summaries."""

_TOTALS = (
    *("total", "totals", "subtotal", "grand total", "totale", "totales", "total general", "totaal"),
    *("totalt", "sum", "summe", "suma", "somme", "soma", "gesamt", "gesamtergebnis", "insgesamt"),
    *("razem", "итого", "всего", "合計", "合计", "总计"),
)
_MEANS = ("mean", "average", "mitjana", "promedio", "moyenne", "mittelwert")
_STATISTICS = (
    *("sd", "std", "stdev", "std dev", "standard deviation", "se", "sem", "cv", "variance"),
    *("min", "max", "minimum", "maximum", "median", "range", "n", "count"),
)


def is_total_label(cell: object) -> bool:
    """Whether a cell announces a row of totals or means."""
    return isinstance(cell, str) and _bare(cell) in (*_TOTALS, *_MEANS)


def is_statistic_label(cell: str) -> bool:
    """Whether a cell may announce a row of some other summary."""
    return _bare(cell) in _STATISTICS


def _bare(label: str) -> str:
    return label.partition("(")[0].replace(".", "").strip(" :*").casefold()
