"""SPSS and Stata files, whose codes carry labels."""

from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import CodaError
from ..tables import unique_names


def read_labelled(file: Path) -> pd.DataFrame:
    """The table, with labelled codes as categories in the order of the codes."""
    try:
        import pyreadstat
    except ImportError as error:
        raise CodaError(
            "SPSS and Stata files need the stats-files extra: pip install pyreadstat."
        ) from error
    read: Any = pyreadstat.read_dta if file.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        table, meta = read(str(file))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise CodaError(f"It is damaged or in another format ({error}). Save it again.") from error
    for name, labels in meta.variable_value_labels.items():
        table[name] = _labelled(table[name], labels, meta.variable_measure.get(name))
    return table


def _labelled(codes: pd.Series, labels: dict[Any, str], measure: str | None) -> Any:
    used = set(codes.dropna().unique().tolist())
    if not used <= set(labels) and measure not in ("nominal", "ordinal"):
        return codes  # a measurement with a few labelled values, such as the ends of a scale
    # Stata labels its kinds of missing value with letters.
    levels = sorted(
        used | {code for code in labels if isinstance(code, str) == (codes.dtype.kind == "O")}
    )
    names = unique_names(labels.get(code, str(code).removesuffix(".0")) for code in levels)
    positions = pd.Index(levels).get_indexer(pd.Index(codes))
    return pd.Categorical.from_codes(positions, pd.Index(names), ordered=measure != "nominal")
