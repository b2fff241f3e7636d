"""SPSS, Stata and SAS files, whose codes carry labels."""

from typing import IO, Any

import pandas as pd

from ...errors import CodaError
from ...names import LABELS
from ...standard import FrozenDict
from ...text import listing
from ..frames import unique_names
from .options import Options
from .sources import extra_module

LABELLED = {".sav": "sav", ".zsav": "sav", ".dta": "dta", ".xpt": "xport", ".sas7bdat": "sas7bdat"}


def read_labelled(stream: IO[bytes], suffix: str, options: Options) -> pd.DataFrame:
    """The table, with labelled codes as categories in the order of the codes.

    The columns' own labels go with it.
    """
    pyreadstat = extra_module("pyreadstat")
    try:
        table, meta = getattr(pyreadstat, f"read_{LABELLED[suffix]}")(stream)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise CodaError(f"It is damaged or in another format ({error}). Save it again.") from error
    for name, cells in table.items():
        # Stata's whole numbers arrive as objects if some are missing.
        if cells.dtype == object and pd.api.types.infer_dtype(cells).startswith(("int", "mixed-")):
            table[name] = pd.to_numeric(cells)
    for name, labels in meta.variable_value_labels.items():
        measure = meta.variable_measure.get(name)
        table[name] = _labelled(table[name], labels, measure, options.notes)
    if described := {name: text for name, text in meta.column_names_to_labels.items() if text}:
        options.attrs[LABELS] = FrozenDict(described)
    return table


def _labelled(
    codes: pd.Series, labels: dict[Any, str], measure: str | None, notes: list[str]
) -> Any:
    # Stata labels its kinds of missing value with letters.
    is_text = codes.dtype.kind == "O"
    labels = {code: label for code, label in labels.items() if isinstance(code, str) == is_text}
    used = set(codes.dropna().unique().tolist()) - {""}
    named = used & set(labels)
    mostly_named = measure in ("nominal", "ordinal") and 2 * len(named) > len(used)
    if not (is_text or named == used or mostly_named):
        if named:
            meanings = [f"{code:g} ('{labels[code]}')" for code in sorted(named)]
            notes.append(f"In '{codes.name}', kept {listing(meanings, quote=False)} as numbers.")
        return codes
    levels = sorted(used | set(labels))
    names = unique_names(labels.get(code, str(code).removesuffix(".0")) for code in levels)
    positions = pd.Index(levels).get_indexer(pd.Index(codes))
    return pd.Categorical.from_codes(positions, pd.Index(names), ordered=measure == "ordinal")
